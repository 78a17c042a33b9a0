"""What the columns of a table are for: its fields, the name among them, and the bookkeeping."""

from __future__ import annotations

import difflib
import re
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
# The sizes of a quantity's errors, as catalogues name them.
ERROR_SUFFIXES = ("_err", "_error", "_unc", "_uncertainty", "_sigma", "_se", "_sd", "_std")
MINUS_SUFFIXES = ("_em", "_err_minus", "_err_lo", "_err_low", "_minus")
PLUS_SUFFIXES = ("_ep", "_err_plus", "_err_hi", "_err_high", "_plus")
_PART_SUFFIXES = ("_lo", "_hi", *ERROR_SUFFIXES, *MINUS_SUFFIXES, *PLUS_SUFFIXES, "_text", "_unit")
_ERROR_SPELLINGS = (
    "e_{}",
    "E_{}",
    "err_{}",
    "error_{}",
    "{} err",
    "{} error",
    "{} uncertainty",
    "{} SD",
    "{} SE",
)
# Such a column is the error of the one to its left.
_BARE_ERRORS = {
    "err",
    "error",
    "Error",
    "uncertainty",
    "Uncertainty",
    "se",
    "SE",
    "sd",
    "SD",
    "SEM",
    "stderr",
    "±",
}
MEAN_SUFFIXES = ("_n", "_scale", "_outliers")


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
    require(frame, ())
    names = [name for name in frame.columns if name not in _BOOKKEEPING and not str(name).startswith("_")]
    present, own_fields = set(names), _asked_fields(frame)
    fields = {name: [name] for name in names}
    for name, following in zip(names, [*names[1:], None], strict=False):
        is_mean = f"{name}_outliers" in present
        parts = [f"{name}{suffix}" for suffix in _PART_SUFFIXES + MEAN_SUFFIXES * is_mean]
        parts += [spelling.format(name) for spelling in _ERROR_SPELLINGS]
        if following in _BARE_ERRORS and holds_numbers(frame[name]) and holds_numbers(frame[following]):
            parts.append(following)
        parts = [part for part in parts if part in present and part not in own_fields]
        if parts and name in fields and (len(parts) > 1 or holds_numbers(frame[name])):
            fields[name] += parts
            for part in parts:
                fields.pop(part, None)
    return fields


def role(column: Any, name: Any) -> str:
    """What one of a field's columns holds, as its usual suffix: "" for the value, "_lo", "_err" and so on."""
    suffix = str(column).removeprefix(str(name))
    if not suffix or suffix in _PART_SUFFIXES + MEAN_SUFFIXES:
        return suffix
    # VizieR has E_x for the upper error, beside e_x for the lower.
    return "_ep" if column == f"E_{name}" else "_err"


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
