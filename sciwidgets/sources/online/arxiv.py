"""arXiv's Atom API."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from sciwidgets.papers.xmltree import Element
from sciwidgets.records import ListingPage, Record
from sciwidgets.sources.dates import Span
from sciwidgets.sources.entries import year_in
from sciwidgets.sources.identifiers import Id, known_ids, without_version
from sciwidgets.sources.online import profiles
from sciwidgets.sources.online.markup import plain, words, xml
from sciwidgets.sources.online.paging import page_by_offset
from sciwidgets.sources.online.source import OnlineSource

_FIRST_YEAR = 1986
_TERM = re.compile(r'(?:\w+:)?(?:"[^"]*"|\[[^\]]*\]|(?<=:)\([^()]*\))|[()]|[^\s()"]+')
_FIELD = re.compile(r"(?:ti|au|abs|co|jr|cat|rn|id|all|submittedDate|lastUpdatedDate):")
_OPERATORS = {"AND": "AND", "OR": "OR", "ANDNOT": "ANDNOT", "NOT": "ANDNOT"}
# An index may leave these out, and then a query that requires one matches nothing.
_STOP_WORDS = frozenset("a an and are as at by for from in is of on or the to with".split())  # noqa: SIM905
# The feed has no field for it, but the comment says so.
_WITHDRAWN = re.compile(
    r"^\W*withdrawn\b|\b(?:paper|article|manuscript|submission|preprint|work) (?:has been|is|was) "
    r"(?:withdrawn|retracted)\b(?! from)",
    re.I,
)


class ArxivSource(OnlineSource):
    """Words that must all occur, a query in arXiv's own syntax (`cat:astro-ph.GA AND ti:dwarf`), or ids."""

    profile, prefix, schemes = profiles.ARXIV, "arxiv", ("arxiv",)
    largest_page, cap = 200, 10_000

    async def look_up(self, ids: Sequence[Id]) -> list[Record | None]:
        records, _ = await self._feed(id_list=",".join(id_.value for id_ in ids), max_results=len(ids))
        in_order = sorted(records, key=lambda record: int(record.version[1:] or 0))
        found = {record.ids["arxiv"]: record for record in in_order}
        for record in records:
            # One that was asked for by its version is named by it.
            found[record.ids["arxiv"] + record.version] = replace(
                record, record_id=record.record_id + record.version
            )
        return [found.get(id_.value) for id_ in ids]

    async def _search(self, query: str, cursor: str | None, size: int) -> ListingPage:
        ask = partial(self._ask, _in_syntax(query))
        return await page_by_offset(ask, cursor, size, span=self.span, cap=self.cap, first_year=_FIRST_YEAR)

    async def _ask(self, query: str, span: Span, offset: int, size: int) -> ListingPage:
        if span.is_bounded:
            since, until = span.closed(_FIRST_YEAR)
            query = f"({query}) AND submittedDate:[{since:%Y%m%d}0000 TO {until:%Y%m%d}2359]"
        order = "submittedDate" if self.newest_first else "relevance"
        records, total = await self._feed(
            search_query=query, start=offset, max_results=size, sortBy=order, sortOrder="descending"
        )
        end = offset + len(records)
        return ListingPage(records, str(end) if records and end < total else None, total)

    async def _feed(self, **parameters: Any) -> tuple[list[Record], int]:
        return await self.service.ask("/api/query", parameters, self._read_feed)

    def _read_feed(self, body: bytes) -> tuple[list[Record], int]:
        feed = xml(body)
        entries = feed.findall("entry")
        for entry in entries:
            if "/api/errors" in words(entry.find("id")):
                raise self.service.bad_query(words(entry.find("summary")))
        return list(map(_record, entries)), int(words(feed.find("totalResults")))


def _record(entry: Element) -> Record:
    versioned = words(entry.find("id")).split("/abs/", 1)[1]
    number = without_version(Id("arxiv", versioned))
    abstract = words(entry.find("summary"))
    dois = words(entry.find("doi")).split()
    return Record(
        f"arxiv:{number}",
        title=plain(words(entry.find("title"))),
        abstract=plain(abstract),
        source_url=f"https://arxiv.org/abs/{versioned}",
        version=versioned.removeprefix(number),
        ids=known_ids(doi=dois and dois[0]) | {"arxiv": number},
        authors=tuple(map(words, entry.iterfind("author/name"))),
        year=year_in(entry.findtext("published")),
        venue=words(entry.find("journal_ref")) or "arXiv",
        retracted=any(_WITHDRAWN.search(text) for text in (words(entry.find("comment")), abstract[:80])),
        metadata={"categories": [category.get("term") for category in entry.iterfind("category")]},
    )


def _in_syntax(query: str) -> str:
    """Gives each bare word a field, and joins terms by AND where no operator does."""
    terms = _TERM.findall(query)
    terms = [term for term in terms if term not in _STOP_WORDS] or terms
    parts: list[str] = []
    for term in terms:
        if term == "NOT" and parts[-1:] == ["AND"]:
            parts.pop()
        if term not in (*_OPERATORS, ")") and parts and parts[-1] not in (*_OPERATORS, "("):
            parts.append("AND")
        if term in (*_OPERATORS, "(", ")") or _FIELD.match(term):
            parts.append(_OPERATORS.get(term, term))
        else:
            parts.append(
                f"all:{term}" if re.fullmatch(r'[\w*?]+|".*"', term) else f'all:"{term.replace(chr(34), "")}"'
            )
    return " ".join(parts).replace("( ", "(").replace(" )", ")")
