"""Runs joined into lines, never across the gutter between two columns."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from sciwidgets.papers.pdf.geometry import Line, Run, by_x, by_y
from sciwidgets.papers.pdf.inline import line_text

# In ems: less than any gutter, and the most that justification stretches a space to.
_NEAR = 0.75
_STRETCHED = 2.3
_NEIGHBOURS = 30


def build_lines(runs: list[Run]) -> list[Line]:
    lines = _gathered(_chained(runs))
    _attach_initials(lines)
    return [_finished(line) for line in lines if line.runs]


def split_line(line: Line, gap: float, walls: list[float]) -> list[Line]:
    """The parts of a line between gaps of `gap` ems, or narrower ones that hold a wall."""
    if len(line.runs) == 1:
        return [line]
    groups: list[list[Run]] = []
    edge = float("-inf")
    for run in line.runs:
        space = run.x0 - edge
        if space > gap * line.size or (space > 1 and any(edge - 0.5 < wall < run.x0 + 0.5 for wall in walls)):
            groups.append([])
        groups[-1].append(run)
        edge = max(edge, run.x1)
    if len(groups) == 1:
        return [line]
    return [_finished(_line_of(group)) for group in groups]


def _line_of(runs: list[Run]) -> Line:
    line, *others = (Line([run], run.x0, run.x1, run.y, run.size) for run in runs)
    for other in others:
        _absorb(line, other)
    return line


def merged(lines: Iterable[Line]) -> Line:
    first, *others = lines
    if not others:
        return first
    line = Line(first.runs.copy(), first.x0, first.x1, first.y, first.size)
    for other in others:
        _absorb(line, other)
    return _finished(line)


def close_stretched_spaces(lines: list[Line]) -> list[Line]:
    """Join the parts of loosely justified lines, unless a column's left edge lies between them."""
    starts = Counter(round(line.x0) for line in lines if len(line.text) > 20)
    edges = sorted(x for x, total in starts.items() if total + starts[x - 1] + starts[x + 1] >= 3)
    groups: list[list[Line]] = []
    for line in lines:
        last = groups[-1][-1] if groups else None
        if (
            last
            and abs(line.y - last.y) < 0.3 * line.size
            and 0 < line.x0 - last.x1 < _STRETCHED * line.size
            and (len(last.text) < 12 or bisect_right(edges, last.x1) == bisect_right(edges, line.x0 + 1))
        ):
            groups[-1].append(line)
        else:
            groups.append([line])
    return list(map(merged, groups))


def _chained(runs: list[Run]) -> list[Line]:
    """Runs that are drawn one after the other, side by side."""
    lines: list[Line] = []
    line = None
    for run in runs:
        if line and run.y == line.y and run.size == line.size and -1 < run.x0 - line.x1 < _NEAR * run.size:
            line.runs.append(run)
            line.x1 = run.x1
            continue
        part = Line([run], run.x0, run.x1, run.y, run.size)
        if line and run.x0 >= line.x0 and _adjoin(line, part, _NEAR):
            _absorb(line, part)
        else:
            lines.append(line := part)
    return lines


def _gathered(lines: list[Line]) -> list[Line]:
    """Join what touches but was drawn apart, as scripts and signs often are."""
    ordered = sorted(lines, key=by_y)
    for index, line in enumerate(ordered):
        for other in ordered[index + 1 : index + _NEIGHBOURS]:
            if other.y - line.y > line.size:
                break
            if other.x0 - line.x1 < line.size > line.x0 - other.x1 and _fits(line, other):
                _absorb(other, line)
                line.runs = []
                break
    return [line for line in lines if line.runs]


def _fits(first: Line, second: Line) -> bool:
    if not _adjoin(first, second, 0.5):
        return False
    slack = 0.3 * first.size
    if min(first.x1, second.x1) - max(first.x0, second.x0) < slack:
        return True
    # One within the other must fill a hole in it, or stand over a script.
    return not any(
        min(a.x1, b.x1) - max(a.x0, b.x0) > slack
        and (a.size > 0.93 * first.size and b.size > 0.93 * second.size)
        for a in first.runs
        for b in second.runs
    )


def _adjoin(first: Line, second: Line, near: float) -> bool:
    large, small = (first, second) if first.size >= second.size else (second, first)
    if max(second.x0 - first.x1, first.x0 - second.x1) > near * large.size or small.size < 0.4 * large.size:
        return False
    drop = (small.y - large.y) / large.size
    return -0.7 < drop < 0.5 if small.size < 0.93 * large.size else abs(drop) < 0.45


def _absorb(line: Line, other: Line) -> None:
    level = abs(other.y - line.y) < 0.1 * other.size
    if other.size > 1.07 * line.size:
        # A sign may be set larger than the text around it.
        leads = other.runs[0].text[0].isalnum() or (not level and line.width < 2 * other.size)
    else:
        only_sign = len(line.runs) == 1 and not line.runs[0].text[0].isalnum()
        leads = (other.size > 0.93 * line.size and other.width > line.width) or (
            only_sign and (level or other.width > 4 * line.size)
        )
    if leads:
        line.y, line.size = other.y, other.size
    line.runs += other.runs
    line.x0, line.x1 = min(line.x0, other.x0), max(line.x1, other.x1)


def _attach_initials(lines: list[Line]) -> None:
    """Put a dropped capital back at the start of its first line."""
    for initial, line in pairwise(lines):
        if (
            initial.size < 1.9 * line.size
            or len(initial.runs) != 1
            or len(letter := initial.runs[0].text) != 1
        ):
            continue
        if (
            letter.isupper()
            and abs(line.x0 - initial.x1) < line.size
            and 0 < initial.y - line.y < initial.size
        ):
            line.runs[0].text = letter + line.runs[0].text
            line.x0 = initial.x0
            initial.runs = []


def _finished(line: Line) -> Line:
    if len(line.runs) > 1:
        line.runs.sort(key=by_x)
    line.text = line_text(line)
    return line
