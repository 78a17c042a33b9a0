"""The measurement in a cell, with the errors beside it and the unit from wherever the table states it."""

from __future__ import annotations

import re
from functools import cached_property

from msgspec import Struct, structs

from sciwidgets.extraction.tables.grid import Grid
from sciwidgets.extraction.tables.series import Series
from sciwidgets.extraction.tables.titles import NO_UNIT, overlaid, read_title, unit_cell
from sciwidgets.extraction.wording import tidy
from sciwidgets.quantities import Heading, Measurement, compatible, convert, parse_column
from sciwidgets.quantities.columns import SPREAD_NAME

_ASYMMETRIC = re.compile(r"(?=.*\+ ?(?P<plus>[\d.]*\d))(?=.*[−–-] ?(?P<minus>[\d.]*\d))[^eE×]*$")
# Where a remark on a value starts: "at 25 °C", "(n = 3)", "[12]". A bracket before "× 10" is an error.
_REMARK = re.compile(
    r",? (?:(?:at|after|under|in|for|with|vs\.?) |@|\((?![^()]*\) ?[×x] ?10)|\[|(?<=[\d*†a-z}] )"
    r"(?=[\d.]+ \())"
)
_SPREAD_BEFORE_POWER = re.compile(r" \([\d.]+\)(?= ?[×x] ?10)")
_COUNT_AND_SHARE = re.compile(r"\b(?:n|no\.?|number) ?\(%\)", re.IGNORECASE)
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
        if _COUNT_AND_SHARE.search(series.title.name):
            scaling = NO_UNIT
        if cell.endswith((")", "]")):
            scaling = structs.replace(scaling, name=self._spread(row, series.column))
        length, remark = len(cell), ""
        measurement = self._parse(row, series.column, scaling)
        if measurement is None and (length := len(_before_remark(cell))) < len(cell):
            measurement = self._parse(row, series.column, scaling, "head")
            rest = cell[length:].strip(" ,")
            remark = tidy(rest) if re.match(r"\(?(?:[a-z]{2,} |@|[\d.]+ ?[°K])", rest) else ""
        elif measurement is None and _SPREAD_BEFORE_POWER.search(cell):
            measurement = self._parse(row, series.column, scaling, "head")
        if measurement is None:
            return None
        return Reading(self._with_bounds(measurement, series, row, scaling), length, remark)

    def _spread(self, row: int, column: int) -> str:
        """What the heading, the row's label or a note says stands in brackets after a value: "(SD)"."""
        table = self.grid.table
        for text in (table.columns[column], self.grid.cell(row, self.grid.columns[0])):
            if named := SPREAD_NAME.search(text):
                return named[0]
        return self._general_spread

    @cached_property
    def _general_spread(self) -> str:
        table = self.grid.table
        named = set(SPREAD_NAME.findall(" ".join([table.caption, *table.footnotes])))
        return named.pop() if len(named) == 1 else ""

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
