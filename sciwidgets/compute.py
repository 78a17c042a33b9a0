"""Where a run's heavy steps are done: in this process, in another on this machine, or on a cluster."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Protocol


class Workers(Protocol):
    async def call[T](self, method: Callable[..., T], /, *arguments: Any) -> T:
        """Call a bound method, whose object can be pickled and never changes."""


class RemoteWorkers(Workers, Protocol):
    async def read(self, path: Path, timeout: float) -> Any:
        """The `Paper` in a file of this machine."""


local_workers: ContextVar[Workers | None] = ContextVar("local_workers", default=None)
remote_workers: ContextVar[RemoteWorkers | None] = ContextVar("remote_workers", default=None)


async def compute[T](method: Callable[..., T], *arguments: Any) -> T:
    """The method may be called twice, so it must have no effects."""
    workers = remote_workers.get() or local_workers.get()
    return await workers.call(method, *arguments) if workers else method(*arguments)


def worker_environment(module: str) -> tuple[list[str], dict[str, str]]:
    """The command and variables that run a module with the libraries that this process sees."""
    search_path = os.pathsep.join([*filter(None, sys.path), str(Path(__file__).parents[1])])
    variables = {**os.environ, "PYTHONPATH": search_path, "OPENBLAS_NUM_THREADS": "1"}
    return [sys.executable, "-P", "-m", module], variables
