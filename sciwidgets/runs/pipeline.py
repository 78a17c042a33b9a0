"""`AsyncETLPipeline`: a source, a filter, an extractor and exporters, run over a workspace."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import os
from collections.abc import AsyncIterator, Callable, Iterable
from typing import TYPE_CHECKING, Any

from filelock import Timeout

from sciwidgets.errors import (
    BudgetExceeded,
    ConfigError,
    PipelineAborted,
    RunCancelled,
    SciwidgetsError,
)
from sciwidgets.exporters import Exporter
from sciwidgets.extraction.entities import EntityExtractor
from sciwidgets.net.checks import check_amount, check_count
from sciwidgets.runs.delivery import Delivery, LedgerResults
from sciwidgets.runs.job import Job
from sciwidgets.runs.method import Method
from sciwidgets.runs.metrics import RunEvent, RunMetrics, RunOutcome
from sciwidgets.runs.recorder import RecordedLedger
from sciwidgets.runs.settings import Settings
from sciwidgets.runs.shards import Shard
from sciwidgets.runs.shutdown import ShutdownSignal
from sciwidgets.runs.summary import tally
from sciwidgets.runs.window import Window
from sciwidgets.sources import open_source
from sciwidgets.workspace import SqliteReplyCache, Store, open_store

if TYPE_CHECKING:
    from sciwidgets.runs.config import Config

logger = logging.getLogger("sciwidgets.runs")

MAX_CONCURRENCY = 1024
_LOCK_POLL_SECONDS = 0.05


class AsyncETLPipeline:
    """The engine behind `extract`. docs/runs.md lists its settings and what it guarantees."""

    def __init__(
        self,
        *,
        source: Any,
        extractor: EntityExtractor,
        relevance: Any = None,
        exporters: Iterable[Exporter] = (),
        workspace: Store | str | os.PathLike[str] = "sciwidgets.db",
        concurrency: int = 8,
        total_limit: int | None = None,
        max_attempts: int = 3,
        stall_timeout: float = 1800,
        grace: float = 5,
        shutdown: ShutdownSignal | None = None,
        on_event: Callable[[RunEvent], object] | None = None,
        processors: Any = None,
        sinks: Any = None,
        shard: Any = None,
        cluster: Any = None,
        name: str | None = None,
        settings: Settings | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        check_count("concurrency", concurrency)
        if concurrency > MAX_CONCURRENCY:
            raise ConfigError(f"concurrency can be at most {MAX_CONCURRENCY}, not {concurrency}.")
        check_count("max_attempts", max_attempts)
        if total_limit is not None:
            check_count("total_limit", total_limit)
        check_amount("stall_timeout", stall_timeout)
        check_amount("grace", grace, zero=True)
        _check_part("extractor", extractor, "extract")
        if relevance is not None:
            _check_part("relevance filter", relevance, "is_relevant")
        source = open_source(source)
        self.delivery = Delivery(processors, sinks)
        if shard is not None:
            shard = Shard.of(shard)
            workspace = shard.own_path(workspace)
        self._cluster = None
        if cluster is not None:
            from sciwidgets.runs.cluster import Cluster

            self._cluster = Cluster(cluster)
            concurrency = min(MAX_CONCURRENCY, concurrency + self._cluster.capacity)
        self.job = Job(
            workspace=(store := open_store(workspace)),
            source=source,
            extractor=extractor,
            relevance=relevance,
            exporters=tuple(exporters),
            concurrency=concurrency,
            total_limit=total_limit,
            max_attempts=max_attempts,
            stall_timeout=stall_timeout,
            grace=grace,
            shard=shard,
        )
        for client in self.job.clients:
            if getattr(client, "cache", False) is None:
                client.cache = SqliteReplyCache(store)  # type: ignore[attr-defined]
        self.shutdown = shutdown or ShutdownSignal()
        self._on_event = on_event
        self._notes = tuple(notes)
        self.ledger = RecordedLedger(self.job.clients, on_event)
        self.method = Method.of(self.job, name or "")
        self.settings = settings or Settings()

    @classmethod
    def from_config(cls, config: Config, **overrides: Any) -> AsyncETLPipeline:
        from sciwidgets.runs.assembly import assemble

        return cls(**assemble(**config.arguments()) | overrides)

    @property
    def metrics(self) -> RunMetrics:
        """Of the run in progress, or the last one."""
        return self.ledger.metrics

    async def run(self) -> RunMetrics:
        """Settle every paper, or raise `PipelineAborted`. Either way, what was done is kept."""
        ledger = self.ledger = RecordedLedger(self.job.clients, self._on_event)
        ledger.announce("started")
        # The history is closed after the ledger, so that it holds how the run ended.
        async with contextlib.AsyncExitStack() as history:
            history.callback(self.job.workspace.close)
            try:
                if self.method.name:
                    record = ledger.recorded(self.job.workspace, self.method, self.settings)
                    await history.enter_async_context(record)
                await self._settle_papers()
                if self.delivery:
                    await asyncio.to_thread(self._deliver)
            except Exception as cause:
                ledger.cause = _explained(cause)
                ledger.close(_outcome_of(cause))
                raise _aborted(cause, ledger.metrics) from cause
            except BaseException:
                ledger.close("cancelled")
                raise
            ledger.close("completed")
        logger.info("Run completed: %s", tally(ledger.metrics))
        return ledger.metrics

    def forget(self, record_ids: str | Iterable[str]) -> int:
        """Have the next run do these papers afresh, quarantined or not. See `Workspace.forget`."""
        return self.job.workspace.forget(record_ids)

    async def _settle_papers(self) -> None:
        async with contextlib.AsyncExitStack() as stack:
            await stack.enter_async_context(self._only_run_of_job())
            for part in (self.job.source, *self.job.clients):
                if hasattr(part, "aclose"):
                    stack.push_async_callback(part.aclose)
            for exporter in self.job.exporters:
                await exporter.open()
                stack.push_async_callback(exporter.aclose)
                stack.push_async_callback(exporter.flush)
            if self._cluster:
                await stack.enter_async_context(self._cluster.in_use())
            await Window(self.job, self.ledger, self.shutdown).run()

    def _deliver(self) -> None:
        self.delivery.deliver(LedgerResults(self.job.workspace, self.method, self.ledger).partial())

    @contextlib.asynccontextmanager
    async def _only_run_of_job(self) -> AsyncIterator[None]:
        """Two runs of one job would pay for the same papers, so the second waits and then reuses them."""
        lock = self.job.workspace.job_lock(self.job.fingerprint)
        waiting = "Waiting for another run of the same job on this workspace."
        while not lock.is_locked:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                if self.shutdown.requested:
                    raise RunCancelled("It was cancelled.") from None
                self.ledger.note(waiting)
                await asyncio.sleep(_LOCK_POLL_SECONDS)
        self.ledger.notes = list(self._notes)
        try:
            yield
        finally:
            lock.release()


def _check_part(role: str, part: object, method: str) -> None:
    if not hasattr(part, method) or not isinstance(getattr(part, "fingerprint", None), str):
        raise ConfigError(
            f"The {role} needs an async {method}() and a `fingerprint`: "
            "text that changes when its results would."
        )


def _outcome_of(cause: Exception) -> RunOutcome:
    if isinstance(cause, RunCancelled):
        return "cancelled"
    return "budget" if isinstance(cause, BudgetExceeded) else "failed"


def _explained(cause: Exception) -> str:
    return str(cause) if isinstance(cause, SciwidgetsError) else f"{type(cause).__name__}: {cause}"


def _aborted(cause: Exception, metrics: RunMetrics) -> PipelineAborted:
    message = (
        f"The run stopped. {_explained(cause).rstrip('.')}. So far: {tally(metrics)}. "
        "Those rows are in .partial(), and running again does only what is missing."
    )
    logger.info("%s", message)
    return (RunCancelled if isinstance(cause, RunCancelled) else PipelineAborted)(message, metrics.counts)
