"""A table column, whose heading and cells together say how each cell is to be read."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec.structs import replace

from sciwidgets.errors import QuantityError
from sciwidgets.quantities.arithmetic import antilog, tidy, transform
from sciwidgets.quantities.headings import Heading
from sciwidgets.quantities.measurement import Measurement
from sciwidgets.quantities.numerals import has_decimal_comma
from sciwidgets.quantities.parsing import MAX_LENGTH, read_whole

_DECIMAL_POINT = re.compile(
    r"(?<![\d.,])(?:0?\.\d|\d+\.(?:\d{1,2}|\d{4,})(?![\d.,])|\d{4,}\.\d)|,\d{3}[.,]\d"
)
_TRAILING_LETTERS = re.compile(r"(?<=[\d)%]) ?([A-Za-z]{1,4})$")
_DEVIATION = r"(?:± ?)?(?:S\.?D\.?|S\.?E\.?M?\.?|standard (?:deviation|error))"
_INTERVAL = r"IQR|(?:interquartile )?range|min.{1,5}max|Q1.{1,3}Q3|\d\d ?% ?CI"
# In a heading, what the brackets after each value hold.
SPREAD_NAME = re.compile(rf"[(\[] ?(?:{_DEVIATION}|{_INTERVAL}) ?[)\]]", re.IGNORECASE)
_SQUARE_BRACKETS = str.maketrans("[]", "()")
_BRACKETED_NUMBER = re.compile(r"(?<=\d) ?\((?=[\d.,]+\))")


def parse_column(cells: Sequence[str], heading: Heading) -> list[Measurement | None]:
    """Each cell's measurement under the heading's unit, scale and logarithm; None where it holds none."""
    short = [cell if len(cell) <= MAX_LENGTH else "" for cell in cells]
    decimal_comma = _decimal_comma(short)
    lettered = _has_significance_letters(short)
    spread = SPREAD_NAME.search(heading.name)
    has_deviations = spread and is_deviation(spread[0])
    measurements: dict[str, Measurement | None] = {}
    for cell in dict.fromkeys(short):
        text = _TRAILING_LETTERS.sub(_drop_significance_letters, cell.rstrip()) if lettered else cell
        if has_deviations:
            text = _BRACKETED_NUMBER.sub(" (±", text)
        elif spread:
            text = text.translate(_SQUARE_BRACKETS)
        try:
            measurement = _read_cell(text, heading, decimal_comma)
        except QuantityError:
            measurement = None
        if measurement and text != cell:
            measurement = replace(measurement, text=cell.strip(), end=len(cell.rstrip()))
        measurements[cell] = measurement
    return [measurements[cell] for cell in short]


def is_deviation(spread: str) -> bool:
    """True of "(SD)", and false of an interval such as "(IQR)"."""
    return not re.search(_INTERVAL, spread, re.IGNORECASE)


def _read_cell(text: str, heading: Heading, decimal_comma: bool | None) -> Measurement | None:
    measurement, reading = read_whole(text, has_decimal_comma(text) or decimal_comma)
    if measurement.unit and not (heading.log and measurement.unit == "dex"):
        return measurement
    if heading.log:
        return transform(measurement, lambda number: tidy(antilog(number) * heading.scale), heading.unit)
    if heading.scale == 1:
        return replace(measurement, unit=heading.unit)
    # A power in the cell may repeat the heading's or come on top of it.
    if reading.exponent is not None:
        return None
    return transform(measurement, lambda number: tidy(number * heading.scale), heading.unit)


def _decimal_comma(cells: Sequence[str]) -> bool | None:
    """Whether "1,234" is a decimal in this column; None if its cells point both ways."""
    if not any(has_decimal_comma(cell) and _is_measurement(cell) for cell in cells):
        return False
    return None if any(_DECIMAL_POINT.search(cell) and _is_measurement(cell) for cell in cells) else True


def _is_measurement(cell: str) -> bool:
    """A name such as "1,8-cineole" says nothing about the numbers beside it."""
    try:
        read_whole(cell.partition(" (")[0], has_decimal_comma(cell))
    except QuantityError:
        return False
    return True


def _has_significance_letters(cells: Sequence[str]) -> bool:
    """Beside "3.1 a" and "2.7 b", the ends of "1.9 d" and "1.2 g" are letters too, not days and grams."""
    endings = (_TRAILING_LETTERS.search(cell.rstrip()) for cell in cells)
    starred = any(cell.rstrip().endswith("*") for cell in cells) and any("ns" in cell for cell in cells)
    return starred or any(
        ending and re.fullmatch("a?b?c?|B|AB|BC|[A-C][a-c]", ending[1]) for ending in endings
    )


def _drop_significance_letters(ending: re.Match[str]) -> str:
    letters = ending[1]
    in_order = letters in "abcdefghijkl" or letters in "ABCDEFGH"
    return "" if in_order or re.fullmatch("[A-H]+[a-h]+|ns", letters) else ending[0]
