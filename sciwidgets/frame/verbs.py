"""The cleaning verbs. Each forwards to a class in `sciwidgets.processors` and leaves its frame alone."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from sciwidgets import processors
from sciwidgets.frame.base import VerbBase

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from sciwidgets.frame.frames import SciFrame


class CleaningVerbs(VerbBase):
    def normalize(
        self, key: str | None = None, normalizer: processors.KeyNormalizer | None = None
    ) -> SciFrame:
        """Add `_norm_key`, under which the spellings of one name meet."""
        return self._after(processors.NormalizationStep(key, normalizer))

    def dedupe(
        self, key: str | None = None, *, source_column: str | None = None, merge_labels: bool = False
    ) -> SciFrame:
        """One row an object, with the `conflicts` between its rows and their `sources`."""
        return self._after(processors.MergeByNameStep(key, source_column, merge_labels=merge_labels))

    def completeness(self, tracked_fields: Iterable[str] | None = None) -> SciFrame:
        """Add `completeness_pct`, the share of the fields that each row has."""
        return self._after(processors.CompletenessStep(tracked_fields))

    def flag(self, review_threshold: float = 50) -> SciFrame:
        """Add `quality_flag`: Confirmed, Needs Review or Low Confidence."""
        return self._after(processors.QualityFlagStep(review_threshold))

    def validate(self, *validators: processors.RecordValidator) -> SciFrame:
        """Add `violations`, the rules that each row breaks."""
        return self._after(processors.ValidationStep(*validators))

    def plot3d(
        self,
        x: str | processors.ScatterPlotConfig | None = None,
        y: str | None = None,
        z: str | None = None,
        *,
        path: str | os.PathLike[str] | None = None,
        **options: Any,
    ) -> Figure:
        """A scatter plot of up to three quantities, also saved as HTML given `path`.

        Takes a `ScatterPlotConfig` or its options; `color`, `size` and `hover_name` need no `_column`.
        """
        sink = processors.Plotly3DSink(processors.ScatterPlotConfig.from_options(x, y, z, **options), path)
        return sink.figure(self._table)
