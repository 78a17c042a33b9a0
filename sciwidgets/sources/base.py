"""What the pipeline asks of a source."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from msgspec import Struct

from sciwidgets.errors import ServiceUnavailable
from sciwidgets.papers.model import Paper
from sciwidgets.records import Download, ListingPage, Record


class SiteUnavailable(ServiceUnavailable):
    """The one site that has a paper is down, which says nothing of the sites of other papers."""


class Fetched(Struct, frozen=True):
    """A paper, and its record with what the download added to it."""

    paper: Paper
    record: Record
    # A better text may be had later, so the next run fetches again.
    provisional: bool = False


@runtime_checkable
class Source(Protocol):
    """Lists papers page by page and fetches each on demand. docs/sources.md has the optional members."""

    async def fetch_page(self, query: str, cursor: str | None, page_size: int) -> ListingPage: ...

    async def fetch(self, record: Record) -> Paper | Fetched: ...


class Keeper(Protocol):
    """What sources keep in a workspace. A source with an `attach` method is handed one before each run."""

    def record_ids(self) -> dict[str, str]: ...

    def stored(self, record_id: str) -> tuple[Record, str] | None: ...

    def paper(self, record_id: str) -> Paper | None: ...

    def beside(self, path: str) -> Keeper: ...

    def download(self, record: Record) -> Download | None: ...

    def store_download(self, record: Record, download: Download) -> None: ...

    def pages(self, listing: str) -> list[tuple[ListingPage, float]]: ...

    def store_page(self, listing: str, number: int, page: ListingPage, listed_at: float) -> None: ...


def page_of(records: Sequence[Record], cursor: str | None, page_size: int) -> ListingPage:
    """One page of a list that is all in memory."""
    start = int(cursor or 0)
    stop = start + page_size
    return ListingPage(records[start:stop], str(stop) if stop < len(records) else None, len(records))


def query_of(source: object) -> str:
    query = getattr(source, "query", "")
    return query if isinstance(query, str) else ""
