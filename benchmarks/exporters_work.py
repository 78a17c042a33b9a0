"""The export job, timed for whichever library is named."""

import asyncio
import importlib
import json
import sys
import tempfile
import time
from pathlib import Path

COLUMNS = ["name", "radius", "radius_lo", "radius_hi", "radius_text", "context"]
ENTITIES = [
    dict(zip(COLUMNS, [f"DF {n}", n + 0.2, n + 0.1, n + 0.3, f"{n}.2 ± 0.1", ""], strict=True))
    for n in range(5)
]


async def export(exporter, records):
    await exporter.open()
    for number, record in enumerate(records, 1):
        await exporter.write(record, ENTITIES)
        if number % 100 == 0:
            await exporter.flush()
    await exporter.aclose()


def measure(library, count):
    exporters = importlib.import_module(f"{library}.exporters")
    if library == "sciwidgets":
        from sciwidgets import Record
    else:
        from sci_etl_core.models import RawRecord as Record
    records = [Record(record_id=f"2401.{n:05}", title="A paper", abstract="") for n in range(count)]
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        for attempt in range(3):
            for kind, exporter in {
                "CSV": exporters.AsyncCsvExporter(Path(folder, f"{attempt}.csv"), COLUMNS),
                "JSONL": exporters.AsyncJsonlExporter(Path(folder, f"{attempt}.jsonl")),
            }.items():
                started = time.process_time()
                asyncio.run(export(exporter, records))
                seconds[kind] = min(time.process_time() - started, seconds.get(kind, float("inf")))
    return seconds


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], int(sys.argv[2]))))
