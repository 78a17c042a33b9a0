"""Asking a run to stop, from any thread or from a signal."""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class ShutdownSignal:
    """The first request lets the papers in flight finish, within the run's `grace`. A second does not."""

    def __init__(self) -> None:
        self.requests = 0
        self._listeners: list[Callable[[], object]] = []

    @property
    def requested(self) -> bool:
        return self.requests > 0

    def request(self) -> None:
        self.requests += 1
        for listener in tuple(self._listeners):
            listener()

    @contextmanager
    def listening(self, listener: Callable[[], object]) -> Iterator[None]:
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    @contextmanager
    def installed(self) -> Iterator[None]:
        """Within this block, which must run on the main thread, SIGINT and SIGTERM are requests to stop."""
        numbers = (signal.SIGINT, signal.SIGTERM)
        previous = [signal.signal(number, lambda *_: self.request()) for number in numbers]
        try:
            yield
        finally:
            for number, handler in zip(numbers, previous, strict=True):
                signal.signal(number, handler)
