"""A Pydantic model as slots to fill, and as the judge of each finished row."""

from __future__ import annotations

import enum
import re
import types
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from sciwidgets.errors import FieldError, UnitError
from sciwidgets.extraction.fields import Field
from sciwidgets.extraction.model.replies import shown
from sciwidgets.extraction.model.rows import Row
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.extraction.vocabulary import word_set
from sciwidgets.quantities import check_unit
from sciwidgets.records import Entity, Rejection

_UNIT_IN_DESCRIPTION = re.compile(r"(?:\bin |[(\[])([^()\[\],;]+?)[)\].]*\Z")
# Names are written in lower case, where `distance_mpc` would be in milliparsecs.
_CAPITALS = {
    unit.lower(): unit
    for unit in word_set("Mpc Gpc Myr Gyr Msun Rsun eV keV MeV GeV Pa kPa MPa GPa Hz kHz MHz GHz K V kJ mAh")
}
_BOUNDS = ("lo", "hi", "text")


class Schema:
    def __init__(self, model: Any) -> None:
        if not (isinstance(model, type) and issubclass(model, BaseModel) and model.model_fields):
            raise FieldError(f"The schema must be a Pydantic model class with fields, not {model!r}.")
        self._model = model
        self.slots = tuple(_slots(model, "", (model,)))
        self.description = model.model_json_schema()
        self._names = {slot.name for slot in self.slots}
        self.columns = list(
            dict.fromkeys([*(name for slot in self.slots for name in _columns(slot)), "context"])
        )

    def entity(self, row: Row) -> Entity | list[Rejection]:
        """The row as the model class makes it, or each rule that it breaks."""
        values: dict[str, Any] = dict(row.choices)
        cells: dict[str, Any] = dict.fromkeys(self.columns) | {"context": row.context}
        for slot in (slot for slot in self.slots if not slot.choices):
            claims = [claim for claim in row.claims if claim.field == slot.name]
            if claims and slot.many:
                values[slot.name] = [_exact(claim.value) for claim in claims]
            elif claims:
                values[slot.name] = _exact(claims[0].value)
                cells |= {
                    f"{slot.name}_{part}": getattr(claims[0], part) for part in _BOUNDS if slot.is_quantity
                }
        try:
            made = self._model.model_validate(_nested(self._model, values, ""), by_alias=False, by_name=True)
        except ValidationError as error:
            return [self._rejection(problem, values, row) for problem in error.errors()]
        dumped = made.model_dump(mode="json", by_alias=False)
        return Entity(cells | {name: _dotted(dumped, name) for name in self._names}, row.claims)

    def _rejection(self, problem: Mapping[str, Any], values: Mapping[str, Any], row: Row) -> Rejection:
        path = [str(step) for step in problem["loc"]]
        # A union or a list adds steps of its own after the field's.
        prefixes = (".".join(path[:length]) for length in range(len(path), 0, -1))
        field = next((prefix for prefix in prefixes if prefix in self._names), ".".join(path))
        value = shown(values[field]) if values.get(field) is not None else ""
        return Rejection(
            rule=problem["type"],
            reason=problem["msg"],
            field=field,
            value=value,
            label=row.label,
            claims=tuple(row.claims),
            context=row.context,
        )


def _slots(model: type[BaseModel], prefix: str, parents: Sequence[type]) -> Iterator[Slot]:
    for name, info in model.model_fields.items():
        kinds = _kinds(info.annotation)
        many = len(kinds) == 1 and get_origin(kinds[0]) in (list, set, frozenset, tuple)
        if many:
            kinds = [kind for each in get_args(kinds[0]) if each is not ... for kind in _kinds(each)]
        nested = _model_of(kinds)
        if nested and not many and nested not in parents:
            yield from _slots(nested, f"{prefix}{name}.", (*parents, nested))
        elif any(_model_of([kind]) or (get_origin(kind) or kind) in (dict, list) for kind in kinds):
            raise FieldError(
                f"The schema's field {prefix + name!r} does not fit in one row. Pass the model of a single "
                "item, and leave out dicts, lists of models and models that contain themselves."
            )
        else:
            yield _slot(prefix + name, info, kinds, many)


