"""Papers at addresses that the user gave."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from sciwidgets.errors import SourceError
from sciwidgets.records import ListingPage, Record, fingerprint
from sciwidgets.sources.base import Fetched, Keeper, page_of
from sciwidgets.sources.online.source import settings_of
from sciwidgets.sources.online.texts import Library

_SECRET = re.compile(
    r"(?<=[?&])([^=&]*(?:key|token|secret|sig|signature|password|auth|credential)=)[^&]*", re.I
)


class UrlSource:
    """Each address is a paper, or a page that names its PDF. These may be on a private network."""

    def __init__(self, urls: str | Iterable[str], **settings: Any) -> None:
        self._urls = {_name(url): url for url in map(_checked, [urls] if isinstance(urls, str) else urls)}
        self._library = Library(settings_of(settings))
        self._records = [
            Record(name, source_url=_SECRET.sub(r"\1***", url)) for name, url in self._urls.items()
        ]
        self.description = (
            next(iter(self._urls)) if len(self._urls) == 1 else f"{len(self._urls):,} addresses"
        )

    def attach(self, keeper: Keeper) -> None:
        self._library.keeper = keeper

    async def fetch_page(self, query: str, cursor: str | None, page_size: int) -> ListingPage:
        return page_of(self._records, cursor, page_size)

    async def fetch(self, record: Record) -> Fetched:
        return await self._library.fetch(record, typed=self._urls[record.record_id])

    async def aclose(self) -> None:
        await self._library.aclose()


def _name(url: str) -> str:
    """A signed link's secret stays out of the id, and so out of tables and exports."""
    return _SECRET.sub(lambda found: f"{found[1]}***{fingerprint(found[0])[:6]}", url)


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and "@" not in parts.netloc
            and parts.port != 0
        ):
            return parts._replace(fragment="").geturl()
    except ValueError:
        pass
    raise SourceError("A web address must be like https://example.org/paper.pdf, with no user or password.")
