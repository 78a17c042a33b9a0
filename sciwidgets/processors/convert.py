"""A quantity's columns in another unit."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from sciwidgets.errors import ColumnError, ConfigError, UnitError
from sciwidgets.processors.cells import Floats, distinct, holds_numbers, texts
from sciwidgets.processors.columns import field_columns, hints, require
from sciwidgets.processors.parse import ParseStep
from sciwidgets.processors.quantity import Quantity, quantity_cells, rounded
from sciwidgets.processors.units import heading_of, in_unit, unit_of, wanted_units
from sciwidgets.quantities import Measurement, convert
from sciwidgets.quantities.units import parse_unit
from sciwidgets.tables.versions import copied


class ConversionStep:
    """Converts values, bounds and errors. `x_text` stays as the paper printed it.

    `from_unit` is needed where neither the run, the heading, `x_unit` nor the printed text gives the unit.
    """

    def __init__(self, fields: Any = None, unit: str | None = None, *, from_unit: str | None = None) -> None:
        self.fields, self.unit, self.from_unit = fields, unit, from_unit

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        wanted = wanted_units(frame, self.fields or [], self.unit)
        if not wanted or None in wanted.values():
            raise ConfigError('Name a column and its new unit, as in convert("radius", "pc").')
        require(frame, wanted)
        for name, unit in wanted.items():
            columns = field_columns(frame).get(name, [name])
            heading = heading_of(name)
            if heading.log and len(columns) > 1:
                raise ColumnError(
                    f"{name!r} holds logarithms, so {columns[1]!r} cannot be converted with it. "
                    'Write them in one text column, as in "8.2 ± 0.1", and parse() that.'
                )
            if not holds_numbers(frame[name]) or ((heading.scale != 1 or heading.log) and len(columns) == 1):
                # Bare numbers among the text are in the old unit, and a heading's scale applies to them.
                frame = ParseStep({name: self.from_unit}).process(frame)
                name = name if name in frame.columns else next(iter(reversed(hints(frame)["units"])))
                columns = field_columns(frame)[name]
            frame = in_unit(self._converted(frame, columns, unit or ""), name, unit)
        return frame

    def _converted(self, frame: pd.DataFrame, columns: list[Any], unit: str) -> pd.DataFrame:
        name, quantity = columns[0], Quantity(frame, columns)
        heading = heading_of(name)
        numbers = np.array([quantity.value, quantity.lo, quantity.hi]) * heading.scale
        stated = self.from_unit or unit_of(frame, name, quantity) or heading.unit
        if quantity.units is None:
            codes, sources = np.zeros(len(frame), dtype=np.intp), [stated]
        else:
            codes, words = distinct(texts(quantity.units))
            sources = [word or self.from_unit for word in words.to_pylist()]
        for code in np.flatnonzero(np.bincount(codes[quantity.filled])):
            source = sources[code]
            if source is None or (unit and not source):
                raise ColumnError(
                    f"The unit of {name!r} is not known. "
                    f'Pass it, as in convert({name!r}, {unit!r}, from_unit="...").'
                )
            rows = codes == code if len(sources) > 1 else slice(None)
            numbers[:, rows] = _conversion(source, unit)(numbers[:, rows])
        result = copied(frame)
        for column, cells in quantity_cells(columns, *numbers).items():
            result[column] = cells
        return result


def _conversion(source: str, target: str) -> Callable[[Floats], Floats]:
    """The change of unit for whole arrays, measured on two numbers."""

    def one(number: float) -> float:
        return convert(Measurement(value=number, unit=source), target).value or 0.0

    at_one = one(1)
    from_log, to_log = (bool(unit and unit.log) for unit in map(parse_unit, (source, target)))
    if from_log and not to_log:
        return lambda numbers: rounded(10**numbers * one(0))
    if to_log and not from_log:
        return lambda numbers: rounded(_logarithms(numbers, target) + at_one)
    offset = one(0)
    factor = float(f"{(one(1e6) - offset) / 1e6:.14g}") if offset else at_one
    return lambda numbers: rounded(numbers * factor + offset, np.abs(numbers * factor) + abs(offset))


def _logarithms(numbers: Floats, target: str) -> Floats:
    if (numbers <= 0).any():
        raise UnitError(
            f"A value or bound of {np.nanmin(numbers):g} has no logarithm, so it cannot be in {target}."
        )
    return np.log10(numbers)
