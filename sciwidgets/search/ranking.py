"""From ranked chunks to ranked papers, and from several rankings to one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sciwidgets.search.protocols import Hit, VectorStore

# Chunks asked for at first, for each paper wanted. `python -m benchmarks.search_quality` measures it.
CHUNKS_PER_PAPER = 32
# Reciprocal rank fusion's usual constant, which keeps one first place from outvoting the other rankings.
_DAMPING = 60


def nearest_papers(
    store: VectorStore, model: str, vector: Any, limit: int, among: Collection[str] | None = None
) -> list[Hit]:
    """Each paper's best chunk. The pool grows until it spans `limit` papers or holds every chunk."""
    pool = limit * CHUNKS_PER_PAPER
    while True:
        chunks = store.nearest(model, vector, pool, among)
        papers: dict[str, Hit] = {}
        for chunk in chunks:
            papers.setdefault(chunk.record_id, chunk)
        if len(papers) >= limit or len(chunks) < pool:
            return list(papers.values())[:limit]
        pool *= 4


def fused(rankings: Sequence[Sequence[Hit]]) -> list[Hit]:
    """A paper keeps the text of the first ranking that has it, and ties go to the earlier ranking."""
    scores: dict[str, float] = defaultdict(float)
    texts: dict[str, str] = {}
    for ranking in rankings:
        for rank, hit in enumerate(ranking, 1):
            scores[hit.record_id] += 1 / (_DAMPING + rank)
            texts.setdefault(hit.record_id, hit.text)
    hits = (Hit(record_id, score, texts[record_id]) for record_id, score in scores.items())
    return sorted(hits, key=lambda hit: -hit.score)
