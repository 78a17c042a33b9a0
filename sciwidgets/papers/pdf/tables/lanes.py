"""How wide a table may be: one column of the page, or several."""

from __future__ import annotations

from math import inf

from sciwidgets.papers.pdf.geometry import Line, Sheet, baselines
from sciwidgets.papers.pdf.tables.captions import starts_caption
from sciwidgets.papers.pdf.tables.rows import is_prose

# In ems: how far from its anchor a table's first rows are looked for.
_REACH = 9


def lane(sheet: Sheet, anchor: Line, direction: int) -> tuple[float, float]:
    """The left and right bounds of a table that lies below (1) or above (-1) a line."""
    reach = _REACH * anchor.size
    near = [line for line in sheet.lines if -anchor.size < (line.y - anchor.y) * direction < reach]
    prose = [line for line in sheet.lines if line.x0 > anchor.x1 or line.x1 < anchor.x0]
    prose = [line for line in prose if line.width > 130 and is_prose(line)]
    left, right = -inf, inf
    if len(starts := [line.x0 for line in prose if line.x0 > anchor.x1]) >= 3:
        gutter = sorted(starts)[len(starts) // 8] - 3
        if _divides(gutter, anchor, near, prose):
            right = gutter
    if len(ends := [line.x1 for line in prose if line.x1 < anchor.x0]) >= 3:
        gutter = sorted(ends)[-1 - len(ends) // 8] + 3
        if _divides(gutter, anchor, near, prose):
            left = gutter
    for other in sheet.lines:
        if abs(other.y - anchor.y) < reach and other is not anchor and starts_caption(other):
            if other.x0 > anchor.x1 and not _crossed(other.x0 - 3, near):
                right = min(right, other.x0 - 3)
            elif other.x1 < anchor.x0 and not _crossed(anchor.x0 - 3, near):
                left = max(left, anchor.x0 - 3)
    return left, right


def _crossed(gutter: float, lines: list[Line]) -> bool:
    return any(line.x0 < gutter - 4 and line.x1 > gutter + 4 for line in lines)


def _divides(gutter: float, anchor: Line, near: list[Line], prose: list[Line]) -> bool:
    """Whether what lies beyond the gutter is something other than more of the same table."""
    own = [line for line in near if (line.centre < gutter) == (anchor.centre < gutter)]
    beyond = [line for line in near if (line.centre < gutter) != (anchor.centre < gutter)]
    running = set(prose).intersection(beyond)
    # Prose that starts some way below a short, wide table is no neighbour of it.
    if (
        2 * len(running) > max(5, len(beyond))
        and min(abs(line.y - anchor.y) for line in running) < 3 * anchor.size
    ):
        return True
    if _crossed(gutter, [line for line in near if abs(line.y - anchor.y) < 6 * anchor.size]):
        return False
    if len(baselines(own)) == len(own) and len(beyond) > len(running):
        return False
    heights = {round(line.y + shift) for line in own for shift in (-0.5, 0.5)}
    level = sum(round(line.y) in heights and line not in running for line in beyond)
    return level < max(2, 0.6 * len(beyond))
