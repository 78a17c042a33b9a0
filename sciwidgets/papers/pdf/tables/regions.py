"""Finds the tables on a sheet, with or without captions and rules, and takes their lines off it."""

from __future__ import annotations

from itertools import chain

from msgspec import Struct

from sciwidgets.papers.pdf.geometry import Line, Rule, Sheet, by_y, same_size
from sciwidgets.papers.pdf.lines import merged
from sciwidgets.papers.pdf.tables.captions import CONTINUED, table_captions, table_label
from sciwidgets.papers.pdf.tables.extent import notes_under, rows_from, table_rows
from sciwidgets.papers.pdf.tables.lanes import lane
from sciwidgets.papers.pdf.tables.rows import PrintedRow, is_value, lane_rows, printed_row

_LONGEST_CAPTION = 25
_MOST_SEEDS = 8


class Region(Struct, eq=False):
    """A table, or one page's part of it, as printed."""

    sheet: Sheet
    rows: list[PrintedRow]
    caption: list[list[Line]]
    notes: list[list[list[Line]]]

    @property
    def lines(self) -> list[Line]:
        return [*chain(*self.caption, *(row.lines for row in self.rows), *chain(*self.notes))]

    @property
    def left(self) -> float:
        return min(row.x0 for row in self.rows)

    @property
    def right(self) -> float:
        return max(row.x1 for row in self.rows)

    @property
    def horizontals(self) -> list[Rule]:
        top, bottom = self.rows[0].y - 3 * self.rows[0].size, self.rows[-1].y + 3 * self.rows[-1].size
        left, right = self.left, self.right
        return [r for r in self.sheet.horizontals if top < r.at < bottom and r.start < right and r.end > left]

    def take(self) -> None:
        own = set(self.lines)
        self.sheet.lines = [line for line in self.sheet.lines if line not in own]


def captioned_regions(sheet: Sheet, body_size: float) -> tuple[list[Region], list[str]]:
    """The tables that have a caption, and the labels of captions that have no table."""
    regions, unread = [], []
    for start in sorted(table_captions(sheet), key=by_y):
        if start not in sheet.lines:
            continue
        if region := _beside(sheet, start, body_size) or _under_or_over(sheet, start, body_size):
            region.take()
            regions.append(region)
        else:
            unread.append(table_label(start.text)[0])
    return regions, unread


def bare_regions(sheet: Sheet, body_size: float, may_continue: bool) -> list[Region]:
    """Rows of aligned cells with no caption. The caller decides whether each is a table."""
    numbers = [line for line in sheet.lines if len(line.text) < 40 and is_value(line.text)]
    seeds = sorted(numbers, key=by_y) if len(numbers) > 2 else []
    if may_continue and sheet.lines:
        seeds.insert(0, min(sheet.lines, key=by_y))
    regions: list[Region] = []
    tried: set[Line] = set()
    budget = _MOST_SEEDS
    for seed in seeds:
        if seed in tried or not any(
            0 < abs(line.x0 - seed.x0) and abs(line.y - seed.y) < 2 and len(line.text) < 45
            for line in sheet.lines
        ):
            continue
        if (budget := budget - 1) < 0:
            break
        rows = lane_rows((line for line in sheet.lines if line not in tried), *lane(sheet, seed, 1))
        start = next(index for index, row in enumerate(rows) if seed in row)
        while start and rows[start][0].y - rows[start - 1][0].y < 2.8 * seed.size:
            above = printed_row(rows[start - 1], sheet.verticals)
            close = rows[start][0].y - above.y < 1.7 * seed.size and same_size(seed.size, above.size)
            if not above.tabular and (
                not close
                or above.x1 - above.x0 > 0.5 * (rows[start][-1].x1 - above.x0) > 0
                and above.x0 <= rows[start][0].x0
            ):
                break
            start -= 1
        if found := table_rows(rows_from(rows[start:], sheet), sheet.horizontals):
            regions.append(
                Region(sheet, found, [], notes_under(found[-1], rows[start + len(found) :], body_size))
            )
            tried.update(line for row in found for line in row.lines)
    return regions


