"""Going through a stream more than once without holding it in memory."""

from __future__ import annotations

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import IO, Any


class Replay:
    """A stream that can be previewed. A generator is then parked in a temporary file until `stack` closes."""

    def __init__(self, items: Iterable[Any], stack: ExitStack) -> None:
        self._items, self._stack = items, stack
        self._parked: IO[bytes] | None = None

    def preview(self) -> Iterator[Any]:
        if self._parked is None and isinstance(self._items, Iterator):
            self._parked = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            self._count = 0
            for item in self._items:
                pickle.dump(item, self._parked, pickle.HIGHEST_PROTOCOL)
                self._count += 1
        return iter(self)

    def __iter__(self) -> Iterator[Any]:
        if self._parked is None:
            yield from self._items
            return
        self._parked.seek(0)
        for _ in range(self._count):
            yield pickle.load(self._parked)
