"""The walk over an element tree that JATS and HTML share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from enum import IntEnum, auto

from sciwidgets.papers.builder import PaperBuilder
from sciwidgets.papers.grid import Cell, span_count
from sciwidgets.papers.inline import BREAK, IMAGE, cited, finish, lowered, note_mark, raised
from sciwidgets.papers.model import ParagraphKind
from sciwidgets.papers.xmltree import Element


class Role(IntEnum):
    INLINE = auto()
    SKIP = auto()
    # Starts a new paragraph, or a new line within a cell.
    BLOCK = auto()
    # A block that the format's reader takes apart itself: a heading, table, figure or reference.
    STRUCTURE = auto()
    # A part of a reference, which the markup does not set off with spaces.
    WORD = auto()
    # Of a table that is read as running text.
    CELL = auto()
    BREAK = auto()
    RAISED = auto()
    LOWERED = auto()
    CITATION = auto()
    NOTE_MARK = auto()
    FORMULA = auto()
    IMAGE = auto()


# Pages wrap whole articles in <font>, <span> or elements of their own.
_BLOCK_TAGS = ("p", "table", "table-wrap", "h1", "h2", "h3")
_WRAPPERS = {Role.RAISED: raised, Role.LOWERED: lowered, Role.CITATION: cited, Role.NOTE_MARK: note_mark}


class MarkupReader(ABC):
    def __init__(self, builder: PaperBuilder) -> None:
        self.builder = builder

    @abstractmethod
    def role(self, element: Element) -> Role: ...

    @abstractmethod
    def formula(self, element: Element) -> str: ...

    @abstractmethod
    def structure(self, element: Element, kind: ParagraphKind | None) -> None: ...

    def text(self, element: Element | None) -> str:
        return "" if element is None else finish(self.marked(element))

    def marked(self, element: Element) -> str:
        """All that is within an element, as marked text."""
        if not len(element):
            return element.text or ""
        parts = [element.text or ""]
        for child in element:
            parts += (self._inline(child, self.role(child)), child.tail or "")
        return "".join(parts)

    def flow(self, element: Element, kind: ParagraphKind | None = None) -> None:
        """Read the paragraphs, tables and headings within an element."""
        parts = [element.text or ""]
        for child in element:
            role = self.role(child)
            if role is Role.INLINE and len(child) and any(True for _ in child.iterdescendants(*_BLOCK_TAGS)):
                role = Role.BLOCK
            if role is Role.BLOCK or role is Role.STRUCTURE:
                self.paragraph(finish("".join(parts)), kind)
                parts.clear()
                (self.flow if role is Role.BLOCK else self.structure)(child, kind)
            else:
                parts.append(self._inline(child, role))
            parts.append(child.tail or "")
        self.paragraph(finish("".join(parts)), kind)

    def paragraph(self, text: str, kind: ParagraphKind | None) -> None:
        if text != IMAGE:
            self.builder.paragraph(text, kind)

    def table_rows(self, table: Element) -> tuple[list[list[Cell]], int]:
        """The rows of an XHTML table, and how many of them are marked as header."""
        head = table.findall("thead/tr")
        body = [row for part in table if part.tag not in ("thead", "tfoot") for row in _rows_in(part)]
        rows = [self._cells(row) for row in (*head, *body, *table.iterfind("tfoot/tr"))]
        if head:
            return rows, len(head)
        return rows, next((index for index, row in enumerate(body) if not _is_header_row(row)), 0)

    def _cells(self, row: Element) -> list[Cell]:
        return [
            Cell(self.marked(cell), span_count(cell.get("colspan")), span_count(cell.get("rowspan")))
            for cell in row.iterchildren("td", "th")
        ]

    def _inline(self, element: Element, role: Role) -> str:
        if role is Role.INLINE:
            return self.marked(element)
        if wrap := _WRAPPERS.get(role):
            return wrap(self.marked(element))
        match role:
            case Role.SKIP:
                return ""
            case Role.BREAK:
                return BREAK
            case Role.IMAGE:
                return f" {IMAGE} "
            case Role.FORMULA:
                return self.formula(element)
            case Role.CELL:
                return self.marked(element) + BREAK
            case Role.WORD:
                return self.marked(element) + ("" if element.tail else " ")
        return BREAK + self.marked(element) + BREAK


def _rows_in(part: Element) -> list[Element]:
    return [part] if part.tag == "tr" else part.findall("tr")


def _is_header_row(row: Element) -> bool:
    filled = [cell.tag for cell in row if len(cell) or (cell.text or "").strip()]
    return "td" not in filled and filled.count("th") > (
        len(row) > 1 and row[0].tag == "th" and row[-1].tag == "td"
    )
