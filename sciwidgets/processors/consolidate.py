"""Repeated measurements of one object, combined into one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sciwidgets.errors import ColumnError
from sciwidgets.processors import cells
from sciwidgets.processors.cells import TEXT, Floats, Indexes, Mask, distinct, literal, text_column, texts
from sciwidgets.processors.columns import (
    CONTEXT,
    NORM_KEY,
    field_columns,
    is_label,
    listed,
    quantity_fields,
    require,
)
from sciwidgets.processors.dedupe import DeduplicationStep, Merging
from sciwidgets.processors.groups import Groups
from sciwidgets.processors.means import Means, outliers, weighted_means
from sciwidgets.processors.merge import MergeByNameStep
from sciwidgets.processors.parts import MEAN_ROLES, UNCLEAR, role
from sciwidgets.processors.quantity import Quantity, quantity_cells, rounded
from sciwidgets.processors.sky import FAR_APART


class ConsolidationStep(MergeByNameStep):
    """Merges as `dedupe` does, but gives each quantity its inverse-variance mean.

    Adds `x_n` (how many values went in), `x_scale` (by how much their scatter widened the errors) and
    `x_outliers` (the sources of values far from the rest, which stay in the mean unless `drop_outliers`).
    """

    def __init__(
        self,
        key_column: str | None = None,
        fields: str | Iterable[str] | None = None,
        *,
        source_column: str | None = None,
        drop_outliers: bool = False,
        merge_labels: bool = False,
        by: str | Iterable[str] = (),
        max_separation: float | str = FAR_APART,
    ) -> None:
        super().__init__(
            key_column, source_column, merge_labels=merge_labels, by=by, max_separation=max_separation
        )
        self.fields = None if fields is None else listed(fields)
        self.drop_outliers = drop_outliers

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        require(frame, self.fields or ())
        for name in self.fields or ():
            if name not in field_columns(frame) or (not cells.holds_numbers(frame[name]) and len(frame)):
                raise ColumnError(
                    f"{name!r} is not a quantity, as {quantity_fields(frame)} are. "
                    "If it is text, parse() it first."
                )
        if len(frame) and not quantity_fields(frame):
            raise ColumnError(
                'No column holds numbers to combine. Read text such as "3.2 ± 0.4" with parse() first.'
            )
        return super().process(frame)

    def _merge(self, source_column: str | None) -> DeduplicationStep:
        return _Averaging(self, source_column, self._options)


class _Averaging(DeduplicationStep):
    def __init__(self, step: ConsolidationStep, source_column: str | None, options: dict[str, Any]) -> None:
        super().__init__(NORM_KEY, source_column, **options)
        self.fields, self.drop_outliers = step.fields, step.drop_outliers

    def _is_averaged(self, merging: Merging, name: Any, columns: list[Any]) -> bool:
        if self.fields is not None:
            return name in self.fields
        # Years and ids are no measurements, and the mean of 359° and 1° is not 180°.
        column = merging.table[name]
        measured = len(columns) > 1 or (
            cells.holds_numbers(column) and not is_label(name) and column.notna().any()
        )
        return bool(measured) and name not in self.by and not (merging.sky and name in merging.sky.columns)

    def _merge_field(self, merging: Merging, name: Any, columns: list[Any]) -> None:
        if not self._is_averaged(merging, name, columns):
            return super()._merge_field(merging, name, columns)
        groups, quantity = merging.groups, Quantity(merging.table, columns)
        if quantity.units_differ(groups).any():
            unit = next(column for column in columns if role(column, name) == "_unit")
            raise ColumnError(f"The rows of one object differ in {unit!r}. convert() them to one unit first.")
        for taken in (f"{name}{suffix}" for suffix in MEAN_ROLES):
            if taken in merging.table and taken not in columns:
                raise ColumnError(f"The mean of {name!r} needs the name {taken!r}. Rename that column first.")
        trusted = groups.least(quantity.filled, merging.marks.doubt(name))
        used, minus, plus = _usable(quantity, trusted, groups)
        means = _means(quantity, used, minus, plus, groups)
        disputed = means.scattered | _disputed(quantity, used, minus, means, groups)
        odd = _outliers(quantity, used, minus, plus, groups)
        if self.drop_outliers:
            used &= ~odd
            means = _means(quantity, used, minus, plus, groups)
        donors = np.where(groups.any(used), groups.first_where(used), _tightest(quantity, trusted, groups))
        merging.donors[name], merging.conflicts[name] = donors, disputed | groups.any(odd)
        merging.averaged[name] = np.bincount(groups.of_row[used], minlength=groups.count) > 1
        merging.computed[name] = _columns(merging, columns, quantity, used, means) | {
            f"{name}_outliers": text_column(self._sources(merging, name, odd))
        }
        if (conditions := merging.marks.conditions) is not None and (
            stated := ~cells.is_empty(conditions)
        ).any():
            mixed = groups.differ(cells.spelling_codes(conditions), used & stated)
            merging.conflicts[CONTEXT] = mixed | merging.conflicts.get(CONTEXT, False)
        return None

    def _sources(self, merging: Merging, name: Any, odd: Mask) -> pa.Array:
        """Who gave the outliers: their sources, or else their row labels."""
        rows, table, groups = np.flatnonzero(odd), merging.table, merging.groups
        if self.source_column:
            codes, words = distinct(texts(table[self.source_column].iloc[rows]))
        else:
            codes, words = distinct(pa.array([f"row {label}" for label in table[name].index[rows]], TEXT))
        found = groups.join(groups.of_row[rows], codes, words)
        if (earlier := table.get(f"{name}_outliers")) is None:
            return found
        rows, codes, words = groups.items(texts(earlier))
        return pc.if_else(cells.is_empty(found), groups.join(groups.of_row[rows], codes, words), found)


def _usable(quantity: Quantity, trusted: Mask, groups: Groups) -> tuple[Mask, Floats, Floats]:
    """The rows that go into the means, and each row's errors: NaN unless it has both."""
    minus, plus = quantity.value - quantity.lo, quantity.hi - quantity.value
    weighted = (minus > 0) & (plus > 0)
    # Beside values with errors, one without has no weight that could be defended.
    used = trusted & ~np.isnan(quantity.value) & (weighted | ~groups.any(trusted & weighted)[groups.of_row])
    rows = np.flatnonzero(used)
    numbers = {"value": quantity.value[rows], "lo": quantity.lo[rows], "hi": quantity.hi[rows]}
    # The same value with the same errors is one measurement that a later paper repeats.
    digests = pd.util.hash_pandas_object(pd.DataFrame({"group": groups.of_row[rows], **numbers}), index=False)
    used[rows[digests.duplicated().to_numpy()]] = False
    return used, np.where(weighted, minus, np.nan), np.where(weighted, plus, np.nan)


