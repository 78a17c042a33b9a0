"""Whether a failure is the paper's fault or the service's. Only the first kind leads to quarantine."""

from __future__ import annotations

import asyncio
import uuid
from collections.abc import Sequence

from sciwidgets.errors import ReplyError, SciwidgetsError, ServiceError, ServiceUnavailable
from sciwidgets.llm import LLMClient
from sciwidgets.sources.base import SiteUnavailable

_PROBE_SECONDS = 10
_UNAVAILABLE_IN_A_ROW = 5
_FAILURES_IN_A_ROW = 25


class Blame:
    def __init__(self, clients: Sequence[LLMClient]) -> None:
        self._chat = next((client for client in clients if hasattr(client, "complete_json")), None)
        self._probe: asyncio.Task[bool] | None = None
        self._worked = False
        self._unavailable = self._failures = 0
        self._outage: ServiceUnavailable | None = None
        self._suspects = 0

    def succeeded(self, *, reused: bool = False) -> None:
        self._worked = True
        if not reused:
            self._unavailable = self._failures = 0

    async def is_suspect(self, error: Exception, *, fetching: bool, failed_before: bool) -> bool:
        """Whether the paper may be the cause. Raises when so many fail in a row that the run should stop."""
        if isinstance(error, ServiceUnavailable) and (fetching or not await self._server_is_up()):
            self._outage = error
            self._unavailable += not isinstance(error, SiteUnavailable)
            if self._unavailable >= _UNAVAILABLE_IN_A_ROW:
                raise error
            return False
        self._suspects += 1
        # Papers known to fail must not keep a rerun from reaching the rest.
        self._failures += not failed_before
        if self._failures >= _FAILURES_IN_A_ROW:
            raise ServiceError(f"{self._failures} papers in a row failed. The last: {error}") from error
        return True

    def suspects_are_guilty(self) -> bool:
        """The verdict at the end of a run. Several failures and no success point to a common cause."""
        if self._outage and not self._worked:
            raise self._outage
        return self._worked or self._suspects == 1

    async def aclose(self) -> None:
        if self._probe:
            self._probe.cancel()
            await asyncio.wait([self._probe])

    async def _server_is_up(self) -> bool:
        """A server that fails on one paper and one that is down look alike, until asked something else."""
        if self._chat is None:
            return False
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(_answers(self._chat))
        return await asyncio.shield(self._probe)


async def _answers(client: LLMClient) -> bool:
    question = f'Reply with {{"items": []}}. Check {uuid.uuid4().hex[:8]}.'
    try:
        await asyncio.wait_for(client.complete_json("You reply in JSON.", question), _PROBE_SECONDS)
    except (SciwidgetsError, TimeoutError) as error:
        return isinstance(error, ReplyError)
    return True
