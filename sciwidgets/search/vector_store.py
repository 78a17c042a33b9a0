"""The vector index, in a workspace or in memory: exact while small, approximate when large.

The rows in SQLite are the truth. A graph, if there is one, only nominates some of the older rows, and
every score is computed from the rows themselves.
"""

from __future__ import annotations

import json
import secrets
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sciwidgets.errors import ConfigError
from sciwidgets.net.checks import check_count
from sciwidgets.search.neighbours import GraphFiles, neighbours
from sciwidgets.search.protocols import EmbeddedPaper, Hit
from sciwidgets.search.tables import (
    LISTED,
    StoreLike,
    Tables,
    by_id,
    database_of,
    decoded,
    id_list,
    storable,
)
from sciwidgets.search.vectors import Keys, Vectors, best, from_blobs, unit_vectors
from sciwidgets.workspace.database import Database

EXACT_UP_TO = 20_000
_BATCH = 5_000
# The graph compares 8-bit vectors, so it nominates a few more than are wanted.
_SPARE = 10

_STATEMENTS = {
    "index_vectors": "CREATE TABLE {name} (key INTEGER PRIMARY KEY AUTOINCREMENT, paper, vector, text);"
    "CREATE INDEX {name}_by_paper ON {name} (paper)",
    "index_vector_papers": "CREATE TABLE {name} (paper INTEGER PRIMARY KEY, record_id TEXT UNIQUE, version)",
    "index_vector_state": "CREATE TABLE {name} (model, width, stamp, graph, graph_size, graphed, removed)",
}


class _State(NamedTuple):
    model: str
    width: int
    # New with every change.
    stamp: int
    graph: int | None
    graph_size: int
    # The last key that the graph covers, and whether any of those keys was removed since.
    graphed: int
    removed: bool


class _Loaded(NamedTuple):
    state: _State
    graph: Any
    # The rows that the graph does not cover.
    keys: Keys
    vectors: Vectors


