"""A table's rows: wrapped cells are joined, and cells that span rows are repeated in each."""

from __future__ import annotations

from itertools import pairwise

from sciwidgets.papers.pdf.geometry import Line, Rule
from sciwidgets.papers.pdf.inline import Unwrapper
from sciwidgets.papers.pdf.tables.cells import UNFINISHED, Draft, are_two_values, draft_rows
from sciwidgets.papers.pdf.tables.columns import Column
from sciwidgets.papers.pdf.tables.rows import PrintedRow, is_value


def body_rows(
    printed: list[PrintedRow], columns: list[Column], rules: list[Rule], unwrapper: Unwrapper
) -> list[tuple[str, ...]]:
    rows = _joined(draft_rows(printed, columns, rules), columns, rules)
    grid = [
        [unwrapper.join(line.text for line in row.cells.get(index, ())) for index in range(len(columns))]
        for row in rows
    ]
    closed = [_closed_columns(upper, lower, columns, rules) for upper, lower in pairwise(rows)]
    for column in range(len(columns)):
        if not all(cells[column] for cells in grid):
            for span in _ruled_spans(closed, column, len(columns)) or _centred_spans(rows, column):
                if len(texts := [grid[index][column] for index in span if grid[index][column]]) == 1:
                    for index in span:
                        grid[index][column] = texts[0]
    return list(map(tuple, grid))


def _closed_columns(upper: Draft, lower: Draft, columns: list[Column], rules: list[Rule]) -> set[int]:
    """The columns in which a rule parts two rows."""
    top, bottom = upper.middle, lower.middle - 0.4 * lower.size
    between = [rule for rule in rules if top < rule.at < bottom]
    return {
        i for rule in between for i, c in enumerate(columns) if rule.start < c.x0 + 2 and rule.end > c.x1 - 2
    }


def _joined(drafts: list[Draft], columns: list[Column], rules: list[Rule]) -> list[Draft]:
    """Join the lines of a row by their spacing and wording, where the order of drawing has not."""
    pairs = list(pairwise(drafts))
    gaps = [lower.top - upper.bottom for upper, lower in pairs]
    clashes = [_clash(upper, lower) for upper, lower in pairs]
    ruled = [bool(_closed_columns(upper, lower, columns, rules)) for upper, lower in pairs]
    between_rows = [gap for gap, clash in zip(gaps, clashes, strict=True) if clash and gap > 0]
    spacing = sorted(between_rows)[len(between_rows) // 4] if between_rows else max(gaps, default=0)
    gridded = sum(ruled) > max(
        1, 2 * sum(clash and not rule for clash, rule in zip(clashes, ruled, strict=True))
    )
    rows = drafts[:1]
    for index, draft in enumerate(drafts[1:]):
        row, gap, size = rows[-1], gaps[index], draft.size
        nearer_to_next = index + 1 < len(gaps) and gaps[index + 1] < 0.85 * gap and not clashes[index + 1]
        if ruled[index] or gap > 1.8 * size or _clash(row, draft):
            joins = False
        elif draft.apart:
            joins = all(lines[0].text[0] in "±(" and i in row.cells for i, lines in draft.cells.items())
        elif gridded or gap < 0.8 * size:
            joins = True
        else:
            joins = not nearer_to_next and (
                gap < min(0.88 * spacing, 1.4 * size) or _wraps(row, draft, columns)
            )
        if joins:
            for column, lines in draft.cells.items():
                row.cells.setdefault(column, []).extend(lines)
        else:
            rows.append(draft)
    return rows


def _clash(upper: Draft, lower: Draft) -> bool:
    return any(
        i in upper.cells and are_two_values(upper.cells[i][-1], lines[0]) for i, lines in lower.cells.items()
    )


def _wraps(row: Draft, draft: Draft, columns: list[Column]) -> bool:
    shared = [(row.cells[i][-1], lines[0], columns[i]) for i, lines in draft.cells.items() if i in row.cells]
    if len(shared) == len(draft.cells):
        partial = len(shared) < len(row.cells) or all(lower.text[0] in "([±" for _, lower, _ in shared)
        return partial and all(_ends_cell(*pair) for pair in shared)
    # A name may start a line above its values.
    only_text = not any(is_value(lines[0].text) for lines in row.cells.values())
    return (
        only_text
        and bool(shared)
        and all(
            _breaks_off(upper, lower) or _flows_on(upper, lower, column) for upper, lower, column in shared
        )
    )


def _breaks_off(upper: Line, lower: Line) -> bool:
    return (
        upper.text.endswith(UNFINISHED)
        or (upper.text[-1] in "-–" and len(upper.text) > 2)
        or lower.text[0] == "±"
    )


def _is_crowded(upper: Line, lower: Line, column: Column) -> bool:
    """Whether the lower line's first word would not have fitted on the upper one."""
    word = lower.width * len(lower.text.split()[0]) / len(lower.text)
    return upper.bold == lower.bold and upper.width + word + 0.3 * lower.size > column.x1 - column.x0


def _flows_on(upper: Line, lower: Line, column: Column) -> bool:
    plain_word = lower.text[:3].isalpha() and lower.text[0].isascii() and lower.text[0].islower()
    return (
        plain_word
        and upper.text[0].isupper()
        and upper.font == lower.font
        and _is_crowded(upper, lower, column)
    )


def _ends_cell(upper: Line, lower: Line, column: Column) -> bool:
    if _breaks_off(upper, lower) or (lower.text[0] in "([" and upper.bold == lower.bold):
        return True
    hanging = lower.x0 > upper.x0 + 0.4 * lower.size and abs(lower.centre - upper.centre) > 1
    phrase = lower.text[0].islower() and (" " in upper.text or not upper.text[0].islower())
    return (hanging or phrase) and _is_crowded(upper, lower, column)


def _ruled_spans(closed: list[set[int]], column: int, width: int) -> list[range]:
    """The rows between which rules cross the other columns, and leave this one open."""
    open_here = [column not in columns and 2 * len(columns) >= width - 1 > 0 for columns in closed]
    starts = [0, *(index for index, is_open in enumerate(open_here, 1) if not is_open), len(closed) + 1]
    return [range(start, stop) for start, stop in pairwise(starts) if stop - start > 1]


def _centred_spans(rows: list[Draft], column: int) -> list[range]:
    """The rows that a cell stands in the middle of, if it reaches out of its own."""
    spans = []
    for index, row in enumerate(rows):
        others = Draft({i: lines for i, lines in row.cells.items() if i != column})
        if not (lines := row.cells.get(column)) or not others.cells:
            continue
        centre = (lines[0].y + lines[-1].y) / 2
        step = 1 if centre > others.middle else -1
        end, misses = index + step, {}
        while 0 <= end < len(rows) and column not in rows[end].cells and abs(end - index) < 100:
            misses[end] = abs((others.middle + rows[end].middle) / 2 - centre)
            end += step
        if misses and abs(centre - others.middle) > 0.35 * row.size:
            end = min(misses, key=misses.__getitem__)
            if misses[end] < 0.3 * row.size:
                spans.append(range(min(index, end), max(index, end) + 1))
    return spans
