"""Doing a piece of work once for all who ask for it at the same time."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any


class Once:
    def __init__(self) -> None:
        self._running: dict[tuple[asyncio.AbstractEventLoop, str], asyncio.Future[Any]] = {}

    async def run[T](self, key: str, work: Callable[[], Awaitable[T]]) -> tuple[T, bool]:
        """The result, and whether this caller did the work. If that one is cancelled, the next takes over."""
        loop = asyncio.get_running_loop()
        while running := self._running.get((loop, key)):
            await asyncio.wait([running])
            if not running.cancelled():
                return running.result(), False
        outcome = self._running[loop, key] = loop.create_future()
        try:
            outcome.set_result(await work())
        except Exception as error:
            outcome.set_exception(error)
        finally:
            outcome.cancel()
            del self._running[loop, key]
        return outcome.result(), True
