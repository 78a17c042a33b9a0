"""What the pipeline asks of a source."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from msgspec import Struct

from sciwidgets.papers.model import Paper
from sciwidgets.records import Record

PAGE_SIZE = 200
# How much of its opening stands in for the abstract of a paper that marks none.
OPENING_LENGTH = 3000


class Listing(Struct, frozen=True):
    """One page of records. The last page has no `next_cursor`."""

    records: Sequence[Record]
    next_cursor: str | None = None
    # How many records match in all, if the source knows.
    total: int | None = None
    notes: Sequence[str] = ()


@runtime_checkable
class Source(Protocol):
    """Lists papers page by page and fetches each on demand. An `aclose()`, if any, is awaited at the end."""

    async def list_page(self, cursor: str | None) -> Listing: ...

    async def fetch(self, record: Record) -> Paper: ...


def page_bounds(cursor: str | None, total: int) -> tuple[range, str | None]:
    """The positions on one page of an in-memory list, and the cursor of the next page."""
    start = int(cursor or 0)
    stop = min(start + PAGE_SIZE, total)
    return range(start, stop), str(stop) if stop < total else None
