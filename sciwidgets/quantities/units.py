"""The syntax of a unit: where it ends in running text, and the symbols and powers that it is made of."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from sciwidgets.errors import UnitError
from sciwidgets.quantities.notation import DASH, plain
from sciwidgets.quantities.vocabulary import (
    COUNTS,
    LENGTHS,
    PRODUCTS,
    PRODUCTS_BELOW_THE_LINE,
    SHARE,
    SYMBOLS,
    TEMPERATURES,
    Symbol,
)

MAX_UNIT_LENGTH = 100
_MAX_TERMS = 8


class Unit(NamedTuple):
    """`scale` times a product of (base, power). `basis` is what a share is of: mass, dry matter, ..."""

    terms: tuple[tuple[str, float], ...] = ()
    scale: float = 1.0
    basis: str | None = None
    log: bool = False
    unknown: str | None = None

    @property
    def base(self) -> str | None:
        """The base of a unit that is one symbol with no power."""
        return self.terms[0][0] if len(self.terms) == 1 and self.terms[0][1] == 1 else None


class _Term(NamedTuple):
    word: str
    symbol: Symbol | None
    power: float
    end: int


_LETTER = "[A-Za-zμΩÅåöℓ⊙⊕□]"
_RATIO = r"(?:w/w|v/v|w/v|v/w|m/m|m/v|wt/wt|vol/vol|wt/vol)"
_WORD = re.compile(
    rf"""(?:wt|mass|weight|vol|volume|mole?|at|atom|atomic|{_RATIO})\.?[ -]?(?:%|pct\b)
      | %(?:,?\ ?{_RATIO}\b|\ ?\({_RATIO}\)|\ ?(?:wt|vol|mol)\b(?!\ ?[-^/−])|\ by\ (?:weight|mass|volume))?
      | (?:°\ ?[CFK]|deg\.?\ [CF]|mm\ Hg|cm\ ?H2O|per\ ?(?:cent|mille|mil)|1\.73\ ?m\^?2
         | (?i:degrees?\ (?:celsius|kelvin|fahrenheit)|(?:solar|earth|jupiter)[ -](?:mass(?:es)?|radi(?:us|i))
            | solar\ luminosities|light[ -]years?|astronomical\ units?|arc[ -](?:sec|min)(?:ond|ute)?s?)
         | degrees?\ [CFK]|[MRL]\ [⊙⊕]|μ\ (?:m|g|[Ll]|M|mol|s|B)
        )(?![A-Za-z])
      | ′′ | '' | [°′″‰]
      | {_LETTER}{{1,30}}(?:_(?:\{{\ ?{_LETTER}{{1,9}}\}}|{_LETTER}{{1,9}}|[*⋆]))?""",
    re.VERBOSE,
)
_FILLER = str.maketrans("", "", " .,-(){}")
_MAGNITUDE = r"(?:[13]/2|[012]\.5|[1-9])"
_POWER = re.compile(
    rf"""\ ?(?:\^|\*\*)(?: [{{(]\ ?(?P<braced>(?:{DASH}|\+)?\ ?{_MAGNITUDE})\ ?[}})]
                         | (?P<raised>{DASH}?{_MAGNITUDE})(?!\d|[,–-]\d) | (?P<cited>{DASH}[1-4])(?=[,–-]\d))
      | (?P<flat>{DASH}\ ?(?:1/2|[1-4])|\ {DASH}[1-3]|\ −\ [1-3]|1/2|0\.5|[2-4])(?![.,]?\d)
      | (?P<glued>−[1-3])(?=\d{{1,2}}\b(?!\.\d))
      | (?P<spaced>\ [23])(?![.,]?\d|\ ?[-–×%]|\w)""",
    re.VERBOSE,
)
_JOINT = re.compile(r"(?P<over>\ ?/\ ?|\ per\ )\(?|(?P<times>\ ?[·*]\ ?|[.•×-](?=[A-Za-zμ]))|[ ~]\(?|")
_OPENING = re.compile(r"(?P<log>log(?:10|_10|_\{10\})?\ ?)?(?P<over>/\ ?|per\ (?!cent\b|mil))?")
_ROOT = re.compile(r"(?P<square>square |sq\.? )|(?P<cubic>cubic )|(?P<root>√)")
_AMOUNT = re.compile(r"(?!1\.73)(?:10\^(?P<decade>\d)|(?P<count>[1-9]\d{0,2}(?:,?000){0,2})) ?")
_SUBSTANCE = re.compile(
    r"""\ (?:of\ )?(?:
        [A-Z][A-Za-z0-9]{0,7}(?:[-_]?(?:eq|[A-Z])\b)?
      | (?:[A-Za-z]{3,15}\ ){0,2}(?:equivalents?|eq\.?)(?:\ \([A-Z]{2,4}\))?
      | (?!(?:and|or|the|with|for|in|at|to)\b)[a-z]{3,15}(?=/|\ per\ )
    )(?=\ ?/|\ per\ |[ ·.][A-Za-zμ]{1,4}\ ?\^?\{?[-−–]\ ?[1-3](?!\d))""",
    re.VERBOSE,
)
_BASIS = re.compile(
    r""",?\ (?:of\ )?(?:(?P<dry>DW|DM|dw|d\.w\.|dry\ (?:weight|matter|mass|wt))
                     | (?P<fresh>FW|FM|fw|ww|f\.w\.|(?:fresh|wet)\ (?:weight|matter|mass|wt))
                     | (?P<body>BW|bw|b\.w\.|body\ (?:weight|mass|wt))
                     | (?P<protein>protein) | (?P<extract>extract) | (?P<creatinine>creatinine)
                     | (?P<oil>oil) | (?P<tissue>tissue) | (?P<soil>soil))(?!\w)""",
    re.VERBOSE,
)
_LEADING_FACTOR = re.compile(r"(?:[×x] ?)?(?:10\^\{?|1e)(?P<decade>[-−+]?\d{1,2})(?!\d)\}? ?[*·]? ?|1(?=/)")
# Alone these are words, elements or labels: "5 a", "3 Mg". With a power or after a slash they are units.
_ONLY_IN_COMPOUNDS = frozenset(("a", "Mg", "Tg", "Pg", "Gg", "sq", "dec", "cd", "ME", "RE", "second"))
_RUN_TOGETHER = {"Ωcm": "Ω", "Ωm": "Ω", "Pas": "Pa", "mPas": "mPa", "Nm": "N", "kNm": "kN", "Vs": "V"}
_PROSE = frozenset(
    ("and", "or", "to", "in", "at", "of", "for", "with", "on", "by", "the", "from", "is", "as")
)
# A length or mass in terms of the object's own, such as "3 R_p": no plain number, and no known unit.
_OWN_SCALE = re.compile(r"[RMr]_\S+|R[pse]")
_FRACTIONS = {"1/2": 0.5, "3/2": 1.5}


def scan_unit(text: str, start: int) -> tuple[Unit, int] | None:
    """The unit that begins at `start` in plain text, and its end.

    A unit that is known only in part ("mg/widget") is read whole and marked unknown, so that its first
    symbol is never taken for all of it.
    """
    opening = _OPENING.match(text, start)
    assert opening
    parts: list[_Term] = []
    position, dividing, scale, basis = opening.end(), bool(opening["over"]), 1.0, None
    end, joint, depth = start, "over" if dividing else "start", 0
    while len(parts) < _MAX_TERMS:
        amount = _AMOUNT.match(text, position) if joint == "over" else None
        if amount and not parts and amount["count"] and not amount["count"].endswith("00"):
            break  # "2/3 h" is a fraction, unlike "2/100 mL".
        terms = _read_terms(text, amount.end() if amount else position, parts)
        if not terms or not _belongs(text, terms, joint, parts, dividing or depth > 0):
            break
        if amount:
            scale /= (
                10.0 ** int(amount["decade"]) if amount["decade"] else int(amount["count"].replace(",", ""))
            )
        parts += (term._replace(power=-abs(term.power)) if dividing else term for term in terms)
        end = terms[-1].end
        if depth and text.startswith(")", end):
            end, depth = end + 1, 0
            if power := _POWER.match(text, end):
                end, parts = power.end(), [*parts, _Term(power[0], None, 1, end)]
        if len(parts) > 1 and (matter := _BASIS.match(text, end)):
            end, basis = matter.end(), matter.lastgroup
        elif not dividing and (substance := _substance(text, parts[-1])):
            end, parts = substance.end, [*parts, substance]
        following = _JOINT.match(text, end)
        assert following
        position, joint = following.end(), following.lastgroup or "space"
        if following[0].endswith("("):
            if joint != "over":
                break
            depth = 1
        dividing = dividing or joint == "over"
    return (_assemble(parts, scale, basis, bool(opening["log"])), end) if parts else None


@lru_cache(maxsize=4096)
def parse_unit(written: str) -> Unit | None:
    """The unit that a whole string spells, or None. The empty string is a plain number."""
    if len(written) > MAX_UNIT_LENGTH:
        return None
    text = " ".join(plain(written).split())
    factor = _LEADING_FACTOR.match(text)
    text = text[factor.end() :] if factor else text
    found = (Unit(), 0) if not text else scan_unit(text, 0)
    if not found or text[found[1] :] not in ("", "."):
        return None
    decade = int(factor["decade"].replace("−", "-")) if factor and factor["decade"] else 0
    return found[0]._replace(scale=found[0].scale * 10.0**decade)


def check_unit(unit: str) -> None:
    """Raise a `UnitError`, with the nearest known spelling, unless values can be converted to `unit`."""
    parsed = parse_unit(unit)
    if parsed and not parsed.unknown:
        return
    shown = unit[:MAX_UNIT_LENGTH]
    guess = re.sub(rf"{_LETTER}+", lambda word: _nearest(word[0]), shown)
    if (parsed := parse_unit(guess)) and not parsed.unknown:
        raise UnitError(f"Unknown unit {shown!r}. Did you mean {guess!r}?")
    raise UnitError(f"Unknown unit {shown!r}. Write units like kpc, mS/cm, mAh g^-1, °C or wt%.")


def _nearest(word: str) -> str:
    from difflib import get_close_matches

    if word in SYMBOLS:
        return word
    same_letters = [known for known in SYMBOLS if known.lower() == word.lower()]
    return (same_letters or get_close_matches(word, SYMBOLS, n=1, cutoff=0.65) or [word])[0]


def _lookup(word: str) -> Symbol | None:
    if symbol := SYMBOLS.get(word):
        return symbol
    bare = word.translate(_FILLER)
    return SYMBOLS.get(bare) or (SYMBOLS.get(bare.lower()) if len(bare) > 3 else None)


def _read_terms(text: str, start: int, before: list[_Term]) -> list[_Term]:
    """One word with its power: one term, or two where the space between them was lost (`mWcm−2`)."""
    root = _ROOT.match(text, start)
    match = _WORD.match(text, root.end() if root else start)
    if not match:
        return []
    word, end, symbol = match[0], match.end(), _lookup(match[0])
    if root:
        power = {"square": 2, "cubic": 3, "root": 0.5}[root.lastgroup or ""]
        return [_Term(word, symbol, power, end)] if symbol else []
    power, end = _read_power(text, match, symbol, bool(before))
    head = _RUN_TOGETHER.get(word)
    if (word == "ms" and power < 0 and not before) or (word == "mK" and before and before[0].word == "W"):
        head = "m"
    elif not symbol and not head and power != 1:
        heads = (word[:size] for size in range(len(word) - 1, 0, -1))
        head = next((head for head in heads if head in SYMBOLS and word[len(head) :] in SYMBOLS), None)
    if head:
        tail = word[len(head) :]
        return [_Term(head, SYMBOLS[head], 1, end), _Term(tail, SYMBOLS[tail], power, end)]
    if text[end : end + 1].isalpha() and power == 1 and word[-1].isalpha():
        return []
    if power == 1 and text[end : end + 1].isdecimal() and not _takes_glued_citation(word, symbol):
        symbol = None
    return [_Term(word, symbol, power, end)]


def _takes_glued_citation(word: str, symbol: Symbol | None) -> bool:
    """`570 °C14` is a temperature and a reference, but `2 N2` is no force and `5 cm25` may be an area."""
    return symbol is not None and symbol.base not in LENGTHS and not (len(word) == 1 and word.isalpha())


def _read_power(text: str, word: re.Match[str], symbol: Symbol | None, compound: bool) -> tuple[float, int]:
    """A raised number is a power where a unit can have that power. Otherwise it is a citation: `K^12`."""
    match = _POWER.match(text, word.end())
    if not match or (symbol and symbol.base == SHARE):
        return 1, word.end()
    kind = match.lastgroup or ""
    digits = match[kind].lstrip(" +-−–")
    power = _FRACTIONS.get(digits) or float(digits)
    if re.search(DASH, match[kind]):
        # "1 mm-2 mm" is a range.
        repeated = kind == "flat" and re.match(rf" ?{re.escape(word[0])}\b", text[match.end() :][:40])
        return (1, word.end()) if repeated else (-power, match.end())
    base = symbol.base if symbol else None
    if kind == "spaced":
        fits = base == "meter"
    elif base in LENGTHS or (base is None and word[0].endswith("m")):
        fits = power in (0.5, 1.5, 2, 3, 4)
    elif kind == "flat" and word[0].isupper() and len(word[0]) == 1:
        fits = False
    else:
        fits = power in (0.5, 1.5, 2) and base is not None and (compound or base not in TEMPERATURES)
    return (power, match.end()) if fits else (1, word.end())


def _belongs(text: str, terms: list[_Term], joint: str, before: list[_Term], dividing: bool) -> bool:
    """Whether a word continues the unit, or the sentence."""
    word, symbol, power, end = terms[-1]
    if joint == "over":
        return bool(before) or (
            symbol is not None and not (word.isupper() and len(word) == 1 and word not in "LK")
        )
    if joint == "start":
        if symbol and (word not in _ONLY_IN_COMPOUNDS or power < 0):
            # "L-arginine", "N-doped" and "K+" begin with no unit.
            return not (
                word.isupper() and len(word) == 1 and re.match(r"\+(?![\d/])|-[a-z]{4}", text[end:][:5])
            )
        return bool(_OWN_SCALE.fullmatch(word)) or (
            len(word) > 1 and word not in _PROSE and _is_divided(text, end)
        )
    if symbol is None:
        return power < 0 and word.islower() and text[end - 2] in "^−" and len(word) > 1
    if power < 0 or len(terms) > 1:
        return True
    previous = before[-1].symbol
    if previous and previous.base == SHARE:
        return False
    if word in _ONLY_IN_COMPOUNDS or symbol.base in COUNTS:
        return _is_divided(text, end)
    if power != 1 or (joint == "times" and text[before[-1].end] not in ".-"):
        return True
    pair = (previous.base if previous else None, symbol.base)
    if pair in PRODUCTS or (dividing and pair in PRODUCTS_BELOW_THE_LINE):
        return True
    return _is_divided(text, end)


def _is_divided(text: str, end: int) -> bool:
    """Whether a known unit follows, after a slash or with a negative power."""
    joint = _JOINT.match(text, end)
    assert joint
    amount = _AMOUNT.match(text, joint.end()) if joint["over"] else None
    word = _WORD.match(text, amount.end() if amount else joint.end())
    if not word or not (symbol := _lookup(word[0])):
        return False
    return bool(joint["over"]) or _read_power(text, word, symbol, True)[0] < 0


def _substance(text: str, term: _Term) -> _Term | None:
    """What an amount is of, in the middle of a unit: the GAE of `mg GAE/g`, the C of `g C m^-2`."""
    if not term.symbol or term.symbol.base not in ("gram", "mole", "metric_ton", "liter", "molar"):
        return None
    match = _SUBSTANCE.match(text, term.end) if term.power == 1 else None
    if not match:
        return None
    name = match[0].strip().removeprefix("of ")
    return _Term(name, Symbol(f"#{name}"), 1, match.end())


def _assemble(parts: list[_Term], scale: float, basis: str | None, log: bool) -> Unit:
    terms, unknown = [], None
    for word, symbol, power, _ in parts:
        terms.append((symbol.base if symbol else f"#{word}", power))
        if symbol:
            scale *= symbol.scale**power
            basis = basis or symbol.basis
        else:
            unknown = unknown or word
    return Unit(tuple(sorted(terms)), scale, basis, log, unknown)
