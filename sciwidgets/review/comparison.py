"""`Comparison`: what differs between two runs over the same papers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from html import escape

import pandas as pd

from sciwidgets.errors import ConfigError
from sciwidgets.review.bulk import in_bulk
from sciwidgets.review.entries import Entry, by_subject, table_entries
from sciwidgets.review.readings import same_reading, written
from sciwidgets.review.session import Review

_COLUMNS = ["record_id", "label", "field", "change", "this", "other", "this_context", "other_context"]
_CHANGES = ("value", "context", "only this", "only other")
_SHOWN = 20
# Tried in order on what is still unpaired.
_PAIRINGS: list[tuple[str, Callable[[Entry, Entry], bool]]] = [
    ("same", lambda one, other: one.context == other.context and same_reading(one.claim, other.claim)),
    ("value", lambda one, other: one.context == other.context != ""),
    ("context", lambda one, other: same_reading(one.claim, other.claim)),
    ("value", lambda one, other: not (one.context and other.context)),
]


class Comparison:
    """`changes` has a row for each value that differs, and `same` counts the rest."""

    @in_bulk()
    def __init__(self, this: Review, other: Review, *, reviewed: bool) -> None:
        reviews, sheets = (this, other), (this.sheets(), other.sheets())
        papers = [record_id for record_id in sheets[0] if record_id in sheets[1]]
        names = [{field.name for field in each.fields} - {each.label_field} for each in reviews]
        fields = names[0] & names[1] if any(names) else {this.label_field}
        if not (papers and fields):
            raise ConfigError(f"The two runs have no {'field' if papers else 'finished paper'} in common.")
        self.notes = []
        if alone := len(sheets[0].keys() ^ sheets[1].keys()):
            self.notes.append(f"Papers left out, as only one run read them: {alone:,}.")
        if unshared := sorted(names[0] ^ names[1]):
            self.notes.append(f"Fields left out, as only one run has them: {', '.join(unshared)}.")
        left, right = (
            [
                each
                for each in table_entries(map(side.__getitem__, papers), reviewed)
                if each.claim.field in fields
            ]
            for side in sheets
        )
        pairs = [pair for group in by_subject(left, right) for pair in _paired(*group)]
        self.changes = pd.DataFrame([_row(*pair) for pair in pairs if pair[0] != "same"], columns=_COLUMNS)
        self.same = len(pairs) - len(self.changes)

    def summary(self) -> str:
        counts = Counter(self.changes["change"])
        value, context, this, other = (f"{counts[change]:,}" for change in _CHANGES)
        return (
            f"Values: {self.same:,} the same, {value} different, {context} in another context, "
            f"{this} only in this run, {other} only in the other."
        )

    def __repr__(self) -> str:
        listed = [self.changes.to_string(max_rows=_SHOWN)] if len(self.changes) else []
        return "\n".join([self.summary(), *self.notes, *listed])

    def _repr_html_(self) -> str:
        lines = "<br>".join(map(escape, [self.summary(), *self.notes]))
        table = self.changes.to_html(max_rows=_SHOWN) if len(self.changes) else ""
        return f'<div class="mathjax_ignore tex2jax_ignore"><p>{lines}</p>{table}</div>'


def _paired(left: list[Entry], right: list[Entry]) -> Iterator[tuple[str, Entry | None, Entry | None]]:
    for change, fits in _PAIRINGS:
        unpaired = []
        for one in left:
            if other := next((other for other in right if fits(one, other)), None):
                right.remove(other)
                yield change, one, other
            else:
                unpaired.append(one)
        left = unpaired
    yield from (("only this", one, None) for one in left)
    yield from (("only other", None, other) for other in right)


def _row(change: str, one: Entry | None, other: Entry | None) -> tuple[str, ...]:
    entry = one or other
    assert entry
    values = (written(each.claim, unit=True) if each else "" for each in (one, other))
    contexts = (each.context if each else "" for each in (one, other))
    return entry.record_id, entry.label, entry.claim.field, change, *values, *contexts
