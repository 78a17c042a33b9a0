"""What a caption and the notes under a table say about its values."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from sciwidgets.extraction.tables.titles import NO_UNIT, PER_CENT, unit_cell
from sciwidgets.extraction.vocabulary import (
    BINS,
    DERIVED,
    ELEMENTS,
    PREPOSITIONS,
    QUANTITIES,
    SHARES,
    stems,
    word_set,
)
from sciwidgets.extraction.wording import Wording
from sciwidgets.papers.model import Table
from sciwidgets.quantities import Heading, compatible

_BRACKETED = re.compile(r"[(\[]((?:[^()\[\]]|\([^()]{1,20}\)){1,80})[)\]]")
_SPELLED = re.compile(r"\b(?:[Ii]n|as) (?:units of )?(?=((?:\S+ ){0,3}\S+))")
_PER_CENT = re.compile(r"(?<![\d.])(?<!\d )%|\bper ?cent(?:ages?)?\b", re.IGNORECASE)
_OF_VALUES = re.compile(r"\b(?:values?|data|results?|expressed|given|units?|are in|is in)\b", re.IGNORECASE)
_MEASURED = (QUANTITIES | SHARES | {"effect"}) - {"yield", "time", "index", "number", "mass"}
_OF_STATISTICS = re.compile(
    r"\b(?:correlations?|regressions?|loadings|ANOVA|analysis of variance|mean squares"
    r"|(?:odds|hazard) ratios|predictors of|Pearson|Spearman)\b"
    r"|(?:^|\()[FP][ -](?:values|statistics|ratios)\b",
    re.IGNORECASE,
)
_ANOVA_HEADING = re.compile(r"d\.?f\.?|sources? of varia\w+|S\.?O\.?V\.?", re.IGNORECASE)
_LOGARITHM = re.compile(r"\b(?:log(?:_?\{?10\}?)?|ln)[ -]|logarithm", re.IGNORECASE)
_RESCALED = re.compile(r"(?:units of|×|multiplied by|divided by) ?10|^\S+ (?:log|ln)", re.IGNORECASE)
_CHANGES = re.compile(r"\bchanges? from baseline", re.IGNORECASE)
_NAMES_CHANGES = re.compile(r"change|baseline|[Δ∆]", re.IGNORECASE)
_MAJOR_AND_TRACE = re.compile(r"\bmajor\b.{0,40}\btrace\b", re.IGNORECASE)
_MARK = re.compile(r"\^\{?([a-z*†‡§])\}?(?!\w)")
STATISTICS = word_set(
    "r r2 p f t df or hr odd ratio coefficient correlation slope intercept estimate beta n rmse"
)
_MAJOR_ELEMENTS = word_set("C N S Si Ti Al Fe Mn Mg Ca Na K P")
_MAX_LENGTH = 1000


@lru_cache(maxsize=512)
def _stated_units(text: str) -> list[tuple[int, Heading]]:
    """Each unit that a text states, with its offset: "(mm)", "(mg/L; n = 3)", "in km s^-1"."""
    units = []
    for found in _BRACKETED.finditer(text):
        for part in re.split(r"[;,] | ± ", found[1]):
            part = re.sub(r"^(?:expressed |given |values )?(?:in|as) ", "", part)
            if not re.fullmatch(r"[A-JL-Z]+|[a-c]|\d.*(?<!\^)", part) or part.startswith("10^"):
                units.append((found.start(), unit_cell(part)))
    for found in _SPELLED.finditer(text):
        words = re.split(r"[,;)]|\.(?: |$)", found[1])[0].split()
        candidates = (" ".join(words[:count]) for count in range(len(words), 0, -1))
        plausible = (
            unit for unit in candidates if not re.fullmatch(r"[A-JL-Za-c]\d*|.*\b(?:in|at|a|as)|\d+ .*", unit)
        )
        units.append(
            (found.start(), next((unit_cell(unit) for unit in plausible if unit_cell(unit).unit), NO_UNIT))
        )
    stated = [(offset, unit) for offset, unit in units if unit.unit]
    if not any(compatible(unit.unit or "", "%") for _, unit in stated):
        stated += [(found.start(), PER_CENT) for found in _PER_CENT.finditer(text)]
    return sorted(stated, key=lambda pair: pair[0])


def holds_statistics(table: Table, wording: Wording) -> bool:
    """In a table of correlations or regressions, a heading such as "pH" is over coefficients, not over pH."""
    found = _OF_STATISTICS.search(table.caption, 0, 200)
    return bool(found) and not wording.stems & STATISTICS


def is_anova(table: Table) -> bool:
    """Its headings keep their units, though the cells are mean squares."""
    return any(map(_ANOVA_HEADING.fullmatch, table.columns[:2]))


def is_regression(table: Table) -> bool:
    """Its rows keep their units, though the cells are coefficients."""
    has_intercept = any(row[0].strip("()").lower() == "intercept" for row in table.rows[:3])
    headings = set(table.columns)
    return has_intercept or bool(
        headings & {"Wald", "Exp(B)"} or ("SE" in headings and headings & {"B", "β"})
    )


def is_rescaled(table: Table, column: int) -> bool:
    """Whether a note that a heading points to gives the column a power of ten or a logarithm."""
    own = set(_MARK.findall(table.columns[column]))
    return any(mark in own and _RESCALED.search(note) for note, mark in _marked_notes(table).items())


def _marked_notes(table: Table) -> dict[str, str]:
    """Each note, with its mark or with ""."""
    notes = (note for text in table.footnotes for note in re.split(r" (?=\^[a-z] )", text[:_MAX_LENGTH]))
    return {note: found[1] if (found := _MARK.match(note)) else "" for note in notes}


def holds_changes(table: Table) -> bool:
    """Whether only the caption says that the cells are changes, so that no heading sets them apart."""
    labels = (*table.columns, *(row[0] for row in table.rows))
    return bool(_CHANGES.search(table.caption, 0, 200)) and not any(map(_NAMES_CHANGES.search, labels))


def column_unit(table: Table, column: int, wording: Wording) -> Heading:
    """As `stated_unit`, but a note that a heading points to ("MIC^b") is for that column alone."""
    own = set(_MARK.findall(table.columns[column]))
    others = set(_MARK.findall(" ".join(table.columns))) - own
    marks = _marked_notes(table)
    units = {unit for note in marks if marks[note] in own for _, unit in _stated_units(note)}
    if len(units) == 1 and not wording.is_share:
        return units.pop()
    kept = (note for note in marks if wording.is_share or marks[note] not in others)
    return _unit_in(table.caption, kept, wording)


def only_unit(table: Table) -> Heading:
    """The caption's unit, if it states just one."""
    units = {unit for _, unit in _stated_units(table.caption[:_MAX_LENGTH])}
    return units.pop() if len(units) == 1 else NO_UNIT


