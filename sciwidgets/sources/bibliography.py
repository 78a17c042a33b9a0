"""A reference manager's export: attached files where there are any, and else the papers' ids."""

from __future__ import annotations

import asyncio
import os
import re
from collections import Counter
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from sciwidgets.errors import PaperError, ServiceUnavailable, SourceError, TableError
from sciwidgets.papers.decoding import decode
from sciwidgets.records import ListingPage, Record, fingerprint
from sciwidgets.sources.attachments import Finder, is_link, is_snapshot, named_files
from sciwidgets.sources.base import Fetched, Keeper, page_of
from sciwidgets.sources.entries import TABLE_SUFFIXES, Entry, entries_in, headings_of, record_of, text_in
from sciwidgets.sources.exports import bibtex_entries, is_ris, ris_entries
from sciwidgets.sources.files import file_version
from sciwidgets.sources.identifiers import Id
from sciwidgets.sources.online.arxiv import ArxivSource
from sciwidgets.sources.online.markup import plain
from sciwidgets.sources.online.openalex import OpenAlexSource
from sciwidgets.sources.online.pubmed import PubMedSource
from sciwidgets.sources.online.source import OnlineSource, open_links
from sciwidgets.sources.online.texts import abstract_of
from sciwidgets.sources.paths import PathLike
from sciwidgets.sources.pool import ReaderPool

if TYPE_CHECKING:
    import pandas as pd

MAX_EXPORT_BYTES = 256 * 2**20
_LEADS = {"files", "doi", "arxiv", "pmid", "pmcid", "url", "abstract"}


class BibliographySource:
    """A BibTeX, RIS or CSV file, or a frame with such columns. `settings` are those of the online sources."""

    def __init__(
        self, export: PathLike | pd.DataFrame, *, folder: PathLike | None = None, **settings: Any
    ) -> None:
        if isinstance(export, str | os.PathLike):
            path = Path(export).expanduser()
            self.description, folder, entries = path.name, folder or path.parent, _read(path)
        else:
            self.description, entries = "a frame of references", _from_table(export, "The frame")
        if all("fault" in entry for entry in entries):
            fault = entries[0]["fault"] if entries else "Export them as BibTeX, RIS or CSV."
            raise SourceError(f"There are no references in {self.description}. {fault}")
        self._services: dict[str, OnlineSource] = {
            "arxiv": ArxivSource(**settings),
            "doi": OpenAlexSource(**settings),
            "pmid": (pubmed := PubMedSource(**settings)),
            "pmcid": pubmed,
        }
        self._pool = ReaderPool()
        self._paths: dict[str, Path] = {}
        self._faults: dict[str, str] = {}
        self._lost: dict[str, str] = {}
        self._records: list[Record] = []
        names = [named_files(entry.get("files")) for entry in entries]
        finder = Finder(Path(folder or "."), (name for each in names for name in each))
        keys: Counter[str] = Counter()
        for number, (entry, attached) in enumerate(zip(entries, names, strict=True), 1):
            key = self._key(entry, number)
            keys[key] += 1
            self._add(key if keys[key] == 1 else f"{key}#{keys[key]}", entry, attached, finder)
        # Those with a file first, so that a missing network does not keep them from being read.
        self._records.sort(key=lambda record: record.record_id not in self._paths)

    def attach(self, keeper: Keeper) -> None:
        for service in self._services.values():
            service.attach(keeper)

    async def fetch_page(self, query: str, cursor: str | None, page_size: int) -> ListingPage:
        page = page_of(self._records, cursor, page_size)
        return replace(
            page, records=await asyncio.to_thread(lambda: list(map(self._versioned, page.records)))
        )

    async def fetch(self, record: Record) -> Fetched:
        if fault := self._faults.get(record.record_id):
            raise PaperError(fault)
        lost = self._lost.get(record.record_id)
        try:
            fetched = await self._best(record)
        except PaperError as error:
            raise PaperError(" ".join(filter(None, (lost, str(error))))) from None
        return (
            replace(fetched, paper=replace(fetched.paper, notes=(lost, *fetched.paper.notes)))
            if lost
            else fetched
        )

    async def aclose(self) -> None:
        self._pool.close()
        for service in self._services.values():
            await service.aclose()

    async def _best(self, record: Record) -> Fetched:
        if path := self._paths.get(record.record_id):
            try:
                paper = await self._pool.read(path)
                if paper.full_text or not is_snapshot(path):
                    return Fetched(replace(paper, title=paper.title or record.title), record)
            except PaperError:
                # A saved web page is often a paywall's, and was not meant as the paper.
                if not is_snapshot(path):
                    raise
        try:
            return await self._online(record)
        except ServiceUnavailable as outage:
            if not record.abstract:
                raise
            note = f"Only the abstract was read. {outage}"
            return Fetched(replace(abstract_of(record), notes=(note,)), record, provisional=True)

    async def _online(self, record: Record) -> Fetched:
        # arXiv's files need no lookup, which would double the time at its pace.
        if "arxiv" not in record.ids or not record.title:
            for scheme, service in self._services.items():
                if scheme in record.ids and (
                    found := (await service.look_up([Id(scheme, record.ids[scheme])]))[0]
                ):
                    return await service.fetch(_completed(record, found))
        scheme = next((scheme for scheme in self._services if scheme in record.ids), "doi")
        return await self._services[scheme].fetch(record)

    def _key(self, entry: Entry, number: int) -> str:
        if key := (text_in(entry, "record_id") or text_in(entry, "key")).strip():
            return key
        ids = {} if "fault" in entry else record_of("", entry).ids
        named = (f"{scheme}:{ids[scheme]}" for scheme in ("doi", "arxiv", "pmid", "pmcid") if scheme in ids)
        return next(named, f"{self.description}#{number}")

    def _add(self, key: str, entry: Entry, attached: list[str], finder: Finder) -> None:
        if "fault" in entry:
            self._faults[key] = entry["fault"]
            self._records.append(Record(key, position=len(self._records)))
            return
        record = record_of(key, entry)
        ids, links = open_links([*filter(is_link, attached), *filter(is_link, [record.source_url])])
        record = replace(
            record, title=plain(record.title), abstract=plain(record.abstract), metadata=_tags(entry)
        )
        record = replace(record, ids=ids | record.ids, links=links, position=len(self._records))
        found = {name: finder.find(name) for name in attached if not is_link(name)}
        if lost := [PurePosixPath(name).name for name, path in found.items() if path is None]:
            self._lost[key] = f"Its attached file {lost[0]} was not found."
        paths = list(dict.fromkeys(filter(None, found.values())))
        paths = [path for path in paths if not is_snapshot(path)] or paths[:1]
        if not paths:
            # The key alone could be another paper's in another export.
            self._records.append(replace(record, version=fingerprint(repr((record.ids, record.links)))))
        for number, path in enumerate(paths, 1):
            # A further file may be a supplement, which the same title would make a duplicate.
            part = replace(record, record_id=f"{key}/{number}", title=f"{record.title} ({path.name})")
            part = replace(
                part if number > 1 else record, source_url=path.as_uri(), position=len(self._records)
            )
            self._paths[part.record_id] = path
            self._records.append(part)

    def _versioned(self, record: Record) -> Record:
        path = self._paths.get(record.record_id)
        return replace(record, version=file_version(path)) if path else record


