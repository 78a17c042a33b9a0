"""Reading order, from geometry alone: the order of drawing cannot be trusted."""

from __future__ import annotations

from itertools import chain, pairwise
from statistics import median

from msgspec import Struct

from sciwidgets.papers.pdf.geometry import Line, baselines
from sciwidgets.papers.pdf.lines import merged
from sciwidgets.papers.pdf.tables import PlacedTable
from sciwidgets.papers.sections import section_kind

_NARROWEST_GUTTER = 6.0
_DEEPEST = 6

Interval = tuple[float, float]


class Box(Struct, gc=False):
    x0: float
    x1: float
    top: float
    bottom: float
    content: Line | PlacedTable


def columns_in_order(lines: list[Line], tables: list[PlacedTable]) -> list[list[Line] | PlacedTable]:
    """A sheet's tables and its stacks of lines, each stack within one column."""
    boxes = [
        Box(line.x0, line.x1, line.y - 0.7 * line.size, line.y + 0.1 * line.size, line) for line in lines
    ]
    for table in tables:
        region = table.start
        boxes.append(Box(region.left, region.right, region.rows[0].y, region.rows[-1].y, table))
    ordered: list[list[Line] | PlacedTable] = []
    for leaf in _cut(boxes, 0):
        stack: list[Line] = []
        for box in leaf:
            if isinstance(box.content, Line):
                stack.append(box.content)
            else:
                ordered += [list(map(merged, baselines(stack))), box.content]
                stack = []
        ordered.append(list(map(merged, baselines(stack))))
    return [item for item in ordered if item]


def _cut(boxes: list[Box], depth: int) -> list[list[Box]]:
    """Split into bands that have gutters running through them, or none, and the first kind into columns."""
    leaves = []
    for strips in _bands(_strips(boxes)):
        band = list(chain(*strips))
        ink = _ink(band)
        if (
            len(ink) == 1
            or depth == _DEEPEST
            or max(box.top for box in band) < min(box.bottom for box in band)
        ):
            leaves.append(band)
            continue
        # Only the most central gutter is cut, as the others may be accidents of one side.
        gutter = max(range(1, len(ink)), key=lambda i: min(ink[i - 1][1] - ink[0][0], ink[-1][1] - ink[i][0]))
        edge = ink[gutter][0]
        leaves += _cut([box for box in band if box.x0 < edge], depth + 1)
        leaves += _cut([box for box in band if box.x0 >= edge], depth + 1)
    return leaves


def _bands(strips: list[list[Box]]) -> list[list[list[Box]]]:
    bands: list[list[list[Box]]] = []
    inks: list[list[Interval]] = []
    for index, strip in enumerate(strips):
        ink = _ink(strip)
        both = _union(inks[-1] + ink) if inks else []
        if (len(both) > 1 and not _starts_references(strips, index, both[-1][0])) or (
            inks and len(inks[-1]) == len(ink) == 1
        ):
            bands[-1].append(strip)
            inks[-1] = both
        else:
            bands.append([strip])
            inks.append(ink)
    for (above, band), ink in zip(pairwise(bands), inks[1:], strict=True):
        if len(ink) > 1:
            _reclaim(above, band, ink)
    return bands


def _starts_references(strips: list[list[Box]], index: int, edge: float) -> bool:
    """References may start afresh under both columns. The last column's type then shrinks at that height."""
    if strips[index][0].top - strips[index - 1][-1].bottom < 12:
        return False
    if not any(
        isinstance(box.content, Line) and section_kind(box.content.text) == "reference"
        for box in strips[index]
    ):
        return False
    above, below = (
        [box.bottom - box.top for box in chain(*part) if box.x0 >= edge]
        for part in (strips[:index], strips[index:])
    )
    return bool(above and below) and median(below) < 0.95 * median(above)


def _reclaim(above: list[list[Box]], band: list[list[Box]], ink: list[Interval]) -> None:
    """Columns may have left their first lines in the band above. They start after a wide space."""
    strips, first = [*above, band[0]], len(above)
    while first > 1 and len(ink := _union(ink + _ink(above[first - 1]))) > 1:
        first -= 1
    spaces = {
        i: strips[i][0].top - max(box.bottom for box in strips[i - 1]) for i in range(first, len(strips))
    }
    start = next(index for index, space in spaces.items() if space >= 0.7 * max(spaces.values()))
    band[:0] = above[start:]
    del above[start:]


def _ink(boxes: list[Box]) -> list[Interval]:
    return _union([(box.x0, box.x1) for box in boxes]) if len(boxes) > 1 else [(boxes[0].x0, boxes[0].x1)]


def _strips(boxes: list[Box]) -> list[list[Box]]:
    strips: list[list[Box]] = []
    floor = float("-inf")
    for box in sorted(boxes, key=lambda box: box.top):
        if box.top > floor:
            strips.append([])
        strips[-1].append(box)
        floor = max(floor, box.bottom)
    return strips


def _union(intervals: list[Interval]) -> list[Interval]:
    intervals.sort()
    joined = intervals[:1]
    for start, end in intervals:
        if start - joined[-1][1] >= _NARROWEST_GUTTER:
            joined.append((start, end))
        elif end > joined[-1][1]:
            joined[-1] = joined[-1][0], end
    return joined
