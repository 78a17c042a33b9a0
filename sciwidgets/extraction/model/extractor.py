"""`AsyncLLMEntityExtractor`: asks a model about a paper, in as few tokens as lose nothing."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, Literal

from sciwidgets.compute import compute
from sciwidgets.errors import ConfigError, ReplyError, TooLongError
from sciwidgets.extraction.fields import Field
from sciwidgets.extraction.model.job import Job
from sciwidgets.extraction.model.mapping import Columns, LargeTable
from sciwidgets.extraction.model.parts import Part, halves, pack, render
from sciwidgets.extraction.model.passages import Passages
from sciwidgets.extraction.model.prompts import fingerprint_of
from sciwidgets.extraction.model.replies import reply_items
from sciwidgets.extraction.model.rows import review_notes
from sciwidgets.extraction.validation import check_validator, screen
from sciwidgets.llm import LLMClient, estimate_tokens
from sciwidgets.papers import read_text
from sciwidgets.papers.model import Block, Paper, Paragraph, Table
from sciwidgets.records import Extraction, Rejection, Usage

_SMALLEST_PART = 500
# What a reply is assumed to take, in tokens: a floor, and a share of the text that it is about.
_REPLY_FLOOR = 40
_REPLY_SHARE = 0.1


class AsyncLLMEntityExtractor:
    """Extracts rows with a chat model, and keeps only what it can find in the paper.

    `system_prompt` is your instruction; the reply format is added to it. Give `fields`, a Pydantic `schema`,
    or neither to take the keys that the model chooses. `rejections` is a list or a callable that also
    receives each `Rejection`. No request holds much more than `max_characters` of the paper.
    """

    def __init__(
        self,
        client: LLMClient,
        system_prompt: str | None = "",
        *,
        fields: str | Iterable[str | Field] | None = None,
        schema: type[Any] | None = None,
        validator: Any = None,
        label_field: str | None = None,
        rejections: list[Rejection] | Callable[[Rejection], object] | None = None,
        passages: Literal["relevant", "all"] = "relevant",
        max_characters: int = 30_000,
    ) -> None:
        if not callable(getattr(client, "complete_json", None)):
            raise ConfigError(
                'The first argument must be a chat client, such as AsyncChatClient("gpt-4o-mini").'
            )
        if not isinstance(system_prompt, str | None):
            raise ConfigError(f"The prompt must be text, not {type(system_prompt).__name__}.")
        if passages not in ("relevant", "all"):
            raise ConfigError(f'passages must be "relevant" or "all", not {passages!r}.')
        if not isinstance(max_characters, int) or max_characters < _SMALLEST_PART:
            raise ConfigError(f"max_characters must be a whole number from {_SMALLEST_PART} up.")
        self._report: Any = getattr(rejections, "append", rejections)
        if rejections is not None and not callable(self._report):
            raise ConfigError("rejections must be a list, or a function that takes each Rejection.")
        check_validator(validator)
        self.client = client
        self.prompt = (system_prompt or "").strip()
        self._job = job = Job(getattr(client, "model", ""), self.prompt, fields, schema, label_field)
        self._passages = Passages(job.slots, job.label, everything=passages == "all")
        self._validator, self._max_characters = validator, max_characters
        self.fields = job.fields
        self.columns = job.columns
        # Code cannot be fingerprinted, so rows that depend on it must be made again from the cached replies.
        self.reusable = validator is None and schema is None
        server = getattr(client, "identity", getattr(client, "base_url", ""))
        self.fingerprint = fingerprint_of(job.stamp, job.label, server, passages, max_characters)

    async def extract(self, paper: Paper | str) -> Extraction:
        paper = read_text(paper) if isinstance(paper, str) else paper
        job = self._job
        parts, large = self._plan(paper, await compute(self._passages.choose, paper))
        mappings = await _all([self._map(paper, block, table) for block, table in large.items()])
        for table, columns in zip(large.values(), mappings, strict=True):
            if columns is None:
                parts += table.parts(self._max_characters)
        replies = await _all([self._ask(paper.title, part) for part in parts])
        rows, rejections = await compute(job.check, paper, [items for split in replies for items in split])
        for block, columns in zip(large, mappings, strict=True):
            if columns is not None:
                table_rows, refused = await compute(job.read_table, paper, block, columns)
                rows, rejections = rows + table_rows, rejections + refused
        label = job.label or next((row.label_field for row in rows), None)
        extraction = screen(job.extraction(rows, rejections), self._validator, label)
        extraction.notes += review_notes(claim for entity in extraction for claim in entity.claims)
        if not parts and not large:
            extraction.notes.append("No passage has the fields' words or units, so the model was not asked.")
        if self._report is not None:
            for rejection in extraction.rejections:
                self._report(rejection)
        return extraction

    def estimate(self, paper: Paper | str) -> Usage:
        """What `extract` would spend if nothing has to be split. The length of replies is a guess."""
        paper = read_text(paper) if isinstance(paper, str) else paper
        job, usage = self._job, Usage()
        parts, large = self._plan(paper, self._passages.choose(paper))
        requests = [(job.prompt, render(paper.title, part), job.reply_schema) for part in parts]
        requests += [
            (job.mapping_prompt, table.question(paper.title), job.mapping_schema) for table in large.values()
        ]
        is_cached = getattr(self.client, "is_cached", None)
        for system, user, schema in requests:
            if is_cached and is_cached(system, user, schema):
                usage.cached_calls += 1
            else:
                tokens = estimate_tokens(user)
                usage.calls += 1
                usage.prompt_tokens += estimate_tokens(system) + tokens
                usage.completion_tokens += _REPLY_FLOOR + round(_REPLY_SHARE * tokens)
        return usage

    def _plan(self, paper: Paper, chosen: dict[int, Block]) -> tuple[list[Part], dict[int, LargeTable]]:
        job = self._job
        large = {}
        if not any(slot.any_unit or slot.choices or slot.many for slot in job.slots):
            tables = ((at, block) for at, block in chosen.items() if isinstance(block, Table))
            candidates = {at: LargeTable(table, job.slots, job.label, job.vocabulary) for at, table in tables}
            large = {at: table for at, table in candidates.items() if table.is_mappable()}
        blocks = [block for at, block in chosen.items() if at not in large]
        if not paper.blocks and paper.title:
            blocks = [Paragraph(paper.title)]
        return pack(blocks, self._max_characters), large

    async def _ask(self, title: str, part: Part) -> list[list[Any]]:
        """The items of each reply that it took to cover the part."""
        job = self._job
        question = render(title, part)
        try:
            reply = await self.client.complete_json(job.prompt, question, schema=job.reply_schema)
        except TooLongError:
            pair = halves(part)
            if pair is None:
                raise
            # One after the other: a server that refuses every length then fails the paper after few calls.
            return [*await self._ask(title, pair[0]), *await self._ask(title, pair[1])]
        try:
            return [reply_items(reply, job.slots)]
        except ReplyError:
            # Left in the cache, this reply would fail the paper on every run.
            if forget := getattr(self.client, "forget", None):
                forget(job.prompt, question, job.reply_schema)
            raise

    async def _map(self, paper: Paper, block: int, table: LargeTable) -> Columns | None:
        """The table's columns by field, or None if its rows must be sent after all."""
        job = self._job
        try:
            reply = await self.client.complete_json(
                job.mapping_prompt, table.question(paper.title), schema=job.mapping_schema
            )
            if isinstance(reply, dict) and "columns" in reply:
                return table.columns_said(reply)
            items = reply_items(reply, job.slots)
        except ReplyError:
            return None
        # Items for the sample rows show the columns, but not which other rows an instruction would exclude.
        if self.prompt:
            return None
        return table.columns_shown_by(job.check(paper, [items])[0], paper.offsets[block])


async def _all[T](requests: Sequence[Awaitable[T]]) -> list[T]:
    """Wait for every request before raising, so that each reply that was paid for reaches the cache."""
    if len(requests) < 2:
        return [await request for request in requests]
    results = await asyncio.gather(*requests, return_exceptions=True)
    errors = [result for result in results if isinstance(result, BaseException)]
    if errors:
        # An outage or a spent budget must not be taken for the paper's fault.
        raise min(errors, key=lambda error: isinstance(error, ReplyError))
    return [result for result in results if not isinstance(result, BaseException)]
