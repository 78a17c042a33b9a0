"""One quantity's columns, and whether several rows of it agree."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from sciwidgets.processors.cells import Floats, Indexes, Mask, distinct, numbers, replaced, texts
from sciwidgets.processors.groups import Groups
from sciwidgets.processors.parts import ERROR_ROLES, role

_ROUNDING = 1e-12
# Rows whose many passes stay in the processor's cache.
_BATCH = 30_000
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
        part = {role(column, name): table[column] for column in reversed(columns)}
        self.value = numbers(part[""])
        self.lo = numbers(part["_lo"]) if "_lo" in part else _bound(self.value, -1, part, "_em")
        self.hi = numbers(part["_hi"]) if "_hi" in part else _bound(self.value, 1, part, "_ep")
        self.text = part.get("_text")
        self.units = part.get("_unit")

    @property
    def filled(self) -> Mask:
        """A value, a limit or a range."""
        return ~(np.isnan(self.value) & np.isnan(self.lo) & np.isnan(self.hi))

    def conflicts(self, groups: Groups) -> Mask:
        """Whether any two rows of a group disagree beyond their errors or printed precision."""
        return self._disagree(groups) | self.units_differ(groups)

    def units_differ(self, groups: Groups) -> Mask:
        if self.units is None:
            return np.zeros(groups.count, dtype=np.bool_)
        return groups.differ(distinct(texts(self.units))[0], self.filled)

    def spans(self) -> tuple[Floats, Floats]:
        """The least and the most that each row allows. A limit is open on one side, an empty row on both."""
        lows, highs = np.fmin(self.lo, self.value), np.fmax(self.hi, self.value)
        lows -= np.abs(lows) * _ROUNDING
        highs += np.abs(highs) * _ROUNDING
        return np.fmax(lows, -np.inf, out=lows), np.fmin(highs, np.inf, out=highs)

    def printed_spans(
        self, chosen: Mask, spans: tuple[Floats, Floats] | None = None
    ) -> tuple[Floats, Floats]:
        """`spans`, in which the chosen values that have no error get that of their last printed digit."""
        lows, highs = spans or self.spans()
        rows = np.flatnonzero(chosen & np.isnan(self.lo) & np.isnan(self.hi) & ~np.isnan(self.value))
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            lows[batch], highs[batch] = self._rounding_bounds(batch)
        return lows, highs

    def _disagree(self, groups: Groups) -> Mask:
        spans = self.spans()
        in_doubt = groups.disjoint(*spans)
        return (
            groups.disjoint(*self.printed_spans(in_doubt[groups.of_row], spans))
            if in_doubt.any()
            else in_doubt
        )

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


def _bound(value: Floats, sign: int, part: dict[str, pd.Series[Any]], side: str) -> Floats:
    """The value moved by the first error that each row has."""
    bound: Floats = np.broadcast_to(np.nan, value.shape)
    for suffix in (side, *ERROR_ROLES):
        if suffix in part:
            bound = np.where(np.isnan(bound), value + sign * np.abs(numbers(part[suffix])), bound)
    return bound


def rounded(values: Floats, sizes: Floats | None = None) -> Floats:
    """Without float dust: to 14 digits of each size, by default the value's own."""
    with np.errstate(all="ignore"):
        digits = 13 - np.floor(np.log10(np.abs(values if sizes is None else sizes)))
        # Powers of ten are exact up to here.
        power = 10.0 ** np.where(np.abs(digits) <= 22, np.abs(digits), np.nan)
        result = np.where(digits > 0, np.rint(values * power) / power, np.rint(values / power) * power)
    return np.where(np.isnan(result), values, result)


def quantity_cells(columns: list[Any], value: Floats, lo: Floats, hi: Floats) -> dict[Any, Floats]:
    """New numbers for each of a quantity's numeric columns."""
    name, size = columns[0], np.fmax(np.abs(lo), np.abs(hi))
    cells, roles = {name: value}, {role(column, name) for column in columns}
    is_lower = "_ep" in roles and "_em" not in roles
    for column in columns[1:]:
        suffix = role(column, name)
        if suffix in ("_lo", "_hi"):
            cells[column] = lo if suffix == "_lo" else hi
        elif suffix in ERROR_ROLES:
            cells[column] = rounded(value - lo if is_lower else (hi - lo) / 2, size)
        elif suffix in ("_em", "_ep"):
            cells[column] = rounded(value - lo if suffix == "_em" else hi - value, size)
    return cells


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
