"""Whether a number in a reply is a measurement in the paper, and what the paper says it is."""

from __future__ import annotations

import math
import re
from functools import cached_property

from sciwidgets.errors import QuantityError, UnitError
from sciwidgets.extraction.model.index import NUMBER
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.quantities import Measurement, compatible, convert, find_quantities, parse_quantity

# How like the paper's measurement the model's is: with another error, unit or limit; with less; the same.
CHANGED, SHORTENED, SAME = 1, 2, 3

_PRINTED = re.compile(rf"(?:(?<![\w.])\.)?{NUMBER.pattern}")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,.]\d{3})+")
_POWER = re.compile(r"10 ?(?:\^|\*\*|[⁰¹²³⁴-⁹⁻])|\d[eE][-+−]?\d")
_NEGATIVE = re.compile(r"[-−–] ?[\d.]")


class Said:
    """A value as the model gave it. It only points at the paper; nothing of it is stored."""

    def __init__(self, text: str) -> None:
        self.text = text
        first = NUMBER.search(text)
        self.number = first[0] if first else ""

    @cached_property
    def measurement(self) -> Measurement | None:
        try:
            return parse_quantity(self.text)
        except QuantityError:
            return next(iter(find_quantities(self.text)), None)

    def is_verbatim(self, found: Measurement) -> bool:
        """The paper's own text, or a cell's with the unit of its heading."""
        return self.text in (found.text, f"{found.text} {found.unit}")

    def likeness(self, found: Measurement, slot: Slot) -> int:
        """0 for another number."""
        if self.is_verbatim(found):
            return SAME
        said = self.measurement
        if said and said.unit and found.unit and not compatible(said.unit, found.unit):
            # Worth finding only to tell the user which unit the paper has.
            return CHANGED if self._has_digits_of(found) and not fits(found, slot) else 0
        if said and (same := self._same_value(said, found, slot)):
            return same
        if not self._has_digits_of(found):
            return 0
        return SHORTENED if said and said.unit in (None, found.unit) and _is_bare(said) else CHANGED

    def _same_value(self, said: Measurement, found: Measurement, slot: Slot) -> int:
        for unit in [said.unit] if said.unit else [found.unit, slot.field.unit or slot.hinted_unit]:
            convertible = unit != found.unit and found.unit and compatible(unit, found.unit)
            paper = convert(found, unit) if unit and convertible else found
            if _close(_leading(said), _leading(paper)):
                if _close(said.lo, paper.lo) and _close(said.hi, paper.hi):
                    return SAME
                return SHORTENED if _is_bare(said) else CHANGED
        return 0

    def _has_digits_of(self, found: Measurement) -> bool:
        """The same printed number. The model may leave a sign or a power out, but may not state another."""
        mine, theirs = _PRINTED.search(self.text), list(_PRINTED.finditer(found.text))
        if not mine or not theirs or _POWER.search(self.text):
            return False
        if _NEGATIVE.search(self.text, 0, mine.end()) and not _NEGATIVE.search(
            found.text, 0, theirs[0].end()
        ):
            return False
        is_range = found.value is None and found.lo is not None and found.hi is not None
        ends = (end for end in theirs[: 1 + is_range] if not found.text.startswith("10^", end.start()))
        return any(_readings(mine[0]) & _readings(end[0]) for end in ends)


def fits(found: Measurement, slot: Slot) -> bool:
    return slot.any_unit or compatible(found.unit, slot.field.unit)


def alike(first: Measurement, second: Measurement) -> bool:
    return first.unit == second.unit or compatible(first.unit, second.unit)


def in_unit_of(slot: Slot, found: Measurement) -> Measurement:
    """The measurement as it is stored. A number that the paper gives no unit never borrows the model's."""
    if slot.any_unit:
        hinted = slot.hinted_unit and found.unit and compatible(found.unit, slot.hinted_unit)
        return convert(found, slot.hinted_unit) if hinted else found
    if slot.field.unit and not found.unit:
        raise UnitError(f"The paper gives {found.text} no unit, so it cannot be stated in {slot.field.unit}.")
    return convert(found, slot.field.unit or "")


def _is_bare(said: Measurement) -> bool:
    return said.lo is None and said.hi is None


def _leading(measurement: Measurement) -> float | None:
    return next(
        (part for part in (measurement.value, measurement.lo, measurement.hi) if part is not None), None
    )


def _close(a: float | None, b: float | None) -> bool:
    return a is b if a is None or b is None else math.isclose(a, b, rel_tol=1e-9)


def _readings(number: str) -> set[float]:
    """1,200 may be twelve hundred or one and a fifth."""
    number = "".join(number.split())
    plain = {number.replace(",", "") if "." in number else number.replace(",", ".")}
    if "," in number and _THOUSANDS.fullmatch(number):
        plain.add(number.replace(",", ""))
    return {float(each) for each in plain if each.count(".") <= 1}
