"""The numbered guarantees of docs/runs.md that can be shown within one process."""

import asyncio
import re
import threading
import time
from pathlib import Path

import pandas as pd
import pytest

import sciwidgets as sw
from sciwidgets.testing import ModelServer, failure
from tests.support.papers import (
    FIELDS,
    PagedSource,
    ask,
    asked_about,
    honest,
    statuses,
    text_of,
    write_papers,
)


@pytest.fixture
def papers(tmp_path):
    return write_papers(tmp_path / "papers", 6)


@pytest.fixture
def server():
    with ModelServer(honest) as running:
        yield running


def failing(numbers, answer):
    return lambda request: answer if asked_about(request) in numbers else honest(request)


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_each_documented_guarantee_has_a_test():
    here = Path(__file__).parent
    documented = re.findall(r"^(\d+)\. \*\*", (here.parents[1] / "docs/runs.md").read_text(), re.MULTILINE)
    tested = re.findall(r"def test_guarantee_(\d+)_", "".join(path.read_text() for path in here.glob("*.py")))
    assert set(documented) == set(tested)


def test_guarantee_1_no_number_without_evidence(papers, server):
    server.reply = failing({2}, {"items": [{"name": "FIC 2", "radius": "9.7 kpc"}]})
    run = ask(papers, server)
    assert run.result()["radius"].dropna().tolist() == [1.5, 3.5, 4.5, 5.5, 6.5]
    assert run.rejections()[["record_id", "field"]].values.tolist() == [["p002.md", "radius"]]
    with sw.Workspace() as workspace:
        for claim in run.claims().itertuples():
            assert workspace.paper(claim.record_id).text[claim.start : claim.end] == claim.text
            assert claim.text in claim.evidence


def test_guarantee_2_the_same_job_makes_no_call(papers, server):
    first = ask(papers, server)
    first.wait()
    again = ask(papers, server)
    pd.testing.assert_frame_equal(again.result(), first.result())
    pd.testing.assert_frame_equal(again.claims(), first.claims())
    assert (len(server.requests), again.metrics.reused, again.metrics.usage.calls) == (6, 6, 0)


@pytest.mark.parametrize(
    "change", [{"prompt": "Dwarfs only."}, {"model": "n"}, {"fields": "name, radius[pc]"}]
)
def test_guarantee_3_a_changed_job_runs_again(papers, server, change):
    ask(papers, server).result()
    changed = ask(papers, server, **change)
    assert changed.result()["radius"][0] == (1500 if "fields" in change else 1.5)
    assert changed.metrics.reused == 0
    assert len(server.requests) == 12 or "fields" in change


def test_guarantee_3_only_a_changed_or_new_paper_runs_again(papers, server):
    ask(papers, server).result()
    (papers / "p002.md").write_text(text_of(20))
    (papers / "p007.md").write_text(text_of(7))
    (papers / "p001.md").unlink()
    assert ask(papers, server).result()["radius"].tolist() == [20.5, 3.5, 4.5, 5.5, 6.5, 7.5]
    assert sorted(map(asked_about, server.requests[6:])) == [7, 20]


def test_guarantee_3_a_changed_validator_costs_no_call(papers, server):
    for top, rows in ((3, 2), (5, 4)):
        validator = sw.NumericRangeValidator({"radius": (0, top)})
        assert len(ask(papers, server, validator=validator).result()) == rows
        assert len(sw.extract(papers, FIELDS, validator=validator).result()) == rows
    assert len(server.requests) == 6


def test_guarantee_4_a_slow_paper_holds_up_no_other(server):
    release = threading.Event()

    def reply(request):
        release.wait(30 if asked_about(request) == 1 else 0.01)
        return honest(request)

    server.reply = reply
    run = ask(PagedSource(range(1, 21)), server, concurrency=3)
    until(lambda: run.metrics.done == 19)
    assert len(run.partial()) == 19
    assert not run.done
    release.set()
    assert run.result()["record_id"].tolist() == [str(number) for number in range(1, 21)]
    assert server.peak <= 3


def test_guarantee_5_the_limit_is_exact_and_stays_put(server):
    for _ in range(2):
        source = PagedSource(range(1, 21))
        run = ask(source, server, limit=7, concurrency=16)
        assert len(run.result()) == len(server.requests) == run.metrics.total == 7
    assert source.fetched == []
    assert "limit of 7 papers was reached; 13 more of 20 matched" in run.summary()


