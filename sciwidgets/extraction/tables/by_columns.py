"""Parameter tables: a row holds a field, and a column, a group row or the caption names the object."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct, structs

from sciwidgets.extraction.citations import CITATION
from sciwidgets.extraction.findings import Name
from sciwidgets.extraction.names import GENERIC, name_key
from sciwidgets.extraction.subjects import DESIGNATION
from sciwidgets.extraction.tables.captions import stated_unit
from sciwidgets.extraction.tables.grid import PLANET_LETTER, Grid
from sciwidgets.extraction.tables.objects import bare_name
from sciwidgets.extraction.tables.reader import PanelReader
from sciwidgets.extraction.tables.series import UNITS, Series, lone_series, unit_columns
from sciwidgets.extraction.tables.statistics import is_average, is_statistic, statistic_rows
from sciwidgets.extraction.tables.titles import NO_UNIT, fit_title, is_condition, overlaid, read_title
from sciwidgets.extraction.vocabulary import DERIVED, QUANTITIES, singular, stems
from sciwidgets.extraction.wording import Wording, tidy
from sciwidgets.quantities import Heading, compatible

# Headings of a parameter table's other columns.
_NOT_VALUES = re.compile(
    r"(?:priors?|initial|start\w*|guess|example|bounds?|refs?|references?|sources?|notes?|comments?"
    r"|units?|no|n"
    r"|[ptf](?:[ -]?values?)?|ess\w*|sig\w*|diff\w*|change|ratio|linear|quadratic)\b(?![.-] ?\w)"
    r"|.*\b(?:prior|p[ -]value)|.* × ",
    re.IGNORECASE,
)
# Headings of tests and effects, whose cells are not in the unit of their row.
_STATISTIC = re.compile(
    r"\b(?:a?[OHR]R|GMR|S?MD|AUC|ICC|CI|df|ES|FDR|[βχη]\S?\d?|[pqrz]|R\^?2)(?![\w.-]| [A-Z\d]| \d)"
    r"|^[UZ]$"
    r"|(?i:Cohen|effect size|cut-?off|sensitivity|specificity|coefficient|statistic|odds)"
)
# Headings that tell values of one object apart.
_NOT_OBJECTS = re.compile(
    r"\b(?:this (?:work|study|paper)|literature|model|fit|solution|circular|eccentric|before|after"
    r"|baseline|total|pre|post|follow-up|final"
    r"|all|overall|measured|observed|calculated|predicted|experiment(?:al)?|theor\w+|adopted|values?"
    r"|method)\b",
    re.IGNORECASE,
)
_MOMENT = re.compile(
    r"(?:at )?(?:baseline|before|after|(?:pre|post)(?:-?(?:test|treatment|intervention))?|follow-up"
    r"|final|initial|end(?:point| of \w+)|(?:day|week|month|year) \d+|\d+ (?:day|week|month|year)s?)",
    re.IGNORECASE,
)
_SAMPLE_SIZE = re.compile(r"(?: ?[(\[]|,? |^)[nN] ?= ?\d.*")
_VALUE = re.compile("values?", re.IGNORECASE)
_MEMBER = re.compile(r"(?:planet|star|sample|component|compound) \w{1,2}\b", re.IGNORECASE)
_ARMS = ("control", "treatment", "drug", "patient", "case")
_DESCRIBING = ("description", "definition", "meaning", "symbol", "parameter", "quantity", "property")


class ParameterRow(Struct):
    wording: Wording
    row: int
    scaling: Heading
    variant: str
    qualified: bool
    moment: str


def label_columns(grid: Grid) -> list[int]:
    """The columns that may say what a row holds: the words before the numbers, and any description."""
    first_value = next((column for column in grid.numeric if column > grid.columns[0]), grid.columns[0] + 1)
    units = unit_columns(grid)
    return [
        column
        for column in grid.textual
        if column not in units
        and not _VALUE.fullmatch(grid.titles[column].name)
        and (not _NOT_VALUES.match(grid.titles[column].name) or UNITS.fullmatch(grid.titles[column].name))
        and (column < first_value or grid.titles[column].name.lower() in _DESCRIBING)
    ]


def lists_parameters(grid: Grid) -> bool:
    """Whether most rows are labelled like quantities, with a unit or a word such as "density"."""
    labels = label_columns(grid)[:1]
    titles = [read_title((grid.cell(row, column),)) for row in grid.rows[:20] for column in labels]
    quantities = sum(
        bool(title.scaling.unit or QUANTITIES.intersection(stems(title.name))) for title in titles
    )
    corner = stems(grid.titles[grid.columns[0]].name)
    return 2 * quantities > len(titles) or corner in (["parameter"], ["property"], ["characteristic"])


def parameter_rows(grid: Grid, wordings: Sequence[Wording]) -> list[ParameterRow]:
    """The rows whose labels name a field. Each goes to the field that it fits best."""
    columns = label_columns(grid)
    found = []
    skipped, seen = statistic_rows(grid), set()
    for row in (row for row in grid.rows if row not in skipped):
        cells = [grid.cell(row, column) for column in columns]
        # Under the heading "Age (years)", a row is labelled only "Mean (SD)" or "Baseline".
        moment = cells[0] if cells and _MOMENT.fullmatch(cells[0]) else ""
        if grid.groups[row] and cells and (moment or is_average(cells[0])):
            # A median after a mean tells the same thing again.
            if (grid.groups[row], moment) in seen:
                continue
            seen.add((grid.groups[row], moment))
            cells.insert(0, grid.group_text(grid.groups[row][-1]))
        asked = [wording for wording in wordings if any(map(wording.pattern.search, cells))]
        if not asked:
            continue
        titles = [read_title((cell,)) for cell in cells]
        scaling = NO_UNIT
        for title in titles:
            scaling = overlaid(scaling, title.scaling)
        fits = [(wording, fit) for wording in asked for title in titles if (fit := fit_title(wording, title))]
        best = min((fit.match.distance for _, fit in fits), default=0)
        chosen = {wording: fit for wording, fit in fits if fit.match.distance == best}
        found += [
            ParameterRow(wording, row, scaling, fit.variant, bool(fit.match.qualifier), moment)
            for wording, fit in chosen.items()
        ]
    return found


def read_columns(
    reader: PanelReader, series: Sequence[Series], rows: Sequence[ParameterRow], names: int | None
) -> None:
    """`names` is a column that names the object of each row, in a table with a line for each value."""
    grid = reader.grid
    labels = label_columns(grid)
    columns = [
        one for one in _candidates(grid, series, labels) if one.column != names and _holds_values(one, series)
    ]
    if any(one.is_estimate and not one.title.name for one in columns):
        # Beside "Value" or "Median", a column is another value only if it is another work's.
        columns = [
            one
            for one in columns
            if one.is_estimate
            or _lettered(reader, one.column)
            or _NOT_OBJECTS.search(one.title.name)
            or CITATION.search(one.title.name)
        ]
    if pooled := _pooled_error(grid, columns):
        columns = [structs.replace(one, beside=one.beside | pooled) for one in columns]
    name_row = _name_row(reader, labels)
    owners = _group_objects(reader)
    owner_of = {
        one.row: reader.cell_name(one.row, names)
        if names is not None and grid.cell(one.row, names)
        else owners[one.row]
        for one in rows
    }
    rows = _usable(reader, [one for one in rows if not _is_of_another(reader, one)], columns)
    times = Counter(
        (one.wording, _key(owner_of[one.row]), one.variant, one.scaling, one.moment) for one in rows
    )
    by_group = max(times.values(), default=0) > 1
    counts = Counter((one.wording, _key(owner_of[one.row]), one.moment) for one in rows)
    for column in columns:
        headed, setting = _column_object(reader, column, columns)
        if name_row is not None and grid.cell(name_row, column.column):
            headed = reader.cell_name(name_row, column.column)
        top, letter = _in_full(reader, headed), _in_full(reader, _lettered(reader, column.column))
        for one in rows:
            owner = owner_of[one.row]
            headed = top or (letter if letter and one.row > (letter.place.row or 0) else None)
            name = (owner or headed) if names is not None else (headed or owner)
            group = _group_words(reader, one.row, name)
            line = (-1 - column.column, _line_of(owner), *one.moment.encode())
            if one.wording.field.is_text:
                found = reader.add_text(
                    one.wording.field, one.row, column.column, name or reader.subject, line
                )
            else:
                scaling = _scaling(reader, one, column)
                found = reader.add_value(one.wording, column, one.row, scaling, name or reader.subject, line)
            if not found:
                continue
            other = (headed if name is owner else owner) if headed and owner else None
            found.setting = "; ".join(filter(None, (other.text if other else "", setting, one.moment)))
            found.qualified = one.qualified
            several = counts[one.wording, _key(owner), one.moment] > 1
            found.variant = "; ".join(filter(None, (group * by_group, one.variant * several)))
            found.note = "; ".join(filter(None, (one.variant * (not several), found.note)))


def _pooled_error(grid: Grid, columns: Sequence[Series]) -> dict[str, int]:
    """One column of "SEM" after several treatments is the error of them all."""
    errors = [one.beside["error"] for one in columns if "error" in one.beside]
    is_pooled = len(errors) == 1 and grid.titles[errors[0]].name == "SEM" and errors[0] > columns[-1].column
    return {"error": errors[0]} if is_pooled else {}


def _name_row(reader: PanelReader, labels: Sequence[int]) -> int | None:
    """The row labelled "Name", or with the word of the field that names the object."""
    label, grid = reader.wordings.label, reader.grid
    words = {"name", "object"} | (label.stems if label else set())
    rows = [
        row
        for row in grid.rows
        for column in labels[:1]
        if set(stems(grid.cell(row, column)) or [""]) <= words
    ]
    return rows[0] if len(rows) == 1 else None


def _line_of(name: Name | None) -> int:
    return int.from_bytes(_key(name).encode())


def _key(name: Name | None) -> str:
    return name_key(name.text) if name else ""


def _candidates(grid: Grid, series: Sequence[Series], labels: Sequence[int]) -> list[Series]:
    """A column of values may be mostly words, where most parameters are not numbers."""
    worded = [column for column in grid.textual if _VALUE.fullmatch(grid.titles[column].name)]
    if series or worded:
        return [*series, *(Series(column, read_title(()), {}, is_estimate=True) for column in worded)]
    return [
        lone_series(grid, column) for column in grid.textual if column not in (*labels, *unit_columns(grid))
    ]


def _holds_values(series: Series, others: Sequence[Series]) -> bool:
    names = series.title.names
    # Among columns "A" to "E", "F" is no test statistic.
    if len(series.title.name) == 1 and sum(len(other.title.name) == 1 for other in others[:10]) > 3:
        return True
    if any(map(is_statistic, names)):
        return False
    if _STATISTIC.search(series.title.name) and not _SAMPLE_SIZE.search(series.title.name):
        return False
    return not any(map(_NOT_VALUES.match, names)) and not DERIVED.intersection(stems(series.title.name)[-1:])


def _scaling(reader: PanelReader, one: ParameterRow, series: Series) -> Heading:
    given = overlaid(one.scaling, NO_UNIT if series.title.unit_is_of_heading else series.title.scaling)
    fallback = stated_unit(reader.table, one.wording) if one.wording.unit else NO_UNIT
    return reader.cells.scaling(series, one.row, given, fallback)


def _usable(
    reader: PanelReader, rows: Sequence[ParameterRow], columns: Sequence[Series]
) -> list[ParameterRow]:
    """Of a value given in two units, the row in the field's own unit comes first."""
    if not columns:
        return []

    def rank(one: ParameterRow) -> int:
        unit, wanted = _scaling(reader, one, columns[0]).unit or "", one.wording.unit
        return 0 if name_key(unit) == name_key(wanted) else 1 if compatible(unit, wanted) else 2

    return sorted(rows, key=rank)


