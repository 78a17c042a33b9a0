"""One value with its errors, power of ten and unit: `(2.1 ± 0.3) × 10^8 M_⊙`."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

from sciwidgets.quantities.arithmetic import add, tidy
from sciwidgets.quantities.conversion import prefix_factor
from sciwidgets.quantities.notation import DASH, skip
from sciwidgets.quantities.numerals import Numeral, Unreadable, read_numeral, read_power
from sciwidgets.quantities.units import Unit, scan_unit
from sciwidgets.quantities.vocabulary import SHARE

CITATION = r"\ ?\[\d{1,3}(?:\ ?[,–−-]\ ?\d{1,3}){0,20}\]|\^\d{1,3}(?:[,–-]\d{1,3}){0,20}(?!\.?\d)"
FOOTNOTE = r"\^\{(?![-+−–]\ ?[\d.])[^{}.]{0,30}\}|\^(?:[A-Za-z]|[a-h]{2,4})\b|\^?[*∗†‡§¶#]{1,4}(?!\ ?\d)"
_MARKS = re.compile(rf"(?:{CITATION}|{FOOTNOTE}){{0,4}}")
_MARK_BEFORE_ERROR = re.compile(rf"{FOOTNOTE}|[a-f]{{1,3}}(?= ?±)")
# "10 (mg/L)", but not the footnote "10 (d)".
_BRACKETED_UNIT = re.compile(r"[(\[][^()\[\]]{2,20}[)\]]")
_GAP = re.compile(r"-|[ ~\n]{0,3}")
_ERROR = r"(?:\d{1,15}(?:[.,]\d{1,20})?|\.\d{1,20})(?:[eE][-+−]?\d{1,2})?(?!\d)"
_UP, _DOWN = rf"\+\ ?(?:{_ERROR})", rf"{DASH}\ ?(?:{_ERROR})"
_ASYMMETRIC = re.compile(
    rf"""\ ?(?:[\^_]\{{\ ?(?:{_UP}|{_DOWN})\ ?\}}\ ?){{1,2}}(?<!\ )
      | \ ?[\^_](?:{_UP}\ ?[\^_]?{_DOWN}|{_DOWN}\ ?[\^_]?{_UP})
      | \ ?\(\ ?(?:{_UP}\ ?[/,;]?\ ?{_DOWN}|{_DOWN}\ ?[/,;]?\ ?{_UP})\ ?\)
      | \ ?(?:{_UP}\ ?[/,]?\ ?{_DOWN}|{_DOWN}\ ?[/ ]\ ?{_UP})
      | \ ?\^(?:\{{{_UP}\}}|{_UP})\ ?_?(?:\{{{_DOWN}\}}|{_DOWN})""",
    re.VERBOSE,
)
_SIDE = re.compile(rf"(\+|{DASH})\ ?({_ERROR})")
_PLUS_MINUS = re.compile(
    r"\ {0,2}(?P<bracket>\()?\ ?(?:±|(?:S\.?D\.?|S\.?E\.?M?\.?)\ ?[=:,]?(?=\ ?[\d.]))\ {0,2}"
)
_ERROR_NAME = re.compile(
    r" ?(?:_?[({]|_)?(?:stat(?:istical)?|syst?(?:ematic)?|rand(?:om)?|SD|SEM?|s\.d\.|s\.e\.(?:m\.)?)"
    r"(?![A-Za-z])(?:\.?[)}]|\.(?= ?±))?"
)
_CONCISE = re.compile(r"(?P<space> ?)\((?P<digits>\d{1,3})\)")
_MAX_ERRORS = 4


@dataclass(slots=True)
class Reading:
    """A measurement while it is being read."""

    value: float | None
    end: int
    start: int = 0
    lo: float | None = None
    hi: float | None = None
    unit: Unit | None = None
    unit_span: tuple[int, int] = (0, 0)
    exponent: float | None = None
    bare_power: bool = False

    def scale(self, factor: float) -> None:
        self.value, self.lo, self.hi = (
            None if number is None else tidy(number * factor) for number in (self.value, self.lo, self.hi)
        )

    def raise_by(self, exponent: float | None) -> None:
        if exponent is not None:
            self.exponent = exponent
            self.scale(10.0**exponent)

    def take_unit(self, text: str) -> None:
        """Read the unit that follows, past any citation or footnote mark."""
        start = skip(_GAP, text, skip(_MARKS, text, self.end))
        brackets = _BRACKETED_UNIT.match(text, start)
        found = scan_unit(text, start + bool(brackets))
        if found and not brackets:
            self.unit, self.unit_span, self.end = found[0], (start, found[1]), found[1]
        elif found and brackets and found[1] == brackets.end() - 1 and not found[0].unknown:
            self.unit, self.unit_span, self.end = found[0], (start + 1, found[1]), brackets.end()


def read_value(text: str, start: int, decimal_comma: bool | None = False) -> Reading | None:
    """The value at `start`, with whatever errors, power and unit follow it."""
    numeral = read_numeral(text, start, decimal_comma)
    if numeral is None:
        return None
    reading = Reading(numeral.mantissa, numeral.end, bare_power=numeral.bare_power)
    errors = _concise_error(text, reading, numeral)
    reading.raise_by(numeral.exponent)
    shared = None
    while len(errors) < _MAX_ERRORS:
        if sides := _ASYMMETRIC.match(text, reading.end):
            errors.append(_asymmetric_error(sides, numeral))
            reading.end = sides.end()
        elif sign := _PLUS_MINUS.match(text, skip(_MARK_BEFORE_ERROR, text, reading.end)):
            error = read_numeral(text, sign.end(), decimal_comma)
            if error is None or error.mantissa < 0:
                break
            if _shares_power(text, numeral, error):
                shared, error = error.exponent, error._replace(exponent=None)
            size = _symmetric_error(text, reading, error, bool(sign["bracket"]))
            errors.append((size, size))
        elif reading.unit is None and not errors:
            reading.take_unit(text)
            if reading.unit is None:
                break
            continue
        else:
            break
        reading.end = skip(_ERROR_NAME, text, reading.end)
    if errors:
        assert reading.value is not None
        # Independent errors, such as statistical and systematic, add in quadrature.
        below, above = (math.hypot(*side) for side in zip(*errors, strict=True))
        reading.lo, reading.hi = add(reading.value, -below), add(reading.value, above)
        if reading.unit is None:
            if shared is None and numeral.exponent is None:
                shared, reading.end = read_power(text, reading.end)
            reading.take_unit(text)
        reading.raise_by(shared)
    return reading


def _concise_error(text: str, reading: Reading, numeral: Numeral) -> list[tuple[float, float]]:
    """`3.2(4)` counts in the last digit. `12 (34)` and `45.2 (3)` are two numbers, as in clinical tables."""
    match = _CONCISE.match(text, numeral.end)
    if not match or numeral.exponent is not None:
        return []
    error = int(match["digits"]) * 10.0**-numeral.decimals
    if match["space"]:
        concise = numeral.decimals >= 3
    else:
        concise = numeral.decimals > 0 or (numeral.mantissa >= 100 and error < 10)
    if not concise:
        return []
    reading.end = match.end()
    return [(error, error)]


def _asymmetric_error(sides: re.Match[str], numeral: Numeral) -> tuple[float, float]:
    sizes = {
        sign == "+": float(size.replace(",", ".").replace("−", "-")) for sign, size in _SIDE.findall(sides[0])
    }
    unscaled = numeral.exponent is not None and "e" not in sides[0].lower()
    if len(sizes) != 2 or unscaled:
        raise Unreadable("its upper and lower errors cannot be told", sides.end())
    return sizes[False], sizes[True]


def _shares_power(text: str, value: Numeral, error: Numeral) -> bool:
    """The power in `2.1 ± 0.3 × 10^-4` is shared. In `8.32487 ± 2 × 10^-5` it is the error's alone."""
    if error.exponent is None or error.bare_power or value.exponent is not None:
        return False
    if error.exponent > 0:
        return abs(value.mantissa) < error.mantissa * 10.0**error.exponent / 10 or value.decimals > 0
    printed_to_the_error = value.decimals >= -error.exponent
    if value.decimals <= error.decimals + 1 and (error.mantissa < abs(value.mantissa) or error.mantissa < 1):
        if not (printed_to_the_error and value.decimals > error.decimals):
            return True
    elif printed_to_the_error:
        return False
    raise Unreadable("its power of ten may belong to the error alone", error.end)


def _symmetric_error(text: str, reading: Reading, error: Numeral, bracketed: bool) -> float:
    """The size of an error, in the value's unit. Moves the reading past it."""
    assert reading.value is not None
    size = error.mantissa * 10.0 ** (error.exponent or 0)
    in_proportion = abs(reading.value) / 1e4 <= size <= abs(reading.value) * 10
    if reading.exponent is not None and error.exponent is None and not reading.unit and not in_proportion:
        raise Unreadable("its power of ten may belong to the error too", error.end)
    own = Reading(size, error.end)
    if reading.unit or bracketed:
        own.take_unit(text)
    if own.unit and not reading.unit:
        reading.unit, reading.unit_span = own.unit, own.unit_span
    elif own.unit and reading.unit:
        factor = prefix_factor(own.unit, reading.unit)
        if factor is None and own.unit.base == SHARE:
            factor = own.unit.scale * abs(reading.value)
        if factor is None:
            raise Unreadable("its error is in another unit", own.end)
        size *= factor
    reading.end = own.end + (bracketed and text.startswith(")", own.end))
    return size
