"""Servers that cut a prompt silently, and servers that only seem to."""

import asyncio

import pytest

from sciwidgets.errors import TooLongError
from sciwidgets.llm import estimate_tokens
from sciwidgets.testing import completion, prompt_of

OK = {"items": []}
PROSE = "The galaxy has a large effective radius and a faint stellar halo. "
TABLE = "| NGC 1052 | 3.21 ± 0.40 | 18.7 | 0.93 |\n"


def counting(count, **extra):
    return lambda request: completion(OK, usage={"prompt_tokens": count(prompt_of(request)), **extra})


@pytest.mark.parametrize(
    ("window", "kept", "text"),
    [
        (4096, 2050, PROSE * 300),
        (4096, 2050, TABLE * 220),
        (2048, 2048, PROSE * 200),
        (1000, 1000, PROSE * 110),
        (10_000, 5002, PROSE * 800),
        (4096, 4095, PROSE * 305),
    ],
    ids=["halved prose", "halved table", "cut to the window", "small window", "odd window", "slight cut"],
)
async def test_a_cut_prompt_is_noticed(connect, window, kept, text):
    client, _ = connect(
        counting(lambda sent: kept if estimate_tokens(sent) > window else estimate_tokens(sent))
    )
    with pytest.raises(TooLongError, match="OLLAMA_CONTEXT_LENGTH"):
        await client.complete_json("s", text)
    assert await client.complete_json("s", text[: len(text) // 4]) == OK


async def test_once_the_window_is_known_a_slight_cut_is_noticed_too(connect):
    client, _ = connect(counting(lambda sent: min(1000, len(sent) // 4)))
    for text in (PROSE * 200, PROSE * 63):
        with pytest.raises(TooLongError):
            await client.complete_json("s", text)


@pytest.mark.parametrize(
    ("reply", "checks"),
    [
        (completion(OK), 0),
        (counting(lambda sent: 0), 0),
        (counting(lambda sent: 100), 0),
        (counting(lambda sent: "many"), 0),
        (counting(lambda sent: len(sent) // 4), 0),
        (counting(lambda sent: 300, prompt_tokens_details={"cached_tokens": 20_000}), 0),
        (counting(lambda sent: 300, cache_read_input_tokens=20_000), 0),
        (counting(lambda sent: 1000), 1),
        (counting(lambda sent: 1024), 1),
        (counting(lambda sent: len(sent.split())), 1),
        (counting(lambda sent: len(sent) // 10), 1),
    ],
)
async def test_odd_usage_figures_raise_no_false_alarm(connect, reply, checks):
    client, server = connect(reply)
    texts = [PROSE * 20, PROSE * 200, PROSE * 900, TABLE * 300, "Electrochemical characterisation " * 400]
    assert await asyncio.gather(*(client.complete_json("s", text) for text in texts)) == [OK] * len(texts)
    assert len(server.requests) == len(texts) + checks


async def test_a_rough_count_that_happens_to_be_a_windows_size_raises_no_alarm(connect):
    client, server = connect(counting(lambda sent: len(sent) // 4))
    assert await client.complete_json("JSON", (TABLE * 300)[: 4 * 2050 - 5]) == OK
    assert (client.usage.prompt_tokens, len(server.requests)) == (2050, 1)
