"""Opens a PDF and takes from it all that the layout analysis needs."""

from __future__ import annotations

from collections.abc import Iterator
from threading import Lock

import pypdfium2
import pypdfium2.raw as pdfium
from msgspec import Struct

from sciwidgets.errors import PaperError
from sciwidgets.papers.pdf.drawing import Drawing, rules
from sciwidgets.papers.pdf.geometry import Sheet, turned
from sciwidgets.papers.pdf.glyphs import GlyphReader
from sciwidgets.papers.pdf.lines import build_lines

MAX_PAGES = 2000

# PDFium may be used by one thread at a time, even for different documents.
_PDFIUM = Lock()
# Readers look for the header and the end marker within this many bytes of the file's ends.
_MARKER_REACH = 1024


class Document(Struct):
    # A page's main direction of writing comes first.
    sheets: list[Sheet]
    pages: int
    damaged_pages: list[int]
    metadata: dict[str, str]


def load(data: bytes) -> Document:
    with _PDFIUM, _opened(data) as pdf:
        if len(pdf) > MAX_PAGES:
            raise PaperError(f"The PDF has {len(pdf):,} pages, and the limit is {MAX_PAGES:,}. Split it.")
        metadata = {key: _metadata(pdf, key) for key in ("Title", "Subject", "doi")}
        document, reader = Document([], len(pdf), [], metadata), GlyphReader()
        for index in range(len(pdf)):
            try:
                page = pdf[index]
                document.sheets += _sheets(page, index + 1, reader)
                page.close()
            except pypdfium2.PdfiumError, UnicodeDecodeError:
                document.damaged_pages.append(index + 1)
        return document


def _opened(data: bytes) -> pypdfium2.PdfDocument:
    if not data.strip():
        raise PaperError("The file is empty. Download it again.")
    if b"%PDF-" not in data[:_MARKER_REACH]:
        raise PaperError("The file is not a PDF: it has no PDF header. Download it again.")
    # PDFium would repair some cut-off files, and give part of the paper for the whole.
    if data.rfind(b"%%EOF") < data.rfind(b"endobj") or b"%%EOF" not in data:
        raise PaperError("The PDF is cut off before its end. Download it again.")
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise PaperError("The PDF is locked with a password. Save an unlocked copy.") from error
        raise PaperError("The PDF is damaged or has no pages. Download it again.") from error


def _metadata(pdf: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return " ".join(pdf.get_metadata_value(key).split())
    except UnicodeDecodeError:
        return ""


def _sheets(page: pypdfium2.PdfPage, number: int, reader: GlyphReader) -> Iterator[Sheet]:
    drawing = Drawing(page)
    directions = reader.runs(page, drawing.hidden)
    left, bottom, right, top = page.get_bbox()
    for turns in sorted(directions, key=lambda turns: -sum(len(run.text) for run in directions[turns])):
        (x0, y0), (x1, y1) = turned(left, bottom, turns), turned(right, top, turns)
        (x0, x1), (y0, y1) = sorted((x0, x1)), sorted((y0, y1))
        visible = [run for run in directions[turns] if y0 <= run.y <= y1 and run.x1 > x0 and run.x0 < x1]
        if lines := [line for line in build_lines(visible) if line.text]:
            yield Sheet(number, turns, y0, y1, lines, *rules(drawing.strokes, turns))
