"""What the columns of a table are for: its fields, the name among them, and the bookkeeping."""

from __future__ import annotations

import difflib
from collections.abc import Hashable, Iterable
from typing import Any

import pandas as pd

from sciwidgets.errors import ColumnError
from sciwidgets.processors.cells import holds_numbers

RECORD_ID = "record_id"
CONTEXT = "context"
NORM_KEY = "_norm_key"
CONFLICTS = "conflicts"
SOURCES = "sources"
VIOLATIONS = "violations"
REVIEWED = "reviewed"
COMPLETENESS = "completeness_pct"
QUALITY_FLAG = "quality_flag"
SEPARATOR = "; "

_BOOKKEEPING = {
    RECORD_ID,
    CONTEXT,
    CONFLICTS,
    SOURCES,
    VIOLATIONS,
    COMPLETENESS,
    QUALITY_FLAG,
    REVIEWED,
    "source_url",
}
_BOUND_SUFFIXES = ("_lo", "_hi", "_err")


def hints(frame: pd.DataFrame) -> dict[str, Any]:
    """What the run and earlier steps noted. pandas drops this in merge and concat."""
    return dict(frame.attrs.get("sciwidgets", {}))


def hinted_units(frame: pd.DataFrame) -> dict[str, str | None]:
    """The unit of each of the run's fields: None for text, "" for a plain number."""
    return {field["name"]: field["unit"] for field in hints(frame).get("fields", ())}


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
    """Each field with all its columns: `x` with whichever of `x_lo`, `x_hi`, `x_err`, `x_text` exist."""
    require(frame, ())
    names = [name for name in frame.columns if name not in _BOOKKEEPING and not str(name).startswith("_")]
    present, own_fields = set(names), hinted_units(frame)
    fields = {name: [name] for name in names}
    for name in names:
        parts = [f"{name}{suffix}" for suffix in (*_BOUND_SUFFIXES, "_text")]
        parts = [part for part in parts if part in present and part not in own_fields]
        if parts and name in fields and (len(parts) > 1 or holds_numbers(frame[name])):
            fields[name] += parts
            for part in parts:
                fields.pop(part, None)
    return fields


def run_fields(frame: pd.DataFrame) -> list[Any]:
    """The fields that the run asked for, or all the frame's own if those are no longer known."""
    asked = list(hinted_units(frame))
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
    return next((name for name in texts if str(name).casefold() == "name"), None)


def text_fields(frame: pd.DataFrame) -> list[Any]:
    return [name for name, columns in field_columns(frame).items() if not _is_quantity(frame, columns)]


def _is_quantity(frame: pd.DataFrame, columns: list[Any]) -> bool:
    if len(columns) > 1:
        return True
    column = frame[columns[0]]
    return holds_numbers(column) and bool(column.notna().any())
