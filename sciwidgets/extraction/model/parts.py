"""Splits what is sent into requests. The same paper always splits the same way, so replies stay cached."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate

from msgspec.structs import replace

from sciwidgets.extraction.model.prompts import fenced
from sciwidgets.extraction.places import sentence_spans
from sciwidgets.papers.model import Block, Paragraph, Table

Part = Sequence[Block]

# A server that cannot take this little will not do better with less.
_SHORTEST = 160
_TITLE = 300
_OVERLAP = 300


def render(title: str, part: Part) -> str:
    lines = [f"# {title[:_TITLE]}"] if title else []
    section = ""
    for block in part:
        if isinstance(block, Paragraph) and block.kind == "heading":
            section = block.text
        elif block.section and block.section != section:
            section = block.section
            lines.append(f"## {section[:_TITLE]}")
        lines.append(block.markdown)
    return fenced("\n\n".join(lines))


def pack(blocks: Part, size: int) -> list[Part]:
    """Parts of at most about `size` characters, in reading order."""
    parts: list[list[Block]] = []
    room = 0
    for piece in (piece for block in blocks for piece in _pieces(block, size)):
        length = len(piece.markdown)
        if length > room:
            parts.append([])
            room = size
        parts[-1].append(piece)
        room -= length
    return list(parts)


def halves(part: Part) -> tuple[Part, Part] | None:
    """Two shorter parts that hold all of this one; None if it cannot be split."""
    if len(part) == 1:
        pair = _split(part[0])
        return pair and ([pair[0]], [pair[1]])
    ends = list(accumulate(len(block.markdown) for block in part))
    middle = min(range(1, len(part)), key=lambda cut: abs(2 * ends[cut - 1] - ends[-1]))
    return part[:middle], part[middle:]


def _pieces(block: Block, size: int) -> Iterator[Block]:
    # Splitting rows gains little once the repeated caption and notes are most of a table.
    length = len(block.markdown)
    pair = _split(block) if length > size else None
    if pair is None or min(len(half.markdown) for half in pair) > 0.9 * length:
        yield block
    else:
        for half in pair:
            yield from _pieces(half, size)


def _split(block: Block) -> tuple[Block, Block] | None:
    if isinstance(block, Table):
        return _split_table(block)
    text = block.text
    if len(text) < _SHORTEST:
        return None
    middle, quarter = len(text) // 2, len(text) // 4
    starts = [start for start, _ in sentence_spans(text)]
    at = min(range(len(starts)), key=lambda index: abs(starts[index] - middle), default=0)
    # The second half repeats a little of the first, which may name the object or start the value.
    overlap = min(_OVERLAP, len(text) // 8)
    if at and abs(starts[at] - middle) <= quarter:
        end = starts[at]
        start = starts[at - 1] if end - starts[at - 1] <= 2 * overlap else end
    else:
        end = max(text.find(" ", middle, middle + overlap), middle)
        start = max(text.find(" ", middle - overlap, middle) + 1, middle - overlap)
    return replace(block, text=text[:end].rstrip()), replace(block, text=text[start:])


def _split_table(table: Table) -> tuple[Table, Table] | None:
    """Both halves keep the caption, header and notes, and the row that heads the group being split."""
    rows = table.rows
    if len(rows) < 2:
        return None
    middle = len(rows) // 2
    group = [row for row in rows[:middle] if len(row) > 1 and row[0] and not any(row[1:])][-1:]
    carried = group if middle > 1 and any(rows[middle][1:]) else []
    return (
        replace(table, rows=rows[:middle], row_pages=()),
        replace(table, rows=(*carried, *rows[middle:]), row_pages=()),
    )
