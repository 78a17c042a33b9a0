"""Where a table's rows end, and which lines under them are its notes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from statistics import median_low

from sciwidgets.papers.pdf.geometry import Line, Rule, Sheet, same_size
from sciwidgets.papers.pdf.lines import merged
from sciwidgets.papers.pdf.tables.captions import CONTINUED, starts_caption
from sciwidgets.papers.pdf.tables.rows import PrintedRow, is_prose, is_value, printed_row, rules_between

_NOTE = re.compile(
    r"\^(?!\{?\d+\}?[A-Z][a-z]?\b)|[*†‡§¶#]|\[?\(?[a-h][\])] "
    r"|(?i:notes?|abbreviations?|sources?|references|legend) ?[.:—–]"
)


def _is_note(row: PrintedRow) -> bool:
    return bool(_NOTE.match(row.text)) and (not row.tabular or row.text[:4].lower() == "note")


def table_rows(candidates: list[list[Line]], sheet: Sheet) -> list[PrintedRow]:
    """The leading rows, read upwards or downwards, that make a table. Empty if they do not."""
    rows = _until_break(candidates, sheet)
    filled = [row for row in rows[:8] if row.tabular]
    if not filled:
        return []
    left, right = min(row.x0 for row in filled), max(row.x1 for row in filled)
    full = _rules_across(rows, left, right, sheet)
    downwards = rows[-1].y >= rows[0].y
    size = median_low(row.size for row in filled[:3])
    walls = [rule for rule in sheet.verticals if left < rule.at < right]
    kept = seen = 0
    model = filled[0]
    for index, row in enumerate(rows):
        last = rows[max(index - 1, 0)]
        if _is_walled_in(row, last, walls):
            kept, seen = index + 1, seen + row.tabular
            model = row if len(row.cells) >= len(model.cells) else model
            continue
        crossed = rules_between(full, last, row)
        if seen and _closes(crossed, last):
            kept = index
        enclosed = any((rule.at > row.y) == downwards and _like(rule, crossed or full) for rule in full)
        if seen > 1 and _spills(row, model):
            row.tabular = False
        larger = row.size > 1.08 * size and not (
            row.tabular and any(is_value(cell.text) for cell in row.cells)
        )
        if (seen > 1 and larger) or abs(row.y - last.y) > (7 if enclosed else 3.4) * row.size:
            break
        if seen > 1 and crossed and not _resumes(rows[index : index + 3], rows[:index], model, enclosed):
            break
        if row.tabular:
            kept, seen = index + 1, seen + 1
            model = row if len(row.cells) >= len(model.cells) else model
            continue
        prose = _is_wide_prose(row, model) and (not seen or not enclosed or _is_wide_prose(last, model))
        if prose or (downwards and seen > 1 and not enclosed and _is_note(row)) or (not seen and index > 4):
            break
        if index == kept and seen and _is_wrapped_end(row, last, left):
            kept = index + 1
    else:
        if _closes([rule for rule in full if (rule.at > rows[-1].y) == downwards], rows[-1]):
            kept = len(rows)
    if seen < 2:
        return []
    return rows[: notes_start(rows[:kept]) if downwards else kept]


def notes_start(rows: list[PrintedRow]) -> int:
    """Where the notes start that stand inside a table's last rule; the number of rows if there are none."""
    first = next((index for index in range(2, len(rows)) if _is_note(rows[index])), len(rows))
    return len(rows) if any(row.tabular for row in rows[first + 1 :]) else first


def _rules_across(rows: list[PrintedRow], left: float, right: float, sheet: Sheet) -> list[Rule]:
    slack, reach = 0.12 * (right - left), 3 * rows[0].size
    top, bottom = sorted((rows[0].y, rows[-1].y))
    near = (rule for rule in sheet.horizontals if top - reach < rule.at < bottom + reach)
    return [rule for rule in near if rule.start < left + slack and rule.end > right - slack]


def _until_break(candidates: list[list[Line]], sheet: Sheet) -> list[PrintedRow]:
    """The rows up to a caption, a note that the table is continued, or a stretch of plain text."""
    rows: list[PrintedRow] = []
    plain = 0
    for lines in candidates:
        row = printed_row(lines, sheet.verticals)
        plain = 0 if row.tabular else plain + 1
        if plain > 12 or starts_caption(lines[0]) or CONTINUED.fullmatch(row.text.removeprefix("Table")):
            break
        rows.append(row)
    return rows


