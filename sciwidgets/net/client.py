"""The one HTTP client."""

from __future__ import annotations

import asyncio
import ssl
import time
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from sciwidgets.errors import ConfigError, ReplyError, ServiceError, ServiceUnavailable
from sciwidgets.net.checks import check_amount, check_count
from sciwidgets.net.guard import public_socket
from sciwidgets.net.pace import HostRateLimiter, Pace
from sciwidgets.net.proxies import proxy_for
from sciwidgets.net.retries import PassingFailure, RetryPolicy, Throttled, TimedOut, Unreachable, retry_after
from sciwidgets.net.secrets import Secrets
from sciwidgets.net.window import Window

if TYPE_CHECKING:
    from aiohttp import ClientResponse, ClientSession

_CONNECT_SECONDS = 5


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def retry_after(self) -> float | None:
        return retry_after(self.headers)


class HttpClient:
    """Requests to one server. Redirects are never followed, so neither a key nor a paper goes elsewhere.

    Connections open on first use, one pool for each event loop; `aclose` closes the current loop's.
    """

    def __init__(
        self,
        url: str,
        *,
        secrets: Secrets | None = None,
        max_concurrency: int = 32,
        rate_limiter: Pace | HostRateLimiter | None = None,
        timeout: float = 300.0,
        max_retries: int = 5,
        backoff: float = 0.5,
        max_wait: float = 120.0,
        max_reply_bytes: int = 32 * 2**20,
        size_setting: str = "max_reply_bytes",
        public_only: bool = False,
    ) -> None:
        check_count("max_concurrency", max_concurrency)
        check_count("max_retries", max_retries, least=0)
        check_count(size_setting, max_reply_bytes)
        check_amount("timeout", timeout)
        check_amount("backoff", backoff, zero=True)
        check_amount("max_wait", max_wait)
        if not isinstance(rate_limiter, Pace | HostRateLimiter | None):
            raise ConfigError("rate_limiter must be a RateLimiter or a HostRateLimiter.")
        parts = urlsplit(url)
        self.origin = f"{parts.scheme}://{parts.netloc}"
        self.answered = 0
        self._secrets = secrets or Secrets()
        self._proxy = proxy_for(url)
        self._pace = (rate_limiter or Pace()).for_host(parts.hostname or "")
        self.max_concurrency, self._timeout, self._max_reply_bytes = max_concurrency, timeout, max_reply_bytes
        self._max_retries, self._backoff, self._max_wait = max_retries, backoff, max_wait
        self._size_setting, self._public_only = size_setting, public_only
        self._reached = False
        self._dismissal, self._dismissed_until = "", 0.0
        self._pools: dict[asyncio.AbstractEventLoop, tuple[ClientSession, Window]] = {}

    async def request[T](
        self,
        method: str,
        url: str,
        read: Callable[[Response], T],
        *,
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
    ) -> T:
        """Return `read(response)`. The request is sent again while `read` raises `PassingFailure`."""
        policy = RetryPolicy(self._max_retries, self._backoff, self._max_wait, lambda: self.answered)
        while True:
            try:
                return await self._attempt(method, url, read, headers, body)
            except PassingFailure as failure:
                if (wait := policy.wait_after(failure)) is None:
                    raise
            await asyncio.sleep(wait)

    async def aclose(self) -> None:
        self._dismissed_until = 0.0
        if pool := self._pools.pop(asyncio.get_running_loop(), None):
            await pool[0].close()

    async def _attempt[T](
        self,
        method: str,
        url: str,
        read: Callable[[Response], T],
        headers: Mapping[str, str] | None,
        body: bytes | None,
    ) -> T:
        session, window = self._pool()
        await self._take_turn(window)
        cuts = window.cuts
        try:
            result = read(await self._send(session, method, url, headers, body))
        except PassingFailure as failure:
            # A local server queues what it cannot work on, so fewer requests are answered sooner.
            if isinstance(failure, Throttled | TimedOut):
                window.narrow(cuts)
            self._honour_wait(failure)
            raise
        else:
            self.answered += 1
            window.widen()
            return result
        finally:
            self._pace.release()
            window.leave()

    async def _take_turn(self, window: Window) -> None:
        while True:
            await window.enter()
            if time.monotonic() < self._dismissed_until:
                window.leave()
                raise ServiceUnavailable(self._dismissal)
            try:
                await self._pace.acquire()
            except asyncio.CancelledError:
                window.leave()
                raise
            # The window may have narrowed during a pause.
            if not window.overfull:
                return
            self._pace.release()
            window.leave()

    def _honour_wait(self, failure: PassingFailure) -> None:
        seconds = failure.retry_after or 0
        if seconds > self._max_wait:
            self._dismissal = (
                f"{failure} It asks for a wait of {seconds:,.0f} s, more than max_wait "
                f"({self._max_wait:g} s). Run again later."
            )
            self._dismissed_until = time.monotonic() + seconds
            raise ServiceUnavailable(self._dismissal) from None
        self._pace.pause(seconds)

    async def _send(
        self,
        session: ClientSession,
        method: str,
        url: str,
        headers: Mapping[str, str] | None,
        body: bytes | None,
    ) -> Response:
        import aiohttp

        try:
            async with session.request(
                method, url, headers=headers, data=body, allow_redirects=False, proxy=self._proxy
            ) as response:
                self._reached = True
                return Response(response.status, response.headers, await self._read_body(response))
        except (aiohttp.ClientError, OSError) as error:
            failure = self._explain(error)
        # Raised out here because aiohttp's errors hold the request's headers and must not be chained.
        raise failure

    async def _read_body(self, response: ClientResponse) -> bytes:
        body = bytearray()
        if (size := response.content_length or 0) <= self._max_reply_bytes:
            async for chunk in response.content.iter_any():
                body += chunk
                if (size := len(body)) > self._max_reply_bytes:
                    break
        if size > self._max_reply_bytes:
            limit = f"{self._size_setting} ({self._max_reply_bytes:,})"
            raise ReplyError(f"{self.origin} sent a reply larger than {limit}.")
        return bytes(body)

    def _explain(self, error: Exception) -> ServiceError:
        import aiohttp

        cause = self._secrets.scrub(str(error))[:300] or type(error).__name__
        where = self.origin + (" through the proxy" if self._proxy else "")
        if isinstance(error, aiohttp.ClientSSLError):
            return ServiceUnavailable(
                f"No secure connection to {where} ({cause}). A local server mostly needs http://; "
                "for a private certificate, set SSL_CERT_FILE."
            )
        connecting = (
            aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError | aiohttp.ClientHttpProxyError
        )
        if isinstance(error, connecting) and not self._reached:
            return Unreachable(where, cause)
        if isinstance(error, TimeoutError) and not isinstance(error, connecting):
            return TimedOut(f"{where} sent no reply within the timeout of {self._timeout:g} s.")
        return PassingFailure(f"The connection to {where} failed ({cause}).")

    def _pool(self) -> tuple[ClientSession, Window]:
        loop = asyncio.get_running_loop()
        if loop not in self._pools:
            self._pools[loop] = (self._open_session(), Window(self.max_concurrency))
        return self._pools[loop]

    def _open_session(self) -> ClientSession:
        # aiohttp takes 0.2 s to import, which a run that finds every reply in its cache need not pay.
        import aiohttp
        import truststore

        secure = self.origin.startswith("https:")
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0,
                # With a proxy, the address dialled is the proxy's, which is often private.
                socket_factory=public_socket if self._public_only and not self._proxy else None,
                ssl=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if secure else True,
            ),
            timeout=aiohttp.ClientTimeout(total=self._timeout, sock_connect=_CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": _user_agent()},
        )


@cache
def _user_agent() -> str:
    from importlib.metadata import version

    return (
        f"sciwidgets/{version('sciwidgets-jupyter')} (extracts tables from scientific papers; Python aiohttp)"
    )