def _under_or_over(sheet: Sheet, start: Line, body_size: float) -> Region | None:
    bounds = lane(sheet, start, 1)
    rows = lane_rows(sheet.lines, *bounds)
    first = next(index for index, row in enumerate(rows) if start in row)
    caption = _caption(rows[first:], start, sheet)
    end = caption[-1][0]
    rows = lane_rows(sheet.lines, *_ruled_bounds(sheet, end, 1, bounds))
    rows = [row for row in rows if row[0].y > end.y + 0.4 * end.size]
    below = table_rows(rows_from(rows, sheet), sheet.horizontals)
    gap_below = below[0].y - end.y if below else float("inf")

    earlier = lane_rows(sheet.lines, *_ruled_bounds(sheet, start, -1, lane(sheet, start, -1)))
    earlier = [row for row in reversed(earlier) if row[0].y < start.y - 0.4 * start.size]
    above = table_rows(rows_from(earlier, sheet), sheet.horizontals) if gap_below > 2.5 * start.size else []
    if (
        above
        and start.y - above[0].y < min(5 * start.size, 0.8 * gap_below)
        and above[0].size < 1.3 * start.size
    ):
        return Region(sheet, above[::-1], caption, [])
    if gap_below < 7 * start.size:
        return Region(sheet, below, caption, notes_under(below[-1], rows[len(below) :], body_size))
    return None


def _beside(sheet: Sheet, start: Line, body_size: float) -> Region | None:
    """A table whose caption stands in the margin, level with its top rule."""
    size = start.size
    for rule in sheet.horizontals:
        if (
            -1.6 * size < rule.at - start.y < 0.2 * size
            and 0 < rule.start - start.x1 < 14 * size
            and rule.end - rule.start > 150
        ):
            if any(
                r.start < start.x1 and r.end > start.x0 and 0 < r.at - start.y < 6 * size
                for r in sheet.horizontals
            ):
                return None
            margin = lane_rows(
                (line for line in sheet.lines if line.y > start.y - 1), start.x0 - 3, rule.start
            )
            rows = lane_rows((line for line in sheet.lines if line.y > rule.at), rule.start - 3, rule.end + 3)
            if start in margin[0] and (found := table_rows(rows_from(rows, sheet), sheet.horizontals)):
                notes = notes_under(found[-1], rows[len(found) :], body_size)
                return Region(sheet, found, _caption(margin, start, sheet), notes)
    return None


def _ruled_bounds(
    sheet: Sheet, caption: Line, direction: int, bounds: tuple[float, float]
) -> tuple[float, float]:
    """A rule next to the caption gives the table's width better than the page's columns do."""
    left, right = bounds
    reach = 4 * caption.size
    between = [line for line in sheet.lines if 0.5 * caption.size < (line.y - caption.y) * direction < reach]
    for rule in sheet.horizontals[::direction]:
        if not 0 < (rule.at - caption.y) * direction < reach or rule.end - rule.start < 80:
            continue
        if rule.start < min(right, caption.x1 + 10 * reach) and rule.end > max(left, caption.x0):
            passed = any(
                (rule.at - line.y) * direction > 0 and rule.start < line.centre < rule.end for line in between
            )
            if passed or rule.start > caption.x1:
                return min(left, rule.start - 3), max(right, rule.end + 3)
            # A table may be ruled under its numbers only, or in pieces.
            level = [
                other
                for other in sheet.horizontals
                if other.at == rule.at and left < other.end and other.start < right
            ]
            return min(rule.start, level[0].start) - 3, max(rule.end, level[-1].end) + 3
    return bounds


def _caption(rows: list[list[Line]], start: Line, sheet: Sheet) -> list[list[Line]]:
    caption = [[line for line in rows[0] if line.x0 >= start.x0]]
    previous = merged(caption[0])
    words = table_label(previous.text)[1]
    if CONTINUED.fullmatch(words):
        return caption
    for row in rows[1:_LONGEST_CAPTION]:
        line = merged(row)
        pitch = (line.y - previous.y) / previous.size
        ruled = any(
            previous.y < r.at < line.y - 0.4 * line.size
            and r.start < line.x1
            and r.end > line.x0
            and r.end - r.start > 60
            for r in sheet.horizontals
        )
        loose = not words or line.text[0].islower() or (previous.text[-1] != "." and previous.width > 300)
        if ruled or pitch > (2.5 if loose else 1.55) or table_label(line.text)[0]:
            break
        if printed_row(row, sheet.verticals).tabular and not (
            len(row) == 1 and pitch < 1.35 and _rule_follows(line, sheet)
        ):
            break
        aligned = (
            abs(line.x0 - start.x0) < 6 * line.size or abs(line.centre - previous.centre) < 2 * line.size
        )
        if not aligned or (words and not same_size(line.size, previous.size)):
            break
        caption.append(row)
        previous, words = line, line.text
    return caption


def _rule_follows(line: Line, sheet: Sheet) -> bool:
    return any(0 < r.at - line.y < 8 * line.size and r.start < line.centre < r.end for r in sheet.horizontals)
