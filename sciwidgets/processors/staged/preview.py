"""`inspect`: a look at the active frame."""

from __future__ import annotations

import builtins
import html
from typing import Any

import numpy as np
import pandas as pd

from sciwidgets.processors.staged.envelope import Envelope
from sciwidgets.processors.staged.processor import Processor
from sciwidgets.processors.staged.settings import Count, Settings, also


class InspectConfig(Settings):
    rows: Count = also("rows", "n", default=5)


class Inspect(Processor[InspectConfig]):
    """Shows the active frame's size and first rows: as a table in a notebook, and as text elsewhere."""

    name = "inspect"

    def _process(self, envelope: Envelope) -> Envelope:
        frame = envelope.frame
        title = f"{envelope.active}: {len(frame):,} rows × {len(frame.columns)} columns"
        # IPython puts `display` among the builtins of the code it runs.
        getattr(builtins, "display", print)(_Preview(title, frame.head(self.config.rows)))
        return envelope


class _Preview:
    def __init__(self, title: str, rows: pd.DataFrame) -> None:
        self._title, self._rows = title, rows.apply(_brief) if len(rows) else rows

    def __repr__(self) -> str:
        return f"{self._title}\n{self._rows.to_string(index=False, max_cols=40, max_colwidth=60)}"

    def _repr_html_(self) -> str:
        table = self._rows.to_html(index=False, max_cols=40, classes="tex2jax_ignore mathjax_ignore")
        return f"<p>{html.escape(self._title)}</p>{table}"


def _brief(column: pd.Series[Any]) -> pd.Series[Any]:
    def shown(cell: Any) -> Any:
        return f"{cell.dtype}[{' × '.join(map(str, cell.shape))}]" if isinstance(cell, np.ndarray) else cell

    return column.map(shown) if column.dtype == object else column
