"""From the items of a reply to rows of claims. What the paper does not say becomes a rejection."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Any

from sciwidgets.errors import UnitError
from sciwidgets.extraction.model.index import PaperIndex
from sciwidgets.extraction.model.locator import Found, Locator
from sciwidgets.extraction.model.mentions import Name, Names, find_text
from sciwidgets.extraction.model.numbers import in_unit_of
from sciwidgets.extraction.model.properties import Vocabulary
from sciwidgets.extraction.model.replies import as_text, is_empty, shown
from sciwidgets.extraction.model.rows import Row
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.papers.model import Paper
from sciwidgets.records import Claim, Rejection


class EvidenceCheck:
    """Checks the items about one paper. `stamp` holds the model and fingerprints that each claim carries."""

    def __init__(
        self, paper: Paper, labels: Sequence[Any], vocabulary: Vocabulary, stamp: Mapping[str, Any]
    ) -> None:
        self.rejections: list[Rejection] = []
        self._index = PaperIndex(paper)
        self._names = Names(self._index, filter(None, map(as_text, labels)))
        self._locator = Locator(self._index, self._names, vocabulary)
        self._stamp = stamp

    def row(
        self, values: Mapping[str, Any], slots: Sequence[Slot], label: str | None, context: Any
    ) -> Row | None:
        """None for an item that is empty, or of which nothing is left."""
        given = {key: value for key, value in values.items() if not is_empty(value)}
        name, written = None, ""
        if label and given:
            written = as_text(given.get(label)) or ""
            if (name := self._names.get(written)) is None:
                self._reject_nameless(label, written, given)
                return None
        row = Row(context=self._context(context))
        found = self._find_all(row, given, [slot for slot in slots if slot.name != label], name, written)
        # A name alone is a row only if the model claimed nothing else of it.
        if not (found or row.choices or (name and len(given) == 1)):
            return None
        if name and label:
            start, end = self._nearest(name, found[0][1].value.start if found else 0)
            written = self._index.text[start:end]
            row.claims.append(self._claim(label, start, end, written, value=written))
        for slot, place in found:
            row.claims.append(self._claim_of(slot, place, written))
        row.heading = next((self._locator.heading(place) for slot, place in found if slot.is_quantity), "")
        return row

    def _find_all(
        self, row: Row, given: Mapping[str, Any], slots: Sequence[Slot], name: Name | None, label: str
    ) -> list[tuple[Slot, Found]]:
        found: list[tuple[Slot, Found]] = []
        # Quantities first: where they stand helps to place the words.
        for slot in sorted(slots, key=lambda slot: not slot.is_quantity):
            if slot.name not in given:
                continue
            value = given[slot.name]
            if slot.choices:
                row.choices[slot.name] = value
            for each in value if slot.many and isinstance(value, list) else [value]:
                place = self._find(slot, each, name, label, row.context, [place for _, place in found])
                if place:
                    found.append((slot, place))
        return found

    def _find(
        self, slot: Slot, value: Any, name: Name | None, label: str, context: str, near: Sequence[Found]
    ) -> Found | None:
        text = as_text(value)
        if slot.choices:
            place = self._locator.text(slot, value, name, near) if isinstance(value, str) else None
            return place if place and place.linked else None
        if text is None:
            rule, reason = "malformed", f"The model gave {shown(value)}, which is not one value."
        elif not (
            place := self._locator.quantity(slot, text, name, context)
            if slot.is_quantity
            else self._locator.text(slot, text, name, near)
        ):
            rule, reason = "not-found", f"{shown(text)!r} was not found in the paper."
        elif not slot.is_quantity:
            return place
        else:
            try:
                return place.with_value(in_unit_of(slot, place.value))
            except UnitError as error:
                rule, reason = "unit" if place.value.unit else "no-unit", str(error)
        self.rejections.append(
            Rejection(rule=rule, reason=reason, field=slot.name, value=shown(value), label=label)
        )
        return None

    def _reject_nameless(self, field: str, written: str, given: Mapping[str, Any]) -> None:
        if field in given and written:
            rule, reason = (
                "not-found",
                f"The paper never names {shown(written)!r}, so {shown(given)} is dropped.",
            )
        else:
            rule, reason = "no-object", f"The item names no object: {shown(given)}"
        written = shown(written)
        self.rejections.append(Rejection(rule=rule, reason=reason, field=field, value=written, label=written))

    def _context(self, context: Any) -> str:
        """The model's context is kept only in the paper's own words."""
        text = None if is_empty(context) else as_text(context)
        spans = find_text(self._index, text) if text else []
        return self._index.text[slice(*spans[0])] if spans else ""

    def _nearest(self, name: Name, offset: int) -> tuple[int, int]:
        after = bisect_left(name.spelled, (offset,))
        line = self._index.line_at(offset)
        around = name.spelled[max(0, after - 1) : after + 1]
        return min(around, key=lambda span: (not line.start <= span[0] < line.end, span[0] > offset))

    def _claim_of(self, slot: Slot, found: Found, label: str) -> Claim:
        value = found.value
        parts: dict[str, Any] = {"value": self._index.text[value.start : value.end]}
        if slot.is_quantity:
            parts = {"value": value.value, "lo": value.lo, "hi": value.hi, "unit": value.unit or ""}
        return self._claim(
            slot.name, value.start, value.end, label, linked=found.linked, cited=found.cited, **parts
        )

    def _claim(self, field: str, start: int, end: int, label: str, **parts: Any) -> Claim:
        evidence, place = self._locator.evidence(start, end)
        text = self._index.text[start:end]
        return Claim(
            field=field, text=text, evidence=evidence, place=place, label=label, **parts, **self._stamp
        )
