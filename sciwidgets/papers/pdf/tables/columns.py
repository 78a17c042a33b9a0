"""A table's columns, from how its cells line up."""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from itertools import pairwise

from msgspec import Struct

from sciwidgets.papers.pdf.geometry import Line, Rule
from sciwidgets.papers.pdf.tables.rows import PrintedRow, is_value

_OPERATORS = ("±", "×", "^", "_")


class Column(Struct, gc=False, eq=False):
    x0: float
    x1: float
    # The printed rows that have a cell in it, and those cells.
    rows: set[int]
    cells: list[Line]

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2


def find_columns(body: list[PrintedRow], header: list[PrintedRow], verticals: list[Rule]) -> list[Column]:
    columns: list[Column] = []
    spanning: list[Line] = []
    # A lone cell may be a title across the table, unless it stands half a line from other cells.
    offset = {row for pair in pairwise(body) if pair[1].y - pair[0].y < 0.8 * pair[0].size for row in pair}
    placed = [(index, row) for index, row in enumerate(body) if row.tabular or row in offset]
    cells = [(cell, index) for index, row in placed for cell in row.cells]
    # Narrow cells first, so that the columns are there when a cell that spans them comes.
    for cell, index in sorted(cells, key=lambda pair: pair[0].x1 - pair[0].x0):
        touched = overlapped(columns, cell.x0, cell.x1)
        if not touched:
            insort(columns, Column(cell.x0, cell.x1, {index}, [cell]), key=lambda column: column.x0)
        elif len(touched) == 1:
            _extend(columns[touched[0]], Column(cell.x0, cell.x1, {index}, [cell]))
        elif any(columns[a].rows & columns[b].rows for a, b in pairwise(touched)):
            spanning.append(cell)
        else:
            for other in touched[1:]:
                _extend(columns[touched[0]], columns[other])
            _extend(columns[touched[0]], Column(cell.x0, cell.x1, {index}, [cell]))
            del columns[touched[1] : touched[-1] + 1]
    heads = [cell for row in header for cell in row.cells]
    joined = columns[:1]
    for column in columns[1:]:
        if _are_one(joined[-1], column, spanning, heads, verticals, body[0].y):
            _extend(joined[-1], column)
        else:
            joined.append(column)
    _add_empty(joined, header)
    return joined


def overlapped(columns: list[Column], x0: float, x1: float) -> range:
    first = bisect_right(columns, x0, key=lambda column: column.x1)
    return range(first, bisect_left(columns, x1, key=lambda column: column.x0))


def nearest(columns: list[Column], cell: Line) -> int:
    return min(
        range(len(columns)), key=lambda index: max(columns[index].x0 - cell.x1, cell.x0 - columns[index].x1)
    )


def _extend(column: Column, other: Column) -> None:
    column.x0, column.x1 = min(column.x0, other.x0), max(column.x1, other.x1)
    column.rows |= other.rows
    column.cells += other.cells


def _are_one(
    left: Column, right: Column, spanning: list[Line], heads: list[Line], verticals: list[Rule], y: float
) -> bool:
    """Whether a gap runs through the cells of one column, as between a value and its error."""
    if any(left.x1 - 1 < rule.at < right.x0 + 1 and rule.start < y < rule.end for rule in verticals):
        return False
    over_left = [head for head in heads if head.x0 < left.x1 and head.x1 > left.x0]
    over_right = [head for head in heads if head.x0 < right.x1 and head.x1 > right.x0]
    own_heads = set(over_left) - set(over_right) and set(over_right) - set(over_left)
    if own_heads:
        return False
    if all(cell.text.startswith(_OPERATORS) for cell in right.cells) or all(
        cell.text[-1] in "±×" for cell in left.cells
    ):
        return True
    if (
        all(cell.text in ("<", ">", "≤", "≥", "∼", "~", "−", "-", "–") for cell in left.cells)
        and left.rows <= right.rows
    ):
        return right.x0 - left.x1 < left.cells[0].size and not (over_left and not over_right)
    shared = len(left.rows & right.rows)
    crossing = [cell for cell in spanning if cell.x0 < left.x1 and cell.x1 > right.x0]
    if shared == 0:
        beside = any(abs(a.y - b.y) < 0.8 * a.size for a in left.cells[:20] for b in right.cells[:20])
        stray = bool(heads) and min(len(left.cells), len(right.cells)) < 4
        return not beside and (stray or bool(crossing) or right.x0 - left.x1 < 2 * left.cells[0].size)
    numeric = all(is_value(cell.text) for cell in right.cells) and all(
        is_value(cell.text) for cell in left.cells
    )
    return len(crossing) >= shared and not numeric


def _add_empty(columns: list[Column], header: list[PrintedRow]) -> None:
    """A heading with nothing under it has a column too, unless a column beside it lacks a heading."""
    heads = [cell for row in header for cell in row.cells]
    for head in header[-1].cells if header and columns else ():
        if overlapped(columns, head.x0, head.x1):
            continue
        after = bisect_left(columns, head.x0, key=lambda column: column.x0)
        beside = columns[max(after - 1, 0) : after + 1]
        # What stands over this heading is no heading of the column beside it.
        others = [cell for cell in heads if not (cell.x0 < head.x1 and cell.x1 > head.x0)]
        bare = [column for column in beside if not any(c.x0 < column.x1 and c.x1 > column.x0 for c in others)]
        if not bare:
            columns.insert(after, Column(head.x0, head.x1, set(), []))
