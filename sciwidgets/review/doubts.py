"""Which values are most likely wrong, and why."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sciwidgets.processors.cells import Floats, Indexes
from sciwidgets.processors.groups import Groups
from sciwidgets.processors.labels import object_codes
from sciwidgets.processors.quantity import Quantity
from sciwidgets.review.bulk import in_bulk
from sciwidgets.review.readings import written, written_numbers
from sciwidgets.review.rows import Value
from sciwidgets.review.sheet import Sheet

# Most urgent first.
KINDS = ("changed", "unit slip", "conflict", "unlinked", "outlier", "rejection")
_RANKS = {kind: rank for rank, kind in enumerate(KINDS)}

# The modified z-score of Iglewicz and Hoaglin, with their threshold.
_MAD_TO_SIGMA, _OUTLYING = 1.4826, 3.5
_FEWEST_FOR_OUTLIERS = 8
# How far, in powers of ten, a ratio may be from 1,000 and still look like a slip.
_SLIP_WIDTH = 0.2
_MOST_RIVALS = 30


class Doubts:
    """Of the values as the table holds them now. `kinds` has the doubtful ones, most urgent first."""

    @in_bulk()
    def __init__(self, sheets: Mapping[str, Sheet]) -> None:
        self._reasons: dict[Value, str] = {}
        self._groups: dict[Value, list[Value]] = {}
        self._typical: dict[str, float] = {}
        found: list[tuple[Value, str]] = []
        by_field: dict[str, list[tuple[int, Value]]] = defaultdict(list)
        rows = [row for sheet in sheets.values() for row in sheet.rows if not row.rejected]
        for at, row in enumerate(rows):
            for value in row.values:
                if row.rejection:
                    found.append((value, "rejection"))
                    continue
                claim = value.claim
                if not claim.linked:
                    found.append((value, "unlinked"))
                comparable = claim.field != row.label_field and not row.holds_list(claim.field)
                if comparable and (value.decision is None or value.in_table):
                    by_field[claim.field].append((at, value))
        names = pd.DataFrame({"name": [row.label for row in rows], "paper": [row.record_id for row in rows]})
        objects, papers = object_codes(names["name"], names["paper"]), pd.factorize(names["paper"])[0]
        contexts = pd.factorize(np.array([row.context for row in rows], dtype=object))[0]
        for field, entries in by_field.items():
            at_rows = np.array([at for at, _ in entries])
            groups = _comparable(objects[at_rows], papers[at_rows], contexts[at_rows])
            found += self._of_field(field, [value for _, value in entries], groups)
        for sheet in sheets.values():
            for value, decision in sheet.changed().items():
                was = decision.anchor.claim
                to = "".join(f" to {written(claim, unit=True)}" for claim in decision.given)
                self._reasons[value] = (
                    f"You {decision.verdict} {written(was, unit=True)} ({was.label}){to}. "
                    "It has been extracted differently since, so that decision no longer applies."
                )
                found.append((value, "changed"))
        self.kinds: dict[Value, str] = {}
        for value, kind in sorted(found, key=lambda each: _RANKS[each[1]]):
            self.kinds.setdefault(value, kind)

    def reason(self, value: Value) -> str:
        kind, row = self.kinds.get(value), value.row
        if value in self._reasons:
            return self._reasons[value]
        if row.rejection:
            return row.rejection.reason
        if kind == "unlinked":
            return f"No row, sentence or paragraph ties this value to {row.label or 'its object'}."
        if value in self._groups:
            rival = self.rivals(value)[0]
            if kind == "unit slip":
                return f"{_factor(_size(value) / _size(rival))} than {rival!r}: one may be in another unit."
            return f"Disagrees with {rival!r}."
        if kind:
            typical = self._typical[value.field]
            slip = ", as if it were in another unit" if kind == "unit slip" else ""
            usual = f"{written_numbers(float(f'{typical:.2g}'))} {value.shown.unit}".strip()
            return f"Far from the other values of {value.field}, whose median is {usual}{slip}."
        return ""

    def rivals(self, value: Value) -> list[Value]:
        """The other values for the same object and field, if any disagree. The farthest comes first."""
        others = [other for other in self._groups.get(value, ())[:_MOST_RIVALS] if other is not value]
        if isinstance(value.shown.value, str):
            return sorted(others, key=lambda other: other.shown.value == value.shown.value)
        return sorted(others, key=lambda other: -_distance(value, other))

    def _of_field(self, field: str, values: list[Value], groups: Groups) -> Iterator[tuple[Value, str]]:
        claims = [value.correction or value.claim for value in values]
        numbers = [claim.value for claim in claims]
        if str in set(map(type, numbers)):
            spellings = np.array([str(claim.value).casefold() for claim in claims], dtype=object)
            disputed = groups.differ(pd.factorize(spellings)[0], np.ones(len(claims), dtype=np.bool_))
            sizes = np.full(len(claims), np.nan)
        else:
            table: dict[Any, pd.Series[Any]] = {
                "x": pd.Series(numbers, dtype="float64"),
                "x_lo": pd.Series([claim.lo for claim in claims], dtype="float64"),
                "x_hi": pd.Series([claim.hi for claim in claims], dtype="float64"),
                "x_text": pd.Series([claim.text for claim in claims], dtype=object),
            }
            disputed, sizes = Quantity(table, list(table)).conflicts(groups), table["x"].to_numpy()
        members: dict[int, list[Value]] = defaultdict(list)
        in_dispute = np.flatnonzero(disputed[groups.of_row])
        for at, group in zip(in_dispute.tolist(), groups.of_row[in_dispute].tolist(), strict=True):
            members[group].append(values[at])
        slipped = _slipped(sizes, groups)
        for group, rivals in members.items():
            kind = "unit slip" if slipped[group] else "conflict"
            for value in rivals:
                self._groups[value] = rivals
                yield value, kind
        for at, kind in self._outliers(field, sizes):
            if values[at] not in self._groups:
                yield values[at], kind

    def _outliers(self, field: str, sizes: Floats) -> Iterator[tuple[int, str]]:
        """Farthest first. Positive quantities are compared by their logarithms."""
        known = np.flatnonzero(np.isfinite(sizes) & (sizes != 0))
        if len(known) < _FEWEST_FOR_OUTLIERS:
            return
        self._typical[field] = float(np.median(sizes[known]))
        positive = bool((sizes[known] > 0).all())
        scaled = np.log10(sizes[known]) if positive else sizes[known]
        away = np.abs(scaled - np.median(scaled))
        # Where most values are equal, the median deviation is zero.
        sigma = _MAD_TO_SIGMA * np.median(away) or np.mean(away)
        far = np.flatnonzero(away > _OUTLYING * sigma)
        for at in far[np.argsort(-away[far], kind="stable")].tolist():
            slip = positive and away[at] > 2 and _from_thousands(away[at]) < 2 * sigma + _SLIP_WIDTH
            yield int(known[at]), "unit slip" if slip else "outlier"


def _comparable(objects: Indexes, papers: Indexes, contexts: Indexes) -> Groups:
    """Values of one object. Where one paper gives it under several contexts, each stays apart."""
    in_paper = Groups(Groups(objects).of_row * len(papers) + pd.factorize(papers)[0])
    several = in_paper.differ(contexts, np.ones(len(contexts), dtype=np.bool_))[in_paper.of_row]
    return Groups(Groups(objects).of_row * (contexts.max() + 2) + np.where(several, contexts + 1, 0))


def _slipped(sizes: Floats, groups: Groups) -> Any:
    """Whether a group's extremes are a factor of about 1,000 (or 1,000,000) apart."""
    with np.errstate(all="ignore"):
        powers = pd.Series(np.log10(np.abs(sizes))).groupby(groups.of_row)
        span = (powers.max() - powers.min()).to_numpy()
        return (span > 2) & (_from_thousands(span) < _SLIP_WIDTH)


def _from_thousands(powers: Any) -> Any:
    return np.abs(powers - 3 * np.round(powers / 3))


def _size(value: Value) -> float:
    claim = value.shown
    return (
        next((float(each) for each in (claim.value, claim.lo, claim.hi) if each is not None), 0) or math.nan
    )


def _distance(value: Value, other: Value) -> float:
    ratio = abs(_size(value) / _size(other))
    return abs(math.log(ratio)) if ratio > 0 else 0


def _factor(ratio: float) -> str:
    ratio = abs(ratio)
    return f"{float(f'{max(ratio, 1 / ratio):.2g}'):,.0f} times {'larger' if ratio > 1 else 'smaller'}"
