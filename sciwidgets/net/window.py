"""How many requests may be in flight: halved when the server throttles, widened again as it answers."""

from __future__ import annotations

import asyncio
from collections import deque

_MAX_PATIENCE = 32


class Window:
    """A first-come, first-served semaphore whose size adapts. It belongs to one event loop."""

    def __init__(self, widest: int) -> None:
        self.size = self._widest = widest
        # Requests sent before the last cut were sent at the old size, so their 429s say nothing new.
        self.cuts = 0
        self._in_flight = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._answered = 0
        self._throttled_at = widest
        # Each try at a size that was throttled may pause everyone, so such tries grow rarer.
        self._patience = 1

    async def enter(self) -> None:
        if self._in_flight < self.size and not self._waiting:
            self._in_flight += 1
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.leave()
            raise

    def leave(self) -> None:
        self._in_flight -= 1
        while self._waiting and self._in_flight < self.size:
            turn = self._waiting.popleft()
            if not turn.cancelled():
                self._in_flight += 1
                turn.set_result(None)

    @property
    def overfull(self) -> bool:
        return self._in_flight > self.size

    def narrow(self, cuts_when_sent: int) -> None:
        if cuts_when_sent == self.cuts:
            self.cuts += 1
            self._throttled_at = min(self.size, self._in_flight)
            self.size = max(1, self._throttled_at // 2)
            self._patience = min(_MAX_PATIENCE, self._patience * 2)
            self._answered = 0

    def widen(self) -> None:
        self._answered += 1
        rounds = self._patience if self.size + 1 == self._throttled_at else 1
        if self._answered >= rounds * self.size / 2:
            self._answered = 0
            if self.size >= self._throttled_at:
                self._patience = 1
            self.size = min(self._widest, self.size + 1)
