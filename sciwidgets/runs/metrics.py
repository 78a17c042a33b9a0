"""How far a run has come, and the events that tell of it."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct, field

from sciwidgets.records import Status, Usage

RunOutcome = Literal["running", "stopping", "completed", "cancelled", "budget", "failed"]
EventKind = Literal["started", "listed", "finished"] | Status


class RunMetrics(Struct, frozen=True, kw_only=True):
    """A snapshot. `total` is None while the number of papers is unknown."""

    outcome: RunOutcome = "running"
    total: int | None = None
    done: int = 0
    irrelevant: int = 0
    duplicate: int = 0
    failed: int = 0
    quarantined: int = 0
    # How many of the papers above were taken from the workspace without any work.
    reused: int = 0
    rows: int = 0
    rejections: int = 0
    seconds: float = 0.0
    seconds_left: float | None = None
    usage: Usage = field(default_factory=Usage)
    # True when a source left out papers that match, as at a service's cap.
    truncated: bool = False
    notes: tuple[str, ...] = ()

    @property
    def settled(self) -> int:
        return self.done + self.irrelevant + self.duplicate + self.failed + self.quarantined

    @property
    def counts(self) -> dict[str, int]:
        names = ("done", "irrelevant", "duplicate", "failed", "quarantined", "rows", "rejections")
        counts = {name: getattr(self, name) for name in names}
        return counts if self.total is None else counts | {"remaining": self.total - self.settled}


class RunEvent(Struct, frozen=True):
    """`kind` is a step of the run, or the status with which the paper `record_id` was settled."""

    kind: EventKind
    record_id: str | None
    metrics: RunMetrics
