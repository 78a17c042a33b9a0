"""A sentence with its measurements, grouped into lists, and the conditions that go with them."""

from __future__ import annotations

import re
from itertools import pairwise

from sciwidgets.extraction.phrases import without_asides
from sciwidgets.quantities import Measurement, compatible, find_quantities

_JOINT = re.compile(r"\s*(?:,? and|,)\s+")
_CONDITION_WORD = re.compile(
    r"\b(?P<word>at|after|under|within)(?: (?:an?|the|about|around|only))?"
    r"(?: (?:[a-z-]+ ){1,3}(?:of|as \w+ as))? $",
    re.I,
)
PLAIN_CONDITION = re.compile(
    r"\b(?:[Aa]t (?:room|ambient) temperature|at RT|in (?:air|vacuum|(?:wet |dry "
    r"|\d+% )?[CHNO][A-Z]?\d\b)|against (?:[A-Z]\. [a-z]+|[A-Z][a-z]+ [a-z]+(?:us|is|a|i|um|ns)\b"
    r"|[A-Z][\w-]+)|[Aa]t (?:baseline|follow-up)|in (?:(?:fe)?males|(?:wo)?men)\b"
    r"|in the (?:presence|absence) of [^\W\d][\w-]+"
    r"|(?:after|before|upon) (?:[\w-]+ )?(?:[a-z]{3,}ing|treatment)\b(?! [a-z\d])|by (?:[\w-]+ )?doping)"
)
_MODIFIER = r"(?:[a-z][a-z-]+|\d+(?:st|nd|rd|th))"
_MODIFIERS = re.compile(
    rf"(?<![\w^/-])((?:{_MODIFIER}, ){{0,8}}{_MODIFIER},? and {_MODIFIER})(?: [a-z]+){{1,3}}$"
)
_MEDIA = re.compile(r" (using|in|with|on|under|against) ((?:[\w-]+, ){0,8}[\w-]+,? and [\w-]+)")
_TARGET = r"(?:[A-Z]\. )?[\w-]+"
_TARGETS = re.compile(rf" (against) ((?:{_TARGET}, ){{0,8}}{_TARGET},? and {_TARGET})")
_NEXT_CLAUSE = re.compile(r";|\b(?:while|whereas|which|but|than|compared|when)\b|\.$")


class Run:
    """One measurement, or a list of them: "1, 2 and 3 kpc"."""

    def __init__(self, values: list[Measurement]) -> None:
        self.values = values
        self.start, self.end = values[0].start, values[-1].end


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.runs = _runs(text, find_quantities(text))

    def condition_word(self, run: Run) -> str:
        """ "at" for the run in "at 25 °C" or "at a current density of 1 A/g"; "" if it is no condition."""
        found = _CONDITION_WORD.search(self.text, max(0, run.start - 60), run.start)
        return found["word"].lower() if found and run.values[-1].unit else ""

    def settings(self, run: Run, start: int) -> list[str]:
        """Each value's conditions: those after the run, or else those before its statement's `start`."""
        unit = run.values[-1].unit
        following = [other for other in self.runs if other.start >= run.end]
        clause = _NEXT_CLAUSE.search(self.text, run.end)
        # "1 V and 2 W at 500 °C" share their condition, but "1 W at 500 °C and 2 W at 600 °C" do not.
        end = min(
            [clause.start() if clause else len(self.text)]
            + [other.start for other in following if compatible(other.values[-1].unit, unit)]
        )
        # Conditions that follow an earlier value are that value's.
        earlier = [
            other.start
            for other in self.runs
            if other.start < start and compatible(other.values[-1].unit, unit)
        ]
        before = self._conditions(run, start if earlier else 0, run.start)
        conditions = self._conditions(run, run.end, end) or before or [""] * len(run.values)
        media = _MEDIA.match(self.text, run.end) or _TARGETS.search(self.text, start, run.start)
        if media and len(words := re.split(r",? and |, ", media[2])) == len(run.values):
            others = ["" if other.startswith(media[1]) else other for other in conditions]
            return [f"{media[1]} {word} {other}".strip() for word, other in zip(words, others, strict=True)]
        return conditions

    def listed_modifiers(self, position: int, count: int) -> list[str]:
        """What tells values apart in "the charge and discharge capacities", which ends at `position`."""
        found = _MODIFIERS.search(self.text, max(0, position - 100), position)
        words = re.split(r",? and |, ", found[1])[-count:] if found else []
        return words if len(words) == count else []

    def _conditions(self, run: Run, start: int, end: int) -> list[str]:
        count = len(run.values)
        parts: list[list[str]] = []
        last = start
        for other in self.runs:
            if start <= other.start < end and (word := self.condition_word(other)):
                # "… at 25 °C and a density of 5 at 30 °C": the second condition is the density's.
                if parts and re.search(r"\band\b", self.text[last : other.start]):
                    break
                if len(other.values) in (1, count):
                    texts = [f"{word} {_with_unit(value)}" for value in other.values]
                    parts.append(texts * (count // len(texts)))
                    last = other.end
        if plain := PLAIN_CONDITION.search(
            self.text, start, min(end, last + 40) if start == run.end else end
        ):
            # In "5 S/cm in air and 2 W/cm2", the air is the conductivity's.
            owners = (other for other in self.runs if other.end + 1 == plain.start() < run.start)
            if all(map(self.condition_word, owners)):
                parts.append([plain[0][0].lower() + plain[0][1:]] * count)
        return [" ".join(conditions) for conditions in zip(*parts, strict=True)]


def _with_unit(value: Measurement) -> str:
    is_bare = value.unit and value.text[-1].isdigit() and not value.text.endswith(value.unit)
    return f"{value.text} {value.unit}" if is_bare else value.text


def _runs(text: str, values: list[Measurement]) -> list[Run]:
    lists = [[value] for value in values[:1]]
    for earlier, value in pairwise(values):
        joint = without_asides(text[earlier.end : value.start]) if value.start - earlier.end < 40 else ""
        is_closed = len(lists[-1]) > 1 and "and" in text[lists[-1][-2].end : earlier.start]
        # In "at 500 °C and 2 W at 600 °C" a new statement starts after "and".
        is_new = not compatible(earlier.unit, value.unit) and _CONDITION_WORD.search(
            text, max(0, lists[-1][0].start - 8), lists[-1][0].start
        )
        if _JOINT.fullmatch(joint) and not is_closed and not is_new:
            lists[-1].append(value)
        else:
            lists.append([value])
    return [Run(values) for values in lists]
