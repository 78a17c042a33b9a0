"""Finds one value of a reply in the paper, at the place that best ties it to its object and field."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from sciwidgets.extraction.citations import cell_is_cited, sentence_is_cited
from sciwidgets.extraction.model.index import HEADER, Line, PaperIndex, Span, significant_digits
from sciwidgets.extraction.model.mentions import Name, Names, find_text
from sciwidgets.extraction.model.numbers import Said, fits
from sciwidgets.extraction.model.properties import OTHER, Vocabulary
from sciwidgets.extraction.model.prose_links import ProseLinks
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.extraction.model.table_links import TableLinks
from sciwidgets.extraction.places import cell_place, row_evidence
from sciwidgets.extraction.tables import cell_measurement
from sciwidgets.papers.model import Table
from sciwidgets.quantities import Measurement
from sciwidgets.records import Place

# Places weighed for one value. Those beside the object's name come first.
_MOST_PLACES = 200
_LONGEST_EVIDENCE = 1000


class Found(Struct, frozen=True):
    """A place that holds the value. For a text field, only the offsets of `value` count."""

    value: Measurement
    line: Line
    of_object: bool
    affinity: float = 0
    fits: bool = True
    likeness: int = 2
    cited: bool = False

    def with_value(self, value: Measurement) -> Found:
        return replace(self, value=value)

    @property
    def linked(self) -> bool:
        return self.of_object and self.affinity != OTHER

    @property
    def rank(self) -> tuple[float, ...]:
        return self.linked, self.fits, self.of_object, self.likeness, self.affinity, not self.cited


class Locator:
    def __init__(self, index: PaperIndex, names: Names, vocabulary: Vocabulary) -> None:
        self._index, self._names = index, names
        self._prose = ProseLinks(index, names, vocabulary)
        self._tables = TableLinks(index, names, vocabulary)

    def quantity(self, slot: Slot, text: str, name: Name | None, context: str) -> Found | None:
        said = Said(text)
        lines = (
            list(dict.fromkeys(self._index.line_at(start).start for start, _ in name.mentions))
            if name
            else []
        )
        best = self._best(slot, said, name, context, self._as_written(said, lines))
        if best and best.linked and best.fits and best.likeness == 2 and not best.cited and not context:
            return best
        return self._best(slot, said, name, context, self._anywhere(said, lines))

    def text(self, slot: Slot, text: str, name: Name | None, near: Sequence[Found]) -> Found | None:
        """Words belong to an object if they stand with its name, or with one of its values."""
        beside = {self._unit_of(found.line, found.value.start) for found in near if found.linked}
        spans = find_text(self._index, text)
        first = None
        for start, end in sorted(spans, key=lambda span: not self._names.within(*self._line_span(span[0])))[
            :_MOST_PLACES
        ]:
            line, value = self._index.line_at(start), Measurement(start=start, end=end)
            tied = self._belongs(slot, name, line, value) or (
                self._unit_of(line, start) in beside and len(self._names.within(line.start, line.end)) <= 1
            )
            if tied or (line.row == HEADER and self._heads_any(line, start, near)):
                return Found(value, line, of_object=True)
            first = first or Found(value, line, of_object=False)
        return first

    def evidence(self, start: int, end: int) -> tuple[str, Place]:
        index = self._index
        line, place = index.line_at(start), index.place(start, end)
        if line.table and place.row is not None and place.column is not None:
            return row_evidence(line.table, place.row, place.column), place
        first, last = self._unit_of(line, start)
        margin = _LONGEST_EVIDENCE // 2
        return index.text[max(first, start - margin) : min(last, end + margin)], place

    def _as_written(self, said: Said, lines: Iterable[int]) -> Iterator[Span]:
        """The sentences and cells, on lines that name the object, with the number as the model spelled it."""
        text = self._index.text
        for line in map(self._index.line_at, lines if said.number else ()):
            at = text.find(said.number, line.start, line.end)
            while at >= 0:
                site = self._site(line, at)
                yield site
                at = text.find(said.number, max(site[1], at + 1), line.end)

    def _anywhere(self, said: Said, lines: Sequence[int]) -> Iterator[Span]:
        """The same digits anywhere; then all about the object, for a number converted or in words."""
        index = self._index
        yield from self._as_written(said, lines)
        if said.number:
            starts = index.numbers.get(significant_digits(said.number), [])
        else:
            starts = [start for start, _ in find_text(index, said.text)]
        yield from (self._site(index.line_at(start), start) for start in starts)
        for line in map(index.line_at, lines[:_MOST_PLACES]):
            if line.row is None:
                yield from (
                    index.sentence_at(line, start) for start, _, _ in self._names.within(line.start, line.end)
                )
            elif line.table and line.row != HEADER:
                yield from (self._cell(line, line.table, column) for column in range(len(line.table.columns)))

    def _best(
        self, slot: Slot, said: Said, name: Name | None, context: str, sites: Iterable[Span]
    ) -> Found | None:
        weighed: list[Found] = []
        seen: set[Span] = set()
        unlinked = 0
        for site in sites:
            line = self._index.line_at(site[0])
            if site in seen or line.is_reference or (unlinked > _MOST_PLACES and line.row is None):
                continue
            seen.add(site)
            for value in self._values(line, site):
                if (likeness := said.likeness(value, slot)) and not self._is_in_name(value):
                    weighed.append(self._weigh(slot, name, line, site, value, likeness))
                    unlinked += not weighed[-1].linked
        if len(weighed) < 2:
            return next(iter(weighed), None)
        return max(weighed, key=lambda found: (found.linked, self._has_context(found, context), found.rank))

    def _weigh(
        self, slot: Slot, name: Name | None, line: Line, site: Span, value: Measurement, likeness: int
    ) -> Found:
        of_object = self._belongs(slot, name, line, value)
        if line.table and line.row is not None and line.row != HEADER:
            cell = line.table, line.row, self._index.column_at(line, value.start)
            affinity, cited = self._tables.affinity(slot.name, *cell), cell_is_cited(*cell)
        else:
            affinity = self._prose.affinity(slot.name, site, value)
            if of_object and 0 <= affinity < 1 and self._is_outbid(slot, name, line, affinity):
                affinity = OTHER
            start, end = (
                max(site[0], value.start - _LONGEST_EVIDENCE),
                min(site[1], value.end + _LONGEST_EVIDENCE),
            )
            cited = sentence_is_cited(self._index.text[start:end], value.start - start, value.end - start)
        return Found(value, line, of_object, affinity, fits(value, slot), likeness, cited)

    def _is_outbid(self, slot: Slot, name: Name | None, line: Line, affinity: float) -> bool:
        """Whether the paragraph gives the object another value that it more plainly calls this field."""
        return any(
            fits(other, slot)
            and self._prose.affinity(slot.name, sentence, other) > affinity
            and self._belongs(slot, name, line, other)
            for sentence in self._index.sentences(line)[:30]
            for other in self._index.measurements(sentence)[:30]
        )

    def _belongs(self, slot: Slot, name: Name | None, line: Line, value: Measurement) -> bool:
        if name is None:
            return True
        if line.row is None:
            return self._prose.belongs(name, slot.name, line, value)
        return line.row != HEADER and self._tables.belongs(
            name, line, self._index.column_at(line, value.start)
        )

    def _values(self, line: Line, site: Span) -> Sequence[Measurement]:
        if line.table and line.row is not None and line.row != HEADER:
            whole = cell_measurement(line.table, line.row, self._index.column_at(line, site[0]))
            if whole:
                return [replace(whole, text=self._index.text[slice(*site)], start=site[0], end=site[1])]
            # Without its own unit, a number in a cell of mixed text may lack the heading's scale.
            return [value for value in self._index.measurements(site) if value.unit]
        return self._index.measurements(site)

    def _is_in_name(self, value: Measurement) -> bool:
        named = self._names.within(value.start, value.end)
        return any(start < value.start < end for start, end, _ in named)

    def _has_context(self, found: Found, context: str) -> bool:
        if not context:
            return False
        heading = found.line.table and found.line.row is not None and self.heading(found)
        start, end = self._unit_of(found.line, found.value.start)
        return context.lower() in f"{heading or ''}\n{self._index.text[start:end]}".lower()

    def heading(self, found: Found) -> str:
        """The heading of a value's column, if it is in a table."""
        line = found.line
        if line.table is None or line.row is None:
            return ""
        return line.table.columns[self._index.column_at(line, found.value.start)]

    def _heads_any(self, header: Line, start: int, values: Sequence[Found]) -> bool:
        place = header.block, self._index.column_at(header, start)
        return any(
            (found.line.block, self._index.column_at(found.line, found.value.start)) == place
            for found in values
            if found.linked and found.line.row is not None
        )

    def _site(self, line: Line, offset: int) -> Span:
        if line.table and line.row is not None and line.row != HEADER:
            return self._cell(line, line.table, self._index.column_at(line, offset))
        return self._index.sentence_at(line, offset)

    def _cell(self, line: Line, table: Table, column: int) -> Span:
        place = cell_place(self._index.paper, line.block, line.row or 0, column)
        return place.start, place.end

    def _unit_of(self, line: Line, offset: int) -> Span:
        return self._index.sentence_at(line, offset) if line.row is None else (line.start, line.end)

    def _line_span(self, offset: int) -> Span:
        line = self._index.line_at(offset)
        return line.start, line.end
