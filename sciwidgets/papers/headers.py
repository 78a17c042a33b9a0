"""Which rows of a grid are its header, where the source does not say or says too little."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from sciwidgets.papers.model import Row

_MAX_HEADER_ROWS = 5
_SAMPLE_ROWS = 40
# Not a name that starts with a digit, such as 1,8-cineole or 2MASS.
_NUMBER = re.compile(r"[<>≤≥~∼≈(]? ?[-−–+]? ?[.,]?\d+(?![-,]\d*-?[A-Za-zα-ω]{3}|\d|[A-Z]{2})")
_NO_VALUE = re.compile(r"[\W_]*+(?:n\.?/?[ads]|tr?|nil|none|yes|no)?[\W_]*+(?:(?<=\^)\S+)?", re.I)
_BRACKETED = re.compile(r"[(\[].*[)\]](?:\^\S+)?|%")
_STEP = re.compile(r"(\d{1,9}(?:\.\d+)?) ?\D*")


class Placed(Struct, gc=False):
    """A cell in the grid. One object stands in every place that the cell spans."""

    text: str
    lines: list[str] | None
    row: int
    column: int
    columns: int


Line = list[Placed]
EMPTY = Placed("", None, -1, -1, 1)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.match(cell))


def header_depth(lines: list[Line], marked: int) -> int:
    """How many rows are header, given how many the source marks as such."""
    if len(lines) < 2:
        return 0
    numeric = _numeric_columns(lines[1:])
    depth = marked if marked < len(lines) else 0
    if not depth and not _opens_with_header(lines, numeric):
        return 0
    depth = max(depth, 1)
    while depth < min(_MAX_HEADER_ROWS, len(lines) - 1) and _continues_header(lines, depth, numeric, marked):
        depth += 1
    return depth


def title_rows(header: list[Line]) -> int:
    """Several lines of text above the column headings belong to the caption. A single one heads them all."""
    count = 0
    while count < len(header) - 1 and header[count][0].text and _is_alone(header[count]):
        count += 1
    return count if count > 1 else 0


def split_at_headers(lines: list[Line], depth: int) -> Iterator[tuple[list[Line], list[Line]]]:
    """A wide table is often folded: further columns follow below, under a header of their own."""
    header, index = lines[:depth], depth
    body: list[Line] = []
    numeric = _numeric_columns(lines[depth:])
    while index < len(lines):
        if header and body and index < len(lines) - 1 and _restarts(header, lines[index], numeric):
            ahead = lines[index : index + _SAMPLE_ROWS]
            repeated = list(map(_texts, ahead[: len(header)])) == list(map(_texts, header))
            count = len(header) if repeated else max(1, header_depth(ahead, 1))
            if not repeated:
                yield header, body
                header, body = ahead[:count], []
            index += count
        else:
            body.append(lines[index])
            index += 1
    yield header, body


def spread(header: list[Row]) -> tuple[Row, ...]:
    """Carry a heading over the empty cells after it, where the row below shows that it spans them."""
    for level in range(len(header) - 1):
        row, below = list(header[level]), header[level + 1]
        counts = Counter(below)
        for column in range(2, len(row)):
            pair = below[column - 1 : column + 1]
            if not row[column] and all(text and (counts[text] > 1 or _STEP.fullmatch(text)) for text in pair):
                row[column] = row[column - 1] if not any(map(_BRACKETED.fullmatch, pair)) else ""
        header[level] = tuple(row)
    return tuple(header)


def _numeric_columns(lines: list[Line]) -> list[bool]:
    columns = ([cell.text for cell in column] for column in zip(*lines[:_SAMPLE_ROWS], strict=True))
    return [3 * sum(map(is_number, texts)) > 2 * sum(map(_is_words, texts)) for texts in columns]


def _opens_with_header(lines: list[Line], numeric: list[bool]) -> bool:
    first = _texts(lines[0])
    numbers = [text for text in first[1:] if is_number(text)]
    if not numbers or not first[0] or any(cell.columns > 1 for cell in lines[0]):
        return True
    if any(below and _is_words(text) for text, below in zip(first, numeric, strict=True)):
        return True
    # Doses, times or years, in order, above values of another form.
    steps = [float(step[1]) for text in numbers if (step := _STEP.fullmatch(text))]
    if len(steps) < max(2, len(numbers)) or sorted(set(steps)) not in (steps, steps[::-1]):
        return False
    shapes = {_shape(cell.text) for line in lines[1:4] for cell in line[1:]}
    return not shapes.issuperset(map(_shape, numbers))


def _continues_header(lines: list[Line], depth: int, numeric: list[bool], marked: int) -> bool:
    above, line = lines[depth - 1], lines[depth]
    if any(cell.text and cell is over for cell, over in zip(line, above, strict=True)):
        return True
    own = [(column, cell) for column, cell in enumerate(line) if cell.text and column]
    if not own or (_is_alone(line) and own[0][1].columns > 1):
        return False
    texts = [cell.text for _, cell in own]
    if all(_BRACKETED.fullmatch(text) and not (is_number(text) and "." in text) for text in texts):
        return True
    if any(map(is_number, texts)):
        under_span = all(above[column].columns > 1 for column, _ in own)
        return under_span and not marked and not line[0].text and bool(lines[depth + 1][0].text)
    divides = any(above[column].columns > cell.columns for column, cell in own)
    over_numbers = any(numeric[column] and _is_words(cell.text) for column, cell in own)
    if divides:
        return over_numbers or not marked or _is_alone(above)
    return over_numbers and (_is_alone(above) or not line[0].text or not all(_texts(above)[1:]))


def _restarts(header: list[Line], line: Line, numeric: list[bool]) -> bool:
    if line[0].text != header[0][0].text:
        return False
    texts = _texts(line)
    if texts == _texts(header[0]):
        return True
    over_numbers = [text for text, below in zip(texts[1:], numeric[1:], strict=True) if below and text]
    if not over_numbers or not all(map(_is_words, over_numbers)):
        return False
    # With no first heading to recognise, only a full row of different names will do.
    names = {text for text in over_numbers if text[0].isupper()}
    return bool(texts[0]) or len(names) == sum(numeric[1:]) > 1


def _texts(line: Line) -> list[str]:
    return [cell.text for cell in line]


def _is_alone(line: Line) -> bool:
    return len({cell.column for cell in line if cell.text}) == 1


def _is_words(text: str) -> bool:
    return not is_number(text) and not _NO_VALUE.fullmatch(text)


def _shape(text: str) -> str:
    return re.sub(r"\d{1,3}", "0", text)
