"""Model replies, kept in the workspace so that none is paid for twice."""

from __future__ import annotations

import json
import os
from contextvars import ContextVar

from sciwidgets.workspace.store import Store, open_store

# The record being worked on, so that forgetting a paper also forgets what a model said of it.
replies_belong_to: ContextVar[str] = ContextVar("replies_belong_to", default="")


class SqliteReplyCache:
    """A reply cache that outlives the process."""

    def __init__(self, workspace: Store | str | os.PathLike[str]) -> None:
        self._database = open_store(workspace).database

    def get(self, key: str) -> str | None:
        rows = self._database.execute("SELECT reply FROM replies WHERE key = ?", (key,))
        return json.loads(rows[0][0]) if rows else None

    def put(self, key: str, reply: str) -> None:
        self._database.execute(
            "REPLACE INTO replies VALUES (?, ?, ?)",
            (key, json.dumps(replies_belong_to.get()), json.dumps(reply)),
        )
