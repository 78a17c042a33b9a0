import struct
from base64 import b64encode

import pytest

from sciwidgets.errors import BudgetExceeded, ReplyError
from sciwidgets.llm import AsyncEmbeddingClient
from sciwidgets.testing import Raw, failure


def lengths(request):
    return [[len(text), 0.5] for text in request["input"]]


async def test_texts_are_batched_and_each_is_paid_for_once(connect):
    client, server = connect(lengths, kind=AsyncEmbeddingClient, batch_size=2)
    assert await client.embed(["aaaa", "bb", "aaaa", "", "ccc"]) == [[n, 0.5] for n in (4, 2, 4, 1, 3)]
    assert await client.embed(["bb", "ddddd"]) == [[2, 0.5], [5, 0.5]]
    assert await client.embed([]) == []
    assert sorted(request["input"] for request in server.requests) == [
        [" ", "ccc"],
        ["aaaa", "bb"],
        ["ddddd"],
    ]
    assert (client.usage.calls, client.usage.prompt_tokens) == (3, 3)


async def test_long_texts_make_smaller_batches(connect):
    client, server = connect(lengths, kind=AsyncEmbeddingClient)
    await client.embed([f"{n} " + "word " * 7000 for n in range(50)])
    assert len(server.requests) == 3


async def test_base64_vectors_are_put_in_index_order(connect):
    data = [{"index": n, "embedding": b64encode(struct.pack("<2f", n, -1.5)).decode()} for n in (1, 0)]
    client, _ = connect(Raw(200, {"data": data}), kind=AsyncEmbeddingClient)
    assert await client.embed(["a", "b"]) == [[0, -1.5], [1, -1.5]]


async def test_a_server_without_base64_is_asked_for_numbers(connect):
    def reply(request):
        return failure(400, "Unknown encoding_format") if "encoding_format" in request else lengths(request)

    client, server = connect(reply, kind=AsyncEmbeddingClient)
    assert [await client.embed([text]) for text in ("a", "bb")] == [[[1, 0.5]], [[2, 0.5]]]
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "reply", [[[1.0]], [[1.0], [1.0, 2.0]], [[], []], [[1.0], [None]], [[1.0], [float("nan")]], Raw(200, {})]
)
async def test_missing_or_broken_vectors_are_refused(connect, reply):
    client, _ = connect(reply, kind=AsyncEmbeddingClient)
    with pytest.raises(ReplyError, match="each of the 2 texts"):
        await client.embed(["a", "b"])


async def test_the_budget_holds(connect):
    client, server = connect(lengths, kind=AsyncEmbeddingClient, budget=10)
    with pytest.raises(BudgetExceeded):
        await client.embed(["word " * 100])
    assert not server.requests
