"""The layout of a table: its panels, their headers, their group rows and which columns hold numbers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, dropwhile, pairwise

from sciwidgets.extraction.tables.titles import Title, read_title, unit_cell
from sciwidgets.papers.model import Row, Table
from sciwidgets.quantities import is_blank

# "1,8-Cineole" and "2MASS J0523" start with digits, but are names.
_NUMBER = re.compile(
    r"(?:[<>≤≥≲≳~∼≈±+−–(\[^{_ -]|ca\.|up to){0,5}\.?\d(?![\d,.'’() ]{0,12}[-‐] ?\(?[^\W\d]{3})"
    r"(?![A-Z]{3}|[A-Za-z]{1,2}[-,])"
)
_LEADING = re.compile(r"\d+(?:[.,]\d+)?")
PLANET_LETTER = re.compile(r"(?:[Pp]lanet )?([b-h])")
_DIVISION = re.compile(r"[\d.]+ ?[^\d\s]{1,6}(?<![\d*%a-c)])")
_MAX_LIFTED = 3


def is_number(cell: str) -> bool:
    return _NUMBER.match(cell) is not None


def is_words(cell: str) -> bool:
    return bool(cell) and not is_number(cell) and not is_blank(cell)


def _mostly_numbers(cells: Sequence[str]) -> bool:
    numbers = sum(map(is_number, cells))
    words = [cell for cell in cells if is_words(cell)]
    # However often a mark such as "t" or "NT" stands in for a number, it counts once.
    return numbers > 0 and numbers >= len({word for word in words if len(word) <= 3}) + sum(
        len(word) > 3 for word in words
    )


class Grid:
    """Some rows and columns of a table under one header. Indexes are the table's own."""

    def __init__(self, table: Table, rows: Sequence[int], columns: range, header_rows: Sequence[int]) -> None:
        self.table = table
        self.columns = columns
        # Body rows that serve as this panel's header, in place of the table's or below it.
        self.header_rows = header_rows
        self.rows: list[int] = []
        # For each row, the rows above it that head its group and any group around that, outermost first.
        self.groups: dict[int, tuple[int, ...]] = {}
        self._sort_rows(rows)

    def cell(self, row: int, column: int) -> str:
        return self.table.rows[row][column]

    def filled(self, row: int) -> list[int]:
        cells = self.table.rows[row]
        return [column for column in self.columns if cells[column]]

    def group_text(self, row: int) -> str:
        return self.cell(row, self.filled(row)[0])

    def numbers(self, column: int, rows: Iterable[int] | None = None) -> list[float]:
        """A rough look at a column: the number that each cell starts with."""
        found = (_LEADING.match(self.cell(row, column)) for row in (self.rows if rows is None else rows))
        return [float(number[0].replace(",", ".")) for number in found if number]

    @cached_property
    def numeric(self) -> list[int]:
        rows = [self.table.rows[row] for row in self.rows]
        return [column for column in self.columns if _mostly_numbers([row[column] for row in rows])]

    @cached_property
    def textual(self) -> list[int]:
        others = sorted(set(self.columns) - set(self.numeric))
        return [column for column in others if any(is_words(self.cell(row, column)) for row in self.rows)]

    @cached_property
    def stub(self) -> dict[int, str]:
        """The first column, in which a blank repeats the cell above."""
        cells = (self.cell(row, self.columns[0]) for row in self.rows)
        filled: Iterator[str] = accumulate(cells, lambda above, cell: cell or above)
        return dict(zip(self.rows, filled, strict=True))

    @cached_property
    def header(self) -> list[Row]:
        replaced = self.header_rows and self.header_rows[0] > 0
        lifted = [self.table.rows[row] for row in self.header_rows]
        header = [*(() if replaced else self.table.header), *lifted]
        if not lifted:
            return header
        return [*(_spread(upper, lower) for upper, lower in pairwise(header)), header[-1]]

    @cached_property
    def titles(self) -> dict[int, Title]:
        return {column: read_title(tuple(row[column] for row in self.header)) for column in self.columns}

    def _sort_rows(self, rows: Sequence[int]) -> None:
        stack: tuple[int, ...] = ()
        run: list[int] = []
        for row in rows:
            filled = self.filled(row)
            if filled and len(self.columns) > 1 and self._heads_group(row, filled):
                run.append(row)
            elif filled:
                if run:
                    # A lone heading replaces the innermost one; a run of them replaces as many.
                    stack, run = (*stack[: -len(run)], *run[-3:]), []
                self.rows.append(row)
                self.groups[row] = stack

    def _heads_group(self, row: int, filled: list[int]) -> bool:
        """A lone cell, or a title beside the letters that head planets' columns."""
        first, *others = (self.cell(row, column) for column in filled)
        if others:
            return "planet" in first.lower() and all(map(PLANET_LETTER.fullmatch, others))
        return filled[0] == self.columns[0] or is_words(first)


