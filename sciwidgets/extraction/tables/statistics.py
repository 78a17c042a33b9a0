"""Rows and columns that describe the values of a table and hold none: counts, errors, tests and bins."""

from __future__ import annotations

import re

from sciwidgets.extraction.tables.grid import Grid
from sciwidgets.extraction.vocabulary import ELEMENTS

_STATISTIC = re.compile(
    r"""(?: (?-i:[npt]|C\.?D\.?|SI|TI|r) | (?:pooled\ )?s\.?[de]\.?[dm]?\.?\ ?±? | std\.?(?:\ (?:dev|err)\.?)?
          | standard\ (?:deviation|error)s? | c\.?o?v\.? | rsd | r?mse | r\^?2 | iqr | [lh]sd.* | lo[dq]
          | (?:detection|quantifica?tion)\ limits? | limits?\ of\ \w+ | missing | min\w*\W{1,3}max\w*
          | [pft][ -](?:values?|test|ratio|statistic)s? | pr?\ ?[<>]\ ?f | p\ for\ .* | p[ -]?trend
          | anova | interactions? | significance | contrasts? | (?:sources?|analysis)\ of\ varia\w+
          | (?:%\ ?|per\ ?cent\ |mean\ )?(?:change|difference|(?:in|de)crease)(?:\ (?:from|vs)\b.*)?
        )(?:$|\ ?[(\[^_:%*])""",
    re.IGNORECASE | re.VERBOSE,
)
_AVERAGE = re.compile(r"(?:(?:geometric|arithmetic) )?(?:mean|median|average)s?(?:$|,| ?[(\[±])", re.I)
_BOUND = re.compile(r"min(?:imum)?\.?|max(?:imum)?\.?|range|[NP]|Q[13]|\d\d ?% ?CI", re.IGNORECASE)
_BIN = re.compile(r"[<>≤≥] ?[\d.,]+|[\d.,]+ ?(?:[–-]|to) ?[\d.,]+|[\d.,]+\+")
_INTERACTION = re.compile(r"\S ?[×*] ?\S| x ")


def is_statistic(label: str) -> bool:
    return _STATISTIC.match(label) is not None


def is_average(label: str) -> bool:
    return _AVERAGE.match(label) is not None


def is_bin(label: str) -> bool:
    """ "18–39" and "≥ 60" head counts of the things that fall in them."""
    return _BIN.fullmatch(label) is not None


def statistic_rows(grid: Grid) -> set[int]:
    """The rows under a heading such as "ANOVA", and those marked "SD" or "n" beside others marked "Mean"."""
    found = {row for row in grid.rows if any(is_statistic(grid.group_text(at)) for at in grid.groups[row])}
    for column in grid.textual:
        cells = {row: grid.cell(row, column) for row in grid.rows}
        if column > grid.columns[0] and any(map(is_average, cells.values())):
            found |= {row for row, cell in cells.items() if is_statistic(cell) or _BOUND.fullmatch(cell)}
    return found


def rows_of_tests(grid: Grid, column: int) -> set[int]:
    """The rows that a column of names marks as statistics."""
    labels = {row: grid.cell(row, column) for row in grid.rows}
    found = {row for row, label in labels.items() if is_statistic(label)}
    # A cross is written like an interaction, but stands above the tests.
    first = min(found, default=grid.rows[-1])
    found |= {row for row, label in labels.items() if row > first and _INTERACTION.search(label)}
    letters = [row for row, label in labels.items() if label in ELEMENTS]
    if len(letters) == 1 and labels[letters[0]] == "P" and letters[0] >= first:
        found.add(letters[0])
    return found
