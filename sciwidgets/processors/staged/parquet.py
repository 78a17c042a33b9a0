"""Storing a stream's committed output as one Parquet file, and reading it back."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from sciwidgets.errors import ExportError, SciwidgetsError
from sciwidgets.files import replacing
from sciwidgets.processors.columns import require
from sciwidgets.processors.staged.envelope import Envelope
from sciwidgets.processors.staged.moments import merge_stats
from sciwidgets.processors.staged.nested import Shapes, to_frame, to_table
from sciwidgets.processors.staged.replay import require_unspent
from sciwidgets.processors.staged.summaries import in_order

_NOTES = b"sciwidgets"
# Small envelopes share a row group, or the file's index, which is held in memory, would grow with them.
_GROUP_BYTES, _GROUP_TABLES = 2 << 20, 64


def write_output(envelopes: Iterable[Envelope] | Envelope, path: str | os.PathLike[str]) -> int:
    """Write the envelopes' committed output, one at a time, and return the number of rows.

    The file also gets their merged `stats`, `unique` and `columns`. It is replaced only if all goes well.
    """
    require_unspent(envelopes)
    if Path(path).suffix.lower() in (".csv", ".tsv", ".xlsx", ".json", ".jsonl"):
        raise ExportError(f"A stream is written as Parquet, so name the file {Path(path).stem}.parquet.")
    attrs: dict[str, Any] = {}
    shapes: Shapes = {}
    with ExitStack() as stack:
        with _failing_to("write", path):
            scratch = stack.enter_context(replacing(path))
        file = _GrowingFile(scratch)
        stack.callback(file.close)
        for number, envelope in enumerate([envelopes] if isinstance(envelopes, Envelope) else envelopes, 1):
            if not isinstance(envelope, Envelope) or not len(envelope.output.columns):
                raise ExportError(
                    f"Item {number} is no envelope with output. End the chain with a commit step."
                )
            _merge_attrs(attrs, envelope.attrs)
            with _failing_to(f"write envelope {number} to", path):
                file.append(to_table(envelope.output, shapes))
        with _failing_to("write", path):
            file.finish({"shapes": shapes, "attrs": attrs})
            stack.close()
    return file.rows


def read_output(path: str | os.PathLike[str], columns: list[str] | None = None) -> pd.DataFrame:
    """What `write_output` stored, with arrays as arrays and the merged statistics in `.attrs`."""
    with _failing_to("read", path), pq.ParquetFile(Path(path).expanduser()) as file:
        return _frame(file, file.read(_checked(file, columns)))


def iter_output(path: str | os.PathLike[str], columns: list[str] | None = None) -> Iterator[pd.DataFrame]:
    """The same in parts, for a file that does not fit in memory."""
    with _failing_to("read", path), pq.ParquetFile(Path(path).expanduser()) as file:
        for group in range(file.num_row_groups):
            yield _frame(file, file.read_row_group(group, _checked(file, columns)))


class _GrowingFile:
    """Widens a column's type when a later table needs it: nulls to text, or integers to floats."""

    def __init__(self, path: Path) -> None:
        self.rows = 0
        self._path = path
        self._empty = pa.table({})
        self._writer: Any = None
        self._waiting: list[pa.Table] = []

    def append(self, table: pa.Table) -> None:
        # The types of a table with no rows say little.
        if not len(table):
            self._empty = table
            return
        if self._writer is None:
            self._open(table.schema)
        schema = self._writer.schema
        if set(table.column_names) != set(schema.names):
            raise ValueError(f"it has the columns {table.column_names}, and those before had {schema.names}")
        wider = pa.unify_schemas([schema, table.schema], promote_options="permissive")
        if not wider.equals(schema):
            self._rewrite(wider)
        self._waiting.append(table.select(wider.names).cast(wider))
        self.rows += len(table)
        if len(self._waiting) >= _GROUP_TABLES or sum(part.nbytes for part in self._waiting) >= _GROUP_BYTES:
            self._flush()

    def finish(self, notes: dict[str, Any]) -> None:
        if self._writer is None:
            self._open(self._empty.schema)
        self._flush()
        self._writer.add_key_value_metadata({_NOTES: json.dumps(notes, default=str)})

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()

    def _open(self, schema: pa.Schema) -> None:
        self._writer = pq.ParquetWriter(self._path, schema)

    def _flush(self) -> None:
        if self._waiting:
            self._writer.write_table(pa.concat_tables(self._waiting))
            self._waiting.clear()

    def _rewrite(self, schema: pa.Schema) -> None:
        self._flush()
        self.close()
        narrow = self._path.rename(self._path.with_name(f"{self._path.name}.narrow"))
        try:
            # pandas' note of the first table's types no longer holds.
            self._open(schema.remove_metadata())
            with pq.ParquetFile(narrow) as file:
                for group in range(file.num_row_groups):
                    self._writer.write_table(file.read_row_group(group).cast(schema))
        finally:
            narrow.unlink()


def _merge_attrs(merged: dict[str, Any], attrs: dict[str, Any]) -> None:
    if "stats" in attrs:
        merged["stats"] = merge_stats([merged.get("stats", {}), attrs["stats"]])
    for name, values in attrs.get("unique", {}).items():
        known = merged.setdefault("unique", {}).get(name, [])
        merged["unique"][name] = in_order({*known, *values})
    for name, columns in attrs.get("columns", {}).items():
        if merged.setdefault("columns", {}).setdefault(name, columns) != columns:
            raise ExportError(
                f"{name!r} holds {merged['columns'][name]} in one envelope, {columns} in another."
            )


def _checked(file: pq.ParquetFile, columns: list[str] | None) -> list[str] | None:
    columns = [columns] if isinstance(columns, str) else columns
    # pyarrow would leave a misspelt column out in silence.
    require(pd.DataFrame(columns=file.schema_arrow.names), columns or ())
    return columns


def _frame(file: pq.ParquetFile, table: pa.Table) -> pd.DataFrame:
    notes = json.loads((file.metadata.metadata or {}).get(_NOTES, "{}"))
    frame = to_frame(table, notes.get("shapes", {}))
    frame.attrs = notes.get("attrs", {})
    return frame


@contextmanager
def _failing_to(action: str, path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except SciwidgetsError:
        raise
    except (OSError, ValueError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or "; ".join(map(str, error.args))
        raise ExportError(f"Cannot {action} {path}: {cause.rstrip('.')}.") from error
