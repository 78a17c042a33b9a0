"""The decisions that a person has made on extracted values."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from sciwidgets.records import Claim
from sciwidgets.workspace.packing import pack, unpack
from sciwidgets.workspace.store import Store

Verdict = Literal["accepted", "corrected", "rejected", "added", "restored"]
Origin = Literal["extracted", "dropped", "added"]


class Anchor(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A value as it was when it was decided on: enough to know it again, and to take no other for it."""

    origin: Origin
    claim: Claim
    context: str = ""
    # The row's other values, as (field, text).
    siblings: tuple[tuple[str, str], ...] = ()
    # How many of the paper's values passed each test of likeness, and which of the closest this one was.
    lookalikes: tuple[int, ...] = ()
    ordinal: int = 0


class Decision(Struct, frozen=True, kw_only=True, omit_defaults=True):
    record_id: str
    verdict: Verdict
    anchor: Anchor
    # What a correction, addition or restoration puts in the table.
    given: tuple[Claim, ...] = ()
    # The paper's title and digests, since its id may later be given to another file.
    paper: tuple[str, ...] = ()
    note: str = ""


class DecisionLog:
    """Times are in nanoseconds since 1970."""

    def __init__(self, store: Store) -> None:
        self._database = store.database

    def append(self, decisions: Iterable[Decision]) -> None:
        rows = [(json.dumps(each.record_id), at, pack(each)) for at, each in enumerate(decisions)]
        with self._database.transaction() as connection:
            # The clock may stand still or be set back.
            (last,) = connection.execute("SELECT coalesce(max(made), 0) FROM reviews").fetchone()
            made = max(time.time_ns(), last + 1)
            connection.executemany(f"INSERT INTO reviews VALUES (?, {made:d}, ?, ?)", rows)

    def versions(self) -> dict[str, tuple[int, int]]:
        """For each paper that has decisions, their number and the time of the last."""
        rows = self._database.execute("SELECT record_id, count(*), max(made) FROM reviews GROUP BY record_id")
        return {json.loads(record_id): (count, made) for record_id, count, made in rows}

    def of(self, record_id: str) -> list[tuple[int, Decision]]:
        """A paper's decisions with their times, oldest first."""
        rows = self._database.execute(
            "SELECT made, decision FROM reviews WHERE record_id = ? ORDER BY made, position",
            (json.dumps(record_id),),
        )
        return [(made, unpack(decision, Decision)) for made, decision in rows]

    def remove(self, made: int) -> None:
        self._database.execute("DELETE FROM reviews WHERE made = ?", (made,))
