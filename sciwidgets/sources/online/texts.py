"""Finding a record's best text: marked-up full text, then a PDF, then the abstract."""

from __future__ import annotations

import asyncio
import contextlib
import json
import re
import tempfile
from collections.abc import Awaitable, Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from msgspec.structs import replace

from sciwidgets.errors import PaperError, ServiceUnavailable
from sciwidgets.papers.html_page import metadata, parse_html
from sciwidgets.papers.model import Paper, Paragraph
from sciwidgets.papers.sections import is_usual_heading
from sciwidgets.records import Download, Record
from sciwidgets.sources.base import Fetched, Keeper, SiteUnavailable
from sciwidgets.sources.online import profiles
from sciwidgets.sources.online.links import Links
from sciwidgets.sources.online.markup import with_front_matter, words, xml
from sciwidgets.sources.online.service import (
    Missing,
    MissingForNow,
    Moved,
    Profile,
    Service,
    Settings,
    SiteDown,
    chosen_url,
)
from sciwidgets.sources.pool import ReaderPool

# What to call a form of the paper, and how to get it.
Offer = tuple[str, Callable[[], Awaitable[Download]]]

_MAX_LINKS = 5
# A web page with less running text than this, and no usual sections, only describes a paper.
_ARTICLE_CHARACTERS = 5000
_WORD = re.compile(r"[^\W\d_]{4,}")


class Library:
    """The places that hold full text, for one source. `own` is that source's service, if it has one."""

    def __init__(self, settings: Settings, own: Service | None = None) -> None:
        self.links = Links(settings)
        self.keeper: Keeper | None = None
        self._pool = ReaderPool()
        self._services = {own.profile: own} if own else {}
        # A source that was pointed elsewhere must not turn to the real services unasked.
        stand_in = own.origin if own and own.url != own.profile.url else None
        for profile in (profiles.ARXIV, profiles.PMC):
            if profile not in self._services:
                self._services[profile] = Service(profile, settings, chosen_url(profile) or stand_in)

    async def fetch(
        self,
        record: Record,
        *,
        first: Iterable[Offer] = (),
        middle: Iterable[Offer] = (),
        last: Iterable[Offer] = (),
        typed: str = "",
    ) -> Fetched:
        """A source's own offers are tried `first`, in the `middle` (before any PDF) or `last`.

        `typed` is the paper's address as the user gave it.
        """
        return await _Search(self, record, typed).run(first, middle, last)

    def offer(
        self, name: str, service: Service | Profile, path: str, suffix: str, **parameters: str
    ) -> Offer:
        asked = self.service(service) if isinstance(service, Profile) else service

        async def get() -> Download:
            try:
                return Download(asked.url + path, suffix, await asked.download(path, parameters))
            except Moved as moved:
                # The new address may be signed, so it is not the one to store.
                return replace(await self.links.download(str(moved)), url=asked.url + path, suffix=suffix)

        return name, get

    def service(self, profile: Profile) -> Service:
        return self._services[profile]

    async def read(self, download: Download) -> Paper:
        with tempfile.TemporaryDirectory(prefix="sciwidgets-") as folder:
            path = Path(folder, "paper" + download.suffix)
            path.write_bytes(download.body)
            return await self._pool.read(path)

    async def aclose(self) -> None:
        self._pool.close()
        await self.links.aclose()
        for service in self._services.values():
            await service.aclose()


