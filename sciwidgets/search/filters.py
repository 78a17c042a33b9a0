"""A filter's value, as a test in SQL."""

from __future__ import annotations

import datetime
import json
import math
import re
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from sciwidgets.errors import ConfigError
from sciwidgets.search.tables import LISTED, storable

_NUMBER = r"[-+]?\d{1,18}(?:\.\d+)?(?:e[-+]?\d{1,2})?"
_DATE = r"\d{4}-\d\d-\d\d"
_BOUND = f"{_DATE}|{_NUMBER}"
_RANGE = re.compile(rf"({_BOUND})? *\.\. *({_BOUND})?|(\d{{4}}) *[-–] *(\d{{4}})")
_LIMIT = re.compile(rf"([<>]=?) *({_BOUND})")
_OPERATORS = {
    "min": ">=",
    "gte": ">=",
    "from": ">=",
    "gt": ">",
    "max": "<=",
    "lte": "<=",
    "to": "<=",
    "lt": "<",
}
_OPERATORS |= {operator: operator for operator in (">=", ">", "<=", "<")}


def condition(name: str, wanted: Any) -> tuple[str, list[Any]]:
    """A test of the column `value`, and its parameters."""
    if (bounds := _bounds(name, wanted)) is not None:
        return _within(name, {operator: bound for operator, bound in bounds.items() if bound is not None})
    several = isinstance(wanted, Iterable) and not isinstance(wanted, str | bytes)
    choices = [_scalar(name, value) for value in (wanted if several else [wanted])]
    if spans := [value for value in choices if _bounds(name, value) is not None]:
        raise ConfigError(
            f"A list of values for {name} cannot hold {spans[0]!r}. Give one range: 2018..2020."
        )
    # "2020", as typed on a command line, stands for the number too.
    choices += [_bound(name, value) for value in choices if isinstance(value, str) and _is_bound(value)]
    choices += [
        value.lower() == "true"
        for value in choices
        if str(value).lower() in ("true", "false") and isinstance(value, str)
    ]
    return f"value IN {LISTED}", [json.dumps(choices)]


def _bounds(name: str, wanted: Any) -> dict[str, Any] | None:
    match wanted:
        case tuple((low, high)) if all(not isinstance(end, str) or _is_bound(end) for end in wanted):
            return {">=": low, "<=": high}
        case slice():
            return {">=": wanted.start, "<=": wanted.stop}
        case range(step=1):
            return {">=": wanted.start, "<": wanted.stop}
        case Mapping() if wanted.keys() <= _OPERATORS.keys():
            return {_OPERATORS[key]: bound for key, bound in wanted.items()}
        case Mapping():
            raise ConfigError(f"A range for {name} takes min and max, not {list(wanted)}.")
        case str() if span := _RANGE.fullmatch(wanted.strip()):
            return {">=": span[1] or span[3], "<=": span[2] or span[4]}
        case str() if limit := _LIMIT.fullmatch(wanted.strip()):
            return {limit[1]: limit[2]}
    return None


def _within(name: str, bounds: dict[str, Any]) -> tuple[str, list[Any]]:
    ends = {operator: _bound(name, bound) for operator, bound in bounds.items()}
    kinds = {isinstance(end, str) for end in ends.values()}
    if len(kinds) > 1 or (">=" in ends and "<=" in ends and ends[">="] > ends["<="]):
        raise ConfigError(f"The range for {name} must go from low to high, not {tuple(ends.values())}.")
    # SQLite ranks all text above all numbers, so "unknown" would pass an open range.
    if True in kinds:
        kind, value = "value GLOB '[0-9][0-9][0-9][0-9]-*'", "substr(value, 1, 10)"
    else:
        kind, value = ("typeof(value) != 'text'" if kinds else "1"), "value"
    return " AND ".join([kind, *(f"{value} {operator} ?" for operator in ends)]), list(ends.values())


def _is_bound(text: str) -> bool:
    return bool(re.fullmatch(_BOUND, text))


def _bound(name: str, value: Any) -> Any:
    value = _scalar(name, value)
    if isinstance(value, str) and not _is_bound(value):
        raise ConfigError(f"A range for {name} needs numbers or dates such as 2020-01-31, not {value!r}.")
    return value if isinstance(value, str) and re.fullmatch(_DATE, value) else float(value)


def _scalar(name: str, value: Any) -> Any:
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, str):
        return storable(value).strip()
    if isinstance(value, Real) and not math.isnan(value):
        return value if -1e18 < float(value) < 1e18 else max(-1e308, min(float(value), 1e308))
    raise ConfigError(
        f"Cannot filter {name} by {value!r}. Give a value, a list of values or a range such as (2018, 2020)."
    )
