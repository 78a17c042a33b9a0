"""Reductions over rows that belong together, without a Python loop over the groups."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sciwidgets.processors.cells import Indexes, Mask, literal
from sciwidgets.processors.columns import SEPARATOR


class Groups:
    """Rows with equal labels. Groups are numbered in the order of their first rows."""

    def __init__(self, labels: NDArray[np.integer[Any]]) -> None:
        self.of_row, distinct_labels = pd.factorize(labels)
        self.count = len(distinct_labels)
        self.first = self.first_where(np.ones(len(labels), dtype=np.bool_))

    def first_where(self, chosen: Mask) -> Indexes:
        """Each group's first chosen row, or -1."""
        rows = np.flatnonzero(chosen)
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
        width = max(len(words), 1)
        order = np.argsort(groups * len(groups) + np.arange(len(groups)))
        groups, codes = np.divmod(pd.unique((groups * width + codes)[order]), width)
        offsets = np.concatenate([[0], np.bincount(groups, minlength=self.count).cumsum()])
        return pc.binary_join(pa.LargeListArray.from_arrays(offsets, words.take(codes)), literal(SEPARATOR))
