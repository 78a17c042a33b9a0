"""The embedding client: texts in, vectors out."""

from __future__ import annotations

import asyncio
import math
import struct
from base64 import b64decode
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol, Unpack

import msgspec

from sciwidgets.errors import ConfigError, ReplyError
from sciwidgets.llm.budget import Budget, Price
from sciwidgets.llm.cache import ReplyCache, cache_key
from sciwidgets.llm.failures import RequestRefused
from sciwidgets.llm.meter import Reported
from sciwidgets.llm.service import HttpOptions, ModelService, sendable
from sciwidgets.llm.tokens import estimate_tokens
from sciwidgets.net.checks import check_count
from sciwidgets.records import Usage

if TYPE_CHECKING:
    from pydantic import SecretStr

# OpenAI takes 300,000 tokens a request; the rest is room for a low estimate.
_BATCH_TOKENS = 150_000


class Embedder(Protocol):
    model: str
    usage: Usage

    async def embed(self, texts: Sequence[str]) -> list[list[float]]: ...

    async def aclose(self) -> None: ...


class AsyncEmbeddingClient(ModelService):
    """An embedding model behind any OpenAI-compatible server. Gemini takes the smallest batches, of 100."""

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | SecretStr | None = None,
        cache: ReplyCache | None = None,
        budget: Budget | str | int | None = None,
        price: Price | str | Sequence[float] | None = None,
        batch_size: int = 100,
        **http: Unpack[HttpOptions],
    ) -> None:
        super().__init__(model, base_url, api_key, cache, budget, price, **http)
        check_count("batch_size", batch_size)
        self._batch_size = batch_size
        self._encoding = {"encoding_format": "base64"}

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """A vector for each text, in order. A text too long for the model raises TooLongError."""
        if isinstance(texts, str):
            raise ConfigError("embed takes a list of texts, not one text.")
        # OpenAI refuses an empty string.
        wanted = [sendable(text) or " " for text in texts]
        vectors = {text: self._cached(text) for text in wanted}
        batches = list(self._batches([text for text, vector in vectors.items() if not vector]))
        self.usage.cached_calls += bool(wanted) and not batches
        # Every batch runs to its end, so that one failure loses none that was paid for.
        for outcome in await asyncio.gather(*map(self._embed_batch, batches), return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome
            vectors.update(outcome)
        return [list(vectors[text]) for text in wanted]

    def _key(self, text: str) -> str:
        return cache_key("embedding", self.base_url, self.model, text)

    def _cached(self, text: str) -> list[float]:
        stored = None if self.cache is None else self.cache.get(self._key(text))
        return msgspec.json.decode(stored, type=list[float]) if stored else []

    def _batches(self, texts: list[str]) -> Iterator[list[str]]:
        batch: list[str] = []
        tokens = 0
        for text in texts:
            size = estimate_tokens(text)
            if batch and (len(batch) == self._batch_size or tokens + size > _BATCH_TOKENS):
                yield batch
                batch, tokens = [], 0
            batch.append(text)
            tokens += size
        if batch:
            yield batch

    async def _embed_batch(self, texts: list[str]) -> dict[str, list[float]]:
        estimate = sum(map(estimate_tokens, texts))
        async with self._meter.reserving(estimate):
            reply = await self._request(texts)
            reported = Reported.of(reply)
            self._meter.charge(reported, estimate)
            self._meter.learn(reported, estimate)
        vectors = dict(zip(texts, _vectors(reply, len(texts)), strict=True))
        if self.cache is not None:
            for text, vector in vectors.items():
                self.cache.put(self._key(text), msgspec.json.encode(vector).decode())
        return vectors

    async def _request(self, texts: list[str]) -> dict[str, Any]:
        body, encoding = {"model": self.model, "input": texts}, self._encoding
        try:
            return await self._post("embeddings", body | encoding)
        except RequestRefused as refusal:
            if not encoding or not any(word in refusal.wording for word in ("encoding_format", "base64")):
                raise
        self._encoding = {}
        return await self._post("embeddings", body)


def _vectors(reply: dict[str, Any], count: int) -> list[list[float]]:
    try:
        # Gemini leaves out an index of 0.
        found = {item.get("index", place): item["embedding"] for place, item in enumerate(reply["data"])}
        vectors = [_floats(found[index]) for index in range(count)]
        sound = len(reply["data"]) == count and len(set(map(len, vectors))) == 1
        if sound and all(vector and math.isfinite(sum(vector)) for vector in vectors):
            return vectors
    except AttributeError, KeyError, TypeError, ValueError, struct.error:
        pass
    raise ReplyError(f"The reply does not hold one vector of numbers for each of the {count} texts.")


def _floats(embedding: Any) -> list[float]:
    if not isinstance(embedding, str):
        return [float(number) for number in embedding]
    data = b64decode(embedding)
    return list(struct.unpack(f"<{len(data) // 4}f", data))
