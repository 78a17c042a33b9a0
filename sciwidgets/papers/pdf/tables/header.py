"""Which printed rows are a table's header, and which columns each heading stands over."""

from __future__ import annotations

import re
from itertools import pairwise
from math import inf

from msgspec import Struct

from sciwidgets.papers.pdf.geometry import Line, Rule
from sciwidgets.papers.pdf.inline import Unwrapper
from sciwidgets.papers.pdf.tables.columns import Column, nearest, overlapped
from sciwidgets.papers.pdf.tables.rows import PrintedRow, is_value, rules_between

_TALLEST = 8
_WITH_ERROR = re.compile(r"\d ?± ?\d")
_COLUMN_NUMBER = re.compile(r"[(\[]\d{1,2}[)\]]")
_BRACKETED = re.compile(r"[(\[].*[)\]]")


class _Heading(Struct, eq=False):
    # Its last line, if it wraps.
    cell: Line
    span: range
    text: str
    level: int = 0


def preamble_height(rows: list[PrintedRow], horizontals: list[Rule]) -> int:
    """How many lines of text come before the rule that the header starts under."""
    start = next(index for index, row in enumerate(rows) if row.tabular)
    spanner = start == 1 and rows[0].x0 > min(row.cells[0].x1 for row in rows[1:5])
    if spanner or _holds_data(rows[start]):
        return 0
    return max((i for i in _ruled(rows, horizontals) if i <= start), default=0)


def header_height(rows: list[PrintedRow], horizontals: list[Rule]) -> int:
    """How many printed rows the header takes."""
    ruled = _ruled(rows, horizontals)
    data = next((index for index, row in enumerate(rows[: _TALLEST + 2]) if _holds_data(row)), None)
    if ruled and (data is None or ruled[0] <= data or _numbers_head(rows, data, ruled[0])):
        height = ruled[0]
        for lower in ruled[1:]:
            if lower - height > 3 or not _subdivides(rows[height:lower], rows[:height]):
                break
            height = lower
        return height
    if data == 0:
        first = rows[0].cells[0]
        return int(first.bold and not rows[-1].cells[0].bold and not is_value(first.text))
    height = next(index for index, row in enumerate(rows) if row.tabular) + 1
    if data is not None and data < height:
        return height if _subdivides(rows[data:height], rows[:data]) else data
    while (
        height < min(data or 4, len(rows) - 1)
        and not _opens_body(*rows[height - 1 : height + 2])
        and _goes_on(rows[height], rows[:height], numbers=bool(data))
    ):
        height += 1
    return height + (height == data and height + 1 < len(rows) and _subdivides([rows[height]], rows[:height]))


def _numbers_head(rows: list[PrintedRow], first: int, rule: int) -> bool:
    """Whether numbers just above a rule are headings, such as doses or years, rather than the first rows."""
    if first and rule == first + 1 and rows[first].x0 > min(row.cells[0].x1 for row in rows[rule:]):
        return True
    return rule <= first + 2 and all(len(row.cells) < len(rows[first].cells) for row in rows[:first])


def _ruled(rows: list[PrintedRow], horizontals: list[Rule]) -> list[int]:
    """Which of the first rows have a rule across the table above them."""
    left, right = min(row.x0 for row in rows), max(row.x1 for row in rows)
    pairs = enumerate(pairwise(rows[: _TALLEST + 2]), 1)
    return [index for index, pair in pairs if _covered(rules_between(horizontals, *pair), left, right) > 0.88]


def _subdivides(rows: list[PrintedRow], above: list[PrintedRow]) -> bool:
    """Whether rows give units to the headings above, or divide them and leave the first column to them."""
    cells = [cell for row in rows for cell in row.cells]
    if len(cells) < 2:
        return False
    if all(_BRACKETED.fullmatch(cell.text) for cell in cells):
        return True
    stub = min((cell for row in above for cell in row.cells), key=lambda cell: cell.x0)
    left = min(cells, key=lambda cell: cell.x0)
    # The first column may have a heading at either level, or at none.
    upper = _breadth(above) - (stub.x1 < left.x0 and len(above[0].cells) > 1)
    lower = _breadth(rows) - (left.x1 < stub.x0 and any(row.tabular for row in above))
    if any(map(_holds_data, rows)):
        return lower > upper and left.x0 > stub.x1 + 2 * stub.size
    return lower > upper


def _breadth(rows: list[PrintedRow]) -> int:
    """The most cells that stand side by side in some rows, though perhaps not on one baseline."""
    total, edge = 0, -inf
    for cell in sorted((cell for row in rows for cell in row.cells), key=lambda cell: cell.x1):
        if cell.x0 > edge:
            total, edge = total + 1, cell.x1
    return total


def _covered(rules: list[Rule], left: float, right: float) -> float:
    levels = {rule.at for rule in rules}
    lengths = (
        sum(max(0, min(r.end, right) - max(r.start, left)) for r in rules if r.at == at) for at in levels
    )
    return max(lengths, default=0) / (right - left)


