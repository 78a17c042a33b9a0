"""Decides how a panel is laid out, and reads it that way."""

from __future__ import annotations

from collections.abc import Sequence

from sciwidgets.extraction.fields import Field
from sciwidgets.extraction.tables.by_columns import lists_parameters, parameter_rows, read_columns
from sciwidgets.extraction.tables.by_rows import read_rows, read_unnamed_rows
from sciwidgets.extraction.tables.grid import Grid
from sciwidgets.extraction.tables.objects import name_column, object_rows
from sciwidgets.extraction.tables.reader import PanelReader
from sciwidgets.extraction.tables.series import Series, find_series, lone_series
from sciwidgets.extraction.tables.titles import fit_title, overlaid, read_title, unit_cell
from sciwidgets.extraction.tables.value_columns import (
    ValueColumn,
    adds_up_to_whole,
    headed_columns,
    per_cent_columns,
    sample_columns,
)
from sciwidgets.extraction.vocabulary import kinds, kinds_differ, stems
from sciwidgets.extraction.wording import Wording, Wordings


def read_panel(reader: PanelReader) -> None:
    """A field is looked for in the headings, then in the rows' labels, the group rows and the caption."""
    grid, wordings = reader.grid, reader.wordings
    series = _series(grid, wordings)
    columns = headed_columns(grid, series, wordings.quantities)
    texts = _text_columns(grid, wordings, {column.series.column for column in columns})
    taken = {*(column.series.column for column in columns), *(at for _, at in texts)}
    taken |= {at for one in series for at in one.beside.values()}
    names, is_headed = name_column(grid, wordings, taken)
    free = [
        one for one in series if one.column not in taken - {one.beside.get("low")} and one.column != names
    ]
    missing = [wording for wording in wordings.quantities if all(c.wording is not wording for c in columns)]

    is_listing = lists_parameters(grid)
    if not columns and (rows := parameter_rows(grid, [*missing, *wordings.texts])):
        is_long = (
            is_headed
            and names is not None
            and not any(_labels(grid, names, one.row, one.wording) for one in rows)
        )
        if is_listing or is_long or not is_headed or len(rows) * 2 >= len(grid.rows):
            if is_listing or is_long or not all(one.wording.is_share for one in rows) or len(grid.rows) < 8:
                values = [one for one in series if one.column != grid.columns[0]]
                read_columns(reader, values, rows, names if is_long else None)
                return
    if is_listing and not columns and not is_headed:
        return
    for wording in wordings.quantities:
        if wording.is_share or (wording in missing and not _read_groups(reader, free, wording, names)):
            more = _unheaded_columns(reader, free, wording, columns, is_headed)
            columns = sorted([*columns, *more], key=lambda column: column.series.column)
            free = [one for one in free if all(one is not column.series for column in more)]
    if columns or (texts and is_headed):
        _read(reader, names, is_headed, columns, texts)
    elif is_headed and names is not None and len(wordings.fields) == 1:
        _read(reader, names, is_headed, [], [(wordings.fields[0], names)])


def _labels(grid: Grid, column: int, row: int, wording: Wording) -> bool:
    return bool(wording.pattern.search(grid.cell(row, column)))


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


def _text_columns(grid: Grid, wordings: Wordings, taken: set[int]) -> list[tuple[Field, int]]:
    texts = []
    for wording in wordings.texts:
        matches = [
            (wording.match(title.name), column)
            for column, title in grid.titles.items()
            if column not in taken
        ]
        near = [
            (match.distance, column)
            for match, column in matches
            if match and match.distance <= 2 * (column in grid.textual)
        ]
        if near:
            texts.append((wording.field, min(near)[1]))
    return texts


