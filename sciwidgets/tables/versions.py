"""What differs between the versions of pandas and pyarrow."""

from __future__ import annotations

import pandas as pd
import pyarrow as pa

_IS_PANDAS_3 = int(pd.__version__.partition(".")[0]) >= 3
# Arrow text whose missing cells are NaN.
STRINGS = pd.StringDtype("pyarrow", na_value=float("nan"))


def copied(frame: pd.DataFrame) -> pd.DataFrame:
    """A frame that can be edited without changing this one."""
    return frame.copy(deep=not _IS_PANDAS_3)


def unsliced(cells: pa.Array) -> pa.Array:
    """In pyarrow 19, `if_else` garbles text that is a slice of a longer array."""
    return pa.concat_arrays([cells]) if cells.offset else cells
