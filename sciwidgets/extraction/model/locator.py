"""Finds a value of a reply in the paper, at the places that best tie it to its object and field."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from sciwidgets.extraction.citations import cell_is_cited, sentence_is_cited
from sciwidgets.extraction.model.index import HEADER, Cell, Line, PaperIndex, Span
from sciwidgets.extraction.model.mentions import Name, Names, find_text
from sciwidgets.extraction.model.numbers import CHANGED, SAME, Said, alike, fits
from sciwidgets.extraction.model.properties import OTHER, Vocabulary
from sciwidgets.extraction.model.prose_links import ProseLinks
from sciwidgets.extraction.model.sites import Sites
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.extraction.model.table_links import TableLinks
from sciwidgets.quantities import Measurement

# Places weighed for one value. Those beside the object's name come first.
_MOST_PLACES = 100
_CONDITION = re.compile(r"\)? (?:at|after|under) (?:an? [a-z ]{3,20} of )?")


class Found(Struct):
    """A place that holds the value. For a text field, only the offsets of `value` count."""

    value: Measurement
    line: Line
    cell: Cell | None
    linked: bool
    cited: bool = False
    # Fit to be taken without looking any further.
    is_plain: bool = False
    rank: tuple[float, ...] = ()


class Locator:
    def __init__(self, index: PaperIndex, names: Names, vocabulary: Vocabulary) -> None:
        self._index, self._names, self._vocabulary = index, names, vocabulary
        self._sites = Sites(index, names)
        self._prose = ProseLinks(index, names, vocabulary)
        self._tables = TableLinks(index, names, vocabulary)

    def quantity(self, slot: Slot, text: str, name: Name | None, context: str) -> list[Found]:
        """The places that hold the value, best first."""
        said = Said(text)
        places = self._weighed(slot, said, name, self._sites.beside(name, said), verbatim_first=True)
        if not any(found.is_plain and (not context or self.has_words(found, context)) for found in places):
            places = self._weighed(slot, said, name, self._sites.anywhere(name, said))
        if len(places) > 1:
            places.sort(
                key=lambda each: (each.rank[0], self.has_words(each, context), each.rank), reverse=True
            )
        return places

    def text(self, slot: Slot, text: str, name: Name | None, near: Sequence[Found]) -> Found | None:
        """Words belong to an object if they stand with its name, or with one of its values."""
        index = self._index
        own = {line.start for line in (*(found.line for found in near), *(name.lines if name else ()))}
        spans = sorted(find_text(index, text), key=lambda span: index.line_at(span[0]).start not in own)
        first = None
        for start, end in spans[:_MOST_PLACES]:
            line = index.line_at(start)
            found = Found(Measurement(start=start, end=end), line, index.cell_at(line, start), linked=False)
            found.linked = self._belongs(slot, name, found) or any(
                self._describes(found, each) for each in near
            )
            if found.linked:
                return found
            first = first or found
        return first

    def together(self, options: Sequence[Sequence[Found]]) -> list[Found]:
        """A place for each value of one item. Values from different rows or conditions are not linked."""
        if len(options) < 2:
            return [places[0] for places in options]
        anchor = min(options, key=lambda places: (not places[0].linked, sum(each.linked for each in places)))[
            0
        ]
        chosen = []
        for places in options:
            equals = (each for each in places if each.rank[:2] == places[0].rank[:2])
            found = min(equals, key=lambda each: (self._clash(anchor, each), each.line is not anchor.line))
            found.linked &= not self._clash(anchor, found)
            chosen.append(found)
        return chosen

    def has_words(self, found: Found, words: str) -> bool:
        """Whether the value's sentence, or its row or heading, has these words."""
        start, end = self._index.unit_at(found.line, found.value.start)
        heading = found.cell.heading if found.cell else ""
        return words.lower() in f"{heading}\n{self._index.text[start:end]}".lower()

    def _weighed(
        self,
        slot: Slot,
        said: Said,
        name: Name | None,
        sites: Iterable[Span],
        *,
        verbatim_first: bool = False,
    ) -> list[Found]:
        places: list[Found] = []
        seen: set[Span] = set()
        for site in sites:
            if len(places) >= _MOST_PLACES:
                break
            line = self._index.line_at(site[0])
            if site not in seen and not line.is_reference:
                seen.add(site)
                values = self._sites.values(slot, line, site)
                verbatim = [value for value in values if said.is_verbatim(value)] if verbatim_first else []
                for value in verbatim or values:
                    if likeness := said.likeness(value, slot):
                        places.append(self._weigh(slot, name, line, site, value, likeness))
        return places

    def _weigh(
        self, slot: Slot, name: Name | None, line: Line, site: Span, value: Measurement, likeness: int
    ) -> Found:
        found = Found(value, line, self._index.cell_at(line, value.start), linked=False)
        of_object = self._belongs(slot, name, found)
        if found.cell:
            affinity, found.cited = (
                self._tables.affinity(slot.name, line, found.cell),
                cell_is_cited(*found.cell),
            )
        elif line.row == HEADER:
            affinity = 0 if self._vocabulary.is_setting(slot.name) else OTHER
        else:
            affinity = self._prose.affinity(slot.name, site, value)
            if of_object and 0 <= affinity < 1 and self._is_outbid(slot, name, line, site, affinity):
                affinity = OTHER
            sentence = self._index.text[slice(*site)]
            found.cited = sentence_is_cited(sentence, value.start - site[0], value.end - site[0])
        fitting = fits(value, slot)
        # Digits alone tie nothing: where the model's unit or error is not the paper's, the wording must fit.
        could_be = likeness > CHANGED and (fitting or bool(found.cell and not value.unit))
        found.linked = of_object and (affinity > 0 or (affinity == 0 and could_be))
        found.is_plain = found.linked and fitting and not found.cited and likeness + (affinity == 1) >= SAME
        found.rank = (found.linked, fitting, of_object, likeness, affinity, not found.cited)
        return found

    def _is_outbid(self, slot: Slot, name: Name | None, line: Line, site: Span, affinity: float) -> bool:
        """Whether a sentence nearby gives the object a value that it more plainly calls this field."""
        return any(
            fits(other, slot)
            and self._prose.affinity(slot.name, sentence, other) > affinity
            and (name is None or self._prose.belongs(name, slot.name, line, other))
            for sentence in self._index.sentences_around(line, site, 2, 2)
            for other in self._index.measurements(sentence)[:30]
        )

    def _belongs(self, slot: Slot, name: Name | None, found: Found) -> bool:
        if name is None:
            return True
        if found.cell:
            return self._tables.belongs(name, found.line, found.cell)
        if found.line.row == HEADER:
            # A condition that heads a column holds for each object in the table.
            return any(
                line.block == found.line.block and line.row not in (None, HEADER) for line in name.lines
            )
        return self._prose.belongs(name, slot.name, found.line, found.value)

    def _describes(self, words: Found, value: Found) -> bool:
        """Whether words stand in a linked value's caption, or in its sentence with no second object."""
        if not value.linked or words.line.block != value.line.block or words.line.row is not None:
            return False
        sentence = self._index.sentence_at(words.line, words.value.start)
        alone = len({name for _, _, name in self._names.within(*sentence)}) < 2
        return alone and (bool(value.cell) or sentence[0] <= value.value.start < sentence[1])

    def _clash(self, first: Found, second: Found) -> bool:
        if first is second or first.line.block != second.line.block:
            return False
        if first.cell and second.cell:
            rows = first.cell.table.rows
            crossed = rows[first.cell.row][second.cell.column] and rows[second.cell.row][first.cell.column]
            return (
                first.cell.row != second.cell.row
                and first.cell.column != second.cell.column
                and bool(crossed)
            )
        if (first.cell and second.line.row == HEADER) or (second.cell and first.line.row == HEADER):
            return len({self._index.column_at(each.line, each.value.start) for each in (first, second)}) > 1
        return self._has_other_condition(first, second) or self._has_other_condition(second, first)

    def _has_other_condition(self, found: Found, condition: Found) -> bool:
        """ "1 mS/cm at 25 °C" does not go with 80 °C."""
        link = None if found.cell else _CONDITION.match(self._index.text, found.value.end)
        stated = self._index.measurements(self._index.unit_at(found.line, found.value.start)) if link else ()
        given = condition.value
        return any(
            link and each.start == link.end() and alike(each, given) and each.text != given.text
            for each in stated
        )
