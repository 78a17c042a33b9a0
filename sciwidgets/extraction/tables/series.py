"""Which columns hold values, and which only hold their errors, bounds or units."""

from __future__ import annotations

import re
from collections.abc import Container

from msgspec import Struct

from sciwidgets.extraction.tables.grid import Grid
from sciwidgets.extraction.tables.titles import Level, Title, read_title

_ERROR = (
    r"(?:errors?|err\.?|uncertaint(?:y|ies)|unc\.?|s\.?[de]\.?(?:m\.?)?|std\.? ?(?:dev\.?|err\w*\.?)?"
    r"|stdev|standard (?:deviation|error)|[12]?σ|[12]s[de]?|±|\+/-)"
)
_PERCENTILE = r"(?:%|(?:st|nd|rd|th)(?: percentile| pct\.?| %ile)?)"
_ROLES = {
    "interval": r"(?:\d\d(?:\.\d)? ?% ?)?(?:CI|CrI|HDI|HPD|CL"
    r"|(?:confidence|credible|fiducial) (?:interval|limit)s?)|range|IQR",
    "plus": rf"\+ ?{_ERROR}?|(?:upper|plus) {_ERROR}|{_ERROR} ?_?(?:\+|\(\+\)|plus|upper|hi)",
    "minus": rf"[−–-] ?{_ERROR}?|(?:lower|minus) {_ERROR}|{_ERROR} ?_?(?:[−–-]|\([−–-]\)|minus|lower|lo)",
    "error": rf"(?:± ?)?{_ERROR}|e(?=_)",
    "low": rf"min\.?|minimum|lower(?: limit| bound| CI)?|from|(?:[0-4]?\d(?:\.\d+)?) ?{_PERCENTILE}",
    "high": rf"max\.?|maximum|upper(?: limit| bound| CI)?|to|(?:[6-9]\d(?:\.\d+)?) ?{_PERCENTILE}",
    "value": r"(?:(?:best[- ]fit|adopted|fitted|posterior|mean|median) )?values?|estimates?|results?|median"
    r"|mean"
    r"|average|mode|best[- ]fit|posterior",
}
_AROUND = {
    role: re.compile(
        rf"(?:{words})(?:[\s_,(]+(?:of |in |on )?(?P<after>.+?)\)?)?|(?P<before>.+?)[\s_,(]+(?:{words})\)?",
        re.I,
    )
    for role, words in _ROLES.items()
}
UNITS = re.compile(r"units?", re.IGNORECASE)
_DESCRIPTION = re.compile(r"[A-Z][a-z-]{3}.* \(")
# A value and then its spread: "1.3 (1.1–1.7)" under "OR (95% CI)".
_WITH_SPREAD = re.compile(r"[−-]?[\d.,]+ ?(?:[(\[]|±)")
_MAX_TITLE = 80


class Series(Struct):
    """A column of values. With only `low` and `high`, `column` is that of `low`."""

    column: int
    # Without words such as "Median".
    title: Title
    # By role: "error", "plus", "minus", "low", "high", "interval" or "unit".
    beside: dict[str, int]
    # Headed by a word such as "Value" or "Mean".
    is_estimate: bool = False


def find_series(grid: Grid, claimed: Container[int] = ()) -> list[Series]:
    """The columns of numbers. Those in `claimed` are asked for by name, so they hold values."""
    roles = {column: ("", "") if column in claimed else _role(grid.titles[column]) for column in grid.numeric}
    found: list[Series] = []
    by_name: dict[str, Series] = {}
    for column in grid.numeric:
        role, subject = roles[column]
        if not _is_paired(column, roles):
            role = ""
        title = _without_role(grid.titles[column], subject) if role else grid.titles[column]
        if role in ("interval", "error") and _holds_both(grid, column):
            title = _without_role(title, _role(title)[1]) if _role(title)[0] == "value" else title
            role = "value"
        owner = by_name.get(title.name.lower()) if role else None
        if role not in ("", "value") and not owner and found and _belongs_to(found[-1], title, role):
            owner = found[-1]
        if (
            role in ("low", "high")
            and grid.titles[column].name[-1:] == "%"
            and not (owner and owner.is_estimate)
        ):
            role, owner, title = "", None, grid.titles[column]
        if owner and role == "error" and _is_second_sample(grid, owner, column):
            role, owner, title = "", None, grid.titles[column]
        if owner and role == "value" and owner.beside.get("low") == owner.column:
            owner.column, owner.is_estimate = column, True
        elif owner and role != "value":
            owner.beside.setdefault(role, column)
        elif role in ("", "low") or (
            role == "value" and not (owner and _is_second_estimate(grid, owner, column))
        ):
            found.append(Series(column, title, {"low": column} if role == "low" else {}, role == "value"))
            by_name[title.name.lower()] = found[-1]
    _attach_units(grid, found)
    return found


