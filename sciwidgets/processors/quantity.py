"""One quantity's columns, and whether several rows of it agree."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from sciwidgets.processors.cells import Floats, Indexes, Mask, distinct, numbers, replaced, texts
from sciwidgets.processors.groups import Groups

_ROUNDING = 1e-12
# Just under a half, or 3.2 and 3.3 would meet at 3.25.
_HALF = 0.4999
# From a value to the number that the paper may have printed for it, and back: temperatures and logarithms.
# Any other change of unit keeps the relative precision, and needs no entry.
_PRINTED_AS: list[tuple[Callable[[Floats], Floats], Callable[[Floats], Floats]]] = [
    (lambda value: value, lambda printed: printed),
    (lambda kelvin: kelvin - 273.15, lambda celsius: celsius + 273.15),
    (lambda celsius: celsius + 273.15, lambda kelvin: kelvin - 273.15),
    (lambda kelvin: kelvin * 1.8 - 459.67, lambda fahrenheit: (fahrenheit + 459.67) / 1.8),
    (lambda celsius: celsius * 1.8 + 32, lambda fahrenheit: (fahrenheit - 32) / 1.8),
    (np.log10, lambda exponent: 10**exponent),
]


class Quantity:
    """A field's `value`, `lo` and `hi` as arrays, NaN where absent. `columns` starts with the field's own."""

    def __init__(self, table: pd.DataFrame | dict[Any, pd.Series[Any]], columns: list[Any]) -> None:
        name = columns[0]
        part = {str(column).removeprefix(str(name)): table[column] for column in columns}
        self.value = numbers(part[""])
        error = np.abs(numbers(part["_err"])) if "_err" in part else np.nan
        self.lo = numbers(part["_lo"]) if "_lo" in part else self.value - error
        self.hi = numbers(part["_hi"]) if "_hi" in part else self.value + error
        self.text = part.get("_text")

    @property
    def filled(self) -> Mask:
        """A value, a limit or a range."""
        return ~(np.isnan(self.value) & np.isnan(self.lo) & np.isnan(self.hi))

    def conflicts(self, groups: Groups) -> Mask:
        """Whether any two rows of a group disagree beyond their errors or printed precision."""
        # A limit is open on one side, and an empty row on both.
        lows, highs = np.fmin(self.lo, self.value), np.fmax(self.hi, self.value)
        lows = np.where(np.isnan(lows), -np.inf, lows - np.abs(lows) * _ROUNDING)
        highs = np.where(np.isnan(highs), np.inf, highs + np.abs(highs) * _ROUNDING)
        in_doubt = groups.disjoint(lows, highs)
        rows = np.flatnonzero(in_doubt[groups.of_row] & np.isnan(self.lo) & np.isnan(self.hi) & self.filled)
        if not len(rows):
            return in_doubt
        lows[rows], highs[rows] = self._rounding_bounds(rows)
        return groups.disjoint(lows, highs)

    def _rounding_bounds(self, rows: Indexes) -> Floats:
        """The least and the most that would be printed as each value is."""
        values = self.value[rows]
        digits = np.full(len(rows), np.nan) if self.text is None else _digits(self.text.iloc[rows])
        with np.errstate(all="ignore"):
            # A printed zero says nothing of its scale, so it is taken as exact.
            steps = np.abs(values) * np.where(digits == 0, _ROUNDING, 1 / digits)
            steps[np.isnan(digits)] = _decimal_steps(values[np.isnan(digits)])
            bounds = _around(values, steps)
            unplaced = np.flatnonzero(digits > 0)
            for to_printed, from_printed in _PRINTED_AS:
                printed = to_printed(values[unplaced])
                steps = np.abs(printed) / digits[unplaced]
                fits = _is_whole(np.log10(steps))
                bounds[:, unplaced[fits]] = from_printed(_around(printed[fits], steps[fits]))
                unplaced = unplaced[~fits]
        return bounds


def _around(values: Floats, steps: Floats) -> Floats:
    return np.array([values - _HALF * steps, values + _HALF * steps])


def _digits(printed: pd.Series[Any]) -> Floats:
    """The first number's digits as a whole number (815 for "8,15"), which no decimal comma can confuse."""
    codes, cells = distinct(texts(printed))
    first = pc.extract_regex(cells, r"(?P<number>\d+(?:[.,\x{2009}\x{202f}]\d+)*)")
    digits = replaced(pc.struct_field(first, "number"), dict.fromkeys(".,\u2009\u202f", ""))
    return np.asarray(digits.cast("float64").to_numpy(zero_copy_only=False)[codes], dtype=np.float64)


def _decimal_steps(values: Floats) -> Floats:
    """With no text to go by, the last digit as Python prints it: 0.01 for 3.25, and 0.1 for 5.0."""
    steps = np.zeros(len(values))
    magnitude = 10 ** np.floor(np.log10(np.abs(values)))
    for more_digits in range(6, -1, -1):
        step = magnitude / 10**more_digits
        steps = np.where(_is_whole(values / step), step, steps)
    return np.minimum(steps, 0.1)


def _is_whole(values: Floats) -> Mask:
    return np.asarray(np.abs(values - np.rint(values)) < 1e-8)
