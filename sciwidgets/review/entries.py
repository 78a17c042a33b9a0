"""Tables as lists of single values, so that two can be laid against each other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from sciwidgets.processors.names import default_keys
from sciwidgets.records import Claim
from sciwidgets.review.sheet import Sheet


class Entry(Struct, eq=False):
    record_id: str
    label: str
    context: str
    claim: Claim
    # The least and most that would be printed alike, where the text alone does not tell.
    rounding: tuple[float, float] | None = None


def table_entries(sheets: Iterable[Sheet], reviewed: bool) -> list[Entry]:
    values = (value for sheet in sheets for row in sheet.rows for value in row.values)
    if reviewed:
        return [
            Entry(value.row.record_id, value.row.label, value.row.context, value.shown)
            for value in values
            if value.in_table
        ]
    return [
        Entry(value.row.record_id, value.claim.label, value.row.context, value.claim)
        for value in values
        if value.origin == "extracted"
    ]


def by_subject(
    left: list[Entry], right: list[Entry], *, by_paper: bool = True
) -> list[tuple[list[Entry], list[Entry]]]:
    """Each side's entries for one object and field, under any spelling of the object's name."""
    labels = list({entry.label for entry in (*left, *right)})
    keys = dict(zip(labels, default_keys(labels), strict=True))
    groups: dict[tuple[str, str, str], tuple[list[Entry], list[Entry]]] = defaultdict(lambda: ([], []))
    for side, entries in enumerate((left, right)):
        for entry in entries:
            groups[entry.record_id if by_paper else "", keys[entry.label], entry.claim.field][side].append(
                entry
            )
    return list(groups.values())
