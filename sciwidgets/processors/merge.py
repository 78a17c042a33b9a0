"""The `dedupe` verb: keys and merging in one step."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from typing import Any

import pandas as pd

from sciwidgets.processors.columns import NORM_KEY, RECORD_ID, source_of, text_fields
from sciwidgets.processors.dedupe import DeduplicationStep
from sciwidgets.processors.normalize import NormalizationStep, has_keys
from sciwidgets.processors.sky import FAR_APART

logger = logging.getLogger(__name__)


class MergeByNameStep:
    """Merges by the keys of a `NormalizationStep` or `CrossmatchStep`, or else by keys of its own."""

    def __init__(
        self,
        key_column: str | None = None,
        source_column: str | None = None,
        *,
        merge_labels: bool = False,
        by: str | Iterable[str] = (),
        max_separation: float | str = FAR_APART,
    ) -> None:
        self.key_column = key_column
        self.source_column = source_column
        self._options: dict[str, Any] = {
            "merge_labels": merge_labels,
            "by": by,
            "max_separation": max_separation,
        }

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        merge = self._merge(source_of(frame, self.source_column))
        if has_keys(frame, self.key_column):
            return merge.process(frame)
        if self.key_column is None and RECORD_ID in frame.columns and not text_fields(frame):
            logger.warning('No rows were merged, since no field names the objects. Add one, such as "name".')
            keyed = frame.assign(**{NORM_KEY: ""})
        else:
            keyed = NormalizationStep(self.key_column).process(frame)
        # Keys left in the table would go stale when the user corrects a name and merges again.
        return merge.process(keyed).drop(columns=NORM_KEY)

    def _merge(self, source_column: str | None) -> DeduplicationStep:
        return DeduplicationStep(NORM_KEY, source_column, **self._options)
