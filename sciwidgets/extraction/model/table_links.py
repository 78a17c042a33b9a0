"""Whether a table gives a cell to an object, and to a field."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right

from sciwidgets.extraction.model.index import HEADER, Cell, Line, PaperIndex
from sciwidgets.extraction.model.mentions import Name, Names
from sciwidgets.extraction.model.properties import OTHER, Vocabulary, stems
from sciwidgets.extraction.vocabulary import word_set
from sciwidgets.papers.model import Table

_WORD = re.compile(r"[^\W\d_]")
_GOES_ON = re.compile(r" \w")
_RELATED = word_set("host parent neighbour neighbor nearest note comment remark")
_NUMERIC = re.compile(r"[^\w|]{0,4}\d")
_SUBHEADING = re.compile(r"\A[A-Za-z][a-z -]*(?:parameters|properties|quantities):?\Z", re.I)
_VALUE_HEADING = re.compile(r"\b(?:values?|mean|median|estimates?|best|adopted|results?|this work)\b", re.I)


class TableLinks:
    def __init__(self, index: PaperIndex, names: Names, vocabulary: Vocabulary) -> None:
        self._index, self._names, self._vocabulary = index, names, vocabulary
        self._best: dict[tuple[str, int], float] = {}
        self._cells: dict[tuple[Name, int], list[tuple[int, int]]] = {}

    def affinity(self, field: str, line: Line, cell: Cell) -> float:
        """As `Vocabulary.affinity`, and OTHER too when another column or row has a better claim."""
        table, affinity = cell.table, self._vocabulary.affinity
        by_column = affinity(field, cell.heading)
        if self._vocabulary.is_derived(field, cell.heading):
            return OTHER
        if by_column == 1:
            return 1
        labels = [text for text in table.rows[cell.row][: min(cell.column, 2)] if not _NUMERIC.match(text)]
        by_row = affinity(field, " ".join(labels))
        own = max(by_column, by_row)
        if by_column == OTHER or (by_row == OTHER and own <= 0):
            return OTHER
        if (field, line.block) not in self._best:
            texts = (*table.columns, *(cells[0] for cells in table.rows))
            self._best[field, line.block] = max(affinity(field, text) for text in texts)
        if self._best[field, line.block] > own:
            return OTHER
        return own or max(0, affinity(field, table.caption)) / 2

    def belongs(self, name: Name, line: Line, cell: Cell) -> bool:
        index = self._index
        if named := self._cells_of(name, line.block, cell.table):
            above = bisect_right(named, (cell.row, len(cell.table.columns)))
            nearest = {*named[:12], *named[max(0, above - 12) : above]}
            return any(self._governs(*place, cell) for place in nearest)
        if not self._has_one_object(cell):
            return False
        caption = index.line_at(index.paper.offsets[line.block])
        if cell.table.caption and self._names.within(caption.start, caption.end):
            return self._names.only(name, caption)
        return self._names.is_subject_of_paper(name)

    def _cells_of(self, name: Name, block: int, table: Table) -> list[tuple[int, int]]:
        if (name, block) not in self._cells:
            index, first = self._index, self._index.paper.offsets[block]
            low, high = (bisect_left(name.mentions, (at,)) for at in (first, first + len(table.markdown)))
            places = [(index.line_at(start), start, end) for start, end in name.mentions[low:high]]
            places = [place for place in places if place[0].row is not None]
            # Where a cell holds the name alone, longer cells that start with it name something else.
            whole = [place for place in places if index.text[place[1] - 2 : place[2] + 2].count("|") == 2]
            if whole and all(line.row != HEADER for line, _, _ in places):
                places = [place for place in places if not _GOES_ON.match(index.text, place[2])]
            self._cells[name, block] = [
                (line.row or 0, index.column_at(line, start)) for line, start, _ in places
            ]
        return self._cells[name, block]

    def _governs(self, name_row: int, name_column: int, cell: Cell) -> bool:
        """Whether the name in one cell stands for the value in another."""
        table, row, column = cell
        if name_row == HEADER:
            return name_column == column or (name_column == 0 and self._has_one_object(cell))
        if name_row == row:
            return _same_block(table, name_column, column) and not self._is_remark(table, name_column)
        if name_row > row:
            return False
        between = [Cell(table, at, name_column) for at in range(name_row + 1, min(row, name_row + 200) + 1)]
        in_group = row - name_row <= 200 and not any(map(_starts_group, between))
        if Cell(table, name_row, name_column).is_alone:
            return in_group
        if name_column == column:
            # A header that the reader took for a row.
            return name_row < 3 and bool(column) and not any(map(_NUMERIC.match, table.rows[name_row][1:]))
        # A name printed once for several rows.
        unnamed = not any(table.rows[each.row][name_column] for each in between)
        return in_group and unnamed and _same_block(table, name_column, column)

    def _is_remark(self, table: Table, column: int) -> bool:
        """Whether a column names something that the row's object is only related to."""
        return bool(column and stems(table.columns[column]) & _RELATED - self._vocabulary.text_words)

    def _has_one_object(self, cell: Cell) -> bool:
        """Rows are properties or conditions, and no other column could be another object's."""
        cells, names_property = cell.table.rows[cell.row], self._vocabulary.names_property
        if names_property(cell.heading):
            return not any(_WORD.search(text) for text in cells[: cell.column] if not _NUMERIC.match(text))
        alone = sum(bool(_NUMERIC.match(text)) for text in cells[1:]) == 1
        is_property = names_property(cells[0]) or not names_property(cell.table.caption)
        return is_property and (alone or bool(_VALUE_HEADING.search(cell.heading)))


def _starts_group(cell: Cell) -> bool:
    """A row of one cell, unless it only sorts one object's properties: "Orbital parameters"."""
    return cell.is_alone and not _SUBHEADING.search("".join(cell.table.rows[cell.row]))


def _same_block(table: Table, name_column: int, column: int) -> bool:
    """Side-by-side blocks repeat the heading of the names; each value follows its own name."""
    heading = table.columns[name_column]
    twins = [at for at, other in enumerate(table.columns) if heading and other == heading] or [name_column]
    return name_column == max((at for at in twins if at <= column), default=twins[0])
