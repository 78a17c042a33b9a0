"""Steps that ready a table for display: clamping values, and ordering rows and columns."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sciwidgets.errors import ConfigError
from sciwidgets.processors.cells import filled, holds_numbers, numbers
from sciwidgets.processors.columns import add_hints, field_columns, listed, require, without_scores
from sciwidgets.processors.quality import with_violations
from sciwidgets.processors.quantity import Quantity, quantity_cells
from sciwidgets.processors.validators import checked_bounds
from sciwidgets.tables.versions import copied

logger = logging.getLogger(__name__)


class ValueClipStep:
    """Clamps each column into its (low, high), and empties cells that are no number.

    A warning counts the cells that changed, and so does `changed`, by column, after `process`.
    """

    def __init__(self, bounds: Mapping[str, tuple[float | None, float | None]]) -> None:
        if not isinstance(bounds, Mapping) or not bounds:
            raise ConfigError('Give the bounds as a dict, such as {"fraction": (0, 1)}.')
        self.bounds = {name: checked_bounds(name, pair) for name, pair in bounds.items()}
        self.changed: dict[str, int] = {}

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        require(frame, self.bounds)
        fields, result, changed = field_columns(frame), copied(frame), {}
        for name, (low, high) in self.bounds.items():
            columns = fields.get(name, [name])
            quantity = Quantity(frame, columns)
            before = np.array([quantity.value, quantity.lo, quantity.hi])
            outside = (before < low) | (before > high)
            moved = outside.any(axis=0)
            emptied = np.isnan(quantity.value) & frame[name].notna().to_numpy()
            for column, cells in quantity_cells(columns, *np.clip(before, low, high)).items():
                result[column] = np.where(moved, cells, numbers(frame[column]))
            changed[str(name)] = int((moved | emptied).sum())
            if changed[str(name)]:
                advice = " To read text such as 3.2 ± 0.4, parse() it first." * bool(
                    filled(frame[name][emptied]).any()
                )
                logger.warning(
                    "Changed %d cells of %r: %d clamped to %g to %g, and %d that held no number emptied.%s",
                    *(changed[str(name)], name, moved.sum(), low, high, emptied.sum(), advice),
                )
                result = without_scores(result)
            if quantity.text is not None and moved.any():
                # The number is no longer the one that the paper printed.
                rows = np.flatnonzero(outside[0] | (moved & np.isnan(quantity.value))).tolist()
                result = with_violations(result, {row: [f"{name} was clamped"] for row in rows})
        self.changed = changed
        return add_hints(result, clamped=changed)


class TableLayoutStep:
    """Sorts by (column, ascending) pairs, missing cells last; hides columns by prefix; puts some first."""

    def __init__(
        self,
        sort_by: Any = (),
        leading_columns: Iterable[str] = (),
        hidden_prefixes: Iterable[str] = (),
        reset_index: bool = False,
    ) -> None:
        self.sort_by = _sort_pairs(sort_by or ())
        self.leading_columns = list(dict.fromkeys(listed(leading_columns or ())))
        self.hidden_prefixes = tuple(listed(hidden_prefixes or ()))
        self.reset_index = reset_index

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        require(frame, [*(name for name, _ in self.sort_by), *self.leading_columns])
        shown = [name for name in frame.columns if not str(name).startswith(self.hidden_prefixes)]
        result = frame[
            list(dict.fromkeys([*(name for name in self.leading_columns if name in shown), *shown]))
        ]
        if self.sort_by:
            keys = pd.DataFrame(
                {str(place): _sort_key(frame[name]) for place, (name, _) in enumerate(self.sort_by)}
            )
            order = keys.sort_values(
                list(keys.columns), ascending=[up for _, up in self.sort_by], kind="stable"
            )
            result = result.take(order.index.to_numpy())
        return result.reset_index(drop=True) if self.reset_index else result


def _sort_pairs(sort_by: Any) -> list[tuple[Any, bool]]:
    items = list(sort_by.items()) if isinstance(sort_by, Mapping) else listed(sort_by)
    if len(items) == 2 and isinstance(items[1], bool):
        items = [items]
    pairs = [tuple(item) if isinstance(item, tuple | list) else (item, True) for item in items]
    if not all(len(pair) == 2 and pair[1] in (True, False) for pair in pairs):
        raise ConfigError(
            f'sort_by takes (column, ascending) pairs, such as [("radius", False)], not {sort_by!r}.'
        )
    return [(name, bool(up)) for name, up in pairs]


def _sort_key(column: pd.Series[Any]) -> pd.Series[Any]:
    column = column.reset_index(drop=True)
    if column.dtype == object:
        column = pd.Series(numbers(column)) if holds_numbers(column) else column.map(str, na_action="ignore")
    return column.where(filled(column))
