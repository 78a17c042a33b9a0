"""Counting what a client's calls use, and forecasting the next one for the budget."""

from __future__ import annotations

import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from sciwidgets.errors import ConfigError
from sciwidgets.llm.budget import Budget, Price, Spend
from sciwidgets.llm.tokens import estimate_tokens
from sciwidgets.records import Usage

_PROMPT_MARGIN = 1.1
_COMPLETION_MARGIN = 1.5


class Reported(NamedTuple):
    """A reply's usage figures; 0 where the server gives none."""

    prompt: int
    cached: int
    completion: int
    cost: float | None

    @classmethod
    def of(cls, reply: dict[str, Any]) -> Reported:
        usage = reply.get("usage")
        prompt, completion = _figure(usage, "prompt_tokens"), _figure(usage, "completion_tokens")
        if prompt:
            # Gemini bills its reasoning, but counts it in the total only.
            completion = max(completion, _figure(usage, "total_tokens") - prompt)
        cached = max(
            _figure(usage, "prompt_tokens_details", "cached_tokens"),
            _figure(usage, "prompt_cache_hit_tokens"),
            _figure(usage, "cache_read_input_tokens") + _figure(usage, "cache_creation_input_tokens"),
        )
        return cls(int(prompt), int(cached), int(completion), _figure(usage, "cost") or None)


def _figure(value: Any, *path: str) -> float:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, int | float) and 0 < value < 1e15 else 0


class Meter:
    """`first_completion` is the length that a reply is assumed to have until one has been seen."""

    def __init__(self, budget: Budget | None, price: Price | None, first_completion: int) -> None:
        if budget is not None and budget.cost is not None and price is None:
            raise ConfigError(
                'A budget in dollars needs a price, such as price="0.15,0.60" '
                "(dollars a million prompt and completion tokens)."
            )
        self.usage = Usage(cost=None if price is None else 0.0)
        self.budget, self.price = budget, price
        self._first_completion = first_completion
        # The most seen so far: prompt tokens for each one estimated, and tokens in a reply.
        self._prompt_ratio = 0.0
        self._longest_completion = 0

    @asynccontextmanager
    async def reserving(self, prompt_estimate: int) -> AsyncIterator[None]:
        if self.budget is None:
            yield
            return
        reservation = await self.budget.reserve(lambda: self._forecast(prompt_estimate))
        try:
            yield
        finally:
            self.budget.release(reservation)

    def learn(self, reported: Reported, prompt_estimate: int, content: str = "") -> None:
        prompt, completion = _tokens(reported, prompt_estimate, content)
        self._prompt_ratio = max(self._prompt_ratio, prompt / max(1, prompt_estimate))
        self._longest_completion = max(self._longest_completion, completion)

    def charge(self, reported: Reported, prompt_estimate: int, content: str = "") -> None:
        prompt, completion = _tokens(reported, prompt_estimate, content)
        cost = reported.cost if self.price is None else self.price.cost(prompt, completion)
        self.usage.calls += 1
        self.usage.prompt_tokens += prompt
        self.usage.completion_tokens += completion
        if cost is not None:
            self.usage.cost = (self.usage.cost or 0.0) + cost
        if self.budget is not None:
            self.budget.charge(Spend(prompt + completion, cost or 0.0))

    def _forecast(self, prompt_estimate: int) -> tuple[Spend, bool]:
        # Nothing says how long this model's replies are until it has given one, so the first call goes alone.
        first = not self._prompt_ratio
        prompt = math.ceil(prompt_estimate * (self._prompt_ratio or 1) * _PROMPT_MARGIN)
        completion = self._first_completion if first else self._longest_completion * _COMPLETION_MARGIN
        return Spend(prompt + completion, self.price.cost(prompt, completion) if self.price else 0.0), first


def _tokens(reported: Reported, prompt_estimate: int, content: str) -> tuple[int, int]:
    """Estimates stand in for figures that the server leaves out, so that a budget holds there too."""
    return reported.prompt or prompt_estimate, reported.completion or estimate_tokens(content)
