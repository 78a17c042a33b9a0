"""A CSV export: a journal during the run, and the whole file at its end."""

from __future__ import annotations

import asyncio
import codecs
import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

from sciwidgets.errors import ConfigError, ExportError
from sciwidgets.exporters.log import RecordLog, export_path, file_errors, read_log
from sciwidgets.exporters.values import entity_dicts, to_json
from sciwidgets.files import replacing
from sciwidgets.records import Record
from sciwidgets.tables.formulas import escaped, unescaped

_NESTED = frozenset([dict, list])
_LARGEST_CELL = 2**31 - 1
_ADVICE = "Move it away, or export to another file."


class AsyncCsvExporter:
    """A row an entity, sorted by record: `record_id`, `columns`, then `extra` with all other keys as JSON."""

    def __init__(
        self, path: str | os.PathLike[str], columns: Iterable[str], escape_formulas: bool = True
    ) -> None:
        if isinstance(columns, str):
            raise ConfigError(f'Give the columns as a list, such as ["name", "radius"], not {columns!r}.')
        self.path = export_path(path)
        self.columns = list(columns)
        self.escape_formulas = escape_formulas
        self._header = ["record_id", *self.columns, "extra"]
        if twice := [name for name, count in Counter(self._header).items() if count > 1]:
            raise ConfigError(
                f"The CSV would have two columns named {twice[0]!r}. Leave it out, or rename it."
            )
        self._journal = RecordLog(self.path.with_name(f"{self.path.name}.journal"), self.path)
        self._is_open = False

    async def open(self) -> None:
        async with self._journal.locked():
            await asyncio.to_thread(self._render if self._journal.path.exists() else self._saved_rows)
        self._is_open = True

    async def write(self, record: Record, entities: Sequence[Any]) -> None:
        if not self._is_open:
            await self.open()
        await self._journal.append({"record_id": record.record_id, "entities": entity_dicts(entities)})

    async def flush(self) -> None:
        await self._journal.flush()

    async def aclose(self) -> None:
        if self._is_open:
            await self.flush()
            async with self._journal.locked():
                await asyncio.to_thread(self._render)
            self._is_open = False

    def _render(self) -> None:
        """Fold the journal into the file. Both are read now, since another run may have written to them."""
        rows = {record_id: self._lines(saved) for record_id, saved in self._saved_rows().items()}
        encoding = self._encoding()
        if self._journal.path.exists():
            for record_id, entities in read_log(self._journal.path):
                # UTF-8 has no lone surrogates, so the file holds their escapes.
                saved_id = record_id.encode(errors="backslashreplace").decode()
                rows[saved_id] = self._lines([self._row(saved_id, entity) for entity in entities])
        with (
            replacing(self.path) as scratch,
            scratch.open("w", encoding=encoding, errors="backslashreplace", newline="") as file,
        ):
            file.write(self._lines([self._header]))
            file.writelines(rows[record_id] for record_id in sorted(rows))
        self._journal.path.unlink(missing_ok=True)

    def _row(self, record_id: str, entity: dict[str, Any]) -> list[Any]:
        row = [record_id, *map(entity.pop, self.columns, repeat(None)), to_json(entity) if entity else ""]
        if _NESTED.isdisjoint(map(type, row)):
            return row
        return [to_json(cell) if type(cell) in _NESTED else cell for cell in row]

    def _lines(self, rows: list[list[Any]]) -> str:
        """Rows are kept as text, since a million lists would keep the garbage collector busy."""
        lines = io.StringIO()
        csv.writer(lines).writerows(map(escaped, rows) if self.escape_formulas else rows)
        return lines.getvalue()

    def _encoding(self) -> str:
        """Keep the BOM that Excel added, without which it would misread the file."""
        if not self.path.exists():
            return "utf-8"
        with self.path.open("rb") as file:
            return "utf-8-sig" if file.read(3) == codecs.BOM_UTF8 else "utf-8"

    def _saved_rows(self) -> dict[str, list[list[str]]]:
        rows: dict[str, list[list[str]]] = {}
        lines = self._saved_lines()
        _, header = next(lines, (0, self._header))
        if header != self._header:
            raise ExportError(f"{self.path} {self._header_fault(header)}. {_ADVICE}")
        for number, row in lines:
            if len(row) != len(header):
                raise ExportError(
                    f"Line {number} of {self.path} has {len(row)} cells, not {len(header)}. {_ADVICE}"
                )
            rows.setdefault(row[0], []).append(row)
        return rows

    def _saved_lines(self) -> Iterator[tuple[int, list[str]]]:
        if not self.path.exists():
            return
        # The limit is the whole process's, so it is only ever raised.
        csv.field_size_limit(max(csv.field_size_limit(), _LARGEST_CELL))
        with file_errors("read", self.path), self.path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.reader(file, strict=True)
            try:
                yield from ((reader.line_num, self._unescaped(row)) for row in reader if "".join(row).strip())
            except UnicodeDecodeError:
                raise ExportError(
                    f'{self.path} is not UTF-8. Save it as "CSV UTF-8", or export to another file.'
                ) from None
            except csv.Error as error:
                raise ExportError(
                    f"Line {reader.line_num} of {self.path} is not comma-separated text ({error}). {_ADVICE}"
                ) from None

    def _header_fault(self, header: list[str]) -> str:
        if len(header) == 1 and (separator := re.search(r"[;\t|]", header[0])):
            return f"has a header separated by {separator[0]!r}, not by commas"
        return f"has the header {','.join(header)[:200]!r}, but this run writes {','.join(self._header)!r}"

    def _unescaped(self, row: list[str]) -> list[str]:
        return unescaped(row) if self.escape_formulas else row
