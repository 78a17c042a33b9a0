"""Sets small PDFs with reportlab. Positions are in points from the top left corner."""

import io
import re

from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from sciwidgets.papers.pdf import read_pdf

WIDTH, HEIGHT = 595, 842
ROMAN, BOLD, ITALIC = "Times-Roman", "Times-Bold", "Times-Italic"
FILLER = (
    "The samples were kept in the dark for two days and were then weighed again on the same balance, "
    "so that any loss of water could be told from the change that the treatment itself had caused."
)


class Press:
    def __init__(self, **options):
        self._file = io.BytesIO()
        self.canvas = Canvas(self._file, pagesize=(WIDTH, HEIGHT), **options)

    def text(self, x, y, text, size=10, font=ROMAN, align="left"):
        """`^{...}` is raised and `_{...}` lowered; one straight after the other is stacked."""
        parts = [part for part in re.split(r"([\^_]\{.*?\})", text) if part]
        if align != "left":
            x -= stringWidth(re.sub(r"[\^_{}]", "", text), font, size) / (2 if align == "centre" else 1)
        script_start = None
        for part in parts:
            rise = {"^{": 0.38, "_{": -0.2}.get(part[:2], 0) * size
            words, points = (part[2:-1], 0.7 * size) if rise else (part, size)
            start = script_start if rise and script_start else x
            self.canvas.setFont(font, points)
            self.canvas.drawString(start, HEIGHT - y + rise, words)
            x, script_start = max(x, start + stringWidth(words, font, points)), start if rise else None

    def lines(self, x, y, lines, size=10, font=ROMAN, pitch=12):
        for index, line in enumerate(lines):
            self.text(x, y + index * pitch, line, size, font)
        return y + len(lines) * pitch

    def paragraph(self, x, y, text=FILLER, width=450, size=10, pitch=12):
        return self.lines(x, y, simpleSplit(text, ROMAN, size, width), size, pitch=pitch)

    def rule(self, x0, x1, y):
        self.canvas.line(x0, HEIGHT - y, x1, HEIGHT - y)

    def rows(self, xs, y, rows, size=9, pitch=13, align="left", font=ROMAN):
        """Rows, cell by cell. A newline wraps a cell. Gives the baseline of the next row."""
        for row in rows:
            for index, (x, cell) in enumerate(zip(xs, row, strict=True)):
                for line, words in enumerate(cell.split("\n")):
                    self.text(x, y + 11 * line, words, size, font, align if index else "left")
            y += pitch + 11 * max(cell.count("\n") for cell in row)
        return y

    def table(self, xs, y, caption, header, rows, ruled=True, **style):
        """A caption, one header row and a body, with the usual three rules or none."""
        self.text(xs[0], y, caption, 9)
        body = self.rows(xs, y + 20, [header], **style) + 3
        end = self.rows(xs, body, rows, **style)
        for height in (y + 8, body - 11, end - 7) if ruled else ():
            self.rule(xs[0] - 2, xs[-1] + 60, height)
        return end + 5

    def new_page(self):
        self.canvas.showPage()

    def data(self):
        self.canvas.save()
        return self._file.getvalue()

    def read(self):
        return read_pdf(self.data())


def texts(paper, kind="text"):
    return [block.text for block in paper.blocks if getattr(block, "kind", None) == kind]


def grid(rows):
    return tuple(map(tuple, rows))
