"""Lines grouped into paragraphs, which go on across columns, pages and floats."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from msgspec import Struct

from sciwidgets.papers.pdf.geometry import Line, same_size
from sciwidgets.papers.pdf.tables import PlacedTable
from sciwidgets.papers.pdf.tables.captions import starts_caption
from sciwidgets.papers.pdf.tables.rows import is_prose
from sciwidgets.papers.sections import is_usual_heading

SENTENCE_END = re.compile(
    r"[.?!:](?<!\bal\.)(?<!\bvs\.)(?<!\bFig\.)(?<!e\.g\.)(?<!i\.e\.)"
    r"[)”’\"]?(?: ?\[[^\[\]]{1,30}\]|\^\S{1,20})?$"
)
NUMBERED = re.compile(
    r"(?:\d{1,2}(?:\.\d{1,2}){0,3}\.?|[IVX]{1,4}\.|[A-H](?:\.\d{1,2})*\.)(?: \|)? (?=[^\W\d_a-z])"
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
    full: bool
    # The stack of lines that it ends in.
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
    _mark_figure_labels(found)
    return found


def _mark_figure_labels(found: list[Passage | PlacedTable]) -> None:
    """Scraps of text just before a caption are the figure's labels, not headings or prose."""
    page = None
    for item in reversed(found):
        if isinstance(item, Passage) and item.caption:
            page = item.page if item.lines[0].text[0] != "T" and item.page > 1 else None
        elif isinstance(item, Passage) and item.page == page and _is_scrap(item):
            item.caption = True
        else:
            page = None


def _is_scrap(passage: Passage) -> bool:
    first = passage.lines[0]
    heading = (NUMBERED.match(first.text) and first.text[1:2] in ".0123456789") or is_usual_heading(
        first.text
    )
    return not heading and not any(map(is_prose, passage.lines)) and not _ends_sentence(passage.lines[-1])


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
    for index, line in enumerate(lines[1:], 1):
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
    """Whether a line starts a new paragraph. `around` holds its neighbours, which show the column's width."""
    above, size = group[-1], line.size
    gap = (line.y - above.y) / size
    if (
        abs(size - above.size) > 0.07 * size
        or gap > max(pitch, 1.2) + 0.75
        or line.x0 > above.x1
        or line.x1 < above.x0
    ):
        return True
    if _ITEM.match(line.text) or (len(group) == 1 and _is_heading_over(above, line)):
        return True
    if line.text[0].islower():
        return False
    usual = (above.y - group[-2].y) / size if len(group) > 1 else max(pitch, 1.25)
    ended = _ends_sentence(above)
    if gap > usual + 0.3:
        return True
    if above.bold != line.bold and (above.bold or ended):
        return not starts_caption(group[0])
    word = line.width * (len(line.text.partition(" ")[0]) + 1) / len(line.text)
    room = (max(other.x1 for other in around) - above.x1 - word) / size
    if ended:
        shifted = line.x0 - above.x0 > 0.6 * size or (len(group) > 1 and above.x0 - line.x0 > 0.6 * size)
        return room > 1 or shifted or (starts_caption(line) and line.runs[0].font.bold)
    centred = abs(line.centre - above.centre) < size and abs(line.x0 - above.x0) > 1
    if above.bold and line.bold:
        return bool(NUMBERED.match(line.text))
    if room > 1 and not centred:
        return room > 4 or above.font != line.font
    return len(line.text) < 40 and line.font != above.font and is_usual_heading(line.text)


def _is_heading_over(line: Line, following: Line) -> bool:
    if line.text[0].islower() or len(line.text) > 70:
        return False
    if len(line.text) < 40 and is_usual_heading(line.text):
        return (
            line.font != following.font
            or line.width < 0.7 * following.width
            or not following.text[0].islower()
        )
    styled = line.font != following.font or line.text.isupper() != following.text.isupper()
    return styled and bool(NUMBERED.match(line.text)) and not following.text[0].islower()


def _ends_sentence(line: Line) -> bool:
    return bool(SENTENCE_END.search(line.text[-40:]))


def _interrupted(found: list[Passage | PlacedTable], passage: Passage) -> Passage | None:
    """The paragraph that a passage goes on with, after a change of column or a float."""
    first = passage.lines[0]
    lower_case = first.text[0].islower()
    if passage.caption or first.bold or _ITEM.match(first.text):
        return None
    if not lower_case and (passage.indented or (len(passage.lines) == 1 and not _ends_sentence(first))):
        return None
    for earlier in found[: -_INTERRUPTIONS - 1 : -1]:
        if not isinstance(earlier, Passage) or earlier.caption:
            continue
        last = earlier.lines[-1]
        if not same_size(earlier.size, passage.size):
            if earlier.size > passage.size and earlier.stack == passage.stack and not lower_case:
                return None
        elif earlier is found[-1] and earlier.stack == passage.stack:
            return None
        elif earlier.full and not last.bold and (lower_case or not _ends_sentence(last)):
            return earlier
        elif not lower_case or len(earlier.lines) > 2:
            return None
    return None
