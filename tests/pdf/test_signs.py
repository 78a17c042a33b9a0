"""Fonts of signs whose mapping to Unicode is wrong or missing."""

import pytest

from sciwidgets.papers.pdf import read_pdf
from tests.pdf.press import texts

# Glyphs as rectangles (x, y, width, height) in thousandths of an em.
BAR = [(60, 240, 480, 50)]
PLUS_MINUS = [(40, 0, 480, 50), (40, 330, 480, 50), (255, 110, 50, 490)]
BLOT = [(0, -200, 600, 900)]


def pdf_with_sign(font, code, extra=b""):
    """The sign stands in "a shift of ?5.2 m". reportlab cannot write a font that misnames its glyphs."""
    content = b"BT /T 10 Tf 72 500 Td (a shift of ) Tj /S 10 Tf <%02x> Tj /T 10 Tf (5.2 m) Tj ET" % code
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</S 5 0 R"
        b"/T<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>>>>>>>",
        stream(content),
        font,
        stream(extra),
    ]
    data, offsets = b"%PDF-1.4\n", []
    for number, body in enumerate(objects, 1):
        offsets.append(b"%010d 00000 n \n" % len(data))
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = b"trailer\n<</Size 7/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % len(data)
    return data + b"xref\n0 7\n0000000000 65535 f \n" + b"".join(offsets) + trailer


def stream(content):
    return b"<</Length %d>>\nstream\n%s\nendstream" % (len(content), content)


def symbol_called(code, character):
    cmap = b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <%02x> <%04x> endbfchar"
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Symbol/ToUnicode 6 0 R>>"
    return pdf_with_sign(font, code, cmap % (code, ord(character)))


def drawn(rectangles, code):
    font = (
        b"<</Type/Font/Subtype/Type3/FontBBox[0 -200 600 700]/FontMatrix[.001 0 0 .001 0 0]/Widths[600]"
        b"/CharProcs<</x1 6 0 R>>/Encoding<</Differences[%d/x1]>>/FirstChar %d/LastChar %d>>"
        % (code, code, code)
    )
    x0, y0 = min(r[0] for r in rectangles), min(r[1] for r in rectangles)
    x1, y1 = max(r[0] + r[2] for r in rectangles), max(r[1] + r[3] for r in rectangles)
    outline = b" ".join(b"%d %d %d %d re f" % rectangle for rectangle in rectangles)
    return pdf_with_sign(font, code, b"600 0 %d %d %d %d d1 %s" % (x0, y0, x1, y1, outline))


@pytest.mark.parametrize(
    ("code", "called", "sign"),
    [
        (0x2D, "2", "−"),
        (0xB1, "6", "±"),
        (0x6D, "m", "μ"),
        (0x6D, "l", "μ"),
        (0xB0, "8", "°"),
        (0xB4, "3", "×"),
        (0x3D, "¼", "="),
        (0x2B, "þ", "+"),
        (0x3C, ",", "<"),
        (0xA3, "#", "≤"),
        (0xB1, "\x03", "±"),
        (0x6D, "\uf06d", "μ"),
        (0x2D, "\uf02d", "−"),
        (0x32, "2", "2"),
        (0x38, "8", "8"),
    ],
)
def test_a_misnamed_sign_is_read_as_it_looks(code, called, sign):
    assert texts(read_pdf(symbol_called(code, called))) == [f"a shift of {sign}5.2 m"]


@pytest.mark.parametrize(("rectangles", "sign"), [(BAR, "−"), (PLUS_MINUS, "±"), (BLOT, "\ufffd")])
def test_a_nameless_glyph_is_recognised_or_marked_but_never_dropped(rectangles, sign):
    assert texts(read_pdf(drawn(rectangles, 1))) == [f"a shift of {sign}5.2 m"]
