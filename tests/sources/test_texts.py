"""Which text is read, what is kept, and one paper from several sources."""

import json
from pathlib import Path

import pytest

import sciwidgets as sw
from sciwidgets.runs import job
from sciwidgets.sources import ArxivSource, EuropePmcSource, OpenAlexSource, PubMedSource, UrlSource
from sciwidgets.workspace import Shelf
from tests.sources.tools import KINDS, finish, pdf, quick, radii
from tests.support.services import doi, jats, page, reply, title


def test_arxiv_gives_latex_then_html_then_pdf_then_the_abstract(services, workers):
    services.numbers = [1, 2, 3, 4, 5]
    services.on("/src/2001.0000[234]", reply(status=403))
    services.on("/src/2001.00005v2", reply(pdf(5)))
    services.on("/html/2001.00002v2", reply(page(2)))
    services.on("/pdf/2001.00003v2", reply(pdf(3)))
    run = finish(quick(ArxivSource, services))
    papers = run.papers()
    assert radii(run) == [1.5, 2.5, 3.5, 4.1, 5.5]
    assert papers["text_used"].tolist() == ["full", "full", "full", "abstract", "full"]
    assert "arXiv's source: status 403" in papers["reason"][3] and "abstract only" in run.summary()
    assert papers.loc[0, ["doi", "authors", "year"]].tolist() == [doi(1), "Survey Team", 2020]
    shelf = Shelf(run.workspace)
    assert shelf.pdf("arxiv:2001.00003").startswith(b"%PDF") and shelf.pdf("arxiv:2001.00001") is None


def test_a_download_outlives_an_upgrade_of_the_readers(services, monkeypatch):
    services.in_pmc = {1, 2, 3}
    before = finish(quick(PubMedSource, services)).papers()
    monkeypatch.setattr(job, "_code_digest", lambda package: "upgraded")
    run = finish(quick(PubMedSource, services))
    assert run.metrics.reused == 0 and len(services.asked(r"\.xml$")) == 3
    assert run.papers().equals(before) and set(before["licence"]) == {"CC BY"}
    assert run.workspace.record("pubmed:1").references == ("pmcid:PMC99",)


def test_a_restricted_pmc_article_falls_back_to_its_pdf_or_abstract(services):
    services.in_pmc = {1, 2}
    services.on("^/PMC1", reply(status=404))
    services.on(r"^/PMC2.*json", reply({"pdf_url": "s3://bucket/PMC2.2/a.pdf?md5=0"}))
    services.on(r"^/PMC2.2/a.pdf", reply(pdf(2)))
    run = finish(quick(PubMedSource, services))
    assert radii(run) == [1.1, 2.5, 3.1] and "holds only the abstract" in run.papers()["reason"][0]


def test_a_passing_fault_does_not_settle_a_paper_on_its_abstract(services):
    services.numbers, services.in_pmc = [1], {1}
    services.on("^/$", reply(status=404))
    services.on("fullTextXML", reply(status=500), reply(status=500), reply(jats(1)))
    assert [radii(finish(quick(EuropePmcSource, services))) for _ in range(2)] == [[1.1], [1.5]]


def test_open_links_are_followed_to_the_paper_and_to_nothing_else(services, site):
    services.numbers = range(1, 9)
    services.links = {n: f"{site.url}/{n}" for n in range(1, 8)} | {8: "https://arxiv.org/pdf/2001.00008v1"}
    about = (
        '<html><head><meta name="citation_pdf_url" content="a.pdf"></head><body><p>About.</p></body></html>'
    )
    site.on("/1$", reply(status=302, Location="/one.pdf"))
    site.on("/one.pdf", reply(pdf(1)))
    site.on("/2$", reply(about, Content_Type="text/html"))
    site.on("/a.pdf", reply(pdf(2)))
    site.on("/3$", reply(page(3)))
    site.on("/4$", reply("<html><title>Just a moment</title><p>Enable JavaScript.</p></html>"))
    site.on("/5$", reply(page(5).replace(title(5), "Welcome")))
    site.on("/6$", reply(status=302, Location="/6"))
    site.on("/7$", reply(pdf(7) * 100))
    run = finish(quick(OpenAlexSource, services, trusted_hosts=site.host, max_download_bytes=50_000))
    assert radii(run) == [1.5, 2.5, 3.5, 4.1, 5.1, 6.1, 7.1, 8.5]
    reasons = run.papers()["reason"]
    assert "max_download_bytes" in reasons[6] and reasons[7] == "Read from its arXiv preprint."


