"""Which columns hold a field: by their own headings, or because the caption says what the table holds."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct, structs

from sciwidgets.extraction.tables.captions import column_unit, holds_statistics, is_rescaled
from sciwidgets.extraction.tables.grid import Grid
from sciwidgets.extraction.tables.series import Series
from sciwidgets.extraction.tables.statistics import is_bin, is_statistic
from sciwidgets.extraction.tables.titles import NO_UNIT, Fit, Title, fit_title, is_condition
from sciwidgets.extraction.vocabulary import (
    BOOKKEEPING,
    DERIVED,
    PREPOSITIONS,
    QUANTITIES,
    SHARES,
    stems,
    word_set,
)
from sciwidgets.extraction.wording import Wording, tidy
from sciwidgets.quantities import Heading, compatible

_SYMBOL = re.compile(r"[^\W\d](?:_\S+)?|[^\W\d]{2}_\S+")
# Retention indices and times, and running numbers: "RI", "K.I.", "t_R", "m/z", "S/N".
_INDEX = re.compile(
    r"(?i:[lr]?[rk]\.? ?i\.?|r\.? ?t\.?|t ?_?r|m/z|n[°º]|s/n|#)(?:$|[\s_^(*]|[a-eLC]$|exp|lit|cal)"
)
# What an experiment sets, as opposed to what it finds.
_SETTINGS = word_set("temperature time age concentration dose depth pressure ph distance frequency")
_YEAR = re.compile(r"(?:19|20)\d\d")
_ORDERED_ROWS = 6
_SMALLEST_INDEX = 400


class ValueColumn(Struct):
    wording: Wording
    series: Series
    scaling: Heading
    # What the heading says besides the field: a sample, a condition or a qualifier.
    variant: str = ""
    qualified: bool = False
    # The unit from the caption, for cells that get none nearer by.
    fallback: Heading = NO_UNIT


def headed_columns(grid: Grid, series: Sequence[Series], wordings: Sequence[Wording]) -> list[ValueColumn]:
    """The columns whose headings name a field. Each goes to the field that it fits best."""
    columns = []
    for one in series:
        fits = [(wording, fit) for wording in wordings if (fit := fit_title(wording, one.title))]
        best = min((fit.match.distance for _, fit in fits), default=0)
        for wording, fit in fits:
            scaling = fit.level.scaling if one.title.unit_is_of_heading else one.title.scaling
            if _is_stray(grid, one, wording, fit) or _is_not_of_cells(wording, one.title, fit):
                continue
            if (
                scaling.unit
                and scaling.scale == 1
                and not scaling.log
                and is_rescaled(grid.table, one.column)
            ):
                scaling = structs.replace(scaling, scale=math.nan)
            if fit.match.distance == best and (scaling.unit or not holds_statistics(grid.table, wording)):
                # A raw "Area" runs to millions, whatever the caption says of per cent.
                is_raw = wording.is_share and max(grid.numbers(one.column), default=0) > 101
                fallback = (
                    column_unit(grid.table, one.column, wording) if wording.unit and not is_raw else NO_UNIT
                )
                columns.append(
                    ValueColumn(wording, one, scaling, fit.variant, bool(fit.match.qualifier), fallback)
                )
    # "Radius (arcsec)" beside "Radius (kpc)" is no loss, and so no rejection.
    usable = {(one.wording, one.variant) for one in columns if compatible(one.scaling.unit, one.wording.unit)}
    return [
        one
        for one in columns
        if not one.scaling.unit
        or compatible(one.scaling.unit, one.wording.unit)
        or (one.wording, one.variant) not in usable
    ]


def _is_not_of_cells(wording: Wording, title: Title, fit: Fit) -> bool:
    """Under "Length", "n" heads no lengths; under "Temperature", "25" is itself the temperature."""
    leaf = title.levels[-1]
    if leaf is fit.level or not fit.others:
        return False
    is_level = title.unit_is_of_heading or is_bin(leaf.written)
    is_set = wording.stems & _SETTINGS and not fit.match.qualifier and not _YEAR.fullmatch(leaf.written)
    return is_statistic(leaf.name) or bool(is_level and is_set)


def _is_stray(grid: Grid, series: Series, wording: Wording, fit: Fit) -> bool:
    """In a PDF, a heading over the samples may have been read as reaching the retention indices too."""
    if not wording.is_share or not fit.others:
        return False
    numbers = grid.numbers(series.column)
    return sum(numbers) > _SMALLEST_INDEX and bool(
        _INDEX.match(fit.others[-1]) or min(numbers) > _SMALLEST_INDEX
    )


def sample_columns(grid: Grid, series: Sequence[Series], wording: Wording) -> list[ValueColumn]:
    """Columns headed only by samples or conditions, for a table known to hold the field."""
    columns = []
    for one in series:
        is_share = wording.is_share and (SHARES - {"concentration", "conc"}).intersection(
            stems(one.title.name)
        )
        scaling = NO_UNIT if one.title.unit_is_of_heading and not is_share else one.title.scaling
        fits = compatible(scaling.unit, wording.unit) if scaling.unit else True
        if fits and _names_sample(one.title, wording) and not _is_index(grid, one, scaling):
            columns.append(
                ValueColumn(
                    wording,
                    one,
                    scaling,
                    variant_of(one.title, wording),
                    fallback=column_unit(grid.table, one.column, wording),
                )
            )
    if wording.unit:
        return columns
    # With no unit to go by, one column of plain numbers among others could be anything.
    return columns if len(columns) == len(series) else []


def variant_of(title: Title, wording: Wording) -> str:
    names = [tidy(name) for name in title.names if wording.narrows(name)]
    if title.unit_is_of_heading and len(names) > 1:
        return f"{title.levels[-2].written}: {title.levels[-1].written}"
    return "; ".join(names)


def _names_sample(title: Title, wording: Wording) -> bool:
    """Whether a heading could be a sample's or a condition's, and not that of another quantity."""
    names = title.names
    if names and is_condition(names[-1]):
        return not wording.is_share or not (QUANTITIES - SHARES - {"time", "year"}).intersection(
            stems(title.name)
        )
    own = SHARES if wording.is_share else wording.stems
    for at, name in enumerate(names):
        words = stems(name)
        leading = set(words[: next((at for at, word in enumerate(words) if word in PREPOSITIONS), None)])
        measures = (leading | set(words[:2])) & (QUANTITIES | DERIVED) - own
        # "Basal period" under "Study period"
        measures -= {word for above in names[:at] for word in stems(above)} & {"period", "time"}
        if at < len(names) - 1:
            measures -= {"method", "source", "time", "period", "growth", "year"}
        if (
            (measures and (at == len(names) - 1 or wording.is_share))
            or _INDEX.match(name)
            or (is_statistic(name) and len(name) > 2)
        ):
            return False
        if words and words[0] in BOOKKEEPING and not (words[0] == "peak" and set(words) & own):
            is_label = re.fullmatch(r"[A-Z]\d?|[A-Z]\. \w+.*", name) and name not in ("N", "P")
            if not is_label:
                return False
        is_symbol = _SYMBOL.fullmatch(name) and (title.scaling.unit or re.search(r"_\D", name))
        if is_symbol and len(names) == 1 and not wording.is_share:
            return False
    return True


def _is_index(grid: Grid, series: Series, scaling: Heading) -> bool:
    """Rows are often ordered by something that is not the value: a running number, a retention time."""
    numbers = grid.numbers(series.column)
    if scaling.unit or series.column == grid.numeric[-1] or len(numbers) < _ORDERED_ROWS:
        return False
    return all(earlier < later for earlier, later in pairwise(numbers))
