"""The column that names a table's objects, and the name in each of its rows."""

from __future__ import annotations

import re
from collections.abc import Set

from sciwidgets.extraction.citations import CITATION
from sciwidgets.extraction.names import GENERIC
from sciwidgets.extraction.tables.grid import Grid, is_number, is_words
from sciwidgets.extraction.tables.statistics import is_statistic, rows_of_tests, statistic_rows
from sciwidgets.extraction.vocabulary import BOOKKEEPING, KIND_OF, NAMING, QUANTITIES, kinds, stems, word_set
from sciwidgets.extraction.wording import Wordings

DITTO = re.compile(r"[\"“”″〃]|''|,,|ditto|idem|ibid\.?|do\.", re.IGNORECASE)

_MARK = re.compile(r"\s*(?:\^(?:\{[a-z\d*†‡§¶#,() ]*\}|[a-z*†‡§¶#]|\d+|\*+)|[*†‡§¶#∗]+|\([*†]\))[,]?$")
_SUMMARY = re.compile(
    r"""(?:sub-?|grand\ |%\ ?)?totals?\b | sum\b | [Σ∑]
      | (?:(?:weighted|overall|grand)\ )?(?:mean|average|median)s?\b
      | standard\ (?:dev|err) | (?:number|no\.)\ of\b
      | (?:all|other|identified)\ \w+s\b | \w+\ identified\b | non-?terpen
      # Words and statistics that could also begin a name, so only a bracket or a mark may follow them.
      | (?: all|others?|overall|range|min(?:imum)?|max(?:imum)?|(?:not\ )?identified
        )(?:$|\ ?[(\[^_:%])""",
    re.IGNORECASE | re.VERBOSE,
)
# The plural of a family of substances heads or sums its members.
_FAMILY = re.compile(
    r"(?:(?:[ae]ne|oid|[eio]ne|ol|yde|ester|ether|acid|carbon|compound|component|constituent"
    r"|derivative|oxide|ic"
    r"|volatile|other)s|oxygenated|miscellaneous|\bhydrocarbon|(?:mono|sesqui|di)terpene)"
    r"(?: ?\([^()]*\))?[ :%]*$",
    re.IGNORECASE,
)
_OF_THE_WHOLE = re.compile(r"\b[Yy]ield\b|[(\[] ?%|, %$")
_MEASURED = re.compile(r"[−-]?\d*[.,]\d+(?: ?±.*)?|.*(?:°C|K|%)")
_CATALOGUE = re.compile(r"(?![BHM]?JD|SNR|DEC|RMS|MAG)[A-Z]{3,4}|HD")
_COMPOUND_NUMBER = re.compile(r"\d{1,3}[a-z]{1,2}(?!\w)")
_NAMES_IF_FIRST = word_set("source formula type class method")
_NOT_NAMES = word_set(
    """ref reference source citation author unit note comment remark description method formula
    class type date cas ar r r1 r2 substituent"""
)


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


def name_column(grid: Grid, wordings: Wordings, taken: Set[int]) -> tuple[int | None, bool]:
    """The column of names, and whether it is headed by the word of the field that names the object."""
    columns = [column for column in grid.columns if column not in taken]
    ranks = {column: rank for column in columns if (rank := _rank(grid, column, wordings)) is not None}
    # Words after the values describe the object before them, unless their heading is the field's own.
    first_value = min(taken, default=grid.columns[-1])
    if any(column < first_value and rank <= 3 and column in grid.textual for column, rank in ranks.items()):
        ranks = {column: rank for column, rank in ranks.items() if column < first_value}
    headed = []
    for column in columns:
        title, is_numeric = grid.titles[column], column not in grid.textual
        match = wordings.label.match(title.name) if wordings.label else None
        if not match or set(match.qualifier) & (_NOT_NAMES | QUANTITIES) - NAMING:
            continue
        if is_numeric and (
            title.scaling.unit or len(title.names) > 1 or (column != grid.columns[0] and ranks)
        ):
            continue
        extra = set(match.qualifier) - NAMING
        if not extra or column in ranks:
            headed.append((is_numeric, len(extra), column))
    # "Compound no." beside "Name" only counts the rows.
    if headed and not (min(headed)[0] and min(ranks.values(), default=2) < 2):
        return min(headed)[2], True
    return min(ranks, key=ranks.__getitem__, default=None), False


