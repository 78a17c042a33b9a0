"""Answering a search: filters first, then the rankings, then the cut."""

from __future__ import annotations

import logging
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from sciwidgets.errors import ConfigError, ServiceError
from sciwidgets.net.checks import check_count
from sciwidgets.search.indexes import Indexes
from sciwidgets.search.metadata import CITES, FACETS, NAMES, OWN_ID, bare_id
from sciwidgets.search.parser import parse_query
from sciwidgets.search.protocols import Hit
from sciwidgets.search.query import EVERYTHING, Query
from sciwidgets.search.ranking import fused, nearest_papers
from sciwidgets.search.text_store import illustrated

logger = logging.getLogger("sciwidgets.search")

Filters = Mapping[str, Any] | None

MODES = ("text", "substring", "vector", "hybrid")
_MODE_NAMES = {
    "keyword": "text",
    "bm25": "text",
    "lexical": "text",
    "semantic": "vector",
    "trigram": "substring",
}
_SYNONYMS = {
    "authors": "author",
    "journal": "venue",
    "license": "licence",
    "doi": OWN_ID,
    "references": CITES,
}
# Each ranking is followed at least this deep, so that a small limit gives the head of a larger one.
_FUSION_DEPTH = 50
_ALL = 2**40


class Finder:
    def __init__(self, indexes: Indexes) -> None:
        self.indexes = indexes

    def search(self, query: str | None, limit: int | None, filters: Filters, mode: str | None) -> list[Hit]:
        if limit is not None:
            check_count("limit", limit)
        parsed, mode = parse_query(query), self.mode_name(mode)
        hits = self.rank(parsed, limit, filters, mode)
        return illustrated(self.indexes.text(), parsed, hits, substrings=mode == "substring")

    def rank(self, query: Query, limit: int | None, filters: Filters, mode: str | None) -> list[Hit]:
        among, text = self._among(filters), self.indexes.text()
        if mode in ("vector", "hybrid") and query.meaning:
            return self._by_meaning(query, limit, among, mode)
        if mode is None and query.meaning and self.indexes.embedded:
            try:
                return self._by_meaning(query, limit, among, "hybrid")
            except (ConfigError, ServiceError) as error:
                logger.warning("Searched by text only. %s", error)
        return text.rank(query, limit, among, substrings=mode == "substring")

    def facets(
        self, among: Collection[str] | None, names: str | Iterable[str] | None, limit: int | None
    ) -> list[tuple[str, Any, int]]:
        if limit is not None:
            check_count("limit", limit)
        metadata = self.indexes.metadata()
        if names is None:
            chosen = [*FACETS, *(name for name in metadata.names() if name not in NAMES)]
        else:
            chosen = list(map(self._name, names.split(",") if isinstance(names, str) else names))
        return [(name, *count) for name in chosen for count in metadata.counts(name, among, limit)]

    def matches(self, query: str | None, filters: Filters, mode: str | None = None) -> set[str] | None:
        """Every paper that has the query's words and passes the filters. None stands for all."""
        parsed, among = parse_query(query), self._among(filters)
        if parsed.root == EVERYTHING:
            return among
        hits = self.indexes.text().rank(parsed, None, among, substrings=self.mode_name(mode) == "substring")
        return {hit.record_id for hit in hits}

    @staticmethod
    def mode_name(typed: str | None) -> str | None:
        """One of `MODES`, or None for the default."""
        mode = str(typed or "auto").strip().lower()
        mode = _MODE_NAMES.get(mode, mode)
        if mode not in (*MODES, "auto"):
            raise ConfigError(f"mode must be one of {', '.join(MODES)}, not {typed!r}.")
        return None if mode == "auto" else mode

    def _by_meaning(self, query: Query, limit: int | None, among: set[str] | None, mode: str) -> list[Hit]:
        from sciwidgets.search.embedding import embed_query
        from sciwidgets.search.waiting import finish

        embedder, text = self.indexes.embedder(), self.indexes.text()
        if query.required.root != EVERYTHING:
            among = {hit.record_id for hit in text.rank(query.required, None, among)}
        store, vector = self.indexes.vectors(), finish(embed_query(query.meaning, embedder))
        depth = min(limit or _ALL, _ALL)
        if mode == "vector":
            return nearest_papers(store, embedder.model, vector, depth, among)
        depth = max(depth, _FUSION_DEPTH)
        every_word, any_word = text.rank(query, depth, among), text.rank(query.relaxed, depth, among)
        by_meaning = nearest_papers(store, embedder.model, vector, depth, among)
        return fused([every_word, by_meaning, any_word])[:limit]

    def _among(self, filters: Filters) -> set[str] | None:
        if not isinstance(filters, Mapping | None):
            raise ConfigError(f"filters must be a dict such as {{'year': (2018, 2020)}}, not {filters!r}.")
        among: set[str] | None = None
        for typed, wanted in (filters or {}).items():
            if typed == "record_id":
                passing = set(map(str, wanted if _is_several(wanted) else [wanted]))
            else:
                if (name := self._name(typed)) in (OWN_ID, CITES):
                    wanted = [bare_id(str(each)) for each in (wanted if _is_several(wanted) else [wanted])]
                passing = self.indexes.metadata().matching(name, wanted)
            among = passing if among is None else among & passing
        return among

    def _name(self, typed: object) -> str:
        present = self.indexes.metadata().names()
        name = str(typed).strip().lower()
        name = name if name in present else _SYNONYMS.get(name, name)
        known = list(dict.fromkeys([*NAMES, *present]))
        if name not in known:
            close = get_close_matches(name, known, 1)
            advice = f"Did you mean {close[0]!r}?" if close else f"They have {', '.join(present or NAMES)}."
            raise ConfigError(f"The papers have no {typed!r}. {advice}")
        if present and name not in present:
            logger.warning("No paper in the workspace has a known %s.", name)
        return name


def _is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
