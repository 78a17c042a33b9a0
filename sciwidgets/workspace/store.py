"""`Store`: what runs store, and how to get it back."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from filelock import BaseFileLock, FileLock
from msgspec.structs import astuple, replace

from sciwidgets.errors import ConfigError
from sciwidgets.papers.model import Paper
from sciwidgets.records import Record
from sciwidgets.workspace.database import FORMAT_VERSION, Database
from sciwidgets.workspace.merging import merge_file
from sciwidgets.workspace.outcome import NO_FINDINGS, Findings, Outcome
from sciwidgets.workspace.packing import pack, unpack

if TYPE_CHECKING:
    import pandas as pd

_OUTCOME = "SELECT summary, entities, claims, rejections FROM outcomes"


class Store:
    """One SQLite file. A newer or foreign file is refused untouched.

    Ids and URLs are stored as JSON strings, which can hold any character.
    """

    format_version = FORMAT_VERSION

    def __init__(self, path: str | os.PathLike[str] = "sciwidgets.db") -> None:
        if not isinstance(path, str | os.PathLike) or os.fspath(path) in ("", ":memory:"):
            raise ConfigError(
                f"The workspace must be the path of a file, such as 'sciwidgets.db', not {path!r}."
            )
        self.path = Path(path).expanduser().resolve()
        self.database = Database(self.path)
        self.database.execute("SELECT 1")

    def claims(
        self, *, record_id: str | None = None, label: str | None = None, field: str | None = None
    ) -> pd.DataFrame:
        """The stored claims of every job, or only those of one paper, object (`label`) or field."""
        from sciwidgets.workspace.frames import claims_frame

        if record_id is None:
            stored = self.database.execute(f"{_OUTCOME} ORDER BY record_id")
        else:
            stored = self.database.execute(f"{_OUTCOME} WHERE record_id = ?", (json.dumps(record_id),))
        frame = claims_frame(map(_outcome, stored)).drop(columns="entity").drop_duplicates()
        for column, wanted in (("label", label), ("field", field)):
            if wanted is not None:
                frame = frame[frame[column] == wanted]
        return frame.reset_index(drop=True)

    def paper(self, record_id: str, revision: str | None = None) -> Paper | None:
        """A paper as it was read; the offsets of its claims point into its `text`."""
        rows = self.database.execute(
            "SELECT paper FROM papers WHERE record_id = ? AND revision = coalesce(?, revision)",
            (json.dumps(record_id), revision),
        )
        return unpack(rows[0][0], Paper) if rows else None

    def record(self, record_id: str) -> Record | None:
        """What its source knew of a stored paper: authors, year, licence and so on."""
        rows = self.database.execute(
            "SELECT record FROM papers WHERE record_id = ?", (json.dumps(record_id),)
        )
        return unpack(rows[0][0], Record) if rows else None

    def forget(self, record_ids: str | Iterable[str]) -> int:
        """Delete these papers' text, results, replies and failures. Returns how many were known."""
        ids = [record_ids] if isinstance(record_ids, str) else record_ids
        wanted = json.dumps([json.dumps(record_id) for record_id in ids])
        delete = "DELETE FROM {} WHERE record_id IN (SELECT value FROM json_each(?)) RETURNING record_id"
        # A person's decisions cannot be made again by a rerun, and only ever attach to the same value.
        tables = set(self.database.tables(with_column="record_id")) - {"reviews"}
        with self.database.transaction() as connection:
            deleted = [connection.execute(delete.format(table), (wanted,)).fetchall() for table in tables]
        return len(set().union(*deleted))

    def merge(self, *others: Store | str | os.PathLike[str]) -> int:
        """Add all that other workspaces hold. Doing so twice changes nothing. Returns the papers added."""
        for other in others:
            if isinstance(other, str | os.PathLike) and not Path(other).expanduser().is_file():
                raise ConfigError(f"There is no workspace {os.fspath(other)!r} to merge. Check the path.")
        added = 0
        for other in others:
            # Opening it checks its format, and brings an older one up to date.
            with Store(other.path if isinstance(other, Store) else other) as opened:
                path = opened.path
            if not path.samefile(self.path):
                added += merge_file(self.database, path)
        return added

    def record_ids(self) -> dict[str, str]:
        """The record id of each source URL seen so far."""
        rows = self.database.execute("SELECT source_url, record_id FROM outcomes")
        return dict(json.loads(f"[{','.join(f'[{url},{record_id}]' for url, record_id in rows)}]"))

    def store_paper(self, record: Record, revision: str, paper: Paper) -> None:
        self.database.execute(
            "REPLACE INTO papers (record_id, revision, record, paper) VALUES (?, ?, ?, ?)",
            (json.dumps(record.record_id), revision, pack(record), pack(paper)),
        )

    def mark_retracted(self, record_id: str) -> None:
        """The row gets a new serial, so that the search indexes follow."""
        if (record := self.record(record_id)) and not record.retracted:
            self.database.execute(
                "REPLACE INTO papers (record_id, revision, record, paper)"
                " SELECT record_id, revision, ?, paper FROM papers WHERE record_id = ?",
                (pack(replace(record, retracted=True)), json.dumps(record_id)),
            )

    def outcome(self, job: str, record_id: str) -> Outcome | None:
        rows = self.database.execute(
            f"{_OUTCOME} WHERE record_id = ? AND job = ?", (json.dumps(record_id), job)
        )
        return _outcome(rows[0]) if rows else None

    def store_outcome(self, job: str, outcome: Outcome) -> None:
        key = (json.dumps(outcome.record_id), job, json.dumps(outcome.source_url))
        summary = pack(replace(outcome, findings=NO_FINDINGS))
        self.database.execute(
            "REPLACE INTO outcomes VALUES (?, ?, ?, ?, ?, ?, ?)", (*key, summary, *astuple(outcome.findings))
        )

    def drop_job(self, job: str) -> None:
        self.database.execute("DELETE FROM outcomes WHERE job = ?", (job,))

    def job_lock(self, job: str) -> BaseFileLock:
        """An OS lock, which the system releases however its process ends."""
        return FileLock(self.path.with_name(f".{self.path.name}.locks") / job, thread_local=False)

    def close(self) -> None:
        """Release the file. Using the workspace again reopens it."""
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Workspace({self.path.name!r})"


def open_store(workspace: Store | str | os.PathLike[str]) -> Store:
    return workspace if isinstance(workspace, Store) else Store(workspace)


def _outcome(row: Any) -> Outcome:
    summary, *findings = row
    return replace(unpack(summary, Outcome), findings=Findings(*findings))
