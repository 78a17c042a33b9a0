"""Columns of shares of a whole, which are often headed by "%" or a sample's name and nothing more."""

from __future__ import annotations

from collections.abc import Sequence

from sciwidgets.extraction.tables.captions import names_field, names_other_than_shares
from sciwidgets.extraction.tables.reader import PanelReader
from sciwidgets.extraction.tables.series import Series
from sciwidgets.extraction.tables.titles import PER_CENT
from sciwidgets.extraction.tables.value_columns import ValueColumn, sample_columns
from sciwidgets.extraction.vocabulary import SHARES, stems, word_set
from sciwidgets.extraction.wording import Wording

# Subtotals that pass for parts can double the sum of a column, but no more.
_LARGEST_SUM = 220
_FEWEST_PARTS = 5
_WHOLES = word_set("essential oil extract mixture volatile")


def share_columns(
    reader: PanelReader,
    series: Sequence[Series],
    wording: Wording,
    headed: Sequence[ValueColumn],
    names: int | None,
) -> list[ValueColumn]:
    """The columns of shares besides those `headed` by the field's own word."""
    grid, caption = reader.grid, reader.table.caption
    headed = [
        column
        for column in headed
        if column.scaling.unit or max(grid.numbers(column.series.column), default=0) <= 101
    ]
    if any(not column.variant for column in headed):
        return []
    candidates = [
        column
        for column in sample_columns(grid, series, wording)
        if max(grid.numbers(column.series.column), default=0) <= 101
        and (column.scaling.unit or names is None or column.series.column > names)
        and not (_lists_parts(reader, names) and sum(_parts(reader, column, names)) > _LARGEST_SUM)
    ]
    if not headed and not candidates and names_field(caption, wording) and _lists_parts(reader, names):
        # Whatever it is called, a column in per cent whose parts make a whole.
        columns = [ValueColumn(wording, one, one.title.scaling, one.title.name) for one in series]
        return [
            one for one in columns if one.scaling.unit == "%" and _adds_up(reader, one, names, _FEWEST_PARTS)
        ]
    if headed:
        return _under_same_heading(headed, candidates)
    # Where some columns say "%" themselves, those that don't hold something else.
    candidates = [column for column in candidates if column.scaling.unit] or candidates
    worded = [column for column in candidates if _says_share(column)]
    is_whole = any(
        _adds_up(reader, column, names, 2 if column.scaling.unit else _FEWEST_PARTS) for column in candidates
    )
    if any(not column.variant for column in worded):
        candidates = worded
    if names_field(caption, wording) or (is_whole and _lists_parts(reader, names)):
        return candidates
    return [] if names_other_than_shares(caption) else worded


def settle_per_cent(reader: PanelReader, columns: Sequence[ValueColumn], names: int | None) -> None:
    """Shares with no stated unit are per cent if they have a "Total (%)" or add up to about 100."""
    unstated = [
        one for one in columns if one.wording.is_share and not one.scaling.unit and not one.fallback.unit
    ]
    unstated = [one for one in unstated if sum(_parts(reader, one, names)) <= _LARGEST_SUM]
    labels = (reader.grid.group_text(row) for row in reader.grid.rows)
    is_stated = unstated and any("%" in label and "total" in label.lower() for label in labels)
    if is_stated or any(_adds_up(reader, column, names, _FEWEST_PARTS) for column in unstated):
        for column in unstated:
            column.fallback = PER_CENT


def _lists_parts(reader: PanelReader, names: int | None) -> bool:
    label = reader.wordings.label
    return bool(names is not None and label and label.pattern.search(reader.grid.titles[names].name)) and (
        "chemical" in reader.wordings.kinds
    )


def _parts(reader: PanelReader, column: ValueColumn, names: int | None) -> list[float]:
    return [] if names is None else reader.grid.numbers(column.series.column, reader.object_rows(names))


def _adds_up(reader: PanelReader, column: ValueColumn, names: int | None, fewest: int) -> bool:
    parts = _parts(reader, column, names)
    return len(parts) >= fewest and 75 <= sum(parts) <= 102


def _says_share(column: ValueColumn) -> bool:
    """Headed "%", "Amount (%)" or the like, at some level."""
    levels = column.series.title.levels
    return bool(column.scaling.unit) and any(
        SHARES.intersection(stems(level.name)) or set(column.wording.significant(level.name)) <= _WHOLES
        for level in levels
    )


def _under_same_heading(
    headed: Sequence[ValueColumn], candidates: Sequence[ValueColumn]
) -> list[ValueColumn]:
    """A heading that spans several samples may have been read over only some of them."""
    spanned = [column for column in headed if len(column.series.title.levels) > 1]
    siblings = []
    for column in candidates:
        if not column.scaling.unit and spanned and len(column.series.title.levels) == 1:
            column.fallback = spanned[0].scaling
        if column.scaling.unit or column.fallback.unit:
            siblings.append(column)
    return siblings
