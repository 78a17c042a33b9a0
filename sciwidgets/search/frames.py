"""Results as frames."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from sciwidgets.search.protocols import Hit
from sciwidgets.search.snippets import marked
from sciwidgets.workspace.frames import _frame as frame

__all__ = ["frame", "hits_frame"]


def hits_frame(hits: Sequence[Hit], workspace: Path) -> pd.DataFrame:
    rows = [(hit.record_id, hit.title, hit.score, marked(hit.text, hit.marks)) for hit in hits]
    found = frame(rows, {"record_id": "str", "title": "str", "score": "float64", "snippet": "str"})
    found.attrs["workspace"] = str(workspace)
    return found
