"""What sources keep in a workspace: listings and downloads."""

from __future__ import annotations

import contextlib
import hashlib
import json
from pathlib import Path

from msgspec.structs import replace

from sciwidgets.papers.model import Paper
from sciwidgets.records import Download, ListingPage, Record
from sciwidgets.workspace.packing import pack, unpack
from sciwidgets.workspace.store import Store


class Shelf:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._database = store.database

    def record_ids(self) -> dict[str, str]:
        return self._store.record_ids()

    def stored(self, record_id: str) -> tuple[Record, str] | None:
        """The record of a stored paper, and the revision that it was read at."""
        rows = self._database.execute(
            "SELECT record, revision FROM papers WHERE record_id = ?", (json.dumps(record_id),)
        )
        return (unpack(rows[0][0], Record), rows[0][1]) if rows else None

    def paper(self, record_id: str) -> Paper | None:
        return self._store.paper(record_id)

    def beside(self, path: str) -> Shelf:
        """The shelf of the workspace at `path`, or this one if there is none."""
        return Shelf(Store(path)) if Path(path).is_file() and Path(path) != self._store.path else self

    def download(self, record: Record) -> Download | None:
        rows = self._database.execute(
            "SELECT summary, body FROM downloads WHERE record_id = ? AND version = ?",
            (json.dumps(record.record_id), record.version),
        )
        return replace(unpack(rows[0][0], Download), body=rows[0][1]) if rows else None

    def store_download(self, record: Record, download: Download) -> None:
        self._database.execute(
            "REPLACE INTO downloads VALUES (?, ?, ?, ?)",
            (json.dumps(record.record_id), record.version, pack(replace(download, body=b"")), download.body),
        )

    def pdf(self, record_id: str) -> bytes | None:
        """The PDF that a stored paper was read from. None for another format, or a file since changed."""
        if (record := self._store.record(record_id)) is None:
            return None
        download = self.download(record)
        body = download.body if download else _unchanged_file(record)
        return body if b"%PDF-" in body[:1024] else None

    def pages(self, listing: str) -> list[tuple[ListingPage, float]]:
        """Each saved page, and when it was listed."""
        rows = self._database.execute(
            "SELECT page, listed_at FROM listing_pages WHERE listing = ? ORDER BY number", (listing,)
        )
        return [(unpack(page, ListingPage), listed_at) for page, listed_at in rows]

    def store_page(self, listing: str, number: int, page: ListingPage, listed_at: float) -> None:
        """The pages saved after it go, as they followed another page."""
        with self._database.transaction() as connection:
            connection.execute(
                "DELETE FROM listing_pages WHERE listing = ? AND number >= ?", (listing, number)
            )
            connection.execute(
                "INSERT INTO listing_pages VALUES (?, ?, ?, ?)", (listing, number, listed_at, pack(page))
            )


def _unchanged_file(record: Record) -> bytes:
    from urllib.request import url2pathname

    if record.source_url.startswith("file:") and record.version:
        with contextlib.suppress(OSError, ValueError):
            path = Path(url2pathname(record.source_url.removeprefix("file:")))
            if (
                path.is_file()
                and hashlib.sha256(body := path.read_bytes()).hexdigest()[:32] == record.version
            ):
                return body
    return b""
