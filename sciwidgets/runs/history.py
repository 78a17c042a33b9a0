"""The runs that a workspace remembers: listed, and opened again without doing any work."""

from __future__ import annotations

import os
from collections.abc import Generator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from sciwidgets.errors import ConfigError, PipelineAborted, RunCancelled
from sciwidgets.runs.method import Method
from sciwidgets.runs.metrics import RunMetrics
from sciwidgets.runs.product import Product
from sciwidgets.runs.recorder import is_alive
from sciwidgets.runs.settings import Settings
from sciwidgets.runs.summary import summarize, tally
from sciwidgets.workspace import Outcome, Store
from sciwidgets.workspace.packing import unpack
from sciwidgets.workspace.runs import RunRow, run_outcomes, stored_runs

if TYPE_CHECKING:
    import pandas as pd

RUN_COLUMNS = ("run", "name", "started", "status", "papers", "failed", "rows", "model", "cost", "source")
_KILLED = "Its process ended before the run did."

WorkspaceLike = Store | str | os.PathLike[str]


class StoredRun(Product):
    """An earlier run as its workspace holds it. It has the tables of a `Run`, and reads no paper."""

    def __init__(self, store: Store, row: RunRow) -> None:
        self.workspace, self.number = store, row.number
        self.method = unpack(row.method, Method)
        self.settings = unpack(row.settings, Settings)
        metrics, self._cause = _ending(store, row)
        self._outcomes, changed = run_outcomes(store, row.run_id, self.method.job)
        # What has happened to its papers since, which the user should know before trusting the table.
        self.changes: list[str] = []
        if changed:
            self.changes.append(f"Papers done again since this run, and shown as they are now: {changed}.")
        if (forgotten := metrics.settled - len(self._outcomes)) > 0:
            self.changes.append(f"Papers forgotten since this run, whose rows are gone: {forgotten}.")
        rows = sum(outcome.rows for outcome in self._outcomes)
        self._metrics = replace(metrics, rows=rows, notes=(*metrics.notes, *self.changes))

    @property
    def metrics(self) -> RunMetrics:
        return self._metrics

    @property
    def done(self) -> bool:
        return self.metrics.outcome not in ("running", "stopping")

    def outcomes(self) -> list[Outcome]:
        return list(self._outcomes)

    def result(self, *, reviewed: bool = True) -> pd.DataFrame:
        """The finished table. Raises `PipelineAborted` if the run had not finished when it was opened."""
        if self.metrics.outcome != "completed":
            stopped = RunCancelled if self.metrics.outcome == "cancelled" else PipelineAborted
            raise stopped(
                f"Run {self.number} has not finished: {tally(self.metrics)}. Those rows are in .partial(), "
                "and running the job again does only what is missing.",
                self.metrics.counts,
            )
        return self._finished_table(reviewed)

    def summary(self) -> str:
        return summarize(self.metrics, self._outcomes, PipelineAborted(self._cause) if self._cause else None)

    def __await__(self) -> Generator[Any, None, pd.DataFrame]:
        yield from ()
        return self.result()


def open_run(run: str | int | None = None, workspace: WorkspaceLike = "sciwidgets.db") -> StoredRun:
    """The run of that number, the newest of that name, or the newest of all."""
    store = existing_store(workspace)
    rows = stored_runs(store)
    for row in reversed(rows):
        if run is None or str(run) in (row.name, str(row.number)):
            return StoredRun(store, row)
    if not rows:
        raise ConfigError(f"{store.path.name} holds no run yet.")
    names = ", ".join(dict.fromkeys(row.name for row in reversed(rows)))
    raise ConfigError(f"{store.path.name} holds no run {run!r}. Its runs are named: {names}.")


def list_runs(workspace: WorkspaceLike = "sciwidgets.db") -> pd.DataFrame:
    """A row a run, oldest first. `open_run` takes its number, which is the index, or its name."""
    import pandas as pd

    return pd.DataFrame(describe_runs(existing_store(workspace)), columns=list(RUN_COLUMNS)).set_index("run")


def describe_runs(store: Store) -> list[dict[str, Any]]:
    """The rows of `list_runs`."""
    return [dict(zip(RUN_COLUMNS, _described(store, row), strict=True)) for row in stored_runs(store)]


def existing_store(workspace: WorkspaceLike) -> Store:
    """Looking at a misspelt workspace must not create it."""
    if isinstance(workspace, Store):
        return workspace
    if isinstance(workspace, str | os.PathLike) and not Path(workspace).expanduser().exists():
        raise ConfigError(f"There is no workspace {workspace}. Name the file that the run used.")
    return Store(workspace)


def _described(store: Store, row: RunRow) -> tuple[Any, ...]:
    method = unpack(row.method, Method)
    metrics, cause = _ending(store, row)
    return (
        *(row.number, row.name, f"{datetime.fromisoformat(method.started).astimezone():%Y-%m-%d %H:%M}"),
        "interrupted" if cause == _KILLED else metrics.outcome,
        *(metrics.settled, metrics.failed + metrics.quarantined, metrics.rows),
        *(method.model or "built-in", metrics.usage.cost, method.source),
    )


def _ending(store: Store, row: RunRow) -> tuple[RunMetrics, str]:
    metrics = unpack(row.metrics, RunMetrics)
    if metrics.outcome in ("running", "stopping") and not is_alive(store, row.run_id):
        # It may have ended properly since its row was read.
        if (newer := next(each for each in stored_runs(store) if each.run_id == row.run_id)) != row:
            return _ending(store, newer)
        return replace(metrics, outcome="failed", seconds_left=None), _KILLED
    return metrics, row.cause
