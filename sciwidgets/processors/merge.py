"""The `dedupe` verb: keys and merging in one step."""

from __future__ import annotations

import logging

import pandas as pd

from sciwidgets.processors.columns import NORM_KEY, RECORD_ID, hints, text_fields
from sciwidgets.processors.dedupe import DeduplicationStep
from sciwidgets.processors.normalize import NormalizationStep

logger = logging.getLogger(__name__)


class MergeByNameStep:
    """Merges by the keys of an earlier `NormalizationStep`, or else by keys of its own."""

    def __init__(
        self, key_column: str | None = None, source_column: str | None = None, *, merge_labels: bool = False
    ) -> None:
        self.key_column = key_column
        self.source_column = source_column
        self.merge_labels = merge_labels

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        source = self.source_column or (RECORD_ID if RECORD_ID in frame.columns else None)
        merge = DeduplicationStep(NORM_KEY, source, merge_labels=self.merge_labels)
        if self._has_keys(frame):
            return merge.process(frame)
        if self.key_column is None and RECORD_ID in frame.columns and not text_fields(frame):
            logger.warning('No rows were merged, since no field names the objects. Add one, such as "name".')
            keyed = frame.assign(**{NORM_KEY: ""})
        else:
            keyed = NormalizationStep(self.key_column).process(frame)
        # Keys left in the table would go stale when the user corrects a name and merges again.
        return merge.process(keyed).drop(columns=NORM_KEY)

    def _has_keys(self, frame: pd.DataFrame) -> bool:
        if self.key_column == NORM_KEY:
            return True
        # Rows added since the keys were made have none.
        complete = NORM_KEY in frame.columns and bool(frame[NORM_KEY].notna().to_numpy().all())
        return complete and self.key_column in (None, hints(frame).get("key"))
