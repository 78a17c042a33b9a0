"""The real clients against replies that the real services sent."""

import pytest

from sciwidgets import errors
from sciwidgets.sources import (
    ArxivSource,
    EuropePmcSource,
    OpenAlexSource,
    PubMedSource,
    SemanticScholarSource,
)
from tests.sources.tools import finish, listed, quick
from tests.support.services import reply


@pytest.fixture
def replay(shared, site):
    def on(pattern, *names, status=200):
        site.on(pattern, *(reply((shared / "recorded" / name).read_bytes(), status) for name in names))

    return on


async def test_arxiv_pages_count_entries(site, replay):
    replay("/api/query", "arxiv/page-1-10-entries.xml", "arxiv/page-2-10-entries.xml")
    first, second = await listed(quick(ArxivSource, site, "testing"), pages=2)
    assert [request.query["start"] for request in site.requests] == ["0", "10"]
    assert len({record.record_id for record in (*first.records, *second.records)}) == 20
    assert first.total > 10_000


async def test_arxiv_ids(site, replay):
    replay("/api/query", "arxiv/id-old-style.xml", "arxiv/id-title-is-zero.xml", "arxiv/ids-one-missing.xml")
    found = []
    for ids in ("astro-ph/0601001", "2104.12255v1", "0808.05394, 1707.08567"):
        found += (await listed(quick(ArxivSource, site, ids)))[0].records
    old, zero, unknown, known = found
    assert (old.record_id, old.year, old.authors[0]) == ("arxiv:astro-ph/0601001", 2006, "Andrew Gould")
    assert (old.version, old.venue) == ("v1", "ActaAstron.56:1-50,2006")
    assert (zero.record_id, zero.title) == ("arxiv:2104.12255v1", "0")
    assert (unknown.record_id, unknown.title, known.ids["arxiv"]) == ("arxiv:0808.05394", "", "1707.08567")


async def test_pubmed_records(site, replay):
    names = ("two-articles", "inline-markup-mathml", "with-erratum", "book-article", "unknown-ids-empty")
    replay("efetch", *(f"pubmed/efetch-{name}.xml" for name in names))
    found = []
    for ids in ("11748933 11700088", "30108519", "35649368", "20301577", "1"):
        found += (await listed(quick(PubMedSource, site, ids)))[0].records
    first, _, mathml, corrected, book, unknown = found
    assert (first.ids["doi"], first.year, first.venue) == ("10.1006/cryo.2001.2328", 2001, "Cryobiology")
    assert "<" not in mathml.title and "mml" not in mathml.abstract and "km·h^-1" in mathml.abstract
    assert mathml.ids["pmcid"] == "PMC6079548"
    assert not corrected.retracted
    assert (book.title, book.authors[0]) == ("CACNA1C-Related Disorders", "Carlo Napolitano")
    assert unknown.title == ""


@pytest.mark.parametrize(
    ("name", "total"), [("json.json", 40362), ("first-page.xml", 63), ("no-hits.xml", 0)]
)
async def test_pubmed_searches(site, replay, name, total):
    replay("esearch", f"pubmed/esearch-{name}")
    replay("efetch", "pubmed/efetch-two-articles.xml")
    (page,) = await listed(quick(PubMedSource, site), pages=1)
    assert (page.total, bool(page.next_cursor)) == (total, total > 0)
    assert ("abcXYZ" if not total else "left out") in " ".join(page.notes)


def test_pmc_text_comes_from_the_bucket(site, replay):
    replay("^/$", "pmc/s3-list-versions.xml")
    replay(r"^/metadata/PMC9984800\.1\.json", "pmc/s3-metadata-open-access.json")
    replay(r"^/PMC9984800\.1/PMC9984800\.1\.xml", "europepmc/fulltext-short.xml")
    paper = finish(quick(PubMedSource, site, "PMC9984800")).papers().iloc[0]
    assert (paper.text_used, paper.licence, paper.year) == ("full", "CC BY-NC-ND", 2021)
    assert paper.authors and paper.venue and paper.doi


def test_pmc_text_comes_from_efetch_when_the_bucket_lacks_it(site, replay):
    replay("efetch", "pmc/efetch-author-manuscript.xml")
    assert finish(quick(PubMedSource, site, "PMC3040717")).papers()["text_used"].tolist() == ["full"]
    assert site.requests[-1].query["id"] == "3040717"


