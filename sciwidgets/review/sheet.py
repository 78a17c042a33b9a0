"""`Sheet`: one paper's outcome with the decisions on it applied."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from sciwidgets.extraction.fields import Field, label_field, table_columns
from sciwidgets.records import Claim, Rejection
from sciwidgets.review.anchors import Anchors, contradicts, nested
from sciwidgets.review.readings import BY_REVIEW, bare_claim, in_field, same_reading, written
from sciwidgets.review.rows import Row, Value
from sciwidgets.workspace import Findings, Outcome
from sciwidgets.workspace.reviews import Anchor, Decision


class Sheet:
    def __init__(
        self,
        outcome: Outcome,
        fields: Sequence[Field],
        log: Sequence[tuple[int, Decision]] = (),
        paper: tuple[str, ...] = (),
    ) -> None:
        """`log` is the paper's decisions with their times, and `paper` is as in `Decision`."""
        self.outcome = outcome
        self.fields = {field.name: field for field in fields}
        self.label_field = label.name if (label := label_field(fields)) else ""
        self.log = [entry for entry in log if entry[1].anchor.claim.field in (*self.fields, "")]
        self.rows: list[Row] = []
        # Those that count: neither replaced by a later one, nor made on a value that is gone.
        self.applied: set[Decision] = set()
        self.lapsed: list[Decision] = []
        for cells, claims in zip(outcome.findings.rows(), outcome.findings.claims(), strict=True):
            self._add_extracted(cells, claims)
        for rejection in outcome.findings.rejections() if outcome.rejections else ():
            self._add_dropped(rejection)
        if self.log:
            self._apply(paper)

    @cached_property
    def anchors(self) -> Anchors:
        return Anchors(self.rows)

    def rows_named(self, label: str) -> list[Row]:
        """By the name as extracted or as corrected, in any spelling."""
        return self._by_name.get(self.anchors.key(label), []) if label else self._by_name.get("", [])

    def changed(self) -> dict[Value, Decision]:
        """Undecided values that stand where a decision has lapsed."""
        found = ((value, each) for each in self.lapsed for value in self.anchors.successors(each.anchor))
        return {value: decision for value, decision in found if value.is_open and value.in_table}

    def reviewed(self, mark: str) -> Outcome:
        """The outcome as if the extractor had said what was decided."""
        fields = list(self.fields.values())
        entities = [entity for row in self.rows if (entity := row.entity(fields, mark)) is not None]
        rejections = [
            row.rejection or _rejection(value)
            for row in self.rows
            for value in row.values
            if (value.verdict != "restored" if row.rejection else value.verdict == "rejected")
        ]
        findings = Findings.of(entities, rejections)
        return replace(self.outcome, findings=findings, rows=len(entities), rejections=len(rejections))

    def _new_row(self, cells: dict[str, Any], label: str) -> Row:
        row = Row(self.outcome.record_id, len(self.rows), self.label_field, cells, [], label)
        self.rows.append(row)
        return row

    def _add_extracted(self, cells: dict[str, Any], claims: list[Claim]) -> None:
        label = str(cells.get(self.label_field) or "")
        row = self._new_row(cells, label)
        row.values = [Value(row, claim) for claim in claims if claim.field in self.fields]
        # A schema's choice has no place in the paper, and a user's own extractor may give none.
        claimed = {claim.field for claim in claims}
        for name, field in self.fields.items():
            if name not in claimed and cells.get(name) not in (None, "", []):
                row.values.append(Value(row, _unplaced(field, cells[name], label)))

    def _add_dropped(self, rejection: Rejection) -> None:
        row = self._new_row({"context": rejection.context}, rejection.label)
        row.rejection = rejection
        claims = (claim for claim in rejection.claims if claim.field == (rejection.field or self.label_field))
        claim = next(claims, None) or bare_claim(rejection.field, rejection.value, rejection.label)
        row.values = [Value(row, claim, "dropped")]

    def _apply(self, paper: tuple[str, ...]) -> None:
        latest: dict[Anchor, Decision] = {}
        for _, decision in self.log:
            # An addition is entered where it was first made, so that rows keep their order.
            if decision.anchor.origin == "extracted":
                latest.pop(decision.anchor, None)
            latest[decision.anchor] = decision
        extracted = [each for each in latest.values() if each.anchor.origin == "extracted"]
        for decision in extracted:
            self._decide(decision)
        for decision in (each for each in latest.values() if each.anchor.origin != "extracted"):
            if decision.anchor.origin == "dropped" and (dropped := self.anchors.find(decision.anchor)):
                dropped.decision = decision
                self.applied.add(decision)
            if decision.verdict != "rejected":
                self._enter(decision, set(decision.paper) & set(paper) != set())

    def _decide(self, decision: Decision) -> None:
        value = self.anchors.find(decision.anchor)
        if value is None:
            self.lapsed.append(decision)
            return
        if value.decision:
            self.applied.discard(value.decision)
        self.applied.add(decision)
        value.decision, value.correction = decision, None
        for given in decision.given:
            field = self.fields[value.field]
            given = (
                in_field(given, field if field.is_text else Field(field.name, unit=value.claim.unit)) or given
            )
            value.correction = replace(given, evidence=value.claim.evidence, place=value.claim.place)
        if value.is_name:
            value.row.label, value.row.rejected = str(value.shown.value), decision.verdict == "rejected"

    def _enter(self, decision: Decision, same_paper: bool) -> None:
        """Put added or restored values in their object's row, or else in one of their own."""
        known = (
            in_field(each, self.fields[each.field]) for each in decision.given if each.field in self.fields
        )
        claims = [claim for claim in known if claim]
        if not claims or not same_paper:
            self.lapsed.append(decision)
            return
        self.applied.add(decision)
        row = self._host(decision.anchor, claims) or self._own_row(decision, claims[0].label)
        for claim in claims:
            # The extractor may have found it since.
            if there := next((value for value in row.of(claim.field) if value.in_table), None):
                there.decision = there.decision or replace(decision, verdict="accepted")
            else:
                row.values.append(Value(row, claim, "added", decision))

    def _host(self, anchor: Anchor, claims: list[Claim]) -> Row | None:
        rows = [row for row in self.rows_named(claims[0].label) if not (row.rejection or row.rejected)]
        rows = [row for row in rows if not contradicts(anchor, row)]
        exact = [row for row in rows if row.context == anchor.context]
        known_row = [row for row in rows if set(anchor.siblings) & set(row.siblings(""))]
        rows = exact or [row for row in known_row if nested(row.context, anchor.context)]
        if len(rows) > 1:
            rows = [row for row in rows if row in known_row]
        there = ((claim, value) for row in rows for claim in claims for value in row.of(claim.field))
        fits = all(same_reading(claim, value.shown) for claim, value in there if value.in_table)
        return rows[0] if len(rows) == 1 and fits else None

    def _own_row(self, decision: Decision, label: str) -> Row:
        columns = table_columns(list(self.fields.values()))
        row = self._new_row(dict.fromkeys(columns) | {"context": decision.anchor.context}, label)
        if self.label_field:
            name = replace(bare_claim(self.label_field, label, label), extractor=BY_REVIEW)
            row.values.append(Value(row, name, "added", decision))
        self._by_name[self.anchors.key(label)].append(row)
        return row

    @cached_property
    def _by_name(self) -> dict[str, list[Row]]:
        rows: dict[str, list[Row]] = defaultdict(list)
        for row in self.rows:
            names = {row.label, *(value.claim.label for value in row.values)}
            for key in {self.anchors.key(name) for name in names}:
                rows[key].append(row)
        return rows


def _unplaced(field: Field, cell: Any, label: str) -> Claim:
    claim = bare_claim(field.name, str(cell), label)
    is_number = not field.is_text and isinstance(cell, int | float)
    return replace(claim, value=cell, unit=field.unit or "") if is_number else claim


def _rejection(value: Value) -> Rejection:
    assert value.decision
    reason = value.decision.note or "Rejected in review."
    text = value.claim.text or written(value.claim)
    return Rejection(rule=BY_REVIEW, reason=reason, field=value.field, value=text, label=value.row.label)
