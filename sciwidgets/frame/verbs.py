"""The cleaning verbs. Each forwards to a class in `sciwidgets.processors` and leaves its frame alone."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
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

    def dedupe(self, key: str | None = None, **options: Any) -> SciFrame:
        """One row an object, with the `conflicts` between its rows and their `sources`.

        Options: `source_column`, `by`, `merge_labels`, `max_separation`.
        """
        return self._after(processors.MergeByNameStep(key, **options))

    def consolidate(
        self, key: str | None = None, fields: str | Iterable[str] | None = None, **options: Any
    ) -> SciFrame:
        """One row an object, with weighted means. Takes `drop_outliers` and the options of `dedupe`."""
        return self._after(processors.ConsolidationStep(key, fields, **options))

    def crossmatch(self, aliases: Any = None, *, key: str | None = None, **options: Any) -> SciFrame:
        """Mark rows as one object by aliases or sky position, for `dedupe` or `consolidate` to merge.

        Options: `radius` (arcseconds), `ra`, `dec`, `position=False`, `source_column`, `merge_labels`.
        """
        return self._after(processors.CrossmatchStep(aliases, key_column=key, **options))

    def suggest(self, key: str | None = None, **options: Any) -> SciFrame:
        """Pairs of names that may be one object. Options: `similarity`, `radius`, `ra`, `dec`."""
        return self._after(processors.SuggestionStep(key, **options))

    def trace(self, run: Any, row: Any, field: str | None = None) -> SciFrame:
        """The claims and papers of `run` behind a row (a name or index label), or behind one of its cells."""
        return self._after(processors.TraceStep(run, row, field))

    def completeness(self, tracked_fields: Iterable[str] | None = None) -> SciFrame:
        """Add `completeness_pct`, the share of the fields that each row has."""
        return self._after(processors.CompletenessStep(tracked_fields))

    def flag(self, review_threshold: float = 50) -> SciFrame:
        """Add `quality_flag`: Confirmed, Needs Review or Low Confidence."""
        return self._after(processors.QualityFlagStep(review_threshold))

    def validate(self, *validators: processors.RecordValidator) -> SciFrame:
        """Add `violations`, the rules that each row breaks."""
        return self._after(processors.ValidationStep(*validators))

    def parse(self, fields: Any = None, unit: str | None = None, **units: str) -> SciFrame:
        """Text to numbers: `parse("radius[kpc], mass[Msun]")` or `parse(radius="kpc")`."""
        fields = units.pop("columns", fields)
        return self._after(processors.ParseStep(units or fields, unit))

    def convert(
        self, fields: Any = None, unit: str | None = None, *, from_unit: str | None = None, **units: str
    ) -> SciFrame:
        """Change units: `convert("radius", "pc")` or `convert(radius="pc")`."""
        unit = units.pop("to", unit)
        return self._after(processors.ConversionStep(units or fields, unit, from_unit=from_unit))

    def cluster(
        self, feature_extractor: processors.FeatureExtractor | Iterable[str] | None = None, **options: Any
    ) -> SciFrame:
        """Add `cluster_id`, by DBSCAN on columns or a `FeatureExtractor`. Takes `eps` and `min_samples`."""
        return self._after(processors.ClusteringStep(feature_extractor, **options))

    def clamp(self, bounds: Mapping[str, Any] | None = None, **by_column: Any) -> SciFrame:
        """Force values into bounds: `clamp({"fraction": (0, 1)})` or `clamp(fraction=(0, 1))`."""
        return self._after(processors.ValueClipStep(bounds or by_column))

    def layout(
        self,
        sort_by: Any = (),
        leading_columns: Iterable[str] = (),
        hidden_prefixes: Iterable[str] = (),
        reset_index: bool = False,
    ) -> SciFrame:
        """Sort by (column, ascending) pairs, move columns to the front, and hide others by their prefix."""
        return self._after(processors.TableLayoutStep(sort_by, leading_columns, hidden_prefixes, reset_index))

    def save(self, target: str | os.PathLike[str], table_name: str | None = None, **options: Any) -> SciFrame:
        """Write a .csv, .tsv, .xlsx, .parquet or .jsonl file, or a table at a database URL."""
        processors.TableSink(target, table_name, **options).write(self._table)
        return self._wrap(self._table.copy())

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
