"""The syntax of a unit: where it ends in running text, and the bases and powers that it is made of."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from sciwidgets.errors import UnitError
from sciwidgets.quantities.notation import plain
from sciwidgets.quantities.terms import LETTER, Term, is_letter, read_exponent, read_terms
from sciwidgets.quantities.vocabulary import (
    COUNTS,
    PRODUCTS,
    PRODUCTS_BELOW_THE_LINE,
    SHARE,
    SYMBOLS,
    TEMPERATURES,
    Symbol,
)

MAX_UNIT_LENGTH = 100
_MAX_TERMS = 8
_MAX_TERMS_IN_BRACKETS = 4


class Unit(NamedTuple):
    """`scale` times a product of (base, power). `basis` is what a share is of: mass, dry matter, ..."""

    terms: tuple[tuple[str, float], ...] = ()
    scale: float = 1.0
    basis: str | None = None
    log: bool = False
    unknown: bool = False
    # "Δ°C": a step on a temperature scale, which converts with no offset.
    difference: bool = False

    @property
    def base(self) -> str | None:
        """The base of a unit that is one symbol with no power."""
        return self.terms[0][0] if len(self.terms) == 1 and self.terms[0][1] == 1 else None


_JOINT = re.compile(r"(?P<over> ?/ ?| per )|(?P<times> ?[·*] ?|[•×](?=[A-Za-zμ]))|[.-](?=[A-Za-zμ])|[ ~]?")
_OPENING = re.compile(
    r"(?P<log>log(?:10|_10|_\{10\})? ?)?(?P<over>/ ?|per (?!cent\b|mil))?(?:cal\.? (?=\w+ BP))?"
)
_AMOUNT = re.compile(r"(?!1\.73)(?:10\^(?P<decade>\d)|(?P<count>[1-9]\d{0,6}(?:,000){0,2}(?:\.\d)?)) ?")
_SUBSTANCE = re.compile(
    r"""\ (?:of\ )?(?:
        [A-Z][A-Za-z0-9]{0,7}(?:[-_ ]?eq\b|-[A-Z]\b)?
      | (?:[A-Za-z]{3,15}\ ){0,2}(?:equivalents?|eq\.?)(?:\ \([A-Z]{2,4}\))?
      | (?!(?:and|the|with|for|min|day|mol)\b)[a-z]{3,15}(?=/|\ per\ )
    )(?=\ ?/|\ per\ |[ ·.](?:100\ ?)?(?:[A-Za-zμ]{1,4}|\([^()]{1,20}\))\ ?\^?\{?[-−–]\ ?[1-3](?!\d))""",
    re.VERBOSE,
)
_BASIS = re.compile(
    r"""\ (?:of\ )?(?:(?P<dry>DW|DM|dw|d\.w\.|dry\ (?:weight|matter|mass|wt))
                   | (?P<fresh>FW|FM|fw|ww|f\.w\.|(?:fresh|wet)\ (?:weight|matter|mass|wt))
                   | (?P<body>BW|bw|b\.w\.|body\ (?:weight|mass|wt))
                   | (?P<protein>protein) | (?P<extract>extract) | (?P<creatinine>creatinine)
                   | (?P<oil>oil) | (?P<tissue>tissue) | (?P<soil>soil))(?!\w)""",
    re.VERBOSE,
)
_LEADING_FACTOR = re.compile(r"(?:[×x] ?)?(?:10\^\{?|1e)(?P<decade>[-−+]?\d\d?)(?!\d)\}? ?[*·]? ?|1(?=/)")
# Alone these are words, elements or labels: "5 a", "3 Mg". With a power or after a slash they are units.
_ONLY_IN_COMPOUNDS = frozenset(("a", "Mg", "sq", "dec", "cd", "ME", "RE"))
_BEGINS_NO_UNIT = re.compile(
    r"Gram[- ]|[A-Z](?:\+(?![\d/])|-[a-z]{4}(?<!-wide|-long))|degrees? of freedom|second-"
)
_PROSE = re.compile(r"and|or|to|in|at|of|for|with|on|by|the|from|is|as")
# A length or mass in terms of the object's own, such as "3 R_p": no plain number, and no known unit.
_OWN_SCALE = re.compile(r"[RMr]_\S+|R[pse]")


def scan_unit(text: str, start: int) -> tuple[Unit, int] | None:
    """The unit that begins at `start` in plain text, and its end.

    A unit that is known only in part ("mg/widget") is read whole and marked unknown, so that its first
    symbol is never taken for all of it.
    """
    opening = _OPENING.match(text, start)
    assert opening
    scanner = _Scanner(text)
    end = scanner.read_product(opening.end(), "over" if opening["over"] else "start")
    if not scanner.terms:
        return None
    terms = sorted((t.symbol.base if t.symbol else f"#{t.word}", t.power) for t in scanner.terms)
    unknown = any(term.symbol is None for term in scanner.terms) or not 1e-99 < scanner.scale < 1e99
    return Unit(
        tuple(terms), 1.0 if unknown else scanner.scale, scanner.basis, bool(opening["log"]), unknown
    ), end


@lru_cache(maxsize=4096)
def parse_unit(written: str) -> Unit | None:
    """The unit that a whole string spells, or None. The empty string is a plain number."""
    if len(written) > MAX_UNIT_LENGTH:
        return None
    if written.startswith("Δ"):
        point = parse_unit(written[1:])
        return point._replace(difference=True) if point and point.base in TEMPERATURES else None
    text = " ".join(plain(written).split())
    factor = _LEADING_FACTOR.match(text)
    text = text[factor.end() :] if factor else text
    found = scan_unit(text, 0) if text else (Unit(), 0)
    if not found or text[found[1] :] not in ("", "."):
        return None
    decade = int(factor["decade"].replace("−", "-")) if factor and factor["decade"] else 0
    return found[0]._replace(scale=found[0].scale * 10.0**decade)


def as_difference(unit: str) -> str:
    """The unit of a change: "Δ°C" for "°C". Only those of temperature differ."""
    return f"Δ{unit}" if parse_unit(f"Δ{unit}") else unit


def check_unit(unit: str) -> None:
    """Raise a `UnitError`, with the nearest known spelling, unless values can be converted to `unit`."""
    if _is_known(unit):
        return
    shown = unit[:MAX_UNIT_LENGTH]
    guess = re.sub(rf"{LETTER}+", lambda word: _nearest(word[0]), shown)
    if guess != shown and _is_known(guess):
        raise UnitError(f"Unknown unit {shown!r}. Did you mean {guess!r}?")
    raise UnitError(f"Unknown unit {shown!r}. Write units like kpc, mS/cm, mAh g^-1, °C or wt%.")


def _is_known(written: str) -> bool:
    unit = parse_unit(written)
    return unit is not None and not unit.unknown


def _nearest(word: str) -> str:
    from difflib import get_close_matches

    if word in SYMBOLS:
        return word
    same_letters = [known for known in SYMBOLS if known.lower() == word.lower()]
    return (same_letters or get_close_matches(word, SYMBOLS, n=1, cutoff=0.65) or [word])[0]


class _Scanner:
    """Collects the terms of one unit. Everything after a slash divides, as in "J/mol K"."""

    def __init__(self, text: str, nested: bool = False) -> None:
        self.text = text
        self.nested = nested
        self.terms: list[Term] = []
        self.scale = 1.0
        self.basis: str | None = None

    def read_product(self, position: int, joint: str) -> int:
        end, dividing = position, False
        while len(self.terms) < (_MAX_TERMS_IN_BRACKETS if self.nested else _MAX_TERMS):
            dividing = dividing or joint == "over"
            read = self._read_group if self.text.startswith("(", position) else self._read_word
            if (factor_end := read(position, joint, dividing)) is None:
                break
            end = self._read_annotation(factor_end, dividing)
            following = _JOINT.match(self.text, end)
            assert following
            position, joint = following.end(), following.lastgroup or "space"
        return end

    def _read_group(self, position: int, joint: str, dividing: bool) -> int | None:
        """The brackets of "W/(m K)" and "g (kg DM)^-1"."""
        if self.nested or not self.terms:
            return None
        group = _Scanner(self.text, nested=True)
        close = self.text.find(")", position, position + 30)
        if group.read_product(position + 1, "start") != close and group.terms and close > 0:
            group.terms.append(Term(self.text[position:close], None, 1, close))
        power, end = read_exponent(self.text, close + 1, "meter", self.terms[-1])
        if close < 0 or not group.terms or (joint != "over" and power > 0):
            return None
        self.terms += (term._replace(power=-term.power, end=end) for term in group.terms)
        if abs(power) != 1:
            self.terms.append(Term(self.text[close:end], None, 1, end))
        self.scale /= group.scale
        self.basis = self.basis or group.basis
        return end

    def _read_word(self, position: int, joint: str, dividing: bool) -> int | None:
        amount = _AMOUNT.match(self.text, position) if joint != "start" else None
        previous = self.terms[-1] if self.terms else None
        terms = read_terms(self.text, amount.end() if amount else position, previous)
        if not terms or not self._belongs(terms, joint, dividing):
            return None
        if amount:
            count = (
                10 ** int(amount["decade"]) if amount["decade"] else float(amount["count"].replace(",", ""))
            )
            # "2/100 mL" and "mg 100 g^-1" have amounts, but "2/3 h" is a fraction.
            if (count % 100 and not (previous and joint == "over")) or (
                joint != "over" and terms[0].power > 0
            ):
                return None
            self.scale /= count
        for term in terms:
            power = -abs(term.power) if dividing else term.power
            self.terms.append(term._replace(power=power))
            if term.symbol:
                self.scale *= term.symbol.scale**power
                self.basis = self.basis or term.symbol.basis
        return terms[-1].end

    def _read_annotation(self, end: int, dividing: bool) -> int:
        """What an amount is of: the DW of "mg/g DW", the GAE of "mg GAE/g", the C of "g C m^-2"."""
        last = self.terms[-1]
        if (self.nested or len(self.terms) > 1) and (basis := _BASIS.match(self.text, end)):
            self.basis = basis.lastgroup
            return basis.end()
        if dividing or last.power != 1 or not last.symbol:
            return end
        if last.symbol.base == "year" and self.text.startswith(" BP", end):
            return end + len(" BP")
        is_amount = last.symbol.base in ("gram", "mole", "metric_ton", "liter", "molar")
        if not (substance := _SUBSTANCE.match(self.text, end) if is_amount else None):
            return end
        name = substance[0].strip().removeprefix("of ")
        self.terms.append(Term(name, Symbol(f"#{name}"), 1, substance.end()))
        return substance.end()

    def _belongs(self, terms: list[Term], joint: str, dividing: bool) -> bool:
        """Whether a word continues the unit, or the sentence."""
        word, symbol, power, end = terms[-1]
        if joint == "over":
            # With nothing above the line it is mostly a symbol, as in "1/T".
            return bool(self.terms) or (symbol is not None and (word in "LK" or not word.isupper()))
        if joint == "start":
            if symbol and (word not in _ONLY_IN_COMPOUNDS or power < 0 or len(terms) > 1):
                return not _BEGINS_NO_UNIT.match(self.text, end - len(word))
            if is_letter(word) or _PROSE.fullmatch(word):
                return False
            return bool(_OWN_SCALE.fullmatch(word)) or self._is_divided(terms[-1])
        if symbol is None:
            return power < 0 and word.islower() and self.text[end - 2] in "^−"
        if power < 0 or len(terms) > 1 or self.nested:
            return True
        previous = self.terms[-1].symbol
        pair = (previous.base if previous else None, symbol.base)
        if pair[0] == SHARE:
            return False
        if word in _ONLY_IN_COMPOUNDS or symbol.base in COUNTS:
            return self._is_divided(terms[-1])
        if power != 1 or joint == "times" or pair in PRODUCTS:
            return True
        return (dividing and pair in PRODUCTS_BELOW_THE_LINE) or self._is_divided(terms[-1])

    def _is_divided(self, term: Term) -> bool:
        """Whether a known unit follows, after a slash or with a negative power."""
        joint = _JOINT.match(self.text, term.end)
        assert joint
        amount = _AMOUNT.match(self.text, joint.end()) if joint["over"] else None
        following = read_terms(self.text, amount.end() if amount else joint.end(), term)
        return any(other.symbol and (joint["over"] or other.power < 0) for other in following[:1])
