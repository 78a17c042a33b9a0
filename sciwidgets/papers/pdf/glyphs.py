"""A page's glyphs, as runs of text for each direction of writing."""

from __future__ import annotations

import re
from array import array
from collections import defaultdict, deque
from ctypes import byref, c_double, c_float, c_void_p, create_string_buffer, string_at
from itertools import compress, count, pairwise, repeat
from math import hypot
from operator import ne, neg, sub
from typing import Any

import pypdfium2

from sciwidgets.papers.pdf import calls
from sciwidgets.papers.pdf.geometry import Font, Run, turned
from sciwidgets.papers.pdf.symbols import Span, Speller, tidy

# In ems: wider than a space between words, narrower than the gap between two cells.
_WIDE_GAP = 0.42
_BOLD = re.compile(r"bold|black|heavy|demi|medi(?!um)|bx(?:ti)?\d|[-.]bd?(?:i|it)?(?:\+\w+)?$", re.I)
_ITALIC = re.compile(r"ital|obli|cmti|sfti|[-.]b?(?:i|it)(?:\+\w+)?$", re.I)
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
_IS_INK = bytes(code not in b" \r\n\xa0" for code in range(256))
_LEADERS = re.compile(r"\.(?: ?\.){4,}")


class GlyphReader:
    """Reads the pages of one document. Work per glyph is left to `map`, which loops outside Python."""

    def __init__(self) -> None:
        self._speller = Speller()
        self._boxes = (c_float * 0)()
        self._slots: list[Any] = []

    def runs(self, page: pypdfium2.PdfPage, hidden: set[int]) -> dict[int, list[Run]]:
        """The runs in drawing order, by the quarter turns of their direction. Slanted text is left out."""
        text_page = page.get_textpage()
        source = byref(text_page.raw.contents)
        codes = array("I", map(calls.char_code, repeat(source), range(text_page.count_chars())))
        text = codes.tobytes().decode("utf-32", "surrogatepass")
        text = _LEADERS.sub(lambda dots: " " * len(dots[0]), text)
        inked = list(compress(count(), text.encode("latin-1", "replace").translate(_IS_INK)))
        if not inked:
            return {}
        edges = self._edges(source, inked)
        spans = _spans(source, inked, hidden)
        text = self._speller.spell(page, source, text, inked, spans, edges)

        found: dict[int, list[Run]] = defaultdict(list)
        extents = {turns: _extents(edges, turns) for turns in {span.quarter_turns for span in spans}}
        for span in spans:
            starts, ends, gaps = extents[span.quarter_turns]
            first, stop, limit = span.first, span.stop, _WIDE_GAP * span.size
            cuts = [first, stop]
            if stop - first > 1 and max(inner := gaps[first : stop - 1]) > limit:
                cuts[1:1] = [index for index, gap in enumerate(inner, first + 1) if gap > limit]
            runs = found[span.quarter_turns]
            for first, stop in pairwise(cuts):
                start = inked[first]
                if words := tidy(text[start : inked[stop - 1] + 1]):
                    spaced = text[start - 1] == " "
                    runs.append(
                        Run(words, starts[first], ends[stop - 1], span.y, span.size, span.font, start, spaced)
                    )
        return {turns: runs for turns, runs in found.items() if runs}

    def _edges(self, source: Any, inked: list[int]) -> array[float]:
        """Left, top, right and bottom of each glyph, one after the other."""
        if len(inked) > len(self._slots):
            self._boxes = (c_float * (6 * len(inked)))()
            self._slots = list(map(byref, repeat(self._boxes), range(0, 4 * len(self._boxes) - 15, 16)))
        deque(map(calls.char_box, repeat(source), inked, self._slots), maxlen=0)
        return array("f", string_at(self._boxes, 16 * len(inked)))


def _extents(edges: array[float], quarter_turns: int) -> tuple[list[float], list[float], list[float]]:
    """Where each glyph starts and ends along its line, and the gap after it."""
    first, last = ((0, 2), (3, 1), (2, 0), (1, 3))[quarter_turns]
    starts, ends = edges[first::4].tolist(), edges[last::4].tolist()
    if quarter_turns > 1:
        starts, ends = list(map(neg, starts)), list(map(neg, ends))
    return starts, ends, list(map(sub, starts[1:], ends, strict=False))


def _spans(source: Any, inked: list[int], hidden: set[int]) -> list[Span]:
    """One span for each text object, since an object has one font, size and baseline."""
    objects = list(map(calls.char_object, repeat(source), inked))
    cuts = [0, *compress(count(1), map(ne, objects[1:], objects, strict=False)), len(objects)]
    matrix, points, x, y = (c_float * 6)(), c_float(), c_double(), c_double()
    to_points, to_x, to_y = byref(points), byref(x), byref(y)
    fonts: dict[int, Font] = {}
    spans = []
    for first, stop in pairwise(cuts):
        index, owner = inked[first], c_void_p(objects[first])
        if objects[first] in hidden or not calls.text_size(owner, to_points):
            continue
        calls.char_matrix(source, index, matrix)
        calls.char_origin(source, index, to_x, to_y)
        a, b, c, d = matrix[:4]
        if points.value < 0:
            a, b = -a, -b
        if abs(b) < 0.1 * abs(a):
            turns = 0 if a > 0 else 2
        elif abs(a) < 0.1 * abs(b):
            turns = 1 if b > 0 else 3
        else:
            continue
        address = calls.text_font(owner)
        font = fonts.get(address) or fonts.setdefault(address, _font(c_void_p(address)))
        size = abs(points.value) * (abs(d if turns % 2 == 0 else c) or hypot(a, b))
        baseline = turned(x.value, y.value, turns)[1] if turns else -y.value
        spans.append(Span(first, stop, turns, baseline, size or 1.0, font, objects[first]))
    return spans


def _font(font: c_void_p) -> Font:
    buffer = create_string_buffer(256)
    calls.font_name(font, buffer, len(buffer))
    name = re.sub(r"^[A-Z]{6}\+", "", buffer.value.decode("latin-1"))
    flags = max(calls.font_flags(font), 0)
    return Font(
        name,
        bool(flags & _BOLD_FLAG or _BOLD.search(name)),
        bool(flags & _ITALIC_FLAG or _ITALIC.search(name)),
    )
