"""Heavy steps in other processes."""

import asyncio
import os
import signal
import time

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import sciwidgets as sw
from sciwidgets.compute import compute
from sciwidgets.runs import cores
from sciwidgets.testing import ModelServer
from tests.support.papers import FIELDS, honest, text_of

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Steps stay in one process on Windows.")


@pytest.fixture(autouse=True)
def every_step_is_heavy(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    for name in ("_HEAVY_SHARE", "_WARM_UP_STEPS", "_JUDGED_STEPS"):
        monkeypatch.setattr(cores, name, 0)


async def other_process():
    async with asyncio.timeout(60):
        while (pid := await compute(os.getpid)) == os.getpid():
            await asyncio.sleep(0.01)
    return pid


def users_step():
    return os.getpid()


async def test_a_step_whose_process_dies_is_done_here():
    async with cores.Cores(lambda: None).in_use():
        pid = await other_process()
        os.kill(pid, signal.SIGSTOP)
        step = asyncio.create_task(compute(os.getpid))
        await asyncio.sleep(0)
        os.kill(pid, signal.SIGKILL)
        assert [await step, await compute(os.getpid)] == [os.getpid()] * 2


async def test_errors_and_a_users_code_stay_here_and_no_process_is_left():
    async with cores.Cores(lambda: None).in_use():
        for _ in range(3):
            pid = await other_process()
            assert await compute(int, "1") == 1
            assert await compute(users_step) == await compute(lambda: users_step()) == os.getpid()
        with pytest.raises(ValueError, match="invalid literal"):
            await compute(int, "one")
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_run_gives_the_same_claims_and_sends_no_more_requests_at_once(monkeypatch):
    papers = pd.DataFrame({"text": map(text_of, range(1, 121))})
    with ModelServer(lambda request: (time.sleep(0.04), honest(request))[1]) as server:
        settings = {"model": "m", "base_url": server.url, "concurrency": 4}
        shared = sw.extract(papers, FIELDS, workspace="shared.db", **settings)
        assert len(shared.result()) == len(server.requests) == 120
        assert server.peak <= 4
        monkeypatch.setattr(os, "cpu_count", lambda: 1)
        alone = sw.extract(papers, FIELDS, workspace="alone.db", **settings | {"concurrency": 40})
        alone.wait()
    assert_frame_equal(shared.claims(), alone.claims())
