"""Merging the rows of one object, and saying where they disagree."""

from __future__ import annotations

import logging
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_integer_dtype

from sciwidgets.processors import cells
from sciwidgets.processors.cells import TEXT, Indexes, Mask, distinct, literal, matches, text_column, texts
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
from sciwidgets.processors.groups import Groups
from sciwidgets.processors.names import LOCAL_LABEL, default_keys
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
        groups = self._groups(frame)
        donors, conflicts = {}, {}
        taken: dict[Any, Indexes] = {}
        for name, columns in field_columns(frame).items():
            if name not in (self.norm_key_column, self.source_column, hints(frame).get("key")):
                donors[name], conflicts[name] = _compare(frame, columns, groups)
                taken |= dict.fromkeys(columns, np.where(donors[name] < 0, groups.first, donors[name]))

        # Scores of the separate rows would be wrong for the merged one.
        stale = (COMPLETENESS, QUALITY_FLAG) if groups.count < len(frame) else ()
        merged = {
            name: _take(column, taken.get(name, groups.first))
            for name, column in frame.items()
            if name not in stale
        }
        if CONTEXT in frame.columns:
            context, conflicts[CONTEXT] = _merged_context(frame[CONTEXT], donors, groups)
            merged[CONTEXT] = pd.Series(text_column(context), copy=False)
        lists = {CONFLICTS: _conflict_lists(frame, conflicts, groups), **self._merged_lists(frame, groups)}
        merged |= {name: pd.Series(text_column(joined), copy=False) for name, joined in lists.items()}
        result = pd.DataFrame(merged, copy=False)
        result.attrs = {**frame.attrs}
        return result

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
                logger.info(
                    "%d rows have a paper's own label, and merge only within that paper.", local.sum()
                )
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
            listed[SOURCES] = own if earlier is None else pc.if_else(_is_empty(earlier), own, earlier)
        return {name: groups.join(*_items(column, groups)) for name, column in listed.items()}


def _take(column: pd.Series[Any], rows: Indexes) -> pd.Series[Any]:
    return pd.Series(column.array.take(rows), dtype=column.dtype, copy=False)


def _is_empty(column: pa.Array) -> pa.Array:
    return pc.equal(column, literal(""))


def _paper_labels(codes: Indexes, keys: pa.Array, papers: Indexes) -> Mask:
    """The rows whose name means something else in another paper."""
    local = matches(keys, f"(?i:{LOCAL_LABEL})")[codes]
    # A lone letter may be an element, except in a paper that has both an A and a B.
    with_a, with_b = (papers[matches(keys, f"(?i:{letter})")[codes]] for letter in "ab")
    if len(with_a) and len(with_b):
        local |= matches(keys, "[A-Za-z]")[codes] & np.isin(papers, np.intersect1d(with_a, with_b))
    return local


def _compare(frame: pd.DataFrame, columns: list[Any], groups: Groups) -> tuple[Indexes, Mask]:
    """Each group's first row that has the field (or -1), and whether its rows disagree."""
    column = frame[columns[0]]
    if len(columns) > 1 or cells.holds_numbers(column):
        quantity = Quantity(frame, columns)
        return groups.first_where(quantity.filled), quantity.conflicts(groups)
    filled = cells.filled(column)
    return groups.first_where(filled), groups.differ(_spelling_codes(texts(column)), filled)


def _spelling_codes(column: pa.Array) -> Indexes:
    """Equal for texts that differ only as spellings of one name do."""
    codes, words = distinct(column)
    return distinct(pa.array(default_keys(words.to_pylist()), TEXT))[0][codes]


def _merged_context(
    column: pd.Series[Any], donors: dict[Any, Indexes], groups: Groups
) -> tuple[pa.Array, Mask]:
    """The context of the values that were kept, and whether they come from different conditions.

    Where the values do not share one context, each field's is named: "capacity: 25 °C; voltage: 60 °C".
    """
    contexts = texts(column)
    stated = ~cells.mask(_is_empty(contexts))
    mixed, conflict = np.zeros((2, groups.count), dtype=np.bool_)
    if not stated.any():
        return contexts.take(groups.first), conflict
    codes = _spelling_codes(contexts)
    shown, shown_stated = np.full((2, groups.count), -1)
    for rows in donors.values():
        given, given_stated = rows >= 0, (rows >= 0) & stated[rows]
        shown = np.where(shown < 0, rows, shown)
        shown_stated = np.where((shown_stated < 0) & given_stated, rows, shown_stated)
        mixed |= given & (codes[rows] != codes[shown])
        conflict |= given_stated & (codes[rows] != codes[shown_stated])
    merged = contexts.take(np.where(shown < 0, groups.first, shown))
    if mixed.any():
        owners = {name: np.flatnonzero(mixed & (rows >= 0) & stated[rows]) for name, rows in donors.items()}
        parts = pa.concat_arrays(
            [
                pc.binary_join_element_wise(
                    literal(str(name)), contexts.take(donors[name][owner]), literal(": ")
                )
                for name, owner in owners.items()
            ]
        )
        by_field = groups.join(np.concatenate(list(owners.values())), np.arange(len(parts)), parts)
        merged = pc.if_else(mixed, by_field, merged)
    return merged, conflict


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
    kept = ~cells.mask(_is_empty(words))[codes]
    return owners[kept], codes[kept], words
