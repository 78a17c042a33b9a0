"""`Workspace`: the stored papers and results, as users meet them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sciwidgets import views
from sciwidgets.errors import ConfigError
from sciwidgets.workspace import Store

if TYPE_CHECKING:
    import pandas as pd
    from pydantic import SecretStr

    from sciwidgets.llm import Embedder
    from sciwidgets.search.finder import Filters, Finder
    from sciwidgets.search.graphs.model import Graph
    from sciwidgets.search.indexes import Progress
    from sciwidgets.search.protocols import Chunker, TextStore, VectorStore

# Adding papers is a run that extracts nothing, and runs are a layer above.
views.register("add", "sciwidgets.runs.adding:add_papers")


class Workspace(Store):
    """One SQLite file. A newer or foreign file is refused untouched.

    Its indexes live in the same file, unless other stores are given. docs/search.md describes searching.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] = "sciwidgets.db",
        *,
        text_store: TextStore | None = None,
        vector_store: VectorStore | None = None,
    ) -> None:
        super().__init__(path)
        self._stores = text_store, vector_store

    @cached_property
    def finder(self) -> Finder:
        from sciwidgets.search.finder import Finder
        from sciwidgets.search.indexes import Indexes

        return Finder(Indexes(self.database, *self._stores))

    def add(self, source: Any, *, limit: int | None = None, concurrency: int = 8) -> pd.DataFrame:
        """Store the papers of any source without extracting. Returns a row a paper, like `run.papers()`."""
        papers: pd.DataFrame = views.open_view("add", self, source, limit, concurrency)
        return papers

    def search(
        self,
        query: str | None = None,
        limit: int | None = 20,
        filters: Filters = None,
        mode: str | None = None,
    ) -> pd.DataFrame:
        """The best papers first: `record_id`, `title`, `score` and `snippet`. It is a source for `extract`.

        `query` takes AND, OR, NOT, brackets, "phrases", prefix*, NEAR/5 and fields such as title:.
        `filters` reads like {"year": (2018, 2020), "venue": ["A", "B"]}. `mode` is text, substring, vector
        or hybrid; by default text, and hybrid once `embed` has been called.
        """
        from sciwidgets.search.frames import hits_frame

        return hits_frame(self.finder.search(query, limit, filters, mode), self.path)

    def facets(
        self,
        query: str | None = None,
        filters: Filters = None,
        *,
        names: str | Iterable[str] | None = None,
        limit: int | None = 20,
    ) -> pd.DataFrame:
        """How many of the papers that match by text have each year, author and so on: `limit` values each."""
        from sciwidgets.search.frames import frame

        counts = self.finder.facets(self.finder.matches(query, filters), names, limit)
        return frame(counts, {"facet": "str", "value": "object", "count": "int64"})

    def embed(
        self,
        model: str | Embedder | None = None,
        *,
        base_url: str | None = None,
        api_key: str | SecretStr | None = None,
        chunker: Chunker | None = None,
        rebuild: bool = False,
        progress: Progress = True,
    ) -> int:
        """Embed the papers that have no vectors yet, and return how many. If stopped, it resumes.

        With no `model` it takes the one used before, or else a small local one. `progress` may be a function
        of the papers done and their total. `rebuild` drops the stored vectors, to change model or chunker.
        """
        from sciwidgets.search.embedders import choose

        if chunker is not None and not hasattr(chunker, "chunk"):
            raise ConfigError("chunker must have a chunk(paper) method, as ParagraphChunker has.")
        indexes = self.finder.indexes
        as_before = model is None and base_url is None and api_key is None and indexes.embedded
        embedder = indexes.embedder() if as_before else choose(model, base_url, api_key)
        return indexes.embed(embedder, chunker, rebuild, progress)

    def graph(
        self, record_id: str, *, kinds: str | Iterable[str] | None = None, limit: int = 12, depth: int = 1
    ) -> Graph:
        """A paper and the `limit` papers most closely linked to it, and theirs up to `depth` steps.

        The kinds of link are citation, co-citation, coupling, metadata and similarity.
        """
        from sciwidgets.search.graphs.papers import paper_graph

        return paper_graph(self.finder.indexes, record_id, kinds, limit, depth)

    def evidence_graph(
        self, label: str | None = None, *, field: str | None = None, record_id: str | None = None
    ) -> Graph:
        """Objects, values and papers, with where papers agree or conflict.

        It covers all that was extracted, or one object (`label`), one field, or the objects of one paper.
        """
        from sciwidgets.search.graphs.evidence import evidence_graph

        return evidence_graph(self, label, field, record_id)

    def explore(
        self, query: str | None = None, limit: int = 20, filters: Filters = None, mode: str | None = None
    ) -> Any:
        """A widget to search and browse in. The papers ticked in it are a source for `extract`."""
        return views.open_view("explore", self, query, limit, filters, mode)

    def forget(self, record_ids: str | Iterable[str] | pd.DataFrame) -> int:
        """Delete these papers' text, results, replies and index entries. Returns how many were known."""
        given: Any = record_ids
        if hasattr(given, "columns"):
            if "record_id" not in given.columns:
                raise ConfigError("The frame has no record_id column. Pass the ids of the papers to forget.")
            given = given["record_id"]
        ids = [given] if isinstance(given, str) else list(given)
        known = super().forget(ids)
        self.finder.indexes.remove(ids)
        return known
