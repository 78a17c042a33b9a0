"""Merging the rows of one object, and saying where they disagree."""

from __future__ import annotations

import copy
import logging
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_integer_dtype, is_object_dtype

from sciwidgets.processors import cells
from sciwidgets.processors.cells import TEXT, Indexes, Mask, distinct, is_empty, matches, text_column, texts
from sciwidgets.processors.columns import (
    COMPLETENESS,
    CONFLICTS,
    CONTEXT,
    NORM_KEY,
    QUALITY_FLAG,
    RECORD_ID,
    SEPARATOR,
    SOURCES,
    VIOLATIONS,
    field_columns,
    hints,
    require,
)
from sciwidgets.processors.context import merged_context
from sciwidgets.processors.groups import Groups
from sciwidgets.processors.names import LOCAL_LABEL, SHARED_NAME
from sciwidgets.processors.quantity import Quantity

logger = logging.getLogger(__name__)


class DeduplicationStep:
    """One row a key: the first, its gaps filled from the others.

    Adds `conflicts` and, given `source_column`, `sources`. Empty keys never merge, and a paper's own
    labels ("Sample 1") merge only within that paper, unless `merge_labels` is set.
    """

    def __init__(
        self, norm_key_column: str = NORM_KEY, source_column: str | None = None, *, merge_labels: bool = False
    ) -> None:
        self.norm_key_column = norm_key_column
        self.source_column = source_column
        self.merge_labels = merge_labels

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        require(frame, [self.norm_key_column, *filter(None, [self.source_column])])
        groups, fields = self._groups(frame), self._compared_fields(frame)
        # pandas copies the attrs with every column that is looked up.
        attrs, frame = frame.attrs, pd.DataFrame(frame)
        frame.attrs = {}
        table = dict(frame.items())
        donors, conflicts = {}, {}
        taken: dict[Any, Indexes] = {}
        for name, columns in fields.items():
            donors[name], conflicts[name] = _compare(table, columns, groups)
            taken |= dict.fromkeys(columns, np.where(donors[name] < 0, groups.first, donors[name]))

        made = self._merged_lists(frame, groups)
        if CONTEXT in table:
            made[CONTEXT], conflicts[CONTEXT] = merged_context(table[CONTEXT], donors, groups)
        made = {CONFLICTS: _conflict_lists(frame, conflicts, groups), **made}
        # Scores of the separate rows would be wrong for the merged one.
        stale = (COMPLETENESS, QUALITY_FLAG) if groups.count < len(frame) else ()
        merged = {
            name: None if name in made else _take(column, taken.get(name, groups.first))
            for name, column in table.items()
            if name not in stale
        }
        result = pd.DataFrame(merged | {name: text_column(made[name]) for name in made}, copy=False)
        result.attrs = copy.deepcopy(attrs)
        return result

    def _compared_fields(self, frame: pd.DataFrame) -> dict[Any, list[Any]]:
        # The names behind equal keys may differ in any way that the normalizer allows.
        names = hints(frame).get("key") if self.norm_key_column == NORM_KEY else None
        keys = (self.norm_key_column, self.source_column, names)
        return {name: columns for name, columns in field_columns(frame).items() if name not in keys}

    def _groups(self, frame: pd.DataFrame) -> Groups:
        codes, keys = distinct(texts(frame[self.norm_key_column]))
        # "na" is blank as a name, but as a key it is sodium.
        blank = matches(keys, r"\s*|(?i:unknown|n/a|none|null|nan)")[codes]
        labels = np.where(blank, -1 - np.arange(len(frame)), codes)
        source = self.source_column or RECORD_ID
        if source in frame.columns and not self.merge_labels and not self._keys_are_ids(frame):
            papers, _ = distinct(texts(frame[source]))
            local = _paper_labels(codes, keys, papers) & ~blank
            if local.any():
                labels = np.where(local, codes + (papers + 1) * len(keys), labels)
                _report_split_labels(np.unique(labels[local]) % len(keys), keys)
        return Groups(labels)

    def _keys_are_ids(self, frame: pd.DataFrame) -> bool:
        key = hints(frame).get("key")
        return is_integer_dtype(frame[key if key in frame.columns else self.norm_key_column].dtype)

    def _merged_lists(self, frame: pd.DataFrame, groups: Groups) -> dict[str, pa.Array]:
        """`sources`, and what an earlier validation found in any of the rows."""
        listed = {name: texts(frame[name]) for name in (SOURCES, VIOLATIONS) if name in frame.columns}
        if self.source_column:
            own = texts(frame[self.source_column])
            earlier = listed.get(SOURCES)
            listed[SOURCES] = own if earlier is None else pc.if_else(is_empty(earlier), own, earlier)
        return {name: groups.join(*_items(column, groups)) for name, column in listed.items()}


