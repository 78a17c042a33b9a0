"""A large table: the model says which column holds which field, and the toolkit reads the rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from sciwidgets.extraction.model.parts import Part, pack, render
from sciwidgets.extraction.model.properties import OTHER, Vocabulary
from sciwidgets.extraction.model.replies import slot_values
from sciwidgets.extraction.model.rows import Row
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.extraction.tables import cell_measurement
from sciwidgets.papers.model import Table
from sciwidgets.quantities import compatible, is_blank

Columns = dict[str, list[int]]

_LARGE = 40
_SHOWN_ROWS = 6
_ROWS_A_REQUEST = 80
_PROBED_ROWS = 40


class LargeTable:
    def __init__(
        self, table: Table, slots: Sequence[Slot], label: str | None, vocabulary: Vocabulary
    ) -> None:
        self._table, self._slots, self._label, self._vocabulary = table, slots, label, vocabulary
        self._probed = _spread(len(table.rows), _PROBED_ROWS) if len(table.rows) >= _LARGE else []

    def is_mappable(self) -> bool:
        """Long, with headings, and with a column of some field's dimension."""
        quantities = [slot for slot in self._slots if slot.is_quantity]
        columns = range(len(self._table.columns) if self._probed and self._table.header else 0)
        return any(self._holds(slot, column) for slot in quantities for column in columns)

    def question(self, title: str) -> str:
        table = self._table
        shown = replace(table, rows=tuple(table.rows[row] for row in _spread(len(table.rows), _SHOWN_ROWS)))
        count = len(table.columns)
        return f"{render(title, [shown])}\n\nColumns are numbered from 0 at the left to {count - 1}."

    def parts(self, most_characters: int) -> list[Part]:
        """The rows themselves, few enough at a time that a model does not skip any."""
        table = self._table
        return pack([table], min(most_characters, len(table.markdown) * _ROWS_A_REQUEST // len(table.rows)))

    def columns_said(self, reply: Any) -> Columns | None:
        """The reply's mapping, if it is one and the table bears it out."""
        if not isinstance(reply, dict) or not isinstance(reply.get("columns"), dict):
            return None
        if reply.get("all_rows", True) is not True:
            return None
        columns: Columns = {}
        for name, said in slot_values(reply["columns"], self._slots).items():
            listed = said if isinstance(said, list) else [] if said is None else [said]
            found = [self._column(each) for each in listed]
            if None in found:
                return None
            columns[name] = sorted({column for column in found if column is not None})
        return self._checked(columns)

    def columns_shown_by(self, rows: Sequence[Row], first: int) -> Columns | None:
        """The mapping behind items that a model gave for the sample rows. `first` is the table's offset."""
        columns: dict[str, set[int]] = defaultdict(set)
        for claim in (claim for row in rows for claim in row.claims):
            place = claim.place
            inside = 0 <= place.start - first < len(self._table.markdown)
            if not (claim.linked and inside) or place.row is None or place.column is None:
                return None
            columns[claim.field].add(place.column)
        if len(rows) < _SHOWN_ROWS:
            return None
        return self._checked({name: sorted(found) for name, found in columns.items()})

    def _checked(self, said: Mapping[str, list[int]]) -> Columns | None:
        columns = {name: found for name, found in said.items() if found}
        used = [column for found in columns.values() for column in found]
        if not columns or len(used) != len(set(used)) or (self._label and self._label not in columns):
            return None
        for slot in self._slots:
            mapped = columns.get(slot.name, [])
            if not all(self._holds(slot, column) for column in mapped):
                return None
            if slot.is_quantity and not self._is_best(slot, mapped):
                return None
        return columns

    def _is_best(self, slot: Slot, mapped: Sequence[int]) -> bool:
        """No mapped heading is about something else, and none that names the field was passed over."""
        affinities = [self._vocabulary.affinity(slot.name, heading) for heading in self._table.columns]
        own = [affinities[column] for column in mapped]
        named = [each for column, each in enumerate(affinities) if each > 0 and self._holds(slot, column)]
        return OTHER not in own and (not named or max(own, default=0) >= max(named))

    def _holds(self, slot: Slot, column: int) -> bool:
        table = self._table
        filled = [row for row in self._probed if not is_blank(table.rows[row][column])]
        found = [cell_measurement(table, row, column) for row in filled]
        if slot.is_quantity:
            fitting = sum(each is not None and compatible(each.unit, slot.field.unit) for each in found)
        else:
            fitting = sum(each is None or not each.unit for each in found)
        return 2 * fitting > len(filled)

    def _column(self, said: Any) -> int | None:
        headings = self._table.columns
        if isinstance(said, str) and headings.count(said) == 1:
            return headings.index(said)
        number = str(said)
        return int(number) if number.isdecimal() and len(number) < 6 and int(number) < len(headings) else None


def _spread(count: int, wanted: int) -> list[int]:
    return sorted({step * (count - 1) // (wanted - 1) for step in range(wanted)})
