"""Waits are checked only from below, which a slow machine cannot upset."""

import asyncio
import socket
import threading
import time
from email.utils import formatdate

import pytest

from sciwidgets.errors import ServiceUnavailable
from sciwidgets.llm import AsyncChatClient
from sciwidgets.net import HostRateLimiter, RateLimiter
from sciwidgets.net.retries import retry_after
from sciwidgets.testing import failure

OK = {"items": []}


async def ask(client, papers):
    return await asyncio.gather(*(client.complete_json("s", str(paper)) for paper in papers))


async def test_retry_after_holds_back_every_worker(connect):
    arrivals = []

    def reply(request):
        arrivals.append(time.monotonic())
        return failure(429, "Wait", {"Retry-After": "0.3"}) if len(arrivals) == 1 else OK

    client, _ = connect(reply, max_concurrency=1)
    assert await ask(client, range(5)) == [OK] * 5
    assert min(arrivals[1:]) - arrivals[0] >= 0.3


def test_retry_after_is_read_in_each_form():
    assert retry_after({"retry-after-ms": "250", "retry-after": "1"}) == 0.25
    assert retry_after({"retry-after": formatdate(time.time() + 3600, usegmt=True)}) == pytest.approx(
        3600, abs=60
    )
    assert retry_after({"retry-after": "-3"}) == 0
    assert (
        retry_after({"retry-after": "soon"}) is retry_after({"retry-after": "inf"}) is retry_after({}) is None
    )


async def test_concurrency_backs_off_and_recovers(connect):
    room = threading.Semaphore(2)

    def crowded(request):
        if not room.acquire(blocking=False):
            return failure(429, "Too many at once")
        time.sleep(0.005)
        room.release()
        return OK

    client, server = connect(crowded, max_concurrency=12)
    assert await ask(client, range(100)) == [OK] * 100
    assert len(server.requests) < 135

    server.reply = lambda request: OK
    await ask(client, range(100, 220))
    everyone = threading.Barrier(12, timeout=20)
    server.reply = lambda request: (everyone.wait(), OK)[-1]
    assert await ask(client, range(220, 244)) == [OK] * 24
    assert server.peak == 12


@pytest.mark.parametrize("limiter", [RateLimiter(50), HostRateLimiter(1000, hosts={"127.0.0.1": 50})])
async def test_clients_share_a_rate_limiter(connect, limiter):
    clients = [connect(OK, rate_limiter=limiter)[0] for _ in range(2)]
    started = time.monotonic()
    await asyncio.gather(*(ask(client, range(6)) for client in clients))
    assert time.monotonic() - started >= 11 / 50


async def test_each_host_has_its_own_rate():
    limiter = HostRateLimiter(1, per=3600)
    for host in ("a", "b"):
        await asyncio.wait_for(limiter.for_host(host).acquire(), 10)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(limiter.for_host("A").acquire(), 0.05)


async def test_a_server_that_is_not_running_is_given_up_on_early(caplog):
    caplog.set_level("INFO", "sciwidgets")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unused.getsockname()[1]}"
        async with AsyncChatClient("m", base_url=address, backoff=0) as client:
            with pytest.raises(ServiceUnavailable, match=f"Cannot reach {address}.*is running"):
                await client.complete_json("s", "u")
    assert caplog.text.count("Trying again") == 1


async def test_a_silent_server_times_out(connect):
    release = threading.Event()
    client, _ = connect(lambda request: (release.wait(10), OK)[-1], timeout=0.05, max_retries=1)
    with pytest.raises(ServiceUnavailable, match="timeout"):
        await client.complete_json("s", "u")
    release.set()
