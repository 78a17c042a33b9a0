"""The guarantees that take a second process to show: kill -9, signals, a full disk, two runs at once."""

import os
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pandas as pd
import pytest

import sciwidgets as sw
from sciwidgets.testing import ModelServer
from tests.support.papers import FIELDS, asked_about, honest, write_papers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux signals, limits and /proc")

CONCURRENCY = 4
# No main guard, as in most users' scripts.
SCRIPT = f"""
import sys
import sciwidgets as sw

client = sw.AsyncChatClient("m", base_url=sys.argv[1])
pipeline = sw.ETLPipeline(
    source="papers",
    extractor=sw.AsyncLLMEntityExtractor(client, fields={FIELDS!r}),
    exporters=[sw.AsyncCsvExporter(sys.argv[2], ["name", "radius"])],
    concurrency={CONCURRENCY},
    shutdown=(shutdown := sw.ShutdownSignal()),
)
"""


def start(server, ending="pipeline.run()", to="rows.csv"):
    script = Path(f"{to}.py")
    script.write_text(SCRIPT + ending)
    return subprocess.Popen([sys.executable, script, server.url, to], stderr=subprocess.PIPE, text=True)


def finish(process):
    return process.communicate(timeout=60)[1]


def wait_for_requests(server, count, process):
    while len(server.requests) < count:
        assert process.poll() is None, finish(process)
        time.sleep(0.001)


def slowly(request):
    time.sleep(0.01)
    return honest(request)


def radii(path="rows.csv"):
    return pd.read_csv(path)["radius"].tolist()


def up_to(count):
    return [number + 0.5 for number in range(1, count + 1)]


@pytest.mark.parametrize(
    ("number", "ending", "error"),
    [
        (signal.SIGINT, "pipeline.run()", "KeyboardInterrupt"),
        (signal.SIGTERM, "with shutdown.installed():\n    pipeline.run()", "RunCancelled"),
    ],
)
def test_guarantee_10_a_signal_stops_the_run_gracefully(tmp_path, number, ending, error):
    write_papers(tmp_path / "papers", 400)
    with ModelServer(slowly) as server:
        process = start(server, "import signal; signal.signal(2, signal.default_int_handler)\n" + ending)
        wait_for_requests(server, 10, process)
        process.send_signal(number)
        assert error in finish(process)
    assert 10 <= len(radii()) == len(server.requests) < 400


def test_guarantee_11_kill_9_costs_only_the_calls_in_flight(tmp_path):
    write_papers(tmp_path / "papers", 160)
    chance, kills = random.Random(11), 4
    with ModelServer(slowly) as server:
        for _ in range(kills):
            process = start(server)
            wait_for_requests(server, len(server.requests) + chance.randint(1, 20), process)
            time.sleep(chance.uniform(0, 0.015))
            process.kill()
            finish(process)
        assert finish(start(server)) == ""
    assert radii() == up_to(160)
    assert len(server.requests) <= 160 + kills * CONCURRENCY


def test_guarantee_12_two_runs_at_once_pay_once(tmp_path):
    write_papers(tmp_path / "papers", 60)
    with ModelServer(slowly) as server:
        processes = [start(server, to=name) for name in ("one.csv", "two.csv")]
        assert [finish(process) for process in processes] == ["", ""]
    assert radii("one.csv") == radii("two.csv") == up_to(60)
    assert sorted(map(asked_about, server.requests)) == list(range(1, 61))


def test_guarantee_12_different_jobs_do_not_wait_for_each_other(tmp_path):
    papers, release = write_papers(tmp_path / "papers", 8), threading.Event()
    with ModelServer(lambda request: release.wait(30) and honest(request)) as server:
        process = start(server)
        wait_for_requests(server, 1, process)
        assert sw.extract(papers, FIELDS).result(timeout=30)["radius"].tolist() == up_to(8)
        release.set()
        assert finish(process) == ""
    assert radii() == up_to(8)


def test_guarantee_13_a_full_disk_stops_the_run_and_loses_nothing(tmp_path):
    write_papers(tmp_path / "papers", 80)
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))\npipeline.run()"
    with ModelServer(honest) as server:
        assert "Free some disk space" in finish(start(server, full))
        assert 0 < len(server.requests) < 80
        assert finish(start(server)) == ""
    assert radii() == up_to(80)
    assert len(server.requests) <= 80 + CONCURRENCY


def own_readers():
    children = "".join(path.read_text() for path in Path("/proc/self/task").glob("*/children")).split()
    return [
        int(pid)
        for pid in children
        if b"sciwidgets.sources.worker" in Path(f"/proc/{pid}/cmdline").read_bytes()
    ]


def long_paper(folder):
    """Keeps its reader busy for seconds."""
    rows = "<tr><td>FIC 9</td><td>1.5<sup>a</sup></td></tr>" * 2000
    tables = f"<table-wrap><table>{rows}</table></table-wrap>" * 60
    (folder / "long.xml").write_text(f"<article><body><sec>{tables}</sec></body></article>")
    return folder


def test_guarantee_6_a_reader_that_hangs_costs_one_paper(tmp_path):
    papers = long_paper(write_papers(tmp_path / "papers", 2))
    run = sw.extract(sw.FileSource(papers, read_timeout=0.1), FIELDS)
    assert len(run.result()) == 2
    assert "long.xml (failed): Reading it took over 0.1 s" in run.summary()


def test_guarantee_6_a_reader_that_crashes_costs_one_paper(tmp_path):
    papers = long_paper(write_papers(tmp_path / "papers", 0))
    (papers / "short.xml").write_text("<article><body><p>FIC 1 has a radius of 1.5 kpc.</p></body></article>")
    run = sw.extract(papers, FIELDS, concurrency=1)
    while not (readers := own_readers()):
        time.sleep(0.005)
    os.kill(readers[0], signal.SIGKILL)
    assert run.result()["radius"].tolist() == [1.5]
    assert "long.xml (failed): It crashed its reader" in run.summary()
    assert own_readers() == []
