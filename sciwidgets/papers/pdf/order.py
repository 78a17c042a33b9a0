"""Reading order, from geometry alone: the order of drawing cannot be trusted."""

from __future__ import annotations

from msgspec import Struct

from sciwidgets.papers.pdf.geometry import Line, baselines
from sciwidgets.papers.pdf.lines import merged
from sciwidgets.papers.pdf.tables import PlacedTable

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
    """Split into bands that each have gutters running through them, or none, and those into columns."""
    bands: list[tuple[list[Box], list[Interval]]] = []
    for strip in _strips(boxes):
        ink = _union([(box.x0, box.x1) for box in strip]) if len(strip) > 1 else [(strip[0].x0, strip[0].x1)]
        if bands:
            band, earlier = bands[-1]
            both = _union(earlier + ink)
            if len(both) > 1 or len(earlier) == len(ink) == 1:
                band += strip
                bands[-1] = band, both
                continue
        bands.append((strip, ink))
        if len(ink) > 1 and len(bands) > 1:
            _reclaim(bands)
    leaves = []
    for band, ink in bands:
        if (
            len(ink) == 1
            or depth == _DEEPEST
            or max(box.top for box in band) < min(box.bottom for box in band)
        ):
            leaves.append(band)
            continue
        # Only the best gutter is cut, as the others may be accidents of one side.
        gutter = max(range(1, len(ink)), key=lambda i: min(ink[i - 1][1] - ink[0][0], ink[-1][1] - ink[i][0]))
        edge = ink[gutter][0]
        leaves += _cut([box for box in band if box.x0 < edge], depth + 1)
        leaves += _cut([box for box in band if box.x0 >= edge], depth + 1)
    return leaves


def _reclaim(bands: list[tuple[list[Box], list[Interval]]]) -> None:
    """A column that starts higher than its neighbour has left its first lines in the band above."""
    (above, above_ink), (band, ink) = bands[-2:]
    while (
        len(above_ink) == 1
        and len(above) > 1
        and len(wider := _union([*ink, (above[-1].x0, above[-1].x1)])) > 1
    ):
        band.insert(0, above.pop())
        ink = wider
    bands[-1] = band, ink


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
