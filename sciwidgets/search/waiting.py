"""Waiting for a coroutine from code that does not await."""

from __future__ import annotations

import asyncio
import contextvars
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

# On Windows, Ctrl-C does not break a wait that has no timeout.
_POLL_SECONDS = 0.2


def finish[T](work: Coroutine[Any, Any, T]) -> T:
    """Runs on a thread of its own, as a notebook's has a loop already. Ctrl-C cancels it."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    try:
        with ThreadPoolExecutor(1) as pool:
            ended = pool.submit(contextvars.copy_context().run, loop.run_until_complete, asyncio.wait([task]))
            try:
                while not wait([ended], _POLL_SECONDS).done:
                    pass
            finally:
                loop.call_soon_threadsafe(task.cancel)
    finally:
        loop.close()
    return task.result()
