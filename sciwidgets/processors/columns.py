"""What the columns of a table are for: its fields, the name among them, and the bookkeeping."""

from __future__ import annotations

import difflib
import re
from collections.abc import Hashable, Iterable
from typing import Any

import pandas as pd

from sciwidgets.errors import ColumnError
from sciwidgets.processors.cells import holds_numbers
from sciwidgets.processors.parts import owners, role
from sciwidgets.tables.numbers import is_id_name

RECORD_ID = "record_id"
CONTEXT = "context"
NORM_KEY = "_norm_key"
CONFLICTS = "conflicts"
SOURCES = "sources"
VIOLATIONS = "violations"
REVIEWED = "reviewed"
COMPLETENESS = "completeness_pct"
QUALITY_FLAG = "quality_flag"
CLUSTER_ID = "cluster_id"
MATCH_ID = "match_id"
MATCHED_NAME = "matched_name"
MATCHED_BY = "matched_by"
NAMES = "merged_names"
SEPARATOR = "; "

_BOOKKEEPING = {
    *(RECORD_ID, CONTEXT, CONFLICTS, SOURCES, VIOLATIONS, COMPLETENESS, QUALITY_FLAG, REVIEWED, "source_url"),
    *(CLUSTER_ID, MATCH_ID, MATCHED_NAME, MATCHED_BY, NAMES),
}


def hints(frame: pd.DataFrame) -> dict[str, Any]:
    """What the run and earlier steps noted. pandas drops this in merge and concat."""
    return dict(frame.attrs.get("sciwidgets", {}))


def add_hints(frame: pd.DataFrame, **notes: Any) -> pd.DataFrame:
    frame.attrs["sciwidgets"] = hints(frame) | notes
    return frame


def hinted_units(frame: pd.DataFrame) -> dict[str, str | None]:
    """The unit of each field that the run or a step gave one: None for text, "" for a plain number."""
    return _asked_fields(frame) | dict(hints(frame).get("units", {}))


def _asked_fields(frame: pd.DataFrame) -> dict[str, str | None]:
    return {field["name"]: field["unit"] for field in hints(frame).get("fields", ())}


def without_scores(frame: pd.DataFrame) -> pd.DataFrame:
    """For a step that changes values, after which the completeness and the flag no longer hold."""
    return frame.drop(columns=[COMPLETENESS, QUALITY_FLAG], errors="ignore")


def listed(names: Any) -> list[Any]:
    """One name or several, as a list."""
    return [names] if isinstance(names, str) or not isinstance(names, Iterable) else list(names)


def require(frame: pd.DataFrame, columns: Iterable[Hashable]) -> None:
    """Raise a `ColumnError`, with the likely spelling, unless the frame has each column."""
    if not frame.columns.is_unique:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise ColumnError(f"The table has two columns named {twice!r}. Rename or drop one.")
    for column in columns:
        if not isinstance(column, Hashable):
            raise ColumnError(f"Name one column here, not {column!r}.")
        if column not in frame.columns:
            known = {str(name).casefold(): name for name in frame.columns}
            close = difflib.get_close_matches(str(column).casefold(), known, n=1)
            advice = f"Did you mean {known[close[0]]!r}?" if close else f"It has {list(frame.columns)}."
            raise ColumnError(f"The table has no column {column!r}. {advice}")


def field_columns(frame: pd.DataFrame) -> dict[Any, list[Any]]:
    """Each field with all its columns: `x` with whichever of `x_lo`, `x_hi`, `x_err`, `x_text`, ... exist."""
    fields = _named_parts(frame)
    for name, (_, *parts) in list(fields.items()):
        if len(parts) == 1 and not holds_numbers(frame[name]):
            fields |= {name: [name], parts[0]: parts}
    return {name: fields[name] for name in frame.columns if name in fields}


def _named_parts(frame: pd.DataFrame) -> dict[Any, list[Any]]:
    require(frame, ())
    names = [name for name in frame.columns if name not in _BOOKKEEPING and not str(name).startswith("_")]
    parts = owners(frame, names, _asked_fields(frame))
    fields = {name: [name] for name in names if name not in parts}
    for name in filter(parts.__contains__, names):
        fields[parts[name]].append(name)
    return fields


def unit_column(frame: pd.DataFrame, name: Any) -> Any | None:
    """The column that gives each row's unit of `name`, if any."""
    return next((part for part in _named_parts(frame).get(name, ()) if role(part, name) == "_unit"), None)


def is_label(name: Any) -> bool:
    """Whether a column is named like an id, a year or a count, whose numbers measure nothing."""
    return is_id_name(name) or bool(re.search(r"(?:^|[\W_])(?:year|n|index|page|row)$", str(name), re.I))


def run_fields(frame: pd.DataFrame) -> list[Any]:
    """The fields that the run asked for, or all the frame's own if those are no longer known."""
    asked = list(_asked_fields(frame))
    return asked if asked and set(asked) <= set(frame.columns) else list(field_columns(frame))


def quantity_fields(frame: pd.DataFrame) -> list[Any]:
    fields = field_columns(frame)
    return [name for name in run_fields(frame) if name in fields and _is_quantity(frame, fields[name])]


def name_column(frame: pd.DataFrame) -> Any | None:
    """The column that names the objects, or None if that is not clear."""
    if (key := hints(frame).get("key")) is not None and key in frame.columns:
        return key
    asked = next((name for name, unit in hinted_units(frame).items() if unit is None), None)
    if asked is not None and asked in frame.columns:
        return asked
    texts = text_fields(frame)
    from_a_run = {RECORD_ID, CONTEXT} <= set(frame.columns)
    if texts and (from_a_run or len(texts) == 1):
        return texts[0]
    named = [name for name in texts if re.search(r"(?:^|[\W_])name$", str(name), re.IGNORECASE)]
    exact = next((name for name in named if len(name) == len("name")), None)
    return named[0] if len(named) == 1 else exact


def source_of(frame: pd.DataFrame, source_column: str | None) -> str | None:
    """The column that says which paper a row is from, if any."""
    return source_column or (RECORD_ID if RECORD_ID in frame.columns else None)


def text_fields(frame: pd.DataFrame) -> list[Any]:
    return [name for name, columns in field_columns(frame).items() if not _is_quantity(frame, columns)]


def _is_quantity(frame: pd.DataFrame, columns: list[Any]) -> bool:
    if len(columns) > 1:
        return True
    column = frame[columns[0]]
    return holds_numbers(column) and bool(column.notna().any())