def test_guarantee_6_a_damaged_paper_fails_alone(papers):
    (papers / "empty.pdf").touch()
    (papers / "cut.pdf").write_bytes(b"%PDF-1.7\n1 0 obj\n<<")
    run = sw.extract(papers, FIELDS)
    assert len(run.result()) == 6
    failed = run.papers().query("status == 'failed'").set_index("record_id")["reason"]
    assert "empty" in failed["empty.pdf"]
    assert failed["cut.pdf"] in run.summary()


@pytest.mark.parametrize("answer", ["I cannot help with that.", failure(500, "Cannot tokenize.")])
def test_guarantee_7_a_paper_that_keeps_failing_is_quarantined(papers, server, answer):
    server.reply = failing({2}, answer)
    assert [statuses(ask(papers, server))["p002.md"] for _ in range(3)] == ["failed", "failed", "quarantined"]
    server.reply, server.requests = honest, []
    assert statuses(ask(papers, server))["p002.md"] == "quarantined"
    assert server.requests == []
    with sw.Workspace() as workspace:
        assert workspace.forget(["p002.md", "unknown"]) == 1
    assert len(ask(papers, server).result()) == 6


@pytest.mark.parametrize("count", [1, 12])
def test_guarantee_8_an_outage_quarantines_nothing(tmp_path, server, count):
    papers = write_papers(tmp_path / "papers", count)
    server.reply = lambda request: failure(503, "Down for maintenance.")
    for _ in range(2):
        with pytest.raises(sw.PipelineAborted, match="maintenance"):
            ask(papers, server, max_attempts=1).result()
    server.reply = honest
    assert len(ask(papers, server, max_attempts=1).result()) == count


def test_guarantee_8_nor_does_an_outage_that_begins_in_mid_run(papers, server):
    server.reply = lambda request: honest(request) if len(server.requests) < 4 else failure(502, "Gone.")
    assert list(statuses(ask(papers, server, max_attempts=1, concurrency=1)).values()).count("failed") == 3
    server.reply = honest
    assert len(ask(papers, server, max_attempts=1).result()) == 6


def test_guarantee_8_nor_does_a_server_that_answers_every_paper_with_nonsense(papers, server):
    server.reply = lambda request: "Gateway ready."
    assert set(statuses(ask(papers, server, max_attempts=1)).values()) == {"failed"}
    server.reply = honest
    assert len(ask(papers, server, max_attempts=1).result()) == 6


def test_guarantee_9_a_bad_key_stops_the_run_and_blames_no_paper(papers, server):
    server.reply = lambda request: failure(401, "Incorrect API key provided.")
    run = ask(papers, server, concurrency=2)
    with pytest.raises(sw.PipelineAborted, match="Incorrect API key") as stopped:
        run.result()
    assert isinstance(stopped.value.__cause__, sw.AccessError)
    assert len(server.requests) <= 2
    assert run.papers().empty


def test_guarantee_10_cancel_keeps_and_exports_what_was_paid_for(papers, server):
    release = threading.Event()

    def reply(request):
        release.wait(30 if asked_about(request) > 2 else 0)
        return honest(request)

    server.reply = reply
    run = ask(papers, server, concurrency=2, to="rows.csv")
    until(lambda: len(server.requests) == 4)
    run.cancel()
    release.set()
    with pytest.raises(sw.RunCancelled, match=r"4 of 6 papers done.*\.partial\(\)") as stopped:
        run.result()
    assert stopped.value.counts["remaining"] == 2
    assert len(run.partial()) == len(pd.read_csv("rows.csv")) == 4
    assert len(ask(papers, server, to="rows.csv").result()) == len(pd.read_csv("rows.csv")) == 6
    assert len(server.requests) == 6


async def test_guarantee_10_so_does_cancelling_the_task():
    class Stuck(PagedSource):
        async def fetch(self, record):
            await asyncio.sleep(60 if record.record_id == "3" else 0)
            return await super().fetch(record)

    pipeline = sw.AsyncETLPipeline(
        source=Stuck([1, 2, 3]),
        extractor=sw.BuiltinExtractor(FIELDS),
        exporters=[sw.AsyncCsvExporter("rows.csv", ["name"])],
        grace=0,
        on_event=lambda event: event.kind == "done" and event.metrics.done == 2 and task.cancel(),
    )
    task = asyncio.create_task(pipeline.run())
    with pytest.raises(asyncio.CancelledError):
        await task
    assert pipeline.metrics.outcome == "cancelled"
    assert pd.read_csv("rows.csv")["name"].tolist() == ["FIC 1", "FIC 2"]