class _Search:
    """The search for one record's text."""

    def __init__(self, library: Library, record: Record, typed: str) -> None:
        self._library, self._record, self._typed = library, record, typed
        self._misses: list[tuple[str, Exception]] = []
        self._down: dict[str, ServiceUnavailable] = {}
        self._partial: Paper | None = None
        self._pmc_files: dict[str, str] = {}
        self._pdf_link = ""

    async def run(self, first: Iterable[Offer], middle: Iterable[Offer], last: Iterable[Offer]) -> Fetched:
        keeper = self._library.keeper
        if keeper and (stored := keeper.download(self._record)):
            with contextlib.suppress(PaperError):
                return self._found(stored, await self._library.read(stored))
        for name, get in self._offers(first, middle, last):
            if name.partition("'")[0] in self._down:
                continue
            try:
                download = await get()
                paper = await self._whole_paper(download)
            except (Missing, PaperError) as miss:
                self._misses.append((name, miss))
            except ServiceUnavailable as outage:
                self._down[name.partition("'")[0]] = outage
            else:
                told = replace(
                    download,
                    url=download.url.partition("?")[0],
                    licence=self._record.licence,
                    retracted=self._record.retracted,
                )
                if keeper:
                    await asyncio.to_thread(keeper.store_download, self._record, told)
                return self._found(told, paper)
        return self._abstract()

    def _offers(
        self, first: Iterable[Offer], middle: Iterable[Offer], last: Iterable[Offer]
    ) -> Iterator[Offer]:
        record, offer = self._record, self._library.offer
        if arxiv := record.ids.get("arxiv"):
            arxiv += record.version if re.fullmatch(r"v\d+", record.version) else ""
        yield from first
        if pmcid := record.ids.get("pmcid"):
            yield "PMC's XML", partial(self._pmc_xml, pmcid)
        yield from middle
        if arxiv:
            yield offer("arXiv's source", profiles.ARXIV, f"/src/{arxiv}", ".gz")
            yield offer("arXiv's HTML", profiles.ARXIV, f"/html/{arxiv}", ".html")
        if path := self._pmc_files.get("pdf_url"):
            yield offer("PMC's PDF", profiles.PMC, path, ".pdf")
        if arxiv:
            yield offer("arXiv's PDF", profiles.ARXIV, f"/pdf/{arxiv}", ".pdf")
        for link in [self._typed] if self._typed else record.links[:_MAX_LINKS]:
            self._pdf_link = ""
            yield _site(link), partial(self._library.links.download, link, typed=self._typed)
            if self._pdf_link and self._pdf_link not in record.links:
                yield (
                    _site(self._pdf_link),
                    partial(self._library.links.download, self._pdf_link, typed=self._typed),
                )
        yield from last

    async def _pmc_xml(self, pmcid: str) -> Download:
        offer = partial(self._library.offer, "", profiles.PMC, suffix=".xml")
        listing = await offer("/", **{"list-type": "2", "prefix": f"{pmcid}.", "delimiter": "/"})[1]()
        folders = (words(prefix) for prefix in xml(listing.body).iterfind("CommonPrefixes/Prefix"))
        versions = [int(found[1]) for each in folders if (found := re.fullmatch(rf"{pmcid}\.(\d+)/", each))]
        if not versions:
            raise Missing("not among its open articles")
        name = f"{pmcid}.{max(versions)}"
        try:
            described = await offer(f"/{name}/{name}.json")[1]()
        except Missing:
            described = await offer(f"/metadata/{name}.json")[1]()
        try:
            facts = json.loads(described.body)
            # Only the path of an s3:// address is used, so it cannot lead to another host.
            self._pmc_files = {
                kind: urlsplit(facts[kind]).path for kind in ("xml_url", "pdf_url") if facts.get(kind)
            }
        except ValueError, AttributeError, TypeError:
            raise MissingForNow("its description cannot be read") from None
        self._pmc_files = {kind: path for kind, path in self._pmc_files.items() if path.startswith("/")}
        self._learn(str(facts.get("license_code") or ""), facts.get("is_retracted") is True)
        if "xml_url" not in self._pmc_files:
            raise Missing("not on offer")
        return await offer(self._pmc_files["xml_url"])[1]()

    async def _whole_paper(self, download: Download) -> Paper:
        is_page = download.suffix in (".html", ".htm", ".xhtml", "") and download.body.lstrip()[:1] == b"<"
        if is_page and (
            link := metadata(parse_html(download.body.decode(errors="replace"))).get("citation_pdf_url")
        ):
            with contextlib.suppress(ValueError):
                self._pdf_link = urljoin(download.url, link)
        paper = await self._library.read(download)
        if not paper.full_text:
            self._partial = self._partial or paper
            raise Missing("it holds only the abstract")
        if not paper.blocks or not self._is_the_paper(paper, download):
            raise Missing("it is a page about the paper, or a message")
        return paper

    def _is_the_paper(self, paper: Paper, download: Download) -> bool:
        if paper.format not in ("html", "text"):
            return True
        if self._typed and not self._pdf_link:
            return True
        if paper.format == "text":
            return False
        if download.url.startswith(self._library.service(profiles.ARXIV).url + "/html/"):
            return True
        prose = [block for block in paper.paragraphs if block.kind == "text"]
        sections = {block.section for block in prose if is_usual_heading(block.section)}
        if len(sections) < 2 and sum(len(block.text) for block in prose) < _ARTICLE_CHARACTERS:
            return False
        # A dead link often ends at a site's front page.
        title = set(_WORD.findall(self._record.title.lower()))
        return 2 * len(title & set(_WORD.findall(paper.text[:5000].lower()))) >= len(title)

    def _learn(self, licence: str, retracted: bool) -> None:
        record = self._record
        self._record = replace(
            record, licence=licence or record.licence, retracted=record.retracted or retracted
        )

    def _found(self, download: Download, paper: Paper) -> Fetched:
        self._learn(download.licence, download.retracted)
        record = with_front_matter(self._record, download.body) if paper.format == "jats" else self._record
        arxiv = self._library.service(profiles.ARXIV).url
        preprint = download.url.startswith(tuple(f"{arxiv}/{form}/" for form in ("src", "html", "pdf")))
        if preprint and "doi" in record.ids and not record.record_id.startswith("arxiv:"):
            paper = replace(paper, notes=(*paper.notes, "Read from its arXiv preprint."))
        return Fetched(paper, replace(record, references=record.references or paper.references))

    def _abstract(self) -> Fetched:
        if self._down:
            raise next(iter(self._down.values()))
        tried = "; ".join(f"{name}: {str(miss).rstrip('.')}" for name, miss in self._misses)
        why = f"No full text was to be had ({tried})" if tried else "No full text is on offer"
        paper = abstract_of(self._record) if self._record.abstract else self._partial
        if paper is None:
            error = SiteUnavailable if self._missed(SiteDown) else PaperError
            raise error(
                f"It could not be read ({tried})." if self._typed else f"{why}, and it has no abstract."
            )
        notes = (*paper.notes, f"Only the abstract was read. {why}.")
        return Fetched(replace(paper, notes=notes), self._record, provisional=self._missed(MissingForNow))

    def _missed(self, kind: type[Missing]) -> bool:
        return any(isinstance(miss, kind) for _, miss in self._misses)


def abstract_of(record: Record) -> Paper:
    return Paper(record.title, (Paragraph(record.abstract, "abstract", "Abstract"),), full_text=False)


def _site(link: str) -> str:
    return re.sub(r"^\w+://(?:[^/]*@)?|[/?#].*", "", link)[:80] or "a link"
