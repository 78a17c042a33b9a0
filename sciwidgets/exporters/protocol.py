"""What a run asks of an exporter."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

from sciwidgets.records import Record


@runtime_checkable
class Exporter(Protocol):
    """Gets every settled record at least once. Each method raises `ExportError` on failure."""

    async def open(self) -> None:
        """Check the destination, before any request is made."""

    async def write(self, record: Record, entities: Sequence[Any]) -> None:
        """Take a record's entities, which may be none, in place of any written for it before."""

    async def flush(self) -> None:
        """Make what was written survive a power cut."""

    async def aclose(self) -> None:
        """Finish the output, however the run ended."""
