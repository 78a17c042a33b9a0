"""From the arguments of `run.accept` and its kin to the values that they mean."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from sciwidgets.errors import ConfigError
from sciwidgets.review.paper_names import PaperNames
from sciwidgets.review.rows import Row, Value
from sciwidgets.review.session import Review
from sciwidgets.review.sheet import Sheet

_LISTED = 6


def select(
    review: Review,
    what: Any,
    field: str | None,
    paper: str | None,
    context: str | None,
    *,
    dropped: bool = False,
) -> list[Value]:
    """`what` is an object's name, or rows of `queue()`, `claims()` or `rejections()`."""
    if isinstance(what, str):
        return _by_name(review, what, field, paper, context, dropped)
    if isinstance(what, pd.DataFrame):
        listed: list[Any] = what.to_dict("records")
    else:
        listed = [what._asdict() if hasattr(what, "_asdict") else what]
    sheets = review.sheets()
    return list(dict.fromkeys(value for each in listed for value in _by_listing(sheets, each)))


def row_to_fill(review: Review, label: str, field: str, paper: str | None, context: str | None) -> Row:
    """The object's row in a paper, or a new one."""
    if not isinstance(label, str) or (review.label_field and not label.strip()):
        raise ConfigError(f"Name the object as text, not {label!r}.")
    if field == review.label_field:
        raise ConfigError(f"{field} names the object. Add one of its values, and the row comes with it.")
    sheets = _papers(review, paper)
    rows = [row for sheet in sheets for row in sheet.rows_named(label) if not (row.rejection or row.rejected)]
    if paper is None and len({row.record_id for row in rows}) != 1:
        raise ConfigError(f"Say which paper gives this {field} of {label}, with paper=.")
    record_id = (rows[0] if rows else sheets[0].outcome).record_id
    rows = [row for row in rows if context in (None, row.context)]
    if len(rows) > 1:
        contexts = ", ".join(repr(row.context) for row in rows[:_LISTED])
        raise ConfigError(f"{record_id} has {len(rows)} rows for {label}. Choose a context: {contexts}.")
    return (
        rows[0] if rows else Row(record_id, -1, review.label_field, {"context": context}, [], label.strip())
    )


def _papers(review: Review, paper: str | None) -> list[Sheet]:
    if paper is not None and (exact := review.sheets(of=paper)):
        return list(exact.values())
    sheets = review.sheets()
    if paper is None:
        return list(sheets.values())
    found = PaperNames(sheet.outcome for sheet in sheets.values()).find(paper)
    if len(found) != 1:
        advice = f"Choose one of {found[:_LISTED]}." if found else _did_you_mean(paper, sheets)
        raise ConfigError(
            f"The run has read {'several papers' if found else 'no paper'} named {paper!r}. {advice}"
        )
    return [sheets[found[0]]]


def _by_name(
    review: Review, label: str, field: str | None, paper: str | None, context: str | None, dropped: bool
) -> list[Value]:
    name = review.field(field).name if field is not None else None
    sheets = _papers(review, paper)
    named = [row for sheet in sheets for row in sheet.rows_named(label)]
    rows = [row for row in named if (_rejected(row, name) if dropped else not row.rejection)]
    if not rows and not dropped:
        advice = _did_you_mean(label, {row.label for sheet in sheets for row in sheet.rows})
        raise ConfigError(f"{paper or 'The table'} has no object named {label!r}. {advice}")
    rows = [row for row in rows if context in (None, row.context) and (name is None or row.of(name))]
    if not rows:
        where = f" with the context {context!r}" if context is not None else ""
        advice = ".rejections() lists them" if dropped else ".add() gives one that was missed"
        raise ConfigError(f"{label} has no {'rejected ' * dropped}{name or 'value'}{where}; {advice}.")
    if len(rows) > 1:
        found = "; ".join(repr((row.of(name) if name else row.values)[-1]) for row in rows[:_LISTED])
        raise ConfigError(
            f"{label} has {len(rows)} rows: {found}. "
            "Choose with paper= or context=, or pass a row of .claims()."
        )
    if dropped:
        return _rejected(rows[0], name)
    values = rows[0].of(name) if name else rows[0].values
    # A value that was added in the place of a rejected one.
    return [value for value in values if name and value.origin == "added"] or values


def _rejected(row: Row, field: str | None) -> list[Value]:
    """By the extractor's checks or in review. A value of a rejected row comes back with its name."""
    values = (value for value in row.values if row.rejection or value.verdict == "rejected")
    return [value for value in values if field in (None, value.field) or value.is_name]


def _by_listing(sheets: Mapping[str, Sheet], listed: Any) -> list[Value]:
    if not isinstance(listed, Mapping | pd.Series) or not {"record_id", "label", "field"} <= set(
        listed.keys()
    ):
        raise ConfigError("Pass an object's name, or rows of .queue(), .claims() or .rejections().")
    sheet = sheets.get(listed["record_id"])
    values = [
        value
        for row in (sheet.rows_named(listed["label"]) if sheet else ())
        for value in row.values
        if _is_listed(value, listed)
    ]
    if len({(value.claim.text, value.claim.place) for value in values}) != 1:
        problem = "more than one such" if values else "no such"
        raise ConfigError(
            f"The run has {problem} {listed['field']} of {listed['label']} in {listed['record_id']}. "
            "Pass whole rows of this run's .queue()."
        )
    return values


def _is_listed(value: Value, listed: Any) -> bool:
    rejection = value.row.rejection
    if listed.get("rule", "review") != "review":
        said = (listed["field"], listed["rule"], listed["value"])
        return rejection is not None and (rejection.field, rejection.rule, rejection.value) == said
    text = listed["value"] if "rule" in listed else listed.get("text", value.claim.text)
    start = listed.get("start")
    return (
        value.field == listed["field"]
        and text in (value.claim.text, value.shown.text)
        and listed.get("context", value.row.context) == value.row.context
        and (start is None or start == value.claim.place.start)
        and (rejection is not None) == (listed.get("doubt") == "rejection")
    )


def _did_you_mean(name: object, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(str(name), list(known), n=1)
    return f"Did you mean {close[0]!r}?" if close else ".result() and .papers() list them."