def test_guarantee_14_an_empty_page_is_retried():
    class Flaky(PagedSource):
        flaked = False

        async def fetch_page(self, query, cursor, page_size):
            if cursor == "3" and not self.flaked:
                self.flaked = True
                return sw.ListingPage([], total=len(self.numbers))
            return await super().fetch_page(query, cursor, page_size)

    assert len(sw.extract(Flaky(range(1, 9)), FIELDS).result()) == 8


def test_guarantee_14_a_result_cap_is_reported():
    run = sw.extract(PagedSource([1, 2, 3, 4], total=12000), FIELDS)
    run.wait()
    assert "counts 12,000 papers but gave only 4" in run.summary()


def test_guarantee_14_new_papers_and_new_queries_start_from_the_top():
    sw.extract(PagedSource([5, 4, 3, 2, 1]), FIELDS).result()
    newer, other = PagedSource([7, 6, 5, 4, 3, 2, 1]), PagedSource([11, 12, 3])
    assert len(sw.extract(newer, FIELDS).result()) == 7
    assert len(sw.extract(other, FIELDS).result()) == 3
    assert (sorted(newer.fetched), sorted(other.fetched)) == ([6, 7], [11, 12])


def test_guarantee_15_a_listing_that_goes_in_circles_stops_the_run():
    class Circling(PagedSource):
        async def fetch_page(self, query, cursor, page_size):
            return await super().fetch_page(query, None, page_size)

    run = sw.extract(Circling(range(1, 9)), FIELDS)
    with pytest.raises(sw.PipelineAborted, match="stalled"):
        run.result()
    assert len(run.partial()) == 3


def test_guarantee_15_so_does_a_source_that_hangs():
    class Hanging(PagedSource):
        async def fetch(self, record):
            await asyncio.sleep(60)

    pipeline = sw.ETLPipeline(source=Hanging([1]), extractor=sw.BuiltinExtractor(FIELDS), stall_timeout=0.1)
    with pytest.raises(sw.PipelineAborted, match="stalled"):
        pipeline.run()


def test_guarantee_15_many_failures_in_a_row_stop_a_run_but_not_its_rerun(tmp_path, server):
    papers = write_papers(tmp_path / "papers", 32)
    server.reply = failing(range(1, 31), "No.")
    with pytest.raises(sw.PipelineAborted, match="in a row"):
        ask(papers, server, concurrency=1).result()
    assert len(ask(papers, server, concurrency=1).result()) == 2


def test_guarantee_16_a_budget_stops_cleanly_and_the_run_resumes(tmp_path, server):
    papers = write_papers(tmp_path / "papers", 20)
    run = ask(papers, server, budget=2500)
    with pytest.raises(sw.PipelineAborted, match="budget"):
        run.result()
    assert run.metrics.outcome == "budget"
    assert 0 < run.metrics.usage.tokens <= 2500
    assert run.metrics.failed == 0
    assert len(ask(papers, server).result()) == len(server.requests) == 20


def test_guarantee_16_an_estimate_is_free_and_a_sample_is_reused(papers, server):
    job = {"model": "m", "base_url": server.url, "price": "1,2"}
    before = sw.estimate(papers, FIELDS, **job)
    assert (before.papers, before.calls, server.requests) == (6, 6, [])
    assert before.cost == pytest.approx((before.prompt_tokens + 2 * before.completion_tokens) / 1e6)
    assert len(sw.extract(papers, FIELDS, sample=2, **job).result()) == 2
    assert sw.estimate(papers, FIELDS, **job).calls == 4
    assert len(sw.extract(papers, FIELDS, **job).result()) == len(server.requests) == 6


def test_guarantee_17_an_irrelevant_paper_is_never_fetched():
    source = PagedSource([1, 2, 3])
    run = sw.extract(source, FIELDS, relevance="galaxy 2")
    assert statuses(run) == {"1": "irrelevant", "2": "done", "3": "irrelevant"}
    assert source.fetched == [2]


def test_guarantee_17_nor_is_an_irrelevant_file_sent(papers, server):
    assert ask(papers, server, relevance="FIC 4").result()["name"].tolist() == ["FIC 4"]
    assert len(server.requests) == 1


def test_guarantee_6_a_reply_that_never_ends_is_asked_for_twice_and_fails_alone(papers, server):
    release = threading.Event()
    server.reply = lambda request: (asked_about(request) == 2 and release.wait(30), honest(request))[1]
    run = ask(papers, server, timeout=1)
    radii = run.result()["radius"].tolist()
    release.set()
    assert radii == [1.5, 3.5, 4.5, 5.5, 6.5]
    assert list(map(asked_about, server.requests)).count(2) == 2
    assert "timeout of 1 s" in run.papers().set_index("status").loc["failed", "reason"]
