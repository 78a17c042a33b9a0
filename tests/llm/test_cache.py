import asyncio
import threading

import pytest

from sciwidgets.errors import ReplyError, TooLongError
from sciwidgets.llm import AsyncChatClient, MemoryReplyCache
from sciwidgets.testing import ModelServer, completion

OK = {"items": [{"name": "a"}]}


async def test_a_reply_is_paid_for_once_whatever_the_key(connect):
    first, server = connect(OK, api_key="first-key")
    assert not first.is_cached("s", "u")
    (await first.complete_json("s", "u"))["items"].clear()
    second = AsyncChatClient(
        "m", base_url=server.url + "/?key=other", api_key="second", cache=first.cache, budget=0
    )
    assert second.is_cached("s", "u")
    assert await second.complete_json("s", "u") == OK
    assert (len(server.requests), second.usage.cached_calls, second.usage.tokens) == (1, 1, 0)


async def test_whatever_shapes_a_reply_is_in_its_key(connect):
    client, server = connect(OK)
    await client.complete_json("s", "u")
    assert not any(client.is_cached(*prompt) for prompt in [("t", "u"), ("s", "v"), ("su", "")])
    assert not client.is_cached("s", "u", {"type": "object"})
    same = {"model": "m", "base_url": server.url, "cache": client.cache}
    for change in [
        {"model": "n"},
        {"base_url": server.url + "2"},
        {"temperature": 1},
        {"options": {"seed": 1}},
    ]:
        assert not AsyncChatClient(**same | change).is_cached("s", "u")


@pytest.mark.parametrize(
    ("passage", "requests"), [("word " * 400, 1), ("too short to split", 2)], ids=["long", "short"]
)
async def test_a_paid_too_long_verdict_is_remembered_where_splitting_can_follow(connect, passage, requests):
    client, server = connect(completion('{"items": [{"a": 1}', "length"))
    for _ in range(2):
        with pytest.raises(TooLongError, match="length limit"):
            await client.complete_json("s", passage)
    assert len(server.requests) == requests


async def test_identical_requests_in_flight_are_paid_once(connect):
    client, server = connect(OK, cache=None)
    replies = await asyncio.gather(*(client.complete_json("s", "u") for _ in range(5)))
    assert replies == [OK] * 5
    assert replies[0] is not replies[1]
    assert (len(server.requests), client.usage.calls, client.usage.cached_calls) == (1, 1, 4)


async def test_identical_requests_in_flight_share_a_failure(connect):
    client, server = connect("No.")
    errors = await asyncio.gather(*(client.complete_json("s", "u") for _ in range(3)), return_exceptions=True)
    assert [type(error) for error in errors] == [ReplyError] * 3
    assert len(server.requests) == 1


async def test_cancelling_one_of_two_identical_requests_leaves_the_other(connect):
    arrived, release = threading.Event(), threading.Event()
    client, _ = connect(lambda request: (arrived.set(), release.wait(10), OK)[-1], max_concurrency=1)
    first, second = (asyncio.create_task(client.complete_json("s", "u")) for _ in range(2))
    await asyncio.to_thread(arrived.wait, 10)
    first.cancel()
    release.set()
    assert await second == OK


def test_a_closed_client_works_again_on_another_loop():
    async def ask(paper):
        async with client:
            return await client.complete_json("s", paper)

    with ModelServer(lambda request: OK) as server:
        client = AsyncChatClient("m", base_url=server.url, cache=MemoryReplyCache())
        assert [asyncio.run(ask(paper)) for paper in "ab"] == [OK, OK]


async def test_a_forgotten_reply_is_asked_for_again(connect):
    client, _ = connect({"apology": "Not today"}, OK)
    await client.complete_json("s", "u")
    client.forget("s", "u")
    assert not client.is_cached("s", "u")
    assert await client.complete_json("s", "u") == OK
    assert client.is_cached("s", "u")
