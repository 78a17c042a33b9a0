"""Rules that one entity must pass."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeGuard

from sciwidgets.errors import ConfigError, QuantityError


@dataclass(frozen=True)
class Violation:
    """One broken rule. `field` is empty when the rule is about the whole entity."""

    field: str
    rule: str
    message: str


@dataclass(frozen=True)
class ValidationResult:
    violations: tuple[Violation, ...] = ()

    @property
    def is_valid(self) -> bool:
        return not self.violations

    def __bool__(self) -> bool:
        return self.is_valid


class RecordValidator:
    """Base of validators. Write `is_valid`, or `validate` to name the field and the reason."""

    @property
    def checked_fields(self) -> tuple[str, ...]:
        """The fields that the rule reads, so that a misspelt one can be refused."""
        return ()

    def is_valid(self, entity: Mapping[str, Any]) -> bool:
        if type(self).validate is RecordValidator.validate:
            raise ConfigError(f"{type(self).__name__} needs an is_valid(entity) method.")
        return self.validate(entity).is_valid

    def validate(self, entity: Mapping[str, Any]) -> ValidationResult:
        return _verdict(self, entity)


class NumericRangeValidator(RecordValidator):
    """Each field must lie within its (low, high), ends included. None leaves an end open.

    An empty field passes. A limit or range fails only if all of it lies outside.
    """

    def __init__(self, ranges: Mapping[str, tuple[float | None, float | None]]) -> None:
        if not isinstance(ranges, Mapping):
            raise ConfigError('Give the ranges as a dict, such as {"radius": (0, 50)}.')
        self.ranges = {field: checked_bounds(field, bounds) for field, bounds in ranges.items()}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.ranges!r})"

    @property
    def checked_fields(self) -> tuple[str, ...]:
        return tuple(self.ranges)

    def validate(self, entity: Mapping[str, Any]) -> ValidationResult:
        return ValidationResult(tuple(self._violations(entity)))

    def _violations(self, entity: Mapping[str, Any]) -> Iterator[Violation]:
        for field, (low, high) in self.ranges.items():
            try:
                least, most = _span(entity, field)
            except QuantityError:
                yield Violation(field, "number", f"{field} is {entity.get(field)!r}, which is not a number")
                continue
            if most < low or least > high:
                shown = f"{least:g}" if least == most else f"{least:g} to {most:g}"
                yield Violation(field, "range", f"{field} is {shown}, outside {low:g} to {high:g}")


class KeywordExclusionValidator(RecordValidator):
    """The field must hold none of the keywords, as whole words in any case."""

    def __init__(self, field: str, keywords: Iterable[str]) -> None:
        self.field = field
        self.keywords = sorted([keywords] if isinstance(keywords, str) else keywords)
        if not all(_words(keyword).strip() for keyword in self.keywords):
            raise ConfigError(f"A keyword for {field!r} has no letter or digit. Remove it.")
        self._phrases = {_words(keyword): keyword for keyword in self.keywords}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.field!r}, {self.keywords!r})"

    @property
    def checked_fields(self) -> tuple[str, ...]:
        return (self.field,)

    def validate(self, entity: Mapping[str, Any]) -> ValidationResult:
        value = entity.get(self.field)
        words = "" if value is None else _words(str(value))
        return ValidationResult(
            tuple(
                Violation(self.field, "keyword", f"{self.field} holds the excluded word {keyword!r}")
                for phrase, keyword in self._phrases.items()
                if phrase in words
            )
        )


class CompositeValidator(RecordValidator):
    """Runs every validator and reports all their violations."""

    def __init__(self, validators: Iterable[RecordValidator]) -> None:
        self.validators = list(validators)
        for validator in self.validators:
            if isinstance(validator, type) or not hasattr(validator, "is_valid"):
                raise ConfigError(f"{validator!r} is not a validator. Pass an object with is_valid(entity).")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.validators!r})"

    @property
    def checked_fields(self) -> tuple[str, ...]:
        return tuple(field for each in self.validators for field in getattr(each, "checked_fields", ()))

    def validate(self, entity: Mapping[str, Any]) -> ValidationResult:
        results = (
            each.validate(entity) if hasattr(each, "validate") else _verdict(each, entity)
            for each in self.validators
        )
        return ValidationResult(tuple(violation for result in results for violation in result.violations))


def _verdict(validator: RecordValidator, entity: Mapping[str, Any]) -> ValidationResult:
    """The result of a validator that says only yes or no."""
    if validator.is_valid(entity):
        return ValidationResult()
    rule = type(validator).__name__
    return ValidationResult((Violation("", rule, f"{rule} refused the entity"),))


def checked_bounds(field: str, bounds: Any) -> tuple[float, float]:
    try:
        low, high = bounds
        low, high = -math.inf if low is None else float(low), math.inf if high is None else float(high)
    except TypeError, ValueError:
        low = high = math.nan
    if not low <= high:
        raise ConfigError(f"The range of {field!r} must be (low, high), not {bounds!r}.")
    return low, high


def _span(entity: Mapping[str, Any], field: str) -> tuple[float, float]:
    """The least and the most that the field can be."""
    value, lo, hi = entity.get(field), entity.get(f"{field}_lo"), entity.get(f"{field}_hi")
    if value is not None and not isinstance(value, Real):
        # Text is rare here, and the parser is slow to load.
        from sciwidgets.quantities import parse_quantity

        measured = parse_quantity(str(value))
        value, lo, hi = (measured.value, measured.lo, measured.hi) if measured else (None, None, None)
    if _is_given(value):
        if isinstance(value, bool) or math.isinf(value):
            raise QuantityError(str(value))
        return value, value
    return lo if _is_given(lo) else -math.inf, hi if _is_given(hi) else math.inf


def _is_given(value: Any) -> TypeGuard[float]:
    return isinstance(value, Real) and not math.isnan(value)


def _words(text: str) -> str:
    """Words and numbers between spaces, so that "mock" is found in "Mock_12" and not in "hammock"."""
    return " " + " ".join(re.findall(r"[^\W\d_]+|\d+", text.casefold())) + " "
