"""The kinds of value that the built-in processors' kwargs take."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, arbitrary_types_allowed=True)


def also(*spellings: str, **options: Any) -> Any:
    """A kwarg with several spellings, its own first."""
    return Field(validation_alias=AliasChoices(*spellings), **options)


def _name(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, str | Integral | float):
        raise ValueError(f"{value!r} is not a column's name. Give one, in quotes if it is a word like 'no'")
    return value


def _names(value: Any) -> list[Any]:
    several = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    if not (names := [_name(name) for name in (value if several else [value])]):
        raise ValueError("name at least one column")
    return names


def _names_or_none(value: Any) -> list[Any]:
    return [] if isinstance(value, list | tuple) and not value else _names(value)


def _no_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"give a number, not {value}")
    return value


Name = Annotated[Any, BeforeValidator(_name)]
Names = Annotated[list[Any], BeforeValidator(_names)]
NamesOrNone = Annotated[list[Any], BeforeValidator(_names_or_none)]
Whole = Annotated[int, BeforeValidator(_no_truth_value)]
Count = Annotated[Whole, Field(ge=1)]
