"""The sliding window: each worker takes the next paper the moment it is free, until told to stop."""

from __future__ import annotations

import asyncio
import contextlib
import math
import time
from collections.abc import Coroutine
from typing import Any

from sciwidgets.errors import BudgetExceeded, RunCancelled, ServiceError
from sciwidgets.records import Record
from sciwidgets.runs.cores import Cores
from sciwidgets.runs.job import Job
from sciwidgets.runs.ledger import Ledger
from sciwidgets.runs.settler import Settler
from sciwidgets.runs.shutdown import ShutdownSignal
from sciwidgets.sources import Intake
from sciwidgets.workspace import Shelf

# Listing runs this far ahead of the workers, so that they never wait for a page.
_LOOKAHEAD = 400
_TICK_SECONDS = 1.0


class Window:
    def __init__(self, job: Job, ledger: Ledger, shutdown: ShutdownSignal) -> None:
        self._job = job
        self._ledger = ledger
        self._shutdown = shutdown
        self._intake = Intake(job.source, Shelf(job.workspace), job.total_limit, self._listed)
        self._settler = Settler(job, ledger, self._intake)
        self._queue: asyncio.Queue[tuple[int, Record] | None] = asyncio.Queue(_LOOKAHEAD)
        self._changed = asyncio.Event()
        self._workers: list[asyncio.Task[None]] = []
        self._busy = 0
        self._cause: BaseException | None = None
        self._listing_error: Exception | None = None
        self._deadline = math.inf

    async def run(self) -> None:
        """Returns when every paper is settled, or raises the cause once the work in flight is over."""
        loop = asyncio.get_running_loop()
        async with Cores(self._widen).in_use():
            lister = self._spawn(self._list())
            self._add_workers(self._job.concurrency)
            try:
                with self._shutdown.listening(lambda: loop.call_soon_threadsafe(self._changed.set)):
                    await self._supervise()
            finally:
                for task in (lister, *self._workers):
                    task.cancel()
                await asyncio.wait([lister, *self._workers])
                await self._settler.blame.aclose()
        if cause := self._cause or self._listing_error:
            raise cause
        self._settler.close()

    def _add_workers(self, count: int) -> None:
        self._workers += [self._spawn(self._work()) for _ in range(count)]

    def _widen(self) -> None:
        """Papers that wait for a processor should leave no request unsent, if the clients bound those."""
        bounds = [getattr(client, "max_concurrency", math.inf) for client in self._job.clients]
        if 0 < sum(bounds) <= self._job.concurrency:
            self._add_workers(self._job.concurrency // 2)

    async def _supervise(self) -> None:
        progress, progressed_at, flushed_at = self._progress(), time.monotonic(), time.monotonic()
        while not all(worker.done() for worker in self._workers):
            now = time.monotonic()
            if self._shutdown.requested:
                self._stop(RunCancelled("It was cancelled."), 0 if self._shutdown.requests > 1 else None)
            if progress != self._progress():
                progress, progressed_at = self._progress(), now
            elif now - progressed_at > self._job.stall_timeout:
                self._stop(ServiceError(f"It stalled: nothing moved for {self._job.stall_timeout:g} s."), 0)
            if self._cause and (not self._busy or time.monotonic() >= self._deadline):
                return
            try:
                if now - flushed_at >= _TICK_SECONDS:
                    flushed_at = now
                    for exporter in self._job.exporters:
                        await exporter.flush()
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(
                        min(_TICK_SECONDS, self._job.stall_timeout, self._deadline - now)
                    ):
                        await self._changed.wait()
            except asyncio.CancelledError as cancelled:
                # Ctrl-C under asyncio.run and a kernel interrupt both arrive like this.
                again = isinstance(self._cause, asyncio.CancelledError)
                self._stop(cancelled, 0 if again else None)
                self._cause = cancelled
            except Exception as error:
                self._stop(error)
            self._changed.clear()

    def _progress(self) -> tuple[int, int]:
        return len(self._ledger), sum(client.usage.calls for client in self._job.clients)

    def _stop(self, cause: BaseException, grace: float | None = None) -> None:
        """Start no more papers, and give those in flight `grace` seconds (by default the job's)."""
        self._cause = self._cause or cause
        self._ledger.state = "stopping"
        self._deadline = min(self._deadline, time.monotonic() + (self._job.grace if grace is None else grace))

    async def _list(self) -> None:
        try:
            shard, count = self._job.shard, 0
            async with contextlib.aclosing(self._intake.records()) as records:
                async for position, record in records:
                    if shard is None or shard.holds(record):
                        count += 1
                        await self._queue.put((position, record))
            self._ledger.total = count
        except Exception as error:
            # The papers listed so far are still worth settling.
            self._listing_error = error
        await self._queue.put(None)

    def _listed(self, note: str | None) -> None:
        total, shard = self._intake.total, self._job.shard
        self._ledger.total = math.ceil(total / shard.total) if total and shard else total
        self._ledger.truncated = self._intake.truncated
        if note:
            self._ledger.note(note)
        else:
            self._ledger.announce("listed")

    async def _work(self) -> None:
        while item := await self._queue.get():
            if self._shutdown.requested:
                self._stop(RunCancelled("It was cancelled."))
            if self._cause:
                return
            self._busy += 1
            try:
                await self._settler.settle(item[1], item[0])
            except Exception as error:
                # Nobody is waiting on a spent budget, so every call already paid for may finish.
                self._stop(error, math.inf if isinstance(error, BudgetExceeded) else None)
            finally:
                self._busy -= 1
            if self._cause:
                return
        # The end of the listing, for the next worker.
        self._queue.put_nowait(None)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        task.add_done_callback(lambda _: self._changed.set())
        return task
