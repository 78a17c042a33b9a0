"""From a paper to the passages that are embedded."""

from __future__ import annotations

from collections.abc import Iterator

from sciwidgets.net.checks import check_count
from sciwidgets.papers.model import Paper, Table


class ParagraphChunker:
    """Whole paragraphs, or failing that whole sentences, of up to `size` characters together.

    The default fits the 256 tokens that small models are trained on. Reference lists and boilerplate are
    left out, and so is all but the head of a long table: rows of numbers have no meaning to match.
    """

    def __init__(self, size: int = 900) -> None:
        check_count("size", size, least=20)
        self.size = size

    def chunk(self, paper: Paper) -> list[str]:
        chunks: list[str] = []
        for text in self._passages(paper):
            for piece in self._pieces(text):
                if chunks and len(chunks[-1]) + 1 + len(piece) <= self.size:
                    chunks[-1] += f"\n{piece}"
                else:
                    chunks.append(piece)
        return chunks

    def _passages(self, paper: Paper) -> Iterator[str]:
        # A title or heading stays with what follows it.
        heading = paper.title
        for block in paper.blocks:
            if isinstance(block, Table):
                text = block.markdown[: self.size]
            elif block.kind in ("reference", "boilerplate"):
                continue
            elif block.kind == "heading":
                heading = f"{heading}\n{block.text}"
                continue
            else:
                text = block.text
            yield f"{heading}\n{text}"
            heading = ""
        if heading.startswith(paper.title):
            yield heading

    def _pieces(self, text: str) -> Iterator[str]:
        start = 0
        while start < len(text):
            end = start + self.size
            if end < len(text):
                cuts = (text.rfind(gap, start + self.size // 2, end) for gap in (". ", "。", " "))
                end = next((cut + 1 for cut in cuts if cut > 0), end)
            if piece := text[start:end].strip():
                yield piece
            start = end
