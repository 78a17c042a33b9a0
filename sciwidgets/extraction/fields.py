"""The field list: `name, radius|R_e[kpc], count[]`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from sciwidgets.errors import FieldError, UnitError
from sciwidgets.quantities import check_unit

MAX_FIELD_LENGTH = 1000

# A comma within brackets, as in "T_{eff,A}", parts no fields.
_SEPARATOR = re.compile(r"[,;\n](?![^\[\]]{0,200}\])(?![^{}]{0,200}\})(?![^()]{0,200}\))")
# Brackets at the start of a word are part of it: "[Fe/H][dex]", "calcium|[Ca2+][mM]".
_WORD = r"(?:\s*\[[^\[\]|]+\](?=\s*[\[|]))?[^\[\]|]*+"
_FIELD = re.compile(rf"(?P<words>{_WORD}(?:\|{_WORD})*)(?:\[(?P<unit>[^\[\]]*)\])?")
_UNIT_IN_PARENTHESES = re.compile(r"(?P<name>.+?)\s*\((?P<unit>[^()]+)\)")
_EXAMPLE = 'Write fields like "name, radius|R_e[kpc], count[]".'
_RESERVED = ("record_id", "context")


class Field(Struct, frozen=True):
    """A column to fill. `unit` is None for text and "" for a plain number."""

    name: str
    aliases: tuple[str, ...] = ()
    unit: str | None = None

    @property
    def words(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    @property
    def is_text(self) -> bool:
        return self.unit is None

    @property
    def columns(self) -> tuple[str, ...]:
        name = self.name
        return (name,) if self.is_text else (name, f"{name}_lo", f"{name}_hi", f"{name}_text")


def parse_fields(spec: str | Iterable[str | Field]) -> tuple[Field, ...]:
    """Read a field list, or raise a `FieldError` that says what to change."""
    if not isinstance(spec, Iterable) or isinstance(spec, dict):
        raise FieldError(f"The fields must be text or a list, not {type(spec).__name__}. {_EXAMPLE}")
    parts = (
        _SEPARATOR.split(re.sub(r",\s*\n", ",", spec).strip(" \t\r\n,;")) if isinstance(spec, str) else spec
    )
    fields = tuple(part if isinstance(part, Field) else _parse_field(str(part).strip()) for part in parts)
    if not fields:
        raise FieldError(f"The field list is empty. {_EXAMPLE}")
    names = Counter([*_RESERVED, *(column for field in fields for column in field.columns)])
    if twice := [name for name, count in names.items() if count > 1]:
        raise FieldError(f"The table would have two columns named {twice[0]!r}. Rename that field.")
    return fields


def label_field(fields: Sequence[Field]) -> Field | None:
    """The field that names the object: the first text field."""
    return next((field for field in fields if field.is_text), None)


def table_columns(fields: Sequence[Field]) -> list[str]:
    """The keys of each entity, in order."""
    return [*(column for field in fields for column in field.columns), "context"]


def _parse_field(part: str) -> Field:
    if not part:
        raise FieldError(f"The field list has an empty field. {_EXAMPLE}")
    if len(part) > MAX_FIELD_LENGTH:
        raise FieldError(f"The field {part[:40]!r}… is longer than {MAX_FIELD_LENGTH} characters. {_EXAMPLE}")
    match = _FIELD.fullmatch(part)
    if not match:
        raise FieldError(
            f"Cannot read the field {part!r}: it needs one [unit] at its end, then a comma. {_EXAMPLE}"
        )
    name, *aliases = (word.strip() for word in match["words"].split("|"))
    if not name or not all(aliases):
        raise FieldError(f"The field {part!r} has an empty name. {_EXAMPLE}")
    if match["unit"] is None:
        _refuse_unit_in_parentheses(match["words"].strip())
        return Field(name, tuple(aliases))
    unit = match["unit"].strip()
    try:
        if unit:
            check_unit(unit)
    except UnitError as error:
        raise FieldError(f"In the field {part!r}: {error}") from None
    return Field(name, tuple(aliases), unit)


def _refuse_unit_in_parentheses(words: str) -> None:
    """`radius (kpc)` would otherwise become a text column, with no conversion and no error bounds."""
    if match := _UNIT_IN_PARENTHESES.fullmatch(words):
        try:
            check_unit(match["unit"])
        except UnitError:
            return
        raise FieldError(f"A unit goes in square brackets: write {match['name']}[{match['unit']}].")
