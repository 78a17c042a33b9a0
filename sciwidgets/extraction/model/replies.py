"""Reads the items out of a reply, in the shapes that models really use."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sciwidgets.errors import ReplyError
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.processors.names import BLANK

_UNIT_IN_KEY = re.compile(r"\s*[\[(].*")
_SEPARATORS = re.compile(r"[\s_-]+")
_EXCUSES = {"error", "refusal", "message", "detail"}
_MAX_DEPTH = 8
_LONGEST_VALUE = 2000
_BLANK = re.compile(BLANK)


def reply_items(reply: Any, slots: Sequence[Slot]) -> list[Any]:
    """`{"items": [...]}`, a bare list, a list under another key, or one object."""
    if isinstance(reply, list):
        return reply
    if isinstance(reply, dict):
        if "items" in reply and isinstance(reply["items"], list | dict | None):
            items = reply["items"] or []
            return items if isinstance(items, list) else [items]
        if slots and slot_values(reply, slots):
            return [reply]
        lists = [value for value in reply.values() if isinstance(value, list)]
        of_objects = [each for each in lists if any(isinstance(item, dict) for item in each)]
        if of_objects:
            return [item for each in of_objects for item in each]
        if not reply.keys() & _EXCUSES:
            if not reply or lists == [[]]:
                return []
            if not slots:
                return [reply]
    raise ReplyError(f"The model's reply holds no items: {shown(reply)}")


def slot_values(item: Mapping[str, Any], slots: Sequence[Slot]) -> dict[str, Any]:
    """The item's value for each slot that it has a key for, forgiving case, spacing, aliases and units."""
    if all(slot.name in item for slot in slots):
        return {slot.name: item[slot.name] for slot in slots}
    names = {slot.name for slot in slots}
    flat = dict(_flattened(item))
    loose = {_loose(key): value for key, value in flat.items() if key not in names}
    values = {}
    for slot in slots:
        if slot.name in flat:
            values[slot.name] = flat[slot.name]
        elif key := next((key for key in map(_loose, slot.field.words) if key in loose), None):
            values[slot.name] = loose[key]
    return values


def as_text(value: Any) -> str | None:
    """One value as text; None for a list, an object or a whole page that is no single value."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, dict) and isinstance(value.get("value"), str | int | float):
        return f"{value['value']} {value.get('unit') or ''}".strip()
    text = str(value).strip() if isinstance(value, str | int | float) else None
    return text if text is None or len(text) <= _LONGEST_VALUE else None


def is_empty(value: Any) -> bool:
    if isinstance(value, str):
        return bool(_BLANK.fullmatch(value.strip()))
    return value is None or value in ([], {})


def shown(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 200 else text[:199] + "…"


def _flattened(item: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in item.items():
        yield prefix + key, value
        if isinstance(value, dict) and prefix.count(".") < _MAX_DEPTH:
            yield from _flattened(value, f"{prefix}{key}.")


def _loose(key: str) -> str:
    return _SEPARATORS.sub("", _UNIT_IN_KEY.sub("", key)).casefold()
