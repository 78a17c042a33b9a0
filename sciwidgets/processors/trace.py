"""From a cleaned cell back to the claims and papers behind it."""

from __future__ import annotations

import difflib
import logging
from typing import Any

import numpy as np
import pandas as pd

from sciwidgets.errors import ColumnError, ConfigError
from sciwidgets.processors.cells import texts
from sciwidgets.processors.columns import (
    NAMES,
    RECORD_ID,
    SEPARATOR,
    SOURCES,
    field_columns,
    name_column,
    require,
)
from sciwidgets.processors.labels import some_of
from sciwidgets.processors.names import default_keys

logger = logging.getLogger(__name__)

_LEADING = [
    "label",
    "field",
    "text",
    "shown",
    RECORD_ID,
    "place",
    "evidence",
    "context",
    "title",
    "source_url",
]


class TraceStep:
    """The claims behind a row of a cleaned table, or behind one `field` of it, with their papers.

    `row` is a name in any spelling, or an index label. `shown` marks the claims that the table prints.
    """

    def __init__(self, run: Any, row: Any, field: str | None = None) -> None:
        if not all(hasattr(run, method) for method in ("partial", "claims", "papers")):
            raise ConfigError('Pass the run that made the table first, as in trace(run, "DF44", "radius").')
        self.run, self.row, self.field = run, row, field

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        raw = self.run.partial()
        name = name_column(raw)
        require(frame, [SOURCES if SOURCES in frame.columns else RECORD_ID, *filter(None, [name])])
        chosen = self._chosen(frame, name)
        claims = self.run.claims()
        claims = claims[claims["entity"].isin(_entities(chosen, raw, name))]
        if self.field is not None:
            owners = {part: field for field, parts in field_columns(frame).items() for part in parts}
            require(raw, [field := owners.get(self.field, self.field)])
            claims = claims[claims["field"] == field]
        shown = {
            (field, text)
            for field in claims["field"].unique()
            for column in ({f"{field}_text"} & set(chosen.columns) or {field} & set(chosen.columns))
            for text in texts(chosen[column]).to_pylist()
        }
        claims = claims.assign(
            shown=np.array(
                [pair in shown for pair in zip(claims["field"], claims["text"], strict=True)], bool
            ),
            context=raw["context"].to_numpy()[claims["entity"].to_numpy(dtype=int)]
            if "context" in raw
            else "",
        )
        found: pd.DataFrame = claims.merge(
            self.run.papers()[[RECORD_ID, "title", "source_url"]], "left", RECORD_ID
        )
        return found[[*_LEADING, *(column for column in found.columns if column not in _LEADING)]]

    def _chosen(self, frame: pd.DataFrame, name: Any) -> pd.DataFrame:
        if isinstance(self.row, str) and name is not None:
            (key,) = default_keys([self.row])
            named = [bool(key) and key in keys for keys in _keys(frame, name)]
            if any(named):
                return frame.loc[named]
        if self.row in frame.index:
            return frame.loc[[self.row]]
        close = difflib.get_close_matches(str(self.row), texts(frame[name]).to_pylist() if name else [], n=1)
        raise ColumnError(
            f"The table has no row {self.row!r}." + "".join(f" Did you mean {each!r}?" for each in close)
        )


def _keys(frame: pd.DataFrame, name: Any) -> list[list[str]]:
    """The keys of all the names that each row has had."""
    keys = [[key] for key in default_keys(texts(frame[name]).to_pylist())]
    if NAMES in frame.columns:
        listed = [
            (row, each)
            for row, cell in enumerate(texts(frame[NAMES]).to_pylist())
            for each in cell.split(SEPARATOR)
        ]
        for (row, _), key in zip(listed, default_keys(each for _, each in listed), strict=True):
            keys[row].append(key)
    return keys


def _entities(chosen: pd.DataFrame, raw: pd.DataFrame, name: Any) -> list[int]:
    """The run's rows that the chosen ones were merged from: those of their papers, under their names."""
    lists = texts(chosen[SOURCES if SOURCES in chosen.columns else RECORD_ID]).to_pylist()
    names = [[""]] * len(chosen) if name is None else _keys(chosen, name)
    papers = [{cell, *cell.split(SEPARATOR)} for cell in lists]
    wanted = {(paper, key) for own, keys in zip(papers, names, strict=True) for paper in own for key in keys}
    rows = np.flatnonzero(raw[RECORD_ID].isin(set().union(*papers)))
    keys = [""] * len(rows) if name is None else default_keys(texts(raw[name].iloc[rows]).to_pylist())
    pairs = dict(zip(rows.tolist(), zip(raw[RECORD_ID].iloc[rows], keys, strict=True), strict=True))
    found = {row: pair[0] for row, pair in pairs.items() if pair in wanted}
    missing = {paper for cell in lists for paper in cell.split(SEPARATOR)} - set(found.values())
    if foreign := missing - set(raw[RECORD_ID].iloc[rows]):
        logger.warning("The row is also from %s, of which this run has no claims.", some_of(sorted(foreign)))
    if renamed := missing - foreign:
        logger.warning(
            "The run has no row of this name in %s. "
            "If you renamed it, use crossmatch() instead, which keeps both names.",
            some_of(sorted(renamed)),
        )
    return list(found)
