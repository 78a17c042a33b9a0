"""A column's stacked heading, or a row's label, parted into its words and its unit."""

from __future__ import annotations

import re
from functools import lru_cache

from msgspec import Struct

from sciwidgets.extraction.wording import Match, Wording, tidy
from sciwidgets.quantities import Heading, parse_heading

NO_UNIT = Heading("", None, 1.0, False)
PER_CENT = Heading("", "%", 1.0, False)

_CONDITION = re.compile(
    r"[<>~≈+−-]?\d[\d.,]*(?:$| ?[^\W\d]{1,4}\b(?!-)| ?[%°]|[–-]\d| (?:week|month|year|hour|cycle)s\b)"
)
_STEP = re.compile(r"(?:time|day|week|month|year|cycle|pH|fraction|area|level) ?=? ?[\d.]+", re.IGNORECASE)
# Samples and elements, though some also spell a unit: "A", "Mg", "S-1".
_LABEL = re.compile(r"[A-Z]\d?|[a-z]\d|(?!Hz|Pa|Jy|Gy|[MG]a)[A-Z][a-z]|Min\.?|[A-Z]{1,3}[-–]\d+")
_LOOSE_PER_CENT = re.compile(r"(?<![\d.])(?<!\d )%")
_PER_CENT_ONLY = re.compile(r"[(\[]?%(?:age)?[)\]]?(?:\^\S+|\*+)?")
# "96 h LC50 (mg/L)" starts with a condition and has a unit too. In "25 (°C)" the unit is the condition's.
_UNIT_AT_END = re.compile(r"[^\W\d].* [(\[][^=]+[)\]]$")
_COLUMN_NUMBER = re.compile(r"\(\d{1,2}\)")
_SPREAD = re.compile(r"\s*(?:\(?(?:mean )?± ?(?:S\.?[DE]\.?M?|standard \w+)\)?|± ?[\d.]+(?= ?\D))", re.I)


class Level(Struct, frozen=True):
    """One tier of a stacked heading."""

    written: str
    # Without its unit.
    name: str
    scaling: Heading = NO_UNIT


class Title(Struct, frozen=True):
    levels: tuple[Level, ...]
    # The unit, scale and logarithm that apply to the cells.
    scaling: Heading

    @property
    def name(self) -> str:
        return " ".join(level.name for level in self.levels if level.name)

    @property
    def names(self) -> list[str]:
        return [level.name for level in self.levels if level.name]

    @property
    def unit_is_of_heading(self) -> bool:
        """Under "Dose (mg)" stand "5" and "10": the unit is theirs, not that of the cells below."""
        return len(self.levels) > 1 and bool(re.fullmatch(r"[\d.,]+", self.levels[-1].written))


class Fit(Struct, frozen=True):
    """How a title names a field, and what else it says."""

    match: Match
    # The level that holds the field's word, and the other levels that say something.
    level: Level
    others: tuple[str, ...] = ()

    @property
    def variant(self) -> str:
        own = tidy(self.level.name) if self.match.qualifier else self.match.condition
        return "; ".join(filter(None, (own, *self.others)))


def is_condition(text: str) -> bool:
    """Whether a heading is itself a quantity: "25 °C", "10"."""
    return bool(_CONDITION.match(text) or _STEP.fullmatch(text))


@lru_cache(maxsize=4096)
def unit_cell(text: str) -> Heading:
    """What a cell of a units row or column says, with or without brackets."""
    heading = parse_heading(text if text.startswith(("(", "[")) else f"({text})")
    return NO_UNIT if heading.name else heading


@lru_cache(maxsize=4096)
def read_title(stack: tuple[str, ...]) -> Title:
    levels: list[Level] = []
    scaling = NO_UNIT
    for written in dict.fromkeys(cell for cell in stack if cell and not _COLUMN_NUMBER.fullmatch(cell)):
        level = _level(written, levels[-1].name if levels and scaling.unit is None else "")
        levels.append(level)
        scaling = overlaid(level.scaling, scaling)
    return Title(tuple(levels), scaling)


def overlaid(near: Heading, far: Heading) -> Heading:
    """The scaling of a cell that has two headings. The nearer one's unit wins."""
    replaces = near.scale != 1 or (near.unit is not None and far.unit is not None)
    unit = far.unit if near.unit is None else near.unit
    return Heading("", unit, near.scale if replaces else far.scale, near.log or far.log)


def _level(written: str, above: str) -> Level:
    """`above` is the heading over this one, if that still lacks a unit."""
    if _PER_CENT_ONLY.fullmatch(written):
        return Level(written, "", PER_CENT)
    is_kelvin = written == "K" and re.match(r"(?i:.*temp|.*point)|[TθΘ](?![a-z]{4})", above)
    if (_LABEL.fullmatch(written) and not is_kelvin) or _STEP.fullmatch(written):
        return Level(written, written)
    if above and not re.match(r"\d(?!0\^)", written) and unit_cell(written) != NO_UNIT:
        return Level(written, "", unit_cell(written))
    if is_condition(written) and not written.startswith("10^") and not _UNIT_AT_END.search(written):
        return Level(written, written)
    heading = parse_heading(_SPREAD.sub("", written) or written)
    name, unit = heading.name, heading.unit
    if unit is None and _LOOSE_PER_CENT.search(name) and not re.search(r"\b[nN]o?\.? ?\(%", name):
        name, unit = tidy(_LOOSE_PER_CENT.sub(" ", name)), "%"
    elif unit is None and re.search(r"\b[Pp](?:er ?cent(?:ages?)?|ct)\b", name):
        unit = "%"
    return Level(written, name, Heading("", unit, heading.scale, heading.log))


def fit_title(wording: Wording, title: Title) -> Fit | None:
    """How a title names a field, if it does."""
    fits = []
    for level in title.levels:
        if match := _match_level(wording, level):
            others = [other.name for other in title.levels if other is not level and other.name]
            if all(wording.may_narrow(other) for other in others):
                fits.append(Fit(match, level, tuple(tidy(name) for name in others if wording.narrows(name))))
    if not fits and len(title.names) > 1 and (match := wording.match(title.name)):
        # One heading wrapped over two lines.
        wrapped = not any(wording.pattern.search(name) for name in title.names)
        return Fit(match, Level(title.name, title.name)) if wrapped else None
    return min(fits, key=lambda fit: fit.match.distance, default=None)


def _match_level(wording: Wording, level: Level) -> Match | None:
    if wording.is_logarithm and level.scaling.log:
        return wording.match(f"log {level.name}") or wording.match(f"log{level.name}")
    return wording.match(level.name) if level.name else None
