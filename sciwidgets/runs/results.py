"""`Results`: what a run has found, as frames. A live run and a reopened one share it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from sciwidgets.extraction.fields import Field
from sciwidgets.runs.method import Method
from sciwidgets.runs.metrics import RunMetrics
from sciwidgets.workspace import Outcome, Store

if TYPE_CHECKING:
    import pandas as pd


class Results(ABC):
    workspace: Store
    method: Method

    @abstractmethod
    def outcomes(self) -> list[Outcome]:
        """What became of each paper, in the order of the source."""

    @property
    @abstractmethod
    def metrics(self) -> RunMetrics: ...

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.method.fields

    def partial(self) -> pd.DataFrame:
        """The rows so far."""
        from sciwidgets.workspace.frames import rows_frame

        frame = rows_frame(self.outcomes(), _dtypes(self.fields, self.method.columns))
        frame.attrs["sciwidgets"] = {
            "fields": [{"name": each.name, "unit": each.unit} for each in self.fields]
        }
        return frame

    def claims(self) -> pd.DataFrame:
        """A row a value, with its evidence and place."""
        from sciwidgets.workspace.frames import claims_frame

        return claims_frame(self.outcomes())

    def rejections(self) -> pd.DataFrame:
        """What was dropped, with the rule and the reason."""
        from sciwidgets.workspace.frames import rejections_frame

        return rejections_frame(self.outcomes())

    def papers(self) -> pd.DataFrame:
        """A row a paper, with its status and the reason for it."""
        from sciwidgets.workspace.frames import papers_frame

        return papers_frame(self.outcomes())


def _dtypes(fields: tuple[Field, ...], columns: Any) -> dict[str, str | None]:
    """Fixed dtypes, so that a column with no values has the same one as a full column."""
    known = {"context": "str"}
    for field in fields:
        kinds = ["str"] if field.is_text else ["float64", "float64", "float64", "str"]
        known.update(zip(field.columns, kinds, strict=True))
    return {column: known.get(column) for column in columns}
