"""A paper's text as lines, sentences and cells, each read only when the evidence check comes near it.

All offsets are into `Paper.text`, where a paragraph, a caption and a table row are one line each.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from sciwidgets.extraction.places import sentence_spans
from sciwidgets.papers.model import Paper, Paragraph, Table
from sciwidgets.quantities import Measurement, find_quantities
from sciwidgets.records import Place

Span = tuple[int, int]

HEADER = -1
_LONGEST_SENTENCE = 1200
NUMBER = re.compile(r"[0-9]+(?:[.,\u2009\u202f\u00a0][0-9]+)*")
_NOT_DIGITS = str.maketrans("", "", ".,\u2009\u202f\u00a0")


class Line(Struct, eq=False):
    start: int
    end: int
    # -1 for the title.
    block: int
    table: Table | None = None
    # None for prose, which includes a table's caption and notes.
    row: int | None = None
    is_reference: bool = False


class Cell(NamedTuple):
    table: Table
    row: int
    column: int

    @property
    def heading(self) -> str:
        return self.table.columns[self.column]

    @property
    def is_alone(self) -> bool:
        """Whether its row has one filled cell, and so heads the rows below."""
        cells = self.table.rows[self.row]
        return len(cells) > 1 and cells.count("") == len(cells) - 1


def significant_digits(number: str) -> str:
    """What 3.2, 3.20, 0,32 and 3,200 have in common."""
    return number.translate(_NOT_DIGITS).strip("0")


class PaperIndex:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.text = paper.text
        self._lines: dict[int, Line] = {}
        self._rows: dict[int, dict[int, int]] = {}
        self._sentences: dict[int, list[Span]] = {}
        self._measurements: dict[Span, list[Measurement]] = {}

    @cached_property
    def lower(self) -> str:
        # The dotted capital I is the one letter that grows when lowered, which would shift the offsets.
        return self.text.replace("İ", "I").lower()

    @cached_property
    def numbers(self) -> dict[str, list[int]]:
        """Where each number starts, by its significant digits."""
        starts = defaultdict(list)
        for number in NUMBER.finditer(self.text):
            starts[significant_digits(number[0])].append(number.start())
        return dict(starts)

    def line_at(self, offset: int) -> Line:
        start = self.text.rfind("\n", 0, offset) + 1
        if start not in self._lines:
            self._lines[start] = self._read_line(start)
        return self._lines[start]

    def column_at(self, line: Line, offset: int) -> int:
        return self.text.count(" | ", line.start, offset)

    def cell_at(self, line: Line, offset: int) -> Cell | None:
        """None outside the body of a table."""
        if line.table is None or line.row is None or line.row == HEADER:
            return None
        return Cell(line.table, line.row, self.column_at(line, offset))

    def unit_at(self, line: Line, offset: int) -> Span:
        """The sentence, or the table row."""
        return self.sentence_at(line, offset) if line.row is None else (line.start, line.end)

    def sentences_around(self, line: Line, sentence: Span, before: int, after: int) -> list[Span]:
        sentences = self.sentences(line)
        at = bisect_right(sentences, sentence)
        return sentences[max(0, at - 1 - before) : at + after]

    def sentences(self, line: Line) -> list[Span]:
        if line.start not in self._sentences:
            spans = sentence_spans(self.text[line.start : line.end])
            spans = [
                piece for start, end in spans for piece in self._cut(line.start + start, line.start + end)
            ]
            self._sentences[line.start] = spans or [(line.start, line.end)]
        return self._sentences[line.start]

    def sentence_at(self, line: Line, offset: int) -> Span:
        sentences = self.sentences(line)
        return sentences[max(0, bisect_right(sentences, (offset, line.end)) - 1)]

    def measurements(self, span: Span) -> list[Measurement]:
        if span not in self._measurements:
            start, end = span
            self._measurements[span] = [
                replace(found, start=start + found.start, end=start + found.end)
                for found in find_quantities(self.text[start:end])
            ]
        return self._measurements[span]

    def place(self, line: Line, start: int, end: int) -> Place:
        if line.block < 0:
            return Place(start, end)
        block = self.paper.blocks[line.block]
        if isinstance(block, Paragraph):
            return Place(start, end, block.page, block.section)
        column = None if line.row is None else self.column_at(line, start)
        row = None if line.row == HEADER else line.row
        page = block.page if row is None else block.page_of(row)
        return Place(start, end, page, block.section, block.label, row, column)

    def _cut(self, start: int, end: int) -> Iterator[Span]:
        """An endless sentence as several, which keeps the work on it linear."""
        while end - start > _LONGEST_SENTENCE:
            window = start + _LONGEST_SENTENCE // 2, start + _LONGEST_SENTENCE
            pauses = (self.text.rfind(pause, *window) + len(pause) for pause in ("; ", ", ", " "))
            cut = next((at for at in pauses if at > window[0]), window[1])
            yield start, cut
            start = cut
        yield start, end

    def _read_line(self, start: int) -> Line:
        end = self.text.find("\n", start)
        end = len(self.text) if end < 0 else end
        at = self.paper.block_at(start)
        block = self.paper.blocks[at] if at >= 0 else None
        if not isinstance(block, Table):
            marks = len(block.markdown) - len(block.text) if block else len("# ")
            return Line(start + marks, end, at, is_reference=bool(block and block.kind == "reference"))
        if at not in self._rows:
            offset = self.paper.offsets[at] - len("| ")
            self._rows[at] = {offset + block.cell_span(row, 0)[0]: row for row in range(len(block.rows))}
        row = HEADER if self.text.startswith("\n| --- |", end) else None
        return Line(start, end, at, block, self._rows[at].get(start, row))