def _rank(grid: Grid, column: int, wordings: Wordings) -> int | None:
    """How unlikely a column is to hold the names; None if it cannot."""
    title = grid.titles[column]
    words = set(stems(title.name))
    is_first = column == grid.columns[0]
    is_own_kind = wordings.kinds & kinds(words) or (words == {"product"} and "chemical" in wordings.kinds)
    if column in grid.numeric:
        if is_own_kind and all(_COMPOUND_NUMBER.match(grid.cell(row, column)) for row in grid.rows):
            return 0
        if title.scaling.unit or words & QUANTITIES - NAMING or not (is_first or words & NAMING - {"number"}):
            return None
        # Numbers under the name of a catalogue: "KOI", "TIC".
        if "sky" in wordings.kinds and _CATALOGUE.fullmatch(title.name):
            return 2
        if not words & NAMING and any(_MEASURED.fullmatch(grid.cell(row, column)) for row in grid.rows):
            return None
        is_index = words <= {"peak", "number", "no", "id"} and words != {"id"}
        return 2 if words & (NAMING | KIND_OF.keys()) and is_first and not is_index else 5
    if column not in grid.textual or words & (_NOT_NAMES - (_NAMES_IF_FIRST if is_first else set())):
        return None
    is_last = bool(grid.numeric) and column > grid.numeric[-1]
    if is_last and not words & (NAMING | GENERIC) and len({grid.cell(row, column) for row in grid.rows}) < 3:
        return None
    if is_own_kind:
        return 0
    if words & {"name", "object", "designation"}:
        return 1
    return 2 if is_first or words & (NAMING | GENERIC) else 4 if "identification" in words else 3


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
    return not any(is_number(grid.cell(row, at)) for at in left) and (
        len(grid.filled(row)) > 1 or row != grid.rows[-1]
    )


def _summary_rows(grid: Grid, column: int, wordings: Wordings) -> set[int]:
    """Totals, means, subtotals of a family, and measurements of the whole sample listed among its parts."""
    summaries, doubtful = statistic_rows(grid) | rows_of_tests(grid, column), set()
    for row in grid.rows:
        name = bare_name(grid.cell(row, column))
        opening = grid.cell(row, grid.filled(row)[0])
        if _SUMMARY.match(name) or (not name and is_words(opening) and _sums_up(opening)):
            summaries.add(row)
        elif _sums_up(name):
            doubtful.add(row)
    # Where most rows look so, such things are what the table lists.
    listed = 2 * len(doubtful) > len(grid.rows) - len(summaries) and "chemical" not in wordings.kinds
    if "chemical" in wordings.kinds:
        summaries |= _unindexed_tail(grid)
    return summaries if listed else summaries | doubtful


def _unindexed_tail(grid: Grid) -> set[int]:
    """Rows after the last one with a peak number or retention index sum up the compounds above."""
    indexes = [at for at in grid.numeric if BOOKKEEPING.intersection(stems(grid.titles[at].name)[:1])]
    indexed = [row for row in grid.rows if any(is_number(grid.cell(row, at)) for at in indexes)]
    blank = {row for row in grid.rows if not any(grid.cell(row, at) for at in indexes)}
    tail = {row for row in blank if indexed and row > indexed[-1]}
    return tail if len(tail) <= len(indexed) and 4 * len(blank - tail) < len(indexed) else set()


def _sums_up(name: str) -> bool:
    return is_statistic(name) or bool(
        _SUMMARY.match(name) or _FAMILY.search(name[-60:]) or _OF_THE_WHOLE.search(name)
    )
