"""Conversion between units. Units that differ only in their prefixes are converted without loading pint."""

from __future__ import annotations

import math
import threading
from collections import Counter
from functools import cache, lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from sciwidgets.errors import UnitError
from sciwidgets.quantities.arithmetic import add, antilog, tidy, transform
from sciwidgets.quantities.measurement import Measurement
from sciwidgets.quantities.units import MAX_UNIT_LENGTH, Unit, check_unit, parse_unit
from sciwidgets.quantities.vocabulary import COUNTS, DIMENSIONS, PINT_DEFINITIONS, SHARE, TEMPERATURES

# pint's registry fills its caches as it goes, and is not safe to share between threads.
_PINT_LOCK = threading.Lock()
# pint multiplies its way down to base units, which can cost the last digit.
_PINT_DIGITS = 14
_RATIO_OF = {"mass": "gram", "volume": "liter", "amount": "mole"}


class _Conversion(NamedTuple):
    factor: float
    offset: float = 0.0
    digits: int = 15
    from_log: bool = False
    to_log: bool = False

    def apply(self, number: float) -> float:
        if self.from_log and self.to_log:
            return add(number, math.log10(self.factor))
        number = tidy((antilog(number) if self.from_log else number) * self.factor, self.digits)
        number = add(number, self.offset, self.digits - 1) if self.offset else number
        return tidy(math.log10(number)) if self.to_log else number


def convert(measurement: Measurement, unit: str) -> Measurement:
    """The same measurement in another unit, or a `UnitError` that names both."""
    conversion = _conversion(measurement.unit or "", unit)
    if conversion is None:
        source = repr(measurement.unit[:MAX_UNIT_LENGTH]) if measurement.unit else "a number with no unit"
        message = f"Cannot convert {source} to {repr(unit[:MAX_UNIT_LENGTH]) if unit else 'a plain number'}."
        try:
            check_unit(unit)
            check_unit(measurement.unit or "")
        except UnitError as error:
            message += f" {error}"
        raise UnitError(message)
    if conversion.factor == 1 and not conversion.offset and conversion.from_log == conversion.to_log:
        return replace(measurement, unit=unit)
    return transform(measurement, conversion.apply, unit)


def compatible(unit_a: str | None, unit_b: str | None) -> bool:
    """Whether one converts to the other. Angles, percentages and plain numbers are three different things."""
    return _conversion(unit_a or "", unit_b or "") is not None


def prefix_factor(source: Unit, target: Unit) -> float | None:
    """The factor between units that are made of the same bases, such as nm and μm; otherwise None."""
    if source.terms != target.terms or len({source.basis, target.basis} - {None}) > 1:
        return None
    return tidy(source.scale / target.scale)


@lru_cache(maxsize=4096)
def _conversion(source_text: str, target_text: str) -> _Conversion | None:
    source, target = parse_unit(source_text), parse_unit(target_text)
    if source is None or target is None or source.unknown or target.unknown:
        return None
    if len({source.basis, target.basis} - {None}) > 1:
        return None
    if not (source.terms and target.terms):
        counted = all(not unit.log and (not unit.terms or unit.base in COUNTS) for unit in (source, target))
        return _Conversion(tidy(source.scale / target.scale)) if counted else None
    if len({DIMENSIONS.get(unit.base or "") for unit in (source, target)} - {None}) > 1:
        return None
    if (factor := prefix_factor(source, target)) is not None:
        conversion: _Conversion | None = _Conversion(factor)
    else:
        with _PINT_LOCK:
            conversion = _through_pint(source, target)
    if conversion is None or not 0 < conversion.factor < math.inf or (conversion.offset and source.log):
        return None
    return conversion._replace(from_log=source.log, to_log=target.log)


def _through_pint(source: Unit, target: Unit) -> _Conversion | None:
    kinds, goal_kinds = _own_kinds(source), _own_kinds(target)
    # "cells/L" is "1/L" and "beats/min" is bpm, but cells are not colonies.
    counted = [base for base, power in (*kinds.items(), *goal_kinds.items()) if base in COUNTS and power > 0]
    if len(counted) == 1:
        del kinds[counted[0]], goal_kinds[counted[0]]
    # A surface brightness is a logarithm, so it does not scale with the area.
    if kinds != goal_kinds or "#magnitude" in kinds:
        return None
    origin, goal = _pint_unit(source), _pint_unit(target)
    if origin.dimensionality != goal.dimensionality or not _same_ratio(source, target):
        return None
    quantity = _registry().Quantity
    offset = 0.0
    if {source.base, target.base} <= TEMPERATURES and not (source.difference or target.difference):
        offset = quantity(0.0, source.base).m_as(target.base) / target.scale
    try:
        factor = quantity(source.scale / target.scale, origin).m_as(goal)
    except OverflowError:
        return None
    return _Conversion(factor, offset, _PINT_DIGITS)


def _own_kinds(unit: Unit) -> Counter[str]:
    kinds: Counter[str] = Counter()
    for base, power in unit.terms:
        if base.startswith("#") and base != SHARE:
            kinds[base] += int(2 * power)
    return kinds


def _pint_unit(unit: Unit) -> Any:
    """The physical part of a unit, with temperatures as differences."""
    registry = _registry()
    product = registry.dimensionless
    for base, power in unit.terms:
        if not base.startswith("#"):
            product *= registry.Unit(f"delta_{base}" if base.startswith("degree_") else base) ** power
    return product


def _same_ratio(first: Unit, second: Unit) -> bool:
    """Dimensions cancel in mg/kg, mL/L and %, yet these measure different things."""
    first_is_share, second_is_share = (any(base == SHARE for base, _ in u.terms) for u in (first, second))
    if first_is_share == second_is_share:
        return _cancelled(first) == _cancelled(second)
    share, ratio = (first, second) if first_is_share else (second, first)
    if share.basis in _RATIO_OF:
        return _cancelled(ratio) == {_registry().Unit(_RATIO_OF[share.basis]).dimensionality}
    # By custom ppm is mg/kg and % is g/100 g, but a dose of 50 mg/kg is no percentage of anything.
    is_customary = share.scale < 1e-5 or math.isclose(share.scale, ratio.scale)
    return is_customary and _cancelled(ratio) == {_registry().Unit("gram").dimensionality}


def _cancelled(unit: Unit) -> set[Any]:
    """The dimensions that stand both above and below the line."""
    above: set[Any] = set()
    below: set[Any] = set()
    for base, power in unit.terms:
        if not base.startswith("#"):
            (above if power > 0 else below).add(_pint_unit(Unit(((base, abs(power)),))).dimensionality)
    return above & below


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(cache_folder=None)
    for definition in PINT_DEFINITIONS:
        registry.define(definition)
    return registry
