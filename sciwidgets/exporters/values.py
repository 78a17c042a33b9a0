"""Entities of any kind as plain JSON values."""

from __future__ import annotations

import dataclasses
import json
import math
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any

import msgspec

from sciwidgets.errors import ExportError


def plain_entities(entities: Iterable[Any]) -> list[dict[str, Any]]:
    """Dicts, Pydantic models, dataclasses and claims, each as a dict."""
    rows = [_plain(entity) for entity in entities]
    for row in rows:
        if not isinstance(row, dict):
            raise ExportError(
                f"An entity must be a dict, Pydantic model, dataclass or claim, not {row!r:.60}."
            )
    return rows


def to_json(value: Any) -> str:
    # Not msgspec, which refuses the lone surrogates that some PDFs and models produce.
    return json.dumps(value, ensure_ascii=False)


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        # JSON has no NaN and no infinity.
        return None if math.isnan(value) else str(value) if math.isinf(value) else value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return _plain(_unwrapped(value))


def _unwrapped(value: Any) -> Any:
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
