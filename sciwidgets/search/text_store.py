"""The text index: SQLite's FTS5, in a workspace or in memory."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from msgspec.structs import astuple, replace

from sciwidgets.search import words
from sciwidgets.search.fts import EVERY_PAPER, match_expression
from sciwidgets.search.parser import FIELDS, parse_query
from sciwidgets.search.protocols import Document, Hit, TextStore
from sciwidgets.search.query import Query
from sciwidgets.search.snippets import snippet
from sciwidgets.search.tables import LISTED, StoreLike, Tables, by_id, database_of, decoded, id_list, storable
from sciwidgets.workspace.database import Database

_WEIGHTS = {"title": 8, "abstract": 3, "references": 0.2}
_COLUMNS = ", ".join(f'"{field}"' for field in FIELDS)
_PLACES = ", ".join("?" * len(FIELDS))
_BM25 = ", ".join(str(_WEIGHTS.get(field, 1)) for field in FIELDS) + ", 0"
# One transaction, which a run in another process may have to wait for.
_BATCH_CHARACTERS = 20_000_000
# SQLite is idle until the first batch is ready, so batches start small.
_FIRST_BATCH_CHARACTERS = 3_000_000
# A statement takes at most 32,766 parameters.
_BATCH_PAPERS = 32_766 // (len(FIELDS) + 1)
_STORED_PAGE = 500
_Texts = list[str]
_WORDS, _TRIGRAMS = "index_words", "index_trigrams"


def _fts(tokenizer: str) -> str:
    # With room for a whole batch, FTS5 writes each posting once, and it merges seldom.
    return (
        f"CREATE VIRTUAL TABLE {{name}} USING fts5({_COLUMNS}, every, content='', tokenize={tokenizer});"
        "INSERT INTO {name} ({name}, rank) VALUES ('hashsize', 64000000), ('automerge', 8)"
    )


_STATEMENTS = {
    # FTS5 needs a paper's text to take it out again, and by then the paper itself may be gone.
    "index_documents": f"CREATE TABLE {{name}} (key INTEGER PRIMARY KEY, {_COLUMNS})",
    "index_document_ids": "CREATE TABLE {name} (key INTEGER PRIMARY KEY, record_id TEXT UNIQUE, version)",
    _WORDS: _fts("ascii"),
}


class SqliteTextStore:
    """A text index in a workspace. The first search for substrings adds a trigram index."""

    def __init__(self, workspace: StoreLike) -> None:
        self._database = database_of(workspace)
        self._tables = Tables(self._database, _STATEMENTS, words.VERSION, extras=[_TRIGRAMS])

    def add(self, documents: Iterable[Document]) -> None:
        self._tables.ensure()
        # One batch is read and folded while SQLite, which needs no GIL, indexes the one before.
        with ThreadPoolExecutor(1) as pool:
            storing: Future[None] = pool.submit(lambda: None)
            for prepared in map(_prepared, _batches(documents)):
                storing.result()
                storing = pool.submit(self._store, *prepared)
            storing.result()

    def remove(self, record_ids: Iterable[str]) -> None:
        if self._tables.exist():
            with self._database.transaction() as connection:
                self._remove(connection, record_ids)

    def versions(self) -> dict[str, int]:
        self._tables.ensure()
        return by_id(self._database.execute("SELECT record_id, version FROM index_document_ids"))

    def get(self, record_id: str) -> Document | None:
        self._tables.ensure()
        rows = self._database.execute(
            f"SELECT {_COLUMNS}, version FROM index_document_ids JOIN index_documents USING (key)"
            " WHERE record_id = ?",
            (json.dumps(record_id),),
        )
        return Document(record_id, *rows[0]) if rows else None

    def rank(
        self,
        query: str | Query,
        limit: int | None = 20,
        among: Collection[str] | None = None,
        *,
        substrings: bool = False,
    ) -> list[Hit]:
        expression = match_expression(parse_query(query), substrings=substrings)
        self._tables.ensure()
        table = self._trigrams() if substrings else _WORDS
        condition, parameters = f"{table} MATCH ?", [expression]
        if among is not None:
            # The plus keeps SQLite from running the match once for each id.
            condition += f" AND +rowid IN (SELECT key FROM index_document_ids WHERE record_id IN {LISTED})"
            parameters.append(id_list(among))
        rows = self._database.execute(
            f"SELECT record_id, -cost FROM (SELECT rowid AS key, bm25({table}, {_BM25}) AS cost FROM {table}"
            f" WHERE {condition} ORDER BY cost, key LIMIT ?) CROSS JOIN index_document_ids USING (key)"
            " ORDER BY cost, key",
            (*parameters, -1 if limit is None else min(int(limit), 2**62)),
        )
        return list(map(Hit, decoded(row[0] for row in rows), (row[1] for row in rows), strict=True))

    def search(
        self,
        query: str | Query,
        limit: int | None = 20,
        among: Collection[str] | None = None,
        *,
        substrings: bool = False,
    ) -> list[Hit]:
        """Like `rank`, with titles and snippets."""
        query = parse_query(query)
        hits = self.rank(query, limit, among, substrings=substrings)
        return illustrated(self, query, hits, substrings=substrings)

    def _store(self, batch: dict[str, Document], texts: list[_Texts], folded: list[_Texts]) -> None:
        with self._database.transaction() as connection:
            self._remove(connection, batch)
            (last,) = connection.execute("SELECT coalesce(max(key), 0) FROM index_documents").fetchone()
            keys = range(last + 1, last + 1 + len(batch))
            for table in _indexes(connection):
                _write(connection, table, keys, folded)
            connection.executemany(
                f"INSERT INTO index_documents VALUES (?, {_PLACES})",
                ((key, *row) for key, row in zip(keys, texts, strict=True)),
            )
            connection.executemany(
                "INSERT INTO index_document_ids VALUES (?, ?, ?)",
                zip(keys, map(json.dumps, batch), (each.version for each in batch.values()), strict=True),
            )

    def _remove(self, connection: sqlite3.Connection, record_ids: Iterable[str]) -> None:
        keys = connection.execute(
            f"DELETE FROM index_document_ids WHERE record_id IN {LISTED} RETURNING key",
            (id_list(record_ids),),
        ).fetchall()
        listed = (json.dumps([key for (key,) in keys]),)
        for table in _indexes(connection):
            rows = connection.execute(f"SELECT * FROM index_documents WHERE key IN {LISTED}", listed)
            _write_stored(connection, table, rows, "'delete'")
        connection.execute(f"DELETE FROM index_documents WHERE key IN {LISTED}", listed)

    def _trigrams(self) -> str:
        if _TRIGRAMS not in _indexes(self._database):
            with self._database.transaction() as connection:
                if _TRIGRAMS not in _indexes(connection):
                    for statement in _fts("trigram").format(name=_TRIGRAMS).split(";"):
                        connection.execute(statement)
                    _write_stored(connection, _TRIGRAMS, connection.execute("SELECT * FROM index_documents"))
        return _TRIGRAMS


class MemoryTextStore(SqliteTextStore):
    """The same index with no file, so it gives the same matches and scores."""

    def __init__(self) -> None:
        super().__init__(Database(Path(":memory:")))


def illustrated(
    store: TextStore, query: Query, hits: Sequence[Hit], *, substrings: bool = False
) -> list[Hit]:
    """Each hit with its title and a snippet: of its chunk if it has one, else of the whole paper."""
    terms = [term for term in query.terms if term.field not in ("author", "venue", "year", "id")]
    shown = []
    for hit in hits:
        paper = store.get(hit.record_id) or Document(hit.record_id)
        text, marks = snippet(hit.text or f"{paper.abstract}\n{paper.body}", terms, substrings=substrings)
        if terms and not marks and not hit.text:
            elsewhere = snippet(f"{paper.title}\n{paper.references}", terms, substrings=substrings)
            text, marks = elsewhere if elsewhere[1] else (text, marks)
        shown.append(replace(hit, title=paper.title, text=text, marks=marks))
    return shown


def _indexes(connection: Any) -> list[str]:
    rows = connection.execute("SELECT name FROM sqlite_master WHERE name IN (?, ?)", (_WORDS, _TRIGRAMS))
    return [name for (name,) in rows]


def _prepared(batch: dict[str, Document]) -> tuple[dict[str, Document], list[_Texts], list[_Texts]]:
    texts = [list(map(storable, astuple(document)[1:-1])) for document in batch.values()]
    return batch, texts, [list(map(words.fold, row)) for row in texts]


def _write(
    connection: sqlite3.Connection,
    table: str,
    keys: Sequence[int],
    folded: list[_Texts],
    command: str = "NULL",
) -> None:
    # One statement for all the rows, as taking the GIL back after each would stall on the folding thread.
    rows = ", ".join([f"({command}, ?, {_PLACES}, '{EVERY_PAPER}')"] * len(keys))
    connection.execute(
        f"INSERT INTO {table} ({table}, rowid, {_COLUMNS}, every) VALUES {rows}",
        [value for key, row in zip(keys, folded, strict=True) for value in (key, *row)],
    )


def _write_stored(
    connection: sqlite3.Connection, table: str, rows: sqlite3.Cursor, command: str = "NULL"
) -> None:
    while page := rows.fetchmany(_STORED_PAGE):
        folded = [list(map(words.fold, row[1:])) for row in page]
        _write(connection, table, [row[0] for row in page], folded, command)


def _batches(documents: Iterable[Document]) -> Iterator[dict[str, Document]]:
    batch: dict[str, Document] = {}
    size, room = 0, _FIRST_BATCH_CHARACTERS
    for document in documents:
        batch[document.record_id] = document
        size += len(document.body) + len(document.abstract)
        if size > room or len(batch) == _BATCH_PAPERS:
            yield batch
            batch, size, room = {}, 0, min(2 * room, _BATCH_CHARACTERS)
    if batch:
        yield batch
