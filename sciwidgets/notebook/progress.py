"""What the widget shows of a run, as plain text and numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sciwidgets.quantities import Measurement
from sciwidgets.runs.progress import dollars, time_left

if TYPE_CHECKING:
    from sciwidgets.extraction.fields import Field
    from sciwidgets.runs.metrics import RunMetrics
    from sciwidgets.runs.run import Run

_LATEST_ROWS = 5
_FIELDS_SHOWN = 6
_CELL_CHARACTERS = 80


def progress(name: str, run: Run) -> dict[str, Any]:
    """The `Progress` of widget.js."""
    metrics, fields = run.metrics, run.fields[:_FIELDS_SHOWN]
    return {
        "name": name,
        "settled": metrics.settled,
        "total": metrics.total,
        "stopping": metrics.outcome != "running",
        "time_left": time_left(metrics.seconds_left),
        "counts": _counts(metrics),
        "notes": list(metrics.notes),
        "columns": [*(_heading(field) for field in fields), "paper"],
        "numeric": [*(not field.is_text for field in fields), False],
        "rows": [_row(fields, row) for row in run.latest(_LATEST_ROWS)],
    }


def _counts(metrics: RunMetrics) -> list[dict[str, Any]]:
    def count(number: int, noun: str, alarm: bool = False) -> dict[str, Any]:
        label = noun if number == 1 else f"{noun}s"
        return {"value": f"{number:,}", "label": label, "alarm": alarm and number > 0}

    counts = [
        count(metrics.rows, "row"),
        count(metrics.rejections, "rejection"),
        count(metrics.failed + metrics.quarantined, "failure", alarm=True),
    ]
    if metrics.usage.tokens:
        counts.append(count(metrics.usage.tokens, "token"))
    if cost := metrics.usage.cost:
        counts.append({"value": dollars(cost), "label": "spent", "alarm": False})
    return counts


def _heading(field: Field) -> str:
    return f"{field.name} [{field.unit}]" if field.unit else field.name


def _row(fields: tuple[Field, ...], row: dict[str, Any]) -> list[str]:
    cells = [*(_cell(field, row) for field in fields), str(row["record_id"])]
    return [cell if len(cell) <= _CELL_CHARACTERS else f"{cell[:_CELL_CHARACTERS]}…" for cell in cells]


def _cell(field: Field, row: dict[str, Any]) -> str:
    value, lo, hi = (row.get(field.name + suffix) for suffix in ("", "_lo", "_hi"))
    if field.is_text:
        return "" if value is None else str(value)
    return Measurement(value=value, lo=lo, hi=hi).brief