def _holds_data(row: PrintedRow) -> bool:
    values = [cell.text for cell in row.cells if is_value(cell.text)]
    if sum(bool(_WITH_ERROR.search(cell.text)) for cell in row.cells) > 1:
        return True
    if all(_BRACKETED.fullmatch(text) for text in values):
        return False
    return row.tabular and (
        3 * len(values) >= len(row.cells) or any("." in text or "±" in text for text in values)
    )


def _opens_body(above: PrintedRow, row: PrintedRow, below: PrintedRow) -> bool:
    """Whether a lone cell is a group's title or the first line of a name, and no heading's last line."""
    if row.tabular or row.text[0] in "([":
        return False
    if below.y - row.y < 0.8 * (row.y - above.y):
        return True
    crossed = sum(cell.x0 < row.x1 and row.x0 < cell.x1 for cell in below.cells)
    return row.y - above.y > 0.9 * row.size and row.text[0].isupper() and (crossed != 1 or not below.tabular)


def _goes_on(row: PrintedRow, header: list[PrintedRow], numbers: bool) -> bool:
    """Whether a row goes on with a header that no rule ends. `numbers`: the first numbers come later."""
    above, stub = header[-1], min(other.cells[0].x1 for other in header)
    drawn = max(cell.runs[0].order for other in header for cell in other.cells)
    if row.y - above.y < 0.8 * row.size or row.x0 > stub or row.cells[0].runs[0].order < drawn:
        return True
    if not row.tabular:
        return row.text[0] in "([" or row.text[0].islower()
    if all(cell.bold for cell in row.cells) or len(row.cells) > max(len(other.cells) for other in header):
        return True
    return numbers and 2 * sum(cell.text[0] in "([" for cell in row.cells) >= len(row.cells)


def header_rows(
    rows: list[PrintedRow],
    columns: list[Column],
    horizontals: list[Rule],
    verticals: list[Rule],
    unwrapper: Unwrapper,
) -> list[tuple[str, ...]]:
    """A row for each level of headings, each heading repeated in the columns under it."""
    rows = [
        row for row in rows if not (row.tabular and all(_COLUMN_NUMBER.fullmatch(c.text) for c in row.cells))
    ]
    printed: list[_Heading] = []
    for row in reversed(rows):
        rules = [rule for rule in horizontals if row.y < rule.at < rows[-1].y - 0.4 * row.size]
        printed[:0] = _headings(row, columns, rules, verticals, printed)
    units = (
        len(rows) > 1
        and len(rows[-1].cells) > 1
        and all(_BRACKETED.fullmatch(c.text) for c in rows[-1].cells)
    )
    stacks: list[list[_Heading]] = [[] for _ in columns]
    for heading in printed:
        above = stacks[heading.span[0]][-1:]
        alike = above and above[0].span == heading.span and all(stacks[i][-1:] == above for i in heading.span)
        is_open = above and above[0].text.count("(") > above[0].text.count(")") and ")" in heading.text
        if is_open or (
            alike
            and heading.cell.y - above[0].cell.y < 1.6 * heading.cell.size
            and not (units and heading.cell in rows[-1].cells)
            # A heading is whole once it has its unit.
            and not (above[0].text.endswith("%)") and heading.text.istitle())
        ):
            above[0].text, above[0].cell = unwrapper.join([above[0].text, heading.text]), heading.cell
            continue
        heading.level = max(
            (stacks[index][-1].level + 1 for index in heading.span if stacks[index]), default=0
        )
        for index in heading.span:
            stacks[index].append(heading)
    depth = max((stack[-1].level + 1 for stack in stacks if stack), default=0)
    grid = [[""] * len(columns) for _ in range(depth)]
    for index, stack in enumerate(stacks):
        for heading in stack:
            grid[heading.level][index] = heading.text
    return list(map(tuple, grid))


