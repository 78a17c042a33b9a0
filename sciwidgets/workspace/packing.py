"""Objects as JSON text, and back."""

from __future__ import annotations

import json
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


def pack(value: Any) -> str:
    # The standard encoder escapes lone surrogates, which SQLite and msgspec's own encoder refuse.
    return _encode(msgspec.to_builtins(value, enc_hook=_plain))


def unpack(text: str, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError:
        # Lone surrogates and NaN, which only the standard decoder takes.
        return msgspec.convert(json.loads(text), kind)


def _plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    return value.tolist() if hasattr(value, "tolist") else str(value)


_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