def _take(column: pd.Series[Any], rows: Indexes) -> Any:
    if is_object_dtype(column.dtype):
        # As a bare array, it would be given another dtype.
        return pd.Series(column.to_numpy()[rows], dtype=object)
    return column.array.take(rows)


def _paper_labels(codes: Indexes, keys: pa.Array, papers: Indexes) -> Mask:
    """The rows whose name means something else in another paper."""
    keys = pc.ascii_lower(keys)
    is_label = matches(keys, LOCAL_LABEL)
    if is_label.any():
        is_label = is_label & ~matches(keys, SHARED_NAME)
    local = is_label[codes]
    # A lone letter may be an element, except in a paper that has both an A and a B.
    with_a, with_b = (papers[matches(keys, letter)[codes]] for letter in "ab")
    if len(with_a) and len(with_b):
        local |= matches(keys, "[a-z]")[codes] & np.isin(papers, np.intersect1d(with_a, with_b))
    return local


def _report_split_labels(codes: Indexes, keys: pa.Array) -> None:
    """`codes` has a label's key once for each paper that uses it."""
    split = np.flatnonzero(np.bincount(codes) > 1)
    if len(split):
        logger.warning(
            "Not merged across papers, since each paper may mean another object: %s%s. "
            "If they are the same objects, pass merge_labels=True.",
            ", ".join(keys.take(split[:8]).to_pylist()),
            f" and {len(split) - 8:,} more" if len(split) > 8 else "",
        )


def _compare(table: dict[Any, pd.Series[Any]], columns: list[Any], groups: Groups) -> tuple[Indexes, Mask]:
    """Each group's first row that has the field (or -1), and whether its rows disagree."""
    column = table[columns[0]]
    if len(columns) == 1 and is_integer_dtype(column.dtype):
        # Counts and ids are exact, also past the digits that a float holds.
        codes, _ = pd.factorize(column)
        return groups.first_where(codes >= 0), groups.differ(codes, codes >= 0)
    if len(columns) > 1 or cells.holds_numbers(column):
        quantity = Quantity(table, columns)
        return groups.first_where(quantity.filled), quantity.conflicts(groups)
    filled = cells.filled(column)
    return groups.first_where(filled), groups.differ(cells.spelling_codes(texts(column)), filled)


def _conflict_lists(frame: pd.DataFrame, conflicts: dict[Any, Mask], groups: Groups) -> pa.Array:
    owners = [np.flatnonzero(found) for found in conflicts.values()]
    codes = [np.full(len(owner), code) for code, owner in enumerate(owners)]
    words = pa.array(map(str, conflicts), TEXT)
    if CONFLICTS in frame.columns:
        # An earlier merge dropped the values behind these, so they cannot be found again.
        earlier_owners, earlier_codes, earlier_words = _items(texts(frame[CONFLICTS]), groups)
        owners, codes = [earlier_owners, *owners], [earlier_codes + len(words), *codes]
        words = pa.concat_arrays([words, earlier_words])
    unique_codes, words = distinct(words)
    none = np.empty(0, dtype=np.intp)
    return groups.join(np.concatenate([none, *owners]), unique_codes[np.concatenate([none, *codes])], words)


def _items(column: pa.Array, groups: Groups) -> tuple[Indexes, Indexes, pa.Array]:
    """The items of each row's "; " list, as `Groups.join` takes them."""
    lists = pc.split_pattern(column, SEPARATOR)
    codes, words = distinct(pc.list_flatten(lists))
    owners = groups.of_row[pc.list_parent_indices(lists).to_numpy()]
    kept = ~is_empty(words)[codes]
    return owners[kept], codes[kept], words
