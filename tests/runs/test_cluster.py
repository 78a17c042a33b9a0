"""Runs on a real Dask cluster of two worker processes on loopback."""

import os
import shutil
import signal
import threading
import time

import pytest
from pandas.testing import assert_frame_equal

import sciwidgets as sw
from sciwidgets.testing import ModelServer
from tests.support.papers import FIELDS, ask, honest, statuses, write_papers

distributed = pytest.importorskip("distributed")
# Dask leaves sockets and its own deprecated calls behind.
pytestmark = pytest.mark.filterwarnings("ignore")

KEY = "sk-never-on-a-disk"


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("dask")


@pytest.fixture(scope="module")
def client(scratch):
    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with (
        distributed.LocalCluster(local_directory=str(scratch), **settings) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_the_table_equals_a_single_runs_and_no_disk_is_shared(client, tmp_path):
    papers = shutil.copytree(sw.sample_papers(), tmp_path / "papers")
    (papers / "damaged.pdf").write_bytes(b"%PDF-1.4 cut off")
    (papers / "part.tex").write_text("FIC 1 has a radius of 1.5 kpc.")
    (papers / "main.tex").write_text("\\documentclass{article}\\begin{document}\\input{part}\\end{document}")
    with distributed.get_task_stream(client) as tasks:
        run = sw.extract(papers, sw.SAMPLE_FIELDS, cluster=client)
        table = run.result()
    single = sw.extract(papers, sw.SAMPLE_FIELDS, workspace="single.db")
    assert_frame_equal(table, single.result())
    assert_frame_equal(run.claims(), single.claims())
    assert_frame_equal(run.papers(), single.papers())
    assert "FIC 1" in table["name"].tolist()
    assert len({task["worker"] for task in tasks.data}) == 2
    assert {str(task["key"]).split("-")[0].strip("_") for task in tasks.data} == {"read", "call"}


def test_a_killed_worker_costs_no_row_and_no_call(client, tmp_path, scratch):
    papers = write_papers(tmp_path / "papers", 40)
    victim = next(iter(client.run(os.getpid).values()))
    once = threading.Lock()

    def reply(request):
        if len(server.requests) > 10 and once.acquire(blocking=False):
            os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
        return honest(request)

    with ModelServer(reply) as server:
        arguments = {"model": "m", "base_url": server.url, "api_key": KEY, "concurrency": 4}
        table = sw.extract(papers, FIELDS, cluster=client, **arguments).result()
        assert once.locked() and len(server.requests) == 40 and server.peak <= 4
        assert_frame_equal(table, ask(papers, server, workspace="single.db").result())
    files = (path for folder in (tmp_path, scratch) for path in folder.rglob("*") if path.is_file())
    assert not [path for path in files if KEY.encode() in path.read_bytes()]
    client.wait_for_workers(2)


def test_one_rate_limit_holds_for_all_workers(client, tmp_path):
    arrivals = []

    def reply(request):
        arrivals.append(time.monotonic())
        return honest(request)

    with ModelServer(reply) as server:
        model = sw.AsyncChatClient("m", base_url=server.url, rate_limiter=sw.RateLimiter(1, per=0.1))
        started = time.monotonic()
        sw.extract(write_papers(tmp_path / "papers", 8), FIELDS, model=model, cluster=client).result()
    assert len(arrivals) == 8 and arrivals[-1] - started >= 0.7


def test_a_lost_cluster_stops_the_run_and_blames_no_paper(client, tmp_path):
    own = distributed.Client(client.scheduler.address, set_as_default=False)
    once = threading.Lock()

    def reply(request):
        if once.acquire(blocking=False):
            own.close()
        return honest(request)

    papers = write_papers(tmp_path / "papers", 30)
    with ModelServer(reply) as server:
        run = ask(papers, server, cluster=own)
        with pytest.raises(sw.PipelineAborted, match="Dask"):
            run.result(60)
        assert "failed" not in statuses(run).values()
        assert len(ask(papers, server).result()) == len(server.requests) == 30
    with pytest.raises(sw.ConfigError, match="closed"):
        sw.extract(papers, FIELDS, cluster=own)


def test_only_a_client_is_a_cluster():
    with pytest.raises(sw.ConfigError, match=r"distributed\.Client"):
        sw.extract(sw.sample_papers(), FIELDS, cluster="tcp://scheduler:8786")
