"""What glyphs mean, where the PDF's own mapping to Unicode is missing or wrong."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from ctypes import byref, c_double
from typing import Any

import pypdfium2
from msgspec import Struct

from sciwidgets.papers.pdf import calls
from sciwidgets.papers.pdf.geometry import Font
from sciwidgets.papers.pdf.shapes import LIGATURE_LETTERS, LIGATURES, SIGNS, Specimens, recognise, shape_of

# Stands where an unreadable glyph was, so that its neighbours do not pass for a whole number.
UNKNOWN = "\ufffd"
_DROPPED = "\u200b"

# Adobe's Symbol encoding, which word processors move to the private area at U+F000.
_SYMBOL = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-@\xa2\xa3\xa5\xae\xb2\xb3\xb4\xb5\xb7\xb9\xbb\xc5\xd2\xd4\xd7",
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ−≅′≤∞→″≥×∝•≠≈⊕®™·",
        strict=True,
    )
) | {same: same for same in "0123456789!#%&()+,./:;<=>?[]_{|}~°± "}
# TeX's mathematics fonts, by code, for glyphs whose names PDFium does not know.
_TEX_FONTS = (
    (
        re.compile(r"CMB?SY|MTSY|[tp]xsy|MathSymbols\d", re.I),
        dict(enumerate("−·×∗÷⋄±∓⊕⊖⊗⊘⊙○◦•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻")) | {39: "≃", 48: "′", 49: "∞", 54: "\u0338"},
    ),
    (
        re.compile(r"CMMI|[tp]xmi|MathItalic\d", re.I),
        dict(enumerate("ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ"))
        | {58: ".", 59: ",", 61: "/", 63: "⋆", 64: "∂", 96: "ℓ"},
    ),
    (re.compile(r"MSAM|[tp]xsya", re.I), {38: "≳", 46: "≲", 54: "≤", 62: "≥"}),
    (
        re.compile(r"CMEX|[tp]xex", re.I),
        dict(zip(b"\0\1\x10\x11\x12\x13 !PXRZ", "()()()()∑∑∫∫", strict=True)),
    ),
)
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_MEANINGLESS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\udb80-\udbff\ue000-\uf8ff\ufffd-\uffff]")
# A ligature with no name keeps its code, which is then punctuation within a word.
_MARK_IN_WORD = re.compile(r"[!-&*+<-@^_|~](?=[a-z])")
_UNTIDY = re.compile(
    "[\xa0\xad\u2000-\u2011\u202f∗\u2126\u212a\u212b\ud800-\udfff\ufb00-\ufb06\ufdd0\U0001d400-\U0001d7ff]"
)
_COMPATIBLE = re.compile("[\u2126\u212a\u212b\ufb05\ufb06\U0001d400-\U0001d7ff]")
_PLAIN = str.maketrans(
    {**LIGATURE_LETTERS, "\xad": "-", "\u2010": "-", "\u2011": "-", "∗": "*", _DROPPED: None}
)
_SPACES = re.compile("[ \t\r\n\xa0]+")
# A font of signs sets few glyphs in a row, and few different ones on a page.
_LONGEST_SIGNS = 3
_MOST_SIGNS = 20
_HONEST = re.compile(
    r"times|arial|helvet|minion|myriad|palat|pallad|nimbus|calibri|cambria|stix|^(?:cm|lm|sf)", re.I
)


class Span(Struct, gc=False):
    """The inked glyphs `first` to `stop` of a page, which one text object draws."""

    first: int
    stop: int
    quarter_turns: int
    y: float
    size: float
    font: Font
    owner: int


class Speller:
    """Corrects the text of one document's pages, a character for a character, so that indexes hold."""

    def __init__(self) -> None:
        self._text_fonts: set[Font] = set()
        self._seen: dict[tuple[object, ...], str | None] = {}

    def spell(
        self,
        page: pypdfium2.PdfPage,
        source: Any,
        text: str,
        inked: list[int],
        spans: list[Span],
        edges: Sequence[float],
    ) -> str:
        letters = list(text)
        doubtful = {match.start() for match in _MEANINGLESS.finditer(text)}
        marks = (match.start() for match in _MARK_IN_WORD.finditer(text))
        ligatures = {index for index in marks if calls.char_is_unmapped(source, index)}
        by_font = defaultdict(list)
        for span in spans:
            by_font[span.font].append(span)
        for font, own in by_font.items():
            encoding = next((table for name, table in _TEX_FONTS if name.search(font.name)), None)
            if font not in self._text_fonts and _sets_text(font, own, text, inked):
                self._text_fonts.add(font)
            if encoding is None and font in self._text_fonts:
                continue
            for span in own:
                for index in inked[span.first : span.stop]:
                    if encoding is None:
                        if index not in doubtful and _may_mislead(text, index, span):
                            letters[index] = (
                                self._drawn(page, source, index, span, text[index], SIGNS) or text[index]
                            )
                    elif ord(text[index]) in encoding and calls.char_is_unmapped(source, index):
                        letters[index] = encoding[ord(text[index])]
                        doubtful.discard(index)
        starts = [inked[span.first] for span in spans]
        for index in doubtful | ligatures if spans else ():
            span = spans[bisect_left(starts, index + 1) - 1]
            if not inked[span.first] <= index <= inked[span.stop - 1]:
                continue
            if index in doubtful:
                letters[index] = self._meaning(page, source, index, span, text)
                if "\udb80" <= text[index] <= "\udbff":
                    letters[index + 1 : index + 2] = _DROPPED
            elif letters[index] == text[index]:
                letters[index] = self._drawn(page, source, index, span, text[index], LIGATURES) or text[index]
        for match in _ACCENT.finditer(text):
            if letters[match.start()] == match[0]:
                _place_accent(letters, inked, bisect_left(inked, match.start()), edges)
        return "".join(letters)

    def _meaning(self, page: pypdfium2.PdfPage, source: Any, index: int, span: Span, text: str) -> str:
        code = text[index]
        # PDFium gives a hyphen at the end of a line as U+0002.
        if calls.char_is_hyphen(source, index):
            return "-"
        if "\uf020" <= code <= "\uf0ff" and "symbol" in span.font.name.lower():
            return _SYMBOL.get(chr(ord(code) - 0xF000), UNKNOWN)
        in_word = span.stop - span.first > 1 and text[index + 1 : index + 2].islower()
        return (
            self._drawn(page, source, index, span, code, SIGNS + LIGATURES if in_word else SIGNS) or UNKNOWN
        )

    def _drawn(
        self, page: pypdfium2.PdfPage, source: Any, index: int, span: Span, code: str, choices: Specimens
    ) -> str | None:
        """The choice that the glyph looks like, if it does not look like the character of its code."""
        claimed = None if _MEANINGLESS.match(code) else code
        sides = c_double(), c_double(), c_double(), c_double()
        calls.char_ink(source, index, *map(byref, sides))
        left, right, bottom, top = (side.value for side in sides)
        width, height = round((right - left) / span.size, 2), round((top - bottom) / span.size, 2)
        if not width or not height:
            return None if claimed else " "
        # Subsets of one font can give one code to different glyphs.
        key = (span.font.name, code, width, height, len(choices))
        if key not in self._seen:
            shape = shape_of(
                page, span.owner, (left, bottom, right, top), span.y, span.size, span.quarter_turns
            )
            self._seen[key] = recognise(shape, claimed, choices) if shape else None
        return self._seen[key]


