"""What a run would spend, found by running it with an extractor that only counts."""

from __future__ import annotations

import uuid
from typing import Any

from msgspec import Struct

from sciwidgets.papers.model import Paper
from sciwidgets.records import Extraction, Usage
from sciwidgets.runs.pipeline import AsyncETLPipeline
from sciwidgets.runs.run import Run


class Estimate(Struct, frozen=True, kw_only=True):
    """Calls and tokens still to be paid for. `cost` is in dollars, and None with no price."""

    papers: int
    calls: int
    cached_calls: int
    prompt_tokens: int
    completion_tokens: int
    cost: float | None
    notes: tuple[str, ...]

    def __str__(self) -> str:
        cost = "Give a price to see the cost." if self.cost is None else f"Cost: about ${self.cost:,.4f}."
        lines = [
            f"Papers: {self.papers:,}. Model calls: {self.calls:,} ({self.cached_calls:,} more are cached).",
            f"Tokens: about {self.prompt_tokens:,} in and {self.completion_tokens:,} out. {cost}",
        ]
        return "\n".join([*lines, *self.notes])

    __repr__ = __str__


class _Counter:
    def __init__(self, extractor: Any) -> None:
        self._extractor = extractor
        self.fingerprint = uuid.uuid4().hex
        self.usages: list[Usage] = []

    async def extract(self, paper: Paper) -> Extraction:
        if hasattr(self._extractor, "estimate"):
            self.usages.append(self._extractor.estimate(paper))
        return Extraction()


def dry_run(parts: dict[str, Any]) -> Estimate:
    """`parts` are the arguments of the real pipeline. The papers that it reads stay in the workspace."""
    real = AsyncETLPipeline(**parts).job
    counter = _Counter(real.extractor)
    paid_filter = bool(getattr(real.relevance, "clients", None))
    pipeline = AsyncETLPipeline(
        source=real.source,
        extractor=counter,
        relevance=None if paid_filter else real.relevance,
        workspace=real.workspace,
        total_limit=real.total_limit,
        shard=real.shard,
    )
    with real.workspace:
        try:
            metrics = Run(pipeline).finished()
        finally:
            real.workspace.drop_job(pipeline.job.fingerprint)
    notes = list(metrics.notes)
    if paid_filter:
        notes.append(
            "The relevance filter was not asked: its calls, and those it would save, are not counted."
        )
    if metrics.failed:
        notes.append(f"Papers that cannot be read: {metrics.failed}.")
    prompt_tokens = sum(usage.prompt_tokens for usage in counter.usages)
    completion_tokens = sum(usage.completion_tokens for usage in counter.usages)
    client = getattr(real.extractor, "client", None)
    price = getattr(client, "price", None)
    return Estimate(
        papers=metrics.done,
        calls=sum(usage.calls for usage in counter.usages),
        cached_calls=sum(usage.cached_calls for usage in counter.usages),
        prompt_tokens=prompt_tokens,
        completion_tokens=completion_tokens,
        cost=price.cost(prompt_tokens, completion_tokens) if price else None if client else 0.0,
        notes=tuple(notes),
    )
