"""OpenAlex, which meters use by the day."""

from __future__ import annotations

import asyncio
import json
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from sciwidgets.errors import AccessError
from sciwidgets.net import Response
from sciwidgets.records import ListingPage, Record
from sciwidgets.sources.base import Fetched
from sciwidgets.sources.identifiers import Id, known_ids
from sciwidgets.sources.online import profiles
from sciwidgets.sources.online.markup import plain
from sciwidgets.sources.online.paging import page_by_token, token_in
from sciwidgets.sources.online.service import Missing, Service
from sciwidgets.sources.online.source import OnlineSource, open_links

_FIELDS = (
    "id,doi,ids,title,publication_year,authorships,primary_location,best_oa_location,locations,"
    "abstract_inverted_index,referenced_works,is_retracted,has_content"
)
# As in publication_year:2020 or title.search:dwarf, and unlike "COVID-19: a review".
_FILTER = re.compile(r"filter[=:](.*)|((?:[a-z]+(?:[._][a-z]+)+|cites|type|language):\S.*)")
_PATHS = {"openalex": "{}", "doi": "https://doi.org/{}", "pmid": "pmid:{}"}


class _Metered(Service):
    def check_throttling(self, response: Response) -> None:
        said = self.said(response.body) if response.status in (403, 429) else ""
        if "plan upgrade" in said.lower() or "invalid query" in said.lower():
            raise self.bad_query(said)
        if "budget" in said.lower():
            hours = (
                f"in {response.retry_after / 3600:.1f} hours" if response.retry_after else "at midnight UTC"
            )
            advice = "" if self.key else " A free key in OPENALEX_API_KEY gives ten times as much."
            raise AccessError(
                f"The daily quota at OpenAlex is spent. Run again when it renews, {hours}.{advice}"
            )
        super().check_throttling(response)


class OpenAlexSource(OnlineSource):
    """Words to search for, a filter (`publication_year:2020,is_oa:true`), or work ids, DOIs and PMIDs."""

    profile, prefix, schemes = profiles.OPENALEX, "openalex", ("openalex", "doi", "pmid")
    service_type = _Metered

    async def look_up(self, ids: Sequence[Id]) -> list[Record | None]:
        # One request each, as single works are free and lists are not.
        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._work(id_)) for id_ in ids]
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        return [task.result() for task in tasks]

    async def aclose(self) -> None:
        await super().aclose()
        await self._files.aclose()

    async def _search(self, query: str, cursor: str | None, size: int) -> ListingPage:
        def read(body: bytes) -> ListingPage:
            reply = json.loads(body)
            meta = reply["meta"]
            return page_by_token(
                list(map(_record, reply["results"])), cursor, meta.get("next_cursor"), meta["count"], size
            )

        given = _FILTER.fullmatch(query)
        dates = (
            f"{end}_publication_date:{day}" for end, day in zip(("from", "to"), self.span, strict=True) if day
        )
        parameters = {
            "search": None if given else query,
            "filter": ",".join([*filter(None, given.groups() if given else ()), *dates]),
            "sort": "publication_date:desc" if self.newest_first else None,
            "select": _FIELDS,
            "per_page": size,
            "cursor": token_in(cursor) or "*",
        }
        return await self.service.ask("/works", parameters, read)

    async def _fetch(self, record: Record) -> Fetched:
        # Its own copy is charged to the day's budget, so every free form comes first.
        if not (self.service.key and record.metadata.get("openalex_pdf")):
            return await self.library.fetch(record)
        offer = self.library.offer(
            "OpenAlex's PDF", self._files, f"/works/{record.ids['openalex']}.pdf", ".pdf"
        )
        return await self.library.fetch(record, last=[offer])

    @cached_property
    def _files(self) -> Service:
        moved = self.service.url != self.profile.url
        return _Metered(
            profiles.OPENALEX_FILES, self.settings, self.service.url if moved else None, self.service.key
        )

    async def _work(self, id_: Id) -> Record | None:
        path = "/works/" + _PATHS[id_.scheme].format(quote(id_.value))
        try:
            record = await self.service.ask(path, {"select": _FIELDS}, lambda body: _record(json.loads(body)))
        except Missing:
            return None
        return replace(record, record_id=str(id_)) if id_.scheme == "doi" else record


def _record(work: dict[str, Any]) -> Record:
    number = work["id"].rpartition("/")[2]
    own, primary, best = (work.get(name) or {} for name in ("ids", "primary_location", "best_oa_location"))
    places = [best, *(place for place in work.get("locations") or () if place.get("is_oa"))]
    linked, links = open_links(
        place.get(kind) for kind in ("pdf_url", "landing_page_url") for place in places
    )
    # PMC ids come as addresses that end in a bare number.
    pmcid = str(own.get("pmcid") or "").rstrip("/").rpartition("/")[2]
    places_of = work.get("abstract_inverted_index") or {}
    abstract = sorted((place, word) for word, positions in places_of.items() for place in positions)
    people = (
        (each.get("author") or {}).get("display_name") or each.get("raw_author_name")
        for each in work.get("authorships") or ()
    )
    return Record(
        f"openalex:{number}",
        title=plain(work.get("title") or work.get("display_name")),
        abstract=plain(" ".join(word for _, word in abstract)),
        source_url=work.get("doi") or work["id"],
        ids=linked | known_ids(doi=work.get("doi"), pmid=own.get("pmid"), pmcid=pmcid) | {"openalex": number},
        authors=tuple(filter(None, people)),
        year=work.get("publication_year"),
        venue=(primary.get("source") or {}).get("display_name") or primary.get("raw_source_name") or "",
        licence=best.get("license") or primary.get("license") or "",
        references=tuple(
            f"openalex:{cited.rpartition('/')[2]}" for cited in work.get("referenced_works") or ()
        ),
        retracted=bool(work.get("is_retracted")),
        links=links,
        metadata={"openalex_pdf": True} if (work.get("has_content") or {}).get("pdf") else {},
    )
