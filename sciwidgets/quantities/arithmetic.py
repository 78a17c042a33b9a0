"""Arithmetic that leaves no float dust: 3.2 − 0.4 is 2.8, and 850 × 0.001 is 0.85."""

from __future__ import annotations

import math
from collections.abc import Callable

from msgspec.structs import replace

from sciwidgets.errors import UnitError
from sciwidgets.quantities.measurement import Measurement

# A double holds 15 decimal digits exactly; what lies beyond them is rounding error.
_DIGITS = 15


def tidy(number: float, digits: int = _DIGITS) -> float:
    return float(f"{number:.{digits}g}")


def add(first: float, second: float, digits: int = _DIGITS) -> float:
    """The sum, to as many decimals as the larger term can hold."""
    largest = max(abs(first), abs(second))
    if not 0 < largest < math.inf:
        return first + second
    return round(first + second, digits - 1 - math.floor(math.log10(largest))) + 0.0


def transform(measurement: Measurement, function: Callable[[float], float], unit: str | None) -> Measurement:
    """Apply an increasing function to the value and both bounds."""
    try:
        numbers = [
            None if n is None else function(n) for n in (measurement.value, measurement.lo, measurement.hi)
        ]
    except OverflowError, ValueError:
        numbers = [math.inf]
    if not all(math.isfinite(number) for number in numbers if number is not None):
        raise UnitError(f"{measurement.text[:80]!r} is out of range in {unit or 'plain numbers'}.")
    return replace(measurement, value=numbers[0], lo=numbers[1], hi=numbers[2], unit=unit)


def antilog(number: float) -> float:
    if abs(number) > 300:
        raise OverflowError
    return tidy(10.0**number)
