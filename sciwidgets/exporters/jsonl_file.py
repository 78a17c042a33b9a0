"""A JSON Lines export: one line a record, appended as the run goes."""

from __future__ import annotations

import asyncio
import os
from collections import deque
from collections.abc import Sequence
from typing import Any

from sciwidgets.errors import ExportError
from sciwidgets.exporters.log import RecordLog, export_path, is_utf8, read_log
from sciwidgets.exporters.values import entity_dicts
from sciwidgets.records import Record


class AsyncJsonlExporter:
    """Appends `record_id`, `title`, `source_url` and `entities`. A record's last line counts."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = export_path(path)
        self._log = RecordLog(self.path, self.path)
        self._is_open = False

    async def open(self) -> None:
        async with self._log.locked():
            await asyncio.to_thread(self._check_file)
        self._is_open = True

    async def write(self, record: Record, entities: Sequence[Any]) -> None:
        if not self._is_open:
            await self.open()
        line = {
            "record_id": record.record_id,
            "title": record.title,
            "source_url": record.source_url,
            "entities": entity_dicts(entities),
        }
        await self._log.append(line)

    async def flush(self) -> None:
        if self._is_open:
            await self._log.flush()

    async def aclose(self) -> None:
        await self.flush()
        self._is_open = False

    def _check_file(self) -> None:
        """Refuse a file that is not an export, before anything is appended to it."""
        self.path.open("ab").close()
        with self.path.open("rb") as file:
            if not is_utf8(file):
                raise ExportError(f"{self.path} is not UTF-8. Save it as UTF-8, or export to another file.")
        deque(read_log(self.path), maxlen=0)


def read_jsonl_export(path: str | os.PathLike[str]) -> dict[str, list[dict[str, Any]]]:
    """The entities of each record, by record id, from the record's last line."""
    return dict(read_log(export_path(path)))
