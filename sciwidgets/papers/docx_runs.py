"""The text of a Word paragraph, as it reads with all tracked changes accepted."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from sciwidgets.papers.inline import BREAK, IMAGE, cited, lowered, raised
from sciwidgets.papers.omml import omml
from sciwidgets.papers.xmltree import Element, attribute

# In the Symbol font, "mm" may well be μm.
_SYMBOL_FONT = str.maketrans(
    string.ascii_letters + "-~@\xa2\xa3\xa5\xae\xb2\xb3\xb4\xb7\xb8\xb9\xba\xbb\xc5\xd7",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ−∼≅′≤∞→″≥×•÷≠≡≈⊕·",
)
_PRIVATE_SYMBOL = re.compile("[\uf020-\uf0ff]")
_UNDERLINED = {"+": "±", "<": "≤", ">": "≥"}
_TELLING = frozenset(("vanish", "strike", "dstrike", "u", "vertAlign", "position"))
_CHARACTERS = {"tab": " ", "ptab": " ", "br": BREAK, "cr": BREAK, "noBreakHyphen": "-"}
_WRITERS = {"superscript": raised, "subscript": lowered, "citation": cited}
_CITATION_FIELD = re.compile(r"CITE|CITATION|_ENREF_")
REMOVED = ("del", "moveFrom")


class RunReader:
    def __init__(self, styles: dict[str, Element]) -> None:
        self._styles = styles
        # Text boxes and the ids of footnotes met since these were last emptied.
        self.boxes: list[Element] = []
        self.footnotes: list[tuple[str, str]] = []
        # The instruction of each open field, such as a reference manager's citation.
        self._fields: list[str] = []

    def marked(self, paragraph: Element) -> str:
        # Word splits runs anywhere, also within an exponent.
        runs = groupby((run for run in self._runs(paragraph) if run[1]), key=itemgetter(0))
        return "".join(_WRITERS.get(place, str)("".join(text for _, text in group)) for place, group in runs)

    def _runs(self, parent: Element) -> Iterator[tuple[str, str]]:
        for child in parent:
            if child.tag == "r":
                yield self._run(child)
            elif child.tag in ("oMath", "oMathPara"):
                yield "", omml(child)
            elif child.tag not in (*REMOVED, "pPr", "sdtPr", "Fallback"):
                yield from self._runs(child)

    def _run(self, run: Element) -> tuple[str, str]:
        looks = self._looks(run)
        text = "".join([self._content(child, looks) for child in run if child.tag != "rPr"])
        if _TELLING.isdisjoint(looks):
            return "", text
        if any(is_on(looks.get(name)) for name in ("vanish", "strike", "dstrike")):
            return "", ""
        if is_on(looks.get("u")):
            text = _UNDERLINED.get(text.strip(), text)
        place = attribute(looks.get("vertAlign"), "val")
        if not place and re.fullmatch(r"-?(?:[4-9]|\d\d)", offset := attribute(looks.get("position"), "val")):
            place = (
                "" if IMAGE in text or len(text) > 8 else "subscript" if offset[0] == "-" else "superscript"
            )
        if place == "superscript" and any(map(_CITATION_FIELD.search, self._fields[-3:])):
            place = "citation"
        return place if place in _WRITERS else "", text

    def _looks(self, run: Element) -> dict[str, Element]:
        if not len(run) or run[0].tag != "rPr":
            return {}
        looks = {setting.tag: setting for setting in run[0]}
        if (style := self._styles.get(attribute(looks.get("rStyle"), "val"))) is not None:
            return {setting.tag: setting for setting in style.iterfind("rPr/*")} | looks
        return looks

    def _content(self, element: Element, looks: dict[str, Element]) -> str:
        match element.tag:
            case "t":
                text = element.text or ""
                if attribute(looks.get("rFonts"), "ascii") == "Symbol":
                    text = text.translate(_SYMBOL_FONT)
                return (
                    text
                    if text.isascii()
                    else _PRIVATE_SYMBOL.sub(lambda found: _symbol(ord(found[0])), text)
                )
            case "sym":
                code = attribute(element, "char")
                known = attribute(element, "font") == "Symbol" and re.fullmatch("[0-9A-Fa-f]{2,4}", code)
                return _symbol(int(code, 16)) if known else "□"
            case "fldChar" if attribute(element, "fldCharType") == "begin":
                self._fields.append("")
            case "fldChar" if attribute(element, "fldCharType") == "end":
                del self._fields[-1:]
            case "instrText" if self._fields:
                self._fields[-1] = (self._fields[-1] + (element.text or ""))[:200]
            case "footnoteReference" | "endnoteReference":
                self.footnotes.append((element.tag.removesuffix("Reference"), attribute(element, "id")))
            case "AlternateContent":
                return "".join(self._content(child, looks) for child in element.iterfind("Choice[1]/*"))
            case "drawing" | "pict" | "object":
                boxes = [box for box in element.iter("txbxContent") if _is_outermost(box, element)]
                self.boxes += boxes
                return "" if boxes else f" {IMAGE} "
        return _CHARACTERS.get(element.tag, "")


def _is_outermost(box: Element, drawing: Element) -> bool:
    return next(box.iterancestors("drawing", "pict", "object")) is drawing


def is_on(setting: Element | None) -> bool:
    return setting is not None and attribute(setting, "val") not in ("0", "false", "off", "none")


def _symbol(code: int) -> str:
    return chr(max(code & 0xFF, 0x20)).translate(_SYMBOL_FONT)
