"""One service's address, key, pace and faults."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlencode, urljoin, urlsplit

from msgspec import Struct

from sciwidgets.errors import (
    AccessError,
    ConfigError,
    PaperError,
    ReplyError,
    ServiceError,
    ServiceUnavailable,
    SourceError,
)
from sciwidgets.net import HttpClient, PassingFailure, Response, Secrets, Throttled
from sciwidgets.net.pace import Pace, shared_pace
from sciwidgets.net.retries import Unreachable

MAX_REDIRECTS = 5
REDIRECTS = (301, 302, 303, 307, 308)
# Requests that leave a full interval apart can arrive a little closer together.
_PACE_MARGIN = 1.02


class Profile(Struct, frozen=True, kw_only=True):
    """The facts about a service. Each interval is the seconds between two requests."""

    name: str
    url: str
    url_variable: str
    interval: float
    keyed_interval: float | None = None
    one_connection: bool = False
    key_variable: str = ""
    # "Header: template", or nothing where the key is the parameter api_key.
    key_header: str = ""
    throttling: tuple[int, ...] = (429, 503)


class Settings(Struct, frozen=True, kw_only=True):
    """What a user may change for all the requests of one source."""

    rate_limiter: Pace | None = None
    timeout: float = 300.0
    max_retries: int = 4
    backoff: float = 0.5
    max_wait: float = 120.0
    max_download_bytes: int = 100 * 2**20
    trusted_hosts: tuple[str, ...] = ()

    def client(self, url: str, pace: Pace, **more: Any) -> HttpClient:
        limits: dict[str, Any] = {"timeout": self.timeout, "max_retries": self.max_retries} | more
        return HttpClient(
            url,
            rate_limiter=self.rate_limiter or pace,
            backoff=self.backoff,
            max_wait=self.max_wait,
            max_reply_bytes=self.max_download_bytes,
            size_setting="max_download_bytes",
            **limits,
        )


class Missing(ServiceError):
    """One form of a paper is not to be had."""


class MissingForNow(Missing):
    """It may be there another time, or with other settings."""


class SiteDown(MissingForNow):
    """Its site failed, or could not be reached."""


class Moved(Exception):
    """A download lies on another host, which must not be sent the key."""


class Service:
    """A `base_url` with no path keeps the service's own, so one server can stand in for them all."""

    def __init__(
        self, profile: Profile, settings: Settings, base_url: str | None = None, key: str = ""
    ) -> None:
        self.name, self.profile, self.key = profile.name, profile, key
        self.url = _address(base_url or profile.url, profile)
        interval = (key and profile.keyed_interval) or profile.interval
        pace = shared_pace(profile.name, self.url, interval * _PACE_MARGIN, alone=profile.one_connection)
        self._secrets = Secrets([key])
        self._client = settings.client(
            self.url, pace, secrets=self._secrets, max_concurrency=1 if profile.one_connection else 16
        )
        self.origin = self._client.origin

    async def ask[T](
        self, path: str, parameters: Mapping[str, Any], read: Callable[[bytes], T], *, body: Any = None
    ) -> T:
        """`read` of the reply to a query, which is posted if there is a `body`. A 404 raises `Missing`."""

        def answer(response: Response) -> T:
            self._check_query(response)
            try:
                return read(response.body)
            except SourceError:
                raise
            except ValueError, LookupError, TypeError, AttributeError, RecursionError, PaperError:
                raise self.fault(f"a reply that cannot be read: {self.said(response.body)}") from None

        return await self._request(self._link(path, parameters), answer, body)

    async def download(self, path: str, parameters: Mapping[str, Any] | None = None) -> bytes:
        """Raises `Missing` if the service has no such file."""
        faults = 0

        def answer(response: Response) -> bytes:
            nonlocal faults
            if response.status == 200:
                return response.body
            if response.status == 401:
                raise self._refusal(response)
            # Some services answer 500 for a file that they lack, so it is asked for only once more.
            faults += response.status == 500
            if response.status >= 500 and faults < 2:
                raise self.fault(f"status {response.status}")
            raise (MissingForNow if response.status == 500 else Missing)(f"status {response.status}")

        try:
            return await self._request(self._link(path, parameters or {}), answer, None, accept="*/*")
        except ReplyError as error:
            raise MissingForNow(str(error)) from None
        except ServiceUnavailable:
            if faults:
                raise MissingForNow("status 500") from None
            raise

    async def aclose(self) -> None:
        await self._client.aclose()

    def bad_query(self, said: str) -> SourceError:
        return SourceError(f"{self.name} rejected the query: {self._shown(said)}. Correct it and run again.")

    def fault(self, what: str) -> PassingFailure:
        return PassingFailure(f"{self.name} is failing: it sent {self._shown(what)}. Run again later.")

    def said(self, body: bytes) -> str:
        """The message in an error's body."""
        text = body[:20_000].decode(errors="replace")
        try:
            fields = json.loads(text)
            text = " ".join(
                dict.fromkeys(str(fields[name]) for name in ("error", "message") if name in fields)
            )
        except ValueError, TypeError, RecursionError:
            told = re.search(r"<(summary|ERROR|errMsg)>([^<]*)", text)
            text = told[2] if told else re.sub(r"<[^<>]*>", " ", text)
        return self._shown(text) or "no message"

    def check_throttling(self, response: Response) -> None:
        if response.status in self.profile.throttling:
            advice = "Run again later"
            if self.profile.key_variable and not self.key:
                advice += f", or set {self.profile.key_variable}"
            raise Throttled(
                f"{self.name} is throttling requests (status {response.status}). {advice}.",
                response.retry_after,
            )

    def _check_query(self, response: Response) -> None:
        status = response.status
        if status == 200:
            return
        if status in (400, 413, 414, 422):
            raise self.bad_query(self.said(response.body))
        if status in (401, 403):
            raise self._refusal(response)
        if status >= 500 or status == 408:
            raise self.fault(f"status {status} ({self.said(response.body)})")
        error = Missing if status == 404 else ServiceError
        raise error(f"{self.name} answered with status {status} at {self.url}. Check that address.")

    def _refusal(self, response: Response) -> AccessError:
        variable, said = self.profile.key_variable, self.said(response.body)
        if self.key:
            return AccessError(f"{self.name} refused the key ({said}). Check {variable} or api_key.")
        advice = f"Set {variable}." if variable else "Run again later."
        return AccessError(f"{self.name} refused access (status {response.status}, {said}). {advice}")

    def _shown(self, text: str) -> str:
        return " ".join(self._secrets.scrub(text).split())[:240].rstrip(".")

    def _link(self, path: str, parameters: Mapping[str, Any]) -> str:
        given = {name: value for name, value in parameters.items() if value not in (None, "")}
        if self.key and not self.profile.key_header:
            given["api_key"] = self.key
        return self.url + path + (f"?{urlencode(given, errors='replace')}" if given else "")

    async def _request[T](self, url: str, answer: Callable[[Response], T], body: Any, accept: str = "") -> T:
        headers = {"Accept": accept or "application/json, application/atom+xml, application/xml, */*;q=0.5"}
        if self.key and self.profile.key_header:
            name, _, template = self.profile.key_header.partition(": ")
            headers[name] = template.format(self.key)
        if body is not None:
            is_form = isinstance(body, str)
            headers["Content-Type"] = "application/" + ("x-www-form-urlencoded" if is_form else "json")
            body = (body if is_form else json.dumps(body)).encode()

        def read(response: Response) -> T | Response:
            self.check_throttling(response)
            return response if response.status in REDIRECTS else answer(response)

        for _ in range(MAX_REDIRECTS + 1):
            try:
                result = await self._client.request(
                    "POST" if body else "GET", url, read, headers=headers, body=body
                )
            except Unreachable as error:
                raise ServiceUnavailable(
                    f"No network connection to {self.name} at {self.origin} ({error.cause}). "
                    "Check the connection and any proxy, then run again."
                ) from None
            if not isinstance(result, Response):
                return result
            url = self._redirected(url, result.headers.get("location", ""), downloading=bool(accept))
        raise Missing(f"{self.name} redirects in circles.")

    def _redirected(self, url: str, location: str, *, downloading: bool) -> str:
        try:
            target = urlsplit(urljoin(url, location))
        except ValueError:
            raise Missing(f"{self.name} redirects to a malformed address.") from None
        if target.netloc in (urlsplit(self.url).netloc, urlsplit(self.profile.url).netloc):
            return self.origin + target.path + (f"?{target.query}" if target.query else "")
        if downloading:
            raise Moved(self._secrets.scrub_data(target.geturl()))
        raise ServiceError(
            f"{self.name} redirects to {target.hostname}. If it has moved there, set base_url."
        )


def chosen_url(profile: Profile, base_url: str | None = None) -> str | None:
    return base_url or os.environ.get(profile.url_variable) or None


def chosen_key(profile: Profile, api_key: Any = None) -> str:
    if api_key is not None and not profile.key_variable:
        raise ConfigError(f"{profile.name} takes no key. Leave api_key out.")
    key = os.environ.get(profile.key_variable, "") if api_key is None else api_key
    key = (key.get_secret_value() if hasattr(key, "get_secret_value") else str(key)).strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise ConfigError(f"The key for {profile.name} holds a space or an unusual character. Copy it again.")
    return key


def _address(given: str, profile: Profile) -> str:
    try:
        parts = urlsplit(str(given).strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or "@" in parts.netloc or parts.query:
        raise ConfigError(
            f"The address of {profile.name} (base_url or {profile.url_variable}) must be like {profile.url}, "
            "with no password or query."
        )
    path = re.sub(r"/(?:api/query|search|works|e(?:search|fetch)\.fcgi)$", "", parts.path.rstrip("/"))
    return f"{parts.scheme}://{parts.netloc}{path or urlsplit(profile.url).path}"
