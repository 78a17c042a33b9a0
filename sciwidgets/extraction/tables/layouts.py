"""Decides how a panel is laid out, and reads it that way."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from sciwidgets.extraction.fields import Field
from sciwidgets.extraction.tables.by_columns import (
    ParameterRow,
    lists_parameters,
    parameter_rows,
    read_columns,
)
from sciwidgets.extraction.tables.by_rows import read_rows, read_unnamed_rows
from sciwidgets.extraction.tables.captions import (
    STATISTICS,
    holds_changes,
    holds_statistics,
    is_anova,
    is_regression,
    names_field,
)
from sciwidgets.extraction.tables.grid import Grid
from sciwidgets.extraction.tables.objects import name_column
from sciwidgets.extraction.tables.reader import PanelReader
from sciwidgets.extraction.tables.series import Series, find_series, lone_series
from sciwidgets.extraction.tables.shares import settle_per_cent, share_columns
from sciwidgets.extraction.tables.statistics import is_bin
from sciwidgets.extraction.tables.titles import fit_title, overlaid, read_title
from sciwidgets.extraction.tables.value_columns import ValueColumn, headed_columns, sample_columns
from sciwidgets.extraction.vocabulary import DERIVED, ELEMENTS, kinds, kinds_differ, stems, word_set
from sciwidgets.extraction.wording import Wording, Wordings

Texts = list[tuple[Field, int]]

_SPECIES = re.compile(r"[A-Z][a-z]?\. ?[a-z]{3}")
_WAYS = word_set("method technique fit band filter instrument epoch condition")


def read_panel(reader: PanelReader) -> None:
    """A field is looked for in the headings, then in the rows' labels, the group rows and the caption."""
    grid, wordings = reader.grid, reader.wordings
    asked = {stem for wording in wordings.quantities for stem in wording.stems}
    if (is_anova(grid.table) and not asked & STATISTICS) or (
        holds_changes(grid.table) and not asked & DERIVED
    ):
        return
    series = _series(grid, wordings)
    columns = headed_columns(grid, series, wordings.quantities)
    taken = {column.series.column for column in columns}
    texts = _text_columns(grid, wordings, taken)
    taken |= {at for _, at in texts}
    names, is_headed = name_column(grid, wordings, taken.union(*(one.beside.values() for one in series)))
    if not columns and _read_parameters(reader, series, names, is_headed):
        return
    free = [one for one in series if one.column not in taken and one.column != names]
    for wording in wordings.quantities:
        more = _unheaded_columns(reader, free, wording, columns, names)
        columns = sorted([*columns, *more], key=lambda column: column.series.column)
        used = {column.series.column for column in more}
        free = [one for one in free if one.column not in used]
    if columns or (texts and is_headed):
        _read(reader, names, is_headed, columns, texts)
    elif is_headed and names is not None and len(wordings.fields) == 1:
        read_rows(reader, names, [], [(wordings.fields[0], names)])


def _series(grid: Grid, wordings: Wordings) -> list[Series]:
    """The columns of numbers, and any other whose heading is exactly a field's."""
    claimed = {
        column
        for column, title in grid.titles.items()
        for wording in wordings.quantities
        if title.names and wording.pattern.fullmatch(title.names[-1])
    }
    worded = [
        lone_series(grid, column) for column in grid.textual if column in claimed and column > grid.columns[0]
    ]
    return sorted([*find_series(grid, claimed), *worded], key=lambda series: series.column)


def _text_columns(grid: Grid, wordings: Wordings, taken: set[int]) -> Texts:
    texts = []
    for wording in wordings.texts:
        matches = [(wording.match(title.name), at) for at, title in grid.titles.items() if at not in taken]
        near = [
            (match.distance, at)
            for match, at in matches
            if match and len(match.qualifier) <= (at in grid.textual)
        ]
        if near:
            texts.append((wording.field, min(near)[1]))
    return texts


def _read_parameters(
    reader: PanelReader, series: Sequence[Series], names: int | None, is_headed: bool
) -> bool:
    """Read the panel as one with a quantity a row, and say whether it is one."""
    grid, wordings = reader.grid, reader.wordings
    is_fit = is_regression(reader.table)
    rows = parameter_rows(grid, [*wordings.quantities, *wordings.texts])
    rows = [
        one
        for one in rows
        if not holds_statistics(reader.table, one.wording)
        and not _is_of_the_whole(wordings, one)
        and (one.wording.stems & STATISTICS or not is_fit)
    ]
    is_listing = lists_parameters(grid)
    if not rows:
        return is_listing and not is_headed
    has_names = is_headed and names is not None
    if names is not None and any(one.wording.pattern.search(grid.cell(one.row, names)) for one in rows):
        has_names = False
    # Among a mixture's parts, one row for the "oil content" does not make a table of parameters.
    is_stray = 2 * len(rows) < len(grid.rows) and (is_headed or all(one.wording.is_share for one in rows))
    if is_stray and not is_listing and not has_names:
        return False
    values = [one for one in series if one.column != grid.columns[0]]
    read_columns(reader, values, rows, names if has_names else None)
    return True


def _is_of_the_whole(wordings: Wordings, line: ParameterRow | ValueColumn) -> bool:
    """ "Moisture content" is measured on a sample, and is no compound's share of one."""
    return line.qualified and line.wording.is_share and "chemical" in wordings.kinds


