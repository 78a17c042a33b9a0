"""Papers in files on this machine."""

from __future__ import annotations

import asyncio
import contextlib
import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from sciwidgets.errors import PaperError
from sciwidgets.papers import SUFFIXES, paper_files, read_paper, sniff_format
from sciwidgets.papers.model import Paper
from sciwidgets.records import ListingPage, Record
from sciwidgets.sources.base import Keeper, page_of
from sciwidgets.sources.forms import form_rank
from sciwidgets.sources.paths import PathLike, find_papers
from sciwidgets.sources.pool import READ_SECONDS, ReaderPool

# Up to this size, reading plain text takes less time than handing it to another process.
_INLINE_BYTES = 200_000
_TURN_SECONDS = 5
# These include no other file, so their format need not be sniffed to know their version.
_ALONE = {".pdf", ".xml", ".html", ".docx", ".md"}


class FileSource:
    """The papers in a file, a folder (with its subfolders), a glob pattern or a list of those."""

    is_local = True

    def __init__(self, places: PathLike | Iterable[PathLike], *, read_timeout: float = READ_SECONDS) -> None:
        places = [places] if isinstance(places, str | os.PathLike) else list(places)
        self._files, self._others = find_papers(places)
        self.description = Path(places[0]).name if len(places) == 1 else f"{len(self._files):,} files"
        self._paths: dict[str, Path] = {}
        self._records: list[Record] = []
        self._pool = ReaderPool(read_timeout)
        self._last_turn: asyncio.Event | None = None

    def attach(self, keeper: Keeper) -> None:
        self._assign_ids(keeper.record_ids())

    def _assign_ids(self, known: Mapping[str, str]) -> None:
        """`known` gives the record id of each file URL in earlier runs, so that ids stay put and unique."""
        urls = [path.as_uri() for path in self._files]
        ids = _record_ids(self._files, urls, known)
        self._paths = dict(zip(ids, self._files, strict=True))
        records = (Record(id_, source_url=urls[place], position=place) for place, id_ in enumerate(ids))
        # Better forms first, so that the PDF of a paper that is also here as XML is never paid for.
        self._records = sorted(records, key=self._likely_rank)

    async def fetch_page(self, query: str, cursor: str | None, page_size: int) -> ListingPage:
        if not self._records:
            self._assign_ids({})
        page = page_of(self._records, cursor, page_size)
        records = await asyncio.to_thread(
            lambda: [
                replace(each, version=file_version(self._paths[each.record_id])) for each in page.records
            ]
        )
        return replace(page, records=records, notes=() if cursor else self._notes())

    async def fetch(self, record: Record) -> Paper:
        path = self._paths[record.record_id]
        if _is_small_text(path):
            return read_paper(path)
        earlier, self._last_turn = self._last_turn, (turn := asyncio.Event())
        try:
            paper = await self._pool.read(path)
            if earlier:
                # Keep the order of the listing, unless that means waiting for a file that hangs.
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(earlier.wait(), _TURN_SECONDS)
            return paper
        finally:
            turn.set()

    async def aclose(self) -> None:
        self._last_turn = None
        self._pool.close()

    def _likely_rank(self, record: Record) -> tuple[int, int]:
        suffix = self._paths[record.record_id].suffix.lower()
        return form_rank(SUFFIXES.get(suffix, "pdf"), record.record_id)

    def _notes(self) -> list[str]:
        if not self._others:
            return []
        kinds = Counter(path.suffix.lower() or "no suffix" for path in self._others)
        listed = ", ".join(f"{kind} ({count})" for kind, count in kinds.most_common())
        return [f"Files of these kinds were not read as papers: {listed}."]


def file_version(path: Path) -> str:
    digest = hashlib.sha256()
    # A file that cannot be opened fails when it is fetched, with its cause.
    with contextlib.suppress(OSError, PaperError):
        for part in [path] if path.suffix in _ALONE else paper_files(path):
            with part.open("rb", buffering=0) as file:
                while chunk := file.read(1 << 16):
                    digest.update(chunk)
    return digest.hexdigest()[:32]


def _is_small_text(path: Path) -> bool:
    try:
        return path.stat().st_size <= _INLINE_BYTES and sniff_format(path) == "text"
    except OSError as error:
        raise PaperError(f"Cannot open {path.name}: {error.strerror}.") from None


def _record_ids(paths: list[Path], urls: list[str], known: Mapping[str, str]) -> list[str]:
    """A file's name, with as many of its folders as it takes to tell it from every other file."""
    owners = {record_id: url for url, record_id in known.items()}
    names = Counter(path.name for path in paths)
    taken: set[str] = set()

    def is_free(record_id: str, url: str) -> bool:
        owner = owners.get(record_id, url)
        return record_id not in taken and (owner == url or not _exists(owner))

    def name(path: Path, url: str) -> str:
        if url in known and is_free(known[url], url):
            return known[url]
        depths = range(1 if names[path.name] == 1 else 2, len(path.parts))
        tails = (_printable("/".join(path.parts[-depth:])) for depth in depths)
        return next((tail for tail in tails if is_free(tail, url)), url)

    ids = []
    for path, url in zip(paths, urls, strict=True):
        ids.append(name(path, url))
        taken.add(ids[-1])
    return ids


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def _exists(url: str) -> bool:
    from urllib.request import url2pathname  # Slow to import, and only needed when two names clash.

    return url.startswith("file:") and os.path.exists(url2pathname(url.removeprefix("file:")))
