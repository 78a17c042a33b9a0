"""The file itself: its format, its migrations and the one connection to it."""

from __future__ import annotations

import contextlib
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tenacity import retry, retry_if_exception, stop_after_delay, wait_random

from sciwidgets.errors import WorkspaceError

_APPLICATION_ID = int.from_bytes(b"SciW")
_BUSY_SECONDS = 30

# The SQL files in formats/N take a workspace from format N - 1 to N. Released ones never change.
FORMAT_VERSION = 1


class Database:
    """Usable from any thread, and again after `close()`. Each statement is committed when it returns."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def execute(self, statement: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self._lock:
            try:
                return self._connected().execute(statement, parameters).fetchall()
            except (sqlite3.Error, OSError) as error:
                raise WorkspaceError(self._explain(error)) from error

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """The connection, for statements that are all kept or all undone."""
        with self._lock:
            try:
                with self._connected() as connection:
                    connection.execute("BEGIN IMMEDIATE")
                    yield connection
            except sqlite3.Error as error:
                raise WorkspaceError(self._explain(error)) from error

    @contextlib.contextmanager
    def attached(self, path: Path, name: str) -> Iterator[None]:
        with self._lock:
            self.execute("ATTACH ? AS ?", (str(path), name))
            try:
                yield
            finally:
                self.execute("DETACH ?", (name,))

    def tables(self, with_column: str = "*") -> list[str]:
        """The tables of the format. The search indexes are left out: they catch up by themselves."""
        rows = self.execute(
            "SELECT DISTINCT tables.name"
            " FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns"
            " WHERE tables.type = 'table' AND columns.name GLOB ?"
            " AND tables.name NOT GLOB 'index_*' AND tables.name NOT GLOB 'sqlite_*'",
            (with_column,),
        )
        return [name for (name,) in rows]

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._close_connection()
            self._connection = None

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(
                self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare(connection)
            except BaseException:
                connection.close()
                raise
            self._connection = connection
            self._close_connection = weakref.finalize(self, connection.close)
        return self._connection

    # SQLite does not wait by itself when two processes switch a new file to WAL together.
    @retry(
        retry=retry_if_exception(lambda error: getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY"),
        stop=stop_after_delay(_BUSY_SECONDS),
        wait=wait_random(0.01, 0.1),
        reraise=True,
    )
    def _prepare(self, connection: sqlite3.Connection) -> None:
        version = self._format_version(connection)
        connection.execute("PRAGMA journal_mode = WAL")
        # With WAL, a commit then survives the death of the process without waiting for the disk.
        connection.execute("PRAGMA synchronous = NORMAL")
        # Up to 32 MB, filled only as it is used, keeps a search index's upper pages at hand.
        connection.execute("PRAGMA cache_size = -32000")
        if version < FORMAT_VERSION:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                for older in range(self._format_version(connection), FORMAT_VERSION):
                    for statement in _migration(older + 1):
                        connection.execute(statement)
                connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _format_version(self, connection: sqlite3.Connection) -> int:
        application, version, tables = connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application != _APPLICATION_ID and (application or version or tables):
            raise WorkspaceError(self._foreign())
        if version > FORMAT_VERSION:
            raise WorkspaceError(
                f"{self.path} was written by a newer sciwidgets (format {version}; this one reads up to "
                f"{FORMAT_VERSION}) and was left untouched. Upgrade sciwidgets, or name another workspace."
            )
        return int(version)

    def _foreign(self) -> str:
        return f"{self.path} is not a sciwidgets workspace and was left untouched. Name another file."

    def _explain(self, error: sqlite3.Error | OSError) -> str:
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_NOTADB":
            return self._foreign()
        if name.startswith("SQLITE_CORRUPT"):
            advice = "Restore it from a copy, or name another workspace."
        elif name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            advice = "Free some disk space and run again: what was stored so far is kept."
        elif name.startswith("SQLITE_BUSY"):
            advice = "Close the other program that is writing to it, and run again."
        else:
            advice = "Name a file in a folder that you can write to."
        return f"Cannot use the workspace {self.path}: {error}. {advice}"


def _migration(version: int) -> Iterator[str]:
    for script in sorted((Path(__file__).parent / "formats" / str(version)).glob("*.sql")):
        # executescript() would commit the transaction that makes a migration all or nothing.
        yield from script.read_text().split(";\n")