def _sets_text(font: Font, spans: list[Span], text: str, inked: list[int]) -> bool:
    if _HONEST.search(font.name) or any(span.stop - span.first > _LONGEST_SIGNS for span in spans):
        return True
    return len({text[inked[span.first]] for span in spans}) > _MOST_SIGNS


def _may_mislead(text: str, index: int, span: Span) -> bool:
    """Whether a glyph of a font of signs has a code that such fonts borrow. A ligature has several."""
    code = text[index]
    return (
        code <= "\xff"
        and code not in _ACCENTS
        and code not in "±×°µ·+()[]*"
        and not (span.stop - span.first > 1 and code in "fil")
    )


def _place_accent(letters: list[str], inked: list[int], glyph: int, edges: Sequence[float]) -> None:
    """Join an accent that is drawn as a glyph of its own to the letter under it."""
    index = inked[glyph]
    left, top, right, bottom = edges[4 * glyph : 4 * glyph + 4]
    # PDFium may put an accent anywhere in its line.
    for neighbour in (glyph + 1, *range(glyph - 1, glyph - 100, -1)):
        if not 0 <= neighbour < len(inked) or not letters[base := inked[neighbour]].isalpha():
            continue
        x0, y1, x1, y0 = edges[4 * neighbour : 4 * neighbour + 4]
        if x0 < (left + right) / 2 < x1 and y0 < top and bottom < y1:
            joined = unicodedata.normalize("NFC", letters[base].replace("ı", "i") + _ACCENTS[letters[index]])
            letters[index], letters[base] = _DROPPED, joined[0]
            # PDFium takes the step back to the accent, or on from it, for a space.
            if abs(neighbour - glyph) == 1:
                low, high = sorted((index, base))
                letters[low + 1 : high] = _DROPPED * (high - low - 1)
            return
    if letters[index] == "˚":
        letters[index] = "°"


def tidy(text: str) -> str:
    """Single spaces, and plain letters for ligatures and mathematical alphabets."""
    if not text.isascii() and _UNTIDY.search(text):
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_PLAIN)
        text = _COMPATIBLE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    if "  " in text or not text.isprintable():
        text = _SPACES.sub(" ", text)
    return text.strip()
