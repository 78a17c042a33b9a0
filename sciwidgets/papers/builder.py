"""Collects what a reader finds, in order, into a `Paper`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from sciwidgets.errors import PaperError
from sciwidgets.papers.grid import Cell, GridBuilder
from sciwidgets.papers.inline import IMAGE, finish
from sciwidgets.papers.model import Block, Paper, Paragraph, ParagraphKind, Table
from sciwidgets.papers.references import reference_ids
from sciwidgets.papers.sections import is_usual_heading, section_kind, split_figure_label, split_table_label

# Past this length, an abstract or acknowledgment with no heading after it has run on into the body.
_RUN_ON_CHARACTERS = 3000
_TABLE_NOTE = re.compile(
    r"(?i:notes?|abbreviations?|sources?|legend) ?[.:—–]|[*†‡§^]|[a-z]\)? [A-Z]|[\w.]{1,6} ?[:=] "
    r"|(?:Values|Data|Means?|Results|Different (?:\w+ )?letters) "
    r"(?:are|represent|with|within|followed|in|indicate|±)"
)
_OPENING_MARK = re.compile(r"^\^\{([a-z\d*†‡§])\} ?")
_CONTINUED = re.compile(r"^\W*cont(?:inued|d|\.)|\(cont(?:inued|d?\.?)\)", re.I)
_RUN_IN_HEADING = re.compile(r"(?i:abstract|key ?words) ?[.:—–]")


class PaperBuilder:
    """Takes finished text, except in table cells."""

    def __init__(self, format: str) -> None:
        self.format = format
        self.title = ""
        self.ids: dict[str, str] = {}
        self.blocks: list[Block] = []
        # Addresses and ids that the markup of the reference list holds outside its text.
        self.reference_links: list[str] = []
        self.section = ""
        self.kind: ParagraphKind = "text"
        self._kind_level = 0
        self._section_length = 0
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
        self.section, self._section_length = text, 0
        self.blocks.append(Paragraph(text, "heading", text))

    def paragraph(self, text: str, kind: ParagraphKind | None = None) -> None:
        if not text:
            return
        if kind is None and self.kind in ("abstract", "boilerplate"):
            if self._section_length > _RUN_ON_CHARACTERS:
                self.kind = "text"
            self._section_length += len(text)
        self.blocks.append(Paragraph(text, kind or self.kind, self.section))

    def loose_paragraph(self, text: str, *, styled_caption: bool = False) -> None:
        """A paragraph of a format that does not tie captions and notes to their tables."""
        if not text or (self._open_table == len(self.blocks) and self._adds_to_table(text)):
            return
        if text == IMAGE:
            self.table([], caption=self._take_caption())
        elif styled_caption or (text[0] in "FS" and split_figure_label(text)[0]):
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
        notes = tuple(_OPENING_MARK.sub(r"^\1 ", note) for note in (*grid.footnotes, *footnotes) if note)
        self._grids.count(max(1, len(grid.parts)) * (len(caption) + len(grid.title) + sum(map(len, notes))))
        for header, body in grid.parts:
            table = Table(body, header, label, f"{caption} {grid.title}".strip(), notes, self.section)
            if not self._continues(table):
                self.blocks.append(table)
        if not grid.parts and (label or caption):
            self.note(f"{label or 'A table'} is only an image, or is empty, and was not read.")
            for text in (". ".join(filter(None, (label, caption))), *notes):
                self.paragraph(text, "caption")

    def loose_table(
        self,
        rows: Sequence[Sequence[Cell]],
        header_rows: int = 0,
        *,
        caption: str = "",
        footnotes: Iterable[str] = (),
    ) -> None:
        """A table whose caption and notes may be the paragraphs around it, or its own first row."""
        first = [cell.text for row in rows[:1] for cell in row if cell.text.strip()]
        if not caption and len(first) == 1 and split_table_label(finish(first[0]))[0]:
            caption, rows, header_rows = finish(first[0]), rows[1:], max(0, header_rows - 1)
        before = self.blocks[-1].text if self.blocks and isinstance(self.blocks[-1], Paragraph) else ""
        label, rest = split_table_label(before)
        # Pages show a caption twice, with a thumbnail and with the table, or set its label apart.
        if caption and label and (before == caption or not rest):
            self.blocks.pop()
            caption = f"{label}. {split_table_label(caption)[1]}"
        self.table(rows, header_rows, caption=caption or self._take_caption(), footnotes=footnotes)
        self._open_table = len(self.blocks)

    def note(self, text: str) -> None:
        self._notes[text] = None

    def paper(self, *, full_text: bool = True) -> Paper:
        if not self.blocks and not self.title:
            raise PaperError("The file holds no text.")
        if self._open_table is not None:
            self._settle_captions()
        blocks, notes = tuple(self.blocks), tuple(self._notes)
        references = reference_ids(blocks, self.reference_links, self.ids)
        return Paper(self.title, blocks, self.ids, self.format, notes, full_text, references)

    def _take_caption(self) -> str:
        """Remove and return the table caption just read: one paragraph, or a label and then a title."""
        for count in (1, 2):
            last = [block.text for block in self.blocks[-count:] if isinstance(block, Paragraph)]
            label, rest = split_table_label(last[0]) if len(last) == count else ("", "")
            if label and (count == 1 or not rest):
                del self.blocks[-count:]
                return f"{label}. {' '.join([rest, *last[1:]]).strip()}"
        return ""

    def _move_captions_up(self, caption: str) -> bool:
        """Where captions stand below tables, each table so far has taken that of the one before it."""
        start = len(self.blocks)
        while start and isinstance(table := self.blocks[start - 1], Table):
            start -= 1
            if not table.label and not table.caption:
                break
        else:
            return False
        tables = [block for block in self.blocks[start:] if isinstance(block, Table)]
        titles = [*((table.label, table.caption) for table in tables[1:]), split_table_label(caption)]
        self.blocks[start:] = [
            replace(table, label=label, caption=text)
            for table, (label, text) in zip(tables, titles, strict=True)
        ]
        return True

    def _settle_captions(self) -> None:
        found, self.blocks = self.blocks, []
        for block in found:
            below = isinstance(block, Paragraph) and self.blocks and isinstance(self.blocks[-1], Table)
            if not (
                below and split_table_label(block.markdown)[0] and self._move_captions_up(block.markdown)
            ):
                self.blocks.append(block)

    def _continues(self, table: Table) -> bool:
        """Join a table to the one before it, if it says that it continues that one."""
        last = self.blocks[-1] if self.blocks else None
        if not isinstance(last, Table) or not _CONTINUED.search(table.caption):
            return False
        if table.label not in ("", last.label) or table.header not in ((), last.header):
            return False
        if len(table.rows[0]) != len(last.rows[0]):
            return False
        notes = tuple(dict.fromkeys(last.footnotes + table.footnotes))
        self.blocks[-1] = replace(last, rows=last.rows + table.rows, footnotes=notes)
        return True

    def _adds_to_table(self, text: str) -> bool:
        table = self.blocks[-1] if self.blocks else None
        if not isinstance(table, Table) or len(table.footnotes) >= 50 or not _TABLE_NOTE.match(text):
            return False
        self.blocks[-1] = replace(table, footnotes=(*table.footnotes, text))
        return True
