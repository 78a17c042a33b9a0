"""Papers that are already text, in a DataFrame."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sciwidgets.errors import PaperError, SourceError
from sciwidgets.papers import read_text
from sciwidgets.papers.model import Paper
from sciwidgets.records import ListingPage, Record, fingerprint
from sciwidgets.sources.base import page_of
from sciwidgets.sources.entries import entries_in, headings_of, record_of, text_in

if TYPE_CHECKING:
    import pandas as pd


class TextSource:
    """A row a paper: `text` or `abstract`, and optionally `record_id`, `title`, `year` and so on."""

    is_local = True

    def __init__(self, frame: pd.DataFrame) -> None:
        if not headings_of(frame.columns).keys() & {"text", "abstract"}:
            raise SourceError(
                f"The frame needs a column named text or abstract; it has {list(frame.columns)}. "
                "Rename the one that holds the papers."
            )
        if frame.empty:
            raise SourceError("The frame has no rows, so there are no papers to read.")
        self._records: list[Record] = []
        self._texts: dict[str, str] = {}
        for label, entry in zip(frame.index, entries_in(frame), strict=True):
            self._records.append(record := record_of(text_in(entry, "record_id") or str(label), entry))
            self._texts[record.record_id] = text_in(entry, "text")
        if len(self._texts) < len(frame):
            repeated = Counter(record.record_id for record in self._records).most_common(1)[0][0]
            raise SourceError(
                f"Two rows have the id {repeated!r}. Give each paper its own record_id, "
                "or call .reset_index(drop=True) if the ids come from the index."
            )
        self.description = f"a frame of {len(frame):,} texts"

    async def fetch_page(self, query: str, cursor: str | None, page_size: int) -> ListingPage:
        page = page_of(self._records, cursor, page_size)
        versioned = [replace(each, version=fingerprint(self._texts[each.record_id])) for each in page.records]
        return replace(page, records=versioned)

    async def fetch(self, record: Record) -> Paper:
        if (text := self._texts[record.record_id]).strip():
            return read_text(text, record.title)
        if record.abstract.strip():
            return replace(read_text(record.abstract, record.title), full_text=False)
        raise PaperError("Its row has no text.")
