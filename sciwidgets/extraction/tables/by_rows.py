"""Tables in which a column holds a field, and a row (or failing that a heading) names the object."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import structs

from sciwidgets.extraction.fields import Field
from sciwidgets.extraction.findings import Finding, Name
from sciwidgets.extraction.names import name_key
from sciwidgets.extraction.tables.grid import PLANET_LETTER, Grid
from sciwidgets.extraction.tables.objects import DITTO, bare_name
from sciwidgets.extraction.tables.reader import PanelReader
from sciwidgets.extraction.tables.titles import is_condition
from sciwidgets.extraction.tables.value_columns import ValueColumn
from sciwidgets.extraction.vocabulary import BOOKKEEPING, DERIVED, PREPOSITIONS, kinds, stems
from sciwidgets.extraction.wording import tidy

_MAX_SETTINGS = 4
# An error or a significance letter marks a result, which is no setting.
_MEASURED = re.compile(r"±|\.\d+ ?\^?[abc]{1,2}$")
_NO_SETTINGS = BOOKKEEPING | DERIVED - {"method"} | {"unit"}


def read_rows(
    reader: PanelReader,
    names: int,
    columns: Sequence[ValueColumn],
    texts: Sequence[tuple[Field, int]],
    rows: Sequence[int] | None = None,
) -> None:
    """Objects in rows, named in the column `names`."""
    holders = reader.object_rows(names)
    holders = holders if rows is None else {row: holders[row] for row in rows if row in holders}
    found = {
        holder: reader.cell_name(holder, names) for holder in set(holders.values()) if holder is not None
    }
    for row, host in _hosts(reader.grid, names, found).items():
        found[row] = structs.replace(found[row], meant=f"{host} {found[row].text}")
    keys = {holder: name_key(name.meant or name.text) for holder, name in found.items()}
    times = Counter(keys[holder] for holder in holders.values() if holder is not None)
    used = {names, *(column.series.column for column in columns), *(at for _, at in texts)}
    settings = _Settings(reader, used, min((column.series.column for column in columns), default=names))
    # Where many names recur, the cells that tell their rows apart matter in every row.
    is_crossed = 2 * sum(count for key, count in times.items() if key and count > 1) >= len(holders)
    # A share means nothing without the oil or plant that it is a share of.
    is_crossed |= any(column.wording.is_share for column in columns) and any(
        at < names and kinds(stems(reader.grid.titles[at].name)) & {"preparation", "organism", "place"}
        for at in settings.columns
    )
    for row, holder in holders.items():
        repeated = is_crossed or (holder is not None and keys[holder] and times[keys[holder]] > 1)
        name = None if holder is None else found[holder]
        _read_row(reader, row, name, columns, texts, settings.of(row) if repeated else "")


def _hosts(grid: Grid, names: int, found: Mapping[int, Name]) -> dict[int, str]:
    """The star in the first column, for each planet that is named by its letter alone."""
    if names == grid.columns[0] or not all(PLANET_LETTER.fullmatch(name.text) for name in found.values()):
        return {}
    return {row: host for row in found if (host := bare_name(grid.stub[row]))}


def read_unnamed_rows(
    reader: PanelReader,
    columns: Sequence[ValueColumn],
    texts: Sequence[tuple[Field, int]],
    *,
    has_subject: bool,
) -> None:
    """Rows that are conditions. The objects are in the headings, or there is one for the whole table."""
    grid = reader.grid
    used = {*(column.series.column for column in columns), *(at for _, at in texts)}
    settings = _Settings(reader, used, min(used))
    headed = [(column, name) for column in columns if (name := _heading_object(reader, column))]
    # One heading that adds a word ("Core radius") names no object; several that differ do.
    if len({name.text for _, name in headed}) > 1 or (headed and not has_subject):
        for row in reader.object_rows(grid.columns[0]) if min(used) > grid.columns[0] else grid.rows:
            for column, name in headed:
                if found := _add(reader, column, row, name, (row, name.place.start)):
                    found.setting, found.qualified = settings.of(row), False
                    found.variant = "; ".join(
                        part for part in column.variant.split("; ") if name.text not in part
                    )
        return
    subject = reader.subject if has_subject else None
    for row in grid.rows:
        _read_row(reader, row, subject, columns, texts, settings.of(row) if len(grid.rows) > 1 else "")


def _heading_object(reader: PanelReader, column: ValueColumn) -> Name | None:
    label = reader.wordings.label
    for part in reversed(column.variant.split("; ")):
        text = re.sub(r"^(?:of|for|by|in|from) (?:the )?", "", part)
        text = tidy(column.wording.pattern.sub("", text))
        is_setting = not text or is_condition(text) or (stems(text)[:1] and stems(text)[0] in PREPOSITIONS)
        if (
            label
            and not is_setting
            and not column.series.title.unit_is_of_heading
            and not (column.qualified and text.islower())
        ):
            return reader.heading_name(column.series.column, text)
    return None


def _read_row(
    reader: PanelReader,
    row: int,
    name: Name | None,
    columns: Sequence[ValueColumn],
    texts: Sequence[tuple[Field, int]],
    setting: str,
) -> None:
    times = Counter(column.wording for column in columns)
    # "FID %" and "MS %" say nothing beyond the field, and yet tell its columns apart.
    plain = [column for column in columns if not column.variant]
    is_unclear = len({(one.wording, one.scaling) for one in plain}) < len(plain)
    added = []
    for column in columns:
        if found := _add(reader, column, row, name, (row,)):
            if times[column.wording] > 1:
                found.variant = column.variant or (column.series.title.name if is_unclear else "")
            else:
                found.note = "; ".join(filter(None, (column.variant, found.note)))
            added.append(found)
    # A row with none of the quantities asked for is left out.
    for field, at in texts if added or not columns else ():
        source = row
        while source and DITTO.fullmatch(reader.grid.cell(source, at)):
            source -= 1
        if found := reader.add_text(field, source, at, name, (row,)):
            added.append(found)
    for found in added:
        found.setting = setting


def _add(
    reader: PanelReader, column: ValueColumn, row: int, name: Name | None, line: tuple[int, ...]
) -> Finding | None:
    scaling = reader.cells.scaling(column.series, row, column.scaling, column.fallback)
    found = reader.add_value(column.wording, column.series, row, scaling, name, line)
    if found:
        found.qualified = column.qualified
    return found


class _Settings:
    """What tells apart rows about one object: their group, and the cells before the values."""

    def __init__(self, reader: PanelReader, used: set[int], first_value: int) -> None:
        self.grid = grid = reader.grid
        self.columns = [
            column
            for column in grid.columns
            if column not in used
            and not (
                column in grid.numeric and any(_MEASURED.search(grid.cell(row, column)) for row in grid.rows)
            )
            and (column < first_value or column in grid.textual or self._is_condition(column))
            and (
                self._is_condition(column)
                or not _NO_SETTINGS.intersection(stems(grid.titles[column].name)[:1])
            )
        ][:_MAX_SETTINGS]

    def _is_condition(self, column: int) -> bool:
        return self.grid.titles[column].name.lower() in ("t", "temperature", "ph", "time", "year", "dose")

    def of(self, row: int) -> str:
        grid = self.grid
        parts = [tidy(grid.group_text(group)) for group in grid.groups[row]]
        for column in self.columns:
            heading, cell = (
                tidy(grid.table.columns[column]),
                tidy(grid.stub[row] if column == grid.columns[0] else grid.cell(row, column)),
            )
            if cell.strip("-–—"):
                parts.append(f"{heading}: {cell}" if column in grid.numeric and heading else cell)
        return "; ".join(parts)
