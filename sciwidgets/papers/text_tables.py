"""Tables in plain text: cells parted by pipes, tabs or runs of spaces."""

from __future__ import annotations

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from sciwidgets.papers.grid import Cell
from sciwidgets.papers.headers import is_number
from sciwidgets.papers.markdown import marked
from sciwidgets.papers.sections import split_table_label

_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[\s|+:]*[-=─━_][-=─━_\s|+:]*")
_WORDS = re.compile(r"\S+(?: \S+)*")
_PADDED_SIGN = re.compile(r" +(±|\+/-) +")


class TextTable(NamedTuple):
    rows: list[list[Cell]]
    header_rows: int
    end: int


def find_table(lines: list[str], start: int) -> TextTable | None:
    """The table that starts at a line, if one does."""
    line = lines[start]
    opens_grid = line.startswith("+-") and "".join(lines[start + 1 : start + 2]).startswith("|")
    if ("|" in line or opens_grid) and (table := _delimited(lines, start, "|")):
        return table
    if "\t" in line and (table := _delimited(lines, start, "\t")):
        return table
    if line.startswith("<table"):
        return _html(lines, start)
    return _aligned(lines, start) if len(line) < 400 and "  " in line.strip() else None


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line)) and any(mark * 2 in line for mark in "-=─━_")


def _delimited(lines: list[str], start: int, delimiter: str) -> TextTable | None:
    rows: list[list[str]] = []
    header_rows, end = 0, start
    fenced = lines[start].lstrip().startswith(("|", "+-"))
    while end < len(lines) and (delimiter in lines[end] or _is_rule(lines[end])):
        line = lines[end]
        if _is_rule(line) or (len(rows) == 1 and delimiter == "|" and _RULE.fullmatch(line)):
            header_rows = header_rows or len(rows)
        elif delimiter == "\t":
            rows.append(line.split("\t"))
        else:
            inner = line.strip().removeprefix("|") if fenced else line
            rows.append(_PIPE.split(inner))
        end += 1
        if end - start > 2 * len(rows) + 2:
            break
        # Two lines settle it, so prose with a stray delimiter is not scanned again and again.
        if len(rows) == 2 and not (header_rows or fenced or _look_like_rows(rows, delimiter)):
            return None
    if len(rows) < 2:
        return None
    if (
        delimiter == "\t"
        and len({len(row) for row in rows}) > 1
        and all("" in row[1:-1] for row in rows[1:2])
    ):
        filled = [[cell for cell in row if cell.strip()] for row in rows]
        # Several tabs in a row only line the columns up.
        rows = filled if len({len(row) for row in filled}) == 1 else rows
    return TextTable([[Cell(marked(cell.strip())) for cell in row] for row in rows], header_rows, end)


def _look_like_rows(rows: list[list[str]], delimiter: str) -> bool:
    if delimiter == "|":
        return len(rows[0]) == len(rows[1]) and all(" " in (cell[:1], cell[-1:]) for cell in rows[0])
    filled = [[cell for cell in row if cell.strip()] for row in rows]
    listed = all(len(row) == 2 and re.fullmatch(r"[-*•]|\[?\d+[.)\]]", row[0]) for row in filled)
    return max(map(len, filled)) > 1 and not listed and not split_table_label(rows[0][0])[0]


def _html(lines: list[str], start: int) -> TextTable | None:
    from sciwidgets.papers.html import table_rows

    end = start
    while end < len(lines) - 1 and "</table>" not in lines[end]:
        end += 1
    rows, header_rows = table_rows("\n".join(lines[start : end + 1]))
    for row in rows:
        for cell in row:
            cell.text = marked(cell.text)
    return TextTable(rows, header_rows, end + 1)


def _aligned(lines: list[str], start: int) -> TextTable | None:
    if split_table_label(lines[start])[0]:
        return None
    rows: list[list[re.Match[str]]] = []
    header_rows, end = 0, start
    while end < len(lines):
        if not lines[end].strip():
            # A blank line may follow the header or part groups of rows, but values must come next.
            following = _words(lines[end + 1]) if end + 1 < len(lines) else []
            if len(following) < 2 or not _holds_values([following, following]):
                break
            if len(rows) > 1 and len(following) != len(rows[-1]):
                break
        elif _is_rule(lines[end]):
            header_rows = header_rows or len(rows)
            if end - start > 2 * len(rows) + 2:
                break
        else:
            words = _words(lines[end])
            following = _words(lines[end + 1]) if len(words) < 2 and end + 1 < len(lines) else []
            if len(words) < 2 and (len(following) < 2 or len(words[0][0]) > 40):
                break
            rows.append(words)
            if len(rows) == 5 and not _holds_values(rows):
                return None
        end += 1
    if len(rows) < 2 or not _holds_values(rows):
        return None
    columns = _columns(rows)
    cells = [_cells(words, columns) for words in rows]
    return TextTable(cells, header_rows if header_rows < len(rows) else 0, end)


def _words(line: str) -> list[re.Match[str]]:
    """A line's cells. Padding around ± is moved, so that it does not part a value from its error."""
    line = _PADDED_SIGN.sub(lambda sign: f" {sign[1]} ".ljust(len(sign[0]), "\0"), line)
    return list(islice(_WORDS.finditer(line), 1001))


def _holds_values(rows: list[list[re.Match[str]]]) -> bool:
    """Sentences set two spaces apart are not a table: a table has short cells that are numbers."""
    with_value = sum(any(is_number(word[0]) and len(word[0]) < 30 for word in row[1:]) for row in rows[:5])
    sentences = any(re.search(r"[a-z]{3}\.$", row[0][0]) and len(row[0][0]) > 25 for row in rows[:5])
    return with_value >= min(2, len(rows) - 1) and not sentences


def _columns(rows: list[list[re.Match[str]]]) -> list[tuple[int, int]]:
    """Where each column starts and ends, from the rows that fill them all."""
    counts = Counter(map(len, rows))
    full = [row for row in rows if len(row) == max(counts)]
    return [
        (min(word.start() for word in column), max(word.end() for word in column))
        for column in zip(*full, strict=True)
    ]


def _cells(words: list[re.Match[str]], columns: list[tuple[int, int]]) -> list[Cell]:
    texts = [marked(word[0].replace("\0", "")) for word in words]
    if len(words) == len(columns):
        return [Cell(text) for text in texts]
    cells = []
    for word, text in zip(words, texts, strict=True):
        overlaps = [min(end, word.end()) - max(start, word.start()) for start, end in columns]
        under = [index for index, overlap in enumerate(overlaps) if overlap > 0]
        if len(under) > 1 and not is_number(text):
            cells.append(Cell(text, len(under), column=under[0]))
        else:
            cells.append(Cell(text, column=overlaps.index(max(overlaps))))
    return cells
