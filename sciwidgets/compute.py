"""Where a run's heavy steps are done: in this process, or on the run's cluster."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


class Workers(Protocol):
    async def call(self, method: Callable[..., T], *arguments: Any) -> T:
        """Call a bound method, whose object can be pickled and never changes."""

    async def read(self, path: Path, timeout: float) -> Any:
        """The `Paper` in a file of this machine."""


remote_workers: ContextVar[Workers | None] = ContextVar("remote_workers", default=None)


async def compute(method: Callable[..., T], *arguments: Any) -> T:
    workers = remote_workers.get()
    return await workers.call(method, *arguments) if workers else method(*arguments)
