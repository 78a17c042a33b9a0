"""`Product`: what a live run and a reopened one offer beyond their frames."""

from __future__ import annotations

import logging
import os
from abc import abstractmethod
from typing import TYPE_CHECKING

from sciwidgets.runs.results import Results
from sciwidgets.runs.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

logger = logging.getLogger("sciwidgets.runs")


class Product(Results):
    settings: Settings

    @abstractmethod
    def summary(self) -> str: ...

    def to_yaml(self, path: str | os.PathLike[str] | None = None) -> str:
        """This job as a file for `sciwidgets run`, without its key. Returns the text, and writes `path`."""
        return self.settings.to_yaml(path)

    def __repr__(self) -> str:
        return self.summary()

    def _finished_table(self, reviewed: bool) -> pd.DataFrame:
        metrics = self.metrics
        if missing := metrics.failed + metrics.quarantined:
            logger.warning("%d of %d papers failed; .papers() gives the causes.", missing, metrics.settled)
        return self.partial(reviewed=reviewed)
