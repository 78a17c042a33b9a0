"""`domproc`: from sensor ids to positions."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from pydantic import field_validator

from sciwidgets.errors import ColumnError
from sciwidgets.processors.staged.arrays import matrix
from sciwidgets.processors.staged.envelope import Envelope
from sciwidgets.processors.staged.processor import Processor
from sciwidgets.processors.staged.rows import describe, find_rows, require_new, require_unique
from sciwidgets.processors.staged.settings import Names, Settings, also

_IDS = ["string", "om", "pmt"]
_AXES = ["x", "y", "z"]


class DomProcConfig(Settings):
    cols: Names | None = also("cols", "col", "columns", default=None)
    out: Names = _AXES
    geometry: Any = "geometry"

    @field_validator("geometry")
    @classmethod
    def _table(cls, geometry: Any) -> Any:
        if isinstance(geometry, list | dict):
            return pd.DataFrame(geometry)
        if not isinstance(geometry, str | os.PathLike | pd.DataFrame):
            raise ValueError("give a file, a DataFrame or the name of a frame in the envelope")
        return geometry


class DomProc(Processor[DomProcConfig]):
    """Adds the position of each row's sensor, from a table with the sensors' ids and x, y and z."""

    name = "domproc"
    path_kwargs = ("geometry",)

    def build(self) -> None:
        self._geometry = geometry = self.config.geometry
        if isinstance(geometry, os.PathLike) or (isinstance(geometry, str) and os.path.splitext(geometry)[1]):
            from sciwidgets.tables import read_table

            self._geometry = read_table(geometry)
        if isinstance(self._geometry, pd.DataFrame):
            _positions(self._geometry)

    def _process(self, envelope: Envelope) -> Envelope:
        frame = envelope.frame
        geometry = envelope.get(self._geometry) if isinstance(self._geometry, str) else self._geometry
        own_ids = [column for name in _IDS if (column := _spelt(name, frame)) is not None]
        columns = envelope.columns(self.config.cols or own_ids or _IDS)
        sensors = _sensors(geometry, columns)
        rows = find_rows(frame[columns].apply(_as_numbers) if len(frame) else frame[columns], sensors)
        if (rows < 0).any():
            unknown = frame.loc[rows < 0, columns].drop_duplicates()
            more = f", nor {len(unknown) - 1:,} more" if len(unknown) > 1 else ""
            raise ColumnError(f"The geometry has no sensor {describe(unknown)}{more}.")
        positions, out = _positions(geometry), self._out(envelope)
        require_new(frame, out)
        for name, axis in zip(out, positions.T, strict=True):
            frame[name] = axis[rows]
        if len(placeless := frame.loc[~np.isfinite(positions).all(axis=1)[rows], columns]):
            raise ColumnError(f"The geometry has no position for the sensor {describe(placeless)}.")
        return envelope

    def _out(self, envelope: Envelope) -> list[Any]:
        out = envelope.expand(self.config.out)
        if len(out) == 1:
            alias, out = out[0], [f"{out[0]}_{axis}" for axis in _AXES]
            envelope.aliases[alias] = out
        if len(out) != len(_AXES):
            raise ColumnError(f"`out` names three columns, for x, y and z, not {out}.")
        return out


def _spelt(name: Any, table: pd.DataFrame) -> Any:
    """The table's column of that name, in whatever case it is written."""
    same = (column for column in table.columns if str(column).strip().casefold() == str(name).casefold())
    return name if name in table.columns else next(same, None)


def _found(names: list[Any], geometry: pd.DataFrame) -> list[Any]:
    columns = [_spelt(name, geometry) for name in names]
    if None in columns:
        raise ColumnError(
            f"The geometry has no column {names[columns.index(None)]!r}. It has {list(geometry)}."
        )
    return columns


@contextmanager
def _in_the_geometry() -> Iterator[None]:
    try:
        yield
    except ColumnError as error:
        raise ColumnError(f"In the geometry, {error}") from None


def _positions(geometry: pd.DataFrame) -> Any:
    axes = _found(_AXES, geometry)
    with _in_the_geometry():
        return matrix(geometry, axes, np.dtype(np.float64))


def _sensors(geometry: pd.DataFrame, columns: list[Any]) -> pd.DataFrame:
    # An id that the geometry spells otherwise goes by its place: string, om, pmt.
    names = [
        _IDS[place] if _spelt(name, geometry) is None and place < len(_IDS) else name
        for place, name in enumerate(columns)
    ]
    sensors = geometry[_found(names, geometry)].apply(_as_numbers)
    with _in_the_geometry():
        require_unique(sensors, list(sensors), "It must list each sensor once. Is an id not in `cols`?")
    return sensors


def _as_numbers(ids: pd.Series[Any]) -> pd.Series[Any]:
    """A file's ids may have been read as text."""
    try:
        return ids if ids.dtype.kind != "O" else pd.to_numeric(ids)
    except ValueError:
        return ids
