"""`Workspace.add`: a run that stores its papers and extracts nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sciwidgets.net.checks import check_count
from sciwidgets.papers.model import Paper
from sciwidgets.records import Extraction
from sciwidgets.runs.pipeline import AsyncETLPipeline
from sciwidgets.runs.run import Run
from sciwidgets.workspace import Store

if TYPE_CHECKING:
    import pandas as pd


class _NoExtractor:
    fingerprint = "add"

    async def extract(self, paper: Paper) -> Extraction:
        return Extraction()


def add_papers(workspace: Store, source: Any, limit: int | None, concurrency: int) -> pd.DataFrame:
    if limit is not None:
        check_count("limit", limit)
    pipeline = AsyncETLPipeline(
        source=source,
        extractor=_NoExtractor(),
        workspace=workspace,
        total_limit=limit,
        concurrency=concurrency,
    )
    run = Run(pipeline)
    run.result()
    return run.papers().drop(columns="rows")
