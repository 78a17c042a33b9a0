"""Limits, dates, caps and the saved cursor, at every service."""

import time

import pytest

import sciwidgets as sw
from sciwidgets.sources import (
    ArxivSource,
    OpenAlexSource,
    PmcSource,
    PubMedSource,
    SemanticScholarSource,
    pages,
)
from tests.sources.tools import KINDS, LISTING, finish, listed, quick, radii
from tests.support.papers import FIELDS
from tests.support.services import feed, reply

BY_OFFSET = [ArxivSource, PubMedSource, SemanticScholarSource]


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(pages, "PAGE_SIZE", 3)


def numbers(run):
    return [int(radius) for radius in radii(run)]


def again(kind, services, limit=None, **settings):
    services.requests.clear()
    return finish(quick(kind, services, **settings), limit=limit)


@pytest.mark.parametrize("kind", KINDS)
def test_the_same_job_asks_for_one_page_and_gives_the_same_table(services, kind):
    services.numbers = [5, 2, 8, 1, 7, 3, 4, 6]
    first, second = again(kind, services), again(kind, services)
    assert numbers(first) == services.numbers and not first.metrics.truncated
    assert second.partial().equals(first.partial()) and second.papers().equals(first.papers())
    assert len(services.asked(LISTING)) == 1 and len(services.requests) <= 2


