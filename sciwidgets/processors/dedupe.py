"""Merging the rows of one object, and saying where they disagree."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_integer_dtype, is_object_dtype

from sciwidgets.processors import cells
from sciwidgets.processors.cells import Indexes, Mask, distinct, is_empty, text_column, texts
from sciwidgets.processors.columns import (
    COMPLETENESS,
    CONFLICTS,
    CONTEXT,
    MATCHED_NAME,
    NAMES,
    NORM_KEY,
    QUALITY_FLAG,
    RECORD_ID,
    REVIEWED,
    SOURCES,
    VIOLATIONS,
    field_columns,
    hints,
    listed,
    require,
)
from sciwidgets.processors.context import merged_context
from sciwidgets.processors.groups import Groups
from sciwidgets.processors.labels import NamedObjects
from sciwidgets.processors.marks import Marks, merged_reviews
from sciwidgets.processors.quantity import Quantity
from sciwidgets.processors.sky import FAR_APART, SAME_PLACE, Sky, arcseconds, find_sky


@dataclass
class Merging:
    """A merge under way. `donors` has, for each field, the row that each group takes it from, or -1."""

    table: dict[Any, pd.Series[Any]]
    groups: Groups
    marks: Marks
    sky: Sky | None
    donors: dict[Any, Indexes] = field(default_factory=dict)
    conflicts: dict[Any, Mask] = field(default_factory=dict)
    # The groups whose value is no one row's, and the columns worked out for each field.
    averaged: dict[Any, Mask] = field(default_factory=dict)
    computed: dict[Any, dict[Any, Any]] = field(default_factory=dict)


class DeduplicationStep:
    """One row a key: the first, its gaps filled from the others. Values in doubt come last.

    Adds `conflicts` and, given `source_column`, `sources`. Never merged are empty keys, rows that differ in
    the columns `by`, rows more than `max_separation` arcseconds apart on the sky, and, unless `merge_labels`
    is set, different papers' own labels ("Sample 1").
    """

    def __init__(
        self,
        norm_key_column: str = NORM_KEY,
        source_column: str | None = None,
        *,
        merge_labels: bool = False,
        by: str | Iterable[str] = (),
        max_separation: float | str = FAR_APART,
    ) -> None:
        self.norm_key_column = norm_key_column
        self.source_column = source_column
        self.merge_labels = merge_labels
        self.by = listed(by)
        self.max_separation = arcseconds(max_separation, "max_separation")

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        require(frame, [self.norm_key_column, *filter(None, [self.source_column]), *self.by])
        attrs, sky = frame.attrs, find_sky(frame)
        # The names behind equal keys may differ in any way that the normalizer allows.
        notes = hints(frame) if self.norm_key_column == NORM_KEY else {}
        name = notes["key"] if notes.get("key") in frame.columns else self.norm_key_column
        keys = (self.norm_key_column, self.source_column, name)
        fields = {each: columns for each, columns in field_columns(frame).items() if each not in keys}
        # pandas copies the attrs with every column that is looked up.
        frame = pd.DataFrame(frame)
        frame.attrs = {}
        marks = Marks(frame, fields)
        groups = self._groups(frame, frame[name], marks, sky, settled=notes.get("keys") == "matched")
        merging = Merging(dict(frame.items()), groups, marks, sky)
        for each, columns in fields.items():
            self._merge_field(merging, each, columns)
        made = self._bookkeeping(merging)
        if notes.get("keys") in ("custom", "matched") or NAMES in frame.columns:
            made[NAMES] = _merged_list(merging, NAMES, name)
        if (
            notes.get("keys") == "matched"
            and MATCHED_NAME in frame.columns
            and not cells.holds_numbers(frame[name])
        ):
            made[name] = texts(frame[MATCHED_NAME]).take(groups.first)
        result = _assembled(merging, fields, made)
        result.attrs = copy.deepcopy(attrs)
        return result

    def _groups(
        self, frame: pd.DataFrame, names: pd.Series[Any], marks: Marks, sky: Sky | None, *, settled: bool
    ) -> Groups:
        """`settled` keys are those of `crossmatch`, which has weighed labels and positions already."""
        source = self.source_column or RECORD_ID
        by_paper = source in frame.columns and not (
            self.merge_labels or settled or is_integer_dtype(names.dtype)
        )
        objects = NamedObjects(
            texts(frame[self.norm_key_column]), texts(frame[source]) if by_paper else None, names
        )
        objects.warn_of_split_labels()
        groups = Groups(objects.labels)
        if sky and not settled:
            groups = sky.split(groups, self.max_separation, names)
        for column in self.by:
            codes, _ = distinct(marks.conditions if column == CONTEXT else texts(frame[column]))
            groups = Groups(groups.of_row * len(frame) + codes)
        if (doubt := marks.doubt()) is not None:
            groups.first = groups.first_where(np.ones(len(frame), dtype=np.bool_), doubt)
        return groups

    def _merge_field(self, merging: Merging, name: Any, columns: list[Any]) -> None:
        groups, column = merging.groups, merging.table[name]
        if len(columns) == 1 and is_integer_dtype(column.dtype):
            # Counts and ids are exact, also past the digits that a float holds.
            codes, _ = pd.factorize(column)
            filled, conflict = codes >= 0, groups.differ(codes, codes >= 0)
        elif merging.sky and name in merging.sky.columns and not len(merging.sky.unreadable):
            # Both coordinates come from one row.
            filled = groups.least(cells.filled(column), ~merging.sky.known)
            conflict = merging.sky.spread(groups) > SAME_PLACE
            if conflict.any() and cells.holds_numbers(column):
                conflict &= Quantity(merging.table, columns).conflicts(groups)
        elif len(columns) > 1 or cells.holds_numbers(column):
            quantity = Quantity(merging.table, columns)
            filled, conflict = quantity.filled, quantity.conflicts(groups)
        else:
            filled = cells.filled(column)
            conflict = groups.differ(cells.spelling_codes(texts(column)), filled)
        merging.donors[name] = groups.first_where(filled, merging.marks.preference(name))
        merging.conflicts[name] = conflict

    def _bookkeeping(self, merging: Merging) -> dict[Any, pa.Array]:
        table, groups, marks, made = merging.table, merging.groups, merging.marks, {}
        if marks.conditions is not None:
            conditions, mixed = merged_context(marks.conditions, merging.donors, groups)
            made[CONTEXT] = marks.added_to(conditions, merging.donors, groups)
            merging.conflicts[CONTEXT] = mixed | merging.conflicts.pop(CONTEXT, False)
        # An earlier merge dropped the values behind its conflicts, so they cannot be found again.
        made[CONFLICTS] = groups.named(
            merging.conflicts, texts(table[CONFLICTS]) if CONFLICTS in table else None
        )
        if self.source_column or SOURCES in table:
            made[SOURCES] = _merged_list(merging, SOURCES, self.source_column)
        if VIOLATIONS in table:
            made[VIOLATIONS] = _merged_list(merging, VIOLATIONS, None)
        if REVIEWED in table:
            made[REVIEWED] = merged_reviews(table[REVIEWED], merging.donors, merging.averaged, groups)
        return made


def _merged_list(merging: Merging, name: str, otherwise: Any) -> pa.Array:
    """The "; " lists in the column `name`, joined. A row with none gives its cell of `otherwise`."""
    column, *others = (texts(merging.table[each]) for each in (name, otherwise) if each in merging.table)
    rows, codes, words = merging.groups.items(
        pc.if_else(is_empty(column), others[0], column) if others else column
    )
    return merging.groups.join(merging.groups.of_row[rows], codes, words)


def _assembled(merging: Merging, fields: dict[Any, list[Any]], made: dict[Any, pa.Array]) -> pd.DataFrame:
    first = merging.groups.first
    taken: dict[Any, Indexes] = {}
    after = {}
    for name, columns in fields.items():
        taken |= dict.fromkeys(columns, np.where(merging.donors[name] < 0, first, merging.donors[name]))
        after[max(columns, key=list(merging.table).index)] = merging.computed.get(name, {})
    # Scores of the separate rows would be wrong for the merged one.
    stale = (COMPLETENESS, QUALITY_FLAG) if merging.groups.count < merging.groups.of_row.size else ()
    merged: dict[Any, Any] = {}
    for name, column in merging.table.items():
        if name not in stale:
            merged[name] = None if name in made else _take(column, taken.get(name, first))
        merged |= after.get(name, {})
    return pd.DataFrame(merged | {name: text_column(made[name]) for name in made}, copy=False)


def _take(column: pd.Series[Any], rows: Indexes) -> Any:
    if is_object_dtype(column.dtype):
        # As a bare array, it would be given another dtype.
        return pd.Series(column.to_numpy()[rows], dtype=object)
    return column.array.take(rows)
