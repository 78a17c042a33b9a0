"""Going through a stream more than once without holding it in memory."""

from __future__ import annotations

import inspect
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import IO, Any

from sciwidgets.errors import ConfigError


def require_unspent(items: object) -> None:
    """A notebook cell that is run again would otherwise replace its result with nothing."""
    if inspect.isgenerator(items) and inspect.getgeneratorstate(items) == inspect.GEN_CLOSED:
        raise ConfigError("This generator has been used up. Make it again, or keep its envelopes in a list.")


class Replay:
    """A stream that can be previewed. A generator is then parked in a temporary file until `stack` closes."""

    def __init__(self, items: Iterable[Any], stack: ExitStack) -> None:
        require_unspent(items)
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
