import asyncio
import time

import pytest

from sciwidgets.errors import BudgetExceeded, ConfigError
from sciwidgets.llm import AsyncChatClient, Budget, Price
from sciwidgets.testing import completion

OK = {"items": []}


def costly(request):
    time.sleep(0.01)
    return completion(OK, usage={"prompt_tokens": 200, "completion_tokens": 800})


async def ask_many(*clients):
    calls = [client.complete_json("s", f"paper {n:02}") for n in range(30) for client in clients]
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    assert all(outcome == OK or isinstance(outcome, BudgetExceeded) for outcome in outcomes)
    return outcomes.count(OK)


@pytest.mark.parametrize("limits", [{"budget": "10.5k"}, {"budget": "$0.021", "price": "2,2"}])
async def test_calls_in_parallel_stop_just_under_the_ceiling(connect, limits):
    client, server = connect(costly, **limits)
    assert await ask_many(client) == len(server.requests) == 10
    assert client.usage.tokens == 10_000


async def test_clients_share_a_budget(connect):
    budget = Budget(tokens=10_500)
    clients = [connect(costly, budget=budget)[0] for _ in range(2)]
    assert await ask_many(*clients) == 10
    assert Budget.parse(budget).spent.tokens == 0


async def test_a_budget_holds_where_the_server_reports_no_usage(connect):
    client, _ = connect(completion(OK), budget=200)
    assert 0 < await ask_many(client) < 30
    assert 0 < client.usage.tokens <= 200


async def test_a_prompt_larger_than_the_budget_is_not_sent(connect):
    client, server = connect(OK, budget=500)
    with pytest.raises(BudgetExceeded, match="500 tokens"):
        await client.complete_json("s", "word " * 1000)
    assert not server.requests


async def test_cost_follows_the_price(connect):
    client, _ = connect(costly, price=(0.15, 0.6))
    await client.complete_json("s", "u")
    assert client.usage.cost == pytest.approx(0.00051)


@pytest.mark.parametrize(
    ("text", "tokens", "cost"),
    [
        ("50k", 50_000, None),
        ("1.1M tokens", 1_100_000, None),
        ("200,000", 200_000, None),
        (50_000, 50_000, None),
        (1e6, 1_000_000, None),
        ("$2.50", None, 2.5),
        ("3 USD", None, 3),
    ],
)
def test_budgets_are_read(text, tokens, cost):
    budget = Budget.parse(text)
    assert (budget.tokens, budget.cost) == (tokens, cost)


@pytest.mark.parametrize("text", ["", "lots", "-5", 2.5, "$2,50", "$0,500", True, float("inf")])
def test_an_unclear_budget_is_refused(text):
    with pytest.raises(ConfigError, match="50k"):
        Budget.parse(text)


def test_prices_are_read():
    assert (
        Price.parse("0.15,0.60")
        == Price.parse("$0.15 / $0.6")
        == Price.parse((0.15, 0.6))
        == Price(0.15, 0.6)
    )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"budget": "$1"}, "needs a price"),
        ({"price": "0.15"}, "0.15,0.60"),
        ({"price": "-1,2"}, "prompt price"),
        ({"price": "1,nan"}, "completion price"),
        ({"model": " "}, "name of a model"),
        ({"base_url": "localhost:11434"}, "http://"),
        ({"base_url": "http://127.0.0.1:port"}, "http://"),
        ({"max_concurrency": 0}, "max_concurrency"),
        ({"timeout": "long"}, "timeout"),
        ({"rate_limiter": 5}, "RateLimiter"),
        ({"cache": "replies.db"}, "SqliteReplyCache"),
        ({"options": {"stream": True}}, "stream"),
        ({"options": {"seed": object()}}, "JSON values"),
    ],
)
def test_settings_are_checked_when_the_client_is_built(settings, cause):
    with pytest.raises(ConfigError, match=cause):
        AsyncChatClient(**{"model": "m", "base_url": "http://127.0.0.1/v1", **settings})
