"""One word of a unit with its power: `cm^-1`, `cm−1`, `m 3`, `wt.%`, `solar masses`."""

from __future__ import annotations

import re
from typing import NamedTuple

from sciwidgets.quantities.notation import DASH
from sciwidgets.quantities.vocabulary import LENGTHS, SHARE, SYMBOLS, TEMPERATURES, TIMES, Symbol


class Term(NamedTuple):
    """`symbol` is None for a word that is no known unit."""

    word: str
    symbol: Symbol | None
    power: float
    end: int


LETTER = "[A-Za-zμΩÅåöℓ⊙⊕□]"
_RATIO = r"(?:w/w|v/v|w/v|v/w|m/m|m/v|wt/wt|vol/vol|wt/vol)"
_WORD = re.compile(
    rf"""(?:wt|mass|weight|vol|volume|mole?|at|atom|atomic|{_RATIO})\.?[ -]?(?:%|pct\b)
      | %(?:,?\ ?{_RATIO}\b|\ ?\({_RATIO}\)|\ ?(?:wt|vol|mol)\b(?!\ ?[-^/−])|\ by\ (?:weight|mass|volume))?
      | (?:°\ ?[CFK]|°c|deg\.?\ [CF]|mm\ Hg|cm\ ?H2O|per\ ?(?:cent|mille|mil)|1\.73\ ?m\^?2
         | (?i:degrees?\ (?:celsius|kelvin|fahrenheit)|(?:solar|earth|jupiter)[ -](?:mass(?:es)?|radi(?:us|i))
            | solar\ luminosities|light[ -]years?|astronomical\ units?|arc[ -](?:sec|min)(?:ond|ute)?s?)
         | [×x]\ ?g|degrees?\ [CFK]|[MRL]\ [⊙⊕]|μ\ (?:m|g|[Ll]|M|mol|s|B)
        )(?![A-Za-z])
      | HV_?\d{{1,3}}(?:\.\d{{1,3}})? | ′′ | '' | [°′″‰]
      | {LETTER}{{1,30}}(?:_(?:\{{\ ?{LETTER}{{1,9}}\}}|{LETTER}{{1,9}}|[*⋆]))?""",
    re.VERBOSE,
)
_FILLER = str.maketrans("", "", " .,-(){}")
_MAGNITUDE = r"(?:[13]/2|[012]\.5|[1-4])"
_POWER = re.compile(
    rf"""\ ?(?:\^|\*\*)(?: [{{(]\ ?(?P<braced>(?:{DASH}|\+)?\ ?{_MAGNITUDE})\ ?[}})]
                         | (?P<raised>{DASH}{_MAGNITUDE}(?!\d)|{_MAGNITUDE}(?![,–-]?\d)))
      | (?P<flat>{DASH}\ ?(?:1/2|[1-4])|\ {DASH}[1-3]|\ −\ [1-3]|1/2|0\.5|[2-4])(?![.,]?\d)
      | (?P<cited>−[1-3])(?=\d\d?\b(?!\.\d))
      | (?P<spaced>\ [23])(?![.,]?\d|\ ?[-–×%]|\w|\ [a-z]{{3,12}}s\b)""",
    re.VERBOSE,
)
_FRACTIONS = {"1/2": 0.5, "3/2": 1.5}
_ROOT = re.compile(r"(?P<square>square |sq\.? )|(?P<cubic>cubic )|(?P<root>√)")
_ROOT_POWERS = {"square": 2, "cubic": 3, "root": 0.5}
# Products that are commonly written without a space, and their first factor.
_RUN_TOGETHER = {
    **{word: word[:-2] for word in ("Ωcm", "μΩcm", "mΩcm", "kΩcm", "MΩcm")},
    **{word: word[:-1] for word in ("Ωm", "Pas", "mPas", "Nm", "kNm", "Vs", "molK", "kgK")},
}


