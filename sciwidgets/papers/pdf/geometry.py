"""Positioned text and rules. Lengths are in points, and y grows downwards as the text is read."""

from __future__ import annotations

from collections.abc import Iterable
from operator import attrgetter

from msgspec import Struct

by_x = attrgetter("x0")
by_y = attrgetter("y")


class Font(Struct, frozen=True, gc=False):
    name: str
    bold: bool
    italic: bool


class Run(Struct, gc=False, eq=False):
    """Glyphs of one font and size on one baseline `y`, with no wide gap between them."""

    text: str
    x0: float
    x1: float
    y: float
    size: float
    font: Font
    # Its place in the order of drawing, and whether a space was drawn before it.
    order: int
    spaced: bool


class Line(Struct, gc=False, eq=False):
    """Neighbouring runs. `y` and `size` are those of the main text, not of its scripts."""

    runs: list[Run]
    x0: float
    x1: float
    y: float
    size: float
    text: str = ""

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def font(self) -> Font:
        return max(self.runs, key=lambda run: len(run.text)).font

    @property
    def bold(self) -> bool:
        return self.runs[0].font.bold and all(run.font.bold or len(run.text) < 3 for run in self.runs)


class Rule(Struct, gc=False, order=True):
    """A straight stroke from `start` to `end`, `at` a height (horizontal) or an abscissa (vertical)."""

    at: float
    start: float
    end: float


class Sheet(Struct, gc=False, eq=False):
    """What a page holds in one direction of writing. A landscape table is a sheet of its own."""

    page: int
    quarter_turns: int
    top: float
    bottom: float
    lines: list[Line]
    horizontals: list[Rule]
    verticals: list[Rule]


def same_size(first: float, second: float) -> bool:
    return abs(first - second) <= 0.05 * first


def baselines(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines grouped by baseline, from top to bottom, each group from left to right."""
    groups: list[list[Line]] = []
    floor = float("-inf")
    for line in sorted(lines, key=by_y):
        if line.y > floor:
            groups.append([])
            floor = line.y + 0.35 * line.size
        groups[-1].append(line)
    for group in groups:
        group.sort(key=by_x)
    return groups


def turned(x: float, y: float, quarter_turns: int) -> tuple[float, float]:
    """A point of the PDF's own space, as seen by a reader of text that is turned anticlockwise."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[quarter_turns]
