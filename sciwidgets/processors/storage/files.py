"""Parquet, CSV, xlsx and JSON Lines files, each replaced atomically."""

from __future__ import annotations

import math
import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from sciwidgets.errors import ExportError
from sciwidgets.files import replacing
from sciwidgets.processors.cells import TEXT
from sciwidgets.processors.storage.columns import flat_table, storable
from sciwidgets.tables.formulas import FIRST_CHARACTERS, escaped

_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_CELL = 1_048_575, 16_384, 32_767
_BATCH_ROWS = 10_000


class FileSink(ABC):
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()

    def write(self, frame: pd.DataFrame) -> None:
        try:
            with replacing(self.path) as scratch:
                self._write(frame, scratch)
        except (OSError, pa.ArrowException) as error:
            advice = (
                " If another program has it open, close it." if isinstance(error, PermissionError) else ""
            )
            cause = getattr(error, "strerror", None) or error
            raise ExportError(f"Cannot write {self.path}: {cause}.{advice}") from error

    @abstractmethod
    def _write(self, frame: pd.DataFrame, path: Path) -> None: ...


class ParquetSink(FileSink):
    """Keeps the dtypes, and the run's fields with their units."""

    def _write(self, frame: pd.DataFrame, path: Path) -> None:
        table = storable(frame)
        table.attrs = frame.attrs
        table.to_parquet(path, index=False)


class CsvSink(FileSink):
    """UTF-8, with tabs for a .tsv. Text that a spreadsheet would run gets a leading apostrophe."""

    def _write(self, frame: pd.DataFrame, path: Path) -> None:
        table = flat_table(frame)
        columns = [_without_formulas(column.combine_chunks()) for column in table.columns]
        options = csv.WriteOptions(delimiter="\t" if self.path.suffix.lower() == ".tsv" else ",")
        csv.write_csv(pa.table(columns, names=escaped(table.column_names)), path, options)


class JsonlSink(FileSink):
    def _write(self, frame: pd.DataFrame, path: Path) -> None:
        table = pa.Table.from_pandas(storable(frame), preserve_index=False)
        # pandas' own writer rounds numbers to at most 15 decimals, which makes 1e-20 zero.
        encoder = msgspec.json.Encoder(enc_hook=str)
        with path.open("wb") as file:
            file.writelines(
                encoder.encode_lines(batch.to_pylist()) for batch in table.to_batches(_BATCH_ROWS)
            )


class ExcelSink(FileSink):
    """One sheet, in which text is never a formula or a link."""

    def _write(self, frame: pd.DataFrame, path: Path) -> None:
        from xlsxwriter import Workbook

        table = flat_table(frame)
        self._check_size(table)
        with path.open("wb") as file, Workbook(file, {"constant_memory": True}) as book:
            sheet, plain = book.add_worksheet(), book.add_format()

            def write(row: int, column: int, cell: Any) -> None:
                if isinstance(cell, bool):
                    sheet.write_boolean(row, column, cell)
                elif (isinstance(cell, float) and math.isfinite(cell)) or (
                    isinstance(cell, int) and abs(cell) < 1e15
                ):
                    sheet.write_number(row, column, cell)
                elif (text := str(cell)).startswith("<r>"):
                    # XlsxWriter would take this for its own markup, and not escape it.
                    sheet.write_rich_string(row, column, text[0], plain, text[1:])
                else:
                    sheet.write_string(row, column, text)

            sheet.freeze_panes(1, 0)
            for column, name in enumerate(table.column_names):
                write(0, column, name)
            for start in range(0, len(table), _BATCH_ROWS):
                columns = [column.to_pylist() for column in table.slice(start, _BATCH_ROWS).columns]
                for row, cells in enumerate(zip(*columns, strict=True), start + 1):
                    for column, cell in enumerate(cells):
                        if cell is not None and cell != "":
                            write(row, column, cell)

    def _check_size(self, table: pa.Table) -> None:
        lengths = (pc.max(pc.utf8_length(column)).as_py() for column in table.columns if column.type == TEXT)
        longest = max(filter(None, lengths), default=0)
        if len(table) > _SHEET_ROWS or table.num_columns > _SHEET_COLUMNS or longest > _SHEET_CELL:
            raise ExportError(
                f"A sheet holds {_SHEET_ROWS:,} rows, {_SHEET_COLUMNS:,} columns "
                f"and {_SHEET_CELL:,} characters a cell, so {self.path} would lose part of the table. "
                "Save it as CSV or Parquet."
            )


def _without_formulas(cells: pa.Array) -> pa.Array:
    if cells.type != TEXT:
        return cells
    suspect = pc.is_in(pc.utf8_slice_codeunits(cells, 0, 1), pa.array(FIRST_CHARACTERS, TEXT))
    return pc.replace_with_mask(cells, suspect, pa.array(escaped(cells.filter(suspect).to_pylist()), TEXT))
