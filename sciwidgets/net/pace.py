"""Rate limiters. Each run has an event loop of its own, so a limiter is tied to no loop or thread."""

from __future__ import annotations

import asyncio
import math
import threading
import time
from collections import deque
from collections.abc import Mapping

from sciwidgets.net.checks import check_amount

_POLL_SECONDS = 0.02


class Pace:
    """Starts requests at least `interval` seconds apart, and none during a pause."""

    def __init__(self, interval: float = 0.0) -> None:
        self._interval = interval
        self._next_start = -math.inf
        self._lock = threading.Lock()

    async def acquire(self) -> None:
        """Wait for a turn."""
        while (delay := self._take_turn()) > 0:
            await asyncio.sleep(delay)

    def pause(self, seconds: float) -> None:
        """Hold back everyone who shares this limiter."""
        with self._lock:
            self._next_start = max(self._next_start, time.monotonic() + seconds)

    def release(self) -> None:
        """Called when the request that took a turn has ended."""

    def for_host(self, host: str) -> Pace:
        return self

    def _take_turn(self) -> float:
        with self._lock:
            now = time.monotonic()
            delay = self._next_start - now
            if delay <= 0:
                self._next_start = now + self._interval
            return delay


class _OneAtATime(Pace):
    """Also keeps a request from starting while another is in flight, on whichever event loop."""

    def __init__(self, interval: float) -> None:
        super().__init__(interval)
        # First come, first served, so that a long run does not starve a later one.
        self._line: deque[object] = deque()

    async def acquire(self) -> None:
        self._line.append(ticket := object())
        try:
            while self._line[0] is not ticket:
                await asyncio.sleep(_POLL_SECONDS)
            await super().acquire()
        except BaseException:
            self._line.remove(ticket)
            raise

    def release(self) -> None:
        self._line.popleft()


_SHARED: dict[tuple[str, str, float], Pace] = {}


def shared_pace(service: str, address: str, interval: float, *, alone: bool = False) -> Pace:
    """The one pace that all runs in this process keep at a service."""
    return _SHARED.setdefault((service, address, interval), (_OneAtATime if alone else Pace)(interval))


class RateLimiter(Pace):
    """At most `requests` every `per` seconds, evenly spaced, for all the clients that are given it."""

    def __init__(self, requests: float, per: float = 1.0) -> None:
        check_amount("requests", requests)
        check_amount("per", per)
        super().__init__(per / requests)


class HostRateLimiter:
    """A separate rate for each host: the one in `hosts`, or else `requests`, every `per` seconds."""

    def __init__(
        self, requests: float, per: float = 1.0, *, hosts: Mapping[str, float] | None = None
    ) -> None:
        check_amount("requests", requests)
        check_amount("per", per)
        self._default = (requests, per)
        self._limiters = {host.lower(): RateLimiter(rate, per) for host, rate in (hosts or {}).items()}

    def for_host(self, host: str) -> RateLimiter:
        return self._limiters.setdefault(host.lower(), RateLimiter(*self._default))
