"""Writing a run into its workspace's history as it goes, so that one that is killed can be reopened too."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import os
import uuid
from collections.abc import AsyncIterator
from typing import Any

from filelock import Timeout

from sciwidgets.errors import WorkspaceError
from sciwidgets.runs.ledger import Ledger
from sciwidgets.runs.method import Method
from sciwidgets.runs.settings import Settings
from sciwidgets.workspace import Outcome, Store
from sciwidgets.workspace.runs import add_run, update_run

logger = logging.getLogger("sciwidgets.runs")

_SAVE_SECONDS = 0.5


class RecordedLedger(Ledger):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # Why the run stopped early.
        self.cause = ""
        self._run_id = uuid.uuid4().hex[:16]
        self._unsaved: list[tuple[int, Outcome]] = []

    def enter(self, position: int, outcome: Outcome, **how: Any) -> None:
        self._unsaved.append((position, outcome))
        super().enter(position, outcome, **how)

    @contextlib.asynccontextmanager
    async def recorded(self, store: Store, method: Method, settings: Settings) -> AsyncIterator[None]:
        lock = store.job_lock(self._run_id)
        with contextlib.ExitStack() as stack:
            try:
                stack.callback(_remove, lock.lock_file)
                stack.enter_context(lock)
            except OSError as error:
                raise WorkspaceError(f"Cannot write beside {store.path}: {error.strerror}.") from error
            add_run(store, self._run_id, method.name, method, settings, self.metrics)
            stack.callback(self._save, store)
            stack.callback(asyncio.create_task(self._keep_saving(store)).cancel)
            yield

    async def _keep_saving(self, store: Store) -> None:
        while True:
            await asyncio.sleep(_SAVE_SECONDS)
            self._save(store)

    def _save(self, store: Store) -> None:
        try:
            update_run(store, self._run_id, self._unsaved, self.metrics, self.cause)
        except WorkspaceError as error:
            # The papers' own writes stop the run with the same cause.
            logger.info("The run's history was not saved: %s", error)
        else:
            self._unsaved.clear()


def is_alive(store: Store, run_id: str) -> bool:
    """A run holds a lock of its own, which the system releases however its process ends."""
    lock = store.job_lock(run_id)
    try:
        with lock.acquire(blocking=False):
            pass
    except Timeout:
        return True
    _remove(lock.lock_file)
    return False


def _remove(path: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(path)
