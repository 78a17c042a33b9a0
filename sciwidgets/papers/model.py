"""`Paper`: what every reader gives, whatever the format."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import Literal

from msgspec import Struct

ParagraphKind = Literal["text", "heading", "abstract", "caption", "reference", "boilerplate"]
Row = tuple[str, ...]

_GAP = "\n\n"


class Paragraph(Struct, frozen=True, tag=True, omit_defaults=True):
    """One line of running text. `caption` is a figure's; `boilerplate` is authors, funding and the like."""

    text: str
    kind: ParagraphKind = "text"
    section: str = ""
    page: int | None = None

    @property
    def markdown(self) -> str:
        return f"## {self.text}" if self.kind == "heading" else self.text


class Table(Struct, frozen=True, tag=True, omit_defaults=True, dict=True):
    """A rectangular grid: every row of `header` and `rows` has the same length.

    A header cell is repeated in each column that it spans, and a body cell in each row that it spans.
    A body cell that spans columns stands in the first of them, and the others are empty.
    """

    rows: tuple[Row, ...]
    header: tuple[Row, ...] = ()
    # "Table 2"; the caption does not repeat it.
    label: str = ""
    caption: str = ""
    footnotes: tuple[str, ...] = ()
    section: str = ""
    page: int | None = None
    # For a table over several pages, the page of each row.
    row_pages: tuple[int, ...] = ()

    @cached_property
    def columns(self) -> Row:
        """Each column's stacked headers, from top to bottom, as one heading."""
        if not self.header:
            return ("",) * len(self.rows[0]) if self.rows else ()
        return tuple(" ".join(dict.fromkeys(filter(None, stack))) for stack in zip(*self.header, strict=True))

    @cached_property
    def markdown(self) -> str:
        notes = "".join(_GAP + note for note in self.footnotes)
        return "\n".join([self._head, *map(pipe_row, self.rows)]) + notes

    def cell_span(self, row: int, column: int) -> tuple[int, int]:
        """Where a body cell stands in `markdown`."""
        cells = self.rows[row]
        start = self._row_starts[row] + 2 + sum(len(_escaped(cell)) + 3 for cell in cells[:column])
        return start, start + len(_escaped(cells[column]))

    def page_of(self, row: int) -> int | None:
        return self.row_pages[row] if self.row_pages else self.page

    @cached_property
    def _head(self) -> str:
        title = ". ".join(filter(None, (self.label, self.caption)))
        grid = f"{pipe_row(self.columns)}\n{pipe_row(('---',) * len(self.columns))}"
        return title + _GAP + grid if title else grid

    @cached_property
    def _row_starts(self) -> list[int]:
        return list(accumulate((len(pipe_row(row)) + 1 for row in self.rows), initial=len(self._head) + 1))


Block = Paragraph | Table


class Paper(Struct, frozen=True, omit_defaults=True, dict=True):
    """A paper as blocks in reading order. The title is not one of the blocks."""

    title: str
    blocks: tuple[Block, ...]
    # The paper's own ids: "doi" (lower case), "arxiv" (without version), "pmid", "pmcid".
    ids: dict[str, str] = {}
    # "pdf", "jats", "latex", "html", "docx" or "text".
    format: str = "text"
    # What the reader had to leave out, such as an included file that is missing.
    notes: tuple[str, ...] = ()
    # False when the file holds only an abstract.
    full_text: bool = True
    # The works that it cites, where the reference list gives their ids: "doi:10.1000/x", "pmid:123".
    references: tuple[str, ...] = ()
    # Known only where the format marks them: JATS, and a web page's metadata.
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""

    @cached_property
    def text(self) -> str:
        """The whole paper as Markdown: tables as pipe rows, powers as `10^8`."""
        return self._head + _GAP.join(block.markdown for block in self.blocks)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each block's Markdown starts in `text`."""
        lengths = (len(block.markdown) + len(_GAP) for block in self.blocks)
        return list(accumulate(lengths, initial=len(self._head)))[:-1]

    def block_at(self, offset: int) -> int:
        """The index of the block that holds an offset into `text`; -1 within the title."""
        return bisect_right(self.offsets, offset) - 1

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [block for block in self.blocks if isinstance(block, Paragraph) and block.kind != "heading"]

    @property
    def sections(self) -> list[str]:
        return list(dict.fromkeys(block.section for block in self.blocks if block.section))

    @property
    def abstract(self) -> str:
        return " ".join(paragraph.text for paragraph in self.paragraphs if paragraph.kind == "abstract")

    @property
    def doi(self) -> str | None:
        return self.ids.get("doi")

    @property
    def _head(self) -> str:
        return f"# {self.title}{_GAP}" if self.title else ""

    def __repr__(self) -> str:
        return f"<Paper {self.title!r}: {len(self.paragraphs)} paragraphs, {len(self.tables)} tables>"


def pipe_row(cells: Row) -> str:
    return f"| {' | '.join(map(_escaped, cells))} |"


def _escaped(cell: str) -> str:
    return cell.replace("|", "\\|")