def read_terms(text: str, start: int, previous: Term | None) -> list[Term]:
    """One term, or two where the space between them was lost (`mWcm−2`)."""
    root = _ROOT.match(text, start)
    match = _WORD.match(text, root.end() if root else start)
    if not match:
        return []
    word, symbol = match[0], _lookup(match[0])
    if root:
        return [Term(word, symbol, _ROOT_POWERS[root.lastgroup or ""], match.end())] if symbol else []
    power, end = read_exponent(text, match.end(), symbol.base if symbol else _guessed_base(word), previous)
    if head := _first_of_two(word, symbol, power, previous):
        tail = word[len(head) :]
        return [Term(head, SYMBOLS[head], 1, end), Term(tail, SYMBOLS[tail], power, end)]
    following = text[end : end + 1]
    if power == 1 and following.isalpha() and word[-1].isalpha():
        return []
    # "570 °C14" is a temperature and a reference, but "2 N2" is no force and "5 cm25" may be an area.
    if power == 1 and following.isdecimal() and symbol and (symbol.base in LENGTHS or is_letter(word)):
        symbol = None
    return [Term(word, symbol, power, end)]


def read_exponent(text: str, start: int, base: str | None, previous: Term | None) -> tuple[float, int]:
    """A raised number is a power where a unit can have that power. Otherwise it is a citation: `K^12`."""
    match = _POWER.match(text, start)
    if not match or base == SHARE:
        return 1, start
    kind = match.lastgroup or ""
    digits = match[kind].lstrip(" +-−–")
    power = _FRACTIONS.get(digits) or float(digits)
    if re.search(DASH, match[kind]):
        if kind == "flat" and previous is None and _ends_a_range(text, match.end(), base):
            return 1, start
        return -power, match.end()
    if kind == "spaced":
        fits = base == "meter"
    elif base in LENGTHS:
        fits = power in (0.5, 1.5, 2, 3, 4)
    elif base is None or (kind == "flat" and text[start - 1].isupper() and not text[start - 2].isalpha()):
        fits = False
    else:
        fits = power in (0.5, 1.5, 2) and (previous is not None or base not in TEMPERATURES)
    return (power, match.end()) if fits else (1, start)


def is_letter(word: str) -> bool:
    return len(word) == 1 and word.isascii() and word.isalpha()


def _lookup(word: str) -> Symbol | None:
    if symbol := SYMBOLS.get(word):
        return symbol
    # The load of a hardness test, as in HV0.5, does not change its unit.
    bare = "HV" if re.match(r"HV_?\d", word) else word.translate(_FILLER)
    return SYMBOLS.get(bare) or (SYMBOLS.get(bare.lower()) if len(bare) > 3 else None)


def _guessed_base(word: str) -> str | None:
    """What the end of an unknown word, such as `Ωcm`, says about the powers that it may take."""
    return "meter" if word.endswith("m") and not word.islower() else None


def _first_of_two(word: str, symbol: Symbol | None, power: float, previous: Term | None) -> str | None:
    # Metres a second and watts a metre-kelvin are far commoner than what these spell.
    if (word == "ms" and power < 0 and not previous) or (word == "mK" and previous and previous.word == "W"):
        return "m"
    if symbol or power == 1:
        return _RUN_TOGETHER.get(word)
    heads = (word[:size] for size in range(len(word) - 1, 0, -1))
    return next((head for head in heads if head in SYMBOLS and word[len(head) :] in SYMBOLS), None)


def _ends_a_range(text: str, position: int, base: str | None) -> bool:
    """The 2 of `500 nm–2 μm` is followed by a unit of the same kind, so it is no power."""
    word = _WORD.match(text, position + text.startswith(" ", position))
    symbol = _lookup(word[0]) if word else None
    if not word or not symbol or _POWER.match(text, word.end()):
        return False
    return symbol.base == base or (symbol.base in TIMES and base in TIMES and word[0] != "a")
