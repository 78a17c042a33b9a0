"""Which stored papers are only second copies of others."""

from __future__ import annotations

import json

from sciwidgets.workspace.store import Store

# The serials of the copies whose better form is still stored.
COPIES = """
    SELECT copy.serial FROM duplicates
    CROSS JOIN papers AS copy ON copy.record_id = duplicates.record_id AND copy.revision = duplicates.revision
    CROSS JOIN papers AS kept ON kept.record_id = same_as AND kept.revision = same_as_revision
    WHERE NOT EXISTS (
        -- A merge may bring together two verdicts that each keep the other's copy.
        SELECT 1 FROM duplicates AS reverse WHERE reverse.record_id = duplicates.same_as
        AND reverse.same_as = duplicates.record_id AND reverse.record_id > duplicates.record_id
    )
"""


def mark_duplicate(store: Store, record_id: str, same_as: str) -> None:
    copy, kept = json.dumps(record_id), json.dumps(same_as)
    with store.database.transaction() as connection:
        connection.execute("DELETE FROM duplicates WHERE record_id = ?", (kept,))
        connection.execute(
            "REPLACE INTO duplicates SELECT copy.record_id, copy.revision, kept.record_id, kept.revision"
            " FROM papers AS copy, papers AS kept WHERE copy.record_id = ? AND kept.record_id = ?",
            (copy, kept),
        )
