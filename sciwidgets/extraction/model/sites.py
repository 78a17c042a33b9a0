"""The sentences and cells where a number may stand, and the measurements that each holds."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from sciwidgets.extraction.model.index import Cell, Line, PaperIndex, Span, significant_digits
from sciwidgets.extraction.model.mentions import Name, Names, find_text
from sciwidgets.extraction.model.numbers import Said
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.extraction.places import cell_place
from sciwidgets.extraction.tables import cell_measurement
from sciwidgets.extraction.tables.captions import stated_unit
from sciwidgets.extraction.wording import Wording
from sciwidgets.quantities import Heading, Measurement, parse_column, parse_heading

_wording = lru_cache(maxsize=256)(Wording)

_MOST_MENTIONS = 200
_MOST_FOLLOWING = 40
_LOGARITHM = re.compile(r"\b(log(?:10|_\S+)?[ (][^=,;:]{1,40}?) ?(?:[=≈≃∼~]|\bof|\bis|\bwas|(?=[<>≤≥])) ?\Z")


class Sites:
    def __init__(self, index: PaperIndex, names: Names) -> None:
        self._index, self._names = index, names

    def beside(self, name: Name | None, said: Said) -> Iterator[Span]:
        """On the lines that name the object, those with the number as the model spelled it."""
        text = self._index.text
        for line in name.lines if name and said.number else ():
            at = text.find(said.number, line.start, line.end)
            while at >= 0:
                site = self._site(line, at)
                yield site
                at = text.find(said.number, max(site[1], at + 1), line.end)

    def anywhere(self, name: Name | None, said: Said) -> Iterator[Span]:
        """All about the object, for a number converted or in words; then its digits in any spelling."""
        index = self._index
        yield from self.beside(name, said)
        if said.number:
            starts = index.numbers.get(significant_digits(said.number), [])
        else:
            starts = [start for start, _ in find_text(index, said.text)]
        for start, _ in name.mentions[:_MOST_MENTIONS] if name else ():
            line = index.line_at(start)
            if cell := index.cell_at(line, start):
                yield from (self._span(line, cell.row, at) for at in range(len(cell.table.columns)))
            else:
                yield index.sentence_at(line, start)
        for line in name.lines[:_MOST_MENTIONS] if name else ():
            first = bisect_left(starts, line.start)
            following = ((index.line_at(at), at) for at in starts[first : first + _MOST_FOLLOWING])
            yield from (self._site(other, at) for other, at in following if other.block == line.block)
        yield from (self._site(index.line_at(start), start) for start in starts)

    def values(self, slot: Slot, line: Line, site: Span) -> Sequence[Measurement]:
        """Each with the unit, scale and logarithm that its heading or its own words give."""
        index = self._index
        if cell := index.cell_at(line, site[0]):
            # Without its own unit, a number among words may lack the heading's scale.
            whole = _read_cell(slot, cell)
            if whole is None:
                return [value for value in index.measurements(site) if value.unit]
            end = (
                site[0] + len(whole.text)
                if whole.text and index.text.startswith(whole.text, site[0])
                else site[1]
            )
            remarks = (
                [value for value in index.measurements((end, site[1])) if value.unit] if end < site[1] else []
            )
            return [replace(whole, text=index.text[site[0] : end], start=site[0], end=end), *remarks]
        values = [value for value in index.measurements(site) if not self._is_in_name(value)]
        if slot.is_logarithm or index.text.find("log", *site) < 0:
            return values
        return [found for value in values if (found := self._without_logarithm(site, value))]

    def _without_logarithm(self, site: Span, value: Measurement) -> Measurement | None:
        """For "log(M/Msun) = 8.5", the mass."""
        logarithm = _LOGARITHM.search(self._index.text, max(site[0], value.start - 60), value.start)
        if not (logarithm and (heading := parse_heading(logarithm[1])).log):
            return value
        number = value.text.removesuffix(value.unit or "")
        (read,) = parse_column([number], replace(heading, unit=heading.unit or value.unit))
        return read and replace(read, text=value.text, start=value.start, end=value.end)

    def _is_in_name(self, value: Measurement) -> bool:
        named = self._names.within(value.start, value.end)
        return any(start < value.start or end > value.end for start, end, _ in named)

    def _site(self, line: Line, offset: int) -> Span:
        cell = self._index.cell_at(line, offset)
        return self._span(line, cell.row, cell.column) if cell else self._index.sentence_at(line, offset)

    def _span(self, line: Line, row: int, column: int) -> Span:
        place = cell_place(self._index.paper, line.block, row, column)
        return place.start, place.end


def _read_cell(slot: Slot, cell: Cell) -> Measurement | None:
    cells = cell.table.rows[cell.row]
    if slot.is_logarithm:
        # The field asks for the logarithm itself, which the table's reader would undo.
        for heading in map(parse_heading, (cell.heading, *cells[: min(cell.column, 2)])):
            if heading.log:
                unit = heading.unit if slot.field.unit else None
                return parse_column([cells[cell.column]], Heading("", unit, heading.scale))[0]
    read = cell_measurement(*cell)
    if read and slot.field.unit and not read.unit:
        # The caption or a note may give each field its own unit.
        stated = stated_unit(cell.table, _wording(slot.field))
        return parse_column([read.text], stated)[0] if stated.scale != 1 else replace(read, unit=stated.unit)
    return read
