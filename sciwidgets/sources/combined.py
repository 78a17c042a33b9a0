"""Several sources as one."""

from __future__ import annotations

from collections.abc import Iterable

from sciwidgets.sources.base import Source


class Sources:
    """A run lists these in turns, each with its own cursor, and counts a paper that they share once."""

    def __init__(self, parts: Iterable[Source]) -> None:
        self.parts = tuple(parts)
        self.description = "; ".join(getattr(part, "description", type(part).__name__) for part in self.parts)

    async def aclose(self) -> None:
        for part in self.parts:
            if hasattr(part, "aclose"):
                await part.aclose()
