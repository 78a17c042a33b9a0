"""Finds the tables on a sheet, with or without captions and rules, and takes their lines off it."""

from __future__ import annotations

from itertools import chain, islice

from msgspec import Struct

from sciwidgets.papers.pdf.geometry import Line, Rule, Sheet, baselines, by_x, by_y, same_size
from sciwidgets.papers.pdf.lines import merged
from sciwidgets.papers.pdf.tables.captions import CONTINUED, table_captions, table_label
from sciwidgets.papers.pdf.tables.extent import notes_start, notes_under, table_rows
from sciwidgets.papers.pdf.tables.lanes import lane
from sciwidgets.papers.pdf.tables.rows import PrintedRow, is_prose, is_value, lane_rows, printed_row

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
    def label(self) -> str:
        return table_label(merged(self.caption[0]).text)[0] if self.caption else ""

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


def captioned_regions(sheet: Sheet, body_size: float) -> tuple[list[Region], list[Region]]:
    """The tables that have a caption, and the captions that have no table, as regions with no rows."""
    regions, unread = [], []
    for start in sorted(table_captions(sheet), key=by_y):
        if start not in sheet.lines:
            continue
        if region := _beside(sheet, start, body_size) or _under_or_over(sheet, start, body_size):
            region.take()
            regions.append(region)
        else:
            rows = lane_rows((line for line in sheet.lines if line.y > start.y - 2), *lane(sheet, start, 1))
            unread.append(
                Region(
                    sheet,
                    [],
                    _caption([row for row in rows if start in row or row[0].y > start.y], start, sheet),
                    [],
                )
            )
    return regions, unread


def bare_regions(sheet: Sheet, body_size: float, unfinished: Region | None, from_top: bool) -> list[Region]:
    """Rows of aligned cells with no caption. `unfinished` is a table that may go on here."""
    seeds = _seeds(sheet)
    # A table goes on in the first column, though prose beside it may start a little higher.
    highest = min((line.y for line in sheet.lines), default=0)
    top = min((line for line in sheet.lines if line.y < highest + line.size), key=by_x, default=None)
    if from_top and top:
        seeds.insert(0, top)
    regions: list[Region] = []
    taken: set[Line] = set()
    for seed in islice((seed for seed in seeds if seed not in taken), _MOST_SEEDS):
        left, right = lane(sheet, seed, 1)
        if unfinished and seed is top and unfinished.left - 30 < seed.centre < unfinished.right + 30:
            left, right = min(left, unfinished.left), max(right, unfinished.right)
        rows = lane_rows((line for line in sheet.lines if line not in taken), left, right)
        start = next((index for index, row in enumerate(rows) if seed in row), 0)
        while start and (
            _leads_into(rows[start - 1], rows[start], sheet) or _is_between_rows(rows, start - 1, sheet)
        ):
            start -= 1
        if found := table_rows(rows[start:], sheet):
            regions.append(
                Region(sheet, found, [], notes_under(found[-1], rows[start + len(found) :], body_size))
            )
            taken.update(regions[-1].lines)
    return regions


def _seeds(sheet: Sheet) -> list[Line]:
    """A line from each row that has cells with numbers, or with rules between them."""
    seeds = []
    for lines in baselines(line for line in sheet.lines if not is_prose(line)):
        if len(lines) > 1 or len(lines[0].runs) > 1:
            row = printed_row(lines, sheet.verticals)
            walled = any(
                row.x0 < wall.at < row.x1 and wall.start < row.y < wall.end for wall in sheet.verticals
            )
            if row.tabular and (walled or any(is_value(cell.text) for cell in row.cells)):
                seeds.append(lines[-1])
    return seeds if len(seeds) > 1 else []


def _leads_into(upper: list[Line], lower: list[Line], sheet: Sheet) -> bool:
    """Whether a printed row belongs to the table that the row under it is in."""
    row = printed_row(upper, sheet.verticals)
    pitch = (lower[0].y - row.y) / row.size
    if pitch < 0.8:
        return True
    if row.tabular:
        return pitch < 2.8 and not all(map(is_prose, row.lines))
    return pitch < 1.9 and same_size(row.size, lower[0].size) and len(row.text) < 40 and row.x0 > lower[0].x1


def _is_between_rows(rows: list[list[Line]], index: int, sheet: Sheet) -> bool:
    """A group's title or a wrapped name has more of the table a line or two above it."""
    for at in range(index, max(index - 3, -1), -1):
        row = printed_row(rows[at], sheet.verticals)
        if rows[at + 1][0].y - row.y > 2.8 * row.size or any(map(is_prose, row.lines)):
            return False
        if row.tabular:
            return same_size(row.size, rows[index + 1][0].size)
    return False


def _under_or_over(sheet: Sheet, start: Line, body_size: float) -> Region | None:
    bounds = lane(sheet, start, 1)
    rows = lane_rows(sheet.lines, *bounds)
    first = next(index for index, row in enumerate(rows) if start in row)
    caption = _caption(rows[first:], start, sheet)
    end = caption[-1][0]
    rows = lane_rows(sheet.lines, *_ruled_bounds(sheet, end, 1, bounds))
    rows = [row for row in rows if row[0].y > end.y + 0.4 * end.size]
    below = table_rows(rows, sheet)
    gap_below = below[0].y - end.y if below else float("inf")

    earlier = lane_rows(sheet.lines, *_ruled_bounds(sheet, start, -1, lane(sheet, start, -1)))
    earlier = [row for row in reversed(earlier) if row[0].y < start.y - 0.4 * start.size]
    above = table_rows(earlier, sheet) if gap_below > 2.5 * start.size else []
    if (
        above
        and start.y - above[0].y < min(5 * start.size, 0.8 * gap_below)
        and above[0].size < 1.3 * start.size
    ):
        # A heading over several columns stands alone on the first line.
        tops = [row for row in earlier[len(above) :][:1] if _leads_into(row, above[-1].lines, sheet)]
        above += [row for lines in tops if not (row := printed_row(lines, sheet.verticals)).tabular]
        above.reverse()
        split = notes_start(above)
        notes = [[row.lines for row in above[split:]]] if above[split:] else []
        return Region(sheet, above[:split], caption, notes)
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
            if start in margin[0] and (found := table_rows(rows, sheet)):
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
            # The rule under a running head, on the caption's other side, is none of the table's.
            own = [other for other in sheet.horizontals if (other.at - caption.y) * direction > 0]
            return _width_of(rule, own, caption.size)
    return bounds


def _width_of(rule: Rule, rules: list[Rule], size: float) -> tuple[float, float]:
    """A rule may be drawn in pieces, or cross only some of the columns that the next ones do."""
    left, right = rule.start, rule.end
    level = [other for other in rules if other.at == rule.at]
    for other in level + level[::-1]:
        if other.start < right + 1.2 * size and other.end > left - 1.2 * size:
            left, right = min(left, other.start), max(right, other.end)
    for other in rules:
        if abs(other.at - rule.at) < 5 * size and min(abs(other.start - left), abs(other.end - right)) < 2:
            left, right = min(left, other.start), max(right, other.end)
    return left - 3, right + 3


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
