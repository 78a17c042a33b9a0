"""Papers that a workspace already holds, such as the results of a search."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from sciwidgets.errors import PaperError, SourceError
from sciwidgets.papers.model import Paper
from sciwidgets.records import ListingPage, Record
from sciwidgets.sources.base import Keeper, page_of


class StoredSource:
    """Reads from the workspace at `path` if there is one, and else from the run's."""

    is_local = True

    def __init__(self, record_ids: Iterable[str], path: str | None = None) -> None:
        self._ids = list(dict.fromkeys(record_ids))
        if not self._ids:
            raise SourceError("The frame has no rows, so there are no papers to read.")
        self._path = path
        self._records: list[Record] = []
        self._revisions: dict[str, str] = {}
        self.description = f"{len(self._ids):,} papers of a workspace"

    def attach(self, keeper: Keeper) -> None:
        self._keeper = keeper.beside(self._path) if self._path else keeper
        self._records = []
        for record_id in self._ids:
            if (stored := self._keeper.stored(record_id)) is None:
                raise SourceError(
                    f"The frame has no text column, and the workspace has no paper {record_id!r}. "
                    "Name the workspace that holds these papers, or add their text."
                )
            self._records.append(replace(stored[0], position=None))
            self._revisions[record_id] = stored[1]

    def revision(self, record: Record) -> str:
        """The stored one, since the paper is not read again."""
        return self._revisions[record.record_id]

    async def fetch_page(self, query: str, cursor: str | None, page_size: int) -> ListingPage:
        return page_of(self._records, cursor, page_size)

    async def fetch(self, record: Record) -> Paper:
        if (paper := self._keeper.paper(record.record_id)) is None:
            raise PaperError("It was removed from the workspace during the run.")
        return paper
