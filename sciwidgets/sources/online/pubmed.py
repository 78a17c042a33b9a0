"""PubMed through NCBI's E-utilities, with full text from PMC."""

from __future__ import annotations

import copy
import json
import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from urllib.parse import urlencode

from lxml import etree

from sciwidgets.errors import PaperError
from sciwidgets.papers.jats import read_jats
from sciwidgets.papers.xmltree import Element
from sciwidgets.records import ListingPage, Record
from sciwidgets.sources.base import Fetched
from sciwidgets.sources.dates import Span
from sciwidgets.sources.entries import year_in
from sciwidgets.sources.identifiers import Id, known_ids
from sciwidgets.sources.online import profiles
from sciwidgets.sources.online.markup import words, xml
from sciwidgets.sources.online.paging import page_by_offset
from sciwidgets.sources.online.source import OnlineSource, matched

_FIRST_YEAR = 1780
_LONGEST_GET = 1800
_AT_CAP = re.compile(r"retstart.{0,40}larger than|first [\d,]+ records", re.S)
_BAD_QUERY = re.compile(
    r"invalid|empty|syntax|nothing to ?do|not (?:valid|supported)|too (?:long|many)", re.I
)
_SCHEMES = {"doi": "doi", "pmc": "pmcid", "pubmed": "pmid"}


class PubMedSource(OnlineSource):
    """A query as on PubMed's site, or PMIDs, PMC ids and DOIs."""

    profile, prefix, schemes = profiles.PUBMED, "pubmed", ("pmid", "pmcid", "doi")
    cap = 9_999

    async def look_up(self, ids: Sequence[Id]) -> list[Record | None]:
        pmids = [id_.value for id_ in ids if id_.scheme == "pmid"]
        if dois := [f'"{id_.value}"[doi]' for id_ in ids if id_.scheme == "doi"]:
            hits = await self._call(
                "/esearch.fcgi", self._read_hits, term=" OR ".join(dois), retmax=2 * len(dois)
            )
            pmids += hits[0] if hits else []
        found = matched(ids, await self._articles(pmids))
        return [
            _in_pmc(id_.value) if id_.scheme == "pmcid" else record
            for id_, record in zip(ids, found, strict=True)
        ]

    async def _search(self, query: str, cursor: str | None, size: int) -> ListingPage:
        ask = partial(self._ask, query)
        page = await page_by_offset(ask, cursor, size, span=self.span, cap=self.cap, first_year=_FIRST_YEAR)
        # Only now, as the ids of a slice that proves too large are not wanted.
        ids = [Id("pmid", record.record_id) for record in page.records]
        articles = await self._articles([id_.value for id_ in ids])
        records = list(
            {each.record_id: each for each in (*matched(ids, articles), *articles) if each}.values()
        )
        notes = list(page.notes)
        if len(records) < len(ids):
            notes.append("PubMed listed some ids that it has no record of, and those were left out.")
        return ListingPage(records, page.next_cursor, page.total, page.truncated, notes)

    async def _fetch(self, record: Record) -> Fetched:
        if not (pmcid := record.ids.get("pmcid")):
            return await self.library.fetch(record)
        parameters = {"db": "pmc", "id": pmcid.removeprefix("PMC"), "retmode": "xml", **_caller()}
        offer = self.library.offer("NCBI's XML", self.service, "/efetch.fcgi", ".xml", **parameters)
        return await self.library.fetch(record, middle=[offer])

    async def _ask(self, query: str, span: Span, offset: int, size: int) -> ListingPage:
        parameters = {"term": query, "sort": "pub_date" if self.newest_first else "relevance"}
        if span.is_bounded:
            since, until = span.closed(_FIRST_YEAR)
            parameters |= {"datetype": "pdat", "mindate": f"{since:%Y/%m/%d}", "maxdate": f"{until:%Y/%m/%d}"}
        hits = await self._call("/esearch.fcgi", self._read_hits, retstart=offset, retmax=size, **parameters)
        if hits is None:
            return ListingPage([], truncated=True)
        pmids, total, ignored = hits
        end = offset + len(pmids)
        notes = [f"PubMed does not know {', '.join(map(repr, ignored))} and left it out of the query."]
        following = str(end) if pmids and end < total else None
        return ListingPage(list(map(Record, pmids)), following, total, notes=notes if ignored else ())

    async def _articles(self, pmids: Sequence[str]) -> list[Record]:
        return await self._call("/efetch.fcgi", self._read_articles, id=",".join(pmids)) if pmids else []

    async def _call[T](self, path: str, read: Callable[[bytes], T], **parameters: Any) -> T:
        mode = "json" if "search" in path else "xml"
        parameters = {"db": "pubmed", "retmode": mode, **parameters, **_caller()}
        if len(form := urlencode(parameters, errors="replace")) > _LONGEST_GET:
            return await self.service.ask(path, {}, read, body=form)
        return await self.service.ask(path, parameters, read)

    def _read_hits(self, body: bytes) -> tuple[list[str], int, list[str]] | None:
        """The ids, their total and the terms that matched nothing. None at the cap."""
        if body.lstrip().startswith(b"<"):
            root = xml(body)
            error, count = root.findtext(".//ERROR"), root.findtext("Count")
            pmids, ignored = (list(map(words, root.iterfind(path))) for path in ("IdList/Id", "ErrorList/*"))
        else:
            # The error at the cap holds a raw newline.
            reply = json.loads(body, strict=False)
            result = reply.get("esearchresult", {})
            error, count, pmids = (
                result.get("ERROR") or reply.get("error"),
                result.get("count"),
                result.get("idlist"),
            )
            ignored = [term for terms in result.get("errorlist", {}).values() for term in terms]
        if error and _AT_CAP.search(error):
            return None
        self._check(error)
        return list(pmids), int(count or ""), ignored

    def _read_articles(self, body: bytes) -> list[Record]:
        root = xml(body)
        self._check(root.findtext(".//ERROR"))
        if root.tag != "PubmedArticleSet":
            raise ValueError(root.tag)
        return [_record(article) for article in root.iterchildren("PubmedArticle", "PubmedBookArticle")]

    def _check(self, error: str | None) -> None:
        """Errors come with status 200, whether the query or a backend is at fault."""
        if error and _BAD_QUERY.search(error):
            raise self.service.bad_query(error)
        if error:
            raise self.service.fault(f"the error {error!r}")


