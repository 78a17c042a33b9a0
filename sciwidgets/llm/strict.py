"""Rewriting a JSON schema into the subset that strict structured output accepts."""

from __future__ import annotations

from typing import Any

Schema = dict[str, Any]

# Bounds, patterns and formats are left out on purpose. A server that enforced them would bend a value
# until it fitted, where checking it afterwards rejects it.
_KEPT = ("type", "description", "enum")
_NULL = {"type": "null"}


class _NotStrict(Exception):
    """The schema allows any value or any key somewhere, which strict output cannot express."""


def strict_schema(schema: Schema) -> Schema | None:
    """Every property required (an optional one may be null) and no others; None if that cannot be said."""
    definitions = {**schema.get("definitions", {}), **schema.get("$defs", {})}
    # Pydantic makes the root of a recursive model a reference, but the root must be an object.
    root = definitions.get(schema.get("$ref", "").rpartition("/")[2], schema)
    try:
        strict = _convert(root)
        if definitions:
            strict["$defs"] = {name: _convert(part) for name, part in definitions.items()}
    except _NotStrict:
        return None
    return strict if strict.get("type") == "object" else None


def _convert(schema: Any) -> Schema:
    if not isinstance(schema, dict):
        raise _NotStrict
    if "$ref" in schema:
        return {"$ref": schema["$ref"].replace("#/definitions/", "#/$defs/")}
    if "allOf" in schema:
        if len(schema["allOf"]) != 1:
            raise _NotStrict
        return _convert(schema["allOf"][0])
    strict = {key: schema[key] for key in _KEPT if key in schema}
    if "const" in schema:
        strict["enum"] = [schema["const"]]
    kinds = schema.get("type", [])
    if options := schema.get("anyOf") or schema.get("oneOf"):
        strict["anyOf"] = [_convert(option) for option in options]
    elif "properties" in schema or "object" in kinds:
        strict |= _convert_object(schema)
    elif "array" in kinds:
        places = schema.get("prefixItems")
        strict["items"] = _convert({"anyOf": places} if places else schema.get("items"))
    elif not kinds and "enum" not in strict:
        raise _NotStrict
    return strict


def _convert_object(schema: Schema) -> Schema:
    if "properties" not in schema:
        raise _NotStrict
    required = schema.get("required", ())
    properties = {
        name: _convert(part) if name in required else _nullable(_convert(part))
        for name, part in schema["properties"].items()
    }
    return {
        "type": schema.get("type", "object"),
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _nullable(schema: Schema) -> Schema:
    if "anyOf" in schema:
        return schema if _NULL in schema["anyOf"] else {**schema, "anyOf": [*schema["anyOf"], _NULL]}
    return schema if "null" in schema.get("type", ()) else {"anyOf": [schema, _NULL]}
