"""Rows of text cells: finding the header among them, and the columns under it."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sciwidgets.errors import TableError

logger = logging.getLogger(__name__)

Row = list[str]
SAMPLE_ROWS = 200
MAX_COLUMNS = 16_384
_BATCH_ROWS = 500
_NUMBER = re.compile(r"\s*[-+−]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?\s*")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def columns_of(rows: Iterator[Row]) -> dict[str, pa.Array]:
    """Each column's cells by its name, without titles, empty rows and repeats of the header.

    A row that is longer than the header is refused: its cells have slipped.
    """
    sample = list(islice(rows, SAMPLE_ROWS))
    if not any(map(_filled, sample)):
        raise TableError("It has no header and no rows.")
    start = _header_position(sample)
    header = [" ".join(cell.split()) for cell in sample[start]]
    if len(header) > MAX_COLUMNS:
        raise TableError(f"It has {len(header):,} columns, and at most {MAX_COLUMNS:,} are read.")
    if titles := [" ".join(row).strip() for row in sample[:start] if _filled(row)]:
        logger.info("Skipped above the header: %.200s", " / ".join(titles))
    rows = chain(sample[start + 1 :], rows)
    batches: list[pa.Array] = []
    # Small batches spare the garbage collector a million live lists.
    while batch := list(islice(rows, _BATCH_ROWS)):
        if set(map(len, batch)) != {len(header)}:
            first = start + 2 + len(batches) * _BATCH_ROWS
            batch = [_fitted(row, len(header), number) for number, row in enumerate(batch, first)]
        batches.append(pa.array(list(chain.from_iterable(batch)), pa.large_string()))
    cells = pa.concat_arrays([pa.array([], pa.large_string()), *batches])
    columns = [cells.take(np.arange(place, len(cells), len(header))) for place in range(len(header))]
    return _named(header, columns)


def _filled(row: Row) -> list[int]:
    return [place for place, cell in enumerate(row) if cell.strip()]


def _header_position(sample: list[Row]) -> int:
    rows = [(place, filled) for place, row in enumerate(sample) if (filled := _filled(row))]
    used = sorted({column for _, filled in rows for column in filled})
    # A title stands alone in the first column, and a comment may hold any number of separators.
    while len(rows) > 1 and (
        (len(used) > 1 and rows[0][1] == used[:1])
        or (sample[rows[0][0]][0].startswith("#") and not _heads_data(sample, rows))
    ):
        del rows[0]
    # Notes such as "Exported:, May" are narrower than the header, which has no numbers and stands over some.
    for index, (place, filled) in enumerate(rows[1:20], 1):
        above = rows[:index]
        if all(len(filled) > len(other) for _, other in above) and not any(map(is_number, sample[place])):
            over_numbers = any(map(is_number, chain.from_iterable(sample[place + 1 : place + 4])))
            if (over_numbers or place > above[-1][0] + 1) and not _is_table(sample, above):
                return place
    return rows[0][0]


def _heads_data(sample: list[Row], rows: list[tuple[int, list[int]]]) -> bool:
    """Whether a line that starts with # is the header, as in "# name,radius" or "#,name"."""
    first, second = sample[rows[0][0]], sample[rows[1][0]]
    return len(first) == len(second) and len(rows[0][1]) > 1 and not second[0].startswith("#")


def _is_table(sample: list[Row], rows: list[tuple[int, list[int]]]) -> bool:
    """Whether these leading rows are already a header and its data, over a column with no name."""
    return len(rows) > 1 and len(rows[0][1]) > 2 and not any(map(is_number, sample[rows[0][0]]))


def _fitted(row: Row, width: int, number: int) -> Row:
    if _filled(row[width:]):
        raise TableError(
            f"Row {number} has {len(row)} cells under a header of {width}: {row!r:.120}. "
            "Put quotes around a cell that holds the separator."
        )
    return row[:width] + [""] * (width - len(row))


def _named(header: Row, columns: list[pa.Array]) -> dict[str, pa.Array]:
    trimmed = [pc.utf8_trim_whitespace(column) for column in columns]
    filled = np.array([pc.binary_length(column).to_numpy() > 0 for column in trimmed])
    is_header = [
        pc.equal(c, name).to_numpy(zero_copy_only=False) for c, name in zip(trimmed, header, strict=True)
    ]
    kept = filled.any(axis=0) & ~(np.all(is_header, axis=0) & (len(header) > 1))
    names = [
        name or (f"column_{place + 1}" if filled[place].any() else "") for place, name in enumerate(header)
    ]
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise TableError(f"Two columns are named {twice[0]!r}. Rename one.")
    return {name: column.filter(kept) for name, column in zip(names, trimmed, strict=True) if name}
