"""Columns of any dtype as plain NumPy and Arrow arrays."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.api.types import infer_dtype, is_bool_dtype, is_numeric_dtype, is_object_dtype

from sciwidgets.processors.names import BLANK

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]

TEXT = pa.large_string()
_TEXT_DTYPE = pd.StringDtype("pyarrow", na_value=np.nan)


def holds_numbers(column: pd.Series[Any]) -> bool:
    """Whether the filled cells are numbers. A column of objects may mix them with blanks such as "n/a"."""
    if not is_object_dtype(column.dtype):
        return is_numeric_dtype(column.dtype) and not is_bool_dtype(column.dtype)
    if infer_dtype(column) == "string":
        return False
    kind = infer_dtype(column[_has_text(column)])
    return kind in ("floating", "integer", "mixed-integer-float", "decimal", "empty")


def numbers(column: pd.Series[Any]) -> Floats:
    """Finite numbers, and NaN for everything else."""
    if not is_numeric_dtype(column.dtype):
        column = pd.to_numeric(column.astype(object), errors="coerce")
    values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def texts(column: pd.Series[Any]) -> pa.Array:
    """Each cell as text, and "" for a missing one."""
    if isinstance(column.dtype, pd.StringDtype) and column.dtype.storage == "pyarrow":
        cells = pa.chunked_array(pa.array(column.array)).combine_chunks()
    else:
        objects = column.to_numpy(dtype=object, na_value=None)
        try:
            cells = pa.array(objects, TEXT)
        except (pa.ArrowException, UnicodeEncodeError):
            # Arrow takes neither mixed types nor lone surrogates.
            encoded = (
                None if cell is None else str(cell).encode(errors="backslashreplace") for cell in objects
            )
            cells = pa.array(encoded, TEXT)
    return pc.fill_null(cells.cast(TEXT), literal(""))


def filled(column: pd.Series[Any]) -> Mask:
    """False for missing cells, infinities and words such as "n/a"."""
    return ~np.isnan(numbers(column)) if is_numeric_dtype(column.dtype) else _has_text(column)


def distinct(cells: pa.Array) -> tuple[Indexes, pa.Array]:
    """The distinct cells in order of appearance, and each cell's position among them."""
    encoded = cells.dictionary_encode()
    return encoded.indices.to_numpy().astype(np.intp), encoded.dictionary


def matches(cells: pa.Array, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def mask(flags: pa.Array) -> Mask:
    return np.asarray(flags.to_numpy(zero_copy_only=False), dtype=np.bool_)


def literal(text: str) -> pa.Scalar:
    return pa.scalar(text, TEXT)


def text_column(cells: pa.Array) -> Any:
    """Arrow text as a column of pandas' default string type, with no copy."""
    return pd.array(cells, dtype=_TEXT_DTYPE)


def _has_text(column: pd.Series[Any]) -> Mask:
    return ~matches(texts(column), BLANK)