def _slot(name: str, info: FieldInfo, kinds: Sequence[Any], many: bool) -> Slot:
    description = info.description or ""
    aliases = (info.alias,) if info.alias and info.alias != name else ()
    options = [_choices(kind) for kind in kinds]
    if options and all(options):
        choices = tuple(choice for each in options for choice in each)
        return Slot(Field(name, aliases), description, choices=choices, many=many)
    if not kinds or not all(kind in (int, float, Decimal) for kind in kinds):
        return Slot(Field(name, aliases), description, many=many)
    unit = info.json_schema_extra.get("unit") if isinstance(info.json_schema_extra, dict) else None
    # A short ending may be no unit at all (`radius_a`, `t_min`): it converts, but rejects nothing.
    hint = _hinted_unit(name, description) if unit is None else ""
    if len(hint) > 2 and hint != "min":
        unit = hint
    if unit is None:
        return Slot(Field(name, aliases, ""), description, any_unit=True, hinted_unit=hint, many=many)
    try:
        check_unit(str(unit))
    except UnitError as error:
        raise FieldError(f"In the schema's field {name!r}: {error}") from None
    return Slot(Field(name, aliases, str(unit)), description, many=many)


def _hinted_unit(name: str, description: str) -> str:
    """`radius_kpc`, or a description that ends "in kpc"."""
    described = _UNIT_IN_DESCRIPTION.search(description)
    suffixes = [name[at + 1 :].replace("_per_", "/") for at, sign in enumerate(name) if sign == "_"]
    for unit in [*([described[1]] if described else []), *suffixes]:
        spelling = _CAPITALS.get(unit, unit)
        with suppress(UnitError):
            check_unit(spelling)
            return spelling
    return ""


def _kinds(annotation: Any) -> list[Any]:
    """The types that an annotation allows, other than None."""
    origin = get_origin(annotation)
    if origin is Annotated:
        return _kinds(get_args(annotation)[0])
    if origin in (Union, types.UnionType):
        return [kind for option in get_args(annotation) for kind in _kinds(option)]
    return [] if annotation is type(None) else [annotation]


def _model_of(kinds: Sequence[Any]) -> type[BaseModel] | None:
    kind = kinds[0] if len(kinds) == 1 else None
    return kind if isinstance(kind, type) and not get_origin(kind) and issubclass(kind, BaseModel) else None


def _choices(kind: Any) -> tuple[Any, ...]:
    if get_origin(kind) is Literal:
        return tuple(getattr(each, "value", each) for each in get_args(kind) if each is not None)
    if isinstance(kind, enum.EnumMeta):
        members: list[enum.Enum] = list(kind)
        return tuple(member.value for member in members)
    return (True, False) if kind is bool else ()


def _columns(slot: Slot) -> tuple[str, ...]:
    return (slot.name,) if slot.many else slot.field.columns


def _exact(value: float | str | None) -> float | str | None:
    """A whole number as an int, which strict ints and floats both accept."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def _nested(model: type[BaseModel], values: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    """Dotted values as the model's input. What is missing takes its default, or else is None or empty."""
    given: dict[str, Any] = {}
    for name, info in model.model_fields.items():
        path, inner = prefix + name, _model_of(_kinds(info.annotation))
        if inner and any(key.startswith(f"{path}.") for key in values):
            given[name] = _nested(inner, values, f"{path}.")
        elif path in values:
            given[name] = values[path]
        elif info.is_required() and type(None) in get_args(info.annotation):
            given[name] = None
        elif info.is_required() and get_origin(info.annotation) is list:
            given[name] = []
    return given


def _dotted(dumped: Any, name: str) -> Any:
    for step in name.split("."):
        dumped = dumped.get(step) if isinstance(dumped, dict) else None
    return dumped
