"""What the chat and embedding clients share: an address, a key, a cache, a meter and the HTTP client."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

import msgspec

from sciwidgets.errors import AccessError, ConfigError
from sciwidgets.llm.budget import Budget, Price
from sciwidgets.llm.cache import ReplyCache
from sciwidgets.llm.endpoint import Endpoint
from sciwidgets.llm.failures import read_reply
from sciwidgets.llm.meter import Meter
from sciwidgets.net import HostRateLimiter, HttpClient, RateLimiter

if TYPE_CHECKING:
    from pydantic import SecretStr


class HttpOptions(TypedDict, total=False):
    max_concurrency: int
    rate_limiter: RateLimiter | HostRateLimiter | None
    timeout: float
    max_retries: int
    backoff: float
    max_wait: float
    max_reply_bytes: int


class ModelService:
    _first_completion = 0

    def __init__(
        self,
        model: str,
        base_url: str | None,
        api_key: str | SecretStr | None,
        cache: ReplyCache | None,
        budget: Budget | str | int | None,
        price: Price | str | Sequence[float] | None,
        **http: Unpack[HttpOptions],
    ) -> None:
        if not isinstance(model, str) or not model.strip():
            raise ConfigError('model must be the name of a model, such as "gpt-4o-mini".')
        if cache is not None and not (hasattr(cache, "get") and hasattr(cache, "put")):
            raise ConfigError("cache must be a MemoryReplyCache, a SqliteReplyCache or have get and put.")
        self.model = model.strip()
        self.cache = cache
        self._endpoint = Endpoint(base_url, api_key)
        self.base_url = self._endpoint.base_url
        self._http = HttpClient(self.base_url, secrets=self._endpoint.secrets, **http)
        self.max_concurrency = self._http.max_concurrency
        self.budget = budget if isinstance(budget, Budget | None) else Budget.parse(budget)
        self.price = None if price is None else Price.parse(price)
        self._meter = Meter(self.budget, self.price, self._first_completion)
        self.usage = self._meter.usage

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.model!r}, base_url={self.base_url!r})"

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Close the connections. The client can be used again, on this event loop or another."""
        await self._http.aclose()

    def require_key(self) -> None:
        """Raise AccessError if the server is known to need a key and there is none."""
        if self._endpoint.lacks_key:
            raise AccessError(
                f"{self.base_url} needs a key. {self._endpoint.key_advice()} "
                "For a local model, pass base_url."
            )

    async def _post(self, operation: str, body: dict[str, Any]) -> dict[str, Any]:
        self.require_key()
        return await self._http.request(
            "POST",
            self._endpoint.url(operation),
            lambda response: read_reply(response, self._endpoint),
            headers=self._endpoint.headers(),
            body=msgspec.json.encode(body),
        )


def sendable(text: str) -> str:
    """Without lone surrogates, which broken PDFs yield and which servers and SQLite refuse."""
    return text.encode(errors="replace").decode()
