"""What the five services' sources share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from msgspec.structs import fields, replace

from sciwidgets.errors import ConfigError, PaperError, SourceError
from sciwidgets.net.checks import check_count
from sciwidgets.records import ListingPage, Record, fingerprint
from sciwidgets.sources.base import Fetched, Keeper
from sciwidgets.sources.dates import DateLike, Span
from sciwidgets.sources.identifiers import Id, parse_id, split_ids, without_version
from sciwidgets.sources.online.service import Profile, Service, Settings, chosen_key, chosen_url
from sciwidgets.sources.online.texts import Library

DEFAULT_LIMIT = 100
_MAX_QUERY_CHARACTERS = 20_000
# The version of a record that stands for an id which the service does not know.
UNKNOWN = "unknown"


class OnlineSource(ABC):
    """`query` is words in the service's own syntax, or ids. docs/sources.md lists the settings."""

    profile: ClassVar[Profile]
    prefix: ClassVar[str]
    # The kinds of id that the service can look up. A bare id is of the first.
    schemes: ClassVar[tuple[str, ...]]
    largest_page: ClassVar[int] = 100
    service_type: ClassVar[type[Service]] = Service
    # The most records that one query gives.
    cap = 10**9

    def __init__(
        self,
        query: str | Iterable[str | int] = "",
        *,
        since: DateLike = None,
        until: DateLike = None,
        newest_first: bool = False,
        base_url: str | None = None,
        api_key: Any = None,
        cap: int | None = None,
        **settings: Any,
    ) -> None:
        self.query = (str(query) if isinstance(query, str | int) else ",".join(map(str, query))).strip()
        self.span, self.newest_first = Span.of(since, until), bool(newest_first)
        if cap is not None:
            check_count("cap", cap)
            self.cap = cap
        self.settings = settings_of(settings)
        self.service = self.service_type(
            self.profile, self.settings, chosen_url(self.profile, base_url), chosen_key(self.profile, api_key)
        )
        self.library = Library(self.settings, self.service)
        ids = self._ids = self.ids_in(self.query)
        if ids and self.span.is_bounded:
            raise ConfigError("since and until bound a query, but these are ids. Leave the dates out.")
        self.names_ids = bool(ids)
        self.default_limit = None if ids else DEFAULT_LIMIT
        shown = (
            f"{len(ids):,} ids"
            if len(ids) > 5
            else " ".join([id_.value for id_ in ids] or self.query.split())
        )
        bounds = (f" {name} {day}" for name, day in self.span._asdict().items() if day)
        self.description = f"{self.prefix}:{shown}{''.join(bounds)}"
        self.fingerprint = fingerprint(
            self.prefix, self.service.url, repr((self.span, newest_first, self.cap))
        )

    @classmethod
    def ids_in(cls, query: str) -> list[Id]:
        """Nothing, unless every word is an id."""
        parsed = [cls._parse_id(word) for word in split_ids(query)]
        return list(dict.fromkeys(filter(None, parsed))) if all(parsed) else []

    def attach(self, keeper: Keeper) -> None:
        self.library.keeper = keeper

    async def fetch_page(self, query: str, cursor: str | None = None, page_size: int = 100) -> ListingPage:
        check_count("page_size", page_size)
        size = min(page_size, self.largest_page)
        if ids := (self._ids if query == self.query else self.ids_in(query)):
            start = int(cursor or 0)
            asked = ids[start : start + size]
            records = [
                found or self._unknown(id_)
                for id_, found in zip(asked, await self.look_up(asked), strict=True)
            ]
            return ListingPage(records, str(start + size) if start + size < len(ids) else None, len(ids))
        if not query.strip():
            raise SourceError(f"The query is empty. Give words or ids after {self.prefix}:.")
        if len(query) > _MAX_QUERY_CHARACTERS:
            raise SourceError(f"The query is longer than the limit of {_MAX_QUERY_CHARACTERS:,} characters.")
        page = await self._search(" ".join(query.split()), cursor, size)
        if not cursor and not page.records and not page.total:
            return replace(page, notes=[f"No paper in {self.profile.name} matches the query.", *page.notes])
        return page

    async def fetch(self, record: Record) -> Fetched:
        if record.version == UNKNOWN:
            raise PaperError(f"{self.profile.name} has no paper with this id. Check it.")
        return await self._fetch(record)

    async def aclose(self) -> None:
        await self.library.aclose()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.description}>"

    @abstractmethod
    async def look_up(self, ids: Sequence[Id]) -> Sequence[Record | None]:
        """The record of each id, in order."""

    @abstractmethod
    async def _search(self, query: str, cursor: str | None, size: int) -> ListingPage: ...

    async def _fetch(self, record: Record) -> Fetched:
        return await self.library.fetch(record)

    @classmethod
    def _parse_id(cls, text: str) -> Id | None:
        id_ = parse_id(text, cls.schemes[0]) or parse_id(text.removeprefix(f"{cls.prefix}:"), cls.schemes[0])
        return id_ if id_ and id_.scheme in cls.schemes else None

    def _unknown(self, id_: Id) -> Record:
        own = id_.scheme == self.schemes[0]
        return Record(f"{self.prefix}:{id_.value}" if own else str(id_), version=UNKNOWN)


def matched(ids: Sequence[Id], records: Iterable[Record]) -> list[Record | None]:
    """For services that answer in any order, and leave unknown ids out."""
    by_id = {pair: record for record in reversed(list(records)) for pair in record.ids.items()}
    return [by_id.get((id_.scheme, without_version(id_))) for id_ in ids]


def settings_of(given: dict[str, Any]) -> Settings:
    names = [field.name for field in fields(Settings)]
    if unknown := given.keys() - set(names):
        raise ConfigError(f"There is no setting {min(unknown)}. The settings are: {', '.join(names)}.")
    hosts = given.get("trusted_hosts", ())
    trusted = tuple(host.lower() for host in ([hosts] if isinstance(hosts, str) else hosts))
    return replace(Settings(**given), trusted_hosts=trusted)


def open_links(urls: Iterable[str | None]) -> tuple[dict[str, str], tuple[str, ...]]:
    """Links to arXiv and PMC as ids, since those have ways of their own to be asked, and the other links."""
    parsed = {url: parse_id(url) for url in urls if url}
    ids = {
        id_.scheme: without_version(id_)
        for id_ in parsed.values()
        if id_ and id_.scheme in ("arxiv", "pmcid")
    }
    return ids, tuple(url for url, id_ in parsed.items() if id_ is None or id_.scheme == "doi")
