"""Where a value stands in a paper, and the words around it that show what it is."""

from __future__ import annotations

import re

from sciwidgets.papers.model import Paper, Paragraph, Table
from sciwidgets.records import Place

_SENTENCE_END = re.compile(r"[.!?][\"'”’)]{0,2}(?: ?\[[^\[\]]{1,80}\]|\^\{?[\d,-]{1,20}\}?)?(?= +(\S+))")
_ABBREVIATION = re.compile(
    r"(?<![\w/^-])(?:al|e\.g|i\.e|cf|vs|ca|approx|resp|viz|figs?|eqs?|eqn|refs?|tabs?|sect?|nos?|vol|dr|prof"
    r"|st|var|cv|spp?|subsp|ssp|inc|ltd|wt|conc)\Z",
    re.IGNORECASE,
)
_INITIAL = re.compile(r"(?<![\d°] )(?<![\w°^/_-])[A-Z]\Z")
_COMMON_OPENERS = frozenset(["The", "This", "These", "In", "It", "We", "A", "An", "As", "For", "However,"])
_CELLS_AROUND = 12


def prose_place(paper: Paper, block: int, start: int, end: int) -> Place:
    """The place of `start:end` of a paragraph's text."""
    paragraph = paper.blocks[block]
    assert isinstance(paragraph, Paragraph)
    offset = paper.offsets[block] + len(paragraph.markdown) - len(paragraph.text)
    return Place(offset + start, offset + end, paragraph.page, paragraph.section)


def cell_place(paper: Paper, block: int, row: int, column: int) -> Place:
    """The place of a body cell."""
    table = table_at(paper, block)
    start, end = table.cell_span(row, column)
    offset = paper.offsets[block]
    return Place(offset + start, offset + end, table.page_of(row), table.section, table.label, row, column)


def head_place(paper: Paper, block: int, text: str, column: int | None = None) -> Place | None:
    """The place of some words in a column's heading or, with no column, in the caption."""
    table = table_at(paper, block)
    title = ". ".join(filter(None, (table.label, table.caption)))
    skipped = len(title) - len(table.caption)
    if column is not None:
        escaped = (heading.replace("|", "\\|") for heading in table.columns[:column])
        skipped = len(title) + sum(len(heading) + 3 for heading in escaped)
    start = table.markdown.find(text, skipped)
    if start < 0:
        return None
    start += paper.offsets[block]
    return Place(start, start + len(text), table.page, table.section, table.label, None, column)


def table_at(paper: Paper, block: int) -> Table:
    table = paper.blocks[block]
    assert isinstance(table, Table)
    return table


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence. "E. coli", "et al." and "Fig. 2" end none."""
    spans = []
    start = len(text) - len(text.lstrip())
    for stop in _SENTENCE_END.finditer(text):
        if _ends_sentence(text[max(0, stop.start() - 12) : stop.start()], stop[1]):
            spans.append((start, stop.end()))
            start = stop.start(1)
    if start < (end := len(text.rstrip())):
        spans.append((start, end))
    return spans


def _ends_sentence(before: str, next_word: str) -> bool:
    if next_word in _COMMON_OPENERS:
        return not before.endswith(("e.g", "i.e", "vs"))
    if next_word.rstrip(",.;:)").isalpha() and next_word.islower() and next_word.isascii():
        return False
    return not (_ABBREVIATION.search(before) or _INITIAL.search(before))


def row_evidence(table: Table, row: int, column: int) -> str:
    """A row with its headings. Of a wide row, only the first cells and those near `column`."""
    cells = table.rows[row]
    near = range(max(0, column - _CELLS_AROUND), min(len(cells), column + _CELLS_AROUND + 1))
    shown = [*range(min(2, near.start)), *near]
    headings = table.columns
    pairs = (f"{headings[at]}: {cells[at]}" if headings[at] else cells[at] for at in shown if cells[at])
    return " | ".join(pairs)
