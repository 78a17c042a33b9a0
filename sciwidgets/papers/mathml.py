"""Presentation MathML as marked text."""

from __future__ import annotations

from sciwidgets.papers import formulas
from sciwidgets.papers.inline import BREAK, THIN_SPACE
from sciwidgets.papers.xmltree import Element

_HIDDEN = {"annotation", "annotation-xml", "mphantom", "none", "mprescripts"}
_INVISIBLE_OPERATORS = {"\u2061", "\u2062", "\u2063", "\u2064"}


def mathml(element: Element) -> str:
    tag = element.tag
    if tag in _HIDDEN:
        return ""
    if tag == "mspace":
        return "" if element.get("width", "").startswith(("-", "negative")) else THIN_SPACE
    if tag in ("mi", "mn", "mtext", "ms", "mo"):
        return _token(element)
    parts = [mathml(child) for child in element]
    first, second, third = [*parts, "", "", ""][:3]
    match tag:
        case "semantics" | "maction":
            return first
        case "msup":
            return formulas.scripted(first, "", second)
        case "munder" if first.strip() in ("<", ">"):
            return formulas.accented(first, second)
        case "msub" | "munder":
            return formulas.scripted(first, second, "")
        case "msubsup" | "munderover":
            return formulas.scripted(first, second, third)
        case "mover":
            return formulas.accented(first, second)
        case "mmultiscripts":
            return _multiscripts(element, parts)
        case "mfrac":
            return formulas.fraction(first, second)
        case "msqrt":
            return formulas.root("".join(parts))
        case "mroot":
            return formulas.root(first, second)
        case "mfenced":
            separator = element.get("separators", ",").strip()[:1]
            return (
                element.get("open", "(")
                + (separator and f"{separator} ").join(parts)
                + element.get("close", ")")
            )
        case "mtable":
            return BREAK.join(parts)
        case "mtr" | "mlabeledtr":
            return " ".join(parts[tag == "mlabeledtr" :])
    return "".join(parts) if parts else (element.text or "").strip()


def _token(element: Element) -> str:
    text = "".join(map(str, element.itertext()))
    if element.tag == "mtext":
        return text
    text = text.strip(" \n\t\r")
    if text in _INVISIBLE_OPERATORS:
        # "k" times "m" is the unit km, set letter by letter; "km" times "s" is two units.
        sides = (element.getprevious(), element.getnext())
        letters = all(side is not None and _is_letter(side) for side in sides)
        return "" if letters else " "
    return formulas.operator(text) if element.tag == "mo" else text


def _is_letter(element: Element) -> bool:
    text = "".join(map(str, (element[0] if len(element) else element).itertext())).strip()
    return len(text) == 1 and text.isalpha()


def _multiscripts(element: Element, parts: list[str]) -> str:
    tags = [child.tag for child in element]
    split = tags.index("mprescripts") if "mprescripts" in tags else len(tags)
    before, after = parts[split + 1 :], parts[1:split]
    leading = " " + formulas.scripted("", "".join(before[::2]), "".join(before[1::2])) if before else ""
    return leading + formulas.scripted("".join(parts[:1]), "".join(after[::2]), "".join(after[1::2]))
