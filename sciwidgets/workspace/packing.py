"""Objects as JSON text, and back."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any

import msgspec


def pack(value: Any) -> str:
    with suppress(UnicodeEncodeError):
        # A null may stand for NaN or infinity.
        if b"null" not in (packed := msgspec.json.encode(value, enc_hook=_plain)):
            return packed.decode()
    # The standard encoder keeps those, and escapes the lone surrogates that SQLite refuses.
    return _encode(msgspec.to_builtins(value, enc_hook=_plain))


def unpack[T](text: str, kind: type[T]) -> T:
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
