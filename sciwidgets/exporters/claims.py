"""Claims into a workspace, to query by paper, object or field."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from sciwidgets.records import Claim, Entity, Record
from sciwidgets.workspace import Findings, Outcome, Store, open_store

_JOB = "claim store"


class AsyncClaimStoreExporter:
    """Stores each record's claims for `Workspace.claims()`. A record written again replaces its claims."""

    def __init__(self, workspace: Store | str | os.PathLike[str]) -> None:
        self.workspace = open_store(workspace)

    async def open(self) -> None:
        """The workspace was checked when the exporter was built."""

    async def write(self, record: Record, entities: Iterable[Any]) -> None:
        rows = [
            Entity({each.field: each.value}, [each]) if isinstance(each, Claim) else each for each in entities
        ]
        outcome = Outcome(
            record_id=record.record_id,
            title=record.title,
            source_url=record.source_url,
            status="done",
            rows=len(rows),
            findings=Findings.of(rows),
        )
        self.workspace.store_outcome(_JOB, outcome)

    async def flush(self) -> None:
        """Each write is committed by itself."""

    async def aclose(self) -> None:
        self.workspace.close()