def test_addresses(site):
    site.on("/a.pdf", reply(pdf(1)))
    site.on("/b", reply(page(2)))
    urls = [f"{site.url}/a.pdf?token=a-signed-secret", f"{site.url}/b", f"{site.url}/gone"]
    finish(urls)
    run = finish(urls)
    assert radii(run) == [1.5, 2.5] and "status 404" in run.papers()["reason"][2]
    assert [request.query for request in site.asked("a.pdf")] == [{"token": "a-signed-secret"}]
    run.workspace.close()
    assert b"a-signed-secret" not in Path("sciwidgets.db").read_bytes()
    site.on("/c", reply(status=503))
    with pytest.raises(sw.PipelineAborted, match="status 503"):
        finish(UrlSource(f"{site.url}/c", backoff=0))


def test_a_paper_in_several_sources_counts_once_and_is_downloaded_once(services):
    services.in_pmc = {1, 2, 3}
    run = finish([quick(kind, services) for kind in KINDS])
    assert radii(run) == [1.5, 2.5, 3.5] and run.metrics.duplicate == 12
    assert len(services.asked("/src/|xml$|XML$")) == 3
    assert finish([quick(kind, services) for kind in KINDS]).papers().equals(run.papers())


def test_full_text_wins_over_an_abstract_listed_earlier(services):
    run = finish([quick(OpenAlexSource, services), quick(ArxivSource, services)])
    assert (
        radii(run) == [1.5, 2.5, 3.5] and run.papers()["status"].tolist() == ["duplicate"] * 3 + ["done"] * 3
    )


def test_the_later_version_wins(services):
    run = finish(quick(ArxivSource, services, "2001.00001v1 2001.00001v2"))
    assert run.partial()["record_id"].tolist() == ["arxiv:2001.00001v2"]


def test_sources_share_a_limit(services):
    services.numbers = range(1, 20)
    run = finish([quick(OpenAlexSource, services), quick(PubMedSource, services, newest_first=True)], limit=5)
    assert radii(run) == [1.1, 2.1, 3.1, 19.1, 18.1]


@pytest.mark.parametrize("kind", KINDS[:4])
def test_rows_of_a_retracted_paper_are_never_confirmed(services, kind):
    services.retracted = {2}
    for _ in range(2):
        run = finish(quick(kind, services), to="rows.jsonl")
        flags = run.result().sci.dedupe().flag()["quality_flag"]
        assert (flags == "Confirmed").tolist() == [True, False, True]
        assert run.papers()["retracted"].tolist() == [False, True, False] and "retracted" in run.summary()
    exported = {
        line["record_id"]: line for line in map(json.loads, Path("rows.jsonl").read_text().splitlines())
    }
    assert exported[run.papers()["record_id"][1]]["entities"][0]["context"] == "retracted"


@pytest.mark.parametrize("concurrency", [1, 8])
def test_a_retraction_known_to_another_source_or_told_by_the_title_counts(services, concurrency):
    services.retracted = {2}
    ids = f'<article-id pub-id-type="doi">{doi(2)}</article-id>'
    Path("two.xml").write_text(jats(2, front=ids))
    Path("four.xml").write_text(jats(4).replace("Fictional", "RETRACTED: Fictional"))
    run = finish(["two.xml", "four.xml", quick(OpenAlexSource, services)], concurrency=concurrency)
    assert radii(run) == [2.5, 4.5, 1.1, 3.1]
    assert run.partial()["context"].fillna("").tolist() == ["retracted", "retracted", "", ""]


def test_a_frame_of_record_ids_is_read_from_the_workspace(services):
    chosen = finish(quick(ArxivSource, services)).papers()[["record_id", "title"]][::-2]
    services.requests.clear()
    run = finish(chosen)
    assert radii(run) == [3.5, 1.5] and run.metrics.reused == 2 and not services.requests
    with pytest.raises(sw.PipelineAborted, match="has no paper"):
        finish(chosen, workspace="other.db")
    chosen.attrs["workspace"] = str(run.workspace.path)
    assert radii(finish(chosen, workspace="other.db")) == [3.5, 1.5]


@pytest.mark.parametrize("order", [1, -1])
def test_a_retraction_counts_even_from_a_record_with_no_text(services, order):
    services.on("/works/", reply({"id": "W2", "doi": doi(2), "is_retracted": True}))
    Path("two.xml").write_text(jats(2, front=f'<article-id pub-id-type="doi">{doi(2)}</article-id>'))
    run = finish(["two.xml", quick(OpenAlexSource, services, doi(2))][::order], concurrency=1)
    assert run.partial()["context"].tolist() == ["retracted"] and run.metrics.failed == 1


def test_a_retraction_stays_with_the_stored_paper(services):
    services.retracted = {2}
    Path("two.xml").write_text(jats(2, front=f'<article-id pub-id-type="doi">{doi(2)}</article-id>'))
    ws = sw.Workspace()
    ws.add(["two.xml", quick(OpenAlexSource, services, doi(2))])
    assert ws.search(filters={"retracted": False}).empty
    assert finish(ws.search()).partial()["context"].tolist() == ["retracted"]
