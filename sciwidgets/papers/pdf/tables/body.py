"""A table's rows, from printed rows: wrapped cells are joined, and cells that span rows are repeated."""

from __future__ import annotations

from itertools import pairwise
from statistics import median

from msgspec import Struct

from sciwidgets.papers.pdf.geometry import Line, Rule
from sciwidgets.papers.pdf.inline import Unwrapper
from sciwidgets.papers.pdf.lines import merged, split_line
from sciwidgets.papers.pdf.tables.columns import Column, nearest, overlapped
from sciwidgets.papers.pdf.tables.rows import PrintedRow, is_value, rules_between

_UNFINISHED = tuple("±×,;/(&+") + (" and", " or", " of", " to")


class _Placed(Struct, gc=False, eq=False):
    """A printed row with its cells by column."""

    row: PrintedRow
    cells: dict[int, Line]
    # The columns that a rule closes just above it.
    ruled: set[int]


def body_rows(
    rows: list[PrintedRow], columns: list[Column], horizontals: list[Rule], unwrapper: Unwrapper
) -> list[tuple[str, ...]]:
    placed = []
    for above, row in pairwise([rows[0], *rows]):
        rules = rules_between(horizontals, above, row)
        ruled = {
            i
            for rule in rules
            for i, column in enumerate(columns)
            if rule.start < column.x0 + 2 and rule.end > column.x1 - 2
        }
        placed.append(_Placed(row, _placed_cells(row, columns), ruled))
    labels = _centred_labels(placed)
    groups = _grouped([row for row in placed if row.cells], columns)
    grid = [
        [
            unwrapper.join(row.cells[index].text for row in group if index in row.cells)
            for index in range(len(columns))
        ]
        for group in groups
    ]
    for cells, group in zip(grid, groups, strict=True):
        cells[0] = cells[0] or next((labels[row] for row in group if row in labels), "")
    _fill_ruled_spans(grid, groups)
    return list(map(tuple, grid))


def _placed_cells(row: PrintedRow, columns: list[Column]) -> dict[int, Line]:
    found: dict[int, list[Line]] = {}
    for whole in row.cells if row.tabular else [merged(row.lines)]:
        touched = overlapped(columns, whole.x0, whole.x1)
        parts = [whole]
        if len(touched) > 1 and row.tabular:
            # Wide cells can come closer to each other than the gap that parts cells.
            pieces = split_line(whole, 0.3, [])
            if all(len(overlapped(columns, piece.x0, piece.x1)) == 1 for piece in pieces):
                parts = pieces
        for cell in parts:
            touched = overlapped(columns, cell.x0, cell.x1)
            index = (
                next((i for i in touched if i not in found), touched[-1])
                if len(touched) > 1
                else touched[0]
                if touched
                else nearest(columns, cell)
            )
            found.setdefault(index, []).append(cell)
    if not row.tabular:
        # A title across the table stands in the first column.
        ((index, (cell,)),) = found.items()
        middle = (columns[0].x0 + columns[-1].x1) / 2
        across = len(overlapped(columns, cell.x0, cell.x1)) != 1 or cell.bold or cell.font.italic
        if across and not is_value(cell.text) and abs(cell.centre - middle) < 2 * cell.size:
            return {0: cell}
    return {index: merged(cells) for index, cells in found.items()}


def _centred_labels(placed: list[_Placed]) -> dict[_Placed, str]:
    """Take out first-column labels that each stand level with the middle of several rows."""
    data = [row for row in placed if any(index and is_value(cell.text) for index, cell in row.cells.items())]
    holders = [row for row in placed if 0 in row.cells]
    if not holders or not data or holders[0].row.y <= data[0].row.y or 2 * len(holders) > len(data) + 1:
        return {}
    labels: dict[_Placed, str] = {}
    start = 0
    for holder in holders:
        if start == len(data):
            return {}
        cell, top = holder.cells[0], data[start].row.y
        end = min(range(start, len(data)), key=lambda index: abs((top + data[index].row.y) / 2 - cell.y))
        if abs((top + data[end].row.y) / 2 - cell.y) > 0.35 * cell.size:
            return {}
        labels |= dict.fromkeys(data[start : end + 1], cell.text)
        start = end + 1
    if start < len(data):
        return {}
    for holder in holders:
        del holder.cells[0]
    return labels


