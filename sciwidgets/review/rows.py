"""A paper's rows and values, each with what the extractor said and what has been decided since."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sciwidgets.extraction.fields import Field
from sciwidgets.records import Claim, Entity, Rejection
from sciwidgets.review.readings import squeezed, written
from sciwidgets.workspace.reviews import Decision, Origin

_MARKS = ("cited", "retracted")
_SWITCHES = {"true": True, "yes": True, "false": False, "no": False}

# A value's paper, row and field, and which of the cell's values it is. It outlasts a decision.
Spot = tuple[str, int, str, int]


class Value(Struct, eq=False):
    row: Row
    # As extracted, or as added. A rejection's holds only its text.
    claim: Claim
    origin: Origin = "extracted"
    decision: Decision | None = None
    correction: Claim | None = None

    @property
    def field(self) -> str:
        return self.claim.field

    @property
    def spot(self) -> Spot:
        return self.row.record_id, self.row.position, self.field, self.row.of(self.field).index(self)

    @property
    def shown(self) -> Claim:
        return self.correction or self.claim

    @property
    def verdict(self) -> str:
        return self.decision.verdict if self.decision else ""

    @property
    def is_name(self) -> bool:
        return self.claim.field == self.row.label_field and self.origin != "dropped"

    @property
    def is_open(self) -> bool:
        """Undecided, and not in a row that was rejected whole."""
        return self.decision is None and not self.row.rejected

    @property
    def in_table(self) -> bool:
        return self.origin != "dropped" and self.verdict != "rejected" and not self.row.rejected

    def __repr__(self) -> str:
        context = f" ({self.row.context})" if self.row.context else ""
        return f"{written(self.shown, unit=True)}{context} in {self.row.record_id}"


class Row(Struct, eq=False):
    record_id: str
    # Among the paper's extracted rows, then its rejections, then the rows that were added.
    position: int
    label_field: str
    cells: dict[str, Any]
    values: list[Value]
    # After any correction.
    label: str = ""
    rejected: bool = False
    # What this row stands for, if it is not in the table.
    rejection: Rejection | None = None

    @property
    def context(self) -> str:
        context = self.cells.get("context")
        return unmarked(str(context)) if context else ""

    @property
    def marked_context(self) -> str:
        """As the table has it: a value that was decided on is no longer called unlinked."""
        undecided = {value.field for value in self.values if not value.decision}
        settled = {f"unlinked {value.field}" for value in self.values if value.field not in undecided}
        return "; ".join(
            part for part in str(self.cells.get("context") or "").split("; ") if part not in settled
        )

    @property
    def in_table(self) -> bool:
        """False too once a row has lost all its values but the name."""
        others = [value.in_table for value in self.values if not value.is_name]
        return not self.rejected and (any(others) or not others)

    @property
    def name(self) -> Value | None:
        return next((value for value in self.values if value.is_name), None)

    def of(self, field: str) -> list[Value]:
        return [value for value in self.values if value.claim.field == field]

    def holds_list(self, field: str) -> bool:
        return isinstance(self.cells.get(field), list)

    def siblings(self, field: str) -> tuple[tuple[str, str], ...]:
        """What the extractor found in the row's other fields."""
        claims = self.rejection.claims if self.rejection else self._extracted()
        return tuple(
            (claim.field, squeezed(claim.text))
            for claim in claims
            if claim.field not in (field, self.label_field)
        )

    def entity(self, fields: Sequence[Field], mark: str) -> Entity | None:
        """The row as decided, with the decisions listed under `mark`; None if nothing is left of it."""
        if not self.in_table:
            return None
        cells, verdicts = dict(self.cells), {}
        for field in fields:
            values = self.of(field.name)
            if decided := [value for value in values if value.decision]:
                kept = [value for value in values if value.in_table]
                verdicts[field.name] = next((value for value in decided if value in kept), decided[0]).verdict
                if any(value.verdict != "accepted" for value in decided):
                    _fill(cells, field, [value.shown for value in kept])
        if cells.get("context"):
            cells["context"] = self.marked_context
        cells[mark] = "; ".join(
            f"{name}: {verdict}"
            for name, verdict in verdicts.items()
            if name != self.label_field or verdict not in ("added", "restored")
        )
        claims = (
            replace(value.shown, label=self.label, linked=value.shown.linked or bool(value.decision))
            for value in self.values
            if value.in_table and (value.decision or value.claim.evidence)
        )
        return Entity(cells, claims)

    def _extracted(self) -> list[Claim]:
        return [value.claim for value in self.values if value.origin == "extracted"]


def unmarked(context: str) -> str:
    """Without the marks, which say nothing of which value this is."""
    parts = context.split("; ")
    return "; ".join(part for part in parts if part not in _MARKS and not part.startswith("unlinked "))


def _fill(cells: dict[str, Any], field: Field, claims: list[Claim]) -> None:
    before = cells.get(field.name)
    if isinstance(before, list):
        cells[field.name] = [claim.value for claim in claims]
        return
    claim = claims[0] if claims else None
    parts = (claim.value, claim.lo, claim.hi, claim.text) if claim else (None,) * 4
    cells.update(
        (column, part) for column, part in zip(field.columns, parts, strict=False) if column in cells
    )
    is_switch = isinstance(before, bool) or (before is None and parts[0] in ("True", "False"))
    cells[field.name] = _SWITCHES.get(str(parts[0]).casefold(), parts[0]) if is_switch else parts[0]
