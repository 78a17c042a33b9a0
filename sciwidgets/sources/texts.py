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

if TYPE_CHECKING:
    import pandas as pd


class TextSource:
    """A row a paper: `text` or `abstract`, and optionally `record_id` (or `id`), `title` and `source_url`."""

    is_local = True

    def __init__(self, frame: pd.DataFrame) -> None:
        names = {str(name).strip().lower(): name for name in frame.columns}
        if not names.keys() & {"text", "full_text", "abstract"}:
            raise SourceError(
                f"The frame needs a column named text or abstract; it has {list(frame.columns)}. "
                "Rename the one that holds the papers."
            )
        if frame.empty:
            raise SourceError("The frame has no rows, so there are no papers to read.")

        def column(*choices: str) -> list[str]:
            name = next((names[choice] for choice in choices if choice in names), None)
            if name is None:
                return [""] * len(frame)
            return [
                "" if gap else str(cell) for cell, gap in zip(frame[name], frame[name].isna(), strict=True)
            ]

        ids = [
            given or str(label) for given, label in zip(column("record_id", "id"), frame.index, strict=True)
        ]
        if repeated := [record_id for record_id, count in Counter(ids).items() if count > 1]:
            raise SourceError(
                f"Two rows have the id {repeated[0]!r}. Give each paper its own record_id, "
                "or call .reset_index(drop=True) if the ids come from the index."
            )
        self._texts = dict(zip(ids, column("text", "full_text"), strict=True))
        self._records = list(
            map(Record, ids, column("title"), column("abstract"), column("source_url", "url"))
        )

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