def _is_walled_in(row: PrintedRow, last: PrintedRow, walls: list[Rule]) -> bool:
    """Whether a rule between two columns runs from one row to the other."""
    top, bottom = sorted((row.y, last.y))
    return any(wall.start < top and wall.end > bottom - 1 for wall in walls)


def _like(rule: Rule, others: list[Rule]) -> bool:
    return abs(rule.start - others[0].start) < 4 and abs(rule.end - others[0].end) < 4


def _closes(rules: list[Rule], row: PrintedRow) -> bool:
    return any(abs(rule.at - row.y) < 1.9 * row.size for rule in rules)


def _is_wide_prose(row: PrintedRow, model: PrintedRow) -> bool:
    wide = row.x1 - row.x0 > 0.62 * (model.x1 - model.x0) and row.x0 < model.cells[0].x1 + 2 * row.size
    return wide and not row.tabular and any(map(is_prose, row.lines))


def _spills(row: PrintedRow, model: PrintedRow) -> bool:
    """Whether a row is prose that has strayed into cells, as two columns of text under a table are."""
    if not any(line.width > 150 and is_prose(line) for line in row.lines):
        return False
    own, usual = (sum(is_value(cell.text) for cell in one.cells) for one in (row, model))
    crosses = any(sum(a.x0 < b.x1 and b.x0 < a.x1 for b in model.cells) > 1 for a in row.cells if is_prose(a))
    return 2 * own < usual or (crosses and own < 2)


def _resumes(ahead: list[PrintedRow], before: list[PrintedRow], model: PrintedRow, enclosed: bool) -> bool:
    """Whether the table goes on after a rule across it. `model` is its fullest row so far."""
    first = ahead[0]
    far = abs(first.y - before[-1].y) > 2.8 * first.size
    if _is_note(first) or (not enclosed and (far or (not first.tabular and len(first.text) > 45))):
        return False
    # The first line of a tall cell, in a row whose other cells are centred on it.
    if (
        enclosed
        and not first.tabular
        and first.x1 - first.x0 < 0.45 * (model.x1 - model.x0)
        and first.x0 > model.cells[0].x1
    ):
        return True
    least = 2 if enclosed else max(2, 0.6 * max(len(row.cells) for row in before[-3:]))
    is_header = not any(is_value(cell.text) for row in before for cell in row.cells)
    near = ahead[: 3 if enclosed or is_header else 2]
    return any(row.tabular and len(row.cells) >= least and not _spills(row, model) for row in near)


def _is_wrapped_end(row: PrintedRow, last: PrintedRow, left: float) -> bool:
    if not same_size(row.size, last.size) or not 0 < row.y - last.y < 1.4 * row.size:
        return False
    if row.y - last.y < 0.8 * row.size:
        return True
    crossing = sum(cell.x0 < row.x1 and row.x0 < cell.x1 for cell in last.cells)
    return crossing == 1 and (row.x0 > left + 3 * row.size or row.text[0].islower() or row.text[0] == "(")


def notes_under(
    last: PrintedRow, following: Iterable[list[Line]], body_size: float
) -> list[list[list[Line]]]:
    """The notes under a table's last row, each as its printed rows."""
    notes: list[list[list[Line]]] = []
    previous: Line | None = None
    for row in following:
        line = merged(row)
        gap = (line.y - (previous or last).y) / line.size
        marked, small = bool(_NOTE.match(line.text)), line.size < 0.96 * body_size
        if starts_caption(line) or line.size > 1.15 * last.size or (line.bold and not marked and not small):
            break
        if previous is None:
            if gap > (4 if marked else 3 if small else 1.9):
                break
        elif gap > (3 if marked else 1.6) or line.size > 1.05 * previous.size + marked:
            break
        if previous is None or (marked and (previous.text[-1] not in ",;:" or gap > 1.5)):
            notes.append([])
        notes[-1].append(row)
        previous = line
    # Unmarked text in the body's size is a note only if it is short.
    if (
        notes
        and len(notes[0]) > 3
        and notes[0][0][0].size >= 0.96 * body_size
        and not _NOTE.match(notes[0][0][0].text)
    ):
        return []
    return notes
