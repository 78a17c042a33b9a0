"""Reading values from tables, by their headings, row labels and captions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from sciwidgets.extraction.assembly import assemble_lines
from sciwidgets.extraction.fields import Field
from sciwidgets.extraction.findings import Findings
from sciwidgets.extraction.places import table_at
from sciwidgets.extraction.tables.by_columns import label_columns
from sciwidgets.extraction.tables.by_rows import read_rows, read_unnamed_rows
from sciwidgets.extraction.tables.captions import only_unit, stated_unit
from sciwidgets.extraction.tables.cells import Cells
from sciwidgets.extraction.tables.grid import Grid, panels
from sciwidgets.extraction.tables.layouts import read_panel
from sciwidgets.extraction.tables.reader import PanelReader
from sciwidgets.extraction.tables.series import Series, find_series, lone_series
from sciwidgets.extraction.tables.titles import NO_UNIT, fit_title, overlaid, read_title
from sciwidgets.extraction.tables.value_columns import ValueColumn
from sciwidgets.extraction.wording import Wording, Wordings, tidy
from sciwidgets.papers.model import Paper, Table
from sciwidgets.quantities import Measurement
from sciwidgets.records import Extraction

__all__ = ["cell_measurement", "read_mapped_table", "read_table"]


def read_table(paper: Paper, block: int, wordings: Wordings, findings: Findings) -> None:
    """Add what a table holds of the fields to `findings`."""
    for grid in panels(table_at(paper, block)):
        read_panel(PanelReader(paper, block, grid, wordings, findings))


def read_mapped_table(
    paper: Paper, block: int, fields: Sequence[Field], columns: Mapping[str, Sequence[int]], extractor: str
) -> Extraction:
    """The rows of a table with an object a row, given the indexes of each field's columns."""
    wordings, findings = Wordings(fields), Findings(extractor)
    for grid in panels(table_at(paper, block)):
        mapped = {
            field.name: [at for at in columns.get(field.name, ()) if at in grid.columns] for field in fields
        }
        series = _series_by_column(grid, {at for indexes in mapped.values() for at in indexes})
        values = [
            _mapped_column(grid, wording, series[at])
            for wording in wordings.quantities
            for at in mapped[wording.field.name]
            if at in series
        ]
        texts = [(wording.field, at) for wording in wordings.texts for at in mapped[wording.field.name][:1]]
        names = mapped[wordings.label.field.name] if wordings.label else []
        reader = PanelReader(paper, block, grid, wordings, findings)
        if names:
            read_rows(reader, names[0], values, texts)
        elif values:
            read_unnamed_rows(reader, values, texts, has_subject=True)
    return assemble_lines(fields, findings)


def _series_by_column(grid: Grid, wanted: set[int]) -> dict[int, Series]:
    """A column that holds the errors of another wanted column is read with that one."""
    series = {one.column: one for one in find_series(grid)}
    beside = {at for column in wanted & series.keys() for at in series[column].beside.values()}
    return {at: lone_series(grid, at) for at in wanted - beside} | series


def _mapped_column(grid: Grid, wording: Wording, series: Series) -> ValueColumn:
    title = series.title
    fit = fit_title(wording, title)
    variant = fit.variant if fit else "; ".join(tidy(name) for name in title.names if wording.narrows(name))
    scaling = title.scaling if not title.unit_is_of_heading else fit.level.scaling if fit else NO_UNIT
    fallback = stated_unit(grid.table, wording) if wording.unit else NO_UNIT
    return ValueColumn(wording, series, scaling, variant, fallback=fallback)


def _prepared(table: Table) -> list[tuple[Cells, dict[int, Series], list[int]]]:
    """Kept on the table, as its own cached properties are: hashing it for each cell would be quadratic."""
    kept: dict[str, list[tuple[Cells, dict[int, Series], list[int]]]] = vars(table)
    if "_panels" not in kept:
        kept["_panels"] = [
            (Cells(grid), {one.column: one for one in find_series(grid)}, label_columns(grid))
            for grid in panels(table)
        ]
    return kept["_panels"]


def cell_measurement(table: Table, row: int, column: int) -> Measurement | None:
    """A cell's value, with the unit and scale that its heading, its row's label or the caption gives."""
    for cells, series, labels in _prepared(table):
        grid = cells.grid
        if row in grid.groups and column in grid.columns:
            one = series.get(column) or lone_series(grid, column)
            scaling = NO_UNIT if one.title.unit_is_of_heading and only_unit(table).unit else one.title.scaling
            for label in (label for label in labels if label != column and not scaling.unit):
                scaling = overlaid(scaling, read_title((grid.cell(row, label),)).scaling)
            reading = cells.read(one, row, cells.scaling(one, row, scaling, only_unit(table)))
            return reading.measurement if reading else None
    return None
