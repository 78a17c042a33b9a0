"""The rows and cells of a LaTeX table."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from sciwidgets.papers.grid import Cell, span_count
from sciwidgets.papers.headers import is_number
from sciwidgets.papers.inline import finish
from sciwidgets.papers.latex.columns import Column
from sciwidgets.papers.latex.prose import ProseReader, skip_row_gap
from sciwidgets.papers.latex.tokens import Stream, Tokens
from sciwidgets.papers.latex.vocabulary import commands

_ROW_ENDS = frozenset(commands("\\ tabularnewline cr nl"))
_RULES = frozenset(commands("hline midrule tableline colrule Xhline"))
_SECTION_ENDS = frozenset(commands("endfirsthead endhead endfoot endlastfoot"))
_TRIM = re.compile(r"\s*\([lr]*\)?")
_TRIM_REST = re.compile(r"[lr]*\)?")
_GOES_ON = re.compile(r"±|[\x01\x02]|\.\d|×")
_MAX_RULED_HEADER = 4


class _Row(Struct):
    cells: list[Tokens]
    # The rule or the end of a longtable's head or foot that comes before the row.
    marks: list[str]


def read_tabular(prose: ProseReader, columns: list[Column], body: Tokens) -> tuple[list[list[Cell]], int]:
    """The rows of a tabular or longtable, and how many stand above the rule that ends its header."""
    head, rest = _longtable_parts(list(_split(body)))
    rows = [*head, *rest]
    cells = [_cells(prose, columns, row) for row in rows]
    return _settled(prose, columns, cells), len(head) or _ruled_header(rows, cells)


def read_deluxetable(
    prose: ProseReader, columns: list[Column], head: Tokens, body: Tokens
) -> tuple[list[list[Cell]], int]:
    header = [_cells(prose, columns, row, decimal_pairs=True) for row in _split(head)]
    rows = [_cells(prose, columns, row) for row in _split(body)]
    return _settled(prose, columns, [*header, *rows]), len(header)


def _split(body: Tokens) -> Iterator[_Row]:
    stream = Stream(body)
    stack, depth = stream.stack, 0
    row = _Row([[]], [])
    while stack:
        token = stack.pop()
        if token == "{" or token.startswith("\\begin{"):
            depth += 1
        elif token == "}" or token.startswith("\\end{"):
            depth = max(0, depth - 1)
        elif depth:
            pass
        elif token == "&":
            row.cells.append([])
            continue
        elif token in _ROW_ENDS or token in _SECTION_ENDS or token in ("\\cutinhead", "\\sidehead"):
            yield row
            row = _Row([[]], [token] if token in _SECTION_ENDS else [])
            if token in _ROW_ENDS:
                skip_row_gap(stream)
            elif token not in _SECTION_ENDS:
                yield _Row([stream.argument()], [])
            continue
        elif token == "\\kill":
            row.cells = [[]]
            continue
        elif token == "\\cmidrule":
            _skip_partial_rule(stream)
            continue
        elif token in _RULES:
            row.marks.append(token)
            if token == "\\Xhline":
                stream.argument()
            elif token == "\\midrule":
                skip_row_gap(stream)
            continue
        elif token in ("\\toprule", "\\bottomrule", "\\addlinespace", "\\par"):
            skip_row_gap(stream)
            continue
        row.cells[-1].append(token)
    yield row


def _skip_partial_rule(stream: Stream) -> None:
    stream.optional()
    trim = stream.take(_TRIM)
    while trim and not trim.endswith(")") and stream.peek() == "{":
        stream.argument()
        trim = stream.take(_TRIM_REST)
    stream.argument()


def _longtable_parts(rows: list[_Row]) -> tuple[list[_Row], list[_Row]]:
    """A longtable's first head, and its body with the closing foot; what repeats on each page is dropped."""
    parts: dict[str, list[_Row]] = {}
    body: list[_Row] = []
    for row in rows:
        if row.marks and row.marks[0] in _SECTION_ENDS:
            parts[row.marks[0]], body = body, []
        body.append(row)
    return parts.get("\\endfirsthead") or parts.get("\\endhead", []), body + parts.get("\\endlastfoot", [])