def stated_unit(table: Table, wording: Wording) -> Heading:
    """The unit that the caption or a note gives to a field."""
    return _unit_in(table.caption, table.footnotes, wording)


def _unit_in(caption: str, notes: Iterable[str], wording: Wording) -> Heading:
    if _MAJOR_AND_TRACE.search(caption, 0, 200):
        # Oxides are given in per cent and trace elements in a smaller unit, whichever the caption states.
        is_element = not ELEMENTS.isdisjoint(wording.field.words)
        stated = {unit for text in (caption, *notes) for _, unit in _stated_units(text[:_MAX_LENGTH])}
        units = [unit for unit in stated if ("%" in (unit.unit or "")) != is_element]
        is_oxide = any(re.fullmatch(r"[A-Z][a-z]?\d?O\d?[Tt]?", word) for word in wording.field.words)
        is_trace = is_element and _MAJOR_ELEMENTS.isdisjoint(wording.field.words)
        return units[0] if len(units) == 1 and (is_oxide or is_trace) else NO_UNIT
    for text in (caption, *notes):
        text = text[:_MAX_LENGTH]
        general = set()
        for offset, unit in _stated_units(text):
            clause = re.split(
                r"[.;] |\)[, ]+(?:and )?", text[max(0, offset - 120) : offset + 12 * (text[offset] in "pP")]
            )[-1]
            owner = _last_quantity(clause, wording)
            if _LOGARITHM.search(clause) and not wording.is_logarithm:
                continue
            if owner == wording.field.name:
                return unit
            applies = text is caption or _OF_VALUES.search(clause) or wording.is_share
            if not owner and applies and compatible(unit.unit or "", wording.unit):
                general.add(unit)
        if len(general) == 1:
            return general.pop()
    return NO_UNIT


def _last_quantity(clause: str, wording: Wording) -> str:
    """The quantity that a unit at the end of the clause belongs to; "" if the clause names none."""
    mentions = list(wording.pattern.finditer(clause))
    after = stems(clause[mentions[-1].end() :] if mentions else clause)
    others = [word for word in after if word in QUANTITIES - SHARES - {"level"}]
    if others and not (mentions and "and" in after and len(after) <= 3):
        return others[-1]
    return wording.field.name if mentions or (wording.is_share and SHARES.intersection(after)) else ""


def names_field(caption: str, wording: Wording) -> bool:
    """Whether a caption says that the table holds this field."""
    caption = caption[:_MAX_LENGTH]
    if wording.is_share:
        return _names_shares(caption)
    for mention in wording.pattern.finditer(caption):
        before, after = stems(caption[: mention.start()])[-2:], stems(caption[mention.end() :])[:1]
        is_setting = {"different", "various", "at", "versus", "vs"}.intersection(before) or before == [
            "effect",
            "of",
        ]
        is_other = DERIVED.intersection(before) or (DERIVED | QUANTITIES | BINS).intersection(after)
        if not is_setting and not is_other and len(mention[0]) > 1:
            return True
    return False


def names_other_than_shares(caption: str) -> bool:
    return not _names_shares(caption[:_MAX_LENGTH]) and bool(_MEASURED.intersection(stems(caption)))


def _names_shares(caption: str) -> bool:
    """The first thing measured decides: "Percentage of inhibition" is no composition."""
    words = [word for word in stems(caption) if word not in PREPOSITIONS]
    parts = {"constituent", "component", "compound", "volatile", "profile"}
    measured = [at for at, word in enumerate(words) if word in _MEASURED or word in parts]
    if not measured or words[measured[0]] not in SHARES | parts:
        return any(word == "composition" for word in words)
    return not (QUANTITIES - SHARES).intersection(words[measured[0] + 1 : measured[0] + 2])