def _grouped(placed: list[_Placed], columns: list[Column]) -> list[list[_Placed]]:
    """Printed rows grouped into the table's rows."""
    pitches = [b.row.y - a.row.y for a, b in pairwise(placed)]
    full = [b.row.y - a.row.y for a, b in pairwise(placed) if _clash(a.cells, b.cells)]
    pitch = median(full) if full else max(pitches, default=0)
    rule_count = sum(bool(row.ruled) for row in placed)
    unruled_clashes = sum(not b.ruled and _clash(a.cells, b.cells) for a, b in pairwise(placed))
    gridded = rule_count >= 2 and rule_count > 2 * unruled_clashes
    groups = [placed[:1]]
    cells = dict(placed[0].cells)
    for index, row in enumerate(placed[1:], 1):
        group, gap = groups[-1], pitches[index - 1]
        following = placed[index + 1] if index + 1 < len(placed) else None
        if _clash(cells, row.cells) or (row.ruled and (gridded or row.ruled.issuperset(row.cells))):
            joins = False
        elif gridded or gap < 0.8 * row.row.size:
            joins = True
        elif (
            following
            and not following.ruled
            and pitches[index] < 0.75 * gap
            and not _clash(row.cells, following.cells)
        ):
            joins = False
        else:
            joins = gap < 1.7 * row.row.size and _wraps(row, group, cells, columns, tight=gap < 0.88 * pitch)
        if joins:
            group.append(row)
            cells |= row.cells
        else:
            groups.append([row])
            cells = dict(row.cells)
    return groups


def _clash(upper: dict[int, Line], lower: dict[int, Line]) -> bool:
    """Whether two rows each have a whole number of their own in one column."""
    for index, cell in lower.items():
        if index in upper and is_value(cell.text) and is_value(above := upper[index].text):
            bracketed = cell.text[0] in "([" and above[0] not in "(["
            if not (bracketed or cell.text[0] == "±" or above.endswith(_UNFINISHED) or above[-1] in "–-"):
                return True
    return False


def _wraps(
    row: _Placed, group: list[_Placed], above: dict[int, Line], columns: list[Column], tight: bool
) -> bool:
    if tight:
        return True
    # Cells are drawn one after the other, so a wrapped cell's end is drawn before the row's last cell.
    drawn = [cell.runs[0].order for cell in above.values()]
    if all(index in above for index in row.cells) and len(row.cells) < len(above):
        if (
            any(min(drawn) < cell.runs[0].order < max(drawn) for cell in row.cells.values())
            and max(drawn) - min(drawn) < 1500
        ):
            return all(
                cell.runs[0].order - above[index].runs[0].order < len(above[index].text) + 12
                for index, cell in row.cells.items()
            )
    if row.cells.keys() <= above.keys():
        partial = len(row.cells) < len(above) or all(cell.text[0] in "([±" for cell in row.cells.values())
        return partial and all(
            _runs_on(above[index], cell, columns[index]) for index, cell in row.cells.items()
        )
    # A name that starts a line above its values.
    only_text = not any(is_value(cell.text) for cell in above.values())
    shared = row.cells.keys() & above.keys()
    return (
        only_text
        and bool(shared)
        and all(_runs_on(above[index], row.cells[index], columns[index], strict=True) for index in shared)
    )


def _runs_on(above: Line, cell: Line, column: Column, strict: bool = False) -> bool:
    if (
        above.text.endswith(_UNFINISHED)
        or (above.text[-1] in "-–" and len(above.text) > 2)
        or cell.text[0] == "±"
    ):
        return True
    if above.bold != cell.bold:
        return False
    if cell.text[0] in "([" and (len(cell.text) < 4 or not strict):
        return True
    word = cell.width * len(cell.text.split()[0]) / len(cell.text)
    crowded = above.width + word + 0.3 * cell.size > column.x1 - column.x0
    lower_case = cell.text[0].islower() and cell.text[0].isascii() and not above.text[0].islower()
    if strict:
        return crowded and lower_case and "-" not in cell.text[:6]
    return crowded and (
        lower_case
        or cell.x0 > above.x0 + 0.4 * cell.size
        or (column.x0 > 0 and " " in above.text and cell.text[0].islower())
    )


def _fill_ruled_spans(grid: list[list[str]], groups: list[list[_Placed]]) -> None:
    """Where the rules between rows leave a column open, its one cell belongs to all those rows."""
    ruled = [set().union(*(row.ruled for row in group)) for group in groups]
    for column in range(len(grid[0])):
        starts = [index for index, closed in enumerate(ruled) if not index or not closed or column in closed]
        for start, stop in pairwise([*starts, len(grid)]):
            texts = [cells[column] for cells in grid[start:stop] if cells[column]]
            if len(texts) == 1 and all(
                len(closed) > 1 or len(grid[0]) < 4 for closed in ruled[start + 1 : stop]
            ):
                for cells in grid[start:stop]:
                    cells[column] = texts[0]
