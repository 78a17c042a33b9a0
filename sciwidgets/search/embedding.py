"""Embedding papers, a group at a time, so that an interrupted job resumes where it stopped."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from sciwidgets.errors import ConfigError
from sciwidgets.llm import Embedder
from sciwidgets.search.protocols import Chunker, EmbeddedPaper, VectorStore
from sciwidgets.search.stored import StoredPaper

# Chunks to a group: one request to a server.
_GROUP = 100


class _Chunked(NamedTuple):
    stored: StoredPaper
    texts: list[str]


async def embed_papers(
    papers: Iterable[StoredPaper],
    embedder: Embedder,
    chunker: Chunker,
    store: VectorStore,
    concurrency: int,
    advance: Callable[[int], object],
) -> None:
    groups = _groups(papers, chunker)
    failures: list[Exception] = []

    async def work() -> None:
        # After a failure the groups in flight still finish, as they are paid for.
        while not failures and (group := next(groups, None)):
            try:
                store.add(embedder.model, await _embedded(group, embedder, store))
                advance(len(group))
            except Exception as error:
                failures.append(error)

    try:
        await asyncio.gather(*(work() for _ in range(concurrency)))
    finally:
        await close(embedder)
    if failures:
        raise failures[0]


async def embed_query(text: str, embedder: Embedder) -> Any:
    try:
        return (await embedder.embed([text]))[0]
    finally:
        await close(embedder)


async def close(embedder: Embedder) -> None:
    if hasattr(embedder, "aclose"):
        await embedder.aclose()


async def _embedded(group: list[_Chunked], embedder: Embedder, store: VectorStore) -> list[EmbeddedPaper]:
    known: dict[str, Any] = {}
    for stored, _ in group:
        # A paper that was stored again mostly has the same chunks.
        if earlier := store.get(stored.record_id):
            known.update(zip(earlier.texts, earlier.vectors, strict=True))
    if new := list(dict.fromkeys(text for _, texts in group for text in texts if text not in known)):
        vectors = await embedder.embed(new)
        if len(vectors) != len(new):
            raise ConfigError(f"The embedder gave {len(vectors)} vectors for {len(new)} texts.")
        known.update(zip(new, vectors, strict=True))
    return [
        EmbeddedPaper(stored.record_id, texts, [known[text] for text in texts], stored.serial)
        for stored, texts in group
    ]


def _groups(papers: Iterable[StoredPaper], chunker: Chunker) -> Iterator[list[_Chunked]]:
    group: list[_Chunked] = []
    size = 0
    for stored in papers:
        texts = chunker.chunk(stored.paper)
        if group and size + len(texts) > _GROUP:
            yield group
            group, size = [], 0
        group.append(_Chunked(stored, texts))
        size += max(len(texts), 1)
    if group:
        yield group