def _unheaded_columns(
    reader: PanelReader,
    free: Sequence[Series],
    wording: Wording,
    columns: Sequence[ValueColumn],
    is_headed: bool,
) -> list[ValueColumn]:
    if not wording.is_share:
        # Beside columns headed by other quantities, the rest are not samples.
        return [] if columns else sample_columns(reader.grid, free, wording)
    own = [column for column in columns if column.wording is wording]
    if any(not column.variant for column in own):
        return []
    plain = per_cent_columns(free, wording)
    sampled = sample_columns(
        reader.grid, free, wording, announced=is_headed and _totals_whole(reader.grid, free)
    )
    if own:
        # A spanning heading that reached only some of its columns.
        return [column for column in sampled if column.scaling.unit or len(column.series.title.levels) == 1]
    return (
        plain if plain and (len(plain) >= len(sampled) or any(not one.variant for one in plain)) else sampled
    )


def _totals_whole(grid: Grid, series: Sequence[Series]) -> bool:
    totals = [row for row in grid.rows if "total" in stems(grid.cell(row, grid.filled(row)[0]))[:1]]
    return any(adds_up_to_whole(grid, [row], one.column, at_least=1) for row in totals for one in series)


def _read_groups(reader: PanelReader, free: Sequence[Series], wording: Wording, names: int | None) -> bool:
    """Group rows such as "Glucose (mg/dl)" say what the rows under them hold."""
    grid = reader.grid
    members: dict[int, list[int]] = {}
    for row in grid.rows:
        for group in grid.groups[row][-1:]:
            members.setdefault(group, []).append(row)
    found = False
    for group, rows in members.items() if names is not None else ():
        text = grid.group_text(group)
        if wording.pattern.search(text) and (fit := fit_title(wording, read_title((text,)))):
            columns = sample_columns(grid, free, wording, announced=True)
            for column in columns:
                column.scaling = overlaid(column.scaling, fit.level.scaling)
                column.variant = "; ".join(filter(None, (fit.variant, column.variant)))
                column.qualified = bool(fit.match.qualifier)
            assert names is not None
            read_rows(reader, names, columns, [], rows)
            found = True
    return found


def _read(
    reader: PanelReader,
    names: int | None,
    is_headed: bool,
    columns: list[ValueColumn],
    texts: list[tuple[Field, int]],
) -> None:
    grid = reader.grid
    if names is None:
        read_unnamed_rows(reader, columns, texts, has_subject=True)
    elif not is_headed and _lists_other_things(reader, names, columns):
        if _objects_are_in_headings(reader, names, columns):
            read_unnamed_rows(reader, columns, texts, has_subject=False)
        else:
            label = reader.wordings.fields and reader.wordings.label
            assert isinstance(label, Wording)
            heading, where = grid.titles[names].name, grid.table.label or "A table"
            reason = f"{where} lists {heading!r}, not {label.field.name}. If they are the same, write {label.field.name}|{heading}."
            reader.findings.reject("other-objects", reason, label.field, heading)
    else:
        rows = list(object_rows(grid, names, reader.wordings))
        for column in columns:
            unstated = column.wording.is_share and not column.scaling.unit and not column.fallback.unit
            if unstated and adds_up_to_whole(grid, rows, column.series.column):
                for other in columns:
                    other.fallback = unit_cell("%") if other.wording is column.wording else other.fallback
        read_rows(reader, names, columns, texts)


def _lists_other_things(reader: PanelReader, names: int, columns: Sequence[ValueColumn]) -> bool:
    """A table of microbes is no table of compounds. A "Sample" may be anything, but is no part of a mixture."""
    listed = kinds(stems(reader.grid.titles[names].name))
    if _spanned_by_label(reader, columns):
        return True
    if listed == {"preparation"} and not any(column.wording.is_share for column in columns):
        return False
    return kinds_differ(reader.wordings.kinds, listed)


def _spanned_by_label(reader: PanelReader, columns: Sequence[ValueColumn]) -> bool:
    label = reader.wordings.label
    uppers = [name for column in columns for name in column.series.title.names[:-1]]
    return bool(label and any(label.pattern.fullmatch(name) for name in uppers))


def _objects_are_in_headings(reader: PanelReader, names: int, columns: Sequence[ValueColumn]) -> bool:
    label = reader.wordings.label
    assert label
    if "class" in kinds(stems(reader.grid.titles[names].name)) or not all(
        column.variant for column in columns
    ):
        return False
    return _spanned_by_label(reader, columns) or bool(label.pattern.search(reader.table.caption))
