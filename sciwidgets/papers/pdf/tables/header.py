"""Which printed rows are a table's header, and which columns each heading stands over."""

from __future__ import annotations

import re
from itertools import pairwise

from sciwidgets.papers.pdf.geometry import Line, Rule
from sciwidgets.papers.pdf.inline import Unwrapper
from sciwidgets.papers.pdf.tables.columns import Column, nearest, overlapped
from sciwidgets.papers.pdf.tables.rows import PrintedRow, is_value, rules_between

_TALLEST = 8
_BRACKETED = re.compile(r"[(\[].*[)\]]")

Tier = dict[range, str]


def header_height(rows: list[PrintedRow], horizontals: list[Rule]) -> int:
    """How many printed rows the header takes."""
    left, right = min(row.x0 for row in rows), max(row.x1 for row in rows)
    top = rows[: _TALLEST + 2]
    ruled = [
        index
        for index, pair in enumerate(pairwise(top), 1)
        if _covered(rules_between(horizontals, *pair), left, right) > 0.88
        and any(row.tabular for row in top[:index])
    ]
    data = next((index for index, row in enumerate(top) if _holds_data(row)), None)
    if ruled and (data is None or data == 0 or ruled[0] <= data):
        height = (
            ruled[0]
            if data is None
            else max((index for index in ruled if index <= data and top[index - 1].tabular), default=ruled[0])
        )
        # Rows of text or of blanks may come before the first numbers.
        return (
            height
            if all(_under_spanners(top[i], top[i - 1], top[0]) for i in ruled if i < height)
            else ruled[0]
        )
    if ruled and data and ruled[0] - data <= 2 and ruled[0] < len(rows) - 1:
        return ruled[0]
    if data == 0:
        return int(top[0].cells[0].bold and not top[-1].cells[0].bold and not is_value(top[0].cells[0].text))
    height = next(index for index, row in enumerate(rows) if row.tabular) + 1
    while height < (data or 0) and _under_spanners(rows[height], rows[height - 1], rows[0]):
        height += 1
    # Numbers under a spanning heading, such as doses, with nothing in the first column.
    if (
        height == data
        and height + 1 < len(rows)
        and rows[height].x0 > max(row.cells[0].x1 for row in rows[height + 1 :][:2])
    ):
        height += 1
    return height


def _covered(rules: list[Rule], left: float, right: float) -> float:
    levels = {rule.at for rule in rules}
    lengths = (
        sum(max(0, min(r.end, right) - max(r.start, left)) for r in rules if r.at == at) for at in levels
    )
    return max(lengths, default=0) / (right - left)


def _holds_data(row: PrintedRow) -> bool:
    values = [cell.text for cell in row.cells if is_value(cell.text)]
    if all(_BRACKETED.fullmatch(text) for text in values):
        return False
    return row.tabular and (
        3 * len(values) >= len(row.cells) or any("." in text or "±" in text for text in values)
    )


def _under_spanners(row: PrintedRow, above: PrintedRow, top: PrintedRow) -> bool:
    """Whether a row goes on with the header: it divides, wraps or gives units to the headings above."""
    if not row.tabular:
        return row.x0 > top.cells[0].x1 or row.text[0] in "([" or row.text[0].islower()
    return (
        len(row.cells) > len(above.cells)
        or row.x0 > top.cells[0].x1
        or any(cell.text[0] in "([" for cell in row.cells)
        or all(cell.bold for cell in row.cells)
        or row.y - above.y < 1.22 * row.size
    )


def header_rows(
    rows: list[PrintedRow],
    columns: list[Column],
    horizontals: list[Rule],
    verticals: list[Rule],
    unwrapper: Unwrapper,
) -> list[tuple[str, ...]]:
    tiers: list[Tier] = []
    below: PrintedRow | None = None
    for row in reversed(rows):
        lower = [r for r in horizontals if row.y < r.at < (below.y if below else row.y)]
        tier = _tier(
            row, columns, lower, verticals, tiers, wrapped=bool(below and below.y - row.y < 1.3 * row.size)
        )
        if below and below.y - row.y < 1.4 * row.size and _wraps_into(tier, tiers[0], lower, columns):
            for span, text in tier.items():
                tiers[0][span] = unwrapper.join([text, tiers[0][span]]) if span in tiers[0] else text
        else:
            tiers.insert(0, tier)
        below = row
    return [
        tuple(
            next((text for span, text in tier.items() if index in span), "") for index in range(len(columns))
        )
        for tier in tiers
    ]


