"""Tells signs by their shape. Many publishers' fonts call a minus `2` or a micro sign `m`, or nothing."""

from __future__ import annotations

from ctypes import POINTER, c_float, c_ushort, cast, create_string_buffer, string_at
from functools import cache
from itertools import product
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium
from msgspec import Struct

Box = tuple[float, float, float, float]

Specimens = tuple[tuple[str, str], ...]

# PDFium carries these fonts itself.
_SIGNS_BY_FONT = {
    "Symbol": "−±×°+=<>≤≥∼≈′·•∗→()[]∑αβγδελμνπρστχωΔΩ",
    "Helvetica": "±×°+=<>~µ()[]*†‡",
    "Times-Roman": "±×°+=<>~µ()[]*†‡§.,/",
    "Times-Italic": "µ",
}
SIGNS: Specimens = tuple((font, sign) for font, signs in _SIGNS_BY_FONT.items() for sign in signs)
# Each stands for its letters until the text is cut into runs, as indexes must not move before.
LIGATURE_LETTERS = {
    "\ufb00": "ff",
    "\ufb01": "fi",
    "\ufb02": "fl",
    "\ufb03": "ffi",
    "\ufb04": "ffl",
    "\ufdd0": "Th",
}
LIGATURES: Specimens = tuple(product(("Times-Roman", "Times-Italic", "Helvetica"), LIGATURE_LETTERS))
_TEXT_FONTS = (
    "Times-Roman",
    "Times-Italic",
    "Times-Bold",
    "Helvetica",
    "Helvetica-Bold",
    "Helvetica-Oblique",
)
_EM_PIXELS = 64
_GRID = 16
# Distances: the most at which a sign is accepted, and how much nearer it must be than the claimed character.
_NEAR = 0.33
_NEARER = 0.15
_INK = bytes(b"01"[value > 96] for value in range(256))
_ALL = (1 << (_GRID + 1) * _GRID) - 1


class Shape(Struct, frozen=True):
    """Ink on a square grid, one bit a cell, and the glyph's extent in ems around the baseline."""

    ink: int
    halo: int
    width: float
    bottom: float
    top: float


def recognise(shape: Shape, claimed: str | None, choices: Specimens) -> str | None:
    """The choice that a shape is nearest to, unless the claimed character fits about as well."""
    if shape.top - shape.bottom < 0.12 and shape.width > 0.4 and 0.15 < shape.bottom < 0.4:
        return None if claimed == "-" else "−"
    own = 1.0
    for font in _TEXT_FONTS if claimed else ():
        own = min(own, _distance(shape, _specimen(font, claimed)))
        if own < _NEARER:
            return None
    distance, sign = min((_distance(shape, _specimen(font, sign)), sign) for font, sign in choices)
    return sign.replace("µ", "μ") if distance < min(_NEAR, own - _NEARER) else None


def _distance(first: Shape, second: Shape | None) -> float:
    """The share of ink with none of the other's near it, plus the differences in extent and weight."""
    if second is None:
        return 1.0
    stray = max(
        (a.ink & ~b.halo).bit_count() / a.ink.bit_count() for a, b in ((first, second), (second, first))
    )
    extent = (
        abs(first.width - second.width) / 2 + abs(first.bottom - second.bottom) + abs(first.top - second.top)
    )
    weight = abs(first.ink.bit_count() - second.ink.bit_count()) / _GRID**2
    return stray + 0.6 * extent + weight**2


@cache
def _specimen(font: str, character: str) -> Shape | None:
    with pypdfium2.PdfDocument.new() as document:
        page = document.new_page(100, 100)
        glyph = pdfium.FPDFPageObj_NewTextObj(document, font.encode(), 10)
        text = create_string_buffer(f"{LIGATURE_LETTERS.get(character, character)}\0".encode("utf-16-le"))
        pdfium.FPDFText_SetText(glyph, cast(text, POINTER(c_ushort)))
        pdfium.FPDFPage_InsertObject(page, glyph)
        return shape_of(page, glyph, _bounds(glyph), 0, 10, 0)


def _bounds(glyphs: Any) -> Box:
    left, bottom, right, top = c_float(), c_float(), c_float(), c_float()
    pdfium.FPDFPageObj_GetBounds(glyphs, left, bottom, right, top)
    return left.value, bottom.value, right.value, top.value


def shape_of(
    page: pypdfium2.PdfPage, owner: Any, box: Box, y: float, size: float, turns: int
) -> Shape | None:
    """The shape that the text object `owner` draws in `box`, on the baseline `y`."""
    glyphs = cast(owner, pdfium.FPDF_PAGEOBJECT)
    left, bottom, right, top = box
    x0, y0, x1, y1 = _bounds(glyphs)
    # The bounds of an object inside a scaled form are in another space than its glyphs' boxes.
    if (
        not (x0 - 1 < left < right < x1 + 1 and y0 - 1 < bottom < top < y1 + 1)
        or max(x1 - x0, y1 - y0) > 200 * size
    ):
        return None
    rendered = pdfium.FPDFTextObj_GetRenderedBitmap(page.pdf, page, glyphs, _EM_PIXELS / size)
    if not rendered:
        return None
    stride, height = pdfium.FPDFBitmap_GetStride(rendered) // 4, pdfium.FPDFBitmap_GetHeight(rendered)
    alpha = string_at(pdfium.FPDFBitmap_GetBuffer(rendered), 4 * stride * height)[3::4].translate(_INK)
    across, down = pdfium.FPDFBitmap_GetWidth(rendered) / (x1 - x0), height / (y1 - y0)
    pdfium.FPDFBitmap_Destroy(rendered)
    first, stop = max(0, round((left - x0) * across)), round((right - x0) * across)
    heights = range(max(0, round((y1 - top) * down)), round((y1 - bottom) * down))
    rows = [alpha[row * stride : (row + 1) * stride][first:stop] for row in heights]
    for _ in range(turns):
        rows = list(map(bytes, zip(*reversed(rows), strict=False)))
    ink = _sampled(rows)
    if not ink:
        return None
    halo = ink | ink << 1 | ink >> 1
    halo |= halo << _GRID + 1 | halo >> _GRID + 1
    low, high = ((bottom, top), (-right, -left), (-top, -bottom), (left, right))[turns]
    width = top - bottom if turns % 2 else right - left
    return Shape(ink, halo & _ALL, width / size, (low + y) / size, (high + y) / size)


def _sampled(rows: list[bytes]) -> int:
    """The inked part of a picture on the grid, with a spare bit after each row."""
    inked = [index for index, row in enumerate(rows) if b"1" in row]
    if not inked:
        return 0
    rows = rows[inked[0] : inked[-1] + 1]
    first = min(row.find(b"1") for row in rows if b"1" in row)
    width = max(row.rfind(b"1") for row in rows) + 1 - first
    columns = [first + (2 * step + 1) * width // (2 * _GRID) for step in range(_GRID)]
    picked = (
        rows[(2 * step + 1) * len(rows) // (2 * _GRID)].ljust(first + width, b"0") for step in range(_GRID)
    )
    return int(b"0".join(bytes(map(row.__getitem__, columns)) for row in picked), 2)
