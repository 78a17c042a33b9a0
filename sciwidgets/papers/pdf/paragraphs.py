"""Lines grouped into paragraphs, which go on across columns, pages and floats."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from msgspec import Struct

from sciwidgets.papers.pdf.geometry import Line, same_size
from sciwidgets.papers.pdf.tables import PlacedTable
from sciwidgets.papers.pdf.tables.captions import starts_caption
from sciwidgets.papers.sections import is_usual_heading

SENTENCE_END = re.compile(r"[.?!:][)”’\"]?(?: ?\[[^\[\]]{1,30}\]|\^\S{1,20})?$")
NUMBERED = re.compile(
    r"(?:\d{1,2}(?:\.\d{1,2}){0,3}\.?|[IVX]{1,4}\.|[A-H](?:\.\d{1,2})*\.)(?: \|)? (?=[^\W\d_])"
)
_ITEM = re.compile(r"[•▪■●◦] ?|\[\d{1,3}\] [A-Z]")
# How many floats and notes may stand between two parts of a paragraph.
_INTERRUPTIONS = 80


class Passage(Struct, gc=False, eq=False):
    lines: list[Line]
    page: int
    size: float
    caption: bool
    # Whether its first line is indented, and whether its last one reaches the column's right edge.
    indented: bool
    full: bool = False
    # The lines that stand on later pages than `page` do not change it.
    stack: int = 0


def passages(
    flow: list[tuple[int, list[Line] | PlacedTable]], body_size: float
) -> list[Passage | PlacedTable]:
    """`flow` holds the page of each stack of lines and each table, in reading order."""
    pitch = _usual_pitch([item for _, item in flow if isinstance(item, list)], body_size)
    found: list[Passage | PlacedTable] = []
    for stack, (page, item) in enumerate(flow):
        if isinstance(item, PlacedTable):
            found.append(item)
            continue
        for passage in _split(item, page, pitch):
            passage.stack = stack
            if earlier := _interrupted(found, passage):
                earlier.lines += passage.lines
                earlier.full, earlier.stack = passage.full, stack
            else:
                found.append(passage)
    return found


def _usual_pitch(stacks: list[list[Line]], body_size: float) -> float:
    """The distance between the body's baselines, in ems."""
    pairs = (pair for stack in stacks for pair in pairwise(stack))
    pitches = Counter(
        round((b.y - a.y) / body_size, 1)
        for a, b in pairs
        if same_size(body_size, b.size) and len(a.text) > 30
    )
    return min(pitches.most_common(1)[0][0], 2.6) if pitches else 1.2


def _split(lines: list[Line], page: int, pitch: float) -> list[Passage]:
    groups = [lines[:1]]
    for index, (above, line) in enumerate(pairwise(lines), 1):
        if _breaks(groups[-1], line, lines[max(index - 3, 0) : index + 3], pitch):
            groups.append([])
        groups[-1].append(line)
    right = sorted(line.x1 for line in lines)[len(lines) * 3 // 4]
    found = []
    for group in groups:
        first, last = group[0], group[-1]
        indented = len(group) > 1 and 0.6 * first.size < first.x0 - group[1].x0 < 5 * first.size
        edge = group[-2].x1 if len(group) > 1 else right
        full = len(last.text) > 20 and last.x1 > edge - 0.15 * last.width
        found.append(Passage(group, page, last.size, starts_caption(first), indented, full))
    return found


def _breaks(group: list[Line], line: Line, around: list[Line], pitch: float) -> bool:
    above, size = group[-1], line.size
    gap = (line.y - above.y) / size
    if (
        abs(size - above.size) > 0.07 * size
        or gap > max(pitch, 1.2) + 0.75
        or line.x0 > above.x1
        or line.x1 < above.x0
    ):
        return True
    ended = bool(SENTENCE_END.search(above.text[-40:]))
    usual = (above.y - group[-2].y) / size if len(group) > 1 else max(pitch, 1.25)
    if (
        len(group) == 1
        and len(above.text) < 40
        and is_usual_heading(above.text)
        and above.text[0] != above.text[0].lower()
        or _ITEM.match(line.text)
    ):
        return True
    if line.text[0].islower() and not ended:
        return False
    if gap > usual + 0.3 or above.bold != line.bold and (above.bold or ended):
        return not (above.bold and len(group) == 1 and starts_caption(above) and gap < usual + 0.3)
    word = line.width * (len(line.text.partition(" ")[0]) + 1) / len(line.text)
    short = above.x1 + word + size < max(other.x1 for other in around)
    if ended:
        return (
            short
            or 0.6 * size < abs(line.x0 - above.x0)
            and (len(group) > 1 or line.x0 > above.x0)
            or starts_caption(line)
            and line.runs[0].font.bold
        )
    centred = abs(line.centre - above.centre) < size and abs(line.x0 - above.x0) > 1
    if short and not centred and not (above.bold and line.bold and not NUMBERED.match(line.text)):
        return above.x1 + word + 4 * size < max(other.x1 for other in around) or above.font != line.font
    return len(line.text) < 40 and line.font != above.font and is_usual_heading(line.text)


def _interrupted(found: list[Passage | PlacedTable], passage: Passage) -> Passage | None:
    """The paragraph that a passage goes on with, after a change of column or a float."""
    first = passage.lines[0]
    if (
        passage.caption
        or first.bold
        or (passage.indented and not first.text[0].islower())
        or _ITEM.match(first.text)
    ):
        return None
    if not first.text[0].islower() and len(passage.lines) == 1 and not SENTENCE_END.search(first.text):
        return None
    for earlier in found[: -_INTERRUPTIONS - 1 : -1]:
        if not isinstance(earlier, Passage) or earlier.caption or not same_size(earlier.size, passage.size):
            if (
                isinstance(earlier, Passage)
                and earlier.size > passage.size
                and not earlier.caption
                and earlier.stack == passage.stack
                and not first.text[0].islower()
            ):
                return None
            continue
        last = earlier.lines[-1]
        if earlier is found[-1] and earlier.stack == passage.stack:
            return None
        if earlier.full and not last.bold and not SENTENCE_END.search(last.text[-40:]):
            return earlier
        if earlier.full and first.text[0].islower() and last.text[-1] == ".":
            return earlier
        if not first.text[0].islower() or len(earlier.lines) > 2:
            return None
    return None
