"""Pace, keys, proxies, private addresses and plain messages. The faults are synthetic."""

import logging
from itertools import pairwise
from pathlib import Path

import pytest
from msgspec.structs import replace

import sciwidgets as sw
from sciwidgets.net.guard import is_public
from sciwidgets.sources import (
    ArxivSource,
    EuropePmcSource,
    OpenAlexSource,
    PubMedSource,
    SemanticScholarSource,
)
from sciwidgets.sources.online import links, profiles
from tests.sources.tools import KINDS, LISTING, finish, listed, pdf, quick, radii
from tests.support.papers import FIELDS
from tests.support.services import reply

KEY = "key-0123456789abcdef"
SPENT = reply({"error": "Rate limit exceeded", "message": "Insufficient budget."}, 429, Retry_After=18000)


def test_two_runs_share_one_pace_and_one_connection(services, monkeypatch):
    assert ArxivSource.profile.interval == 3
    monkeypatch.setattr(profiles, "ARXIV", replace(profiles.ARXIV, interval=0.02))
    monkeypatch.setattr(ArxivSource, "profile", profiles.ARXIV)
    services.delay = 0.03
    sources = [ArxivSource(query, base_url=services.url) for query in ("dwarfs", "giants")]
    runs = [sw.extract(source, FIELDS, workspace=f"{number}.db") for number, source in enumerate(sources)]
    assert [len(run.result()) for run in runs] == [3, 3]
    assert all(earlier.ended <= later.started for earlier, later in pairwise(services.requests))
    headers = services.requests[0].headers
    assert headers["User-Agent"].startswith("sciwidgets/") and "atom" in headers["Accept"]


@pytest.mark.parametrize(
    ("kind", "fault", "message"),
    [
        (ArxivSource, reply("Rate exceeded.", 429), "arXiv is throttling"),
        (ArxivSource, reply(status=406), "arXiv is throttling"),
        (ArxivSource, reply("<html>Down for maintenance</html>"), "cannot be read: Down for maintenance"),
        (SemanticScholarSource, reply(status=429, Retry_After=9000), "throttling.*S2_API_KEY.*9,000 s"),
        (OpenAlexSource, SPENT, "quota at OpenAlex is spent.*5.0 hours"),
        (OpenAlexSource, reply({"error": "Plan upgrade required"}, 429), "rejected the query: Plan upgrade"),
        (PubMedSource, reply({"esearchresult": {"ERROR": "Search Backend failed"}}), "PubMed is failing"),
        (PubMedSource, reply(status=502), "PubMed is failing"),
        (PubMedSource, reply(status=404), "Check that address"),
        (EuropePmcSource, reply({"version": "6.9"}), "no count of matches"),
        (EuropePmcSource, reply({"errCode": 404, "errMsg": "Bad syntax"}), "rejected the query: Bad syntax"),
    ],
)
def test_each_fault_has_its_message_and_the_run_resumes(services, kind, fault, message):
    services.on(LISTING, fault)
    with pytest.raises(sw.PipelineAborted, match=message):
        finish(quick(kind, services))
    assert (len(services.requests) == 1) == any(
        word in message for word in ("quota", "rejected", "9,", "address")
    )
    services.routes.pop(0)
    assert len(radii(finish(quick(kind, services)))) == 3


@pytest.mark.parametrize("kind", KINDS)
def test_brief_throttling_is_waited_out(services, kind):
    services.on("", reply(status=429, Retry_After=0.01), reply(status=503), None)
    assert len(radii(finish(quick(kind, services)))) == 3


def test_throttled_downloads_stop_the_run_and_blame_no_paper(services):
    services.on("/src/", reply(status=429))
    for _ in range(3):
        with pytest.raises(sw.PipelineAborted, match="arXiv is throttling"):
            finish(quick(ArxivSource, services))
    assert not services.asked("/pdf/")
    services.routes.pop(0)
    assert radii(finish(quick(ArxivSource, services))) == [1.5, 2.5, 3.5]


def test_with_no_network_a_saved_listing_still_serves(services, names):
    url = services.url.replace("127.0.0.1", "service.test")

    def run():
        return finish(OpenAlexSource("dwarfs", base_url=url, backoff=0))

    with pytest.raises(sw.PipelineAborted, match="No network connection to OpenAlex"):
        run()
    names["service.test"] = "127.0.0.1"
    table = run().partial()
    del names["service.test"]
    assert (offline := run()).partial().equals(table) and "newer papers may be missing" in offline.summary()


def test_one_service_that_is_down_does_not_hold_up_another(services):
    services.on("/works", SPENT)
    run = sw.extract([quick(OpenAlexSource, services), quick(PubMedSource, services)], FIELDS)
    with pytest.raises(sw.PipelineAborted, match="quota"):
        run.result()
    assert len(run.partial()) == 3


