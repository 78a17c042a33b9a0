"""What every verb stands on."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from sciwidgets import processors

if TYPE_CHECKING:
    from sciwidgets.frame.frames import SciFrame


class VerbBase:
    @property
    def _table(self) -> pd.DataFrame:
        raise NotImplementedError

    def _wrap(self, table: pd.DataFrame) -> SciFrame:
        raise NotImplementedError

    def _after(self, step: processors.Step) -> SciFrame:
        return self._wrap(step.process(self._table))
