"""Walking one source's pages, with those of earlier runs taken from the workspace."""

from __future__ import annotations

import time
from collections.abc import AsyncGenerator
from itertools import count

from msgspec.structs import replace
from tenacity import AsyncRetrying, retry_if_result, stop_after_attempt, wait_exponential

from sciwidgets.errors import AccessError, ServiceError, ServiceUnavailable, SourceError
from sciwidgets.records import ListingPage, Record, fingerprint
from sciwidgets.sources.base import Keeper, Source, query_of

PAGE_SIZE = 200
_DAY = 86400
# After this long a listing is made afresh, which is how a later retraction is noticed.
_SAVED_SECONDS = 30 * _DAY
_EMPTY_PAGE_TRIES = 4
_STALLED_PAGES = 5


class _Saved:
    """The pages of earlier runs, as one."""

    def __init__(self, pages: list[tuple[ListingPage, float]]) -> None:
        self.records = {record.record_id: record for page, _ in pages for record in page.records}
        self.listed_at = min(listed_at for _, listed_at in pages)
        self.total, self.cursor = pages[0][0].total, pages[-1][0].next_cursor
        self.whole = not any(page.truncated for page, _ in pages)
        self.page = ListingPage(list(self.records.values()), self.cursor, self.total, notes=pages[0][0].notes)

    def covers(self, limit: int | None) -> bool:
        return self.cursor is None or (limit is not None and len(self.records) >= limit)

    def continues(self, fresh: dict[str, Record], total: int | None, newest_first: bool) -> bool:
        """Whether the pages just listed hold every paper that is new, so that the rest is as saved."""
        new = len(fresh.keys() - self.records.keys())
        if new == len(fresh):
            return False
        if total is None or self.total is None:
            return newest_first
        # A listing that has shrunk would shift under a saved offset.
        return total - self.total <= new and (total >= self.total or (newest_first and self.cursor is None))


class PageWalk:
    """Only a source with a `fingerprint` has its pages saved. Each run asks it for the first page again."""

    def __init__(self, source: Source, keeper: Keeper, limit: int | None) -> None:
        self._source, self._keeper, self._limit = source, keeper, limit
        self._query = query_of(source)
        settings = getattr(source, "fingerprint", None)
        self._key = fingerprint(settings, self._query) if isinstance(settings, str) else None
        self._listed: set[str] = set()

    async def pages(self) -> AsyncGenerator[ListingPage]:
        saved = self._saved()
        if saved and saved.covers(self._limit) and self._is_fixed(saved):
            yield saved.page
            return
        fresh: dict[str, Record] = {}
        met: set[tuple[str, ...]] = {()}
        cursor = total = resumed = None
        last_useful = 0
        for number in count():
            try:
                page = await self._page(cursor)
            except (ServiceUnavailable, AccessError) as error:
                if number or not saved or not saved.covers(self._limit):
                    raise
                day = time.strftime("%Y-%m-%d", time.localtime(saved.listed_at))
                note = f"{error} The listing of {day} was used, so newer papers may be missing."
                yield replace(saved.page, notes=[note])
                return
            except ServiceError, SourceError:
                if cursor is not None and cursor == resumed:
                    # The saved cursor may have expired, and must not fail every later run.
                    self._save(0, ListingPage([], truncated=True), 0)
                raise
            if (ids := tuple(record.record_id for record in page.records)) not in met:
                met.add(ids)
                last_useful = number
            elif number - last_useful >= _STALLED_PAGES:
                raise ServiceError(
                    f"The source has stalled: {_STALLED_PAGES} pages in a row held no new paper."
                )
            total, listed_at = total if number else page.total, time.time()
            if saved and page.next_cursor is not None:
                fresh.update(zip(ids, page.records, strict=True))
                if saved.continues(fresh, total, getattr(self._source, "newest_first", False)):
                    # A page that reaches beyond the saved ones has the later cursor.
                    if rest := [record for id_, record in saved.records.items() if id_ not in fresh]:
                        page = replace(page, records=[*page.records, *rest], next_cursor=saved.cursor)
                        listed_at, resumed = saved.listed_at, saved.cursor
                    saved = None
            page = self._judged(page, number, spliced=len(page.records) > len(ids))
            self._save(number, page, listed_at)
            yield page
            if (cursor := page.next_cursor) is None:
                return

    def _saved(self) -> _Saved | None:
        if not (pages := self._keeper.pages(self._key) if self._key else []):
            return None
        saved = _Saved(pages)
        return saved if saved.whole and time.time() - saved.listed_at < _SAVED_SECONDS else None

    def _is_fixed(self, saved: _Saved) -> bool:
        """A list of ids gains no papers, so it is looked up once a day at most."""
        return bool(getattr(self._source, "names_ids", False)) and time.time() - saved.listed_at < _DAY

    def _save(self, number: int, page: ListingPage, listed_at: float) -> None:
        if self._key:
            self._keeper.store_page(self._key, number, page, listed_at)

    def _judged(self, page: ListingPage, number: int, *, spliced: bool) -> ListingPage:
        """The page, marked as truncated and with the reason if papers are missing."""
        self._listed.update(record.record_id for record in page.records)
        if page.next_cursor is None and not spliced and len(self._listed) < (page.total or 0):
            cause = f"the source counts {page.total:,} papers but gave only {len(self._listed):,}"
        elif page.truncated:
            cause = "the source has more papers than it gives for one query"
        elif not page.records and page.next_cursor is not None:
            cause = f"page {number + 1} stayed empty"
        else:
            return page
        note = (
            f"The listing is truncated: {cause}. Narrow the query. The next run starts from the first page."
        )
        return replace(page, truncated=True, notes=[*page.notes, note])

    async def _page(self, cursor: str | None) -> ListingPage:
        """Services now and then send an empty page in mid-listing."""

        def is_gap(page: ListingPage) -> bool:
            more = page.next_cursor is not None or len(self._listed) < (page.total or 0)
            return more and not page.records and not page.truncated

        async def ask() -> ListingPage:
            return await self._source.fetch_page(
                self._query, cursor, min(self._limit or PAGE_SIZE, PAGE_SIZE)
            )

        return await AsyncRetrying(
            retry=retry_if_result(is_gap),
            stop=stop_after_attempt(_EMPTY_PAGE_TRIES),
            wait=wait_exponential(multiplier=0.25),
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )(ask)