class PmcSource(PubMedSource):
    """PubMed, narrowed to the papers that PMC holds. A bare number is a PMC id."""

    prefix, schemes = "pmc", ("pmcid", "pmid", "doi")

    async def _search(self, query: str, cursor: str | None, size: int) -> ListingPage:
        return await super()._search(f'({query}) AND "pubmed pmc"[sb]', cursor, size)


def _caller() -> dict[str, str]:
    email = os.environ.get("SCIWIDGETS_EMAIL")
    return {"tool": "sciwidgets", **({"email": email} if email else {})}


def _in_pmc(pmcid: str) -> Record:
    """The article's own front matter tells the rest."""
    return Record(
        f"pmc:{pmcid}", source_url=f"https://pmc.ncbi.nlm.nih.gov/articles/{pmcid}/", ids={"pmcid": pmcid}
    )


def _record(article: Element) -> Record:
    pmid = str(int(words(article.find("*/PMID"))))
    title, abstract = _title_and_abstract(article)
    ids = dict(_ids(article.findall("*/ArticleIdList/ArticleId")))
    people = article.findall("*/Article/AuthorList/Author") or article.findall(
        "BookDocument/AuthorList/Author"
    )
    names = (
        " ".join(filter(None, (words(each.find(tag)) for tag in ("ForeName", "LastName", "CollectiveName"))))
        for each in people
    )
    cited = _ids(article.findall(".//Reference/ArticleIdList/ArticleId"))
    return Record(
        f"pubmed:{pmid}",
        title=title,
        abstract=abstract,
        source_url=f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/",
        ids=known_ids(doi=words(article.find(".//ELocationID[@EIdType='doi']"))) | ids | {"pmid": pmid},
        authors=tuple(names),
        year=year_in(article.findtext(".//PubDate/Year") or article.findtext(".//PubDate/MedlineDate")),
        venue=words(article.find(".//Journal/Title")) or words(article.find(".//BookTitle")),
        references=tuple(dict.fromkeys(f"{scheme}:{value}" for scheme, value in cited)),
        retracted="Retracted Publication" in map(words, article.iter("PublicationType"))
        or article.find(".//CommentsCorrections[@RefType='RetractionIn']") is not None,
        metadata={"keywords": list(dict.fromkeys(map(words, article.iter("DescriptorName", "Keyword"))))},
    )


def _ids(elements: list[Element]) -> list[tuple[str, str]]:
    schemes = ((_SCHEMES.get(element.get("IdType", "pubmed")), words(element)) for element in elements)
    return [pair for scheme, value in schemes if scheme for pair in known_ids(**{scheme: value}).items()]


def _title_and_abstract(article: Element) -> tuple[str, str]:
    """Their inline tags and MathML are those of JATS, so its reader keeps 10⁸ from becoming 108."""

    def retagged(element: Element | None, tag: str) -> str:
        if element is None:
            return ""
        element = copy.deepcopy(element)
        label = element.get("Label", "")
        element.tag = tag
        if label not in ("", "UNLABELLED"):
            element.text = f"{label}: {element.text or ''}"
        return etree.tostring(element, encoding="unicode", with_tail=False)

    heading = next(
        (found for tag in ("ArticleTitle", "BookTitle") if (found := article.find(f".//{tag}")) is not None),
        None,
    )
    parts = "".join(retagged(part, "p") for part in article.iterfind(".//Abstract/AbstractText"))
    meta = f"<title-group>{retagged(heading, 'article-title')}</title-group><abstract>{parts}</abstract>"
    try:
        paper = read_jats(f"<article><front><article-meta>{meta}</article-meta></front></article>")
    except PaperError:
        return words(heading), ""
    return paper.title, paper.abstract
