"""LaTeX and Unicode variants rewritten to the one spelling that the grammar reads."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right

DASH = "[-−–]"

_SPELLINGS = {
    " ": "\t\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f",
    "": "$\u200b\u2060\u2061\u2062\u00ad\ufeff",
    "-": "‐‑‒－",
    "μ": "\u00b5",
    "Ω": "\u2126",
    "Å": "\u212b",
    "K": "\u212a",
    "°": "º˚◦∘",
    "°C": "℃",
    "°F": "℉",
    "%": "％",
    "⊙": "☉ʘ",
    "⊕": "🜨♁",
    "·": "∙⋅",
    "×": "✕⨯",
    "~": "∼～˜",
    "≤": "⩽≦",
    "≥": "⩾≧",
    "<": "＜˂",
    ">": "＞˃",
    "/": "⁄∕",
}
_COMMANDS = {
    " ": "quad qquad thinspace",
    "": "rm mathrm text textrm mathit it bf left right displaystyle",
    "±": "pm textpm",
    "×": "times",
    "·": "cdot",
    "~": "sim approx simeq",
    "≤": "le leq leqslant lesssim la",
    "≥": "ge geq geqslant gtrsim ga",
    "<": "lt ll",
    ">": "gt gg",
    "°": "circ deg degr degree arcdeg textdegree",
    "″": "arcsec",
    "′": "arcmin prime",
    "μ": "mu upmu textmu",
    "μm": "micron",
    "Ω": "Omega ohm",
    "Å": "AA angstrom",
    "⊙": "odot sun",
    "⊕": "oplus earth",
    "*": "star ast",
    "M_⊙": "Msun msun Msol",
    "R_⊙": "Rsun rsun",
    "L_⊙": "Lsun lsun",
    "log ": "log",
    "…": "nodata ldots dots cdots",
}
_PLAIN = {
    **{variant: plain for plain, variants in _SPELLINGS.items() for variant in variants},
    **{f"\\{name}": plain for plain, names in _COMMANDS.items() for name in names.split()},
    **dict.fromkeys(("\\,", "\\;", "\\:", "\\ "), " "),
    **dict.fromkeys(("\\!", "\\(", "\\)", "{}"), ""),
    **dict.fromkeys(("+/-", "+/−", "+/–", "+-", "+−"), "±"),
    "\\%": "%",
    "{,}": ",",
}
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵃᵇᶜᵈᵉᶠᵍʰ", "0123456789+-abcdefgh")
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉₊₋", "0123456789+-")
_GROUP = r"(?:[^{}]|\{[^{}]{0,40}\}){0,80}"
_VARIANT = re.compile(
    rf"""(?=[\\{{^+.⁰¹²³⁴-⁻ᵃᵇᶜᵈᵉᶠᵍʰ₀-₋{"".join(_SPELLINGS.values())}])(?:
        (?P<raised>[⁰¹²³⁴-⁻ᵃᵇᶜᵈᵉᶠᵍʰ]+(?:[.·˙,][⁰¹²³⁴-⁹]+)*)
      | (?P<lowered>[₀-₋]+(?:\.[₀-₉]+)?)
      | (?P<degree>\^(?:\\circ|\{{\\circ\}}|[°∘◦]|o(?=\ ?C\b)))
      | \\(?:math(?:rm|it|bf)|text(?:rm|it|bf)?|mbox|ensuremath)\{{(?P<wrapped>{_GROUP})\}}
      | \{{\\(?:rm|it|bf)\ ?(?P<switched>{_GROUP})\}}
      | (?<![_^}}A-Za-z])\{{(?P<number>[-−]?\d[\d.]{{0,20}})\}}
      | (?<=\d)(?P<thin>[\u2009\u202f\u200a\u2006]|\\,)(?=\d{{3}}(?!\d))
      | (?<=\d)\.(?P<arc>[″′°]\d{{1,6}})
      | (?P<command>\\[A-Za-z]+)\ ?
      | \\[,;:!%()\ ] | \{{,?\}} | \+/{DASH} | \+[-−] | [^\\{{^+.]
    )""",
    re.VERBOSE,
)
# Commands after which a space belongs to the sentence.
_KEEPS_SPACE = frozenset(("″", "′", "Å", "μm", "⊙", "⊕", "Ω", "M_⊙", "R_⊙", "L_⊙"))


def plain(text: str) -> str:
    """`$3.2\\pm0.4$ cm⁻¹` becomes `3.2±0.4 cm^-1`."""
    return _VARIANT.sub(_respell, text)


def skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    """The position after what the pattern matches there, if anything."""
    match = pattern.match(text, position)
    return match.end() if match else position


class PlainText:
    """The plain spelling of a text, and the way back to offsets in the original."""

    def __init__(self, original: str) -> None:
        self.original = original
        self._ends = [0]
        self._shifts = [0]
        self.text = _VARIANT.sub(self._record, original)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Offsets in the original. Markup that vanished at either edge, such as `$`, is left out."""
        first = bisect_right(self._ends, start) - 1
        last = bisect_left(self._ends, end)
        if last == len(self._ends) or self._ends[last] > end:
            last -= 1
        return start + self._shifts[first], end + self._shifts[last]

    def as_written(self, start: int, end: int) -> str:
        """The original characters, unless they are a fragment of LaTeX."""
        written = self.original[slice(*self.span(start, end))]
        spelled = self.text[start:end]
        return (
            written if "\\" not in written and "$" not in written and plain(written) == spelled else spelled
        )

    def _record(self, match: re.Match[str]) -> str:
        spelling = _respell(match)
        if lost := len(match[0]) - len(spelling):
            self._shifts.append(self._shifts[-1] + lost)
            self._ends.append(match.end() - self._shifts[-1])
        return spelling


def _respell(match: re.Match[str]) -> str:
    kind = match.lastgroup
    if kind is None:
        return _PLAIN[match[0]]
    inner = match[kind]
    if kind == "command":
        spelling = _PLAIN.get(inner, match[0])
        return spelling + " " if spelling in _KEEPS_SPACE and match[0][-1] == " " else spelling
    if kind == "raised":
        raised = re.sub("[·˙]", ".", inner.translate(_RAISED))
        return f"^{raised}" if raised.removeprefix("-").isalnum() else f"^{{{raised}}}"
    if kind == "lowered":
        lowered = inner.translate(_LOWERED)
        return f"_{{{lowered}}}" if lowered[0] in "+-" else lowered
    if kind == "arc":
        return f".{inner[1:]}{inner[0]}"
    if kind == "thin":
        # Unlike an ordinary space, this one can only separate thousands.
        return "'"
    return "°" if kind == "degree" else plain(inner).replace("~", " ")
