"""What the rules find in a paper, before it is laid out as rows."""

from __future__ import annotations

from functools import cached_property

from msgspec import Struct, structs

from sciwidgets.errors import UnitError
from sciwidgets.extraction.customs import unit_body
from sciwidgets.extraction.fields import Field
from sciwidgets.extraction.names import name_key
from sciwidgets.extraction.wording import Wording
from sciwidgets.quantities import Measurement, convert, printed_step
from sciwidgets.records import Claim, Place, Rejection

_CONVERSION_ERROR = 1e-9


class Name(Struct, frozen=True):
    """An object's name, where the paper writes it."""

    text: str
    evidence: str
    place: Place
    # False when the name comes from the title and nothing near the value repeats it.
    linked: bool = True
    # What the text is short for: "TOI-1 b" for the heading "b".
    meant: str = ""


class Finding(Struct, kw_only=True, dict=True):
    """One value and what it is a value of."""

    claim: Claim
    name: Name | None
    # Findings from one line describe one thing. A table's lines start with the block, then the first row
    # and column of the panel; those of prose with the block and the sentence.
    line: tuple[int, ...]
    # Tells this line from others about the same object.
    setting: str = ""
    # Tells this value from others of the same field in the line.
    variant: str = ""
    # Belongs in `context`, but does not call for a row of its own.
    note: str = ""
    # Worded more narrowly than the field: "core radius" for "radius".
    qualified: bool = False
    # Good enough where no table gives the field, but not beside one that leaves it out.
    loose: bool = False

    @cached_property
    def key(self) -> str:
        return name_key(self.name.meant or self.name.text) if self.name else ""

    @property
    def subject(self) -> tuple[str, str]:
        return self.key, self.claim.field

    @cached_property
    def size(self) -> float:
        """The value, or else the first bound."""
        numbers = (self.claim.value, self.claim.lo, self.claim.hi)
        return next((number for number in numbers if isinstance(number, int | float)), 0.0)

    @cached_property
    def rounding(self) -> float:
        """Half the last printed digit, but never so much that "1" would repeat 1.4."""
        return abs(self.size) * (min((printed_step(self.claim.text) or 0) / 2, 0.06) + _CONVERSION_ERROR)


class Findings:
    """Collects values in their fields' units, and the reasons for those that cannot be used."""

    def __init__(self, extractor: str) -> None:
        self.extractor = extractor
        self.found: list[Finding] = []
        self.rejections: list[Rejection] = []

    def text_claim(self, field: Field, written: Name, label: str) -> Claim:
        return Claim(
            field=field.name,
            text=written.text,
            value=written.meant or written.text,
            evidence=written.evidence,
            place=written.place,
            label=label,
            extractor=self.extractor,
        )

    def quantity_claim(
        self, wording: Wording, measurement: Measurement, written: Name, name: Name | None, *, cited: bool
    ) -> Claim | None:
        """The claim for a measurement, or None and a rejection when it is not in a unit of the field."""
        field, label = wording.field, name.meant or name.text if name else ""
        body = unit_body(measurement.unit)
        if {body, wording.body} == {"planet", "star"} and body != unit_body(field.unit):
            reason = f"{written.text} is in {measurement.unit}, so it is taken to be the {body}'s."
            self.reject("other-quantity", reason, field, written.text, label)
            return None
        if field.unit and not measurement.unit:
            reason = f"The paper states no unit for {written.text}, so it cannot be given in {field.unit}."
            self.reject("no-unit", reason, field, written.text, label)
            return None
        try:
            converted = convert(measurement, field.unit or "")
        except UnitError as error:
            self.reject("unit", str(error), field, written.text, label)
            return None
        return structs.replace(
            self.text_claim(field, written, label),
            value=converted.value,
            lo=converted.lo,
            hi=converted.hi,
            unit=field.unit or "",
            linked=name.linked if name else True,
            cited=cited,
        )

    def reject(self, rule: str, reason: str, field: Field | str, value: str, label: str = "") -> None:
        name = field if isinstance(field, str) else field.name
        self.rejections.append(Rejection(rule=rule, reason=reason, field=name, value=value, label=label))
