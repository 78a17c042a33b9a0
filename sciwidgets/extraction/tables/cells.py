"""The measurement in a cell, with the errors beside it and the unit from wherever the table states it."""

from __future__ import annotations

import re
from functools import cache, cached_property

from msgspec import Struct, structs

from sciwidgets.extraction.tables.grid import Grid
from sciwidgets.extraction.tables.series import Series
from sciwidgets.extraction.tables.titles import NO_UNIT, overlaid, read_title, unit_cell
from sciwidgets.extraction.wording import tidy
from sciwidgets.quantities import Heading, Measurement, compatible, convert, parse_column
from sciwidgets.quantities.columns import SPREAD_NAME, is_deviation

_ASYMMETRIC = re.compile(r"(?=.*\+ ?(?P<plus>[\d.]*\d))(?=.*[−–-] ?(?P<minus>[\d.]*\d))[^eE×]*$")
# Where a remark on a value starts: "at 25 °C", "(n = 3)", "[12]". A bracket before "× 10" is an error.
_REMARK = re.compile(
    r",? (?:(?:at|after|under|in|for|with|vs\.?) |@|\((?![^()]*\) ?[×x] ?10)|\[|(?<=[\d*†a-z}] )"
    r"(?=[\d.]+ \())|\(\d+\)$"
)
_SPREAD_BEFORE_POWER = re.compile(r" \([\d.]+\)(?= ?[×x] ?10)")
_COUNT_AND_SHARE = re.compile(r"\b(?:n|no\.?|numbers?|counts?) ?\((?:%|percent\w*)\)", re.IGNORECASE)
_IN_BRACKETS = r"(?:[\w(),]+ ){0,5}?in (?:parenthes[ei]s|brackets)"
_SPELLED_SPREAD = re.compile(rf"\b(S[DE]M?|(?i:standard (?:deviation|error)))s? {_IN_BRACKETS}")
_COUNTS_IN_BRACKETS = re.compile(rf"\b(?:sample sizes?|numbers? of|n) {_IN_BRACKETS}", re.IGNORECASE)
_COUNT_THEN_SHARE = re.compile(r"\d+ \([\d.]+\)")
_COUNTED = re.compile(r"\(\d+\)$")
# Catalogues fill their gaps with -99 or -999.9.
_FILLER = re.compile(r"[−–-]9{2,5}(?:\.(?:0*|9*))?")
_MAX_CELL = 200


class Reading(Struct, frozen=True):
    measurement: Measurement
    # How much of the cell is the value, and what the remainder says: "at 25 °C".
    length: int
    remark: str = ""


