"""Reductions over rows that belong together, without a Python loop over the groups."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sciwidgets.processors.cells import TEXT, Indexes, Mask, distinct, is_empty, literal
from sciwidgets.processors.columns import SEPARATOR


class Groups:
    """Rows with equal labels. Groups are numbered in the order of their first rows."""

    def __init__(self, labels: NDArray[np.integer[Any]]) -> None:
        # Most labels are numbered so already, and hashing them again would take longer than all the rest.
        rises = np.diff(np.maximum.accumulate(labels), prepend=-1)
        if labels.min(initial=0) < 0 or rises.max(initial=0) > 1:
            labels = pd.factorize(labels)[0]
            rises = np.diff(np.maximum.accumulate(labels), prepend=-1)
        self.of_row: Indexes = labels.astype(np.intp, copy=False)
        self.first = np.flatnonzero(rises)
        self.count = len(self.first)

    @cached_property
    def sizes(self) -> Indexes:
        return np.bincount(self.of_row, minlength=self.count)

    def any(self, chosen: Mask) -> Mask:
        """Whether each group has a chosen row."""
        return np.bincount(self.of_row[chosen], minlength=self.count) > 0

    def least(self, chosen: Mask, ranks: NDArray[Any] | None) -> Mask:
        """Of the chosen rows, those with their group's lowest rank."""
        if ranks is None:
            return chosen
        lowest = np.full(self.count, np.inf)
        np.minimum.at(lowest, self.of_row[chosen], ranks[chosen].astype(np.float64))
        return np.asarray(chosen & (ranks == lowest[self.of_row]))

    def first_where(self, chosen: Mask, ranks: NDArray[Any] | None = None) -> Indexes:
        """Each group's first chosen row of the lowest rank, or -1."""
        rows = np.flatnonzero(self.least(chosen, ranks))
        first = np.full(self.count, len(chosen), dtype=np.intp)
        np.minimum.at(first, self.of_row[rows], rows)
        return np.where(first < len(chosen), first, -1)

    def disjoint(self, lows: NDArray[Any], highs: NDArray[Any]) -> Mask:
        """Whether any two of a group's intervals miss each other. Ends may be infinite, but not NaN."""
        highest_low, lowest_high = np.full(self.count, -np.inf), np.full(self.count, np.inf)
        np.maximum.at(highest_low, self.of_row, lows)
        np.minimum.at(lowest_high, self.of_row, highs)
        return highest_low > lowest_high

    def differ(self, codes: Indexes, chosen: Mask) -> Mask:
        """Whether a group's chosen rows have more than one code."""
        return self.disjoint(np.where(chosen, codes, -np.inf), np.where(chosen, codes, np.inf))

    def join(self, groups: Indexes, codes: Indexes, words: pa.Array) -> pa.Array:
        """For each group, `words[code]` of its (group, code) pairs: once each, in order, joined by "; "."""
        rows = np.flatnonzero(self._first_of_each(groups, codes, max(len(words), 1)))
        offsets = np.concatenate([[0], np.bincount(groups[rows], minlength=self.count).cumsum()])
        # Sorting numbers that carry their row is several times quicker than a stable argsort.
        rows |= groups[rows] << 32
        rows.sort()
        rows &= 2**32 - 1
        codes = codes[rows]
        del rows
        return pc.binary_join(pa.LargeListArray.from_arrays(offsets, words.take(codes)), literal(SEPARATOR))

    def _first_of_each(self, groups: Indexes, codes: Indexes, width: int) -> Mask:
        """Which (group, code) pairs are no repeats. Only the groups that have a repeat are hashed."""
        pairs = groups * width + codes
        pairs.sort()
        repeating = np.zeros(self.count, dtype=np.bool_)
        repeating[pairs[1:][pairs[1:] == pairs[:-1]] // width] = True
        kept: Mask = ~repeating[groups]
        kept[~kept] = ~pd.Index(groups[~kept] * width + codes[~kept]).duplicated()
        return kept

    def named(self, found: dict[Any, Mask], earlier: pa.Array | None = None) -> pa.Array:
        """For each group, the names whose masks hold, after the items of its rows' `earlier` lists."""
        rows, codes, words = self.items(pa.array([], TEXT) if earlier is None else earlier)
        owners = [np.flatnonzero(mask) for mask in found.values()]
        own_codes = (np.full(len(owner), code) for code, owner in enumerate(owners, len(words)))
        unique_codes, words = distinct(pa.concat_arrays([words, pa.array(map(str, found), TEXT)]))
        return self.join(
            np.concatenate([self.of_row[rows], *owners]),
            unique_codes[np.concatenate([codes, *own_codes])],
            words,
        )

    @staticmethod
    def items(lists: pa.Array) -> tuple[Indexes, Indexes, pa.Array]:
        """The items of each row's "; " list: their rows, and their codes among the distinct items."""
        rows, (codes, words) = np.arange(len(lists)), distinct(lists)
        if pc.any(pc.match_substring(words, SEPARATOR)).as_py():
            split = pc.split_pattern(lists, SEPARATOR)
            rows, (codes, words) = pc.list_parent_indices(split).to_numpy(), distinct(pc.list_flatten(split))
        kept = ~is_empty(words)[codes]
        return (rows, codes, words) if kept.all() else (rows[kept], codes[kept], words)
