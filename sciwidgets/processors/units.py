"""Which unit a column is in, and which the user wants."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from sciwidgets import quantities
from sciwidgets.errors import QuantityError
from sciwidgets.processors.cells import texts
from sciwidgets.processors.columns import add_hints, field_columns, hinted_units, hints, listed, unit_column
from sciwidgets.processors.parts import without_brackets
from sciwidgets.processors.quantity import Quantity

_FIELD = re.compile(r"\s*(?P<name>.*?)\s*(?:\[(?P<unit>[^\[\]]*)\])?\s*", re.DOTALL)


def wanted_units(frame: pd.DataFrame, fields: Any, unit: str | None) -> dict[Any, str | None]:
    """From a dict, a name, a list of names, or text such as "radius[kpc], mass[Msun]"."""
    if isinstance(fields, Mapping):
        return dict(fields)
    wanted: dict[Any, str | None] = {}
    for field in listed(fields):
        if not isinstance(field, str) or field in frame.columns:
            wanted[field] = unit
            continue
        for part in filter(None, map(_FIELD.fullmatch, field.split(","))):
            wanted[part["name"]] = unit if part["unit"] is None else part["unit"]
    return wanted


def heading_of(name: Any) -> quantities.Heading:
    """What a name such as "mass (10^8 Msun)" says. Without brackets, "b mag" could mean anything."""
    name = str(name)
    return quantities.parse_heading(name) if name.endswith((")", "]")) else quantities.Heading(name)


def unit_of(frame: pd.DataFrame, name: Any, quantity: Quantity) -> str | None:
    """The run's unit, the heading's, or one in which a paper printed the very number in the column."""
    if (unit := hinted_units(frame).get(name)) is not None:
        return unit
    heading = heading_of(name)
    if heading.unit and heading.scale == 1 and not heading.log:
        return heading.unit
    if quantity.text is None:
        return None
    rows = np.flatnonzero(np.abs(quantity.value) > 0)[:20]
    for value, text in zip(quantity.value[rows], texts(quantity.text.iloc[rows]).to_pylist(), strict=True):
        try:
            printed = quantities.parse_quantity(text)
        except QuantityError:
            continue
        if printed and printed.unit and math.isclose(printed.value or 0, value):
            return printed.unit
    return None


def in_unit(frame: pd.DataFrame, name: Any, unit: str | None) -> pd.DataFrame:
    """Note the column's unit, and take out of its name a unit or scale that no longer holds."""
    columns, heading = field_columns(frame).get(name, [name]), heading_of(name)
    if unit is not None and (per_row := unit_column(frame, name)) is not None:
        frame[per_row] = unit
    if heading.scale != 1 or heading.log or heading.unit not in (None, unit):
        bare = (
            heading.name if heading.name and heading.name not in frame.columns else f"{heading.name} ({unit})"
        )
        # An error column may repeat the unit, as in "radius error (kpc)".
        renamed = {
            column: column.replace(name, bare) if name in column else without_brackets(column)
            for column in columns
        }
        frame = frame.rename(columns=renamed)
        name = bare
    return add_hints(frame, units=hints(frame).get("units", {}) | {str(name): unit or ""})
