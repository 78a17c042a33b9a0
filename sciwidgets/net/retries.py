"""Which failures are tried again, after how long, and how often."""

from __future__ import annotations

import logging
import math
import random
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from sciwidgets.errors import ServiceUnavailable

logger = logging.getLogger(__name__)


class PassingFailure(ServiceUnavailable):
    """A failure that may pass. `retry_after` is the wait in seconds that the server asked for."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Throttled(PassingFailure):
    """The server wants fewer requests."""


class TimedOut(PassingFailure):
    """No reply came in time. A model that repeats itself will do so again, so one more try is enough."""


class Unreachable(PassingFailure):
    """The server has not answered a single request, so the address is probably wrong."""

    def __init__(self, where: str, cause: str) -> None:
        super().__init__(
            f"Cannot reach {where} ({cause}). Check the address, and that the server is running."
        )
        self.cause = cause


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The wait that a response asks for, as milliseconds, seconds or a date."""
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(ValueError):
            if math.isfinite(seconds := float(headers.get(name, "")) * scale):
                return max(0.0, seconds)
    from email.utils import mktime_tz, parsedate_tz

    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(headers.get("retry-after", "")):
            return max(0.0, mktime_tz(date) - time.time())
    return None


class RetryPolicy:
    """Decides for one request. `answered` counts the client's requests that have succeeded."""

    def __init__(
        self, max_retries: int, backoff: float, max_wait: float, answered: Callable[[], int]
    ) -> None:
        self._max_retries, self._backoff, self._max_wait = max_retries, backoff, max_wait
        self._answered = answered
        self._answered_before = answered()
        self._attempts = self._failures = self._timeouts = 0

    def wait_after(self, failure: PassingFailure) -> float | None:
        """The seconds until the next attempt, or None if there is to be none."""
        # Rate limits are mostly counted by the minute, which five waits that triple will span.
        growth = 3.0 if isinstance(failure, Throttled) else 2.0
        backoff = self._backoff * growth ** min(self._failures, 20) * random.uniform(1, 1.2)
        # Being throttled while others get through is a queue, not an outage.
        queued = isinstance(failure, Throttled) and self._answered() > self._answered_before
        self._answered_before = self._answered()
        self._attempts += 1
        self._failures += not queued
        self._timeouts += isinstance(failure, TimedOut)
        allowed = min(1, self._max_retries) if isinstance(failure, Unreachable) else self._max_retries
        if self._failures > allowed or self._timeouts > 1 or self._attempts > 3 * self._max_retries:
            return None
        wait = failure.retry_after or min(self._max_wait, backoff)
        logger.info("%s Trying again in %.1f s.", failure, wait)
        return wait
