"""Europe PMC's REST API."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any

from sciwidgets.records import ListingPage, Record
from sciwidgets.sources.base import Fetched
from sciwidgets.sources.entries import year_in
from sciwidgets.sources.identifiers import Id, known_ids
from sciwidgets.sources.online import profiles
from sciwidgets.sources.online.markup import plain
from sciwidgets.sources.online.paging import page_by_token, token_in
from sciwidgets.sources.online.source import OnlineSource, matched, open_links

_OWN_ID = re.compile(r"(?:europepmc:)?(?:(AGR|CBA|CTX|ETH|HIR|NBK|PAT|PMC|PPR)[/:](\w+)|((PPR)\d+))", re.I)
# Keeps the address of a lookup short.
_IDS_A_QUERY = 25
_STYLES = ("html", "pdf", "doi")


class EuropePmcSource(OnlineSource):
    """A query in Europe PMC's syntax, or PMIDs, PMC ids, DOIs and its own ids (`PPR123456`)."""

    profile, prefix, schemes = profiles.EUROPE_PMC, "europepmc", ("pmid", "pmcid", "doi")
    largest_page = 200

    async def look_up(self, ids: Sequence[Id]) -> list[Record | None]:
        records: list[Record] = []
        for start in range(0, len(ids), _IDS_A_QUERY):
            query = " OR ".join(map(_clause, ids[start : start + _IDS_A_QUERY]))
            records += (await self._ask(query, None, 4 * _IDS_A_QUERY)).records
        own = {record.record_id: record for record in records}
        return [found or own.get(str(id_)) for id_, found in zip(ids, matched(ids, records), strict=True)]

    async def _search(self, query: str, cursor: str | None, size: int) -> ListingPage:
        if self.span.is_bounded:
            query = "({}) AND FIRST_PDATE:[{} TO {}]".format(query, *self.span.closed())
        return await self._ask(query, cursor, size, "FIRST_PDATE_D desc" if self.newest_first else "")

    async def _fetch(self, record: Record) -> Fetched:
        if not (pmcid := record.ids.get("pmcid")):
            return await self.library.fetch(record)
        offer = [self.library.offer("Europe PMC's XML", self.service, f"/{pmcid}/fullTextXML", ".xml")]
        is_open = record.metadata.get("open_access")
        return await self.library.fetch(
            record, first=offer if is_open else (), middle=() if is_open else offer
        )

    @classmethod
    def _parse_id(cls, text: str) -> Id | None:
        if own := _OWN_ID.fullmatch(text):
            return Id("europepmc", f"{own[1] or own[4]}/{own[2] or own[3]}".upper())
        return super()._parse_id(text)

    async def _ask(self, query: str, cursor: str | None, size: int, order: str = "") -> ListingPage:
        def read(body: bytes) -> ListingPage:
            reply = json.loads(body)
            if "errMsg" in reply and not str(reply.get("errCode")).startswith("5"):
                raise self.service.bad_query(str(reply["errMsg"]))
            if "hitCount" not in reply:
                raise self.service.fault("a reply with no count of matches, as it also does for a bad query")
            records = [_record(result) for result in reply.get("resultList", {}).get("result", [])]
            return page_by_token(records, cursor, reply.get("nextCursorMark"), int(reply["hitCount"]), size)

        parameters = {"query": query, "format": "json", "resultType": "core", "pageSize": size, "sort": order}
        return await self.service.ask("/search", parameters | {"cursorMark": token_in(cursor) or "*"}, read)


def _clause(id_: Id) -> str:
    if id_.scheme in ("doi", "pmcid"):
        return f'DOI:"{id_.value}"' if id_.scheme == "doi" else f"PMCID:{id_.value}"
    source, _, number = id_.value.rpartition("/")
    return f"(EXT_ID:{number} AND SRC:{source or 'MED'})"


def _record(result: dict[str, Any]) -> Record:
    name = f"{result['source']}/{result['id']}"
    people = result.get("authorList", {}).get("author", [])
    authors = [each.get("fullName") or each.get("collectiveName") for each in people]
    kinds = result.get("pubTypeList", {}).get("pubType") or result.get("pubType", "").split("; ")
    comments = result.get("commentCorrectionList", {}).get("commentCorrection", [])
    offered = [
        link
        for link in result.get("fullTextUrlList", {}).get("fullTextUrl", [])
        if link.get("availabilityCode") in ("OA", "F") and link.get("documentStyle") in _STYLES
    ]
    offered.sort(key=lambda link: _STYLES.index(link["documentStyle"]))
    linked, links = open_links(link.get("url") for link in offered)
    return Record(
        f"europepmc:{name}",
        title=plain(result.get("title")),
        abstract=plain(result.get("abstractText")),
        source_url=f"https://europepmc.org/article/{name}",
        ids=linked | known_ids(doi=result.get("doi"), pmid=result.get("pmid"), pmcid=result.get("pmcid")),
        authors=tuple(filter(None, authors or result.get("authorString", "").rstrip(".").split(", "))),
        year=year_in(result.get("pubYear")),
        venue=result.get("journalInfo", {}).get("journal", {}).get("title")
        or result.get("journalTitle")
        or result.get("bookOrReportDetails", {}).get("publisher", ""),
        licence=result.get("license") or "",
        retracted="retracted publication" in map(str.lower, kinds)
        or any(comment.get("type", "").lower() == "retraction in" for comment in comments),
        links=links,
        metadata={
            "open_access": result.get("isOpenAccess") == "Y",
            "keywords": result.get("keywordList", {}).get("keyword", []),
        },
    )
