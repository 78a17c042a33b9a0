"""The papers most like one paper. No model is called."""

from __future__ import annotations

from collections import Counter

from sciwidgets.search.indexes import Indexes
from sciwidgets.search.protocols import Document, Hit, TextStore
from sciwidgets.search.query import Or, Query, Term
from sciwidgets.search.ranking import nearest_papers
from sciwidgets.search.words import words

# Below these cosines, papers of the test corpus are on different subjects.
_LEAST_BY_MEANING, _LEAST_BY_WORDS = 0.5, 0.15
_KEYWORDS = 30
_CANDIDATES_PER_PAPER = 3


def similar_papers(indexes: Indexes, record_id: str, limit: int) -> list[Hit]:
    """By meaning if every paper has vectors, else by words. A hit's text says which."""
    store = indexes.vectors_if_current()
    own = store.get(record_id) if store else None
    if store is None or own is None or not own.texts:
        return _by_words(indexes.text(), record_id, limit)
    hits = nearest_papers(store, str(store.model), own.vectors.mean(axis=0), limit + 1)
    return [
        Hit(hit.record_id, hit.score, "meaning")
        for hit in hits
        if hit.record_id != record_id and hit.score >= _LEAST_BY_MEANING
    ]


def _by_words(store: TextStore, record_id: str, limit: int) -> list[Hit]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

    def telling_words(paper_id: str) -> list[str]:
        paper = store.get(paper_id) or Document(paper_id)
        found = words(f"{paper.title}\n{paper.abstract}\n{paper.body}")
        return [
            word
            for word in found
            if word not in ENGLISH_STOP_WORDS and len(word.encode()) > 2 and not word.isdigit()
        ]

    keywords = tuple(
        Term(word, (word,), 0) for word, _ in Counter(telling_words(record_id)).most_common(_KEYWORDS)
    )
    hits = store.rank(Query("", Or(keywords)), limit * _CANDIDATES_PER_PAPER + 1) if keywords else []
    if not (others := [hit.record_id for hit in hits if hit.record_id != record_id]):
        return []
    weights = TfidfVectorizer(analyzer=telling_words, sublinear_tf=True).fit_transform([record_id, *others])
    cosines = (weights[1:] @ weights[0].T).toarray().ravel().tolist()
    ranked = sorted(zip(others, cosines, strict=True), key=lambda pair: -pair[1])[:limit]
    return [Hit(other, cosine, "words") for other, cosine in ranked if cosine >= _LEAST_BY_WORDS]
