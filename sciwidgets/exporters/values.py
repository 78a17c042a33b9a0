"""Entities of any kind as plain JSON values."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any

import msgspec
import pydantic_core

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
    text = _encoded(value)
    if "NaN" in text or "Infinity" in text:
        return _encoded(json.loads(text, parse_constant=_NOT_IN_JSON.get))
    return text


def from_json(line: bytes) -> Any:
    try:
        return msgspec.json.decode(line)
    except ValueError:
        # Only the standard library takes a BOM, NaN or a lone surrogate.
        return json.loads(line)


def _encoded(value: Any) -> str:
    try:
        # Not msgspec, which writes infinity as null.
        return pydantic_core.to_json(value, fallback=_unwrapped).decode()
    except TypeError, ValueError:
        pass
    try:
        # Only the standard library takes the lone surrogates that some PDFs and models produce.
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_unwrapped)
    except (TypeError, ValueError, RecursionError) as error:
        raise ExportError(f"An entity cannot be written as JSON: {error}.") from error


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


_NOT_IN_JSON = {"NaN": None, "Infinity": "inf", "-Infinity": "-inf"}
