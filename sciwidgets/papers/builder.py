"""Collects what a reader finds, in order, into a `Paper`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from sciwidgets.errors import PaperError
from sciwidgets.papers.grid import Cell, GridBuilder
from sciwidgets.papers.model import Block, Paper, Paragraph, ParagraphKind, Table
from sciwidgets.papers.sections import is_usual_heading, section_kind, split_figure_label, split_table_label

# Past this length, an abstract with no heading after it has run on into the body.
_ABSTRACT_CHARACTERS = 3000
_TABLE_NOTE = re.compile(
    r"(?i:notes?|abbreviations?|sources?|legend) ?[.:—–]|[*†‡§^]|[a-z]\)? [A-Z]|[\w.]{1,6} ?[:=] "
    r"|(?:Values|Data|Means?|Results|Different (?:\w+ )?letters) (?:are|represent|with|within|followed|in|indicate|±)"
)
_RUN_IN_HEADING = re.compile(r"(?i:abstract|key ?words) ?[.:—–]")


class PaperBuilder:
    """Takes finished text, except in table cells."""

    def __init__(self, format: str) -> None:
        self.format = format
        self.title = ""
        self.ids: dict[str, str] = {}
        self.blocks: list[Block] = []
        self.section = ""
        self.kind: ParagraphKind = "text"
        self._kind_level = 0
        self._abstract_length = 0
        self._notes: dict[str, None] = {}
        self._grids = GridBuilder()
        self._open_table: int | None = None

    def heading(self, text: str, level: int = 1, kind: ParagraphKind | None = None) -> None:
        if not text:
            return
        kind = kind or section_kind(text)
        # The parts of a structured abstract, or of the declarations, are of the same kind.
        if kind != "text" or level <= self._kind_level or self.kind in ("text", "reference"):
            self.kind, self._kind_level = kind, level
        elif is_usual_heading(text) and self.kind != "abstract":
            self.kind = "text"
        self.section = text
        self.blocks.append(Paragraph(text, "heading", text))

    def paragraph(self, text: str, kind: ParagraphKind | None = None) -> None:
        if not text:
            return
        if kind is None and self.kind == "abstract":
            self._abstract_length += len(text)
            if self._abstract_length - len(text) > _ABSTRACT_CHARACTERS:
                self.kind = "text"
        self.blocks.append(Paragraph(text, kind or self.kind, self.section))

    def loose_paragraph(self, text: str) -> None:
        """A paragraph of a format that does not mark captions and table notes."""
        if self._open_table == len(self.blocks) and self._adds_to_table(text):
            return
        if text[:1] in "FS" and split_figure_label(text)[0]:
            self.paragraph(text, "caption")
        elif text[:1] in "AK" and (opening := _RUN_IN_HEADING.match(text)):
            self.paragraph(text, section_kind(opening[0][:-1]))
        else:
            self.paragraph(text)

    def table(
        self,
        rows: Sequence[Sequence[Cell]],
        header_rows: int = 0,
        *,
        label: str = "",
        caption: str = "",
        footnotes: Iterable[str] = (),
    ) -> None:
        if not label:
            label, caption = split_table_label(caption)
        label = label.rstrip(".: ")
        grid = self._grids.build(rows, header_rows)
        notes = (*grid.footnotes, *filter(None, footnotes))
        if grid.rows:
            self.blocks.append(Table(grid.rows, grid.header, label, caption, notes, self.section))
        elif label or caption:
            self.note(f"{label or 'A table'} is only an image, or is empty, and was not read.")
            for text in (". ".join(filter(None, (label, caption))), *notes):
                self.paragraph(text, "caption")

    def loose_table(self, rows: Sequence[Sequence[Cell]], header_rows: int = 0) -> None:
        """A table whose caption and notes are the paragraphs around it."""
        self.table(rows, header_rows, caption=self.take_caption())
        self._open_table = len(self.blocks)

    def take_caption(self) -> str:
        """Remove and return the table caption just read: one paragraph, or a label and then a title."""
        for count in (1, 2):
            last = [block.text for block in self.blocks[-count:] if isinstance(block, Paragraph)]
            label, rest = split_table_label(last[0]) if len(last) == count else ("", "")
            if label and (count == 1 or not rest):
                del self.blocks[-count:]
                return f"{label}. {' '.join([rest, *last[1:]]).strip()}"
        return ""

    def note(self, text: str) -> None:
        self._notes[text] = None

    def paper(self, *, full_text: bool = True) -> Paper:
        if not self.blocks and not self.title:
            raise PaperError("The file holds no text.")
        return Paper(self.title, tuple(self.blocks), self.ids, self.format, tuple(self._notes), full_text)

    def _adds_to_table(self, text: str) -> bool:
        table = self.blocks[-1] if self.blocks else None
        if not isinstance(table, Table) or len(table.footnotes) >= 50 or not _TABLE_NOTE.match(text):
            return False
        self.blocks[-1] = replace(table, footnotes=(*table.footnotes, text))
        return True