def _spread(upper: Row, lower: Row) -> Row:
    """A heading read as a body cell stands in the first column that it spans only."""
    spread = list(upper)
    for column in range(2, len(upper)):
        if not upper[column] and lower[column] and lower[column - 1]:
            spread[column] = spread[column - 1]
    return tuple(spread)


def panels(table: Table) -> list[Grid]:
    """A table cut wherever its header starts again, below or to the right."""
    if not table.rows:
        return []
    width = len(table.rows[0])
    body = list(dropwhile(lambda row: not any(map(is_number, row)), table.rows))
    numeric = [column for column in range(width) if _mostly_numbers([row[column] for row in body])]
    grids = []
    for start, end in pairwise([0, *_restarts(table, numeric), len(table.rows)]):
        lifted = _header_rows(table, range(start, end), numeric)
        header = [*(table.header if start == 0 else ()), *table.rows[start : lifted.stop]]
        grids += [Grid(table, range(lifted.stop, end), block, lifted) for block in _blocks(header, width)]
    return [grid for grid in grids if grid.rows]


def _restarts(table: Table, numeric: Sequence[int]) -> list[int]:
    """Rows of headings after rows of numbers, which start with the same word as the table's header."""
    corner = (table.header or table.rows)[0][0]
    restarts, has_data = [], False
    for at, row in enumerate(table.rows):
        if has_data and row[0] == corner and _is_header(row, numeric, at_least=1 if corner else 2):
            restarts.append(at)
            has_data = False
        elif row[0] != corner or not corner:
            has_data = has_data or any(is_number(row[column]) for column in numeric)
    return restarts


def _is_header(row: Row, numeric: Sequence[int], at_least: int = 1) -> bool:
    cells = [row[column] for column in numeric if column or len(numeric) == len(row)]
    return not any(map(is_number, cells)) and len(set(filter(is_words, cells))) >= at_least


def _header_rows(table: Table, rows: range, numeric: Sequence[int]) -> range:
    """The rows at the top of a body that belong to the header, though the source did not mark them."""
    above = table.header[-1] if table.header and rows.start == 0 else None
    end = rows.start
    while end < min(rows.stop - 1, rows.start + _MAX_LIFTED):
        row = table.rows[end]
        if above is None:
            lifts = _is_header(row, numeric) or (not numeric and all(row)) or _is_mostly_words(row, numeric)
        else:
            lifts = _continues_header(row, above, numeric) or _numbers_columns(row)
        if not lifts:
            break
        above, end = row, end + 1
    return range(rows.start, end)


def _continues_header(row: Row, above: Row, numeric: Sequence[int]) -> bool:
    """A row of units or sub-headings leaves the columns of names empty."""
    new = [column for column, cell in enumerate(row) if cell and cell != above[column]]
    words = [column for column in new if not row[column].startswith(("(", "["))]
    if not new or not set(words) <= set(numeric) - {0}:
        return False
    fills_gaps = any(not above[column] for column in new)
    # "25 °C" and "60 °C" under one heading, with no name beside them.
    divides = not row[0] and all(_DIVISION.fullmatch(row[column]) for column in new) and len(new) > 1
    return (
        fills_gaps
        or divides
        or _is_header(
            row,
            numeric,
            at_least=1 if len(words) != 1 or len(numeric) == 1 or unit_cell(row[new[0]]).unit else 2,
        )
    )


def _is_mostly_words(row: Row, numeric: Sequence[int]) -> bool:
    """A first row with words over most columns of numbers, and labels such as "2019" over the rest."""
    return 2 * sum(is_words(row[column]) for column in numeric) > len(numeric)


def _numbers_columns(row: Row) -> bool:
    return all(cell == f"({column})" for column, cell in enumerate(row, 1))


def _blocks(header: Sequence[Row], width: int) -> list[range]:
    """Side-by-side blocks start with the same heading."""
    leaves = [next((cell for cell in reversed(stack) if cell), "") for stack in zip(*header, strict=True)]
    starts = [column for column in range(1, len(leaves) - 1) if leaves[0] and leaves[column] == leaves[0]]
    if not starts or starts[0] < 2 or is_number(leaves[0]):
        return [range(width)]
    return [range(start, end) for start, end in pairwise([0, *starts, width])]
