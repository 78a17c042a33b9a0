"""Semantic Scholar's Graph API."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from sciwidgets.records import ListingPage, Record
from sciwidgets.sources.dates import Span
from sciwidgets.sources.identifiers import Id, known_ids, without_version
from sciwidgets.sources.online import profiles
from sciwidgets.sources.online.markup import plain
from sciwidgets.sources.online.paging import page_by_offset, page_by_token, token_in
from sciwidgets.sources.online.source import OnlineSource, open_links

_FIELDS = "title,abstract,externalIds,authors,year,venue,openAccessPdf"
# The bulk search gives no nested fields.
_ALL_FIELDS = f"{_FIELDS},references.paperId"
_BULK_PAGE = 1000
_FIRST_YEAR = 1800
_OPERATOR = re.compile(r'["|*]|(?:^|\s)[+-]')
_NAMES = {
    "s2": "",
    "corpusid": "CorpusId:",
    "doi": "DOI:",
    "arxiv": "ARXIV:",
    "pmid": "PMID:",
    "pmcid": "PMCID:",
}


class SemanticScholarSource(OnlineSource):
    """Words, a query with the bulk search's operators (`+ | - " *`), or ids of any kind."""

    profile, prefix, schemes = profiles.SEMANTIC_SCHOLAR, "s2", ("s2", "doi", "arxiv", "pmid", "pmcid")
    cap = 1000

    async def look_up(self, ids: Sequence[Id]) -> list[Record | None]:
        def read(body: bytes) -> list[Record | None]:
            return [paper and _record(paper) for _, paper in zip(ids, json.loads(body), strict=True)]

        names = [_NAMES[id_.scheme] + without_version(id_).removeprefix("PMC") for id_ in ids]
        return await self.service.ask("/paper/batch", {"fields": _ALL_FIELDS}, read, body={"ids": names})

    async def _search(self, query: str, cursor: str | None, size: int) -> ListingPage:
        # A hyphen within a word matches nothing.
        query = re.sub(r"(?<=\w)-(?=\w)", " ", query)
        if self.newest_first or _OPERATOR.search(query):
            return await self._ask_bulk(query, cursor)
        ask = partial(self._ask, query)
        return await page_by_offset(ask, cursor, size, span=self.span, cap=self.cap, first_year=_FIRST_YEAR)

    @classmethod
    def _parse_id(cls, text: str) -> Id | None:
        corpus = re.fullmatch(r"corpusid:(\d+)", text, re.I)
        return Id("corpusid", corpus[1]) if corpus else super()._parse_id(text)

    async def _ask(self, query: str, span: Span, offset: int, size: int) -> ListingPage:
        def read(body: bytes) -> ListingPage:
            reply = json.loads(body)
            records, total = list(map(_record, reply.get("data") or ())), int(reply["total"])
            if "next" in reply:
                return ListingPage(records, str(int(reply["next"])), total)
            # Its count drifts, so under the cap the end of the records is the truer one.
            return ListingPage(
                records, None, offset + len(records) if records and total <= self.cap else total
            )

        parameters = {"query": query, "fields": _ALL_FIELDS, "offset": offset, "limit": size, **_dates(span)}
        return await self.service.ask("/paper/search", parameters, read)

    async def _ask_bulk(self, query: str, cursor: str | None) -> ListingPage:
        def read(body: bytes) -> ListingPage:
            reply = json.loads(body)
            records = list(map(_record, reply.get("data") or ()))
            return page_by_token(records, cursor, reply.get("token"), int(reply["total"]), _BULK_PAGE)

        # It has no order of relevance, and the most cited papers are a better first hundred than any.
        order = "publicationDate:desc" if self.newest_first else "citationCount:desc"
        parameters = {"query": query, "fields": _FIELDS, "sort": order, "token": token_in(cursor)}
        return await self.service.ask("/paper/search/bulk", parameters | _dates(self.span), read)


def _dates(span: Span) -> dict[str, str]:
    return {"publicationDateOrYear": f"{span.since or ''}:{span.until or ''}"} if span.is_bounded else {}


def _record(paper: dict[str, Any]) -> Record:
    own, pdf = paper.get("externalIds") or {}, paper.get("openAccessPdf") or {}
    linked, links = open_links([pdf.get("url")])
    ids = known_ids(
        doi=own.get("DOI"), arxiv=own.get("ArXiv"), pmid=own.get("PubMed"), pmcid=own.get("PubMedCentral")
    )
    return Record(
        f"s2:{paper['paperId']}",
        title=plain(paper.get("title")),
        abstract=plain(paper.get("abstract")),
        source_url=f"https://www.semanticscholar.org/paper/{paper['paperId']}",
        ids=linked | ids | {"s2": paper["paperId"]},
        authors=tuple(author["name"] for author in paper.get("authors") or () if author.get("name")),
        year=paper.get("year"),
        venue=paper.get("venue") or "",
        licence=pdf.get("license") or "",
        references=tuple(
            f"s2:{cited['paperId']}" for cited in paper.get("references") or () if cited.get("paperId")
        ),
        links=links,
    )
