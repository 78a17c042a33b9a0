"""`ETLPipeline`: the pipeline for code that does not await."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from sciwidgets.runs.metrics import RunMetrics
from sciwidgets.runs.pipeline import AsyncETLPipeline
from sciwidgets.runs.run import Run

if TYPE_CHECKING:
    from sciwidgets.runs.config import Config


class ETLPipeline:
    """Takes the arguments of `AsyncETLPipeline`. It also works where a loop is running, as in a notebook."""

    def __init__(self, **arguments: Any) -> None:
        self._pipeline = AsyncETLPipeline(**arguments)

    @classmethod
    def from_config(cls, config: Config, **overrides: Any) -> ETLPipeline:
        from sciwidgets.runs.assembly import assemble

        return cls(**assemble(**config.arguments()) | overrides)

    @property
    def metrics(self) -> RunMetrics:
        return self._pipeline.metrics

    def run(self) -> RunMetrics:
        """Ctrl-C stops the run gracefully, and is then raised as usual."""
        return Run(self._pipeline).finished()

    def forget(self, record_ids: str | Iterable[str]) -> int:
        return self._pipeline.forget(record_ids)
