"""`Intake`: one run's records and papers, from one source or several."""

from __future__ import annotations

from collections import deque
from collections.abc import AsyncGenerator, Callable

from msgspec.structs import replace

from sciwidgets.errors import AccessError, ServiceUnavailable
from sciwidgets.papers import read_text
from sciwidgets.papers.model import Paper
from sciwidgets.records import Record
from sciwidgets.sources.base import Fetched, Keeper, Source
from sciwidgets.sources.combined import Sources
from sciwidgets.sources.pages import PageWalk

# The table holds each source's papers together, in the order of the sources.
_POSITIONS_A_SOURCE = 10**9


class _Feed:
    def __init__(self, source: Source, keeper: Keeper, limit: int | None, number: int) -> None:
        self.source = source
        self.limit: int | None = limit or getattr(source, "default_limit", None)
        self.pages = PageWalk(source, keeper, self.limit).pages()
        self.waiting: deque[Record] = deque()
        self.first_position = number * _POSITIONS_A_SOURCE
        self.taken = 0
        self.matches: int | None = None
        self.more_pages = True
        self.failed = False

    @property
    def has_more(self) -> bool:
        return not self.failed and (self.more_pages or bool(self.waiting))

    @property
    def expected(self) -> int | None:
        if self.failed:
            return self.taken
        known = self.matches if self.more_pages else self.taken + len(self.waiting)
        return min((count for count in (known, self.limit) if count is not None), default=None)


class Intake:
    """`tell` hears each note for the user, and None after each page."""

    def __init__(
        self, source: Source | Sources, keeper: Keeper, limit: int | None, tell: Callable[[str | None], None]
    ) -> None:
        parts = source.parts if isinstance(source, Sources) else (source,)
        self._feeds = [_Feed(part, keeper, limit, number) for number, part in enumerate(parts)]
        self._keeper, self._limit, self._tell = keeper, limit, tell
        self._sources: dict[str, Source] = {}
        self.truncated = False

    @property
    def total(self) -> int | None:
        """How many records there will be, as far as is known."""
        counts = [count for feed in self._feeds if (count := feed.expected) is not None]
        if len(counts) < len(self._feeds):
            return None
        return min(sum(counts), self._limit or sum(counts))

    def source_of(self, record: Record) -> Source:
        return self._sources[record.record_id]

    async def records(self) -> AsyncGenerator[tuple[int, Record]]:
        """Each record once, with its place in the table. Sources take turns, so they share a limit."""
        for feed in self._feeds:
            if hasattr(feed.source, "attach"):
                feed.source.attach(self._keeper)
        turns, outage = deque(self._feeds), None
        try:
            while turns and len(self._sources) != self._limit:
                feed = turns.popleft()
                try:
                    record = await self._next(feed)
                except (ServiceUnavailable, AccessError) as error:
                    # The other sources are still worth listing.
                    feed.failed, outage = True, outage or error
                    continue
                if record is None:
                    continue
                self._sources[record.record_id] = feed.source
                position = feed.taken if record.position is None else record.position
                feed.taken += 1
                if feed.taken != feed.limit:
                    turns.append(feed)
                yield feed.first_position + position, record
        finally:
            for feed in self._feeds:
                await feed.pages.aclose()
        if outage:
            raise outage
        for feed in self._feeds:
            if note := self._left_out(feed):
                self._tell(note)

    async def fetch(self, record: Record) -> Fetched:
        got: Fetched | Paper | str = await self.source_of(record).fetch(record)
        if isinstance(got, str):
            got = read_text(got, record.title)
        fetched = got if isinstance(got, Fetched) else Fetched(got, record)
        return replace(fetched, record=replace(fetched.record, record_id=record.record_id))

    async def _next(self, feed: _Feed) -> Record | None:
        while feed.has_more:
            if not feed.waiting:
                page = await anext(feed.pages)
                feed.waiting.extend(each for each in page.records if each.record_id not in self._sources)
                feed.more_pages = page.next_cursor is not None
                feed.matches = feed.matches if page.total is None else page.total
                self.truncated |= page.truncated
                for note in (*page.notes, None):
                    self._tell(note)
            elif (record := feed.waiting.popleft()).record_id not in self._sources:
                return record
        return None

    def _left_out(self, feed: _Feed) -> str | None:
        if not feed.has_more:
            return None
        more = max(feed.matches or 0, feed.taken + len(feed.waiting)) - feed.taken
        known = more and (feed.matches is not None or not feed.more_pages)
        name = getattr(feed.source, "description", "the source")
        left = f"{more:,} more of {more + feed.taken:,} matched" if known else "more matched"
        if self._limit:
            return f"The limit of {self._limit:,} papers was reached; {left} in {name}."
        return f"The first {feed.taken:,} papers were taken; {left} in {name}. Set a limit to take more."
