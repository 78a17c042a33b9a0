"""What pandas 3 has by default, and pandas 2 only on request."""

from __future__ import annotations

import pandas as pd

_IS_PANDAS_3 = int(pd.__version__.partition(".")[0]) >= 3
# Arrow text whose missing cells are NaN.
STRINGS = pd.StringDtype("pyarrow", na_value=float("nan"))


def copied(frame: pd.DataFrame) -> pd.DataFrame:
    """A frame that can be edited without changing this one."""
    return frame.copy(deep=not _IS_PANDAS_3)
