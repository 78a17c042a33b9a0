"""A run in plain words. No timings, so that the same run always reads the same."""

from __future__ import annotations

from collections.abc import Sequence

from sciwidgets.runs.metrics import RunMetrics
from sciwidgets.workspace import Outcome

_HEADLINES = {
    "running": "Running",
    "stopping": "Stopping",
    "completed": "Finished",
    "cancelled": "Cancelled",
    "budget": "Stopped at the budget",
    "failed": "Failed",
}
_PAPERS_NAMED = 8
_REASON_LENGTH = 240


def tally(metrics: RunMetrics) -> str:
    total = metrics.settled if metrics.total is None else metrics.total
    others = ("irrelevant", "duplicate", "failed", "quarantined")
    return ", ".join(
        [
            f"{metrics.done} of {_counted(total, 'paper')} done",
            *(f"{count} {status}" for status in others if (count := getattr(metrics, status))),
            _counted(metrics.rows, "row"),
            _counted(metrics.rejections, "rejection"),
        ]
    )


def summarize(metrics: RunMetrics, outcomes: Sequence[Outcome], cause: BaseException | None) -> str:
    lines = [f"{_HEADLINES[metrics.outcome]}: {tally(metrics)}."]
    if cause and metrics.outcome != "cancelled":
        lines.append(str(cause))
    if (usage := metrics.usage).calls:
        cost = "" if usage.cost is None else f", ${usage.cost:.4f}"
        lines.append(f"{_counted(usage.calls, 'model call')}, {usage.tokens:,} tokens{cost}.")
    lines += metrics.notes
    if abstracts := sum(outcome.text_used == "abstract" for outcome in outcomes):
        lines.append(f"{_counted(abstracts, 'paper')} read from the abstract only.")
    if retracted := sum(outcome.about.retracted and outcome.status == "done" for outcome in outcomes):
        lines.append(f"{_counted(retracted, 'paper')} retracted: those rows are marked, and never Confirmed.")
    if metrics.done and not metrics.rows:
        lines.append(
            "No values were found. Add the papers' own words for a field with |, as in radius|R_e[kpc]."
        )
    remarkable = [outcome for outcome in outcomes if outcome.reason and outcome.status != "irrelevant"]
    remarkable.sort(
        key=lambda each: (each.status not in ("failed", "quarantined"), each.text_used == "abstract")
    )
    lines += (_remark(outcome) for outcome in remarkable[:_PAPERS_NAMED])
    if len(remarkable) > _PAPERS_NAMED:
        lines.append(f"{len(remarkable) - _PAPERS_NAMED} more remarks are in .papers().")
    return "\n".join(lines)


def _remark(outcome: Outcome) -> str:
    reason = (
        outcome.reason if len(outcome.reason) <= _REASON_LENGTH else outcome.reason[:_REASON_LENGTH] + "…"
    )
    return f"{outcome.record_id} ({outcome.status}): {reason}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