def _means(quantity: Quantity, used: Mask, minus: Floats, plus: Floats, groups: Groups) -> Means:
    return weighted_means(groups.of_row[used], groups.count, quantity.value[used], minus[used], plus[used])


def _disputed(quantity: Quantity, used: Mask, minus: Floats, means: Means, groups: Groups) -> Mask:
    """Where rows outside a weighted mean miss it by two of its errors, or, with no such mean, each other."""
    weighted = groups.any(used & ~np.isnan(minus))
    owners = groups.of_row
    lows, highs = quantity.printed_spans(groups.sizes[owners] > 1)
    first = groups.first_where(used)
    # A lone measurement has no scatter, and so no error here but its own.
    below = np.where(np.isnan(means.minus), (quantity.value - quantity.lo)[first], means.minus)
    above = np.where(np.isnan(means.plus), (quantity.hi - quantity.value)[first], means.plus)
    outside = (highs < (means.value - 2 * below)[owners]) | (lows > (means.value + 2 * above)[owners])
    return np.where(weighted, groups.any(outside & ~used), groups.disjoint(lows, highs))


def _outliers(quantity: Quantity, used: Mask, minus: Floats, plus: Floats, groups: Groups) -> Mask:
    chosen = used & (np.bincount(groups.of_row[used], minlength=groups.count) > 2)[groups.of_row]
    rows = np.flatnonzero(chosen)
    lows, highs = quantity.printed_spans(chosen)
    step = highs[rows] - lows[rows]
    errors = (np.where(np.isnan(side[rows]), step, side[rows]) for side in (minus, plus))
    chosen[rows] = outliers(groups.of_row[rows], groups.count, quantity.value[rows], *errors)
    return chosen


def _tightest(quantity: Quantity, trusted: Mask, groups: Groups) -> Indexes:
    """With no value to average, the row that says most: the narrowest range, or else the strictest limit."""
    bounded = trusted & np.isnan(quantity.value)
    kind = np.where(np.isnan(quantity.hi), 2, np.where(np.isnan(quantity.lo), 1, 0))
    width = np.nan_to_num(quantity.hi) - np.nan_to_num(quantity.lo)
    return groups.first_where(groups.least(bounded, kind), width)


def _columns(
    merging: Merging, columns: list[Any], quantity: Quantity, used: Mask, means: Means
) -> dict[Any, Any]:
    name, table, groups = columns[0], merging.table, merging.groups
    averaged, rows = (
        merging.averaged[name],
        np.where(merging.donors[name] < 0, groups.first, merging.donors[name]),
    )
    found = (means.value, means.value - means.minus, means.value + means.plus)
    own = (quantity.value, quantity.lo, quantity.hi)
    value, lo, hi = (np.where(averaged, rounded(new), old[rows]) for new, old in zip(found, own, strict=True))
    made: dict[Any, Any] = quantity_cells([*columns, f"{name}_lo", f"{name}_hi"], value, lo, hi)
    for column in (made.keys() & columns[1:]) - {f"{name}_lo", f"{name}_hi"}:
        made[column] = np.where(averaged, made[column], cells.numbers(table[column])[rows])
    for column in columns:
        if role(column, name) == UNCLEAR:
            made[column] = table[column].iloc[rows].mask(averaged).array
    # A row may be the mean of an earlier pass.
    counts, scales = (
        cells.numbers(table[part]) if part in columns else np.full(len(used), np.nan)
        for part in (f"{name}_n", f"{name}_scale")
    )
    count = np.bincount(groups.of_row[used], np.nan_to_num(counts[used], nan=1), groups.count).astype(
        np.int64
    )
    if quantity.text is not None:
        note = pc.binary_join_element_wise(literal("mean of"), pa.array(count).cast(TEXT), literal(" "))
        printed = texts(quantity.text).take(rows)
        made[f"{name}_text"] = text_column(
            pc.if_else(averaged, note, pc.if_else(cells.is_empty(printed), None, printed))
        )
    return made | {f"{name}_n": count, f"{name}_scale": np.where(averaged, means.scale, scales[rows])}
