"""Smoke tests against the real services. They run only with SCIWIDGETS_LIVE=1."""

import os

import pytest

import sciwidgets as sw

pytestmark = [
    pytest.mark.online,
    pytest.mark.skipif(
        os.environ.get("SCIWIDGETS_LIVE") != "1", reason="SCIWIDGETS_LIVE=1 asks the real services"
    ),
]
# Read now, since each test starts with no keys in its environment.
KEYS = {name: os.environ.get(name, "") for name in ("NCBI_API_KEY", "OPENALEX_API_KEY", "S2_API_KEY")}


@pytest.fixture(autouse=True)
def keys(isolated, monkeypatch):
    for name, key in KEYS.items():
        monkeypatch.setenv(name, key)


def papers(source, **arguments):
    run = sw.extract(source, "name, temperature[K]", **arguments)
    run.result(timeout=600)
    return run.papers()


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize(
    "kind", [sw.ArxivSource, sw.PubMedSource, sw.EuropePmcSource, sw.OpenAlexSource, sw.SemanticScholarSource]
)
async def test_a_dated_query_gives_two_different_pages(kind, newest_first):
    source = kind("graphene", since=2019, until=2020, newest_first=newest_first)
    try:
        first = await source.fetch_page(source.query, None, 3)
        second = await source.fetch_page(source.query, first.next_cursor, 3)
    finally:
        await source.aclose()
    assert first.total > 100 and first.records and second.records
    assert first.records[0].record_id != second.records[0].record_id
    # A paper may be online in one year and in print the next.
    assert all(record.title and 2018 <= record.year <= 2022 for record in first.records)


@pytest.mark.parametrize(
    "source",
    [
        "arxiv:1605.08386",
        "pmc:PMC9984800",
        "europepmc:PMC8158497",
        "s2:ARXIV:2312.07559",
        "openalex:pmid:36842301",
    ],
)
def test_an_open_paper_is_read_in_full(source):
    assert papers(source)["text_used"].tolist() == ["full"]


@pytest.mark.parametrize("source", ["pubmed:9500320", "europepmc:9500320", "openalex:pmid:9500320"])
def test_a_retracted_paper_is_known_as_one(source):
    assert papers(source)["retracted"].tolist() == [True]


def test_an_unknown_id_fails_alone():
    assert papers("arxiv:0808.05394, 1707.08567")["status"].tolist() == ["failed", "done"]
