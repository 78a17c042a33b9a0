"""What a page draws besides glyphs: the strokes that rule tables, and the clips that hide text."""

from __future__ import annotations

from collections.abc import Iterator
from ctypes import byref, c_float, c_int, c_void_p
from itertools import repeat
from math import inf

import pypdfium2
import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from sciwidgets.papers.pdf import calls
from sciwidgets.papers.pdf.geometry import Rule, turned

# From one corner to the opposite one, in the PDF's own space.
Stroke = tuple[float, float, float, float]

_THICKEST = 4.5
_SHORTEST = 6.0
# A path with more segments, or a form with more objects, is a drawing.
_MOST_SEGMENTS = 1000
_MOST_FORM_OBJECTS = 20_000
_DEEPEST_FORM = 4
_ALL = (-inf, -inf, inf, inf)
_TEXT = pdfium.FPDF_PAGEOBJ_TEXT


class Drawing:
    """A page's strokes, and its hidden text objects: a figure is often a whole page, cropped."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.strokes: list[Stroke] = []
        self.hidden: set[int] = set()
        total = pdfium.FPDFPage_CountObjects(page)
        self._walk(map(calls.page_object, repeat(calls.handle(page.raw)), range(total)), PdfMatrix(), _ALL, 0)

    def _walk(self, addresses: Iterator[int], matrix: PdfMatrix, window: Stroke, depth: int) -> None:
        sides = (c_float * 4)()
        to_sides = [byref(sides, offset) for offset in (0, 4, 8, 12)]
        for address in addresses:
            kind = calls.object_type(item := c_void_p(address))
            if kind == _TEXT and not depth:
                continue
            calls.object_bounds(item, *to_sides)
            box = left, bottom, right, top = sides[:]
            if kind != _TEXT and right - left < _SHORTEST and top - bottom < _SHORTEST:
                continue
            if kind == pdfium.FPDF_PAGEOBJ_FORM:
                if depth < _DEEPEST_FORM and (total := calls.form_count(item)) <= _MOST_FORM_OBJECTS:
                    parts = map(calls.form_object, repeat(item), range(total))
                    self._walk(
                        parts, _matrix(item).multiply(matrix), _clipped(item, matrix, window), depth + 1
                    )
                continue
            if depth:
                box = matrix.on_rect(*box)
                x0, y0, x1, y1 = _clipped(item, matrix, window)
                if box[2] < x0 or box[0] > x1 or not y0 - 1 < (box[1] + box[3]) / 2 < y1 + 1:
                    self.hidden.add(address)
                    continue
            if kind != _TEXT and min(box[2] - box[0], box[3] - box[1]) < _THICKEST:
                self.strokes.append((box[0], box[1], box[2], box[3]))
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                self.strokes += _sides(item, matrix)


def rules(strokes: list[Stroke], quarter_turns: int) -> tuple[list[Rule], list[Rule]]:
    """The horizontal and the vertical rules for one direction of writing, with touching strokes joined."""
    horizontals, verticals = [], []
    for left, bottom, right, top in strokes:
        (x0, y0), (x1, y1) = turned(left, bottom, quarter_turns), turned(right, top, quarter_turns)
        if abs(x1 - x0) > abs(y1 - y0):
            horizontals.append(Rule((y0 + y1) / 2, min(x0, x1), max(x0, x1)))
        else:
            verticals.append(Rule((x0 + x1) / 2, min(y0, y1), max(y0, y1)))
    return _joined(horizontals), _joined(verticals)


def _joined(pieces: list[Rule]) -> list[Rule]:
    level = float("-inf")
    for piece in sorted(pieces):
        if piece.at - level > 0.8:
            level = piece.at
        piece.at = level
    joined: list[Rule] = []
    for piece in sorted(pieces):
        if joined and joined[-1].at == piece.at and piece.start - joined[-1].end < 1.6:
            joined[-1].end = max(joined[-1].end, piece.end)
        else:
            joined.append(piece)
    return joined


def _clipped(item: c_void_p, matrix: PdfMatrix, window: Stroke) -> Stroke:
    """The part of a window that lies within the bounds of an object's clipping paths."""
    clip, x, y = c_void_p(calls.object_clip(item)), c_float(), c_float()
    for path in range(calls.clip_count(clip)):
        xs, ys = [], []
        for index in range(calls.clip_length(clip, path)):
            calls.segment_point(c_void_p(calls.clip_segment(clip, path, index)), byref(x), byref(y))
            xs.append(x.value)
            ys.append(y.value)
        if xs:
            left, bottom, right, top = matrix.on_rect(min(xs), min(ys), max(xs), max(ys))
            window = max(window[0], left), max(window[1], bottom), min(window[2], right), min(window[3], top)
    return window


def _matrix(item: c_void_p) -> PdfMatrix:
    values = (c_float * 6)()
    calls.object_matrix(item, values)
    return PdfMatrix(*values)


def _sides(path: c_void_p, outer: PdfMatrix) -> list[Stroke]:
    """The strokes of a frame or a grid that is drawn as one path. A shaded area has none."""
    total, filled, stroked = calls.path_count(path), c_int(), c_int()
    calls.path_mode(path, byref(filled), byref(stroked))
    if total > _MOST_SEGMENTS or (not stroked.value and total <= 5):
        return []
    matrix, x, y = _matrix(path).multiply(outer), c_float(), c_float()
    sides = []
    x0 = y0 = 0.0
    for segment in map(c_void_p, map(calls.path_segment, repeat(path), range(total))):
        kind = calls.segment_type(segment)
        if kind == pdfium.FPDF_SEGMENT_BEZIERTO:
            return []
        calls.segment_point(segment, byref(x), byref(y))
        x1, y1 = matrix.on_point(x.value, y.value)
        if kind == pdfium.FPDF_SEGMENT_LINETO:
            short, long = sorted((abs(x1 - x0), abs(y1 - y0)))
            if short > 1:
                return []
            if long >= _SHORTEST:
                sides.append((x0, y0, x1, y1))
        x0, y0 = x1, y1
    return sides
