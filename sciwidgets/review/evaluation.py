"""`Evaluation`: precision and recall against a user's own table."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from sciwidgets.errors import ColumnError
from sciwidgets.processors.groups import Groups
from sciwidgets.processors.names import default_keys
from sciwidgets.processors.quantity import Quantity
from sciwidgets.records import Claim
from sciwidgets.review.bulk import in_bulk
from sciwidgets.review.entries import Entry, by_subject, table_entries
from sciwidgets.review.labels import Labels
from sciwidgets.review.paper_names import PaperNames
from sciwidgets.review.readings import squeezed, written
from sciwidgets.review.session import Review

MAX_PAIRS = 5_000_000

_MISS_COLUMNS = ["record_id", "label", "field", "kind", "expected", "extracted", "context", "evidence"]
Pair = tuple[Entry, Entry]


class Evaluation:
    """`scores` has a row a field, and `all` for every field but the name. `misses` has a row a mistake."""

    @in_bulk()
    def __init__(self, review: Review, table: Any, *, reviewed: bool, only_labelled: bool) -> None:
        read = review.sheets()
        rows = [row for sheet in read.values() for row in sheet.rows]
        lists = {field.name for field in review.fields if any(row.holds_list(field.name) for row in rows)}
        labels = Labels(table, review.fields, PaperNames(review.outcomes()), lists)
        sheets = [sheet for key, sheet in read.items() if labels.papers is None or key in labels.papers]
        scored = [field.name for field in labels.fields]
        extracted = [entry for entry in table_entries(sheets, reviewed) if entry.claim.field in scored]
        if only_labelled:
            named = set(default_keys({entry.label for entry in labels.entries}))
            keys = default_keys(entry.label for entry in extracted)
            extracted = [entry for entry, key in zip(extracted, keys, strict=True) if key in named]
        self.notes = labels.notes
        if reviewed and (decided := sum(len(sheet.applied) for sheet in sheets)):
            self.notes.append(
                f"Review decisions applied: {decided:,}. reviewed=False scores the extractor alone."
            )
        label = review.label_field
        groups = [
            # An object is named once, however many rows it has.
            (wanted[:1], got[:1]) if (wanted or got)[0].claim.field == label else (wanted, got)
            for wanted, got in by_subject(labels.entries, extracted, by_paper=labels.papers is not None)
        ]
        matched = _matched(groups, label, one_to_one=labels.papers is not None)
        self.scores = _scores(groups, matched, scored, label)
        misses = (miss for group in groups for miss in _misses(*group, matched))
        self.misses = pd.DataFrame(misses, columns=_MISS_COLUMNS)

    @property
    def precision(self) -> float:
        return float(self.scores["precision"].iloc[-1])

    @property
    def recall(self) -> float:
        return float(self.scores["recall"].iloc[-1])

    def summary(self) -> str:
        kinds = Counter(self.misses["kind"])
        counts = ", ".join(f"{kinds[kind]:,} {kind}" for kind in ("wrong", "missed", "extra"))
        precision, recall = (
            "undefined" if math.isnan(x) else f"{x:.1%}" for x in (self.precision, self.recall)
        )
        return f"Precision {precision}, recall {recall}: {counts}."

    def __repr__(self) -> str:
        return "\n".join([self._headline(), *self.notes, self.scores.round(3).to_string()])

    def _repr_html_(self) -> str:
        lines = "<br>".join(map(escape, [self._headline(), *self.notes]))
        return (
            f'<div class="mathjax_ignore tex2jax_ignore"><p>{lines}</p>{self.scores.round(3).to_html()}</div>'
        )

    def _headline(self) -> str:
        return self.summary() + (" .misses lists them." if len(self.misses) else "")


def _matched(groups: list[tuple[list[Entry], list[Entry]]], label: str, *, one_to_one: bool) -> set[Entry]:
    """The labels that were found, and the extracted values that are right."""
    if sum(len(wanted) * len(got) for wanted, got in groups) > MAX_PAIRS:
        raise ColumnError(
            f"The labels repeat the same objects so often that over {MAX_PAIRS:,} pairs of values would have "
            "to be compared. Add a column record_id, or evaluate fewer rows."
        )
    pairs = [(one, other) for wanted, got in groups for one in wanted for other in got]
    agreeing = [pair for pair in pairs if pair[0].claim.field == label]
    agreeing += _agreeing([pair for pair in pairs if pair[0].claim.field != label and _in_context(*pair)])
    if not one_to_one:
        return {entry for pair in agreeing for entry in pair}
    matched: set[Entry] = set()
    for pair in sorted(agreeing, key=_gap):
        if matched.isdisjoint(pair):
            matched.update(pair)
    return matched


def _in_context(wanted: Entry, got: Entry) -> bool:
    """Each part of the label's context, if it has one, stands in the row's as whole words."""
    parts = (" ".join(part.casefold().split()) for part in wanted.context.split(";"))
    context = f" {' '.join(got.context.casefold().replace(';', ' ').split())} "
    return all(f" {part} " in context for part in parts if part)


def _agreeing(pairs: list[Pair]) -> list[Pair]:
    """Those whose values, limits or ranges are equal to the digits printed."""
    agrees = np.ones(len(pairs), dtype=np.bool_)
    owners: list[int] = []
    numbers: list[float] = []
    texts: list[str] = []
    bounds: list[tuple[float, float]] = []
    for at, pair in enumerate(pairs):
        one, other = (_parts(entry.claim) for entry in pair)
        if one.keys() != other.keys() or "text" in one:
            agrees[at] = one == other
            continue
        for part in one:
            owners.append(at)
            numbers += one[part], other[part]
            bounds += (entry.rounding or (math.nan, math.nan) for entry in pair)
            # The text's first number tells the precision, which is no guide to a range's second.
            texts += (entry.claim.text if part == next(iter(one)) else "" for entry in pair)
    if owners:
        table: dict[Any, pd.Series[Any]] = {
            "x": pd.Series(numbers, dtype="float64"),
            "x_text": pd.Series(texts, dtype=object),
        }
        table["x_lo"], table["x_hi"] = map(pd.Series, np.array(bounds).T)
        differ = Quantity(table, list(table)).conflicts(Groups(np.arange(len(numbers)) // 2))
        agrees[np.array(owners)[differ]] = False
    return [pairs[at] for at in np.flatnonzero(agrees)]


def _parts(claim: Claim) -> dict[str, Any]:
    if isinstance(claim.value, str):
        return {"text": squeezed(claim.value).casefold()}
    if claim.value is not None:
        return {"value": claim.value}
    return {part: bound for part, bound in (("lo", claim.lo), ("hi", claim.hi)) if bound is not None}


def _gap(pair: Pair) -> float:
    one, other = (entry.claim.value for entry in pair)
    return abs(one - other) if isinstance(one, float) and isinstance(other, float) else 0


def _scores(
    groups: list[tuple[list[Entry], list[Entry]]], matched: set[Entry], fields: list[str], label: str
) -> pd.DataFrame:
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * 4)
    for group in groups:
        for side, entries in enumerate(group):
            for entry in entries:
                counts[entry.claim.field][2 * side] += 1
                counts[entry.claim.field][2 * side + 1] += entry in matched
    total = np.sum([counts[field] for field in fields if field != label or len(fields) == 1], axis=0)
    frame = pd.DataFrame(
        [*(counts[field] for field in fields), total],
        index=pd.Index([*fields, "all"], name="field"),
        columns=["labelled", "found", "extracted", "right"],
    )
    precision, recall = frame["right"] / frame["extracted"], frame["found"] / frame["labelled"]
    f1 = (2 * precision * recall / (precision + recall)).mask((precision == 0) | (recall == 0), 0)
    return pd.DataFrame({"precision": precision, "recall": recall, "f1": f1}).join(frame)


def _misses(wanted: list[Entry], got: list[Entry], matched: set[Entry]) -> Iterator[tuple[str, ...]]:
    missed = [entry for entry in wanted if entry not in matched]
    for entry in (entry for entry in got if entry not in matched):
        label = next((each for each in missed if _in_context(each, entry)), None)
        if label:
            missed.remove(label)
        elif wanted and not wanted[0].record_id:
            label = wanted[0]
        kind, expected = ("wrong", written(label.claim, unit=True)) if label else ("extra", "")
        yield (
            *(entry.record_id, entry.label, entry.claim.field, kind, expected),
            *(written(entry.claim, unit=True), entry.context, entry.claim.evidence),
        )
    for entry in missed:
        expected = written(entry.claim, unit=True)
        yield entry.record_id, entry.label, entry.claim.field, "missed", expected, "", entry.context, ""
