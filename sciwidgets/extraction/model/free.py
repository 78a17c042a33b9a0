"""With neither fields nor schema, the reply's own keys are the fields."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from sciwidgets.errors import QuantityError
from sciwidgets.extraction.fields import Field
from sciwidgets.extraction.model.replies import as_text
from sciwidgets.extraction.model.rows import Row
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.quantities import parse_quantity
from sciwidgets.records import Entity


def free_label(items: Sequence[Mapping[str, Any]]) -> str | None:
    """The key "name" if there is one, or else the first that holds words."""
    if any("name" in item for item in items):
        return "name"
    pairs = (pair for item in items for pair in item.items() if pair[0] != "context")
    return next((key for key, value in pairs if isinstance(value, str) and not _is_number(value)), None)


def free_slots(item: Mapping[str, Any], label: str | None) -> list[Slot]:
    slots = []
    for key, value in item.items():
        many = isinstance(value, list)
        if isinstance(value, bool):
            slots.append(Slot(Field(key), choices=(True, False)))
        elif key != label and _is_number(value[0] if many and value else value):
            slots.append(Slot(Field(key, unit=""), any_unit=True, many=many))
        else:
            slots.append(Slot(Field(key), many=many))
    return slots


def free_entity(row: Row) -> Entity:
    """The paper's text under each key. A bare number stays a number, unless the paper gives only bounds."""
    values: dict[str, list[Any]] = {}
    for claim in row.claims:
        is_number = claim.field in row.numeric and claim.value is not None
        values.setdefault(claim.field, []).append(claim.value if is_number else claim.text)
    cells = {key: found[0] if len(found) == 1 else found for key, found in values.items()} | row.choices
    return Entity(cells | ({"context": row.context} if row.context else {}), row.claims)


def _is_number(value: Any) -> bool:
    try:
        return parse_quantity(as_text(value) or "") is not None
    except QuantityError:
        return False
