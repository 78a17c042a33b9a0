"""From the items of a reply to rows of claims. What the paper does not say becomes a rejection."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sciwidgets.errors import UnitError
from sciwidgets.extraction.model.index import PaperIndex, Span
from sciwidgets.extraction.model.locator import Found, Locator
from sciwidgets.extraction.model.mentions import Name, Names, find_text
from sciwidgets.extraction.model.numbers import fits, in_unit_of
from sciwidgets.extraction.model.properties import Vocabulary
from sciwidgets.extraction.model.replies import as_text, is_empty, shown
from sciwidgets.extraction.model.rows import Row
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.extraction.places import row_evidence
from sciwidgets.papers.model import Paper
from sciwidgets.records import Claim, Rejection

# As a share of its sentence.
_LONGEST_CONTEXT = 0.8


class EvidenceCheck:
    """Checks the items about one paper. `stamp` holds the model and fingerprints that each claim carries."""

    def __init__(
        self, paper: Paper, labels: Sequence[Any], vocabulary: Vocabulary, stamp: Mapping[str, Any]
    ) -> None:
        self.rejections: list[Rejection] = []
        self._index = PaperIndex(paper)
        self._names = Names(self._index, filter(None, map(as_text, labels)))
        self._locator = Locator(self._index, self._names, vocabulary)
        self._vocabulary, self._stamp = vocabulary, stamp

    def row(
        self, values: Mapping[str, Any], slots: Sequence[Slot], label: str | None, context: Any
    ) -> Row | None:
        """None for an item that is empty, or of which nothing is left."""
        choices = {slot.name: slot.choices for slot in slots if slot.choices}
        given = {
            key: value
            for key, value in values.items()
            if value in choices.get(key, ()) or not is_empty(value)
        }
        name, written = None, ""
        if label and given:
            written = as_text(given.get(label)) or ""
            if (name := self._names.get(written)) is None:
                self._reject_nameless(label, written, given)
                return None
        context = "" if is_empty(context) else as_text(context) or ""
        wanted = [slot for slot in slots if slot.name in given and slot.name != label]
        found = self._quantities(self._each(given, wanted, written, quantities=True), name, written, context)
        numbers = [place for _, place in found]
        found += self._words(self._each(given, wanted, written, quantities=False), name, written, numbers)
        row = Row(choices={slot.name: given[slot.name] for slot in wanted if slot.choices}, label_field=label)
        # A name alone is a row only if the model claimed nothing else of it.
        if not (found or row.choices or (name and not wanted)):
            return None
        if name and label:
            start, end = self._nearest(name, found[0][1].value.start if found else 0)
            written = self._index.text[start:end]
            row.claims.append(self._claim(label, start, end, written, value=written))
        row.claims += (self._claim_of(slot, place, written) for slot, place in found)
        row.context = self._context(context, [place for _, place in found]) if context else ""
        row.heading = next((place.cell.heading for place in numbers if place.cell), "")
        return row

    def _each(
        self, given: Mapping[str, Any], slots: Sequence[Slot], label: str, *, quantities: bool
    ) -> Iterator[tuple[Slot, str]]:
        for slot in (slot for slot in slots if slot.is_quantity == quantities):
            value = given[slot.name]
            for each in value if slot.many and isinstance(value, list) else [value]:
                if slot.choices and not isinstance(each, str):
                    continue
                if (text := as_text(each)) is None:
                    self._reject("malformed", f"{shown(each)} is not one value.", slot.name, each, label)
                else:
                    yield slot, text

    def _quantities(
        self, said: Iterator[tuple[Slot, str]], name: Name | None, label: str, context: str
    ) -> list[tuple[Slot, Found]]:
        options = []
        for slot, text in said:
            if not (places := self._locator.quantity(slot, text, name, context)):
                self._reject_missing(slot, text, label)
            elif other := self._field_of_column(slot, places[0]):
                reason = f"The paper gives {shown(text)!r} as the {other}, not the {slot.name}."
                self._reject("other-field", reason, slot.name, text, label)
            else:
                options.append((slot, text, places))
        found = []
        chosen = self._locator.together([places for _, _, places in options])
        for (slot, text, _), place in zip(options, chosen, strict=True):
            try:
                place.value = in_unit_of(slot, place.value)
                found.append((slot, place))
            except UnitError as error:
                self._reject("unit" if place.value.unit else "no-unit", str(error), slot.name, text, label)
        return found

    def _field_of_column(self, slot: Slot, found: Found) -> str | None:
        """Small models swap columns. A remark later in a cell may still be this field's."""
        if found.linked or not (cell := found.cell) or not fits(found.value, slot):
            return None
        is_whole = cell.table.rows[cell.row][cell.column].startswith(found.value.text)
        return self._vocabulary.other_field(slot.name, cell.heading) if is_whole else None

    def _words(
        self, said: Iterator[tuple[Slot, str]], name: Name | None, label: str, near: Sequence[Found]
    ) -> Iterator[tuple[Slot, Found]]:
        for slot, text in said:
            place = self._locator.text(slot, text, name, near)
            if place and (place.linked or not slot.choices):
                yield slot, place
            elif not slot.choices:
                self._reject_missing(slot, text, label)

    def _reject(self, rule: str, reason: str, field: str, value: Any, label: str) -> None:
        self.rejections.append(
            Rejection(rule=rule, reason=reason, field=field, value=shown(value), label=shown(label))
        )

    def _reject_missing(self, slot: Slot, text: str, label: str) -> None:
        self._reject("not-found", f"{shown(text)!r} was not found in the paper.", slot.name, text, label)

    def _reject_nameless(self, field: str, written: str, given: Mapping[str, Any]) -> None:
        if field in given and written:
            reason = f"The paper never names {shown(written)!r}, so {shown(given)} is dropped."
            self._reject("not-found", reason, field, written, written)
        else:
            self._reject("no-object", f"The item names no object: {shown(given)}", field, "", "")

    def _context(self, context: str, values: Sequence[Found]) -> str:
        """The model's context is kept only in the paper's own words, from a value's paragraph or table."""
        index = self._index
        for start, end in find_text(index, context):
            line, written = index.line_at(start), index.text[start:end]
            first, last = index.unit_at(line, start)
            # A small model fills the key with a whole caption, or with the value's own words.
            repeats = any(start < found.value.end and found.value.start < end for found in values)
            is_whole = line.row is None and end - start > _LONGEST_CONTEXT * (last - first)
            if repeats or is_whole or self._names.within(start, end):
                continue
            for found in (found for found in values if found.line.block == line.block):
                cell = index.cell_at(line, start)
                heads_group = cell and found.cell and cell.row < found.cell.row and cell.is_alone
                if line.row is None or heads_group or self._locator.has_words(found, written):
                    return written
        return ""

    def _nearest(self, name: Name, offset: int) -> Span:
        if len(name.spelled) == 1:
            return name.spelled[0]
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
        index = self._index
        line = index.line_at(start)
        if cell := index.cell_at(line, start):
            evidence = row_evidence(*cell)
        else:
            first, last = index.unit_at(line, start)
            evidence = index.text[first : max(last, end)]
        text, place = index.text[start:end], index.place(line, start, end)
        return Claim(
            field=field, text=text, evidence=evidence, place=place, label=label, **parts, **self._stamp
        )
