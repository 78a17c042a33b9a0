"""The processors that change columns in place: rename, map and fill."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar, pandas_dtype
from pydantic import model_validator

from sciwidgets.errors import ColumnError
from sciwidgets.processors.staged.arrays import cast
from sciwidgets.processors.staged.envelope import Envelope
from sciwidgets.processors.staged.processor import Processor
from sciwidgets.processors.staged.rows import require_new, taken
from sciwidgets.processors.staged.settings import Name, Names, Settings, also


class RenameConfig(Settings):
    map: dict[Name, Names] = also("map", "columns")


class Rename(Processor[RenameConfig]):
    """Renames columns of the active frame. An alias takes as many new names as it has columns."""

    name = "rename"

    def _process(self, envelope: Envelope) -> Envelope:
        renames: dict[Any, Any] = {}
        for old, new in self.config.map.items():
            renames |= _paired(envelope.columns(old), new, envelope)
        require_new(envelope.frame.drop(columns=list(renames)), list(renames.values()))
        envelope.frame = envelope.frame.rename(columns=renames)
        return envelope


class MapConfig(Settings):
    col: Names = also("col", "cols", "column")
    map: dict[Any, Any]
    strict: bool = True
    out: Names | None = None


class Map(Processor[MapConfig]):
    """Remaps values. One that the map lacks is refused, or kept if not strict. Missing cells stay so."""

    name = "map"

    def _process(self, envelope: Envelope) -> Envelope:
        columns, source = envelope.columns(self.config.col), dict(envelope.frame.items())
        for column, out in _paired(columns, self.config.out or columns, envelope).items():
            envelope.frame[out] = self._remapped(source[column])
        return envelope

    def _remapped(self, column: pd.Series[Any]) -> pd.Series[Any]:
        mapping = self.config.map
        codes, distinct = pd.factorize(column)
        values = distinct.tolist()
        if self.config.strict and (unmapped := [value for value in values if value not in mapping]):
            more = f" and {len(unmapped) - 5:,} more" if len(unmapped) > 5 else ""
            raise ColumnError(
                f"{column.name!r} has values that the map lacks: {', '.join(map(repr, unmapped[:5]))}{more}. "
                "Add them, or set strict to false to keep them as they are."
            )
        # The whole map decides the type, so that every envelope of a stream gets the same one.
        targets = pd.Series([*(mapping.get(value, value) for value in values), *mapping.values()])
        for place, key in enumerate(mapping, len(values)):
            if pd.isna(key) is True:
                codes = np.where(codes < 0, place, codes)
        return taken(targets, codes, column.index)


class FillConfig(Settings):
    col: Names = also("col", "cols", "column")
    value: Any
    dtype: Any = None

    @model_validator(mode="after")
    def _fits(self) -> Self:
        self.cell()
        return self

    def cell(self) -> pd.Series[Any]:
        if not is_scalar(self.value):
            raise ValueError(f"value is one number or text, not {self.value!r}")
        cell = pd.Series([self.value])
        try:
            if self.dtype is None:
                return cell
            dtype = pandas_dtype(self.dtype)
            if isinstance(dtype, np.dtype) and dtype.kind in "iufb":
                return pd.Series(cast(pd.to_numeric(cell).to_numpy(), dtype, "value"))
            return cell.astype(dtype)
        except TypeError, ValueError, OverflowError:
            raise ValueError(f"{self.value!r} cannot be stored with the dtype {self.dtype!r}") from None


class Fill(Processor[FillConfig]):
    """Sets a column to one value in every row."""

    name = "fill"

    def _process(self, envelope: Envelope) -> Envelope:
        frame = envelope.frame
        for name in envelope.expand(self.config.col, frame.columns):
            frame[name] = taken(self.config.cell(), np.zeros(len(frame), dtype=np.intp), frame.index)
        return envelope


def _paired(columns: list[Any], names: list[Any], envelope: Envelope) -> dict[Any, Any]:
    if len(names) != len(columns):
        names = envelope.expand(names)
    if len(names) != len(columns):
        raise ColumnError(f"{columns} and {names} differ in number. Give each column one new name.")
    return dict(zip(columns, names, strict=True))
