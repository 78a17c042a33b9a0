"""The two ways in which services page: by offset, up to a cap, and by token."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Sequence
from datetime import date

from msgspec.structs import replace

from sciwidgets.records import ListingPage, Record
from sciwidgets.sources.dates import Span

# Takes dates, an offset and a size. The cursor of its page is the next offset.
AskAt = Callable[[Span, int, int], Awaitable[ListingPage]]


async def page_by_offset(
    ask: AskAt, cursor: str | None, size: int, *, span: Span, cap: int, first_year: int
) -> ListingPage:
    """The service's own order up to its cap, then slices of dates that each fit under it, newest first."""
    offset, total, slices = json.loads(cursor) if cursor else (0, 0, [])
    while True:
        dates = Span(*map(date.fromordinal, slices[-1])) if slices else span
        page = await ask(dates, offset, min(size, cap - offset))
        count = page.total or 0
        if page.truncated:
            return replace(page, total=total or None)
        if not slices:
            # A page that is empty by mistake may also count no matches.
            total = count or total
        elif count > cap and not offset and dates.since != dates.until:
            slices += _halves(*slices.pop())
            continue
        elif count > cap and count >= total:
            # All in one day: the service takes no notice of dates.
            return replace(page, next_cursor=None, total=total, truncated=True)
        truncated = False
        if page.next_cursor and int(page.next_cursor) < cap:
            offset = int(page.next_cursor)
        elif slices:
            gap = not page.records and offset + count > 0
            offset, slices, truncated = 0, slices[:-1], count > cap
            if slices and not page.records and not gap:
                continue
        elif count > cap and offset + min(size, len(page.records)) >= cap:
            offset, slices = 0, _halves(*(day.toordinal() for day in span.closed(first_year)))
        else:
            offset = 0
        following = json.dumps([offset, total, slices]) if offset or slices else None
        return replace(page, next_cursor=following, total=total, truncated=truncated)


def _halves(first: int, last: int) -> list[list[int]]:
    middle = (first + last) // 2
    return [[first, middle], [middle + 1, last]] if first < last else [[first, last]]


def token_in(cursor: str | None) -> str | None:
    return cursor and cursor.partition(":")[2]


def page_by_token(
    records: Sequence[Record], cursor: str | None, token: str | None, total: int, size: int
) -> ListingPage:
    """The cursor also counts the records so far, which spares the request for a last, empty page."""
    seen = int(cursor.partition(":")[0]) + len(records) if cursor else len(records)
    stuck = token == (token_in(cursor) or "*")
    if records and token and not stuck and (seen < total or len(records) >= size):
        return ListingPage(records, f"{seen}:{token}", total)
    # Counts are estimates, so a listing that ends a little short of one is whole.
    return ListingPage(records, None, None if cursor and 0.9 * total <= seen else max(seen, total))
