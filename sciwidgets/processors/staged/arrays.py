"""Columns as numeric arrays, and arrays as the cells of a column."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sciwidgets.errors import ColumnError

Array = NDArray[Any]


def holds_arrays(column: pd.Series[Any]) -> bool:
    if column.dtype.kind != "O":
        return False
    filled = column.notna().to_numpy()
    return bool(filled.any()) and isinstance(column.iloc[int(filled.argmax())], np.ndarray | list | tuple)


def numeric(column: pd.Series[Any]) -> Array:
    """The column's numbers in their own type, or as floats with NaN if some are missing."""
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind == "O":
        column = column.astype(object).convert_dtypes() if column.notna().any() else column.isna() * np.nan
    if column.empty and column.dtype.kind not in "iufb":
        return np.empty(0)
    if column.dtype.kind not in "iufb":
        cell = column.iloc[int((column.notna() & pd.to_numeric(column, errors="coerce").isna()).argmax())]
        raise ColumnError(f"{column.name!r} does not hold numbers: it has {cell!r}. Correct or map it first.")
    if isinstance(column.dtype, np.dtype) or not column.hasnans:
        return column.to_numpy()
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


def stacked(column: pd.Series[Any]) -> tuple[Array, NDArray[np.intp]]:
    """The arrays in a column's cells end to end, and the length of each. A missing cell has length 0."""
    filled = column.notna().to_numpy()
    lengths = np.zeros(len(column), dtype=np.intp)
    try:
        arrays = [np.asarray(cell) for cell in column[filled]]
        lengths[filled] = [len(array) for array in arrays]
        values = np.concatenate([array for array in arrays if len(array)] or arrays[:1])
    except ValueError, TypeError:
        raise ColumnError(f"The cells of {column.name!r} are not all arrays of one width.") from None
    if values.dtype.kind not in "iufb":
        raise ColumnError(f"The arrays in {column.name!r} do not hold numbers.")
    return values, lengths


def matrix(frame: pd.DataFrame, columns: list[Any], dtype: np.dtype[Any] | None = None) -> Array:
    """A row of numbers for each row of the frame. A column of vectors gives as many columns as they have."""
    parts = [_vectors(frame[name]) if holds_arrays(frame[name]) else numeric(frame[name]) for name in columns]
    dtype = np.result_type(*parts) if dtype is None else dtype
    return np.column_stack([cast(part, dtype, name) for part, name in zip(parts, columns, strict=True)])


def cast(values: Array, dtype: np.dtype[Any], name: Any) -> Array:
    """Floats may be rounded. Any other change of a value is refused."""
    if values.dtype == dtype:
        return values
    with np.errstate(invalid="ignore", over="ignore"):
        result = values.astype(dtype)
    changed = np.isinf(result) & np.isfinite(values) if dtype.kind == "f" else result != values
    if changed.any():
        raise ColumnError(f"{name!r} holds {values[changed][0]}, which {dtype} cannot. Use a wider dtype.")
    return result


def cells(arrays: Sequence[Any] | Array) -> Array:
    """One object a cell, where NumPy would join arrays of equal shape."""
    return np.fromiter(arrays, dtype=object, count=len(arrays))


def pieces(values: Array, lengths: Array) -> Array:
    """`values` cut into consecutive cells."""
    ends = np.cumsum(lengths).tolist()
    return cells([values[start:end] for start, end in zip([0, *ends], ends, strict=False)])


def _vectors(column: pd.Series[Any]) -> Array:
    values, lengths = stacked(column)
    filled, width = lengths > 0, lengths.max()
    if (lengths[filled] != width).any() or values.ndim != 1:
        raise ColumnError(f"The cells of {column.name!r} are not all flat lists of one length.")
    if filled.all():
        return values.reshape(len(column), width)
    vectors = np.full((len(column), width), np.nan)
    vectors[filled] = values.reshape(filled.sum(), width)
    return vectors
