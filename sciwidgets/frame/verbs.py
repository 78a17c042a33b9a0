"""The verbs. Each forwards to a class in `sciwidgets.processors` and leaves its frame alone."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pandas as pd

from sciwidgets import processors

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Verbs:
    """What `df.sci` and `SciFrame` can both do."""

    @property
    def _table(self) -> pd.DataFrame:
        raise NotImplementedError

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

    def _after(self, step: processors.Step) -> SciFrame:
        table = step.process(self._table)
        result = SciFrame(table)
        result.attrs = table.attrs
        return result


class SciFrame(Verbs, pd.DataFrame):
    """A DataFrame that also has the verbs, and keeps them through ordinary pandas operations."""

    @property
    def _constructor(self) -> type[SciFrame]:
        return SciFrame

    @property
    def _table(self) -> pd.DataFrame:
        return self


class SciAccessor(Verbs):
    """`df.sci`."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame = frame

    @property
    def _table(self) -> pd.DataFrame:
        return self._frame
