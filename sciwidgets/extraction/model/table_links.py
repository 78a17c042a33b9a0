"""Whether a table gives a cell to an object, and to a field."""

from __future__ import annotations

import re
from bisect import bisect_left

from sciwidgets.extraction.model.index import HEADER, Line, PaperIndex
from sciwidgets.extraction.model.mentions import Name, Names
from sciwidgets.extraction.model.properties import OTHER, Vocabulary
from sciwidgets.extraction.places import table_at
from sciwidgets.papers.model import Table

_WORD = re.compile(r"[^\W\d_]")
_NUMERIC = re.compile(r"[^\w|]{0,4}\d")
_VALUE_HEADING = re.compile(r"\b(?:values?|mean|median|estimates?|best|adopted|results?|this work)\b", re.I)


class TableLinks:
    def __init__(self, index: PaperIndex, names: Names, vocabulary: Vocabulary) -> None:
        self._index, self._names, self._vocabulary = index, names, vocabulary

    def affinity(self, field: str, table: Table, row: int, column: int) -> float:
        """As `Vocabulary.affinity`, and OTHER too when another column or row has a better claim."""
        headings, labels = table.columns, [cells[0] for cells in table.rows[:200]]
        by_column = self._vocabulary.affinity(field, headings[column])
        by_row = self._vocabulary.affinity(field, table.rows[row][0]) if column else 0
        own = max(by_column, by_row)
        if own == 1:
            return own
        if own <= 0 and OTHER in (by_column, by_row):
            return OTHER
        best = max(self._vocabulary.affinity(field, text) for text in (*headings, *labels))
        return OTHER if best > own else own

    def belongs(self, name: Name, line: Line, column: int) -> bool:
        index, table, row = self._index, table_at(self._index.paper, line.block), line.row
        assert row is not None
        first = index.paper.offsets[line.block]
        inside = name.mentions[
            bisect_left(name.mentions, (first,)) : bisect_left(name.mentions, (first + len(table.markdown),))
        ]
        places = [(index.line_at(start), start) for start, _ in inside]
        cells = [(at.row, index.column_at(at, start)) for at, start in places if at.row is not None]
        if cells:
            return any(self._governs(table, *cell, row, column) for cell in cells)
        if not self._has_one_object(table, row, column):
            return False
        caption = index.line_at(first)
        if table.caption and (named := self._names.within(caption.start, caption.end)):
            return all(other is name for _, _, other in named)
        return self._names.count == 1 and bool(name.mentions) and index.line_at(name.mentions[0][0]).block < 0

    def _governs(self, table: Table, name_row: int, name_column: int, row: int, column: int) -> bool:
        """Whether the name in one cell stands for the value in another."""
        if name_row == HEADER:
            return name_column == column or (name_column == 0 and self._has_one_object(table, row, column))
        if name_row == row:
            return _same_block(table, name_column, column)
        if name_row > row:
            return False
        between = table.rows[name_row + 1 : row + 1]
        if _is_group_row(table.rows[name_row]):
            return not any(map(_is_group_row, between))
        if name_column == column:
            # A header that the reader took for a row.
            return name_row < 3 and bool(column) and not any(map(_NUMERIC.match, table.rows[name_row][1:]))
        # A name printed once for several rows.
        unnamed = not any(cells[name_column] for cells in between)
        return unnamed and not any(map(_is_group_row, between)) and _same_block(table, name_column, column)

    def _has_one_object(self, table: Table, row: int, column: int) -> bool:
        """Rows are properties or conditions, and no other column could be another object's."""
        cells, heading = table.rows[row], table.columns[column]
        if self._vocabulary.names_property(heading):
            labels = (cell for cell in cells[:column] if not _NUMERIC.match(cell))
            return not any(map(_WORD.search, labels))
        alone = sum(bool(_NUMERIC.match(cell)) for cell in cells[1:]) == 1
        is_property = self._vocabulary.names_property(cells[0]) or not self._vocabulary.names_property(
            table.caption
        )
        return is_property and (alone or bool(_VALUE_HEADING.search(heading)))


def _is_group_row(cells: tuple[str, ...]) -> bool:
    return len(cells) > 1 and sum(map(bool, cells)) == 1


def _same_block(table: Table, name_column: int, column: int) -> bool:
    """Side-by-side blocks repeat the heading of the names; each value follows its own name."""
    heading = table.columns[name_column]
    twins = [at for at, other in enumerate(table.columns) if heading and other == heading] or [name_column]
    return name_column == max((at for at in twins if at <= column), default=twins[0])
