"""`Run`: a pipeline at work on a background thread, and its results as frames."""

from __future__ import annotations

import asyncio
import atexit
import contextlib
import contextvars
import importlib
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING, Any

from sciwidgets.runs.metrics import RunMetrics
from sciwidgets.runs.pipeline import AsyncETLPipeline
from sciwidgets.runs.product import Product
from sciwidgets.runs.summary import summarize
from sciwidgets.workspace import Outcome

if TYPE_CHECKING:
    import pandas as pd

_EXIT_SECONDS = 10


class Run(Product):
    """Starts `pipeline` at once, or when the run `after` has ended."""

    def __init__(self, pipeline: AsyncETLPipeline, *, after: Run | None = None) -> None:
        self._pipeline = pipeline
        self.workspace = pipeline.job.workspace
        self.method, self.settings = pipeline.method, pipeline.settings
        self._ended: Future[RunMetrics] = Future()
        self._ended.set_running_or_notify_cancel()
        # The context carries the notebook cell, so that what the run logs lands under it.
        arguments = (self._drive, after and after._ended)
        thread = threading.Thread(target=contextvars.copy_context().run, args=arguments, daemon=True)
        atexit.register(self._abandon)
        thread.start()

    def result(self, timeout: float | None = None, *, reviewed: bool = True) -> pd.DataFrame:
        """Wait for the finished table. Ctrl-C cancels the run; a `TimeoutError` leaves it running."""
        with self._cancelling_on_interrupt():
            # Imported now, while there is only waiting to do.
            importlib.import_module("sciwidgets.workspace.frames")
        self.finished(timeout)
        return self._finished_table(reviewed)

    def cleaned(self) -> pd.DataFrame:
        """`result()` after the job's processors: the table that its sinks were given."""
        self.finished()
        return self._pipeline.delivery.clean(self.partial())

    def finished(self, timeout: float | None = None) -> RunMetrics:
        """Like `result()`, but returns the final metrics."""
        with self._cancelling_on_interrupt():
            return self._ended.result(timeout)

    def __await__(self) -> Generator[Any, None, pd.DataFrame]:
        return self._awaited().__await__()

    def wait(self, timeout: float | None = None) -> bool:
        """Wait for the run to end, however it ends. Returns whether it has."""
        with self._cancelling_on_interrupt():
            return bool(wait([self._ended], timeout).done)

    def outcomes(self) -> list[Outcome]:
        return self._pipeline.ledger.outcomes()

    def latest(self, count: int = 5) -> list[dict[str, Any]]:
        """The newest rows, oldest first."""
        return self._pipeline.ledger.latest(count)

    def summary(self) -> str:
        return summarize(self.metrics, self._pipeline.ledger.outcomes(), self.error and self.error.__cause__)

    def cancel(self) -> None:
        """Stop, giving the papers in flight a few seconds to finish. A second call does not wait for them."""
        if not self.done:
            self._pipeline.shutdown.request()

    def add_done_callback(self, callback: Callable[[Run], object]) -> None:
        self._ended.add_done_callback(lambda _: callback(self))

    @property
    def done(self) -> bool:
        return self._ended.done()

    @property
    def going(self) -> bool:
        """Whether it has neither ended nor been asked to stop."""
        return not (self.done or self._pipeline.shutdown.requested)

    @property
    def error(self) -> BaseException | None:
        """What `result()` will raise, once the run has ended."""
        return self._ended.exception() if self.done else None

    @property
    def metrics(self) -> RunMetrics:
        return self._pipeline.metrics

    def _drive(self, after: Future[RunMetrics] | None) -> None:
        if after:
            wait([after])
        try:
            self._ended.set_result(asyncio.run(self._pipeline.run()))
        except BaseException as error:
            self._ended.set_exception(error)
        finally:
            atexit.unregister(self._abandon)

    async def _awaited(self) -> pd.DataFrame:
        try:
            await asyncio.wrap_future(self._ended)
        except asyncio.CancelledError:
            self.cancel()
            raise
        return self.result()

    @contextlib.contextmanager
    def _cancelling_on_interrupt(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            self.cancel()
            try:
                wait([self._ended])
            finally:
                self.cancel()
            raise

    def _abandon(self) -> None:
        """When Python exits first, the exporters still get to close their files."""
        self.cancel()
        self.cancel()
        wait([self._ended], _EXIT_SECONDS)
