"""A run's progress in words, for wherever there is no widget."""

from __future__ import annotations

import time

from sciwidgets.runs.metrics import RunMetrics

_LONGEST_PAUSE_SECONDS = 60


class ProgressLines:
    """Lines for a log. They come less often as a run goes on, and not at all while nothing moves."""

    def __init__(self) -> None:
        self._state: object = None
        self._pause = 1
        self._due = time.monotonic() + self._pause

    def next(self, metrics: RunMetrics) -> str | None:
        state = (metrics.settled, metrics.total, metrics.notes)
        if state == self._state or time.monotonic() < self._due or metrics.outcome != "running":
            return None
        self._state, self._pause = state, min(2 * self._pause, _LONGEST_PAUSE_SECONDS)
        self._due = time.monotonic() + self._pause
        # Until a paper is settled, a note tells what the run is waiting for.
        return ". ".join([progress_line(metrics), *(() if metrics.settled else metrics.notes[-1:])])


def progress_line(metrics: RunMetrics) -> str:
    total = "" if metrics.total is None else f" of {metrics.total:,}"
    parts = [f"{metrics.settled:,}{total} papers", found_so_far(metrics), time_left(metrics.seconds_left)]
    return ", ".join(filter(None, parts))


def found_so_far(metrics: RunMetrics) -> str:
    failed, cost = metrics.failed + metrics.quarantined, metrics.usage.cost
    parts = [
        f"{metrics.rows:,} {'row' if metrics.rows == 1 else 'rows'}",
        f"{metrics.rejections:,} rejected" if metrics.rejections else "",
        f"{failed:,} failed" if failed else "",
        dollars(cost) if cost else "",
    ]
    return ", ".join(filter(None, parts))


def dollars(cost: float) -> str:
    return f"${cost:.{2 if cost >= 0.1 else 4}f}"


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 90:
        return f"about {max(1, round(seconds))} s left"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"about {hours} h {minutes} min left" if hours else f"about {minutes} min left"
