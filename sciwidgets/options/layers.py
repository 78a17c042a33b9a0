"""Flags over a job file over the session's defaults."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

_KEYS = ("api_key", "api_key_env")
_SERVICE = ("base_url", *_KEYS, "budget", "price", "model_settings")
_NO_MODEL = ("none", "built-in", "builtin")


def layered(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `extract`. A later layer wins, and drops what it makes wrong in an earlier one."""
    merged: dict[str, Any] = {}
    for layer in layers:
        layer = dict(layer)
        if str(layer.get("model")).lower() in _NO_MODEL and "model" in layer:
            layer["model"] = None
        stale = _stale(merged, layer)
        merged = {name: value for name, value in merged.items() if name not in stale} | layer
    return merged


def _stale(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> set[str]:
    stale: set[str] = set()
    # A key goes only to the server that it was given for.
    if ("base_url" in later and _address(later) != _address(earlier)) or later.keys() & set(_KEYS):
        stale.update(_KEYS)
    if "model" in later and earlier.get("model") not in (None, later["model"]):
        stale.add("price")
    if not isinstance(later.get("model", ""), str):
        stale.update(_SERVICE)
    if later.keys() & {"fields", "schema"}:
        stale.update(("fields", "schema"))
    return stale


def _address(layer: Mapping[str, Any]) -> Any:
    address: Any = layer.get("base_url")
    return address.get_secret_value() if hasattr(address, "get_secret_value") else address
