"""Checks of numeric settings."""

from __future__ import annotations

import math
from numbers import Integral, Real

from sciwidgets.errors import ConfigError


def check_count(name: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ConfigError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def check_amount(name: str, value: object, *, zero: bool = False) -> None:
    amount = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not (0 < amount < math.inf or (zero and amount == 0)):
        raise ConfigError(f"{name} must be a number{', 0 or more' if zero else ' above 0'}, not {value!r}.")
