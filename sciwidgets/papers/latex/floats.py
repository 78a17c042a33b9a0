"""Matching the captions, grids and notes within one table or figure environment."""

from __future__ import annotations

from msgspec import Struct

from sciwidgets.papers.builder import PaperBuilder
from sciwidgets.papers.grid import Cell
from sciwidgets.papers.latex.columns import Column
from sciwidgets.papers.latex.tokens import Tokens


class Caption(Struct):
    label: str
    text: str


class Body(Struct):
    rows: list[list[Cell]]
    header_rows: int
    subcaption: str = ""


class Float(Struct):
    # The token that closes it; empty for a table that stands in running text.
    end: str
    is_figure: bool = False
    parts: list[Caption | Body] = []
    notes: list[str] = []
    subcaption: str = ""
    columns: list[Column] = []
    head: Tokens = []

    def add_body(self, rows: list[list[Cell]], header_rows: int) -> None:
        self.parts.append(Body(rows, header_rows, self.subcaption))
        self.subcaption = ""

    def end_subtable(self) -> None:
        if self.subcaption and self.parts and isinstance(last := self.parts[-1], Body):
            last.subcaption, self.subcaption = self.subcaption, ""

    def write(self, builder: PaperBuilder) -> None:
        captions = [part for part in self.parts if isinstance(part, Caption)]
        # Captions stand either all above or all below their tables.
        above = bool(self.parts) and isinstance(self.parts[0], Caption)
        groups: list[list[Body]] = [[] for _ in range(len(captions) or 1)]
        seen = 0
        for part in self.parts:
            if isinstance(part, Caption):
                seen += 1
            else:
                groups[min(seen - above, len(groups) - 1)].append(part)
        for caption, bodies in zip(captions or [Caption("", "")], groups, strict=True):
            if caption.label.startswith("Figure") or (self.is_figure and not caption.label):
                builder.paragraph(". ".join(filter(None, (caption.label, caption.text))), "caption")
                for body in bodies:
                    if any(
                        character.isdigit() for row in body.rows for cell in row for character in cell.text
                    ):
                        builder.table(body.rows, body.header_rows)
                continue
            for body in bodies or [Body([], 0)]:
                text = f"{caption.text} {body.subcaption}".strip()
                builder.table(
                    body.rows, body.header_rows, label=caption.label, caption=text, footnotes=self.notes
                )
