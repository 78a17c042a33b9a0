"""One measurement: a value, a range or a limit, with the words that make it so."""

from __future__ import annotations

import re

from sciwidgets.quantities.conversion import prefix_factor
from sciwidgets.quantities.notation import DASH
from sciwidgets.quantities.numerals import Unreadable, read_power
from sciwidgets.quantities.units import Unit
from sciwidgets.quantities.values import Reading, read_value
from sciwidgets.quantities.vocabulary import COUNTS, TIMES

_MORE = "(?:more|greater|higher|larger|longer|older|bigger|faster)"
_LESS = "(?:less|lower|smaller|fewer|shorter|younger|slower)"
_ABOUT = (
    r"(?:[~≈≃≅]|(?:about|approximately|approx\.?|around|roughly|nearly|almost|circa|ca\.?|c\.)(?=[ \d~]))\ ?"
)
QUALIFIER = rf"""(?:(?:
        (?P<upper>[<≤≲≪]\ ?[=~]?|=<|up\ to|at\ most|below|under|{_LESS}\ than(?:\ or\ equal\ to)?
           | not?\ (?:{_MORE}\ than|exceed(?:ing)?|above|over)|upper\ limit\ of)
      | (?P<lower>[>≥≳≫]\ ?[=~]?|at\ least|above|over|{_MORE}\ than(?:\ or\ equal\ to)?|exceed(?:s|ed|ing)?
           | in\ excess\ of|not?\ (?:{_LESS}\ than|below|under)|lower\ limit\ of|down\ to)
      | (?P<between>between) | (?P<origin>from)
    )\ {{0,2}})?(?:{_ABOUT})?"""
_QUALIFIER = re.compile(QUALIFIER, re.VERBOSE | re.IGNORECASE)
_TO = re.compile(
    rf"""(?:(?P<dash>\ ?(?:{DASH}|—|~)\ ?) | -?\ (?:up\ to|down\ to|to|bis|à)\ | -\ ?to[ -]\ ?
          | (?P<and>\ and\ ))(?:{_ABOUT})?""",
    re.VERBOSE,
)
_OR_BEYOND = re.compile(
    rf" (?:or|and) (?:(?P<lower>{_MORE}|above|over)|{_LESS}|below|under)\b(?! than| ?\d)(?!-)"
)
_INTERVAL = re.compile(
    r""",?\ ?(?P<bracket>[(\[])?(?P<name>(?:\d\d(?:\.\d)?\ ?%\ ?)?
        (?:CI|CrI|C\.I\.|(?:confidence|credible)\ interval(?:\ [(\[]CI[)\]])?|IQR|range)\ ?[:=,]?\ ?)?""",
    re.VERBOSE,
)
_INTERVAL_TO = re.compile(rf"[,;]\ ?|\ to\ |\ ?{DASH}\ ?")
_PART = r"\ ?\d\d?(?:\.\d+)?\ ?"
_HOURS, _MINUTES, _SECONDS = (rf"\^?\{{?{mark}\}}?(?![A-Za-z])" for mark in ("h", "m(?:in)?", "s"))
_SEXAGESIMAL = re.compile(
    rf"""(?:{DASH}|\+)?\d{{1,3}}\ ?(?:
        (?:°|\^?d(?=\d)){_PART}(?:[′'’]|m(?=\d))(?:{_PART}(?:[″"”s]|′′|'')?)?
      | {_HOURS}{_PART}{_MINUTES}(?:{_PART}{_SECONDS})?
      | min{_PART}{_SECONDS} | [′']{_PART}[″"]
    )""",
    re.VERBOSE,
)
# Where superscripts were lost, "10−12 M" is more likely a picomolar solution than a range.
_FAR_BELOW_TEN = [Unit(((base, 1),)) for base in ("molar", "farad", "mole")]
_REFERENCES = re.compile(r",? ?\[[\d\s,–−-]+\]")


def read_measurement(text: str, start: int, decimal_comma: bool | None = False) -> Reading | None:
    """The measurement at `start` in plain text. Raises `Unreadable` where a reading would be a guess."""
    qualifier = _QUALIFIER.match(text, start)
    assert qualifier
    kind, position = qualifier.lastgroup, qualifier.end()
    if parts := _SEXAGESIMAL.match(text, position):
        raise Unreadable("it is sexagesimal", parts.end())
    reading = _read_bracketed(text, position, decimal_comma) or _read_span(
        text, position, decimal_comma, kind
    )
    if reading is None or reading.value is None:
        return reading
    if kind in (None, "origin", "between") and (beyond := _OR_BEYOND.match(text, reading.end)):
        kind, reading.end = beyond.lastgroup or "upper", beyond.end()
    elif kind == "lower" and qualifier[kind].lower() == "over" and _is_duration(reading):
        kind = None
    if kind == "upper":
        reading.value, reading.lo, reading.hi = None, None, reading.value
    elif kind == "lower":
        reading.value, reading.lo, reading.hi = None, reading.value, None
    return reading


