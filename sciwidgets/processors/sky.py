"""Positions on the sky, in degrees or sexagesimal."""

from __future__ import annotations

import logging
import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sciwidgets import quantities
from sciwidgets.errors import ColumnError, ConfigError
from sciwidgets.processors.cells import Floats, Indexes, filled, holds_numbers, numbers, replaced, texts
from sciwidgets.processors.columns import hinted_units, require
from sciwidgets.processors.groups import Groups
from sciwidgets.processors.labels import some_of

logger = logging.getLogger(__name__)

# In arcseconds. Measured centres of one diffuse galaxy differ by a few; rounding to 0.01° adds 25.
SAME_PLACE = 3.0
FAR_APART = 120.0
_MOST_PLACES = 100

_QUALIFIERS = r"(?:j?2000|icrs|deg|degrees?|hms|dms|hhmmss|ddmmss)*"
_RA = re.compile(rf"(?:ra|rightascension){_QUALIFIERS}")
_DEC = re.compile(rf"(?:dec?|decl|declination){_QUALIFIERS}")
_NUMBER = r"\d+(?:\.\d*)?"
_ANGLE = (
    rf"^\s*(?P<sign>[-+]?)\s*(?P<whole>{_NUMBER})\s*(?P<mark>[:hd°]?)\s*(?:eg)?"
    rf"(?:(?P<minutes>{_NUMBER})\s*[:m'′]?\s*(?:(?P<seconds>{_NUMBER})\s*(?:[s\"″]|'')?)?)?\s*$"
)
# 12h 30m 49.s4 and 12h 30m 49s.4, as journals set them.
_SPELLINGS = {
    "−": "-",
    "–": "-",
    "^": "",
    ",": ".",
    ".s": ".",
    "s.": ".",
    ".″": ".",
    "″.": ".",
    "\u00a0": " ",
    "\u2009": " ",
}


class Sky:
    """Each row's direction as a unit vector, or NaN where it has none."""

    def __init__(self, frame: pd.DataFrame, ra: Any, dec: Any) -> None:
        self.columns = (ra, dec)
        units = hinted_units(frame)
        longitude = _degrees(frame[ra], units.get(ra), in_hours=True)
        latitude = _degrees(frame[dec], units.get(dec), in_hours=False)
        valid = (np.abs(longitude) <= 360) & (np.abs(latitude) <= 90)
        self.unreadable = np.flatnonzero(~valid & filled(frame[ra]) & filled(frame[dec]))
        # Catalogues and models put 0, 0 for a position that they do not know.
        self.known = valid & ((longitude != 0) | (latitude != 0))
        longitude, latitude = (
            np.radians(np.where(self.known, each, np.nan)) for each in (longitude, latitude)
        )
        ring = np.cos(latitude)
        self.points = np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])

    def separation(self, first: Indexes, second: Indexes) -> Floats:
        """In arcseconds; NaN where either row has no position."""
        step = self.points[first] - self.points[second]
        half_chord = np.sqrt(np.einsum("ij,ij->i", step, step)) / 2
        return np.asarray(np.degrees(2 * np.arcsin(np.minimum(half_chord, 1))) * 3600)

    def spread(self, groups: Groups) -> Floats:
        """How far each group's rows lie from its first position, at most."""
        rows = np.flatnonzero(self.known)
        owners, widest = groups.of_row[rows], np.zeros(groups.count)
        np.maximum.at(widest, owners, self.separation(rows, groups.first_where(self.known)[owners]))
        return widest

    def split(self, groups: Groups, limit: float, names: pd.Series[Any]) -> Groups:
        """Part the rows of a group that lie far apart. Those with no position then join neither part."""
        torn = self.spread(groups) > limit
        if not torn.any():
            return groups
        logger.warning(
            "Not merged, since rows of one name lie more than %g arcseconds apart: %s.",
            *(limit, some_of(texts(names.iloc[groups.first[torn]]))),
        )
        labels, left = groups.of_row.copy(), np.flatnonzero(torn[groups.of_row] & self.known)
        for _ in range(_MOST_PLACES):
            rest = Groups(groups.of_row[left])
            anchors = left[rest.first[rest.of_row]]
            near = self.separation(left, anchors) <= limit
            labels[left[near]] = -1 - anchors[near]
            if not len(left := left[~near]):
                break
        labels[left] = -1 - left
        return Groups(labels)


def position_columns(frame: pd.DataFrame, ra: Any = None, dec: Any = None) -> list[Any]:
    """These two columns, or those named like ra and dec, with None for one that is missing."""
    plain = {name: re.sub(r"[\W_]", "", str(name).lower()) for name in frame.columns}
    return [
        next((name for name in plain if pattern.fullmatch(plain[name])), None) if given is None else given
        for given, pattern in ((ra, _RA), (dec, _DEC))
    ]


def find_sky(frame: pd.DataFrame, ra: Any = None, dec: Any = None) -> Sky | None:
    """The positions in `position_columns`, or None if there are none."""
    found = position_columns(frame, ra, dec)
    if None in found:
        if ra is None and dec is None:
            return None
        raise ColumnError('Name both position columns, as in ra="alpha", dec="delta".')
    require(frame, found)
    return Sky(frame, *found)


def arcseconds(angle: float | str, setting: str) -> float:
    """From a number of arcseconds, or text such as "0.5 arcmin"."""
    size = (
        getattr(quantities.parse_quantity(angle, "arcsec"), "value", None)
        if isinstance(angle, str)
        else angle
    )
    if not isinstance(size, int | float | np.number) or not size > 0:
        raise ConfigError(
            f'{setting} is a number of arcseconds, or text such as "0.5 arcmin", not {angle!r}.'
        )
    return float(size)


def chord(angle: float) -> float:
    """The distance between unit vectors that are this many arcseconds apart."""
    return float(2 * np.sin(np.radians(min(angle / 3600, 180)) / 2))


def _degrees(column: pd.Series[Any], unit: str | None, *, in_hours: bool) -> Floats:
    if holds_numbers(column):
        if unit and quantities.compatible(unit, "deg"):
            return numbers(column) * (
                quantities.convert(quantities.Measurement(value=1, unit=unit), "deg").value or 1
            )
        return numbers(column) * (15 if in_hours and unit and quantities.compatible(unit, "h") else 1)
    parts = pc.extract_regex(replaced(texts(column), _SPELLINGS), _ANGLE)
    whole, minutes, seconds = (
        _floats(pc.struct_field(parts, name)) for name in ("whole", "minutes", "seconds")
    )
    sign, mark = (pc.struct_field(parts, name) for name in ("sign", "mark"))
    size = whole + np.nan_to_num(minutes) / 60 + np.nan_to_num(seconds) / 3600
    if in_hours:
        hours = _is_in(mark, "h") | (~np.isnan(minutes) & _is_in(mark, ":", ""))
        size = np.where(hours, size * 15, size)
    # The sign is read by itself, since -00:30:00 has a first number of zero.
    return np.where((minutes >= 60) | (seconds > 60), np.nan, np.where(_is_in(sign, "-"), -size, size))


def _floats(cells: pa.Array) -> Floats:
    return np.asarray(
        pc.if_else(pc.equal(cells, ""), None, cells).cast("float64").to_numpy(zero_copy_only=False)
    )


def _is_in(cells: pa.Array, *choices: str) -> Any:
    return pc.is_in(cells, pa.array(choices, cells.type)).to_numpy(zero_copy_only=False)
