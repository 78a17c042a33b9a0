"""A workspace's indexes. Each catches up with the papers when it is asked for."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

from sciwidgets.errors import ConfigError
from sciwidgets.search import stored
from sciwidgets.search.chunker import ParagraphChunker
from sciwidgets.search.metadata import Metadata
from sciwidgets.search.protocols import Chunker, Index, TextStore, VectorStore
from sciwidgets.search.tables import Tables
from sciwidgets.search.text_store import SqliteTextStore
from sciwidgets.search.vector_store import SqliteVectorStore
from sciwidgets.workspace.database import Database

if TYPE_CHECKING:
    from sciwidgets.llm import Embedder

Progress = bool | Callable[[int, int], object]

_SERVER_CONCURRENCY = 4
# Quick work shows no bar.
_QUIET_SECONDS = 2


class Indexes:
    def __init__(self, database: Database, text: TextStore | None, vectors: VectorStore | None) -> None:
        self._database = database
        self._text = SqliteTextStore(database) if text is None else text
        self._vectors = SqliteVectorStore(database) if vectors is None else vectors
        self._metadata = Metadata(database)
        self._choice = Tables(database, {"index_embedder": "CREATE TABLE {name} (model, place, chunk_size)"})
        self._embedder: Embedder | None = None
        self._chunker: Chunker | None = None
        self._level: dict[int, object] = {}
        self._lock = threading.RLock()

    def text(self) -> TextStore:
        with self._catching_up(self._text) as missing:
            if missing:
                # A connection of its own, to read on while the store writes.
                with closing(Database(self._database.path)) as reader:
                    self._text.add(paper.document() for paper in stored.read(reader, missing))
        return self._text

    def metadata(self) -> Metadata:
        with self._catching_up(self._metadata) as missing:
            if missing:
                self._metadata.add(stored.read(self._database, missing))
        return self._metadata

    def vectors(self) -> VectorStore:
        self._embed_missing(True)
        return self._vectors

    def vectors_if_current(self) -> VectorStore | None:
        """The vectors, if no model need be called to have them for every paper."""
        if self._vectors.model is None:
            return None
        return None if self._behind(self._vectors) else self._vectors

    @property
    def embedded(self) -> bool:
        return self._vectors.model is not None or self._recorded() is not None

    def embedder(self) -> Embedder:
        from sciwidgets.search.embedders import reopen

        recorded = self._recorded()
        if recorded and (self._embedder is None or self._embedder.model != recorded[0]):
            self._embedder = reopen(*recorded[:2])
        if self._embedder is None:
            raise ConfigError("Searching by meaning needs vectors. Call embed() first.")
        return self._embedder

    def embed(self, embedder: Embedder, chunker: Chunker | None, rebuild: bool, progress: Progress) -> int:
        from sciwidgets.search.embedders import place_of
        from sciwidgets.search.embedding import embed_query
        from sciwidgets.search.waiting import finish

        with self._lock:
            if rebuild and self._vectors.model is not None:
                # A wrong name or key must not cost the vectors that are there.
                finish(embed_query("test", embedder))
                self._vectors.clear()
            if self._vectors.model not in (None, embedder.model):
                raise ConfigError(
                    f"The index holds vectors of {self._vectors.model}, which cannot be compared with those "
                    f"of {embedder.model}. To change the model, call embed(..., rebuild=True)."
                )
            self._chunker = chunker or self._chunker
            self._level.pop(id(self._vectors), None)
            try:
                count = self._embed_missing(progress, embedder)
            except BaseException:
                if self._vectors.model is not None:
                    self._record(embedder, place_of(embedder))
                raise
            self._record(embedder, place_of(embedder))
            return count

    def remove(self, record_ids: Iterable[str]) -> None:
        ids = list(record_ids)
        with self._lock:
            for index in (self._text, self._metadata, self._vectors):
                index.remove(ids)
            self._level.clear()

    def _recorded(self) -> Any:
        rows = self._database.execute("SELECT * FROM index_embedder") if self._choice.exist() else []
        return rows[0] if rows else None

    def _record(self, embedder: Embedder, place: str) -> None:
        chunker = self._current_chunker()
        size = chunker.size if isinstance(chunker, ParagraphChunker) else None
        self._choice.ensure()
        self._database.execute(
            "REPLACE INTO index_embedder (rowid, model, place, chunk_size) VALUES (1, ?, ?, ?)",
            (embedder.model, place, size),
        )
        self._embedder = embedder

    def _current_chunker(self) -> Chunker:
        size = recorded[2] if (recorded := self._recorded()) else None
        return self._chunker or (ParagraphChunker(size) if size else ParagraphChunker())

    def _embed_missing(self, progress: Progress, embedder: Embedder | None = None) -> int:
        with self._catching_up(self._vectors) as missing:
            if missing:
                from sciwidgets.search.embedders import LocalEmbedder
                from sciwidgets.search.embedding import embed_papers
                from sciwidgets.search.waiting import finish

                embedder = embedder or self.embedder()
                concurrency = 1 if isinstance(embedder, LocalEmbedder) else _SERVER_CONCURRENCY
                papers, chunker = stored.read(self._database, missing), self._current_chunker()
                with _showing(progress, len(missing)) as advance:
                    finish(embed_papers(papers, embedder, chunker, self._vectors, concurrency, advance))
                if isinstance(self._vectors, SqliteVectorStore):
                    self._vectors.prepare()
        return len(missing)

    @contextmanager
    def _catching_up(self, index: Index) -> Iterator[list[int]]:
        """Yields the serials of the papers that the index lacks, for the block to add."""
        with self._lock:
            state = stored.state(self._database)
            yield [] if self._level.get(id(index)) == state else self._behind(index)
            self._level[id(index)] = state

    def _behind(self, index: Index) -> list[int]:
        held, wanted = index.versions(), stored.serials(self._database)
        if gone := held.keys() - wanted.keys():
            index.remove(gone)
        return sorted(serial for record_id, serial in wanted.items() if held.get(record_id) != serial)


@contextmanager
def _showing(progress: Progress, total: int) -> Iterator[Callable[[int], None]]:
    from tqdm import tqdm

    done = 0

    def advance(papers: int) -> None:
        nonlocal done
        done += papers
        bar.update(papers)
        if callable(progress):
            progress(done, total)

    with tqdm(
        desc="Embedding", total=total, unit="paper", delay=_QUIET_SECONDS, disable=progress is not True
    ) as bar:
        yield advance
