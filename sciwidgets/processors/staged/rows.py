"""Grouping and joining rows by their id columns."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from sciwidgets.errors import ColumnError
from sciwidgets.processors.cells import Indexes


class RowGroups:
    """Rows with equal ids. Groups are in the order of their first rows, and rows keep their order."""

    def __init__(self, frame: pd.DataFrame, by: list[Any]) -> None:
        require_ids(frame, by)
        # A group's rows mostly stand together, so only the first row of each run is looked up.
        opens_run = np.zeros(len(frame), dtype=np.bool_)
        opens_run[:1] = True
        for name in by:
            ids = frame[name].array
            opens_run[1:] |= np.asarray(ids[1:] != ids[:-1], dtype=np.bool_)
        runs = np.flatnonzero(opens_run)
        run_sizes = np.diff(runs, append=len(frame))
        group_of_run = np.zeros(len(runs), dtype=np.intp)
        for place, name in enumerate(by):
            codes, distinct = pd.factorize(frame[name].take(runs))
            group_of_run = pd.factorize(group_of_run * len(distinct) + codes)[0] if place else codes
        self.sizes = np.bincount(group_of_run, weights=run_sizes).astype(np.intp)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self._order: Indexes | None = None
        if len(self.sizes) < len(runs):
            # With the row's number in its low bits, a plain sort is stable, and far quicker than argsort.
            numbered = np.repeat(group_of_run.astype(np.int64) << 32, run_sizes) | np.arange(len(frame))
            self._order = np.sort(numbered) & 0xFFFFFFFF
        first_rows = self.starts if self._order is None else self._order[self.starts]
        self.ids = pd.DataFrame(index=range(len(first_rows)))
        for name in by:
            self.ids[name] = taken(frame[name], first_rows, self.ids.index)

    def gather(self, values: Any) -> Any:
        """An array with an entry a row, ordered so that each group's rows stand together."""
        return values if self._order is None else values.take(self._order, axis=0)


def require_ids(frame: pd.DataFrame, ids: list[Any]) -> None:
    for name in ids:
        if missing := int(frame[name].isna().sum()):
            raise ColumnError(f"{name!r} is empty in {missing:,} of the rows. Drop them, or give them an id.")


def require_unique(frame: pd.DataFrame, ids: list[Any], remedy: str) -> None:
    require_ids(frame, ids)
    if not _index(frame, ids).is_unique:
        repeated = frame.loc[frame.duplicated(ids).to_numpy(), ids]
        raise ColumnError(
            f"{ids} does not identify a row: there are duplicates, such as {describe(repeated)}. {remedy}"
        )


def describe(ids: pd.DataFrame) -> str:
    """The first row, as in "run=1, event=7"."""
    return ", ".join(f"{name}={column.iloc[0]}" for name, column in ids.items())


def find_rows(wanted: pd.DataFrame, among: pd.DataFrame) -> Indexes:
    """For each row of `wanted`, the position of the equal row in `among` (which has no duplicates), or -1."""
    for (name, left), (_, right) in zip(wanted.items(), among.items(), strict=True):
        if len(left) and len(right) and _is_text(left) != _is_text(right):
            raise ColumnError(f"{name!r} is text in one frame and not in the other, so no row could match.")
    return _index(among, list(among)).get_indexer(_index(wanted, list(wanted)))


def joined(
    target: pd.DataFrame, source: pd.DataFrame, by: list[Any], target_name: str, *, outer: bool = False
) -> pd.DataFrame:
    """`target` with the other columns of `source`, whose rows `by` identifies.

    `outer` appends the source's rows that match none.
    """
    for name in source.columns:
        if name in by and name not in target.columns:
            raise ColumnError(f"{target_name} has no column {name!r} to join by. It has {list(target)}.")
        if name not in by and name in target.columns:
            raise ColumnError(f"{target_name} already has a column {name!r}. Rename one of the two first.")
    rows = find_rows(target[by], source[by])
    result = target.copy(deep=False)
    if outer and len(extra := np.flatnonzero(np.bincount(rows + 1, minlength=len(source) + 1)[1:] == 0)):
        result = pd.DataFrame({name: _end_to_end(target[name], source[name].take(extra)) for name in by})
        kept = np.concatenate([np.arange(len(target)), np.full(len(extra), -1)])
        for name in target.columns.drop(by):
            result[name] = taken(target[name], kept, result.index)
        result, rows = result[target.columns], np.concatenate([rows, extra])
    for name in source.columns.drop(by):
        result[name] = taken(source[name], rows, result.index)
    return result


def taken(column: pd.Series[Any], rows: Indexes, index: pd.Index[Any]) -> pd.Series[Any]:
    """The cells at `rows`, and a missing cell for -1."""
    # As floats, integers beyond 2**53 would change.
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iub" and (rows < 0).any():
        column = column.convert_dtypes()
    return pd.Series(column.array.take(rows, allow_fill=True), index=index, dtype=column.dtype, copy=False)


def _end_to_end(first: pd.Series[Any], second: pd.Series[Any]) -> pd.Series[Any]:
    # pandas joins signed and unsigned integers as floats, in which large ids merge.
    if {first.dtype.kind, second.dtype.kind} == {"i", "u"}:
        return pd.Series([*first.tolist(), *second.tolist()])
    return pd.concat([first, second], ignore_index=True) if len(first) else second.reset_index(drop=True)


def _index(frame: pd.DataFrame, ids: list[Any]) -> pd.Index[Any]:
    return pd.Index(frame[ids[0]]) if len(ids) == 1 else pd.MultiIndex.from_frame(frame[ids])


def _is_text(column: pd.Series[Any]) -> bool:
    categorical = isinstance(column.dtype, pd.CategoricalDtype)
    return infer_dtype(column.cat.categories if categorical else column) == "string"


def require_new(frame: pd.DataFrame, names: list[Any]) -> None:
    taken_names = pd.Index([*frame.columns, *names], dtype=object)
    if not taken_names.is_unique:
        name = taken_names[taken_names.duplicated()][0]
        raise ColumnError(f"That would make two columns named {name!r}. Choose another name.")
