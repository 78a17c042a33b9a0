"""Reads a PDF's text layer into a `Paper`, by geometry and typography alone."""

from __future__ import annotations

from collections import Counter

from sciwidgets.errors import PaperError
from sciwidgets.papers.model import Paper
from sciwidgets.papers.pdf.document import Document, load
from sciwidgets.papers.pdf.geometry import Line, Sheet
from sciwidgets.papers.pdf.identity import own_doi, stamp_id
from sciwidgets.papers.pdf.inline import Unwrapper
from sciwidgets.papers.pdf.lines import close_stretched_spaces
from sciwidgets.papers.pdf.margins import remove_margins
from sciwidgets.papers.pdf.order import columns_in_order
from sciwidgets.papers.pdf.outline import label_blocks
from sciwidgets.papers.pdf.paragraphs import passages
from sciwidgets.papers.pdf.symbols import UNKNOWN
from sciwidgets.papers.pdf.tables import PlacedTable, take_tables
from sciwidgets.papers.pdf.title import find_title
from sciwidgets.papers.references import reference_ids

__all__ = ["read_pdf"]


def read_pdf(data: bytes) -> Paper:
    """Read a PDF, from any thread. Raises `PaperError` for a scan, or a locked, cut-off or empty file."""
    document = load(data)
    sheets = document.sheets
    arxiv = stamp_id(line.text for sheet in sheets if sheet.page == 1 for line in sheet.lines)
    heads = remove_margins(sheets)
    _require_text(document)
    notes = _page_notes(document)
    for sheet in sheets:
        sheet.lines = close_stretched_spaces(sheet.lines)
    lines = [line for sheet in sheets for line in sheet.lines]
    body_size, unwrapper = _body_size(lines), Unwrapper(lines)
    tables, unread = take_tables(sheets, body_size, unwrapper)
    items = passages(_flow(sheets, tables), body_size)
    title = find_title(items, body_size, document.metadata["Title"], unwrapper)
    blocks = label_blocks(items, title, body_size, unwrapper)
    doi = own_doi(document.metadata, heads, blocks, title.page if title else 1)
    ids = {name: value for name, value in (("doi", doi), ("arxiv", arxiv)) if value}
    return Paper(
        title=unwrapper.join(line.text for line in title.lines) if title else "",
        blocks=tuple(blocks),
        ids=ids,
        format="pdf",
        notes=(*notes, *unread),
        references=reference_ids(blocks, (), ids),
    )


def _require_text(document: Document) -> None:
    text = "".join(line.text for sheet in document.sheets for line in sheet.lines)
    if not text and document.damaged_pages:
        raise PaperError("The PDF is damaged: its pages cannot be read. Download it again.")
    if not text:
        raise PaperError("The PDF has no text: it is a scan, or blank. Run OCR on it first.")
    if text.count(UNKNOWN) > 0.2 * len(text):
        raise PaperError("The PDF's fonts do not say which letters they draw. Run OCR on it first.")


def _page_notes(document: Document) -> list[str]:
    read = {sheet.page for sheet in document.sheets if sheet.lines}.union(document.damaged_pages)
    blank = [page for page in range(1, document.pages + 1) if page not in read]
    causes = (
        ("No text (a scan, a picture or a blank)", blank),
        ("Damage that prevents reading", document.damaged_pages),
    )
    return [
        f"{cause} on page{'s' * (len(pages) > 1)} {', '.join(map(str, pages))}."
        for cause, pages in causes
        if pages
    ]


def _body_size(lines: list[Line]) -> float:
    """The size of most running text. References and tables, in smaller type, may well be longer."""
    sizes: Counter[float] = Counter()
    for line in lines:
        if len(line.text) > 30:
            sizes[round(line.size, 1)] += len(line.text)
    most = max(sizes.values(), default=0)
    return (
        max((size for size, total in sizes.items() if total > 0.5 * most), default=0)
        or lines[len(lines) // 2].size
    )


def _flow(sheets: list[Sheet], tables: list[PlacedTable]) -> list[tuple[int, list[Line] | PlacedTable]]:
    on_sheet: dict[Sheet, list[PlacedTable]] = {sheet: [] for sheet in sheets}
    for table in tables:
        on_sheet[table.start.sheet].append(table)
    flow: list[tuple[int, list[Line] | PlacedTable]] = []
    page = 0
    for sheet in sheets:
        # Text across a page's main direction is an axis label or a stamp, unless there is much of it.
        aside = sheet.page == page and sum(len(line.text) > 50 for line in sheet.lines) < 3
        page = sheet.page
        flow += [(page, item) for item in columns_in_order([] if aside else sheet.lines, on_sheet[sheet])]
    return flow
