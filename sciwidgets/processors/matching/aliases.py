"""Tables of other names, in the shapes that people keep them in."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from sciwidgets.errors import ConfigError
from sciwidgets.processors.cells import texts
from sciwidgets.processors.labels import some_of
from sciwidgets.processors.names import default_keys

logger = logging.getLogger(__name__)

_ALIAS_COLUMN = re.compile(
    r"alias|synonym|identifiers|variant|aka$|(?:other|alt|common).*names?", re.IGNORECASE
)
_NAME_COLUMN = re.compile(r"name|canonical|preferred|main|object", re.IGNORECASE)
_DESIGNATION = re.compile(r"(?=.*[A-Z])(?=.*\d)")
_SHAPES = (
    'Give aliases as {"Dragonfly 44": "DF44"}, as {"DF44": ["Dragonfly 44"]}, as a table or file with the '
    "columns name and alias, or as the name of a column that lists each row's other names."
)


class Aliases(NamedTuple):
    """Pairs of names for one object. If `directed`, `names` holds the one to prefer."""

    names: list[str]
    others: list[str]
    directed: bool


def read_aliases(source: Any) -> Aliases:
    if isinstance(source, str | os.PathLike):
        from sciwidgets.tables import read_table

        source = read_table(source, text=True)
    if isinstance(source, pd.DataFrame):
        return _from_table(source)
    if isinstance(source, Mapping | pd.Series):
        pairs = [
            pair
            for key, value in source.items()
            for pair in ([(key, other) for other in value] if _is_list(value) else [(value, key)])
        ]
        return _unambiguous(_paired(pairs, directed=True))
    groups = [list(group) if _is_list(group) else [] for group in source] if _is_list(source) else [[]]
    if any(len(group) < 2 for group in groups):
        raise ConfigError(_SHAPES)
    return _paired([(group[0], other) for group in groups for other in group[1:]], directed=False)


def names_in(column: pd.Series[Any]) -> list[tuple[int, str]]:
    """Each name that the cells list, with its row."""
    cells = zip(column, texts(column).to_pylist(), strict=True)
    return [
        (row, str(name))
        for row, (cell, text) in enumerate(cells)
        if text
        for name in (cell if _is_list(cell) else _split(text))
    ]


def _split(cell: str) -> list[str]:
    parts = re.split(r"[;|]", cell)
    # Commas part designations, but they are also inside "1,8-cineole" and "acetic acid, ethyl ester".
    if len(parts) == 1 and all(map(_DESIGNATION.match, pieces := cell.split(","))):
        return pieces
    return parts


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _paired(pairs: list[tuple[Any, Any]], *, directed: bool) -> Aliases:
    names, others = (texts(pd.Series([pair[side] for pair in pairs], dtype=object)) for side in (0, 1))
    return Aliases(names.to_pylist(), others.to_pylist(), directed)


def _from_table(table: pd.DataFrame) -> Aliases:
    if {"name_a", "name_b"} <= set(table.columns):
        # What `suggest` lists.
        return _paired(list(zip(table["name_a"], table["name_b"], strict=True)), directed=False)
    others = [column for column in table.columns if _ALIAS_COLUMN.search(str(column))]
    rest = [column for column in table.columns if column not in others]
    if others and rest:
        names = table[next((column for column in rest if _NAME_COLUMN.search(str(column))), rest[0])].tolist()
        pairs = [(names[row], other) for column in others for row, other in names_in(table[column])]
        return _unambiguous(_paired(pairs, directed=True))
    if len(table.columns) != 2:
        raise ConfigError(f"The alias table has the columns {list(table.columns)}. {_SHAPES}")
    # A file may have no header, so that its first pair was taken for one.
    header = [tuple(table.columns)] if all(isinstance(name, str) for name in table.columns) else []
    return _paired([*header, *table.itertuples(index=False, name=None)], directed=False)


def _unambiguous(aliases: Aliases) -> Aliases:
    """Without any alias that is given to two objects, which it would merge."""
    keys = pd.DataFrame({"name": default_keys(aliases.names), "other": default_keys(aliases.others)})
    claims = keys[
        (keys["name"] != keys["other"]) & (keys["name"] != "") & (keys["other"] != "")
    ].drop_duplicates()
    shared = claims["other"][claims["other"].duplicated()].unique()
    if len(shared):
        logger.warning("Not used, since each is an alias of several objects: %s.", some_of(list(shared)))
    kept = keys.index[~keys["other"].isin(shared)]
    return Aliases([aliases.names[row] for row in kept], [aliases.others[row] for row in kept], True)