class Cells:
    """Reads a panel's cells. Each column is parsed once for each unit that its cells may be in."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._position = {row: at for at, row in enumerate(grid.rows)}
        self._has_negatives = cache(self._find_negatives)
        self._parsed: dict[tuple[int, str, Heading], list[Measurement | None]] = {}

    def scaling(self, series: Series, row: int, given: Heading, fallback: Heading = NO_UNIT) -> Heading:
        """`given` is from the heading or label that names the quantity; `fallback` from the caption."""
        if given.unit is None and "unit" in series.beside:
            given = overlaid(unit_cell(self.grid.cell(row, series.beside["unit"])), given)
        for group in reversed(self.grid.groups[row] if given.unit is None else ()):
            if (stated := read_title((self.grid.group_text(group),)).scaling).unit:
                return overlaid(given, stated)
        return overlaid(given, fallback) if given.unit is None else given

    def read(self, series: Series, row: int, scaling: Heading) -> Reading | None:
        cell = self.grid.cell(row, series.column)
        if _FILLER.fullmatch(cell) and not self._has_negatives(series.column):
            return None
        if _COUNT_AND_SHARE.search(series.title.name):
            scaling = NO_UNIT
        if cell.endswith((")", "]")):
            scaling = structs.replace(scaling, name=self._spread(row, series.column, scaling))
            # Under "Smokers (%)", either number of "12 (30)" may be the share.
            if scaling.unit == "%" and not scaling.name and self._may_be_count(row, series.column):
                return None
        length, remark = len(cell), ""
        is_counted = cell.endswith(")") and self._counts_in_brackets and not scaling.name
        measurement = (
            None if is_counted and _COUNTED.search(cell) else self._parse(row, series.column, scaling)
        )
        if measurement is None and (length := len(_before_remark(cell))) < len(cell):
            measurement = self._parse(row, series.column, scaling, "head")
            rest = cell[length:].strip(" ,")
            remark = tidy(rest) if re.match(r"\(?(?:[a-z]{2,} |@|[\d.]+ ?[°K])", rest) else ""
        elif measurement is None and _SPREAD_BEFORE_POWER.search(cell):
            measurement = self._parse(row, series.column, scaling, "head")
        if measurement is None:
            return None
        return Reading(self._with_bounds(measurement, series, row, scaling), length, remark)

    def _may_be_count(self, row: int, column: int) -> bool:
        """In a column of yields such as "78" and "80 (72)", the bracket is an afterthought."""
        start = max(0, self._position[row] - 5)
        cells = [self.grid.cell(at, column) for at in self.grid.rows[start : start + 10]]
        in_row = "%" in self.grid.cell(row, self.grid.columns[0])
        is_paired = _COUNT_THEN_SHARE.fullmatch(self.grid.cell(row, column))
        return bool(is_paired) and (in_row or not any(cell.isdecimal() and cell != "0" for cell in cells))

    def _spread(self, row: int, column: int, scaling: Heading) -> str:
        """What the heading, the row's label or a note says stands in brackets after a value: "(SD)"."""
        grid = self.grid
        labels = [grid.cell(row, at) for at in grid.columns[:2] if at < column]
        for text in (grid.table.columns[column], *labels, *map(grid.group_text, grid.groups[row])):
            if named := SPREAD_NAME.search(text):
                return named[0]
        value, _, inside = grid.cell(row, column).replace("[", "(").partition("(")
        # Where the notes allow "mean (SD) or n (%)", a whole number with no unit is a count.
        if self._has_counts and value.strip().isdecimal() and scaling.unit in (None, "%"):
            return ""
        is_interval = re.search(r"\d ?(?:[–−-]|to|[,;] )", inside) is not None
        return self._general_spreads.get(is_interval, "")

    @cached_property
    def _notes(self) -> str:
        return " ".join([self.grid.table.caption, *self.grid.table.footnotes])

    @cached_property
    def _general_spreads(self) -> dict[bool, str]:
        """The spreads that the notes name, by whether they are intervals."""
        named = SPREAD_NAME.findall(_SPELLED_SPREAD.sub(r"(\1)", self._notes))
        return {not is_deviation(name): name for name in named}

    @cached_property
    def _has_counts(self) -> bool:
        return _COUNT_AND_SHARE.search(self._notes) is not None

    @cached_property
    def _counts_in_brackets(self) -> bool:
        return _COUNTS_IN_BRACKETS.search(self._notes) is not None

    def _find_negatives(self, column: int) -> bool:
        cells = (self.grid.cell(row, column) for row in self.grid.rows)
        return any(re.match(r"[−–-]\d", cell) and not _FILLER.fullmatch(cell) for cell in cells)

    def _parse(self, row: int, column: int, scaling: Heading, part: str = "") -> Measurement | None:
        if (key := (column, part, scaling)) not in self._parsed:
            cells = [_part(self.grid.cell(at, column), part) for at in self.grid.rows]
            self._parsed[key] = parse_column(cells, scaling)
        return self._parsed[key][self._position[row]]

    def _with_bounds(self, read: Measurement, series: Series, row: int, scaling: Heading) -> Measurement:
        if read.value is None or read.lo is not None or not series.beside:
            return read

        def beside(role: str, part: str = "") -> Measurement | None:
            if role not in series.beside:
                return None
            own = self.grid.titles[series.beside[role]].scaling
            applied = overlaid(own, scaling) if own.unit in (None, scaling.unit) else own
            if applied.log and part:
                applied = Heading("", applied.unit, 1.0, True)
            other = self._parse(row, series.beside[role], applied, part)
            return other and _in_unit(other, read.unit)

        plus, minus = (beside(side, side) or beside("error", side) for side in ("plus", "minus"))
        if plus and minus and plus.value is not None and minus.value is not None:
            if scaling.log:
                return structs.replace(read, lo=read.value / minus.value, hi=read.value * plus.value)
            return structs.replace(read, lo=read.value - minus.value, hi=read.value + plus.value)
        low, high = beside("low"), beside("high")
        if low and high and low.value is not None and high.value is not None:
            is_range = series.beside["low"] == series.column
            return structs.replace(read, value=None if is_range else read.value, lo=low.value, hi=high.value)
        interval = beside("interval", "interval")
        if interval and interval.lo is not None and interval.hi is not None:
            return structs.replace(read, lo=interval.lo, hi=interval.hi)
        # Half a range is a limit.
        return (
            structs.replace(read, value=None, lo=read.value)
            if series.beside.get("low") == series.column
            else read
        )


def _in_unit(measurement: Measurement, unit: str | None) -> Measurement | None:
    """An error in the unit of its value. Units that start from different zeros are left alone."""
    if measurement.unit in (unit, None):
        return measurement
    if (
        not unit
        or not compatible(measurement.unit, unit)
        or convert(Measurement(value=0, unit=measurement.unit), unit).value
    ):
        return None
    return convert(measurement, unit)


def _before_remark(cell: str) -> str:
    remark = _REMARK.search(cell, 0, _MAX_CELL)
    # In "12 (34%)" either number may be the one that is wanted.
    is_count = remark and re.match(r" ?\([\d.]+ ?%\)", cell[remark.start() :])
    return cell[: remark.start()] if remark and not is_count else cell


def _part(cell: str, part: str) -> str:
    """The whole cell, its value without a remark, an interval, or one side of an error."""
    if not part:
        return cell
    if part == "head":
        return _before_remark(_SPREAD_BEFORE_POWER.sub("", cell))
    if part == "interval":
        return re.sub(r"[,;] ", " to ", cell.strip("()[] "))
    sides = _ASYMMETRIC.match(cell[:_MAX_CELL].replace("+/-", "±"))
    return sides[part] if sides else cell.strip("±+/−–-() ")
