"""Cells with spans to a rectangular grid, and the grid's header rows."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec import Struct

from sciwidgets.errors import PaperError
from sciwidgets.papers import limits
from sciwidgets.papers.inline import BREAK, are_stacked_values, finish, finish_lines, join_lines
from sciwidgets.papers.model import Row

_MAX_HEADER_ROWS = 5
_NUMBER = re.compile(r"[<>≤≥~≈(]? ?[-−–+]? ?[.,]?\d+(?![-,]\d*-?[A-Za-zα-ω]{3}|[\dA-DF-Z])")
_NO_VALUE = re.compile(r"[\W_]*(?:n\.?/?[ads]|tr?|nil|none|yes|no)?[\W_]*(?:\^\S+)?", re.I)
_BRACKETED = re.compile(r"[(\[].*[)\]](?:\^\S+)?|%")
_NOTE = re.compile(r"notes?\b|abbreviations?\b|sources?:|[*†‡^]", re.I)


class Cell(Struct, gc=False):
    """`text` is marked text. `column` places a cell that does not simply follow its neighbour."""

    text: str
    columns: int = 1
    rows: int = 1
    column: int | None = None


class Grid(Struct):
    header: tuple[Row, ...]
    rows: tuple[Row, ...]
    # Closing rows that are really notes.
    footnotes: tuple[str, ...]


class _Placed(Struct, gc=False):
    text: str
    lines: list[str] | None
    row: int
    column: int
    columns: int


_Line = list[_Placed]
_EMPTY = _Placed("", None, -1, -1, 1)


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
        depth = _header_depth(lines, header_rows)
        # Typesetters put empty columns between groups.
        used = sorted({cell.column for line in lines for cell in line if cell.text})
        header = tuple(tuple(line[column].text for column in used) for line in lines[:depth])
        return Grid(header, tuple(row for line in lines[depth:] for row in _body_rows(line, used)), footnotes)

    def _place(self, rows: Sequence[Sequence[Cell]], header_rows: int) -> list[_Line]:
        lines: list[_Line] = [[] for _ in rows]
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
                while column < len(line) and line[column] is not _EMPTY:
                    column += 1
                end = column + cell.columns
                stack = finish_lines(cell.text) if BREAK in cell.text else None
                text = finish(cell.text) if stack is None else join_lines(stack)
                covered = lines[index : index + cell.rows]
                if end > width:
                    self._widen(end, (end - width) * len(rows))
                    width = end
                self._count((len(text) + 1) * cell.columns * len(covered))
                span = [_Placed(text, stack, index, column, cell.columns)] * cell.columns
                for target in covered:
                    if len(target) < column:
                        target += [_EMPTY] * (column - len(target))
                    target[column:end] = span
                column = end
        return [line + [_EMPTY] * (width - len(line)) for line in lines]

    def _widen(self, width: int, cells: int) -> None:
        self._cells += cells
        if width > limits.TABLE_COLUMNS:
            raise PaperError(f"A table is wider than the limit of {limits.TABLE_COLUMNS:,} columns.")
        if self._cells > limits.TABLE_CELLS:
            raise PaperError(f"The tables hold more than the limit of {limits.TABLE_CELLS:,} cells.")

    def _count(self, characters: int) -> None:
        self._characters += characters
        limits.check_size("The text of the tables", self._characters, limits.TABLE_CHARACTERS)


def span_count(attribute: str | None) -> int:
    """A span as markup gives it; anything but a positive number is 1."""
    digits = (attribute or "").strip()
    return max(1, int(digits[:9])) if digits.isdecimal() else 1


def is_number(cell: str) -> bool:
    return bool(_NUMBER.match(cell))


def _body_rows(line: _Line, used: list[int]) -> list[Row]:
    """A row, or several where each cell stacks the same number of entries."""
    cells = [line[column] if line[column].column == column else _EMPTY for column in used]
    row = tuple([cell.text for cell in cells])
    stacks = [cell.lines for cell in cells if cell.lines]
    if len(stacks) < 2 or len(stacks) != sum(map(bool, row)) or len({len(stack) for stack in stacks}) > 1:
        return [row]
    names = stacks[0]
    values = any(all(map(are_stacked_values, stack, stack[1:])) for stack in stacks[1:])
    wrapped_name = len(names) == 2 and (
        names[1][0] == "(" or (names[0][0].isupper() and "a" <= names[1][0] <= "z")
    )
    if len(names) < 2 or wrapped_name or not values:
        return [row]
    return [tuple(cell.lines[entry] if cell.lines else "" for cell in cells) for entry in range(len(names))]


def _pop_notes(lines: list[_Line]) -> tuple[str, ...]:
    notes: list[str] = []
    while len(lines) > 2 and (last := lines[-1][0]).columns > 1:
        alone = all(cell is last or not cell.text for cell in lines[-1])
        if not alone or not (len(last.text) > 60 or _NOTE.match(last.text)):
            break
        notes += reversed(last.lines or [last.text])
        lines.pop()
    return tuple(reversed(notes))


def _header_depth(lines: list[_Line], marked: int) -> int:
    if len(lines) < 2:
        return 0
    sample = lines[1:40]
    numeric = [
        2 * sum(is_number(cell.text) for cell in column)
        > sum(not _NO_VALUE.fullmatch(cell.text) for cell in column) / 1.2
        for column in zip(*sample, strict=True)
    ]
    depth = marked if marked < len(lines) else 0
    if not depth and not _opens_with_header(lines, numeric):
        return 0
    depth = max(depth, 1)
    while depth < min(_MAX_HEADER_ROWS, len(lines) - 1) and _continues_header(lines, depth, numeric, marked):
        depth += 1
    return depth


def _opens_with_header(lines: list[_Line], numeric: list[bool]) -> bool:
    first = [cell.text for cell in lines[0]]
    numbers = [text for text in first[1:] if is_number(text)]
    if not numbers or not first[0] or any(cell.columns > 1 for cell in lines[0]):
        return True
    if any(below and _is_words(text) for text, below in zip(first, numeric, strict=True)):
        return True
    # Doses, times or years above measured values.
    leading = [re.fullmatch(r"(\d+(?:\.\d+)?) ?(\D*)", text) for text in numbers]
    steps = [float(match[1]) for match in leading if match]
    if len(steps) < max(2, len(numbers)) or sorted(set(steps)) not in (steps, steps[::-1]):
        return False
    shapes = {_shape(cell.text) for line in lines[1:4] for cell in line[1:]}
    return not shapes.issuperset(map(_shape, numbers))


def _continues_header(lines: list[_Line], depth: int, numeric: list[bool], marked: int) -> bool:
    above, line = lines[depth - 1], lines[depth]
    own = [(column, cell) for column, cell in enumerate(line) if cell.text and cell is not above[column]]
    if any(cell.text and cell is over for cell, over in zip(line, above, strict=True)):
        return True
    texts = [cell.text for column, cell in own if column]
    if not texts:
        return False
    if all(_BRACKETED.fullmatch(text) for text in texts) and not any(
        "." in text and is_number(text) for text in texts
    ):
        return True
    if any(map(is_number, texts)):
        divides = all(above[column].columns > 1 for column, _ in own)
        return divides and not line[0].text and not marked and bool(lines[depth + 1][0].text)
    over_numbers = [cell for column, cell in own if numeric[column] and _is_words(cell.text)]
    divides = any(above[column].columns > cell.columns for column, cell in own if column)
    if len({cell.column for _, cell in own}) == 1 and own[0][1].columns > 1:
        return False
    titled = len({id(cell) for cell in above if cell.text}) == 1
    return (divides and (bool(over_numbers) or not marked)) or (
        bool(over_numbers) and (titled or not line[0].text)
    )


def _is_words(text: str) -> bool:
    return not is_number(text) and not _NO_VALUE.fullmatch(text)


def _shape(text: str) -> str:
    return re.sub(r"\d{1,3}", "0", text)
