"""How tables name the columns that belong to a quantity: its bounds, errors, text and unit."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import pandas as pd

from sciwidgets import quantities
from sciwidgets.processors.cells import holds_numbers

MEAN_ROLES = ("_n", "_scale", "_outliers")
# In the order in which they are used, if a row has several.
ERROR_ROLES = ("_err", "_se", "_sd")
# Such a column is kept with its value, but its meaning is unclear: x_lower may be a bound or an error.
UNCLEAR = "_unclear"

_OWN_ROLES = ("_lo", "_hi", "_text", *MEAN_ROLES)
_ERROR = r"(?:err(?:or)?s?|unc(?:ert|ertainty|ertainties)?)"
_LOW, _HIGH = r"(?:lo|low|lower|minus|neg)", r"(?:hi|high|upper|plus|pos|\+)"
_KIND = r"(?:stat|sys|syst|rel|pct|percent)"
# The words that make a column a part, and where they may stand: after the name, before it, or alone.
_MARKERS = [
    (re.compile(pattern, re.IGNORECASE), part, places.split())
    for pattern, part, places in (
        (rf"{_ERROR}|±", "_err", "after before alone"),
        (r"(?-i:se|SE)|sem|(?:std|standard) ?err(?:or)?", "_se", "after alone"),
        (r"sd|st(?:d|d? ?dev)|standard deviation", "_sd", "after alone"),
        (rf"{_ERROR} {_LOW}|{_LOW} {_ERROR}|err2", "_em", "after before alone"),
        (rf"{_ERROR} {_HIGH}|{_HIGH} {_ERROR}|err1", "_ep", "after before alone"),
        (r"sigma", "_err", "after"),
        (r"em|minus", "_em", "after"),
        (r"ep|plus", "_ep", "after"),
        (r"units?", "_unit", "after alone"),
        (rf"{_ERROR} {_KIND}|{_KIND} {_ERROR}", UNCLEAR, "after alone"),
        (rf"lo|hi|lower|upper|ci(?:95)?(?: {_LOW}| {_HIGH})?|{_LOW} ci|{_HIGH} ci", UNCLEAR, "after alone"),
    )
]
_VALUE_WORDS = ("mean", "avg", "average", "median", "value")
_JOINED_ERROR = re.compile(r"(?<=[a-z])(?<!std)(?=[Ee]rr(?:or)?[12]?$)")
_BRACKETS = re.compile(r"\s*[(\[][^(\[]*[)\]]$")

Words = tuple[str, ...]


class _Reading(NamedTuple):
    stem: Words
    role: str
    may_stand_alone: bool


def role(column: Any, name: Any) -> str:
    """What one of a field's columns holds, as its usual suffix: "" for the value, "_lo", "_err" and so on."""
    suffix = str(column).removeprefix(str(name))
    if not suffix or suffix in _OWN_ROLES:
        return suffix
    if column in (f"e_{name}", f"E_{name}"):
        return "_err" if column[0] == "e" else "_ep"
    return next((each.role for each in _readings(str(column)) if _fits(each, name)), UNCLEAR)


def without_brackets(name: Any) -> str:
    return _BRACKETS.sub("", str(name))


def owners(frame: pd.DataFrame, names: list[Any], own_fields: Collection[Any]) -> dict[Any, Any]:
    """For each of the columns `names` that is a part, the column that holds its value."""
    present, found = set(names), {}
    values: dict[Words, list[Any]] = {}
    # A value's name is shorter than those of its parts, but for its unit.
    for name in sorted(names, key=lambda name: len(without_brackets(name))):
        if name in found:
            continue
        if name not in own_fields and (owner := _named_owner(name, values)) is not None:
            found[name] = owner
            continue
        for words in {_words(str(name)), _words(without_brackets(name))}:
            values.setdefault(_folded(words), []).append(name)
        parts = [
            f"{name}{each}" for each in (_OWN_ROLES if f"{name}_outliers" in present else _OWN_ROLES[:3])
        ]
        # VizieR has E_x for the upper error, beside e_x for the lower. Alone, E_g is an energy.
        parts += [f"e_{name}", f"E_{name}"] if f"e_{name}" in present else []
        found |= {part: name for part in parts if part in present and part not in own_fields}
    for left, name in pairwise(names):
        if (
            name not in found
            and name not in own_fields
            and _readings(str(name))
            and name not in found.values()
        ):
            owner = found.get(left, left)
            part = role(name, owner) if any(_fits(each, owner) for each in _readings(str(name))) else None
            if part == "_unit" or (part and holds_numbers(frame[name]) and holds_numbers(frame[owner])):
                found[name] = owner
    return found


def _named_owner(name: Any, values: dict[Words, list[Any]]) -> Any:
    for stem, _, _ in _readings(str(name)):
        if stem and (named := values.get(_folded(stem))):
            # A table may have both m and M.
            return next((each for each in named if _words(str(each))[: len(stem)] == stem), named[0])
    return None


def _fits(reading: _Reading, name: Any) -> bool:
    """Whether it could be a part of `name`: radius_err of radius_kpc, or "SD (g)" of "Mass (g)"."""
    stem, words = _folded(reading.stem), _words(str(name))
    bare = len(_words(without_brackets(name)))
    if stem in ((), _folded(words[bare:])):
        return reading.may_stand_alone
    rest = " ".join(words[len(stem) : bare])
    return stem == _folded(words[: len(stem)]) and (
        not rest or rest.casefold() in _VALUE_WORDS or quantities.compatible(rest, rest)
    )


@lru_cache(maxsize=4096)
def _readings(column: str) -> list[_Reading]:
    """Each way to take marker words out of a column's name, the longest first."""
    words, found = _words(_JOINED_ERROR.sub(" ", column)), []
    for size in (2, 1):
        for start in range(len(words) - size + 1):
            marker, stem = " ".join(words[start : start + size]), words[:start] + words[start + size :]
            for pattern, part, places in _MARKERS:
                alone = start == 0 and "alone" in places and len(_words(without_brackets(column))) == size
                if (alone or ("after" if start else "before") in places) and pattern.fullmatch(marker):
                    found.append(_Reading(stem, part, alone))
    return found


@lru_cache(maxsize=4096)
def _words(name: str) -> Words:
    return tuple(re.findall(r"[^\W_]+|[%±*+]", name))


def _folded(words: Words) -> Words:
    return tuple(map(str.casefold, words))