class SqliteVectorStore:
    """Vectors in a workspace. Past `exact_up_to` of them, searching is approximate."""

    def __init__(self, workspace: StoreLike, *, exact_up_to: int = EXACT_UP_TO) -> None:
        check_count("exact_up_to", exact_up_to)
        self._database = database_of(workspace)
        self._exact_up_to = exact_up_to
        self._tables = Tables(self._database, _STATEMENTS)
        self._files = GraphFiles(self._database.path)
        self._loaded: _Loaded | None = None

    @property
    def model(self) -> str | None:
        state = self._state()
        return state.model if state else None

    def add(self, model: str, papers: Iterable[EmbeddedPaper]) -> None:
        self._tables.ensure()
        with self._database.transaction() as connection:
            state = self._state()
            for paper in papers:
                vectors: Any = unit_vectors(paper.vectors, len(paper.texts)) if len(paper.texts) else []
                if len(vectors) and state is None:
                    state = _State(model, len(vectors[0]), 0, None, 0, 0, False)
                    connection.execute("INSERT INTO index_vector_state VALUES (?, ?, ?, ?, ?, ?, ?)", state)
                if len(vectors) and state:
                    _check(state, model, len(vectors[0]))
                _remove(connection, [paper.record_id])
                number = connection.execute(
                    "INSERT INTO index_vector_papers VALUES (NULL, ?, ?)",
                    (json.dumps(paper.record_id), paper.version),
                ).lastrowid
                connection.executemany(
                    f"INSERT INTO index_vectors VALUES (NULL, {number}, ?, ?)",
                    zip((row.tobytes() for row in vectors), map(storable, paper.texts), strict=True),
                )
            _stamp(connection)

    def remove(self, record_ids: Iterable[str]) -> None:
        if self._tables.exist():
            with self._database.transaction() as connection:
                if _remove(connection, record_ids):
                    _stamp(connection)
            if (state := self._state()) and state.removed:
                self.prepare()

    def clear(self) -> None:
        self._tables.drop()
        self._loaded = None
        self._files.tidy(None)

    def versions(self) -> dict[str, int]:
        self._tables.ensure()
        return by_id(self._database.execute("SELECT record_id, version FROM index_vector_papers"))

    def get(self, record_id: str) -> EmbeddedPaper | None:
        self._tables.ensure()
        rows = self._database.execute(
            "SELECT version, text, vector FROM index_vector_papers LEFT JOIN index_vectors USING (paper)"
            " WHERE record_id = ? ORDER BY key",
            (json.dumps(record_id),),
        )
        if not rows:
            return None
        blobs = [blob for _, _, blob in rows if blob]
        vectors = from_blobs(blobs, len(blobs[0]) // 4 if blobs else 0)
        return EmbeddedPaper(record_id, [text for _, text, blob in rows if blob], vectors, rows[0][0])

    def nearest(
        self, model: str, vector: Any, limit: int = 10, among: Collection[str] | None = None
    ) -> list[Hit]:
        check_count("limit", limit)
        (query,) = unit_vectors([vector], 1)
        if (loaded := self._load()) is None:
            return []
        _check(loaded.state, model, len(query))
        allowed = None if among is None else self._keys_of(among)
        keys, scores = loaded.keys, loaded.vectors @ query
        if allowed is not None:
            kept = np.isin(keys, allowed)
            keys, scores, allowed = keys[kept], scores[kept], allowed[allowed <= loaded.state.graphed]
        if loaded.graph is not None:
            for more_keys, vectors in self._rows(_nominate(loaded.graph, query, limit, allowed), len(query)):
                keys, scores = np.append(keys, more_keys), np.append(scores, vectors @ query)
        top = best(scores, limit)
        ranked = dict(zip(keys[top].tolist(), scores[top].tolist(), strict=True))
        rows = self._database.execute(
            "SELECT record_id, wanted.value, text FROM json_each(?) AS wanted"
            " CROSS JOIN index_vectors AS chunk ON chunk.key = wanted.value"
            " CROSS JOIN index_vector_papers USING (paper) ORDER BY wanted.key",
            (json.dumps(list(ranked)),),
        )
        ids = decoded(row[0] for row in rows)
        return [Hit(id_, ranked[key], text) for id_, (_, key, text) in zip(ids, rows, strict=True)]

    def prepare(self) -> None:
        """Build or mend the graph now, if one is due. Otherwise the next query does."""
        if not self._graph_is_due():
            return
        with self._files.lock():
            # Another process may have built it meanwhile.
            if not self._graph_is_due() or (state := self._state()) is None:
                return
            base = state.graph if self._has_graph(state) else None
            keys = np.sort(_keys(self._database.execute("SELECT key FROM index_vectors")))
            new = keys if base is None else keys[keys > state.graphed]
            number, size = self._files.write(base, state.width, keys, self._rows(new, state.width))
            graphed = int(keys.max(initial=0))
            with self._database.transaction() as connection:
                connection.execute(
                    "UPDATE index_vector_state SET graph = ?1, graph_size = ?2, graphed = ?3,"
                    " removed = (SELECT count(*) FROM index_vectors WHERE +key <= ?3) < ?4",
                    (number, size, graphed, len(keys)),
                )
                _stamp(connection)
            self._loaded = None
            self._files.tidy(number)

    def _state(self) -> _State | None:
        rows = self._database.execute("SELECT * FROM index_vector_state") if self._tables.exist() else []
        return _State(*rows[0]) if rows else None

    def _has_graph(self, state: _State) -> bool:
        return state.graph is not None and self._files.is_whole(state.graph, state.graph_size)

    def _graph_is_due(self) -> bool:
        if (state := self._state()) is None:
            return False
        if state.graph is not None and (state.removed or not self._has_graph(state)):
            return True
        # Once there is a graph, few rows may stay outside it, as each query scans them all.
        room = self._exact_up_to if state.graph is None else self._exact_up_to // 10
        beyond = "SELECT 1 FROM index_vectors WHERE key > ? LIMIT 1 OFFSET ?"
        return bool(self._database.execute(beyond, (state.graphed, room)))

    def _load(self) -> _Loaded | None:
        if self._loaded is None or self._loaded.state != self._state():
            self.prepare()
            if (state := self._state()) is None:
                return None
            rows = self._database.execute(
                "SELECT key, vector FROM index_vectors WHERE key > ?", (state.graphed,)
            )
            graph = None if state.graph is None else self._files.view(state.graph, state.width)
            self._loaded = _Loaded(
                state, graph, _keys(rows), from_blobs([row[1] for row in rows], state.width)
            )
        return self._loaded

    def _keys_of(self, record_ids: Collection[str]) -> Keys:
        papers = f"SELECT paper FROM index_vector_papers WHERE record_id IN {LISTED}"
        listed = f"SELECT json_group_array(key) FROM index_vectors WHERE paper IN ({papers})"
        return np.array(json.loads(self._database.execute(listed, (id_list(record_ids),))[0][0]), np.int64)

    def _rows(self, keys: Keys, width: int) -> Iterator[tuple[Keys, Vectors]]:
        for start in range(0, len(keys), _BATCH):
            rows = self._database.execute(
                f"SELECT key, vector FROM index_vectors WHERE key IN {LISTED}",
                (json.dumps(keys[start : start + _BATCH].tolist()),),
            )
            yield _keys(rows), from_blobs([row[1] for row in rows], width)


class MemoryVectorStore(SqliteVectorStore):
    """The same index with no file. It is always exact."""

    def __init__(self) -> None:
        super().__init__(Database(Path(":memory:")), exact_up_to=2**62)

    def clear(self) -> None:
        self._tables.drop()


def _nominate(graph: Any, query: Vectors, limit: int, allowed: Keys | None) -> Keys:
    wanted = limit + _SPARE
    if allowed is None:
        return neighbours(graph, query, min(wanted, max(len(graph), 1)))
    count = 2 * wanted * len(graph) // max(len(allowed), 1)
    # Scoring every allowed row is exact, and the cheaper way once the graph must be asked for as many.
    while count < len(allowed):
        found = neighbours(graph, query, count)
        if len(found := found[np.isin(found, allowed)]) >= wanted:
            return found[:wanted]
        count *= 4
    return allowed


def _check(state: _State, model: str, width: int) -> None:
    if (model, width) != (state.model, state.width):
        raise ConfigError(
            f"The index holds vectors of {state.model} ({state.width} numbers each), which cannot be "
            f"compared with those of {model} ({width}). To change the model, embed again with rebuild=True."
        )


def _remove(connection: sqlite3.Connection, record_ids: Iterable[str]) -> bool:
    papers = connection.execute(
        f"DELETE FROM index_vector_papers WHERE record_id IN {LISTED} RETURNING paper", (id_list(record_ids),)
    ).fetchall()
    for paper in papers:
        keys = connection.execute("DELETE FROM index_vectors WHERE paper = ? RETURNING key", paper).fetchall()
        connection.execute(
            "UPDATE index_vector_state SET removed = 1 WHERE graphed >= ?", min(keys or [(None,)])
        )
    return bool(papers)


def _stamp(connection: sqlite3.Connection) -> None:
    connection.execute("UPDATE index_vector_state SET stamp = ?", (secrets.randbits(62),))


def _keys(rows: list[Any]) -> Keys:
    return np.fromiter((row[0] for row in rows), np.int64, len(rows))
