"""Walking a source's pages.

Every run lists from the first page, and the workspace says what is settled. A saved cursor would miss
papers published since, and could not say which papers make up the table.
"""

from __future__ import annotations

from collections.abc import AsyncIterator
from itertools import count

from tenacity import AsyncRetrying, retry_if_result, stop_after_attempt, wait_exponential

from sciwidgets.errors import ServiceError
from sciwidgets.records import Record
from sciwidgets.runs.ledger import Ledger
from sciwidgets.sources import Listing, Source

_EMPTY_PAGE_TRIES = 4
_STALLED_PAGES = 5


async def list_records(source: Source, limit: int | None, ledger: Ledger) -> AsyncIterator[Record]:
    """Each record once, up to `limit`. Keeps `ledger.total` and the ledger's notes current."""
    seen: set[str] = set()
    cursor: str | None = None
    listed = last_useful = 0
    for number in count():
        page = await _page(source, cursor, listed)
        listed += len(page.records)
        unseen = {record.record_id: record for record in page.records if record.record_id not in seen}
        records = list(unseen.values())[: None if limit is None else limit - len(seen)]
        seen.update(record.record_id for record in records)
        at_limit = len(seen) == limit
        finished = at_limit or page.next_cursor is None
        ledger.total = len(seen) if finished else min(filter(None, (page.total, limit)), default=None)
        for note in page.notes:
            ledger.note(note)
        if at_limit and (len(records) < len(unseen) or page.next_cursor is not None):
            ledger.note(f"The limit of {limit} papers was reached; the source has {page.total or 'more'}.")
        elif finished and listed < (page.total or 0):
            ledger.note(f"The source counts {page.total} papers but gave only {listed}. Narrow the query.")
        elif not page.records and not finished:
            ledger.note(f"Page {number + 1} of the listing stayed empty, so papers may be missing.")
        ledger.announce("listed")
        for record in records:
            yield record
        if finished:
            return
        last_useful = number if records else last_useful
        if number - last_useful >= _STALLED_PAGES:
            raise ServiceError(f"The source has stalled: {_STALLED_PAGES} pages in a row held no new paper.")
        cursor = page.next_cursor


async def _page(source: Source, cursor: str | None, listed: int) -> Listing:
    """Services now and then send an empty page in mid-listing."""
    retrying = AsyncRetrying(
        retry=retry_if_result(
            lambda page: not page.records and (page.next_cursor is not None or listed < (page.total or 0))
        ),
        stop=stop_after_attempt(_EMPTY_PAGE_TRIES),
        wait=wait_exponential(multiplier=0.25),
        retry_error_callback=lambda state: state.outcome and state.outcome.result(),
    )

    async def ask() -> Listing:
        return await source.list_page(cursor)

    return await retrying(ask)
