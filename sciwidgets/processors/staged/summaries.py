"""The processors that describe columns in `attrs`: unique and stats."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Real
from typing import Any

import pandas as pd
from pydantic import field_validator

from sciwidgets.processors.staged.arrays import holds_arrays, numeric, stacked
from sciwidgets.processors.staged.envelope import Envelope
from sciwidgets.processors.staged.moments import DEFAULT_STATS, STATS, summarize
from sciwidgets.processors.staged.processor import Processor
from sciwidgets.processors.staged.settings import Names, Settings, also
from sciwidgets.processors.staged.spelling import advice


class UniqueConfig(Settings):
    cols: Names = also("cols", "col", "columns")


class Unique(Processor[UniqueConfig]):
    """Puts each column's distinct values, sorted and without the missing ones, in `attrs["unique"]`."""

    name = "unique"

    def _process(self, envelope: Envelope) -> Envelope:
        for name in envelope.columns(self.config.cols):
            column = envelope.frame[name]
            values = pd.Series(stacked(column)[0].ravel()) if holds_arrays(column) else column
            envelope.attrs.setdefault("unique", {})[name] = in_order(values.dropna().unique().tolist())
        return envelope


def in_order(values: Iterable[Any]) -> list[Any]:
    return sorted(values, key=lambda value: ("" if isinstance(value, Real) else type(value).__name__, value))


class StatsConfig(Settings):
    cols: Names = also("cols", "col", "columns")
    stats: Names = DEFAULT_STATS

    @field_validator("stats")
    @classmethod
    def _known(cls, names: list[str]) -> list[str]:
        for name in names:
            if name not in STATS:
                raise ValueError(f"there is no statistic {name!r}. {advice(name, STATS, 'statistics')}")
        return names


class Stats(Processor[StatsConfig]):
    """Puts each column's statistics in `attrs["stats"]`. A column of 2D arrays has them for each feature."""

    name = "stats"

    def _process(self, envelope: Envelope) -> Envelope:
        for name in envelope.columns(self.config.cols):
            column = envelope.frame[name]
            values = stacked(column)[0] if holds_arrays(column) else numeric(column)
            envelope.attrs.setdefault("stats", {})[name] = summarize(values, self.config.stats)
        return envelope