def _wraps_into(upper: Tier, lower: Tier, rules: list[Rule], columns: list[Column]) -> bool:
    if all(_BRACKETED.fullmatch(text) for text in lower.values()) and len(lower) > 1:
        return False
    taken = {index for span in lower for index in span}
    underlined = any(
        r.start < columns[span[0]].centre < r.end for r in rules for span in upper if span in lower
    )
    return not underlined and all(span in lower or taken.isdisjoint(span) for span in upper)


def _tier(
    row: PrintedRow,
    columns: list[Column],
    lower: list[Rule],
    verticals: list[Rule],
    beneath: list[Tier],
    wrapped: bool,
) -> Tier:
    walls = sorted(rule.at for rule in verticals if rule.start < row.y - 0.3 * row.size < rule.end)
    spans = _own_columns(row.cells, columns)
    settled = set()
    for index, cell in enumerate(row.cells):
        others = [other for other in row.cells if other is not cell]
        bounds = [(rule.start, rule.end) for rule in lower[::-1]] + list(pairwise(walls))
        for start, end in bounds:
            if (
                start - 3 < cell.x0
                and cell.x1 < end + 3
                and not any(start < other.centre < end for other in others)
            ):
                inside = [i for i, column in enumerate(columns) if start - 2 < column.centre < end + 2]
                if inside and (len(inside) < len(columns) or (start, end) in pairwise(walls)):
                    spans[index] = range(inside[0], inside[-1] + 1)
                    settled.add(index)
                    break
    if beneath and not settled:
        spans = _widened(row.cells, spans, columns, beneath, wrapped)
    tier: Tier = {}
    for cell, span in zip(row.cells, spans, strict=True):
        tier[span] = f"{tier[span]} {cell.text}" if span in tier else cell.text
    return tier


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
    cells: list[Line], spans: list[range], columns: list[Column], beneath: list[Tier], wrapped: bool
) -> list[range]:
    """Spread headings that no rule bounds over the columns that they are centred on, or start."""
    labels = [
        " ".join(text for tier in beneath for span, text in tier.items() if i in span)
        for i in range(len(columns))
    ]
    if grouped := _by_repeated_labels(spans, labels):
        return grouped
    units = all(_BRACKETED.fullmatch(text) for text in beneath[0].values())
    widened = spans.copy()
    for index, (cell, span) in enumerate(zip(cells, spans, strict=True)):
        column = columns[span[0]]
        flush = (
            min(abs(cell.x0 - column.x0), abs(cell.x1 - column.x1), abs(cell.centre - column.centre))
            < 0.6 * cell.size
        )
        if (
            units
            or span[0] == 0
            or not labels[span[0]]
            or (len(span) == 1 and flush and wrapped and len(cells) > 1)
        ):
            continue
        first = widened[index - 1].stop if index else 1
        stop = spans[index + 1].start if index + 1 < len(spans) else len(columns)
        options = [
            range(start, end)
            for start in range(first, span.start + 1)
            for end in range(span.stop, stop + 1)
            if all(labels[start:end])
            and abs((columns[start].x0 + columns[end - 1].x1) / 2 - cell.centre)
            < cell.size + 0.03 * (columns[end - 1].x1 - columns[start].x0)
        ]
        if len(span) == 1 and flush and wrapped:
            continue
        if options:
            widened[index] = max(options, key=len)
        elif abs(cell.x0 - column.x0) < 1.5 and not wrapped:
            widened[index] = range(
                span.start, next((i for i in range(span.stop, stop) if not labels[i]), stop)
            )
    return widened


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
