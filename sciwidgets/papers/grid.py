"""Cells with spans to a rectangular grid, and the grid's header rows."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec import Struct

from sciwidgets.errors import PaperError
from sciwidgets.papers import limits
from sciwidgets.papers.headers import EMPTY, Line, Placed, header_depth, split_at_headers, spread, title_rows
from sciwidgets.papers.inline import BREAK, are_stacked_values, finish, finish_lines, join_lines
from sciwidgets.papers.model import Row

_NOTE = re.compile(r"notes?\b|abbreviations?\b|sources?:|[*†‡^]", re.I)


class Cell(Struct, gc=False):
    """`text` is marked text. `column` places a cell that does not simply follow its neighbour."""

    text: str
    columns: int = 1
    rows: int = 1
    column: int | None = None


class Grid(Struct):
    """A table's parts, each a header and its rows. A new header within the rows starts a new part."""

    parts: list[tuple[tuple[Row, ...], tuple[Row, ...]]]
    # Opening rows that really belong to the caption, and closing rows that are really notes.
    title: str
    footnotes: tuple[str, ...]


class GridBuilder:
    """Builds the grids of one paper, within the limits that they share."""

    def __init__(self) -> None:
        self._cells = 0
        self._characters = 0

    def build(self, rows: Sequence[Sequence[Cell]], header_rows: int = 0) -> Grid:
        """`header_rows` is how many rows the source marks as header; with none, the cells decide."""
        lines = self._place(rows, header_rows)
        kept = [any(cell.text and cell.row == index for cell in line) for index, line in enumerate(lines)]
        header_rows = sum(kept[:header_rows])
        lines = [line for line, keep in zip(lines, kept, strict=True) if keep]
        footnotes = _pop_notes(lines)
        depth = header_depth(lines, header_rows)
        titles = title_rows(lines[:depth])
        title = "; ".join(line[0].text for line in lines[:titles])
        parts = split_at_headers(lines[titles:], depth - titles)
        return Grid([_part(header, body) for header, body in parts if body], title, footnotes)

    def _place(self, rows: Sequence[Sequence[Cell]], header_rows: int) -> list[Line]:
        lines: list[Line] = [[] for _ in rows]
        width = 0
        for index, (row, line) in enumerate(zip(rows, lines, strict=True)):
            # A header cell's span is often one too long; a full first body row shows that.
            if index and index == header_rows and sum(cell.columns for cell in row) >= width:
                for below in lines[index:]:
                    below.clear()
            column = 0
            for cell in row:
                if cell.column is not None:
                    column = max(column, cell.column)
                while column < len(line) and line[column] is not EMPTY:
                    column += 1
                end = column + cell.columns
                stack = finish_lines(cell.text) if BREAK in cell.text else None
                text = finish(cell.text) if stack is None else join_lines(stack)
                covered = lines[index : index + cell.rows]
                if end > width:
                    self._widen(end, (end - width) * len(rows))
                    width = end
                self.count((len(text) + 1) * cell.columns * len(covered))
                span = [Placed(text, stack, index, column, cell.columns)] * cell.columns
                for target in covered:
                    if len(target) < column:
                        target += [EMPTY] * (column - len(target))
                    target[column:end] = span
                column = end
        return [line + [EMPTY] * (width - len(line)) for line in lines]

    def _widen(self, width: int, cells: int) -> None:
        self._cells += cells
        if width > limits.TABLE_COLUMNS:
            raise PaperError(f"A table is wider than the limit of {limits.TABLE_COLUMNS:,} columns.")
        if self._cells > limits.TABLE_CELLS:
            raise PaperError(f"The tables hold more than the limit of {limits.TABLE_CELLS:,} cells.")

    def count(self, characters: int) -> None:
        self._characters += characters
        limits.check_size("The text of the tables", self._characters, limits.TABLE_CHARACTERS)


def span_count(attribute: str | None) -> int:
    """A span as markup gives it; anything but a positive number is 1."""
    digits = (attribute or "").strip()
    return max(1, int(digits[:9])) if digits.isdecimal() else 1


def _part(header: list[Line], body: list[Line]) -> tuple[tuple[Row, ...], tuple[Row, ...]]:
    # Typesetters put empty columns between groups.
    used = sorted({cell.column for line in (*header, *body) for cell in line if cell.text})
    rows = tuple([row for line in body for row in _body_rows(line, used)])
    return spread([tuple(line[column].text for column in used) for line in header]), rows


def _body_rows(line: Line, used: list[int]) -> list[Row]:
    """A row, or several where each cell stacks the same number of entries."""
    cells = [line[column] if line[column].column == column else EMPTY for column in used]
    row = tuple([cell.text for cell in cells])
    stacks = [cell.lines for cell in cells if cell.lines]
    if len(stacks) < 2 or len(stacks) != sum(map(bool, row)) or len({len(stack) for stack in stacks}) > 1:
        return [row]
    names = stacks[0]
    values = any(all(map(are_stacked_values, stack, stack[1:], strict=False)) for stack in stacks[1:])
    wrapped_name = len(names) == 2 and (
        names[1][0] == "(" or (names[0][0].isupper() and "a" <= names[1][0] <= "z")
    )
    if len(names) < 2 or wrapped_name or not values:
        return [row]
    return [tuple(cell.lines[entry] if cell.lines else "" for cell in cells) for entry in range(len(names))]


def _pop_notes(lines: list[Line]) -> tuple[str, ...]:
    notes: list[str] = []
    while len(lines) > 2 and len(lines[-1]) > 1:
        last = lines[-1][0]
        alone = all(cell is last or not cell.text for cell in lines[-1])
        if not alone or not (_NOTE.match(last.text) or (len(last.text) > 60 and last.columns > 1)):
            break
        notes += reversed(last.lines or [last.text])
        lines.pop()
    return tuple(reversed(notes))