def _unheaded_columns(
    reader: PanelReader,
    free: Sequence[Series],
    wording: Wording,
    columns: Sequence[ValueColumn],
    names: int | None,
) -> list[ValueColumn]:
    own = [column for column in columns if column.wording is wording]
    if not own and names is not None and _read_groups(reader, free, wording, names):
        return []
    if wording.is_share:
        return share_columns(reader, free, wording, own, names)
    # Beside columns headed by other quantities, the rest are not samples.
    if columns or not names_field(reader.table.caption, wording):
        return []
    # A field that heads the rows' labels is what the table is arranged by.
    stub = reader.grid.titles[reader.grid.columns[0]]
    if len(stub.names) == 1 and wording.pattern.search(stub.name):
        return []
    found = sample_columns(reader.grid, free, wording)
    # Where the caption names two fields, only a column's own unit says which it holds.
    others = (other for other in reader.wordings.quantities if other is not wording)
    if any(names_field(reader.table.caption, other) for other in others):
        return [column for column in found if column.scaling.unit]
    # Beside columns with units, one without is something else, unless the caption's unit is left to it.
    own_units = {column.scaling.unit for column in found} - {None}
    return [
        column
        for column in found
        if column.scaling.unit or not own_units or column.fallback.unit not in (None, *own_units)
    ]


def _read_groups(reader: PanelReader, free: Sequence[Series], wording: Wording, names: int) -> bool:
    """Group rows such as "Glucose (mg/dl)" say what the rows under them hold."""
    grid = reader.grid
    members: dict[str, list[int]] = defaultdict(list)
    for row in grid.rows:
        for group in () if is_bin(grid.cell(row, names)) else grid.groups[row][-1:]:
            members[grid.group_text(group)].append(row)
    fits = {text: fit for text in members if (fit := fit_title(wording, read_title((text,))))}
    if all(fit.variant for fit in fits.values()) and names_field(reader.table.caption, wording):
        return False
    samples = sample_columns(grid, free, wording) if fits else []
    for text, fit in fits.items():
        columns = [
            ValueColumn(
                wording,
                sample.series,
                overlaid(sample.scaling, fit.level.scaling),
                "; ".join(filter(None, (fit.variant, sample.variant))),
                bool(fit.match.qualifier),
                sample.fallback,
            )
            for sample in samples
        ]
        read_rows(reader, names, columns, [], members[text])
    return bool(fits)


def _read(
    reader: PanelReader, names: int | None, is_headed: bool, columns: list[ValueColumn], texts: Texts
) -> None:
    label = reader.wordings.label
    if names is None and len(columns) == 1 and _is_of_the_whole(reader.wordings, columns[0]):
        return
    if names is None or (not is_headed and _lists_ways(reader, names)):
        read_unnamed_rows(reader, columns, texts, has_subject=True)
    elif is_headed or not label or not _lists_other_things(reader, label, names, columns):
        settle_per_cent(reader, columns, names)
        read_rows(reader, names, columns, texts)
    elif _objects_are_in_headings(reader, label, names, columns):
        read_unnamed_rows(reader, columns, texts, has_subject=False)
    else:
        heading, field = reader.grid.titles[names].name, label.field.name
        reason = (
            f"{reader.table.label or 'A table'} lists {heading!r}, not {field}. "
            f"If they are the same, write {field}|{heading}."
        )
        reader.findings.reject("other-objects", reason, field, heading)


def _lists_ways(reader: PanelReader, names: int) -> bool:
    """Rows headed "Method" or "Band" are ways to measure one object, if the caption names one."""
    heading = stems(reader.grid.titles[names].name)[-1:]
    return bool(
        _WAYS.intersection(heading)
        and ("sky" in reader.wordings.kinds or (reader.subject and reader.subject.linked))
    )


def _lists_other_things(
    reader: PanelReader, label: Wording, names: int, columns: Sequence[ValueColumn]
) -> bool:
    """A table of microbes is no table of compounds. A "Sample" may be anything but a part of a mixture."""
    listed = kinds(stems(reader.grid.titles[names].name))
    if (
        _spans(label, columns)
        or _headed_by_objects(reader, columns)
        or (
            not listed & reader.wordings.kinds
            and columns
            and all(_is_of_the_whole(reader.wordings, one) for one in columns)
        )
    ):
        return True
    if listed == {"preparation"} and not any(column.wording.is_share for column in columns):
        return False
    return kinds_differ(reader.wordings.kinds, listed)


def _headed_by_objects(reader: PanelReader, columns: Sequence[ValueColumn]) -> bool:
    """Whether headings look like what is asked for: "Pb" and "Cd" for chemicals, "E. coli" for organisms."""
    headings = {name for column in columns for name in column.series.title.names[-1:]}
    if "organism" in reader.wordings.kinds:
        return len(headings) > 1 and all(map(_SPECIES.match, headings))
    are_elements = len(headings) > 1 and headings <= ELEMENTS and any(len(name) > 1 for name in headings)
    return "chemical" in reader.wordings.kinds and are_elements


def _spans(label: Wording, columns: Sequence[ValueColumn]) -> bool:
    return any(label.pattern.fullmatch(name) for column in columns for name in column.series.title.names[:-1])


def _objects_are_in_headings(
    reader: PanelReader, label: Wording, names: int, columns: Sequence[ValueColumn]
) -> bool:
    if "class" in kinds(stems(reader.grid.titles[names].name)) or not all(
        column.variant for column in columns
    ):
        return False
    # Substances and what they act on are set against each other either way round.
    both = reader.wordings.kinds | kinds(stems(reader.grid.titles[names].name))
    is_assay = both in ({"chemical", "organism"}, {"chemical", "target"}) and not columns[0].wording.is_share
    return (
        is_assay
        or _headed_by_objects(reader, columns)
        or _spans(label, columns)
        or bool(label.pattern.search(reader.table.caption))
    )
