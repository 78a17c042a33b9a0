"""Outcomes as the four frames that users see: rows, claims, rejections and papers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from sciwidgets.records import Claim
from sciwidgets.workspace.outcome import Outcome

_TEXT, _NUMBER, _INDEX = "str", "float64", "Int64"
_CLAIM_COLUMNS = {
    "record_id": _TEXT,
    "entity": _INDEX,
    "label": _TEXT,
    "field": _TEXT,
    "value": "object",
    "lo": _NUMBER,
    "hi": _NUMBER,
    "unit": _TEXT,
    "text": _TEXT,
    "evidence": _TEXT,
    "place": _TEXT,
    "linked": "bool",
    "cited": "bool",
    "page": _INDEX,
    "section": _TEXT,
    "table": _TEXT,
    "row": _INDEX,
    "column": _INDEX,
    "start": _INDEX,
    "end": _INDEX,
    "extractor": _TEXT,
    "prompt_fingerprint": _TEXT,
    "schema_fingerprint": _TEXT,
}
_REJECTION_COLUMNS = dict.fromkeys(("record_id", "label", "field", "value", "rule", "reason"), _TEXT)
_PAPER_COLUMNS = {
    **dict.fromkeys(("record_id", "title", "source_url", "status", "text_used", "reason"), _TEXT),
    "rows": "int64",
    "doi": _TEXT,
    "authors": _TEXT,
    "year": _INDEX,
    "venue": _TEXT,
    "licence": _TEXT,
    "retracted": "bool",
}


def rows_frame(outcomes: Iterable[Outcome], columns: Mapping[str, str | None]) -> pd.DataFrame:
    """A row a paper and entity. `columns` gives the leading columns, with their dtypes where known."""
    rows = [row | {"record_id": outcome.record_id} for outcome in outcomes for row in outcome.findings.rows()]
    others = dict.fromkeys(key for row in rows for key in row)
    dtypes = {"record_id": _TEXT, **columns}
    return pd.DataFrame(
        {name: _column([row.get(name) for row in rows], dtypes.get(name)) for name in dtypes | others}
    )


def claims_frame(outcomes: Iterable[Outcome]) -> pd.DataFrame:
    """A row a value. `entity` is the position, in the rows frame, of the row that the value fills."""
    entities = ((outcome.record_id, claims) for outcome in outcomes for claims in outcome.findings.claims())
    rows = [
        _claim_row(record_id, entity, claim)
        for entity, (record_id, claims) in enumerate(entities)
        for claim in claims
    ]
    return _frame(rows, _CLAIM_COLUMNS)


def rejections_frame(outcomes: Iterable[Outcome]) -> pd.DataFrame:
    rows = [
        (outcome.record_id, dropped.label, dropped.field, dropped.value, dropped.rule, dropped.reason)
        for outcome in outcomes
        for dropped in outcome.findings.rejections()
    ]
    return _frame(rows, _REJECTION_COLUMNS)


def papers_frame(outcomes: Iterable[Outcome]) -> pd.DataFrame:
    return _frame([_paper_row(outcome) for outcome in outcomes], _PAPER_COLUMNS)


def _paper_row(paper: Outcome) -> tuple[Any, ...]:
    about = paper.about
    return (
        *(paper.record_id, paper.title, paper.source_url, paper.status, paper.text_used, paper.reason),
        *(paper.rows, about.doi, "; ".join(about.authors), about.year, about.venue, about.licence),
        about.retracted,
    )


def _claim_row(record_id: str, entity: int, claim: Claim) -> tuple[Any, ...]:
    place = claim.place
    return (
        *(record_id, entity, claim.label, claim.field, claim.value, claim.lo, claim.hi, claim.unit),
        *(claim.text, claim.evidence, str(place), claim.linked, claim.cited),
        *(place.page, place.section, place.table, place.row, place.column, place.start, place.end),
        *(claim.extractor, claim.prompt_fingerprint, claim.schema_fingerprint),
    )


def _frame(rows: Sequence[tuple[Any, ...]], dtypes: Mapping[str, str]) -> pd.DataFrame:
    cells = zip(*rows, strict=True) if rows else [()] * len(dtypes)
    return pd.DataFrame(
        {name: _column(column, dtypes[name]) for name, column in zip(dtypes, cells, strict=True)}
    )


def _column(cells: Sequence[Any], dtype: str | None) -> pd.Series[Any]:
    try:
        return pd.Series(cells, dtype=dtype)
    except UnicodeEncodeError:
        # Arrow strings cannot hold a lone surrogate.
        return pd.Series(cells, dtype=object)
