"""`df.sci` and `SciFrame`, the two things that have the verbs."""

from __future__ import annotations

import pandas as pd

from sciwidgets.frame.staged import StagedVerbs
from sciwidgets.frame.verbs import CleaningVerbs


class Verbs(CleaningVerbs, StagedVerbs):
    def _wrap(self, table: pd.DataFrame) -> SciFrame:
        result = SciFrame(table)
        result.attrs = table.attrs
        return result


class SciFrame(Verbs, pd.DataFrame):
    """A DataFrame that also has the verbs, and keeps them through ordinary pandas operations."""

    @property
    def _constructor(self) -> type[SciFrame]:
        return SciFrame

    @property
    def _table(self) -> pd.DataFrame:
        return self


class SciAccessor(Verbs):
    """`df.sci`."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame = frame

    @property
    def _table(self) -> pd.DataFrame:
        return self._frame
