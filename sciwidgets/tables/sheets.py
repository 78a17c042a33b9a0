"""One sheet of a workbook, as rows of text."""

from __future__ import annotations

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from functools import cache, partial

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from sciwidgets.errors import TableError
from sciwidgets.tables.grid import Row

logger = logging.getLogger(__name__)

_MAX_CELLS = 50_000_000
_MAX_UNPACKED = 2 * 2**30
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})(\d+)"')


def sheet_rows(data: bytes, sheet: str | int | None) -> Iterator[Row]:
    """The sheet asked for, or else the first visible one with cells."""
    try:
        if data.startswith(b"PK"):
            _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names, load = book.sheet_names, cache(partial(book.get_sheet_by_name, load_merged_cells=False))
        if sheet is None:
            shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            sheet = next((name for name in shown if load(name).height), names[0])
            if len(shown) > 1:
                logger.warning("Read the sheet %r. Pass sheet= for another of %s.", sheet, shown)
        if sheet not in (*names, *range(len(names))):
            raise TableError(f"It has no sheet {sheet!r}, only {names}.")
        cells = load(sheet if isinstance(sheet, str) else names[sheet]).to_python()
    except (CalamineError, zipfile.BadZipFile) as error:
        raise TableError(f"It is damaged, locked with a password, or no workbook ({error}).") from error
    return ([cell if isinstance(cell, str) else _text(cell) for cell in row] for row in cells)


def _text(cell: object) -> str:
    return str(cell).removesuffix(".0")


def _check_size(data: bytes) -> None:
    """The reader sets memory aside for every cell up to the last, however empty."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED:
            raise TableError("It unpacks to more than 2 GB. Save it as CSV or Parquet.")
        for name in archive.namelist():
            with archive.open(name) as member:
                last = _LAST_CELL.search(member.read(4096))
            if last:
                width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last[1])))
                if width * int(last[2]) > _MAX_CELLS:
                    raise TableError(
                        f"A sheet reaches to cell {(last[1] + last[2]).decode()}, past {_MAX_CELLS:,} cells. "
                        "Delete stray cells, or save it as CSV."
                    )
