"""Values and decisions as frames."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import pandas as pd

from sciwidgets.review.doubts import Doubts
from sciwidgets.review.readings import NOWHERE, written
from sciwidgets.review.rows import Value
from sciwidgets.review.sheet import Sheet

_VALUE_COLUMNS = ["record_id", "label", "field", "value", "text", "context", "place", "evidence"]
_DECISION_COLUMNS = [
    *("record_id", "label", "field", "decision", "extracted", "value", "context", "note", "made", "applies")
]


def values_frame(values: Iterable[Value]) -> pd.DataFrame:
    rows = [
        (
            *(value.row.record_id, value.row.label, value.field, written(value.shown, unit=True)),
            *(value.shown.text, value.row.context, place_of(value), value.shown.evidence),
        )
        for value in values
    ]
    return pd.DataFrame(rows, columns=_VALUE_COLUMNS)


def place_of(value: Value) -> str:
    place = value.shown.place
    return "" if place == NOWHERE else str(place)


def queue_frame(sheets: Mapping[str, Sheet]) -> pd.DataFrame:
    doubts = Doubts(sheets)
    doubtful = [value for value in doubts.kinds if value.is_open]
    frame = values_frame(doubtful)
    frame.insert(4, "doubt", [doubts.kinds[value] for value in doubtful])
    frame.insert(5, "reason", [doubts.reason(value) for value in doubtful])
    return frame


def decisions_frame(sheets: Mapping[str, Sheet]) -> pd.DataFrame:
    """Oldest first. One that a later decision replaced is left out."""
    rows = []
    for sheet in sheets.values():
        standing = sheet.applied | set(sheet.lapsed)
        for decision, made in {
            decision: made for made, decision in sheet.log if decision in standing
        }.items():
            claim = decision.anchor.claim
            extracted = "" if decision.anchor.origin == "added" else written(claim, unit=True)
            value = "; ".join(written(given, unit=True) for given in decision.given) or extracted
            rows.append(
                (
                    *(decision.record_id, claim.label, claim.field, decision.verdict, extracted),
                    *(
                        "" if decision.verdict == "rejected" else value,
                        decision.anchor.context,
                        decision.note,
                    ),
                    *(made, decision in sheet.applied),
                )
            )
    frame = pd.DataFrame(rows, columns=_DECISION_COLUMNS).sort_values(
        "made", kind="stable", ignore_index=True
    )
    made_at = pd.to_datetime(frame["made"].astype("int64"), utc=True).dt.floor("s")
    return frame.assign(made=made_at, applies=frame["applies"].astype(bool))
