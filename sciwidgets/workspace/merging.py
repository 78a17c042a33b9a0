"""Copying what one workspace holds into another."""

from __future__ import annotations

import json
import sqlite3
from pathlib import Path

from sciwidgets.errors import WorkspaceError
from sciwidgets.workspace.database import Database

_DIFFERENT_PAPERS = """
    SELECT record_id FROM other.papers AS theirs JOIN main.papers AS ours USING (record_id)
    WHERE theirs.revision != ours.revision
    AND json_extract(theirs.record, '$.version') != json_extract(ours.record, '$.version')
    AND json_extract(theirs.record, '$.source_url') IS NOT json_extract(ours.record, '$.source_url')
    LIMIT 1"""
_FAILURES_SINCE_DONE = """
    DELETE FROM main.outcomes AS ours WHERE json_extract(summary, '$.status') = 'failed' AND EXISTS (
        SELECT 1 FROM other.outcomes AS theirs
        WHERE (theirs.record_id, theirs.job) = (ours.record_id, ours.job)
        AND json_extract(theirs.summary, '$.status') != 'failed')"""


def merge_file(database: Database, other: Path) -> int:
    """All of it or none. Where both hold something, ours stays. Returns the number of papers added."""
    with database.attached(other, "other"), database.transaction() as connection:
        if clash := connection.execute(_DIFFERENT_PAPERS).fetchone():
            raise WorkspaceError(
                f"{other.name} was not merged: {json.loads(clash[0])!r} is a different paper there. "
                "Forget it in one of the two workspaces, or rename its file and run again."
            )
        connection.execute(_FAILURES_SINCE_DONE)
        return {table: _copy_new_rows(connection, table) for table in database.tables()}["papers"]


def _copy_new_rows(connection: sqlite3.Connection, table: str) -> int:
    """Rows are told apart by the table's unique columns. A serial number is given afresh."""
    (definition,) = connection.execute("SELECT sql FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    serial = "AUTOINCREMENT" in definition
    described = connection.execute("SELECT name, pk FROM pragma_table_info(?)", (table,))
    columns = ", ".join(f'"{name}"' for name, is_key in described if not (serial and is_key))
    order = "ORDER BY rowid" if serial else ""
    return connection.execute(
        f"INSERT OR IGNORE INTO main.{table} ({columns}) SELECT {columns} FROM other.{table} {order}"
    ).rowcount
