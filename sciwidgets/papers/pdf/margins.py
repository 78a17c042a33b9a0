"""Removes what stands in the margins: running heads, page numbers and line numbers."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import pairwise

from sciwidgets.papers.pdf.geometry import Line, Sheet, baselines, by_y
from sciwidgets.papers.pdf.tables.captions import TABLE_LABEL
from sciwidgets.papers.sections import find_doi

# The share of a page's height, at each end, in which running heads are looked for.
_MARGIN = 0.14
_OUTER_ROWS = 4
_NUMBER = re.compile(r"\d{1,9}")
_CITED = re.compile(r"^(?:[\^\[(*†]|\d+\.? [A-Z])|\b[A-Z]\.,|et al|\b[Ss]ee ")
_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*\d{1,5}(?: ?(?:of|/) ?\d{1,5})?[-– ]*", re.I)

# The height and numbers of the outer rows that have some letters, by those letters and their page.
Places = dict[tuple[str, int], list[tuple[float, list[int]]]]


def remove_margins(sheets: list[Sheet]) -> list[tuple[int, str]]:
    """Strip the sheets, and return the page and text of each running head, as these often hold the DOI."""
    for sheet in sheets:
        _remove_line_numbers(sheet)
    ends = [(sheet, rows) for sheet in sheets for rows in _outer_rows(sheet)]
    places: Places = defaultdict(list)
    for sheet, rows in ends:
        for row in rows:
            wording, numbers = _pattern(row)
            places[wording, sheet.page].append((row[0].y - sheet.top, numbers))
    heads = []
    for sheet, rows in ends:
        running = 0
        while running < len(rows) and _is_running(rows[running], sheet, places):
            running += 1
        while running and not _stands_apart(rows[running - 1], rows[:running], sheet):
            running -= 1
        if not running and rows and _is_folio(rows[0], sheet):
            running = 1
        gone = {line for row in rows[:running] for line in row}
        heads += [(sheet.page, " ".join(line.text for line in row)) for row in rows[:running]]
        sheet.lines = [line for line in sheet.lines if line not in gone]
    return heads


def _outer_rows(sheet: Sheet) -> tuple[list[list[Line]], list[list[Line]]]:
    """The first and the last rows, each from the edge inwards."""
    reach = _MARGIN * (sheet.bottom - sheet.top)
    head = baselines(line for line in sheet.lines if line.y < sheet.top + reach)
    foot = baselines(line for line in sheet.lines if line.y > sheet.bottom - reach)
    return head[:_OUTER_ROWS], foot[::-1][:_OUTER_ROWS]


def _pattern(row: list[Line]) -> tuple[str, list[int]]:
    """A row's letters and numbers, in an order that is the same on left and right pages."""
    text = " ".join(line.text for line in row)
    return "".join(sorted(filter(str.isalpha, text))), sorted(map(int, _NUMBER.findall(text)))


def _is_running(row: list[Line], sheet: Sheet, places: Places) -> bool:
    """Whether a page nearby has the row at the same height, with no number changed but the page's."""
    if len(row) > 4 or TABLE_LABEL.match(row[0].text):
        return False
    wording, numbers = _pattern(row)
    for shift in (1, -1, 2, -2, 3, -3, 4, -4):
        for y, others in places.get((wording, sheet.page + shift), ()):
            changed = set(numbers) - set(others)
            alike = abs(y - row[0].y + sheet.top) < 4 and len(others) == len(numbers) and len(changed) <= 1
            if alike and all(number + shift in others for number in changed):
                return True
    return False


def _stands_apart(row: list[Line], outer: list[list[Line]], sheet: Sheet) -> bool:
    """A table's repeated header recurs too, but its rows follow at once, under its cells."""
    y, reach = row[0].y, 2.4 * row[0].size
    own = {line for other in outer for line in other}
    near = [line for line in sheet.lines if abs(line.y - y) < reach and line not in own]
    headed = sum(any(a.x0 < b.x1 and b.x0 < a.x1 and len(b.text) < 30 for b in near) for a in row)
    return headed < 2


def _is_folio(row: list[Line], sheet: Sheet) -> bool:
    """A page number, or the journal's imprint on the first page, alone at the edge."""
    text, first = " ".join(line.text for line in row), row[0]
    if not (_PAGE_NUMBER.fullmatch(text) or (sheet.page == 1 and find_doi(text) and not _CITED.search(text))):
        return False
    return all(other in row or abs(other.y - first.y) > 1.8 * first.size for other in sheet.lines)


def _remove_line_numbers(sheet: Sheet) -> None:
    """Line numbers count evenly down the page, outside all its text, mostly beside prose."""
    numbers = [line for line in sheet.lines if line.text.isdecimal() and len(line.text) < 6]
    prose = [line for line in sheet.lines if len(line.text) > 30]
    if len(numbers) < 3 or not prose:
        return
    left = sorted(line.x0 for line in prose)[len(prose) // 10]
    right = sorted(line.x1 for line in prose)[-1 - len(prose) // 10]
    for side in ([line for line in numbers if line.x1 < left], [line for line in numbers if line.x0 > right]):
        side.sort(key=by_y)
        steps = [int(second.text) - int(first.text) for first, second in pairwise(side)]
        if len(steps) < 2 or max(steps.count(1), steps.count(5)) < 0.8 * len(steps):
            continue
        gone = set(side)
        beside = [
            line for line in sheet.lines if line not in gone and side[0].y - 2 < line.y < side[-1].y + 2
        ]
        # The first column of a table counts too, but has short cells beside it, on its own baselines.
        heights = {round(line.y) for line in side}
        level = [line for line in beside if round(line.y) in heights]
        if sum(line.width for line in level if len(line.text) > 30) >= 0.7 * sum(
            line.width for line in level
        ):
            sheet.lines = [line for line in sheet.lines if line not in gone]
