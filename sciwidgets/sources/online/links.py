"""Downloads from anywhere on the web. No key is ever sent here."""

from __future__ import annotations

from pathlib import PurePosixPath
from urllib.parse import urljoin, urlsplit

from msgspec.structs import replace

from sciwidgets.errors import ReplyError, ServiceUnavailable
from sciwidgets.net import HttpClient, PassingFailure, Response, Throttled
from sciwidgets.net.guard import leads_inside
from sciwidgets.net.pace import shared_pace
from sciwidgets.papers import SUFFIXES
from sciwidgets.records import Download
from sciwidgets.sources.online.service import (
    MAX_REDIRECTS,
    REDIRECTS,
    Missing,
    MissingForNow,
    Settings,
    SiteDown,
)

_SECONDS_APART, _TRUSTED_SECONDS_APART = 0.5, 0.05
_TIMEOUT = 120
_RETRIES = 2
# arXiv is asked only at its own pace, and PMC forbids scripts to fetch its pages.
_ASKED_BY_ID = ("arxiv.org", "pmc.ncbi.nlm.nih.gov", "www.ncbi.nlm.nih.gov", "pubmed.ncbi.nlm.nih.gov")
_HEADERS = {"Accept": "application/xml, text/html, application/pdf, */*;q=0.5"}
_SUFFIXES = {"text/html": ".html", "application/xhtml+xml": ".html", "application/pdf": ".pdf"}


class Links:
    def __init__(self, settings: Settings) -> None:
        self._settings = replace(settings, max_wait=min(settings.max_wait, 30))
        self._clients: dict[tuple[str, str, bool], HttpClient] = {}

    async def download(self, url: str, *, typed: str = "") -> Download:
        """Raises `Missing`. Only the host of `typed`, an address that the user gave, may be private."""
        for _ in range(MAX_REDIRECTS + 1):
            try:
                client = await self._client(url, urlsplit(typed).netloc)
                response = await client.request("GET", url, _answer, headers=_HEADERS)
                if response.status == 200:
                    return Download(url, _suffix(url, response), response.body)
                url = urljoin(url, response.headers.get("location", ""))
            except ServiceUnavailable as error:
                raise SiteDown(str(error)) from None
            except ReplyError as error:
                raise MissingForNow(str(error)) from None
            except ValueError:
                raise Missing("not a web address") from None
        raise Missing("too many redirects")

    async def aclose(self) -> None:
        while self._clients:
            await self._clients.popitem()[1].aclose()

    async def _client(self, url: str, typed_host: str) -> HttpClient:
        from yarl import URL

        # Parsed as aiohttp will parse it, so that the host checked is the host dialled.
        parts, settings = URL(url), self._settings
        host = parts.raw_host or ""
        if parts.scheme not in ("http", "https") or not host or parts.user or parts.password:
            raise Missing("not a web address")
        names = {host, f"{host}:{parts.port}", parts.raw_authority}
        trusted = bool(names & {*settings.trusted_hosts, typed_host.lower()})
        if not trusted and any(f".{host}".endswith(f".{site}") for site in _ASKED_BY_ID):
            raise Missing(f"{host} is asked only through its own service")
        if not trusted and await leads_inside(host):
            raise Missing("it leads to a private address, and was not followed")
        key = parts.scheme, parts.raw_authority, trusted
        if key not in self._clients:
            self._clients[key] = settings.client(
                url,
                shared_pace("web", host, _TRUSTED_SECONDS_APART if trusted else _SECONDS_APART),
                public_only=not trusted,
                max_concurrency=4,
                timeout=min(settings.timeout, _TIMEOUT),
                max_retries=min(settings.max_retries, _RETRIES),
            )
        return self._clients[key]


def _answer(response: Response) -> Response:
    status = response.status
    if status == 429:
        raise Throttled("The site is throttling requests (status 429).", response.retry_after)
    if status >= 500:
        raise PassingFailure(f"The site is failing (status {status}).", response.retry_after)
    if status != 200 and status not in REDIRECTS:
        raise Missing(f"status {status}")
    return response


def _suffix(url: str, response: Response) -> str:
    """Only a hint: readers go by a file's first bytes."""
    named = PurePosixPath(urlsplit(url).path).suffix.lower()
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    return named if named in SUFFIXES else _SUFFIXES.get(kind, "")