def test_a_query_with_no_limit_takes_100(services, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_SIZE", 200)
    services.numbers = range(1, 1235)
    run = again(OpenAlexSource, services)
    assert len(run.papers()) == run.metrics.total == 100 and len(services.requests) == 1
    assert "1,134 more of 1,234 matched in openalex:dwarfs" in run.summary()


@pytest.mark.parametrize("kind", KINDS)
def test_dates_bound_the_query_and_the_newest_come_first(services, kind):
    services.numbers = range(28, 64, 4)
    assert numbers(again(kind, services, since="2020-02-06", until="2020-02")) == [36, 40, 44, 48, 52, 56]
    assert numbers(again(kind, services, 2, until=2020, newest_first=True)) == [60, 56]


@pytest.mark.parametrize("kind", KINDS)
def test_newest_first_finds_new_papers_without_a_rescan(services, kind):
    services.numbers = list(range(1, 13))
    again(kind, services, newest_first=True)
    services.numbers += [13, 14, 15, 16]
    run = again(kind, services, newest_first=True)
    assert numbers(run) == list(range(16, 0, -1))
    assert len(services.asked(LISTING)) <= 2 and run.metrics.reused == 12


def test_a_new_paper_is_found_wherever_it_ranks_and_a_removed_one_goes(services):
    services.numbers = list(range(1, 10))
    again(OpenAlexSource, services)
    for ranked in ([*range(1, 9), 20, 9], [1, 2, 3, 4, 6, 7, 8, 20, 9]):
        services.numbers = ranked
        assert numbers(again(OpenAlexSource, services)) == ranked


def test_a_higher_limit_goes_on_from_the_saved_cursor(services):
    services.numbers = range(1, 20)
    again(ArxivSource, services, 8)
    assert numbers(again(ArxivSource, services, 12)) == list(range(1, 13))
    assert [request.query["start"] for request in services.asked(LISTING)] == ["0", "9"]


def test_a_cancelled_run_skips_no_paper(services):
    services.numbers = range(1, 13)
    pipeline = sw.ETLPipeline(
        source=quick(ArxivSource, services),
        extractor=sw.BuiltinExtractor(FIELDS),
        concurrency=1,
        shutdown=(shutdown := sw.ShutdownSignal()),
        on_event=lambda event: event.kind == "done" and shutdown.request(),
    )
    with pytest.raises(sw.RunCancelled):
        pipeline.run()
    assert numbers(finish(quick(ArxivSource, services))) == list(range(1, 13))
    assert len(services.asked("/src/")) == 12


def test_a_new_query_does_not_inherit_a_position(services):
    services.numbers = range(1, 10)
    again(ArxivSource, services, 6)
    again(ArxivSource, services, 9, query="giants")
    assert [request.query["start"] for request in services.asked(LISTING)] == ["0", "3", "6"]


def test_an_expired_cursor_fails_only_one_run(services):
    services.numbers = range(1, 10)
    again(OpenAlexSource, services, 6)
    services.on("/works", None, reply({"error": "Invalid cursor"}, 400), None)
    with pytest.raises(sw.PipelineAborted, match="Invalid cursor"):
        again(OpenAlexSource, services)
    assert len(numbers(again(OpenAlexSource, services))) == 9
    assert [request.query["cursor"] for request in services.requests][:3] == ["*", "3", "6"]


def test_an_old_listing_is_made_afresh_and_shows_a_retraction(services, monkeypatch):
    services.numbers = range(1, 8)
    again(OpenAlexSource, services)
    services.retracted, later = {7}, time.time() + 31 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    assert again(OpenAlexSource, services).papers()["retracted"].tolist() == [False] * 6 + [True]


@pytest.mark.parametrize("kind", KINDS)
def test_ids_are_looked_up_once_and_an_unknown_one_fails_alone(services, kind):
    form = {"arxiv": "2001.{:05}", "openalex": "W{}", "s2": "10.5555/fic.{}"}.get(kind.prefix, "{}")
    ids = [form.format(number) for number in (3, 9, 1, 2)]
    assert numbers(again(kind, services, query=ids)) == [3, 1, 2]
    papers = again(kind, services, query=ids).papers()
    assert "has no paper with this id" in papers["reason"][1] and not services.requests


@pytest.mark.parametrize("kind", BY_OFFSET)
async def test_slices_of_dates_get_past_the_cap(services, kind):
    services.numbers = range(1, 200, 9)
    found = await listed(quick(kind, services, cap=7), size=4)
    assert len({record.record_id for page in found for record in page.records}) == 23
    assert not any(page.truncated for page in found) and {page.total for page in found} == {23}
    for query in (request.query for request in services.asked(LISTING)):
        numbers = [int(query.get(name, 0)) for name in ("start", "retstart", "offset")]
        assert sum(numbers) + int(query.get("max_results") or query.get("retmax") or query["limit"]) <= 7


def test_a_cap_that_dates_cannot_pass_is_reported_and_the_next_run_starts_over(services):
    services.numbers = range(1, 10)
    services.on("/api/query", lambda request: request.query.update(search_query="all:dwarfs"))
    for _ in range(2):
        run = again(ArxivSource, services, cap=6)
        assert run.metrics.truncated and "truncated" in run.summary() and len(numbers(run)) == 6
        assert [request.query["start"] for request in services.asked(LISTING)][:2] == ["0", "3"]


def test_pubmeds_error_at_its_cap_is_no_valid_json(services):
    services.numbers = range(1, 10)
    error = "Search Backend failed: Exception:\n'retstart' cannot be larger than 9998."
    services.on("esearch", None, reply(f'{{"esearchresult":{{"ERROR":"{error}"}}}}'))
    run = again(PubMedSource, services)
    assert run.metrics.truncated and numbers(run) == [1, 2, 3]


@pytest.mark.parametrize("count", [0, 7])
def test_an_empty_page_in_mid_listing_is_asked_for_again(services, count):
    services.numbers = range(1, 8)
    services.on("/api/query", None, reply(feed("", count)), None)
    assert len(numbers(again(ArxivSource, services))) == 7


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("ultra-diffuse galaxies", 'all:"ultra-diffuse" AND all:galaxies'),
        ('"dark matter" in dwarfs', 'all:"dark matter" AND all:dwarfs'),
        ("cat:astro-ph.GA AND ti:(a OR b)", "cat:astro-ph.GA AND ti:(a OR b)"),
        ("(DF2 OR DF4) AND NOT simulation", "(all:DF2 OR all:DF4) ANDNOT all:simulation"),
    ],
)
async def test_arxiv_gets_every_word_with_a_field(services, given, sent):
    await listed(quick(ArxivSource, services, given))
    assert services.requests[0].query["search_query"] == sent


async def test_other_forms_of_query(services):
    await listed(quick(OpenAlexSource, services, "publication_year:2020,is_oa:true", since=2020))
    assert services.requests[-1].query["filter"].endswith("is_oa:true,from_publication_date:2020-01-01")
    (page,) = await listed(quick(PubMedSource, services, "10.5555/fic.2"))
    assert page.records[0].record_id == "pubmed:2"
    await listed(quick(PmcSource, services, "word " * 500))
    assert services.asked("esearch")[-1].body.count(b"word") == 500
