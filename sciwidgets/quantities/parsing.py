"""A text that should be one measurement: a table cell, or a value that a model quotes."""

from __future__ import annotations

import re

from msgspec.structs import replace

from sciwidgets.errors import QuantityError, UnitError
from sciwidgets.quantities.conversion import convert
from sciwidgets.quantities.expressions import read_measurement, take_interval
from sciwidgets.quantities.measurement import Measurement
from sciwidgets.quantities.notation import PlainText, plain
from sciwidgets.quantities.numerals import Unreadable, has_decimal_comma, read_numeral
from sciwidgets.quantities.units import check_unit
from sciwidgets.quantities.values import CITATION, FOOTNOTE, Reading

MAX_LENGTH = 300

_BLANK = re.compile(
    rf"""(?:[-−–—―_.…⋯·/?*\s]*
      | n[./]?\ ?[adrstmi]\.?|n\.?q\.?|nan|null|none|nil|unknown|missing|absent|tr\.?|t|traces?|b\.?d\.?l?\.?
      | (?:<\ ?|below\ )?(?:LO[DQ]|DL|detection\ limit)|no\ data
      | not\ (?:detected|determined|available|applicable|reported|measured|tested|given|stated|specified)
    )(?:\ ?(?:{FOOTNOTE}))?""",
    re.VERBOSE | re.IGNORECASE,
)
_LEAD = re.compile(r"\s*(?:=\s*)?")
_LETTERS = (
    r"(?=[a-jA-J])(?:A?B?C?D?E?F?G?H?a?b?c?d?e?f?g?h?i?j?|[a-j][A-H]{1,2}|[a-j](?:,\ ?[a-j]|[-–][a-j])+)"
)
_TRAILER = re.compile(
    rf"""(?:{CITATION}|\ ?(?:{FOOTNOTE})|\ ?\[[A-Za-z][\w:.,;\ +&-]{{3,120}}\]|\ ?(?:ns|NS|n\.s\.)
      | \ ?(?>{_LETTERS})(?![A-Za-z\d])|\ ?±\ ?(?:N/?A|n\.?[ad]\.?)|\ ?\([a-j]\)|\ ?\([nN]\ ?=\ ?\d+\)
      | \ (?:participants|subjects|adults|children|men|women|people|cases|controls|volunteers|mice|species)
      | \ (?:in\ (?:diameter|length|size)|old|long|wide|thick|high|deep)
    ){{0,4}}[.,;:]?\s*""",
    re.VERBOSE,
)
_PLAIN_POWER = re.compile(r"\s*[2-9]\^\d+\s*")
_NUMBER_START = re.compile(r"(?<![\w^.])(?:\d|\.\d)")


def parse_quantity(text: str, unit: str | None = None) -> Measurement | None:
    """Read one measurement, in `unit` if given. A text with no unit of its own is taken to be in `unit`.

    Gives None for a blank such as "n.d.". Raises `QuantityError` unless the text is exactly one
    measurement, and `UnitError` if its unit cannot be converted.
    """
    if not isinstance(text, str):
        raise QuantityError(f"A quantity must be text, not {type(text).__name__}.")
    if unit:
        check_unit(unit)
    if is_blank(text):
        return None
    measurement, reading = read_whole(text, has_decimal_comma(text[:MAX_LENGTH]))
    if unit is None:
        if reading.unit and reading.unit.unknown:
            raise UnitError(f"Unknown unit {measurement.unit!r} in {text!r}.")
        return measurement
    return convert(measurement, unit) if measurement.unit else replace(measurement, unit=unit)


def is_blank(text: str) -> bool:
    """Whether the text says that there is no value: "", "—", "n.d.", "tr", "N/A" and the like."""
    text = text.strip()
    return len(text) <= MAX_LENGTH and _BLANK.fullmatch(plain(text).strip("() ")) is not None


def printed_step(text: str) -> float | None:
    """The size of the last printed digit relative to the first number: 0.1/3.2 for "3.2 ± 0.4"."""
    text = plain(text[:MAX_LENGTH])
    start = _NUMBER_START.search(text)
    try:
        numeral = read_numeral(text, start.start(), has_decimal_comma(text)) if start else None
    except Unreadable:
        return None
    return 10.0**-numeral.decimals / numeral.mantissa if numeral and numeral.mantissa else None


def read_whole(text: str, decimal_comma: bool | None) -> tuple[Measurement, Reading]:
    """The measurement that is all of the text, apart from footnote marks and significance letters."""
    if len(text) > MAX_LENGTH:
        raise QuantityError(f"{text[:60]!r}… is too long to be one measurement.")
    source = PlainText(text)
    line = source.text.replace("\n", " ")
    lead = _LEAD.match(line)
    assert lead
    try:
        reading = read_measurement(line, lead.end(), decimal_comma)
        if reading:
            take_interval(line, reading, decimal_comma)
    except Unreadable as error:
        raise QuantityError(f"Cannot read {text!r}: {error}.") from None
    if reading is None or _PLAIN_POWER.fullmatch(line):
        raise QuantityError(f"{text!r} is not a measurement.")
    if not _TRAILER.fullmatch(line, reading.end):
        rest = line[reading.end :].strip()
        if rest[:1].isalpha() and not re.search(r"\d", rest):
            raise UnitError(f"Unknown unit in {text!r}: cannot read {rest!r}.")
        raise QuantityError(f"{text!r} is not one measurement: {rest!r} is left over.")
    start, written = len(text) - len(text.lstrip()), text.strip()
    measurement = Measurement(
        value=reading.value,
        lo=reading.lo,
        hi=reading.hi,
        unit=source.as_written(*reading.unit_span) if reading.unit else None,
        text=written,
        start=start,
        end=start + len(written),
    )
    return measurement, reading
