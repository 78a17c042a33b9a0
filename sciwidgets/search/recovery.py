"""A text index from the chunks that a vector store remembers."""

from __future__ import annotations

from sciwidgets.search.protocols import Document, TextStore, VectorStore


def backfill(text_store: TextStore, vector_store: VectorStore) -> int:
    """Index, as a body, the chunks of each paper that only `vector_store` has. Returns how many papers."""
    missing = sorted(vector_store.versions().keys() - text_store.versions().keys())
    papers = filter(None, map(vector_store.get, missing))
    # With no version, a workspace replaces each by the whole paper, if it has that.
    text_store.add(Document(paper.record_id, body="\n".join(paper.texts)) for paper in papers)
    return len(missing)
