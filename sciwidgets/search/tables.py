"""Derived tables: made on first use, and made again if one is missing or of another layout."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any

from sciwidgets.records import fingerprint
from sciwidgets.workspace import Store, open_store
from sciwidgets.workspace.database import Database

StoreLike = Store | Database | str | os.PathLike[str]

# For a parameter made by `id_list`.
LISTED = "(SELECT value FROM json_each(?))"


def database_of(workspace: StoreLike) -> Database:
    return workspace if isinstance(workspace, Database) else open_store(workspace).database


def storable(text: str) -> str:
    # SQLite refuses a lone surrogate.
    return text if text.isascii() else text.encode(errors="replace").decode()


def id_list(record_ids: Iterable[str]) -> str:
    ids = [record_ids] if isinstance(record_ids, str) else record_ids
    return json.dumps(list(map(json.dumps, ids)))


def decoded(stored_ids: Iterable[str]) -> list[str]:
    ids: list[str] = json.loads(f"[{','.join(stored_ids)}]")
    return ids


def by_id(rows: list[tuple[str, Any]]) -> dict[str, Any]:
    """Rows of a stored id and a value."""
    return dict(zip(decoded(row[0] for row in rows), (row[1] for row in rows), strict=True))


class Tables:
    """Tables that are only right together. `statements` makes each, by name; `extras` go when they do."""

    def __init__(
        self, database: Database, statements: Mapping[str, str], version: str = "", extras: Iterable[str] = ()
    ) -> None:
        self._database = database
        self._statements = statements
        self._extras = tuple(extras)
        # An empty view, named after the layout, tells in the same look-up whether that is the current one.
        self._marker_prefix = f"{next(iter(statements))}_layout_"
        self._marker = self._marker_prefix + fingerprint(version, *statements.values())[:8]
        self._names = json.dumps([*statements, self._marker])
        self._seen_in: object = None

    def exist(self) -> bool:
        schema = self._database.execute("PRAGMA schema_version")
        if schema != self._seen_in:
            count = f"SELECT count(*) FROM sqlite_master WHERE name IN {LISTED}"
            if self._database.execute(count, (self._names,))[0][0] <= len(self._statements):
                return False
            self._seen_in = schema
        return True

    def ensure(self) -> None:
        if self.exist():
            return
        with self._database.transaction() as connection:
            # Another process may have been quicker.
            if self.exist():
                return
            self._drop(connection)
            for name, statement in self._statements.items():
                for part in statement.format(name=name).split(";"):
                    connection.execute(part)
            connection.execute(f"CREATE VIEW {self._marker} AS SELECT 1")

    def drop(self) -> None:
        with self._database.transaction() as connection:
            self._drop(connection)

    def _drop(self, connection: sqlite3.Connection) -> None:
        stale = connection.execute(
            f"SELECT type, name FROM sqlite_master WHERE name IN {LISTED} OR name GLOB ?",
            (json.dumps([*self._statements, *self._extras]), self._marker_prefix + "[0-9a-f]" * 8),
        )
        for kind, name in stale.fetchall():
            connection.execute(f"DROP {kind} IF EXISTS {name}")