def _group_objects(reader: PanelReader) -> dict[int, Name | None]:
    """For each row, the object named by the last group row that names one."""
    grid = reader.grid
    owners: dict[int, Name | None] = {}
    owner, seen = None, set()
    for row in grid.rows:
        for group in (group for group in grid.groups[row] if group not in seen):
            seen.add(group)
            text = bare_name(grid.group_text(group))
            named = DESIGNATION.match(text) or _MEMBER.match(text)
            rest = stems(text[named.end() :]) if named else []
            # A row of other identifiers right under a name does not start a new object.
            if named and set(rest) <= GENERIC and not (row == grid.rows[0] and len(grid.groups[row]) > 2):
                owner = reader.written(group, grid.filled(group)[0], named.end())
        owners[row] = owner
    return owners


def _group_words(reader: PanelReader, row: int, name: Name | None) -> str:
    groups = [tidy(reader.grid.group_text(group)) for group in reader.grid.groups[row][-1:]]
    return "".join(group for group in groups if not (name and group.startswith(name.text)))


def _is_of_another(reader: PanelReader, one: ParameterRow) -> bool:
    """A plain "Radius" under "Stellar parameters" is not the planet's, but an "Orbital period" there is."""
    label = " ".join(reader.table.rows[one.row])
    own = set(one.wording.custom.usual.split())
    group = set(stems(_group_words(reader, one.row, None)))
    return bool(one.wording.foreign & group) and not own & (group | set(stems(label)))


