"""Printed rows, the raw material of a table, and what their cells look like."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from sciwidgets.papers.pdf.geometry import Line, Rule, baselines
from sciwidgets.papers.pdf.lines import split_line

# In ems. Closer words are one cell.
_CELL_GAP = 0.55
_VALUE = re.compile(r"[-−–+<>≤≥∼~≈±(\[ ]*\.?\d")
_SCRIPTS = re.compile(r"[\^_](?:\{[^}]*\}|\S+)")
_WORD = re.compile(r"[^\W\d_]{3}")
_PROSE_WORD = re.compile(r"(?<!\S)[a-z]{2,}[,.;]?(?!\S)")


class PrintedRow(Struct, gc=False, eq=False):
    """What stands on one baseline. A wrapped cell spreads over several printed rows."""

    lines: list[Line]
    cells: list[Line]
    y: float
    size: float
    # Cells apart from each other, as opposed to the words of a loosely justified line.
    tabular: bool

    @property
    def x0(self) -> float:
        return self.lines[0].x0

    @property
    def x1(self) -> float:
        return max(line.x1 for line in self.lines)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def printed_row(lines: list[Line], verticals: list[Rule]) -> PrintedRow:
    main = max(lines, key=lambda line: line.size)
    walls = [rule.at for rule in verticals if rule.start < main.y - 0.3 * main.size < rule.end]
    cells = [cell for line in lines for cell in split_line(line, _CELL_GAP, walls) if cell.text]
    tabular = any(cell.text[0] != "^" for cell in cells[:-1])
    return PrintedRow(
        lines,
        cells,
        main.y,
        main.size,
        tabular and (len(lines) > 1 or bool(walls) or _are_cells(cells, main)),
    )


def _are_cells(parts: list[Line], line: Line) -> bool:
    """Justification stretches all of a line's spaces alike, while a cell keeps its own spaces narrow."""
    words = len(_PROSE_WORD.findall(line.text))
    if len(parts) == 2 and len(parts[0].text) < 5 and words > 2:
        return False
    if words < min(4, 0.3 * len(line.text.split())):
        return True
    wide = any(b.x0 - a.x1 > 0.85 * line.size and a.text[-1] not in ".:;," for a, b in pairwise(parts))
    return wide and any(" " in part.text for part in parts)


def lane_rows(lines: Iterable[Line], left: float, right: float) -> list[list[Line]]:
    return baselines(line for line in lines if line.x1 > left + 2 and line.x0 < right - 2)


@lru_cache(maxsize=4096)
def is_value(text: str) -> bool:
    """Whether a cell is a number, perhaps with errors, marks or a short unit."""
    return bool(_VALUE.match(text)) and not _WORD.search(_SCRIPTS.sub("", text))


def is_prose(line: Line) -> bool:
    return len(line.text) > 28 and len(_PROSE_WORD.findall(line.text, 0, 60)) > 2


def rules_between(rules: list[Rule], first: PrintedRow, second: PrintedRow) -> list[Rule]:
    upper, lower = (first, second) if first.y < second.y else (second, first)
    return [rule for rule in rules if upper.y < rule.at < lower.y - 0.4 * lower.size]
