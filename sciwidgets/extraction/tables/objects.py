"""The column that names a table's objects, and the name in each of its rows."""

from __future__ import annotations

import re
from collections.abc import Container

from sciwidgets.extraction.citations import CITATION
from sciwidgets.extraction.phrases import GENERIC
from sciwidgets.extraction.tables.grid import Grid, is_number, is_words
from sciwidgets.extraction.vocabulary import KIND_OF, NAMING, QUANTITIES, stems, word_set
from sciwidgets.extraction.wording import Wordings

DITTO = re.compile(r"[\"“”″〃]|''|,,|ditto|idem|ibid\.?|do\.", re.IGNORECASE)

_MARK = re.compile(r"\s*(?:\^(?:\{[a-z\d*†‡§¶#,() ]*\}|[a-z*†‡§¶#]|\d+|\*+)|[*†‡§¶#∗]+|\([*†]\))[,]?$")
_SUMMARY = re.compile(
    r"(?:(?:sub-?|grand |% ?)?totals?\b|sum\b|[Σ∑]|(?:(?:weighted|overall|grand) )?(?:mean|average|median)s?\b"
    r"|(?:all|others?|overall|range|min(?:imum)?|max(?:imum)?|s\.?[de]\.?m?|std\.?(?: dev\.?)?|cv|lsd|[pf][ -]values?"
    r"|significance|identified|not identified)(?:$| ?[(\[^_:%])|standard (?:dev|err)|(?:number|no\.) of\b"
    r"|(?:all|other|identified) \w+s\b|\w+ identified\b)",
    re.IGNORECASE,
)
# The plural of a family of substances heads or sums its members.
_FAMILY = re.compile(
    r"(?:(?:[ae]ne|oid|[eio]ne|ol|yde|ester|ether|acid|carbon|compound|component|constituent|derivative|oxide|ic"
    r"|volatile|other)s|oxygenated|miscellaneous)(?: ?\([^()]*\))?[ :%]*$",
    re.IGNORECASE,
)
_NOT_NAMES = word_set(
    """ref reference source citation author unit note comment remark description method formula
    class type date cas"""
)
_CONTINUED = 0.5


def bare_name(cell: str, footnotes: tuple[str, ...] = ()) -> str:
    """A name without its footnote marks and citations. The star of "Sgr A*" is part of the name."""
    name = cell.rstrip(" :")
    if (cited := CITATION.search(name)) and cited[0].startswith("[") and cited.end() >= len(name) - 1:
        name = name[: cited.start()].rstrip() or name
    for _ in range(4):
        mark = _MARK.search(name, max(1, len(name) - 30))
        if not mark:
            break
        is_star = mark[0].lstrip("^") == "*" and re.search(r"\b[A-Z]\d?$", name[: mark.start()])
        if is_star and not any(note.lstrip("^").startswith("*") for note in footnotes):
            break
        name = name[: mark.start()]
    return name


def name_column(grid: Grid, wordings: Wordings, taken: Container[int]) -> tuple[int | None, bool]:
    """The column of names, and whether it is headed by the word of the field that names the object."""
    columns = [column for column in grid.columns if column not in taken]
    textual = [column for column in grid.textual if column not in taken]
    headed = []
    for column in columns if wordings.label else ():
        assert wordings.label
        title = grid.titles[column]
        match = wordings.label.match(title.name)
        words = {*stems(title.name)} - wordings.label.stems
        is_other = words & (_NOT_NAMES | QUANTITIES) or (column not in textual and title.scaling.unit)
        if match and not is_other and (column in textual or len(title.names) == 1):
            headed.append((column not in textual, len(set(match.qualifier) - NAMING), column))
    if headed and (not min(headed)[0] or min(headed)[2] == grid.columns[0] or not textual):
        return min(headed)[2], True
    ranked = [(rank, column) for column in columns if (rank := _rank(grid, column, wordings)) is not None]
    return (min(ranked)[1] if ranked else None), False


def _rank(grid: Grid, column: int, wordings: Wordings) -> int | None:
    title = grid.titles[column]
    words = set(stems(title.name))
    is_first = column == grid.columns[0]
    if column in grid.numeric:
        if title.scaling.unit or words & QUANTITIES or not (is_first or words & NAMING):
            return None
        cells = [grid.cell(row, column) for row in grid.rows]
        if (
            any(re.fullmatch(r"[−-]?\d*[.,]\d+(?: ?±.*)?|.* ?(?:°C|K|%)", cell) for cell in cells)
            and not words & NAMING
        ):
            return None
        return 2 if words & (NAMING | KIND_OF.keys()) and is_first else 5
    if column not in grid.textual or (
        words & _NOT_NAMES and not (is_first and words & {"source", "formula", "type", "class"})
    ):
        return None
    is_last = bool(grid.numeric) and column > grid.numeric[-1]
    if is_last and not words & (NAMING | GENERIC) and len({grid.cell(row, column) for row in grid.rows}) < 3:
        return None
    if wordings.kinds and wordings.kinds & {KIND_OF.get(word) for word in words}:
        return 0
    return (
        1 if words & {"name", "object", "designation"} else 2 if is_first or words & (NAMING | GENERIC) else 3
    )


def object_rows(grid: Grid, column: int, wordings: Wordings) -> dict[int, int | None]:
    """For each row about one object, the row that holds its name: itself, one above, or None."""
    summaries = _summary_rows(grid, column, wordings)
    named: dict[int, int | None] = {}
    holder, previous = None, None
    for row in grid.rows:
        cell = grid.cell(row, column)
        if row in summaries:
            holder = None
            continue
        if DITTO.fullmatch(cell):
            named[row] = holder
        elif cell and (is_words(cell) or is_number(cell) or cell.isalpha()):
            named[row] = holder = row
        else:
            named[row] = holder if not cell and _continues(grid, row, previous, column) else None
        previous = row
    return named


def _continues(grid: Grid, row: int, previous: int | None, column: int) -> bool:
    """A blank name repeats the one above, unless the row has a number of its own or is a bare total."""
    if previous is None or grid.groups[row] != grid.groups[previous]:
        return False
    left = [at for at in grid.filled(row) if at < column and grid.cell(row, at) != grid.cell(previous, at)]
    return not left and (len(grid.filled(row)) > 1 or row != grid.rows[-1])


def _summary_rows(grid: Grid, column: int, wordings: Wordings) -> set[int]:
    """Totals, means, subtotals of a family, and measurements of the whole sample listed among its parts."""
    summaries, doubtful = set(), set()
    for row in grid.rows:
        name = bare_name(grid.cell(row, column))
        opening = grid.cell(row, grid.filled(row)[0])
        if _SUMMARY.match(name) or (not name and is_words(opening) and _sums_up(opening)):
            summaries.add(row)
        elif _sums_up(name):
            doubtful.add(row)
    # Where most rows look so, such things are what the table lists.
    listed = (
        len(doubtful) > _CONTINUED * (len(grid.rows) - len(summaries)) and "chemical" not in wordings.kinds
    )
    return summaries if listed else summaries | doubtful


def _sums_up(name: str) -> bool:
    if _SUMMARY.match(name) or _FAMILY.search(name[-60:]):
        return True
    return (name.endswith(")") and "%" in name and read_title((name,)).scaling.unit == "%") or bool(
        re.search(r"\b[Yy]ield\b", name)
    )
