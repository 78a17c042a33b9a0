"""Which rows are one object by name: equal keys, but for blanks and a paper's own labels."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sciwidgets.processors.cells import Indexes, Mask, distinct, keys_of, matches, texts
from sciwidgets.processors.names import LOCAL_LABEL, SHARED_NAME

logger = logging.getLogger(__name__)

# "LFP-1", "EO-2", "TiO-3": an abbreviation, a hyphen and a count.
_SAMPLE_CODE = r"\s*[A-Z](?:[A-Z][A-Za-z]{0,2}|[a-z]{1,2}[A-Z])[-_–−‐‑]\d{1,2}\s*"
_LONGEST_SERIES = 30


class NamedObjects:
    """`labels` is equal for rows of one object. With no `papers`, no name is taken for a paper's own."""

    def __init__(self, keys: pa.Array, papers: pa.Array | None, names: pd.Series[Any]) -> None:
        self.codes, self.keys = distinct(keys)
        # "na" is blank as a name, but as a key it is sodium.
        self.blank = matches(self.keys, r"\s*|(?i:unknown|n/a|none|null|nan)")[self.codes]
        self.local = np.zeros(len(keys), dtype=np.bool_)
        self.labels = self.codes.copy()
        self.labels[self.blank] = -1 - np.flatnonzero(self.blank)
        if papers is not None:
            paper_codes, _ = distinct(papers)
            self.local = _paper_labels(self.codes, self.keys, paper_codes, names) & ~self.blank
            self.labels[self.local] += (paper_codes[self.local] + 1) * len(self.keys)

    def warn_of_split_labels(self) -> None:
        split = np.flatnonzero(np.bincount(np.unique(self.labels[self.local]) % max(len(self.keys), 1)) > 1)
        if len(split):
            logger.warning(
                "Not merged across papers, since each paper may mean another object: %s. "
                "If they are the same objects, pass merge_labels=True.",
                some_of(self.keys.take(split)),
            )


def object_codes(names: pd.Series[Any], papers: pd.Series[Any]) -> Indexes:
    """Equal where `dedupe` would merge by name."""
    codes, words = distinct(texts(names))
    keys = keys_of(words).take(codes)
    return pd.factorize(NamedObjects(keys, texts(papers), names).labels)[0]


def some_of(names: pa.Array | Sequence[str]) -> str:
    shown = ", ".join(str(name)[:60] for name in names[:8])
    return shown + (f" and {len(names) - 8:,} more" if len(names) > 8 else "")


def _paper_labels(codes: Indexes, keys: pa.Array, papers: Indexes, names: pd.Series[Any]) -> Mask:
    """The rows whose name means something else in another paper."""
    keys = pc.ascii_lower(keys)
    is_label = matches(keys, LOCAL_LABEL)
    if is_label.any():
        is_label = is_label & ~matches(keys, SHARED_NAME)
    local = (is_label | _in_counted_series(codes, keys, papers, names))[codes]
    # A lone letter may be an element, except in a paper that has both an A and a B.
    with_a, with_b = (papers[codes == pc.index(keys, letter).as_py()] for letter in "ab")
    if len(with_a) and len(with_b):
        local |= matches(keys, "[a-z]")[codes] & np.isin(papers, np.intersect1d(with_a, with_b))
    return np.asarray(local)


def _in_counted_series(codes: Indexes, keys: pa.Array, papers: Indexes, names: pd.Series[Any]) -> Mask:
    """The keys of short series such as LFP-1, LFP-2, which several papers write as sample codes.

    A paper counts its samples from 1. A catalogue seldom shows its first entry, unless it shows many.
    """
    firsts = keys.filter(matches(keys, r"[a-z]{2,4}1"))
    if not len(firsts):
        return np.zeros(len(keys), dtype=np.bool_)
    series = pc.index_in(pc.ascii_rtrim(keys, "0123456789"), pc.ascii_rtrim(firsts, "1"))
    # Keys of no series get the number after the last.
    series = pc.fill_null(series, len(firsts)).to_numpy()
    short = np.bincount(series, minlength=len(firsts) + 1) <= _LONGEST_SERIES
    short[-1] = False
    rows = np.flatnonzero(short[series][codes])
    rows = rows[matches(texts(names.iloc[rows]), _SAMPLE_CODE)]
    users = np.unique(np.column_stack([series[codes[rows]], papers[rows]]), axis=0)[:, 0]
    return np.asarray((np.bincount(users, minlength=len(short)) > 1)[series])
