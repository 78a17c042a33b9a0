"""Applies a user's validator to the rows of one paper."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from sciwidgets.errors import ConfigError
from sciwidgets.records import Extraction, Rejection


def check_validator(validator: object) -> None:
    """Refuse, before anything is spent, an object that `screen` could not use."""
    usable = any(callable(getattr(validator, method, None)) for method in ("validate", "is_valid"))
    if validator is not None and (not usable or isinstance(validator, type)):
        raise ConfigError(
            f"The validator must be an object with validate(entity) or is_valid(entity), not {validator!r}. "
            "To apply several, pass CompositeValidator([...])."
        )


def screen(extraction: Extraction, validator: Any, label_field: str | None) -> Extraction:
    """Keep the entities that the validator accepts. Each violation becomes a rejection."""
    if validator is None:
        return extraction
    screened = Extraction((), extraction.rejections, extraction.notes)
    for entity in extraction:
        violations = _violations(validator, entity)
        if not violations:
            screened.append(entity)
        row: dict[str, Any] = {
            "label": _shown(entity, label_field),
            "claims": tuple(getattr(entity, "claims", ())),
            "context": entity.get("context") or "",
        }
        screened.rejections += (
            Rejection(rule=rule, reason=reason, field=field, value=_shown(entity, field), **row)
            for field, rule, reason in violations
        )
    return screened


def _violations(validator: Any, entity: Mapping[str, Any]) -> list[tuple[str, str, str]]:
    name = type(validator).__name__
    unexplained = [("", name, f"{name} refused the row.")]
    result = validator.validate(entity) if hasattr(validator, "validate") else validator.is_valid(entity)
    if getattr(result, "is_valid", result):
        return []
    violations = getattr(result, "violations", ())
    return [(each.field or "", each.rule, each.message) for each in violations] or unexplained


def _shown(entity: Mapping[str, Any], field: str | None) -> str:
    value = entity.get(f"{field}_text") or entity.get(field or "")
    return "" if value is None else str(value)