def _headings(
    row: PrintedRow, columns: list[Column], rules: list[Rule], verticals: list[Rule], beneath: list[_Heading]
) -> list[_Heading]:
    """A printed row's headings. A rule under one, or the walls around it, say best what it spans."""
    walls = list(
        pairwise(sorted(rule.at for rule in verticals if rule.start < row.y - 0.3 * row.size < rule.end))
    )
    spans = _own_columns(row.cells, columns)
    free = []
    for index, cell in enumerate(row.cells):
        under = next((heading.cell.y for heading in beneath if heading.span.start in spans[index]), inf)
        underlines = [(rule.start, rule.end) for rule in rules if rule.at < under][:6]
        for start, end in walls + underlines:
            alone = not any(start < other.centre < end for other in row.cells if other is not cell)
            inside = [i for i, column in enumerate(columns) if start - 2 < column.centre < end + 2]
            if start - 3 < cell.x0 and cell.x1 < end + 3 and alone and 0 < len(inside) < len(columns):
                spans[index] = range(inside[0], inside[-1] + 1)
                break
        else:
            free.append((index, under - cell.y < 1.3 * cell.size))
    if beneath and free:
        labels = [
            " ".join(heading.text for heading in beneath if i in heading.span) for i in range(len(columns))
        ]
        # A heading set halfway up, with none under it, fills its column's header from top to bottom.
        floor = max(heading.cell.y for heading in beneath)
        for heading in beneath:
            if (
                heading.cell.y - row.y < 1.6 * (floor - heading.cell.y)
                and labels[heading.span[0]] == heading.text
            ):
                labels[heading.span[0]] = ""
        grouped = _by_repeated_labels(spans, labels) if len(free) == len(spans) else None
        for index, wrapped in free:
            spans[index] = (
                grouped[index]
                if grouped
                else _widened(row.cells[index], index, spans, columns, labels, wrapped)
            )
    return [_Heading(cell, span, cell.text) for cell, span in zip(row.cells, spans, strict=True)]


def _own_columns(cells: list[Line], columns: list[Column]) -> list[range]:
    if len(cells) == len(columns) and all(
        not (touched := overlapped(columns, cell.x0, cell.x1)) or index in touched
        for index, cell in enumerate(cells)
    ):
        return [range(index, index + 1) for index in range(len(cells))]
    spans = [
        overlapped(columns, cell.x0, cell.x1) or range(at := nearest(columns, cell), at + 1) for cell in cells
    ]
    # A long heading may reach into the column of its neighbour.
    for index, (first, second) in enumerate(pairwise(spans)):
        if first.stop > second.start:
            if len(first) > 1 and (len(second) == 1 or cells[index + 1].x0 < columns[second.start].centre):
                spans[index] = range(spans[index].start, max(second.start, spans[index].start + 1))
            elif len(second) > 1:
                spans[index + 1] = second[1:]
    return spans


def _widened(
    cell: Line, index: int, spans: list[range], columns: list[Column], labels: list[str], wrapped: bool
) -> range:
    """The columns that a heading with no rule is centred on, or starts. `wrapped`: a line follows closely."""
    span = spans[index]
    column = columns[span[0]]
    flush = (
        min(abs(cell.x0 - column.x0), abs(cell.x1 - column.x1), abs(cell.centre - column.centre))
        < 0.6 * cell.size
    )
    below = labels[span[0]]
    goes_on = not below or below[0] in "([%" or (below[:3].islower() and below.isascii())
    if len(span) == 1 and goes_on and (flush or below):
        return span
    first = spans[index - 1].stop if index else min(1, span.start)
    stop = spans[index + 1].start if index + 1 < len(spans) else len(columns)
    centred = [
        range(start, end)
        for start in range(first, span.start + 1)
        for end in range(span.stop, stop + 1)
        if all(labels[start:end]) and _is_centred(cell, columns, start, end)
    ]
    wider = max(centred, key=len, default=span)
    if abs(cell.x0 - column.x0) < 1.5 and (len(span) == 1 or len(wider) == len(span)):
        wider = range(
            span.start, max(span.stop, next((i for i in range(span.stop, stop) if not labels[i]), stop))
        )
    if not span.start:
        return span
    # Close over one heading it may be that heading's first line, unless it has its unit or heads a series.
    series = cell.text[-1] in ")]" or all(labels[i][:1].isdigit() for i in wider[:-1])
    return span if len(span) == 1 and flush and wrapped and not series else wider


def _is_centred(cell: Line, columns: list[Column], start: int, stop: int) -> bool:
    """On the text of some columns, or on their width with half of the gaps beside them."""
    left, right = columns[start].x0, columns[stop - 1].x1
    before = (left - columns[start - 1].x1) / 2 if start else 0
    after = (columns[stop].x0 - right) / 2 if stop < len(columns) else before
    slack = cell.size + 0.03 * (right - left)
    return any(abs((left + right + shift) / 2 - cell.centre) < slack for shift in (0, after - before))


def _by_repeated_labels(spans: list[range], labels: list[str]) -> list[range] | None:
    """Where the lower headings repeat in groups (MIC, MBC, MIC, MBC), each upper heading has one group."""
    for width in range(2, len(labels) // 2 + 1):
        for start in range(len(labels) - 2 * width + 1):
            group, stop = labels[start : start + width], start + width
            while labels[stop : stop + width] == group:
                stop += width
            if stop - start == width or not all(group) or len(set(group)) < width:
                continue
            groups = [range(first, first + width) for first in range(start, stop, width)]
            inside = [index for index, span in enumerate(spans) if start <= span.start < stop]
            if len(inside) == len(groups) and all(
                spans[i].start in g for i, g in zip(inside, groups, strict=True)
            ):
                return spans[: inside[0]] + groups + spans[inside[-1] + 1 :]
    return None
