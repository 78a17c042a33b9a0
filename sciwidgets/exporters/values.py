"""Entities of any kind as plain JSON values."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any

import msgspec

from sciwidgets.errors import ExportError


def entity_dicts(entities: Iterable[Any]) -> list[dict[str, Any]]:
    """Dicts, Pydantic models, dataclasses and claims, each as a dict."""
    rows = [entity if isinstance(entity, dict) else _unwrapped(entity) for entity in entities]
    for row in rows:
        if not isinstance(row, dict):
            raise ExportError(
                f"An entity must be a dict, Pydantic model, dataclass or claim, not {row!r:.60}."
            )
    return rows


def to_json(value: Any) -> str:
    try:
        text = _ENCODER.encode(value)
    except (TypeError, ValueError, RecursionError) as error:
        raise ExportError(f"An entity cannot be written as JSON: {error}.") from error
    if "NaN" in text or "Infinity" in text:
        return _ENCODER.encode(json.loads(text, parse_constant=_NOT_IN_JSON.get))
    return text


def _unwrapped(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, msgspec.Struct):
        return msgspec.structs.asdict(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    # Pydantic models, NumPy values and dates, known by their methods to spare the imports.
    for method in ("model_dump", "tolist", "isoformat"):
        if hasattr(value, method):
            return getattr(value, method)()
    return str(value)


# Not msgspec, which refuses the lone surrogates that some PDFs and models produce.
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=_unwrapped)
_NOT_IN_JSON = {"NaN": None, "Infinity": "inf", "-Infinity": "-inf"}