def _lettered(reader: PanelReader, column: int) -> Name | None:
    """The planet's letter, where a row within the table heads each column with one."""
    rows = [
        row for row in range(len(reader.table.rows)) if PLANET_LETTER.fullmatch(reader.grid.cell(row, column))
    ]
    return reader.written(rows[0], column) if len(rows) == 1 and "sky" in reader.wordings.kinds else None


def _in_full(reader: PanelReader, name: Name | None) -> Name | None:
    """The heading "b" is short for "TOI-1 b" in a table about TOI-1."""
    letter = PLANET_LETTER.fullmatch(name.text) if name else None
    if not name or not letter or not reader.subject:
        return name
    host = re.sub(r"(?<=[\d ])[b-h]$", "", reader.subject.text).strip()
    return structs.replace(name, meant=f"{host} {letter[1]}", linked=reader.subject.linked)


def _column_object(reader: PanelReader, series: Series, columns: Sequence[Series]) -> tuple[Name | None, str]:
    """The object in a column's heading, and what else the heading says."""
    names = [
        name
        for name in (_SAMPLE_SIZE.sub("", name) for name in series.title.names)
        if name and (not set(stems(name)) <= GENERIC | QUANTITIES or len(name) < 3 or _is_arm(name, columns))
    ]
    objects = [
        name
        for name in names
        if not (is_condition(name) or CITATION.search(name) or _NOT_OBJECTS.search(name))
        or _is_numbered(reader, series, name)
    ]
    chosen = next((name for name in objects if DESIGNATION.match(name)), objects[-1] if objects else None)
    name = reader.heading_name(series.column, chosen) if chosen else None
    others = [tidy(other) for other in names if other is not chosen]
    return name, "" if len(columns) == 1 and not name and not any(map(is_condition, others)) else "; ".join(
        others
    )


def _is_arm(name: str, columns: Sequence[Series]) -> bool:
    """ "Treatment" beside "Control" names a group, but over all the columns it does not."""
    return singular(name) in _ARMS and any(name not in one.title.names for one in columns)


def _is_numbered(reader: PanelReader, series: Series, name: str) -> bool:
    """ "1", "2a" name objects where the corner or a spanning heading says "Compound" or "Sample"."""
    around = stems(" ".join([*series.title.names[:-1], reader.grid.titles[reader.grid.columns[0]].name]))
    kinds = GENERIC - {"parameter", "property", "value", "condition"}
    return bool(re.fullmatch(r"\d{1,3}[a-z]?", name) and kinds.intersection(around))
