"""How the parts of a formula are written on one line, whatever markup they came from."""

from __future__ import annotations

import re

from sciwidgets.papers.inline import GAP, lowered, raised

_SPACED = frozenset("±∓×=<>≤≥≈∼≃≅≲≳≪≫≠≡∝→⩽⩾")
_SIMPLE = re.compile(r"(?:[\w.′⊙⊕]|[\x01\x02][^\x05]*\x05)*|\([^()]*\)")
_OVERLAID = re.compile(r"∼\s{0,9}[<>]|[<>]\s{0,9}∼")
_ACCENTS = {
    "¯": "\u0304",
    "‾": "\u0304",
    "―": "\u0304",
    "^": "\u0302",
    "ˆ": "\u0302",
    "~": "\u0303",
    "˜": "\u0303",
}
_ACCENTS |= {"˙": "\u0307", ".": "\u0307", "¨": "\u0308", "→": "\u20d7", "˚": "\u030a", "∘": "\u030a"}


def operator(sign: str) -> str:
    return f" {sign} " if sign in _SPACED else sign


def fraction(above: str, below: str) -> str:
    if above.strip().startswith("+") and below.strip().startswith(("-", "−")):
        # Errors, stacked with no rule between them.
        return scripted("", below, above)
    # The gap keeps 1½ from becoming 11/2.
    return f"{GAP}{_grouped(above)}/{_grouped(below)}{GAP}"


def root(body: str, degree: str = "") -> str:
    return f"{' ' + raised(degree) if degree.strip() else ''}√{_grouped(body)}"


def scripted(base: str, below: str, above: str) -> str:
    return base.rstrip() + lowered(script(below)) + raised(script(above))


def script(text: str) -> str:
    """Spaces in a formula's scripts are only typesetting."""
    return re.sub(r"(?<![A-Za-z]) | (?![A-Za-z])", "", " ".join(text.split()))


def accented(base: str, accent: str) -> str:
    """A mark above a symbol; anything else above it, such as the end of a sum, is raised."""
    accent = accent.strip()
    if base.strip() in ("<", ">") and accent in ("~", "∼"):
        return operator("≲" if base.strip() == "<" else "≳")
    if accent in _ACCENTS or (len(accent) == 1 and "\u0300" <= accent <= "\u036f"):
        return base.rstrip() + _ACCENTS.get(accent, accent)
    return scripted(base, "", accent)


def overlaid(text: str) -> str:
    """Older papers build ≲ and ≳ by printing one sign over the other."""
    return _OVERLAID.sub(lambda signs: "≲" if "<" in signs[0] else "≳", text) if "∼" in text else text


def _grouped(text: str) -> str:
    text = text.strip(f" {GAP}")
    return text if _SIMPLE.fullmatch(text) else f"({text})"
