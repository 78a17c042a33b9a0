"""The outcomes of one run so far. The run writes them while other threads read them."""

from __future__ import annotations

import logging
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import Any

from sciwidgets.llm import LLMClient
from sciwidgets.records import Usage
from sciwidgets.runs.metrics import EventKind, RunEvent, RunMetrics, RunOutcome
from sciwidgets.workspace import Outcome

logger = logging.getLogger("sciwidgets.runs")

_RECENT_PAPERS = 50


class Ledger:
    def __init__(self, clients: Sequence[LLMClient], on_event: Callable[[RunEvent], object] | None) -> None:
        self.total: int | None = None
        self.truncated = False
        self.state: RunOutcome = "running"
        self.notes: list[str] = []
        self._clients = clients
        self._on_event = on_event
        self._lock = threading.Lock()
        self._outcomes: dict[str, tuple[int, Outcome, bool]] = {}
        self._counts: Counter[str] = Counter()
        self._recent: deque[str] = deque(maxlen=_RECENT_PAPERS)
        self._used_before = _combined_usage(clients)
        self._started = time.monotonic()
        self._final: RunMetrics | None = None

    def enter(self, position: int, outcome: Outcome, *, reused: bool = False) -> None:
        """Add a paper's outcome, or replace it if the paper turned out to be a second copy."""
        with self._lock:
            if earlier := self._outcomes.get(outcome.record_id):
                self._count(*earlier[1:], -1)
            self._outcomes[outcome.record_id] = (position, outcome, reused)
            self._count(outcome, reused, 1)
            if outcome.rows:
                self._recent.append(outcome.record_id)
        self.announce(outcome.status, outcome.record_id)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
            logger.info("%s", text)

    def announce(self, kind: EventKind, record_id: str | None = None) -> None:
        if self._on_event:
            try:
                self._on_event(RunEvent(kind, record_id, self.metrics))
            except Exception:
                logger.exception("The on_event callback failed; the run goes on.")

    def close(self, state: RunOutcome) -> None:
        self.state = state
        self._final = self.metrics
        self.announce("finished")

    def __contains__(self, record_id: str) -> bool:
        return record_id in self._outcomes

    def __getitem__(self, record_id: str) -> Outcome:
        return self._outcomes[record_id][1]

    def __len__(self) -> int:
        return len(self._outcomes)

    def outcomes(self) -> list[Outcome]:
        """In the order of the source, whatever the order in which the papers were settled."""
        with self._lock:
            entries = list(self._outcomes.values())
        return [outcome for _, outcome, _ in sorted(entries, key=lambda entry: entry[0])]

    def latest(self, count: int) -> list[dict[str, Any]]:
        with self._lock:
            recent = [self._outcomes[record_id][1] for record_id in self._recent]
        rows: list[dict[str, Any]] = []
        while recent and len(rows) < count:
            outcome = recent.pop()
            last = outcome.findings.rows()[len(rows) - count :]
            rows[:0] = ({"record_id": outcome.record_id, **row} for row in last)
        return rows

    @property
    def metrics(self) -> RunMetrics:
        if self._final:
            return self._final
        with self._lock:
            counts: dict[str, Any] = dict(self._counts)
            settled = len(self._outcomes)
        seconds = time.monotonic() - self._started
        # Reused papers take no time, so they say nothing of the pace.
        worked = settled - counts.get("reused", 0)
        known = worked and self.total is not None and self.state == "running"
        return RunMetrics(
            outcome=self.state,
            total=self.total,
            seconds=seconds,
            seconds_left=max((self.total or 0) - settled, 0) * seconds / worked if known else None,
            usage=_combined_usage(self._clients, minus=self._used_before),
            truncated=self.truncated,
            notes=tuple(self.notes),
            **counts,
        )

    def _count(self, outcome: Outcome, reused: bool, sign: int) -> None:
        self._counts[outcome.status] += sign
        self._counts["reused"] += sign * reused
        self._counts["rows"] += sign * outcome.rows
        self._counts["rejections"] += sign * outcome.rejections


def _combined_usage(clients: Sequence[LLMClient], minus: Usage | None = None) -> Usage:
    total = Usage()
    for usage, sign in [*((client.usage, 1) for client in clients), (minus or Usage(), -1)]:
        total.calls += sign * usage.calls
        total.cached_calls += sign * usage.cached_calls
        total.prompt_tokens += sign * usage.prompt_tokens
        total.completion_tokens += sign * usage.completion_tokens
        if usage.cost is not None:
            total.cost = (total.cost or 0) + sign * usage.cost
    return total