def take_interval(text: str, reading: Reading, decimal_comma: bool | None = False) -> None:
    """Make the interval in `5.1 (95% CI 4.2–6.0)` the bounds of the value that it surrounds."""
    opening = _INTERVAL.match(text, reading.end)
    assert opening
    if reading.value is None or reading.lo is not None or not (opening["bracket"] or opening["name"]):
        return
    low = read_value(text, opening.end(), decimal_comma)
    joint = _INTERVAL_TO.match(text, low.end) if low else None
    high = read_value(text, joint.end(), decimal_comma) if joint else None
    if not low or not high or low.value is None or high.value is None:
        return
    closed = text[high.end : high.end + 1] in (")", "]")
    if (opening["bracket"] and not closed) or not low.value <= reading.value <= high.value:
        return
    if _REFERENCES.match(text, reading.end) or high.unit not in (None, reading.unit):
        return
    if reading.exponent is not None and high.exponent is None:
        return
    reading.lo, reading.hi, reading.end = low.value, high.value, high.end + bool(opening["bracket"])
    if reading.unit is None:
        reading.take_unit(text)


def share_power(first: Reading, second: Reading) -> None:
    """The power in `2–4 × 10^8` and `3 and 5 × 10^-4` is shared. In `500–2 × 10^4` it is not."""
    size = abs(first.value or first.hi or first.lo or 0)
    if first.exponent is not None or second.exponent is None or second.bare_power:
        return
    mantissa = abs(second.value or second.hi or second.lo or 0) / 10.0**second.exponent
    if size >= 0.1 if second.exponent < 0 else size < max(10, 2 * mantissa):
        first.raise_by(second.exponent)


def _is_duration(reading: Reading) -> bool:
    """ "Over 90%" is a limit, but "over 5 days" and "over 100 cycles" are not."""
    return reading.unit is not None and (reading.unit.base in TIMES or reading.unit.base == "#cycle")


def _read_bracketed(text: str, start: int, decimal_comma: bool | None) -> Reading | None:
    """`(2.1 ± 0.3) × 10^8 K` and `(2–4) K`: the power and the unit apply to all that is inside."""
    if not text.startswith("(", start):
        return None
    reading = _read_span(text, start + 1, decimal_comma, None)
    if reading is None or reading.unit or not text.startswith(")", reading.end):
        return None
    exponent, reading.end = read_power(text, reading.end + 1)
    if exponent is None and reading.lo is None:
        return None
    reading.raise_by(exponent)
    reading.take_unit(text)
    return reading if reading.unit or exponent is not None else None


def _read_span(text: str, start: int, decimal_comma: bool | None, announced: str | None) -> Reading | None:
    """A value, or the range that it begins. `announced` names a "from" or "between" before it."""
    first = read_value(text, start, decimal_comma)
    joint = _TO.match(text, first.end) if first else None
    if not first or not joint or (joint["and"] and announced != "between"):
        return first
    assert first.value is not None
    # In "2--4" the two hyphens are LaTeX's dash; in "-5--2" the second is a sign.
    doubled = text.startswith("--", joint.end() - 1) and first.value >= 0
    second = read_value(text, joint.end() + doubled, decimal_comma)
    if second is None:
        return first
    assert second.value is not None
    if first.unit and second.unit:
        factor = prefix_factor(first.unit, second.unit)
        if factor is None:
            return first
        first.scale(factor)
    elif first.unit:
        if not joint["dash"] or first.unit.base in COUNTS or second.value < first.value:
            return first
        second.unit, second.unit_span = first.unit, first.unit_span
    if not first.unit:
        share_power(first, second)
    ends = first.value, second.value
    if ends[0] > ends[1] >= 0 and not first.unit and second.exponent is None and not announced:
        if not joint["dash"]:
            return first
        raise Unreadable("it runs from high to low, like a name or a date", second.end)
    if ends[0] == ends[1] and second.exponent is not None:
        raise Unreadable("its power of ten may belong to one end alone", second.end)
    if joint["dash"] and ends[0] == 10 and second.unit in _FAR_BELOW_TEN:
        raise Unreadable("it may be a range or a power of ten", second.end)
    second.value, second.lo, second.hi = None, min(ends), max(ends)
    return second
