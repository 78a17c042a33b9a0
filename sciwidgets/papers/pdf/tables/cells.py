"""A body's printed cells, put into columns and gathered into rows by the order of their drawing.

Most programs draw a table cell by cell, so that order tells a wrapped cell from two rows when spacing cannot.
"""

from __future__ import annotations

from itertools import pairwise

from msgspec import Struct

from sciwidgets.papers.pdf.geometry import Line, Rule
from sciwidgets.papers.pdf.lines import merged, split_line
from sciwidgets.papers.pdf.tables.columns import Column, nearest, overlapped
from sciwidgets.papers.pdf.tables.rows import PrintedRow, is_value

UNFINISHED = (*"±×,;/(&+", " and", " or", " of", " to")
# In ems: the widest spacing of the lines of one cell.
_WRAP_PITCH = 1.45


class Draft(Struct, gc=False, eq=False):
    """A row, or some lines of one: the lines of each cell, by column."""

    cells: dict[int, list[Line]]
    # Whether the order of drawing shows that it is no part of the row before.
    apart: bool = False

    @property
    def top(self) -> float:
        return min(lines[0].y for lines in self.cells.values())

    @property
    def bottom(self) -> float:
        return max(lines[-1].y for lines in self.cells.values())

    @property
    def middle(self) -> float:
        """Where most of its cells are: one that spans rows may stand far from the others."""
        middles = sorted((lines[0].y + lines[-1].y) / 2 for lines in self.cells.values())
        return middles[(len(middles) - 1) // 2]

    @property
    def size(self) -> float:
        return next(iter(self.cells.values()))[0].size


def draft_rows(rows: list[PrintedRow], columns: list[Column], rules: list[Rule]) -> list[Draft]:
    printed = [_placed(row, columns) for row in rows]
    drawn = sorted(
        (pair for cells in printed for pair in cells.items()), key=lambda pair: pair[1].runs[0].order
    )
    steps = [(b - a, lower.y - upper.y, upper.size) for (a, upper), (b, lower) in pairwise(drawn)]
    goes_back_up = any(across > 0 and down < -0.3 * size for across, down, size in steps)
    if goes_back_up and any(across < 0 for across, _, _ in steps):
        drafts = _as_drawn(drawn, rules)
        if all(upper.top < lower.bottom for upper, lower in pairwise(drafts)):
            hanging = any(map(_hangs_from_top, drafts))
            return [part for draft in drafts for part in _without_title(draft, hanging)]
    return [Draft({index: [cell] for index, cell in cells.items()}) for cells in printed]


def are_two_values(upper: Line, lower: Line) -> bool:
    """Whether two lines of a column are each a whole number, and so belong to different rows."""
    if not (is_value(upper.text) and is_value(lower.text)):
        return False
    bracketed = lower.text[0] in "([" and upper.text[0] not in "(["
    return not (
        bracketed or lower.text[0] in "±×" or upper.text.endswith(UNFINISHED) or upper.text[-1] in "–-"
    )


def is_ruled(upper: Line, lower: Line, rules: list[Rule]) -> bool:
    top, bottom = upper.y, lower.y - 0.4 * lower.size
    return any(
        top < rule.at < bottom and rule.start < lower.x0 + 2 and rule.end > lower.x1 - 2 for rule in rules
    )


def _as_drawn(drawn: list[tuple[int, Line]], rules: list[Rule]) -> list[Draft]:
    drafts = [Draft({drawn[0][0]: [drawn[0][1]]})]
    for (before, above), (index, cell) in pairwise(drawn):
        draft = drafts[-1]
        if index == before:
            wraps = 0 < cell.y - above.y < _WRAP_PITCH * cell.size and not is_ruled(above, cell, rules)
            same_row = wraps and not (are_two_values(above, cell) and len(draft.cells) == 1)
        else:
            same_row = index > before and cell.y < draft.bottom + 0.8 * cell.size
        if same_row:
            draft.cells.setdefault(index, []).append(cell)
        else:
            drafts.append(Draft({index: [cell]}, apart=index < before))
    return drafts


def _hangs_from_top(draft: Draft) -> bool:
    """Whether a row's cells start on one line, although some wrap."""
    cells = list(draft.cells.values())
    # The first cell may still have a title on top of it.
    for part in (cells, cells[1:]):
        tops = [lines[0].y for lines in part]
        if len(set(map(len, part))) > 1 and max(tops) - min(tops) < 1:
            return True
    return False


def _without_title(draft: Draft, hanging: bool) -> list[Draft]:
    """A group's title is drawn just before the next row's first cell, as if it were part of it."""
    (index, first), *others = draft.cells.items()
    if not others or len(first) == 1:
        return [draft]
    rest = Draft(dict(others))
    overhang = (rest.top - first[0].y) - max(first[-1].y - rest.bottom, 0)
    count = min(round(overhang / (first[1].y - first[0].y)), len(first) - 1)
    if count < 1:
        return [draft]
    return [
        Draft({index: first[:count]}, draft.apart),
        Draft({index: first[count:], **rest.cells}, apart=hanging),
    ]


def _placed(row: PrintedRow, columns: list[Column]) -> dict[int, Line]:
    found: dict[int, list[Line]] = {}
    for cell in (part for whole in row.cells for part in _parts(whole, columns)):
        touched = overlapped(columns, cell.x0, cell.x1) or [nearest(columns, cell)]
        found.setdefault(next((index for index in touched if index not in found), touched[-1]), []).append(
            cell
        )
    if not row.tabular and any(len(overlapped(columns, cell.x0, cell.x1)) > 1 for cell in row.cells):
        found = {min(found): row.cells}
    if len(found) == 1 and _is_title(whole := merged(row.cells), columns):
        return {0: whole}
    return {index: merged(cells) for index, cells in found.items()}


def _parts(cell: Line, columns: list[Column]) -> list[Line]:
    """Wide cells can come closer to each other than the gap that parts cells."""
    if len(overlapped(columns, cell.x0, cell.x1)) < 2:
        return [cell]
    pieces = split_line(cell, 0.3, [])
    return pieces if all(len(overlapped(columns, piece.x0, piece.x1)) == 1 for piece in pieces) else [cell]


def _is_title(cell: Line, columns: list[Column]) -> bool:
    """Whether a lone cell is centred across the table. It then stands in the first column."""
    touched = overlapped(columns, cell.x0, cell.x1)
    styled = len(touched) != 1 or cell.font not in {other.font for other in columns[touched[0]].cells[:30]}
    middle = (columns[0].x0 + columns[-1].x1) / 2
    return styled and not is_value(cell.text) and abs(cell.centre - middle) < 2 * cell.size
