"""Word documents."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from sciwidgets.errors import PaperError
from sciwidgets.papers import limits
from sciwidgets.papers.archives import open_zip, read_member
from sciwidgets.papers.builder import PaperBuilder
from sciwidgets.papers.decoding import decode
from sciwidgets.papers.docx_runs import REMOVED, RunReader, is_on
from sciwidgets.papers.grid import Cell, span_count
from sciwidgets.papers.inline import BREAK, IMAGE, finish
from sciwidgets.papers.model import Paper, ParagraphKind
from sciwidgets.papers.sections import is_heading_line, is_title_line, split_table_label
from sciwidgets.papers.xmltree import Element, attribute, parse_xml

_PART = re.compile(r"word/(document|styles|footnotes|endnotes)\d?\.xml")
_HEADING_STYLE = re.compile(r"heading ?(\d)")
_STYLE_KINDS: dict[str, ParagraphKind] = {
    "abstract": "abstract",
    "bibliography": "reference",
    "author": "boilerplate",
}


def read_docx(path: Path) -> Paper:
    builder = PaperBuilder("docx")
    with open_zip(path) as archive:
        names = {part[1]: part[0] for part in map(_PART.fullmatch, archive.namelist()) if part}
        parts = {
            part: _parse(read_member(archive, name, limits.WORD_XML_BYTES), builder)
            for part, name in names.items()
        }
    if "document" not in parts:
        raise PaperError("The Word file has no main document. It may be damaged: get it again.")
    _DocxReader(builder, parts).flow(parts["document"])
    return builder.paper()


def _parse(data: bytes, builder: PaperBuilder) -> Element:
    # Nearly every tag has this prefix, and dropping it here is far cheaper than renaming each element.
    return parse_xml(decode(data).replace("<w:", "<").replace("</w:", "</"), builder.note)


class _DocxReader:
    def __init__(self, builder: PaperBuilder, parts: dict[str, Element]) -> None:
        self._builder = builder
        styles = (style for root in parts.values() for style in root.iterfind("style"))
        self._styles = {attribute(style, "styleId"): style for style in styles}
        notes = (note for root in parts.values() for note in root.iterchildren("footnote", "endnote"))
        self._notes = {(note.tag, attribute(note, "id")): note for note in notes}
        self._runs = RunReader(self._styles)

    def flow(self, container: Element) -> None:
        unended: list[str] = []
        for block in _children(container, "p", "tbl"):
            if block.tag == "tbl":
                self._table(block)
            else:
                unended.append(self._runs.marked(block))
                if _runs_on(block):
                    continue
                self._paragraph(block, finish("".join(unended)))
                unended.clear()
            self._asides()
        self._builder.loose_paragraph(finish("".join(unended)))

    def _asides(self) -> None:
        boxes, footnotes = self._runs.boxes, self._runs.footnotes
        self._runs.boxes, self._runs.footnotes = [], []
        for box in boxes:
            self.flow(box)
        for key in footnotes:
            if (note := self._notes.pop(key, None)) is not None:
                self._builder.paragraph(finish(self._lines(note)))

    def _paragraph(self, paragraph: Element, text: str) -> None:
        builder = self._builder
        if not text:
            return
        style, level = self._style(paragraph)
        first = not builder.title and not builder.blocks and text != IMAGE
        if split_table_label(text)[0]:
            builder.loose_paragraph(text)
        elif (style == "title" and not builder.title) or (
            first and is_title_line(text) and not is_heading_line(text)
        ):
            builder.title = text
        elif level and len(text) < 200 and text != IMAGE:
            builder.heading(text, level)
        elif is_heading_line(text) and (builder.kind != "reference" or not text[0].isdigit()):
            builder.heading(text)
        elif kind := _STYLE_KINDS.get(style.rpartition(" ")[2]):
            builder.paragraph(text, kind)
        elif builder.title and len(text) < 100 and is_title_line(text) and _is_bold(paragraph):
            builder.heading(text)
        else:
            builder.loose_paragraph(text, styled_caption="caption" in style)

    def _style(self, paragraph: Element) -> tuple[str, int]:
        """The name of a paragraph's style, and its level as a heading (0 for none)."""
        style = self._styles.get(attribute(paragraph.find("pPr/pStyle"), "val"))
        name = "" if style is None else attribute(style.find("name"), "val").lower()
        if heading := _HEADING_STYLE.search(name):
            return name, int(heading[1])
        outlines = (source.find("pPr/outlineLvl") for source in (paragraph, style) if source is not None)
        level = next((attribute(outline, "val") for outline in outlines if outline is not None), "9")
        return name, int(level) + 1 if level in tuple("012345678") else 0

    def _table(self, table: Element) -> None:
        rows: list[list[Cell]] = []
        header_rows = 0
        above: dict[int, Cell] = {}
        for row in _children(table, "tr"):
            if row.find("trPr/del") is None:
                header_rows += header_rows == len(rows) and row.find("trPr/tblHeader") is not None
                cells, above = self._row(row, above)
                rows.append(cells)
        if sum(map(len, rows)) > 1 and (len(rows) > 1 or any(cell.text.strip() for cell in rows[0][2:])):
            self._builder.loose_table(rows, header_rows)
        else:
            # A frame around text, or an equation beside its number.
            for cell in table.iterfind("tr/tc"):
                self.flow(cell)

    def _row(self, row: Element, above: dict[int, Cell]) -> tuple[list[Cell], dict[int, Cell]]:
        """The cells that start in a row, and those that cover each of its columns."""
        cells: list[Cell] = []
        covering: dict[int, Cell] = {}
        skipped = attribute(row.find("trPr/gridBefore"), "val")
        column = span_count(skipped) if skipped.strip("0") else 0
        for cell in _children(row, "tc"):
            width = span_count(attribute(cell.find("tcPr/gridSpan"), "val"))
            if _continues(cell, "vMerge") and column in above:
                covering[column] = above[column]
                above[column].rows += 1
            elif _continues(cell, "hMerge") and cells:
                cells[-1].columns += width
            else:
                cells.append(
                    Cell("" if cell.find("tcPr/cellDel") is not None else self._lines(cell), width, 1, column)
                )
                covering[column] = cells[-1]
            column += width
        return cells, covering

    def _lines(self, container: Element) -> str:
        blocks = _children(container, "p")
        return "".join(
            self._runs.marked(block) + ("" if _runs_on(block) else BREAK) for block in blocks
        ).strip(BREAK)


def _children(parent: Element, *tags: str) -> Iterator[Element]:
    """The nearest descendants with these tags, through content controls and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in REMOVED and child.find("trPr/del") is None:
            yield from _children(child, *tags)


def _is_bold(paragraph: Element) -> bool:
    runs = [run for run in paragraph.iterfind("r") if run.findtext("t", "").strip()]
    return bool(runs) and all(is_on(run.find("rPr/b")) for run in runs)


def _runs_on(paragraph: Element) -> bool:
    """Whether the end of a paragraph was deleted, which joins it to the next."""
    return paragraph.find("pPr/rPr/del") is not None


def _continues(cell: Element, merge: str) -> bool:
    setting = cell.find(f"tcPr/{merge}")
    return setting is not None and attribute(setting, "val") != "restart"
