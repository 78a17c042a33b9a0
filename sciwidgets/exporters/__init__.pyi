from .claims import AsyncClaimStoreExporter as AsyncClaimStoreExporter
from .csv_file import AsyncCsvExporter as AsyncCsvExporter
from .jsonl_file import AsyncJsonlExporter as AsyncJsonlExporter
from .jsonl_file import read_jsonl_export as read_jsonl_export
from .protocol import Exporter as Exporter
