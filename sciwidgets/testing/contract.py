"""What the contract suites share."""

from __future__ import annotations

import asyncio
import tempfile
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any


class Contract:
    """A suite of `test_…` methods. pytest collects a subclass named `Test…`; elsewhere, call `check()`."""

    def check(self) -> None:
        """Run every test, and raise one `AssertionError` that names each that failed."""
        broken = []
        for name in (name for name in dir(self) if name.startswith("test_")):
            with tempfile.TemporaryDirectory() as folder:
                try:
                    getattr(self, name)(Path(folder))
                except Exception as error:
                    broken.append(f"{name}: {error or type(error).__name__}")
        if broken:
            raise AssertionError("\n".join(broken))

    def _await[T](self, work: Coroutine[Any, Any, T]) -> T:
        # On a thread of its own, as a notebook's thread already runs a loop.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, work).result()


def expect(actual: object, wanted: object, rule: str) -> None:
    # Not `assert`, which python -O would drop.
    if actual != wanted:
        raise AssertionError(f"{rule}: got {actual!r:.300}, wanted {wanted!r:.300}")