def _role(title: Title) -> tuple[str, str]:
    """What the last words of a title make of its column, and the words that remain."""
    named = [level for level in title.levels if level.name]
    if not named or len(named[-1].name) > _MAX_TITLE:
        return "", ""
    for role, pattern in _AROUND.items():
        if found := pattern.fullmatch(named[-1].name):
            return role, found["before"] or found["after"] or ""
    return "", ""


def _holds_both(grid: Grid, column: int) -> bool:
    cells = [cell for row in grid.rows if (cell := grid.cell(row, column))]
    return 2 * sum(bool(_WITH_SPREAD.match(cell)) for cell in cells) > len(cells)


def _is_paired(column: int, roles: dict[int, tuple[str, str]]) -> bool:
    """ "Maximum power" is a value, unless a minimum stands beside it."""
    role, subject = roles[column]
    if role not in ("low", "high"):
        return True
    wanted, direction = (("high", subject), 1) if role == "low" else (("low", subject), -1)
    return any(roles.get(column + direction * step) == wanted for step in (1, 2))


def _without_role(title: Title, subject: str) -> Title:
    last = next(level for level in reversed(title.levels) if level.name)
    levels = tuple(
        Level(subject, subject, last.scaling) if level is last else level for level in title.levels
    )
    return Title(levels, title.scaling)


def _belongs_to(series: Series, title: Title, role: str) -> bool:
    """A bare "SD" goes with the column before it, and "σ_R" with "Radius" before it."""
    if not title.name or (role in ("low", "high") and re.fullmatch(_ROLES["interval"], title.name, re.I)):
        return True
    is_symbol = len(title.name) <= 3 and role not in ("low", "high")
    return (is_symbol and series.title.name[:1].lower() == title.name[0].lower()) or (
        title.names == series.title.names[:-1]
    )


def _is_second_sample(grid: Grid, series: Series, column: int) -> bool:
    """Beside a sample called "HD", a column "SD" of numbers as large is a sample too."""
    labels = [grid.titles[at].names[-1:] for at in (series.column, column)]
    if not all(label and re.fullmatch(r"[A-Z]{1,3}[DE]", label[0]) for label in labels):
        return False
    return 2 * sum(grid.numbers(column)) > sum(grid.numbers(series.column))


def _is_second_estimate(grid: Grid, series: Series, column: int) -> bool:
    """A mean beside a median tells the same thing again; two columns headed "Value" do not."""
    return series.is_estimate and grid.titles[series.column].name != grid.titles[column].name


def unit_columns(grid: Grid) -> list[int]:
    """Some tables head their descriptions ("Radius (R_J)") with "Units" too."""
    headed = [
        column for column in grid.textual if UNITS.fullmatch(grid.titles[column].name.partition("^")[0])
    ]
    return [
        column
        for column in headed
        if 2 * sum(bool(_DESCRIPTION.match(grid.cell(row, column))) for row in grid.rows) < len(grid.rows)
    ]


def _attach_units(grid: Grid, found: list[Series]) -> None:
    units = unit_columns(grid)
    for series in found if units else ():
        following = [column for column in units if column > series.column]
        if series.title.scaling.unit is None:
            series.beside["unit"] = following[0] if following else units[-1]


def lone_series(grid: Grid, column: int) -> Series:
    """A column that is to be read whatever most of its cells look like."""
    return Series(column, grid.titles.get(column) or read_title(()), {})
