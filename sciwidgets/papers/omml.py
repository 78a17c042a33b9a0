"""Word's equations (Office MathML) as marked text."""

from __future__ import annotations

import re

from sciwidgets.papers import formulas
from sciwidgets.papers.inline import BREAK
from sciwidgets.papers.xmltree import Element, attribute

_SIGN = re.compile("[=<>±×≤≥≈]")


def omml(element: Element | None) -> str:
    if element is None or element.tag.endswith("Pr") or element.tag in ("del", "moveFrom", "phant"):
        return ""

    def part(tag: str) -> str:
        return omml(element.find(tag))

    def setting(name: str, default: str) -> str:
        given = element.find(f"{element.tag}Pr/{name}")
        return default if given is None else attribute(given, "val")

    match element.tag:
        case "t":
            return _SIGN.sub(r" \g<0> ", element.text or "")
        case "sSup" | "sSub" | "sSubSup":
            return formulas.scripted(part("e"), part("sub"), part("sup"))
        case "sPre":
            return " " + formulas.scripted("", part("sub"), part("sup")) + part("e")
        case "f":
            return formulas.fraction(part("num"), part("den"))
        case "rad":
            return formulas.root(part("e"), part("deg"))
        case "d":
            inner = setting("sepChr", "|").join(map(omml, element.iterfind("e")))
            return setting("begChr", "(") + inner + setting("endChr", ")")
        case "nary":
            return f"{formulas.scripted(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "acc" | "bar":
            return formulas.accented(part("e"), setting("chr", "^" if element.tag == "acc" else "¯"))
        case "limLow":
            return formulas.scripted(part("e"), part("lim"), "")
        case "limUpp":
            return formulas.accented(part("e"), part("lim"))
        case "func" | "mr":
            return " ".join(map(omml, element))
        case "eqArr" | "m" | "oMathPara":
            return BREAK.join(map(omml, element))
    return "".join(map(omml, element))
