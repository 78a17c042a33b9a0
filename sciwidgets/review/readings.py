"""A value's numbers: read from what a person typed, compared, and written out again."""

from __future__ import annotations

import math
from decimal import Decimal
from numbers import Real
from typing import Any

from msgspec.structs import replace

from sciwidgets.errors import ConfigError, QuantityError
from sciwidgets.extraction.fields import Field
from sciwidgets.quantities import Measurement, compatible, convert, parse_quantity, printed_step
from sciwidgets.records import Claim, Place

NOWHERE = Place(0, 0)
# In `extractor`, for a value that a person gave.
BY_REVIEW = "review"

_FEWEST_DIGITS = 3
# A number is exact if this many digits give it to within this share. An error is noisier.
_EXACT_VALUE, _EXACT_ERROR = (9, 1e-13), (4, 1e-6)
_PLAIN_RANGE = (1e-3, 1e5)


def bare_claim(field: str, text: str, label: str) -> Claim:
    """Text that has no place in the paper."""
    return Claim(field=field, text=text, value=text, label=label, evidence="", place=NOWHERE)


def typed_claim(field: Field, typed: Any, claim: Claim) -> Claim:
    """`claim` with the value that was typed. A bare number is in the column's unit."""
    if not isinstance(typed, str | Real):
        raise ConfigError(f"Give the {field.name} as text or a number, not {typed!r}.")
    text = str(typed).strip()
    # A schema's number may have no unit of its own, and then keeps the paper's.
    unit = field.unit or claim.unit
    found = None if field.is_text or not text else parse_quantity(text, unit)
    if not text or (found is None and not field.is_text):
        raise QuantityError(f"{text!r} is no value. To leave the cell empty, reject it.")
    claim = replace(claim, text=text, value=text, linked=True, extractor=BY_REVIEW)
    return replace(claim, value=found.value, lo=found.lo, hi=found.hi, unit=unit) if found else claim


def in_field(claim: Claim, field: Field) -> Claim | None:
    """The claim in the unit that its field has now, or None if the field has become another kind."""
    if field.is_text or isinstance(claim.value, str):
        return claim if field.is_text and isinstance(claim.value, str) else None
    if claim.unit == field.unit:
        return claim
    if not compatible(claim.unit, field.unit):
        return None
    found = convert(
        Measurement(value=claim.value, lo=claim.lo, hi=claim.hi, unit=claim.unit), field.unit or ""
    )
    return replace(claim, value=found.value, lo=found.lo, hi=found.hi, unit=field.unit or "")


def same_reading(old: Claim, new: Claim) -> bool:
    """Whether two claims put the same in the table, whatever the unit."""
    if isinstance(new.value, str):
        return isinstance(old.value, str) and squeezed(old.value) == squeezed(new.value)
    before = in_field(old, Field(new.field, unit=new.unit))
    return before is not None and all(
        a is b if a is None or b is None else math.isclose(float(a), b, rel_tol=1e-9)
        for a, b in ((before.value, new.value), (before.lo, new.lo), (before.hi, new.hi))
    )


def squeezed(text: str) -> str:
    return "".join(text.split())


def written(claim: Claim, *, unit: bool = False) -> str:
    """As the table holds it, in a form that `parse_quantity` reads back: `(2.1 ± 0.3) × 10^8`."""
    if isinstance(claim.value, str):
        return claim.value
    step = printed_step(claim.text)
    digits = max(_FEWEST_DIGITS, 1 + math.floor(1e-9 - math.log10(step))) if step else _FEWEST_DIGITS
    text = written_numbers(claim.value, claim.lo, claim.hi, digits)
    return f"{text} {claim.unit}" if unit and claim.unit else text


def written_numbers(
    value: float | None, lo: float | None = None, hi: float | None = None, digits: int = _FEWEST_DIGITS
) -> str:
    """Every digit that a paper printed, but only `digits` of the endless ones that a conversion makes."""
    if value is None:
        low, high = ("" if end is None else written_numbers(end, digits=digits) for end in (lo, hi))
        return f"{low} to {high}" if low and high else f"> {low}" if low else high and f"< {high}"
    plain = not value or not math.isfinite(value) or _PLAIN_RANGE[0] <= abs(value) < _PLAIN_RANGE[1]
    exponent = 0 if plain else math.floor(math.log10(abs(value)))
    scale, power = 10.0**exponent, f" × 10^{exponent}" if exponent else ""
    middle = _rounded(value / scale, digits, _EXACT_VALUE)
    if lo is None or hi is None:
        return middle + power
    up, down = (_rounded(error / scale, 2, _EXACT_ERROR) for error in (hi - value, value - lo))
    places = max(_places(up), _places(down))
    if _places(middle) < places:
        middle = f"{value / scale:.{places}f}"
    up, down = (f"{float(error):.{places}f}" for error in (up, down))
    text = f"{middle} ± {up}" if up == down else f"{middle} +{up}/-{down}"
    return f"({text}){power}" if power else text


def _rounded(number: float, digits: int, exact: tuple[int, float]) -> str:
    most, noise = exact
    is_exact = math.isclose(float(f"{number:.{most}g}"), number, rel_tol=noise)
    return f"{Decimal(f'{number:.{most if is_exact else digits}g}'):f}"


def _places(number: str) -> int:
    return len(number.partition(".")[2])
