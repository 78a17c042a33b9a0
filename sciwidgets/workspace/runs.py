"""The history of a workspace: each run, and which papers made up its table."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from sciwidgets.workspace.outcome import NO_FINDINGS, Outcome
from sciwidgets.workspace.packing import pack, unpack
from sciwidgets.workspace.store import Store


class RunRow(NamedTuple):
    """`method`, `settings` and `metrics` are packed."""

    number: int
    run_id: str
    name: str
    method: str
    settings: str
    metrics: str
    cause: str


def add_run(store: Store, run_id: str, name: str, method: object, settings: object, metrics: object) -> None:
    store.database.execute(
        "INSERT INTO runs VALUES (?, ?, ?, ?, ?, '\"\"')",
        (run_id, name, pack(method), pack(settings), pack(metrics)),
    )


def update_run(
    store: Store, run_id: str, papers: Iterable[tuple[int, Outcome]], metrics: object, cause: str
) -> None:
    """`papers` are those settled since the last update, each with its place in the table."""
    rows = [
        (run_id, json.dumps(outcome.record_id), position, _summary(outcome), _checksum(outcome))
        for position, outcome in papers
    ]
    with store.database.transaction() as connection:
        connection.executemany("REPLACE INTO run_papers VALUES (?, ?, ?, ?, ?)", rows)
        connection.execute(
            "UPDATE runs SET metrics = ?, cause = ? WHERE run_id = ?", (pack(metrics), pack(cause), run_id)
        )


def stored_runs(store: Store) -> list[RunRow]:
    """Oldest first. None is ever deleted, so each keeps its number."""
    rows = store.database.execute("SELECT * FROM runs ORDER BY rowid")
    return [RunRow._make([number, *row[:-1], json.loads(row[-1])]) for number, row in enumerate(rows, 1)]


def run_outcomes(store: Store, run_id: str, job: str) -> tuple[list[Outcome], int]:
    """A run's papers in the order of its table, and how many of them a later run has changed."""
    outcomes, changed = [], 0
    for record_id, summary, checksum in store.database.execute(
        "SELECT record_id, summary, checksum FROM run_papers WHERE run_id = ? ORDER BY position", (run_id,)
    ):
        outcome = unpack(summary, Outcome) if summary else store.outcome(job, json.loads(record_id))
        if outcome:
            outcomes.append(outcome)
            changed += _checksum(outcome) != checksum
    return outcomes, changed


def _summary(outcome: Outcome) -> str:
    """Findings are stored once, with their job. Any other status may be this run's own verdict."""
    return "" if outcome.status == "done" else pack(replace(outcome, findings=NO_FINDINGS))


def _checksum(outcome: Outcome) -> int:
    return zlib.crc32(outcome.findings.packed_entities.encode())
