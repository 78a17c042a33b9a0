"""The file itself: its format, its migrations and the one connection to it."""

from __future__ import annotations

import sqlite3
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tenacity import retry, retry_if_exception, stop_after_delay, wait_random

from sciwidgets.errors import WorkspaceError

_APPLICATION_ID = int.from_bytes(b"SciW")
_BUSY_SECONDS = 30

# Entry n takes a file from format n to n + 1. Released entries never change.
_MIGRATIONS = (
    (
        """CREATE TABLE papers (
            record_id TEXT PRIMARY KEY, revision TEXT NOT NULL, paper TEXT NOT NULL)""",
        """CREATE TABLE replies (
            key TEXT PRIMARY KEY, record_id TEXT NOT NULL, reply TEXT NOT NULL)""",
        """CREATE TABLE outcomes (
            record_id TEXT NOT NULL, job TEXT NOT NULL, source_url TEXT NOT NULL,
            summary TEXT NOT NULL, entities TEXT NOT NULL, claims TEXT NOT NULL, rejections TEXT NOT NULL,
            PRIMARY KEY (record_id, job))""",
    ),
)
FORMAT_VERSION = len(_MIGRATIONS)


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

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._close_connection()
            self._connection = None

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(
                self.path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False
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
        if version < FORMAT_VERSION:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                for migration in _MIGRATIONS[self._format_version(connection) :]:
                    for statement in migration:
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
