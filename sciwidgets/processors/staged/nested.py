"""Frames with arrays in their cells as Arrow tables of nested lists, and back."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from sciwidgets.processors.staged.arrays import Array, cells, pieces

# For each column of arrays, the shape of the first: an empty list cannot say how wide it is.
Shapes = dict[str, list[int]]


def to_table(frame: pd.DataFrame, shapes: Shapes) -> pa.Table:
    """Also notes new columns of arrays in `shapes`."""
    frame = frame.rename(columns=str)
    frame.attrs = {}
    nested = {}
    for name, column in frame.items():
        arrays = column.dropna().tolist() if column.dtype == object else []
        if arrays and all(isinstance(cell, np.ndarray) and cell.dtype.kind in "iufb" for cell in arrays):
            shapes.setdefault(str(name), list(arrays[0].shape))
            nested[name] = _as_lists(arrays, column.notna().to_numpy(), name)
    table = pa.Table.from_pandas(frame.assign(**dict.fromkeys(map(str, nested))), preserve_index=False)
    for name, lists in nested.items():
        table = table.set_column(table.schema.get_field_index(name), name, lists)
    return table


def to_frame(table: pa.Table, shapes: Shapes) -> pd.DataFrame:
    frame: pd.DataFrame = table.drop_columns(
        [name for name in table.column_names if name in shapes]
    ).to_pandas()
    for position, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
        if name in shapes:
            arrays = [_as_arrays(chunk, shapes[name]) for chunk in column.chunks]
            frame.insert(position, name, np.concatenate([cells([]), *arrays]))
        elif pa.types.is_integer(column.type) and column.null_count:
            # As floats, integers beyond 2**53 would change.
            frame[name] = pd.Series(pd.arrays.ArrowExtensionArray(column)).convert_dtypes()
    return frame


def _as_lists(arrays: list[Array], filled: Array, name: Any) -> pa.Array:
    if len({array.ndim for array in arrays}) > 1:
        raise ValueError(f"the arrays in {name!r} differ in their number of dimensions")
    shapes = np.array([array.shape for array in arrays])
    lists = pa.array(np.concatenate(arrays, axis=None))
    for axis in reversed(range(shapes.shape[1])):
        lengths = np.repeat(shapes[:, axis], shapes[:, :axis].prod(axis=1))
        lists = pa.LargeListArray.from_arrays(np.concatenate([[0], lengths.cumsum()]), lists)
    return lists if filled.all() else lists.take(pa.array(filled.cumsum() - 1, mask=~filled))


def _as_arrays(lists: pa.Array, usual: list[int]) -> Array:
    filled = lists.is_valid().to_numpy(zero_copy_only=False)
    result = np.full(len(lists), None)
    if not filled.any():
        return result
    lists = lists.drop_null()
    shapes = np.tile(usual, (len(lists), 1))
    counts = np.ones(len(lists), dtype=np.int64)
    for axis in range(len(usual)):
        first_lists = (counts.cumsum() - counts)[counts > 0]
        shapes[counts > 0, axis] = lists.value_lengths().to_numpy()[first_lists]
        counts, lists = counts * shapes[:, axis], lists.flatten()
    flat = pieces(lists.to_numpy(zero_copy_only=False, writable=True), counts)
    result[filled] = cells([array.reshape(shape) for array, shape in zip(flat, shapes.tolist(), strict=True)])
    return result