def test_a_key_goes_only_to_its_own_service(services, site, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    for variable in ("NCBI_API_KEY", "OPENALEX_API_KEY", "S2_API_KEY"):
        monkeypatch.setenv(variable, variable + KEY)
    services.in_pmc, services.links = {1}, {2: f"{site.url}/2.pdf"}
    services.on("/works/W3.pdf", reply(status=302, Location=f"{site.url}/signed.pdf"))
    services.on("esearch", reply(f"Bad gateway for NCBI_API_KEY{KEY}", 502), None)
    site.on("/signed.pdf", reply(pdf(3)))
    run = finish([quick(kind, services, trusted_hosts=[site.host]) for kind in KINDS[1:]])
    assert sorted(radii(run)) == [1.5, 2.1, 3.5]
    owners = {"/entrez": "NCBI_API_KEY", "/works": "OPENALEX_API_KEY", "/graph": "S2_API_KEY"}
    for request in services.requests + site.requests:
        sent = [name for name in owners.values() if name + KEY in f"{request.target} {request.headers}"]
        assert sent == [name for start, name in owners.items() if request.path.startswith(start)]
    run.workspace.close()
    assert KEY not in caplog.text + run.summary() and KEY.encode() not in Path("sciwidgets.db").read_bytes()


async def test_a_redirect_is_followed_only_within_the_service(services, site):
    services.on("/works/W9", reply(status=301, Location="/works/W1"))
    (page,) = await listed(quick(OpenAlexSource, services, "W9"))
    assert page.records[0].record_id == "openalex:W1"
    services.on("/works", reply(status=302, Location=f"{site.url}/works"))
    with pytest.raises(sw.ServiceError, match="set base_url"):
        await listed(quick(OpenAlexSource, services, api_key=KEY))
    assert not site.requests


def test_a_link_may_not_lead_to_a_private_address(services, site, names):
    names["inside.test"] = names["2130706433"] = "127.0.0.1"
    hosts = ("127.0.0.1", "localhost", "inside.test", "2130706433")
    services.links = {n: f"{site.url.replace('127.0.0.1', host)}/a.pdf" for n, host in enumerate(hosts, 1)}
    services.links |= {5: f"{services.url}/hop", 6: Path("secret.pdf").resolve().as_uri()}
    services.numbers = range(1, 7)
    services.on("/hop", reply(status=302, Location=f"{site.url}/a.pdf"))
    Path("secret.pdf").write_bytes(pdf(6))
    papers = finish(quick(OpenAlexSource, services, trusted_hosts=[services.host])).papers()
    assert set(papers["text_used"]) == {"abstract"} and not site.requests
    assert papers["reason"][:5].str.contains("private address").all()


def test_nor_may_a_name_that_turns_private_after_it_was_checked(services, site, names, monkeypatch):
    async def seems_public(host):
        return False

    monkeypatch.setattr(links, "leads_inside", seems_public)
    names["turncoat.test"] = "127.0.0.1"
    services.links = {1: f"{site.url.replace('127.0.0.1', 'turncoat.test')}/a.pdf"}
    assert radii(finish(quick(OpenAlexSource, services)))[0] == 1.1 and not site.requests


def test_which_addresses_are_public():
    """No connection is made."""
    private = "10.0.0.1 172.16.0.1 100.64.0.1 169.254.0.1 0.0.0.0 224.0.0.1 ::1 fd00::1 fe80::1 fec0::1"
    wrapped = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert not any(map(is_public, f"{private} {wrapped}".split()))
    assert all(map(is_public, ("93.184.215.14", "2606:2800::1", "64:ff9b::5db8:d70e")))


def test_the_proxy_is_used_for_services_and_links(services, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", services.url)
    monkeypatch.setenv("SCIWIDGETS_OPENALEX_URL", "http://service.test")
    services.links = {1: "http://publisher.test/a.pdf"}
    services.on("/a.pdf", reply(pdf(1)))
    assert radii(finish("openalex:dwarfs")) == [1.5, 2.1, 3.1]
    assert [request.headers["Host"] for request in services.requests] == ["service.test", "publisher.test"]


def test_a_long_wait_that_was_asked_for_ends_the_requests(services):
    services.on("/src/", reply(status=429, Retry_After=3600))
    with pytest.raises(sw.PipelineAborted, match="3,600 s"):
        finish(quick(ArxivSource, services))
    assert len(services.asked("/src/")) == 1


def test_dead_addresses_hold_up_no_others_and_are_never_quarantined(site):
    site.on("/a.pdf", reply(pdf(1)))
    urls = [*(f"http://dead{number}.test/a.pdf" for number in range(6)), f"{site.url}/a.pdf"]
    for _ in range(2):
        run = finish(sw.UrlSource(urls, max_retries=0), max_attempts=1)
        assert (run.metrics.done, run.metrics.failed) == (1, 6)