def _ruled_header(rows: list[_Row], cells: list[list[Cell]]) -> int:
    filled = 0
    for index, (row, line) in enumerate(zip(rows, cells, strict=True)):
        if filled and row.marks:
            # Where every row is ruled off, the first rule says nothing.
            return 0 if all(later.marks for later in rows[index : index + 3]) and len(rows) > 4 else index
        texts = [finish(cell.text) for cell in line]
        if filled and line and line[0].column == 0 and any(map(is_number, texts[1:])):
            return 0
        filled += bool(line)
        if filled > _MAX_RULED_HEADER:
            break
    return 0


def _cells(prose: ProseReader, columns: list[Column], row: _Row, decimal_pairs: bool = False) -> list[Cell]:
    """The cells of a row that hold something, each with its column."""
    cells, position = [], 0
    for tokens in row.cells:
        width, height = _count_after("\\multicolumn", tokens), _count_after("\\multirow", tokens)
        column = columns[position] if position < len(columns) and "\\multicolumn" not in tokens else Column()
        if "\\twocolhead" in tokens:
            tokens, width = [token for token in tokens if token != "\\twocolhead"], 2
        if decimal_pairs:
            # An AASTeX D column is two columns in the head and one in the data.
            width -= sum(each.kind in "Dd" for each in columns[position : position + width - 1])
        # Within a cell, \tablenum is siunitx's number and not AASTeX's.
        tokens = ["\\num" if token == "\\tablenum" else token for token in tokens]
        text = "" if "\\nocolhead" in tokens else prose.marked(column.printed(tokens)).strip()
        if text:
            cells.append(Cell(text, max(1, width), height, position))
        position += max(1, width)
    return cells


def _count_after(command: str, tokens: Tokens) -> int:
    if command not in tokens:
        return 1
    stream = Stream(tokens[tokens.index(command) + 1 :])
    stream.optional()
    count = stream.name().partition(".")[0]
    return span_count(count.lstrip("-")) * (-1 if count.startswith("-") else 1)


def _settled(prose: ProseReader, columns: list[Column], rows: list[list[Cell]]) -> list[list[Cell]]:
    _settle_multirows(rows)
    for index in range(len(columns) - 1, 0, -1):
        if (joint := columns[index].joint) is not None:
            _join_columns(rows, index, prose.marked(joint))
    return rows


def _settle_multirows(rows: list[list[Cell]]) -> None:
    r"""A \multirow covers only rows that leave its place empty, upwards if its count is negative."""
    tall = [(index, cell) for index, row in enumerate(rows) for cell in row if cell.rows != 1]
    taken = [{cell.column for cell in row} for row in rows] if tall else []
    for index, cell in tall:
        step, end = (1 if cell.rows > 0 else -1), index
        while abs(end - index) + 1 < abs(cell.rows) and 0 <= end + step < len(rows):
            if cell.column in taken[end + step]:
                break
            end += step
        cell.rows = abs(end - index) + 1
        if end < index:
            rows[index] = [other for other in rows[index] if other is not cell]
            rows[end] = sorted([*rows[end], cell], key=lambda each: each.column or 0)


def _join_columns(rows: list[list[Cell]], right: int, joint: str) -> None:
    r"""Make one column of two that only align one value, as r@{$\pm$}l and r@{.}l do."""
    pairs = [
        (left, cell)
        for row in rows
        for left, cell in pairwise(row)
        if cell.column == right and left.column == right - 1
    ]
    numeric = [cell for left, cell in pairs if is_number(finish(left.text))]
    if not joint.strip() and not (numeric and all(_GOES_ON.match(cell.text) for cell in numeric)):
        return
    for left, cell in pairs:
        left.text += joint + " " * cell.text.startswith(("±", "×")) + cell.text
        left.columns, cell.text = cell.columns + 1, ""
    for row in rows:
        row[:] = [cell for cell in row if cell.text]
        for cell in row:
            start = cell.column or 0
            if start >= right:
                cell.column = start - 1
            elif start + cell.columns > right:
                cell.columns -= 1
