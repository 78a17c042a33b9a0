"""Finding the value that a decision was made on, after the paper was read or extracted again.

Offsets are no help, as an upgrade shifts them. The field, object and numbers must be the same; among the
values for which they are, the context and the spot decide. In doubt, a decision applies to none.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from sciwidgets.processors.names import default_keys
from sciwidgets.records import Claim
from sciwidgets.review.readings import same_reading, squeezed
from sciwidgets.review.rows import Row, Value
from sciwidgets.workspace.reviews import Anchor


class Anchors:
    """The values of one paper, by field and object."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._values = [value for row in rows for value in row.values if value.origin != "added"]
        labels = list({value.claim.label for value in self._values})
        self._keys = dict(zip(labels, default_keys(labels), strict=True))
        self._by_subject: dict[tuple[str, str], list[Value]] = defaultdict(list)
        for value in self._values:
            self._by_subject[self._subject(value.claim)].append(value)

    def key(self, label: str) -> str:
        if label not in self._keys:
            (self._keys[label],) = default_keys([label])
        return self._keys[label]

    def of(self, value: Value) -> Anchor:
        row = value.row
        anchor = Anchor(
            origin=value.origin, claim=value.claim, context=row.context, siblings=row.siblings(value.field)
        )
        passing = self._passing(anchor)
        return replace(anchor, lookalikes=tuple(map(len, passing)), ordinal=passing[0].index(value))

    def find(self, anchor: Anchor) -> Value | None:
        closest, *looser = self._passing(anchor)
        if closest:
            return closest[anchor.ordinal] if len(closest) == anchor.lookalikes[0] else None
        for found, count in zip(looser, anchor.lookalikes[1:], strict=True):
            if found:
                return found[0] if len(found) == count == 1 else None
        return None

    def successors(self, anchor: Anchor) -> list[Value]:
        """What may have taken the place of a value that `find` no longer finds."""
        old = anchor.claim
        renamed = (
            value
            for value in self._values
            if value.claim.text == old.text and value.field == old.field and _same_spot(old, value.claim)
        )
        reread = (
            value
            for value in self._by_subject[self._subject(old)]
            if value.row.context == anchor.context
            or _same_spot(old, value.claim)
            or same_reading(old, value.claim)
        )
        return [*renamed, *reread]

    def _subject(self, claim: Claim) -> tuple[str, str]:
        return claim.field, self.key(claim.label)

    def _passing(self, anchor: Anchor) -> list[list[Value]]:
        """The values that pass each test of likeness, strictest first."""
        alike = [
            value
            for value in self._by_subject[self._subject(anchor.claim)]
            if value.origin == anchor.origin and same_reading(anchor.claim, value.claim)
            # A decision on a name is one on its row, which only the other values identify.
            if not value.is_name or _same_row(anchor, value)
        ]
        return [[value for value in alike if test(anchor, value)] for test in _TESTS]


def nested(context: str, other: str) -> bool:
    """Whether one context only adds to the other, as a new field's column heading does."""
    parts, others = set(filter(None, context.split("; "))), set(filter(None, other.split("; ")))
    return parts <= others or others <= parts


def contradicts(anchor: Anchor, row: Row) -> bool:
    """Whether the row has other values than the anchor's row had, in the fields that both have."""
    then, now = set(anchor.siblings), set(row.siblings(anchor.claim.field))
    common = {field for field, _ in then} & {field for field, _ in now}
    return any(field in common for field, _ in then ^ now)


def _same_row(anchor: Anchor, value: Value) -> bool:
    shared = set(anchor.siblings) & set(value.row.siblings(value.field))
    return bool(shared or not anchor.siblings) and not contradicts(anchor, value.row)


def _same_spot(old: Claim, new: Claim) -> bool:
    cells = [(claim.place.table, claim.place.row, claim.place.column) for claim in (old, new)]
    return cells[0] == cells[1] and squeezed(old.evidence) == squeezed(new.evidence)


_TESTS: list[Callable[[Anchor, Value], bool]] = [
    lambda anchor, value: anchor.context == value.row.context and _same_spot(anchor.claim, value.claim),
    lambda anchor, value: anchor.context == value.row.context and not contradicts(anchor, value.row),
    lambda anchor, value: nested(anchor.context, value.row.context) and _same_spot(anchor.claim, value.claim),
]