def table_at(path: Path) -> pd.DataFrame:
    from sciwidgets.tables import read_table

    try:
        return read_table(path, text=True)
    except TableError as error:
        raise SourceError(str(error)) from None


def text_at(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_EXPORT_BYTES:
            raise SourceError(
                f"{path.name} is larger than the limit of {MAX_EXPORT_BYTES >> 20} MB. Split it."
            )
        return re.sub(r"\r\n?", "\n", decode(path.read_bytes())).replace("\ufeff", "")
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from None
    except PaperError as error:
        raise SourceError(f"Cannot read {path}. {error}") from None


def _read(path: Path) -> list[Entry]:
    if path.suffix.lower() in TABLE_SUFFIXES:
        return _from_table(table_at(path), path.name)
    text = text_at(path)
    return list(ris_entries(text) if is_ris(text) else bibtex_entries(text))


def _from_table(frame: pd.DataFrame, name: str) -> list[Entry]:
    if not headings_of(frame.columns).keys() & _LEADS:
        raise SourceError(
            f"{name} needs a column named text or abstract, or one that leads to the papers (file, DOI, "
            f"PMID, arXiv or URL); it has {list(frame.columns)[:20]}. Rename the right one."
        )
    return list(entries_in(frame.dropna(how="all")))


def _tags(entry: Entry) -> dict[str, Any]:
    """Of an export's dozens of fields, only these are worth searching by."""
    named = {name.lower(): value for name, value in entry["metadata"].items()}
    tags = next(
        (named[name] for name in ("keywords", "manual tags", "author keywords") if named.get(name)), None
    )
    return (
        {"keywords": tags if isinstance(tags, list) else re.split(r"\s*[;,]\s*", str(tags))} if tags else {}
    )


def _completed(own: Record, found: Record) -> Record:
    """The user's own entry comes first, and the service fills its gaps."""
    gaps = (
        "title",
        "abstract",
        "source_url",
        "authors",
        "year",
        "venue",
        "licence",
        "references",
        "retracted",
    )
    return replace(
        own,
        **{name: getattr(own, name) or getattr(found, name) for name in gaps},
        ids=found.ids | own.ids,
        links=tuple(dict.fromkeys((*found.links, *own.links))),
        metadata=found.metadata | own.metadata,
    )
