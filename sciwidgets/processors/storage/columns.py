"""A frame as columns that a file or database can hold."""

from __future__ import annotations

import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_object_dtype

from sciwidgets.processors.cells import TEXT, texts
from sciwidgets.processors.columns import require


def storable(frame: pd.DataFrame) -> pd.DataFrame:
    """A named index as columns, names as text, and columns of mixed types as text."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = pd.DataFrame(frame.reset_index(named) if named else frame).rename(columns=str)
    require(frame, ())
    for name, column in frame.items():
        if is_object_dtype(column.dtype):
            try:
                pa.array(column, from_pandas=True)
            except pa.ArrowException, UnicodeEncodeError, OverflowError:
                frame[name] = _as_text(column).to_pandas().array
    return frame


def flat_table(frame: pd.DataFrame) -> pa.Table:
    """Numbers, truth values, dates and text only: lists and dicts become JSON."""
    return pa.table({name: _flat(column) for name, column in storable(frame).items()})


def _flat(column: pd.Series[Any]) -> pa.Array:
    cells = pa.array(column, from_pandas=True)
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    kinds = pa.types
    if kinds.is_string(cells.type) or kinds.is_large_string(cells.type) or kinds.is_null(cells.type):
        return cells.cast(TEXT)
    plain = (kinds.is_floating, kinds.is_integer, kinds.is_boolean, kinds.is_timestamp, kinds.is_date)
    return cells if any(is_kind(cells.type) for is_kind in plain) else _as_text(column)


def _as_text(column: pd.Series[Any]) -> pa.Array:
    cells = texts(pd.Series([_json(cell) for cell in column], dtype=object))
    return pa.array(cells.to_pylist(), TEXT, mask=column.isna().to_numpy())


def _json(cell: object) -> object:
    if isinstance(cell, list | tuple | dict | np.ndarray):
        return json.dumps(cell, ensure_ascii=False, default=lambda odd: getattr(odd, "tolist", odd.__str__)())
    return cell