@pytest.mark.parametrize("name", ["core-first-page", "lite-first-page"])
async def test_europe_pmc_pages(site, replay, name):
    replay("/search", f"europepmc/search-{name}.json")
    first, again = await listed(quick(EuropePmcSource, site))
    assert len(first.records) == 25 and first.total > 10**6
    assert again.next_cursor is None
    assert all(record.title and record.year and record.venue for record in first.records)
    assert not any("<h4>" in record.abstract or "<i>" in record.title for record in first.records)


def test_europe_pmc_full_text(site, replay):
    replay("/search", "europepmc/search-by-pmid.json")
    replay("/rest/PMC3040717/fullTextXML", "europepmc/fulltext-5-tables.xml")
    run = finish(quick(EuropePmcSource, site, "20516115"))
    record = run.workspace.record("europepmc:MED/20516115")
    assert len(run.workspace.paper(record.record_id).tables) == 5
    assert record.references and "creativecommons" in record.licence and record.authors[0] == "Lee MS"


async def test_openalex_needs_no_request_for_the_empty_last_page(site, replay):
    replay("/works", "openalex/cursor-first-page.json", "openalex/cursor-last-page-empty.json")
    assert [len(page.records) for page in await listed(quick(OpenAlexSource, site))] == [2]


async def test_openalex_works(site, replay):
    replay("/works", "openalex/search-arxiv-preprint.json")
    replay("/works/https", "openalex/error-404-unknown-doi.html", status=404)
    replay("/works/W", "openalex/work-by-id-2026.json")
    work, unknown = (await listed(quick(OpenAlexSource, site, "W2162348455, 10.1046/x")))[0].records
    assert work.ids == {"doi": "10.1038/35002501", "pmid": "10706275", "openalex": "W2162348455"}
    assert (work.venue, work.year, len(work.references)) == ("Nature", 2000, 230)
    assert unknown.record_id == "doi:10.1046/x"
    preprint = (await listed(quick(OpenAlexSource, site)))[0].records[0]
    assert preprint.ids["arxiv"] == "2312.07559" and not preprint.links
    assert preprint.abstract.startswith("Large Language Models")


async def test_semantic_scholar(site, replay):
    replay(
        "/search$",
        *(f"semanticscholar/search-{name}.json" for name in ("first-page", "last-page", "no-hits")),
    )
    replay("/bulk$", "semanticscholar/bulk-first-page.json", "semanticscholar/bulk-last-page.json")
    replay("/batch$", "semanticscholar/batch-full-fields-with-null.json")
    assert len(await listed(quick(SemanticScholarSource, site, "near-optimal"))) == 2
    assert (site.requests[0].query["query"], site.requests[1].query["offset"]) == ("near optimal", "100")
    assert "No paper" in (await listed(quick(SemanticScholarSource, site)))[0].notes[0]
    bulk = await listed(quick(SemanticScholarSource, site, "kubernetes | k8s"))
    assert (len(bulk), len(bulk[0].records)) == (2, 1000)
    batch = await listed(quick(SemanticScholarSource, site, "CorpusId:1 10.2139/ssrn.2250500 PMC2 pmid:3"))
    assert [bool(record.title) for record in batch[0].records] == [False, True, True, True]


@pytest.mark.parametrize(
    ("kind", "name", "status", "error", "message"),
    [
        (ArxivSource, "arxiv/error-bad-id.xml", 400, errors.SourceError, "incorrect id format for abc"),
        (ArxivSource, "arxiv/error-bad-id.xml", 200, errors.SourceError, "incorrect id format for abc"),
        (PubMedSource, "pubmed/efetch-error-with-200.xml", 200, errors.SourceError, "parameter is empty"),
        (OpenAlexSource, "openalex/error-400-bad-filter.json", 400, errors.SourceError, "not a valid field"),
        (OpenAlexSource, "openalex/error-400-bad-filter.json", 403, errors.SourceError, "not a valid field"),
        (OpenAlexSource, "openalex/error-401-bad-key.json", 401, errors.AccessError, "OPENALEX_API_KEY"),
        (
            SemanticScholarSource,
            "semanticscholar/error-400-bad-field.json",
            400,
            errors.SourceError,
            "fields",
        ),
        (SemanticScholarSource, "semanticscholar/error-403-bad-key.json", 403, errors.AccessError, "S2_API"),
    ],
)
async def test_errors(site, replay, kind, name, status, error, message):
    replay("", name, status=status)
    with pytest.raises(error, match=message) as raised:
        await listed(quick(kind, site))
    assert len(site.requests) == 1 and len(str(raised.value)) < 400
