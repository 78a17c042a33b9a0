"""Columns of any dtype as plain NumPy and Arrow arrays."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.api.types import infer_dtype, is_bool_dtype, is_numeric_dtype, is_object_dtype

from sciwidgets.processors.names import BLANK, default_keys
from sciwidgets.tables.versions import STRINGS, unsliced

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]

TEXT = pa.large_string()
_BATCH = 5_000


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
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values


def texts(column: pd.Series[Any]) -> pa.Array:
    """Each cell as text, and "" for a missing one."""
    if isinstance(column.dtype, pd.StringDtype) and column.dtype.storage != "python":
        cells = pa.array(column.array)
        cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
        cells = unsliced(cells)
    else:
        objects = np.where(column.isna(), np.array(None), column.to_numpy(dtype=object))
        try:
            cells = pa.array(objects, TEXT)
        except pa.ArrowException, UnicodeEncodeError:
            # Arrow takes neither mixed types nor lone surrogates.
            encoded = (
                None if cell is None else str(cell).encode(errors="backslashreplace") for cell in objects
            )
            cells = pa.array(encoded, TEXT)
    return pc.fill_null(cells, literal("")) if cells.null_count else cells


def filled(column: pd.Series[Any]) -> Mask:
    """False for missing cells, infinities and words such as "n/a"."""
    return ~np.isnan(numbers(column)) if is_numeric_dtype(column.dtype) else _has_text(column)


def distinct(cells: pa.Array) -> tuple[Indexes, pa.Array]:
    """The distinct cells in order of appearance, and each cell's position among them."""
    encoded = cells.dictionary_encode()
    return encoded.indices.to_numpy().astype(np.intp), encoded.dictionary


def keys_of(names: pa.Array) -> pa.Array:
    """The default key of each name. In batches, the names stay in the processor's cache for every rule."""
    batches = (names[start : start + _BATCH].to_pylist() for start in range(0, len(names) + 1, _BATCH))
    return pa.concat_arrays([pa.array(default_keys(batch), TEXT) for batch in batches])


def spelling_codes(cells: pa.Array) -> Indexes:
    """Equal for texts that differ only as the spellings of one name do."""
    codes, words = distinct(cells)
    # In an amount, case and signs count: 5 mM is not 5 mm.
    is_amount = matches(words, r"[\s<>~≈≤≥]*[-+−]?\d[\d.,]*\s*\pL.*")
    unspaced = pc.replace_substring_regex(words, r"[\s\pZ]", "")
    return distinct(pc.if_else(is_amount, unspaced, keys_of(words)))[0][codes]


def is_empty(cells: pa.Array) -> Mask:
    return np.asarray(pc.binary_length(cells).to_numpy() == 0)


def matches(cells: pa.Array, pattern: str) -> Mask:
    found = pc.match_substring_regex(cells, f"^(?:{pattern})$")
    return np.asarray(found.to_numpy(zero_copy_only=False), dtype=np.bool_)


def replaced(cells: pa.Array, replacements: dict[str, str]) -> pa.Array:
    # One search of all the bytes is far quicker than a search of each cell.
    content = bytes(cells.buffers()[2] or b"")
    for old, new in replacements.items():
        if old.encode() in content:
            cells = pc.replace_substring(cells, old, new)
    return cells


def literal(text: str) -> pa.Scalar:
    return pa.scalar(text, TEXT)


def text_column(cells: pa.Array) -> Any:
    """Arrow text as a column of pandas' default string type, with no copy."""
    return pd.array(cells, dtype=STRINGS)


def _has_text(column: pd.Series[Any]) -> Mask:
    return ~matches(texts(column), BLANK)
