"""From claims to a row of the table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from sciwidgets.extraction.fields import Field, table_columns
from sciwidgets.papers.model import Paper
from sciwidgets.records import Claim, Entity, Extraction


class EntityExtractor(Protocol):
    """Turns one paper into rows."""

    @property
    def fingerprint(self) -> str:
        """Changes whenever the same paper could give other rows."""

    async def extract(self, paper: Paper) -> Extraction: ...


def build_entity(fields: Sequence[Field], claims: Iterable[Claim], context: str = "") -> Entity:
    """A row with every column of `fields`, filled from at most one claim a field."""
    claims = list(claims)
    by_name = {field.name: field for field in fields}
    values: dict[str, Any] = dict.fromkeys(table_columns(fields))
    for claim in claims:
        field = by_name[claim.field]
        cells = (claim.value,) if field.is_text else (claim.value, claim.lo, claim.hi, claim.text)
        values.update(zip(field.columns, cells, strict=True))
    values["context"] = context
    return Entity(values, claims)
