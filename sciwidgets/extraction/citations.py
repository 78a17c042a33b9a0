"""Whether a paper reports a value as its own or only quotes it from another work."""

from __future__ import annotations

import re

from sciwidgets.papers.model import Table

_YEAR = r"(?:1[89]|20)\d\d[a-z]?"
# Bracketed chemistry ("[Fe/H]", "bicyclo[3.1.0]hexane") and intervals ("[0.2, 0.9]") are no citations.
CITATION = re.compile(
    r"(?<![^\s.,;(])\[(?:[1-9]\d{0,2}(?: ?[,;–−-] ?\d{1,3}){0,40}"
    r"|(?=[^\[\]]{0,60}[A-Za-z])[^\[\]\s]{0,40}\d\d[^\[\]]{0,200})\](?![\w-])"
    rf"|\bet\.? al\b\.?|\b[A-Z][a-zà-ž]+,? \({_YEAR}\)|\b[A-Z][a-zà-ž]+,? {_YEAR}(?=[;)])"
    rf"|\b[Rr]efs?\. ?\[?\d+"
)
_OWN_WORK = re.compile(
    r"\b(?:(?:this|present|current) (?:work|study|paper|letter|article|research|investigation|analysis)"
    r"|we|our|here|herein)\b",
    re.IGNORECASE,
)
_BORROWED = re.compile(
    r"\b(?:previous(?:ly)?|earlier|literature|(?:other|prior) (?:stud(?:y|ies)|works?|authors)|they"
    r"|(?:reported|found|measured|obtained|published) (?:by(?= [A-Z][a-z])|elsewhere)|(?:was|were"
    r"|been) reported|(?:Previous|Earlier|Prior|Other) (?:stud(?:y|ies)|works?|authors|reports?))\b"
)
_ADOPTED = re.compile(r"\b(?:adopt|assum|tak(?:e|en|ing)\b|use[ds]?\b|previous|earlier)", re.IGNORECASE)
# Past one of these, a citation is for another value.
_CLAUSE_BREAK = re.compile(
    r";(?![^()]{0,200}\))|\b(?:whereas|while|but|than|compared|comparable|consistent|similar|in "
    r"(?:good )?agreement"
    r"|agrees?|close to|in line with|unlike|like|typical of)\b"
    r"|, (?:which(?! (?:was|were|is|are) (?:reported|measured|taken|derived|found))|making|placing|so)\b"
)
_SOURCE_HEADING = re.compile(
    r"(?:refs?|references?|sources?|citations?|authors?|study|lit)\.?(?:\^\S+)?", re.I
)
_BORROWED_HEADING = re.compile(r"\b(?:literature|lit\.|published|previous|reported)", re.IGNORECASE)
_REFERENCE_NUMBERS = re.compile(r"[\[(]?\d{1,3}(?: ?[,–-] ?\d{1,3})*[\])]?")
_BARE_INTERVAL = re.compile(r"(\d+(?:\.\d+)?) \[(\d+) ?[,;–−-] ?(\d+)\]")
# "Ames et al. prepared…": all of such a sentence is theirs.
_OTHERS_REPORT = re.compile(
    r"(?:\w+ ?\w*, )?(?:\S+ ){1,2}(?:et\.? al|and co[‐-]?workers|and colleagues)\b|They\b"
)
_BORROWED_CAPTION = re.compile(
    r"\b(?:literature (?:values|data)|(?:from|in) the literature|(?:data|taken) from)\b"
)
_LONGEST_CONTINUATION = 50


def sentence_is_cited(sentence: str, start: int, end: int) -> bool:
    """Whether the clause around `start:end` credits another work and does not claim the value."""
    if _OTHERS_REPORT.match(sentence) and not _OWN_WORK.search(sentence):
        return True
    left = max((cut.end() for cut in _CLAUSE_BREAK.finditer(sentence, 0, start)), default=0)
    following = _CLAUSE_BREAK.search(sentence, end)
    right = following.start() if following else len(sentence)
    credited = CITATION.search(sentence, left, right) or _BORROWED.search(sentence, left, right)
    if not credited:
        return False
    if not _OWN_WORK.search(sentence, left, right):
        return True
    # "We adopt 150 pc [12]" quotes; "We measure 150 pc with the method of [12]" does not.
    after = CITATION.search(sentence, end, right)
    follows_value = after and after.start() - end <= 30 and "," not in sentence[end : after.start()]
    return bool(follows_value and _ADOPTED.search(sentence, left, start))


def cell_is_cited(table: Table, row: int, column: int) -> bool:
    """Whether the cell, its heading, its row or the caption credits another work."""
    cells, heading = table.rows[row], table.columns[column]
    if CITATION.search(cells[column]) and not _is_within_interval(cells[column]):
        return True
    if _OWN_WORK.search(heading):
        return False
    if CITATION.search(heading) or _BORROWED_HEADING.search(heading):
        return True
    first, *sources = _credits(table, row)
    if any(_OWN_WORK.search(cell) for cell in (first, *sources)):
        return False
    if CITATION.search(first) or any(CITATION.search(cell) for cell in sources):
        return True
    if numbers := [cell for cell in sources if _REFERENCE_NUMBERS.fullmatch(cell)]:
        return not all(_number_is_own_work(table, cell) for cell in numbers)
    return bool(_BORROWED_CAPTION.search(table.caption)) and not _OWN_WORK.search(table.caption)


def _credits(table: Table, row: int) -> list[str]:
    """A row's first cell and its sources. Where all are empty, it continues the row above."""
    columns = [0, *(at for at, title in enumerate(table.columns) if _SOURCE_HEADING.fullmatch(title))]
    for above in range(row, max(row - _LONGEST_CONTINUATION, -1), -1):
        if any(cells := [table.rows[above][at] for at in columns]):
            return cells
    return [""]


def _is_within_interval(cell: str) -> bool:
    """The bracket of "44 [38–51]" holds quartiles, and not fourteen references."""
    parts = _BARE_INTERVAL.fullmatch(cell)
    return bool(parts and float(parts[2]) <= float(parts[1]) <= float(parts[3]))


def _number_is_own_work(table: Table, cell: str) -> bool:
    """A table's notes may resolve its source numbers: "(1) This work; (2) Smith et al."."""
    own = re.compile(rf"(?<!\d){re.escape(cell.strip('[]()'))}[\]).:]? ?this (?:work|study|paper)", re.I)
    return any(own.search(note) for note in table.footnotes)
