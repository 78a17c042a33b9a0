"""Which quantities and rows a plot shows, and what it must say of the rest."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from sciwidgets.errors import ColumnError
from sciwidgets.processors.cells import Indexes, filled
from sciwidgets.processors.columns import COMPLETENESS, field_columns, is_label, quantity_fields, require
from sciwidgets.processors.plot.config import ScatterPlotConfig
from sciwidgets.processors.quality import CompletenessStep
from sciwidgets.processors.quantity import Quantity
from sciwidgets.processors.sky import position_columns
from sciwidgets.processors.units import unit_of

_LOG_FROM_RATIO = 100
_MOST_CANDIDATES = 8


@dataclass
class Axis:
    name: Any
    unit: str
    quantity: Quantity
    is_angle: bool

    @property
    def label(self) -> str:
        return (
            f"{self.name} ({self.unit})"
            if self.unit and not str(self.name).endswith((")", "]"))
            else str(self.name)
        )

    def is_log(self, rows: Indexes) -> bool:
        values = self.quantity.value[rows]
        return bool(
            len(values)
            and not self.is_angle
            and values.min() > 0
            and values.max() >= _LOG_FROM_RATIO * values.min()
        )


@dataclass
class Selection:
    axes: list[Axis]
    rows: Indexes
    notes: list[str]


def select(frame: pd.DataFrame, config: ScatterPlotConfig) -> Selection:
    names = [name for name in (config.x_column, config.y_column, config.z_column) if name is not None]
    require(frame, names)
    fields = field_columns(frame)
    quantities = {name: Quantity(frame, fields.get(name, [name])) for name in names or quantity_fields(frame)}
    if not quantities and len(frame):
        raise ColumnError(
            "The table has no numeric field to plot. Give a field a unit in the run, as in "
            '"radius[kpc]", or name numeric columns, as in plot3d("radius", "distance", "mass"). '
            "If the numbers are text, parse() them first."
        )
    for name in names:
        if np.isnan(quantities[name].value).all() and filled(frame[name]).any():
            raise ColumnError(
                f"The column {name!r} holds text, and an axis needs numbers. Try parse({name!r})."
            )
    sky = position_columns(frame)
    measured = {name: each for name, each in quantities.items() if name not in sky and not is_label(name)}
    chosen, names = bool(names), names or _fullest(measured if len(measured) >= 3 else quantities)
    if not chosen and len(names) == len(quantities) == 2:
        scored = frame if COMPLETENESS in frame.columns else CompletenessStep().process(frame)
        quantities[COMPLETENESS] = Quantity(scored, [COMPLETENESS])
        names.append(COMPLETENESS)
    axes = [
        Axis(name, unit_of(frame, name, quantities[name]) or "", quantities[name], name in sky)
        for name in names
    ]
    rows = np.flatnonzero(_have_values([axis.quantity for axis in axes]))
    notes = _row_notes(axes, len(rows), len(frame))
    if others := [str(name) for name in quantities if name not in names]:
        reason = "" if len(axes) == 3 else f" No row has values of {min(len(quantities), 3)} quantities."
        notes.append(f"Not plotted: {', '.join(others)}.{reason}")
    elif not chosen and len(axes) == 1:
        notes.append("For three axes, add numeric fields or pass x, y and z.")
    return Selection(axes, rows, notes)


def _have_values(quantities: list[Quantity]) -> Any:
    return np.all([~np.isnan(quantity.value) for quantity in quantities], axis=0) if quantities else []


def _fullest(quantities: dict[Any, Quantity]) -> list[Any]:
    """The three quantities that most rows have together, or two or one if no row has more."""
    has = {name: ~np.isnan(quantity.value) for name, quantity in quantities.items()}
    candidates = set(sorted(has, key=lambda name: -np.count_nonzero(has[name]))[:_MOST_CANDIDATES])
    for size in (3, 2, 1):
        counts = {
            names: int(np.count_nonzero(np.all([has[name] for name in names], axis=0)))
            for names in combinations([name for name in has if name in candidates], size)
        }
        if any(counts.values()):
            return list(max(counts, key=counts.__getitem__))
    return list(quantities)[:3]


def _row_notes(axes: list[Axis], shown: int, total: int) -> list[str]:
    if shown == total:
        return [f"All {total:,} rows shown." if total > 1 else "1 row." if total else "The table is empty."]
    causes = []
    for axis in axes:
        no_value, stated = np.isnan(axis.quantity.value), axis.quantity.filled
        if count := np.count_nonzero(~stated):
            causes.append(f"{count:,} with no {axis.name}")
        if count := np.count_nonzero(no_value & stated):
            causes.append(f"{count:,} with only a limit or range of {axis.name}")
    return [f"{shown:,} of {total:,} rows shown. {total - shown:,} left out: {', '.join(causes)}."]
