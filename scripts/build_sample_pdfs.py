"""Typeset the JATS files in sample_sources/ as the PDF sample papers.

    python scripts/build_sample_pdfs.py [FOLDER]

The same sources and reportlab version give the same bytes. The sign ⊙ needs the font DejaVu Sans.
"""

import sys
from pathlib import Path
from xml.sax.saxutils import escape

from lxml import etree
from reportlab.lib.enums import TA_CENTER, TA_JUSTIFY
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import BalancedColumns, Flowable, Paragraph, SimpleDocTemplate, Table

SOURCES = Path(__file__).with_name("sample_sources")
PAPERS = Path(__file__).parents[1] / "sciwidgets" / "samples" / "papers"
MARGIN = 50
CELL_PADDING = 3
SIDES = ("LEFTPADDING", "RIGHTPADDING")

BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=13, alignment=TA_JUSTIFY)
TEXT = ParagraphStyle("text", BODY, firstLineIndent=12)
TITLE = ParagraphStyle("title", fontName="Times-Bold", fontSize=17, leading=21, alignment=TA_CENTER)
HEADING = ParagraphStyle("heading", BODY, fontName="Times-Bold", fontSize=11.5, spaceBefore=12, spaceAfter=5)
ABSTRACT = ParagraphStyle("abstract", BODY, fontSize=9.5, leading=12, spaceAfter=5)
SMALL = ParagraphStyle("small", fontName="Times-Roman", fontSize=8.5, leading=11, spaceAfter=3)
CELL = ParagraphStyle("cell", SMALL, alignment=TA_CENTER)

INLINE = {
    "italic": "<i>{}</i>",
    "sup": '<super size="70%" rise="38%">{}</super>',
    "sub": '<sub size="70%" rise="20%">{}</sub>',
}


def markup(element: etree._Element) -> str:
    """An element's content in reportlab's inline markup."""
    parts = [plain(element.text)]
    for child in element:
        parts += [INLINE.get(child.tag, "{}").format(markup(child)), plain(child.tail)]
    return "".join(parts)


def plain(text: str | None) -> str:
    return escape(text or "").replace("⊙", '<font name="DejaVuSans">⊙</font>')


def table(wrap: etree._Element) -> Flowable:
    cells = [
        [Paragraph(markup(cell), CELL if column else SMALL) for column, cell in enumerate(row)]
        for row in wrap.iter("tr")
    ]
    last_header = len(wrap.findall("table/thead/tr")) - 1
    rules = {
        "none": [],
        "all": [("GRID", (0, 0), (-1, -1), 0.4, "black")],
        "groups": [
            ("LINEABOVE", (0, 0), (-1, 0), 0.8, "black"),
            ("LINEBELOW", (0, last_header), (-1, last_header), 0.4, "black"),
            ("LINEBELOW", (0, -1), (-1, -1), 0.8, "black"),
        ],
    }[wrap.find("table").get("rules")]
    padding = [(side, (0, 0), (-1, -1), CELL_PADDING) for side in SIDES]
    widths = [max(map(natural_width, column)) + 2 * CELL_PADDING + 4 for column in zip(*cells, strict=True)]
    caption = Paragraph(f"<b>{wrap.findtext('label')}.</b> {markup(wrap.find('caption/p'))}", SMALL)
    notes = [Paragraph(markup(note), SMALL) for note in wrap.findall("table-wrap-foot/p")]
    grid = Table(cells, colWidths=widths, style=rules + padding, spaceAfter=4, hAlign="LEFT")
    # One outer cell keeps the parts together; KeepTogether does not work inside BalancedColumns.
    flush = [(side, (0, 0), (0, 0), 0) for side in SIDES]
    return Table([[[caption, grid, *notes]]], style=flush, spaceBefore=10, spaceAfter=8, hAlign="LEFT")


def natural_width(cell: Paragraph) -> float:
    cell.wrap(*A4)
    return max(cell.getActualLineWidths0(), default=0)


def body(article: etree._Element) -> list[Flowable]:
    flow: list[Flowable] = []
    for element in article.xpath("body/sec/* | back/ref-list/*"):
        if element.tag == "title":
            flow.append(Paragraph(markup(element), HEADING))
        elif element.tag == "table-wrap":
            flow.append(table(element))
        elif element.tag == "ref":
            citation = markup(element.find("mixed-citation"))
            flow.append(Paragraph(f"[{element.findtext('label')}] {citation}", SMALL))
        else:
            flow.append(Paragraph(markup(element), TEXT))
    return flow


def typeset(source: Path, target: Path) -> None:
    article = etree.parse(source).getroot()
    title = article.findtext(".//article-title")

    def running_heads(canvas, document) -> None:
        canvas.setFont("Times-Italic", 8)
        canvas.drawString(MARGIN + 6, A4[1] - 32, article.findtext(".//journal-title"))
        canvas.drawRightString(A4[0] - MARGIN - 6, A4[1] - 32, "Fictional sample paper")
        canvas.drawCentredString(A4[0] / 2, 28, str(document.page))

    front = [Paragraph(escape(title), TITLE), Paragraph("Abstract", HEADING)]
    front += [Paragraph(markup(paragraph), ABSTRACT) for paragraph in article.findall(".//abstract/p")]
    flow = body(article)
    if article.get("specific-use") == "two-column":
        flow = [BalancedColumns(flow, nCols=2, innerPadding=18, spaceBefore=14)]
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), MARGIN)
    document = SimpleDocTemplate(str(target), pagesize=A4, title=title, author="", invariant=True, **margins)
    document.build(front + flow, onFirstPage=running_heads, onLaterPages=running_heads)


def main(folder: Path) -> None:
    registerFont(TTFont("DejaVuSans", "DejaVuSans.ttf", asciiReadable=False))
    for source in sorted(SOURCES.glob("*.xml")):
        typeset(source, folder / f"{source.stem}.pdf")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else PAPERS)
