"""Text columns to quantity columns."""

from __future__ import annotations

import logging
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from sciwidgets.errors import ColumnError, UnitError
from sciwidgets.processors.cells import Floats, distinct, filled, is_empty, literal, text_column, texts
from sciwidgets.processors.columns import (
    field_columns,
    hinted_units,
    require,
    text_fields,
    unit_column,
    without_scores,
)
from sciwidgets.processors.quality import with_violations
from sciwidgets.processors.units import heading_of, in_unit, wanted_units
from sciwidgets.quantities import Measurement, check_unit, convert, is_blank, parse_column
from sciwidgets.tables.numbers import is_id_name

logger = logging.getLogger(__name__)


class ParseStep:
    """Turns each text column `x` into `x`, `x_lo`, `x_hi` and `x_text`, all in one unit.

    A cell that cannot be read keeps its text in `x_text`, and its row says why in `violations`.
    """

    def __init__(self, fields: Any = None, unit: str | None = None) -> None:
        self.fields = fields
        self.unit = unit

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        wanted = wanted_units(frame, _measured(frame) if self.fields is None else self.fields, self.unit)
        require(frame, wanted)
        frame = without_scores(frame)
        for name, unit in wanted.items():
            if unit:
                check_unit(unit)
            frame = _parsed(frame, name, unit)
        return frame


def _measured(frame: pd.DataFrame) -> list[Any]:
    """The text columns whose cells are mostly measurements."""
    found = []
    for name in text_fields(frame):
        cells = texts(frame[name])
        sample = [cell for cell in cells.filter(~is_empty(cells))[:200].to_pylist() if not is_blank(cell)]
        if not is_id_name(name) and sum(map(bool, parse_column(sample, heading_of(name)))) * 2 > len(sample):
            found.append(name)
    if not found and len(frame):
        raise ColumnError('No text column is mostly measurements. Name one, as in parse("radius[kpc]").')
    return found


def _parsed(frame: pd.DataFrame, name: Any, unit: str | None) -> pd.DataFrame:
    parts = [f"{name}{suffix}" for suffix in ("_lo", "_hi", "_text")]
    per_row = unit_column(frame, name)
    if others := [
        part
        for part in (*parts, *field_columns(frame).get(name, [])[1:])
        if part in frame.columns and part != per_row
    ]:
        raise ColumnError(
            f"{name!r} has the column {others[0]!r} already. To change its unit, use convert()."
        )
    printed = texts(frame[name])
    if per_row is not None:
        joined = pc.binary_join_element_wise(printed, texts(frame[per_row]), literal(" "))
        printed = pc.if_else(filled(frame[name]), pc.utf8_trim_whitespace(joined), printed)
    codes, words = distinct(printed)
    cells = words.to_pylist()
    heading = heading_of(name)
    read = parse_column(cells, heading)
    units = Counter(each.unit for each in read if each and each.unit)
    if unit is None:
        unit = heading.unit or hinted_units(frame).get(name) or next(iter(units.most_common(1)), [None])[0]
        # Beside cells in pc and in kpc, a bare number could be either.
        bare_is_known = len(units) <= 1
    else:
        bare_is_known = True
    numbers, faults = _numbers(cells, read, unit, bare_is_known)
    result = frame.copy(deep=False)
    result[name] = numbers[codes, 0]
    made = (numbers[codes, 1], numbers[codes, 2], text_column(pc.if_else(is_empty(printed), None, printed)))
    for place, (part, column) in enumerate(
        zip(parts, made, strict=True), list(frame.columns).index(name) + 1
    ):
        result.insert(place, part, column)
    if faults:
        rows = np.flatnonzero(np.isin(codes, list(faults))).tolist()
        logger.warning(
            "%s cells of %r were not read: see `violations`. %s",
            f"{len(rows):,}",
            name,
            faults[codes[rows[0]]],
        )
        result = with_violations(result, {row: [f"{name}: {faults[codes[row]]}"] for row in rows})
    return in_unit(result, name, unit)


def _numbers(
    cells: list[str], read: list[Measurement | None], unit: str | None, bare_is_known: bool
) -> tuple[Floats, dict[int, str]]:
    """The value and bounds of each cell in `unit`, and why the cells that have none do not."""
    numbers: list[tuple[float | None, ...]] = [(None, None, None)] * len(cells)
    faults = {}
    for code, (cell, each) in enumerate(zip(cells, read, strict=True)):
        if each is None:
            if not is_blank(cell):
                faults[code] = f"{cell!r:.60} is not one measurement"
        elif not each.unit and not bare_is_known:
            faults[code] = f"{cell!r:.60} has no unit, and the other cells have several"
        else:
            try:
                each = convert(each, unit or "") if each.unit and each.unit != unit else each
                numbers[code] = each.value, each.lo, each.hi
            except UnitError as error:
                faults[code] = str(error).rstrip(".")
    return np.array(numbers, dtype=np.float64).reshape(-1, 3), faults
