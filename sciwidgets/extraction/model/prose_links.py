"""Whether running text gives a value to an object, and to a field. In doubt, it does not."""

from __future__ import annotations

import re
from collections.abc import Sequence

from sciwidgets.extraction.model.actors import Actor, find_actors, has_new_words
from sciwidgets.extraction.model.index import Line, PaperIndex, Span
from sciwidgets.extraction.model.mentions import Name, Names
from sciwidgets.extraction.model.numbers import alike
from sciwidgets.extraction.model.properties import OTHER, Vocabulary, has_symbol
from sciwidgets.quantities import Measurement

# How far a value may stand from the words that explain it, in characters and in sentences.
_REACH = 600
_SENTENCES_BACK = 8

_CONTRAST = re.compile(
    r";|\b(?:whereas|while|but|than|compared|versus|vs|against|unlike|(?:that|those) of)\b"
)
_PARTING = re.compile(rf"{_CONTRAST.pattern}|\. ")
_PHRASE_BREAK = re.compile(r"[,;] |\b(?:and|but|whereas|while|with)\b")
_LIST_GAP = re.compile(r",? (?:and|or) |, ")
_MORE_NAMES = re.compile(r"(?: ?\([^()]{0,40}\))?((?:, [^,]{1,40}?){0,12}),? (?:and|or) ")
_LAST_NAME = re.compile(r" (?:and|or) (?:the )?\Z")
_ADJACENT = re.compile(r"(?:['’]s|[\s(:=]|[^\W_](?:_\S+)? ?=)*")
_CONDITION = r"(?: at [^,;()]{1,24}?)?"
_FOR_NAME = re.compile(rf"\)?{_CONDITION}(?: \(|(?: (?:was|were|is|are) \w+)? for (?:the )?)")
_IN_NAME = re.compile(rf"\)?{_CONDITION}(?:(?: (?:was|were|is|are) \w+)? (?:in|of|by|from|with))? (?:the )?")
_RELATIVE = re.compile(r",? (?:which|whose) [^,;]*")
_DIFFERENCE_BEFORE = re.compile(
    r"\b(?:(?:uncertainty|error|scatter|\w+crease|difference) (?:of|is|was)|\w+creased by) \Z"
)
_DIFFERENCE_AFTER = re.compile(
    r" (?:larger|smaller|bigger|higher|lower|longer|shorter|more|less|farther|closer)\b"
)
_TRAILER = re.compile(r" (?:in )?([a-z]+)")
_INTRODUCED_BY_AT = re.compile(r"\bat(?: about| roughly| around)? \Z")
_REFERS_BACK = re.compile(r"\b[Ii]ts?\b")


class ProseLinks:
    def __init__(self, index: PaperIndex, names: Names, vocabulary: Vocabulary) -> None:
        self._index, self._text, self._names, self._vocabulary = index, index.text, names, vocabulary
        self._actors: dict[tuple[Span, Name], list[Actor]] = {}
        self._affinities: dict[tuple[str, int], float] = {}

    def affinity(self, field: str, sentence: Span, value: Measurement) -> float:
        """As `Vocabulary.affinity`, for the words that introduce or follow the value."""
        if (field, value.start) not in self._affinities:
            self._affinities[field, value.start] = self._read_affinity(field, sentence, value)
        return self._affinities[field, value.start]

    def _read_affinity(self, field: str, sentence: Span, value: Measurement) -> float:
        text, vocabulary = self._text, self._vocabulary
        before = _DIFFERENCE_BEFORE.search(text, max(sentence[0], value.start - 20), value.start)
        if (before or _DIFFERENCE_AFTER.match(text, value.end)) and vocabulary.is_derived(
            field, "difference"
        ):
            return OTHER
        trailer = _TRAILER.match(text, value.end, sentence[1])
        if trailer and vocabulary.names_property(trailer[1]) and vocabulary.affinity(field, trailer[1]) == 1:
            return 1
        measurements = self._index.measurements(sentence)
        listed = self._listed_with(measurements, value)
        earlier = [each for each in measurements if each.end <= listed[0].start and self._counts(each, value)]
        start = max(earlier[-1].end if earlier else sentence[0], listed[0].start - _REACH)
        if earlier and (previous := _TRAILER.match(text, start)) and vocabulary.names_property(previous[1]):
            start = previous.end()
        lead = text[start : listed[0].start]
        phrases = [phrase for phrase in _PHRASE_BREAK.split(lead) if vocabulary.names_property(phrase)]
        if 1 < len(listed) <= len(phrases):
            return vocabulary.affinity(field, phrases[listed.index(value) - len(listed)])
        if phrases:
            return vocabulary.affinity(field, phrases[-1])
        if trailer and vocabulary.affinity(field, trailer[1]) == OTHER:
            return OTHER
        if has_symbol(lead[-20:]):
            return vocabulary.affinity(field, lead[-20:])
        if _INTRODUCED_BY_AT.search(lead):
            return 0 if vocabulary.is_setting(field) else OTHER
        # "A conductivity of 1 mS/cm at 25 °C and 5 mS/cm at 80 °C" says the word once.
        kindred = [each for each in earlier[-12:] if alike(each, value)]
        if kindred and len(earlier) < 40:
            gap = self._gap(measurements, kindred[-1].end, listed[0].start)
            if not has_new_words(_PHRASE_BREAK.split(gap)[-1], verbs=True):
                return self.affinity(field, sentence, kindred[-1])
        return 0

    def belongs(self, name: Name, field: str, line: Line, value: Measurement) -> bool:
        sentence = self._index.sentence_at(line, value.start)
        measurements = self._index.measurements(sentence)
        actors = [each for each in self._actors_in(sentence, name) if not each.overlaps(value)]
        before = [each for each in actors if value.start - _REACH < each.end <= value.start]
        after = [each for each in actors if each.start >= value.end]
        listed = self._listed_with(measurements, value)
        if len(listed) > 1 and (paired := self._paired(actors, listed, value, sentence)) is not None:
            return paired
        free = [each for each in before if not self._is_taken(each, measurements, value)]
        if free and _ADJACENT.fullmatch(self._text, free[-1].end, value.start):
            return free[-1].ours
        owner = self._nearest_owner(free, value)
        if after and self._trails(listed[-1], after[0], loosely=owner is None or owner.oblique):
            return after[0].ours
        if owner:
            return owner.ours and self._runs_on(field, owner.end, sentence, value)
        if after and not after[0].oblique and not _PARTING.search(self._text, value.end, after[0].start):
            end = after[0].start if self._text.endswith(" for ", 0, after[0].start) else sentence[1]
            later = (each for each in measurements if value.end <= each.start < end)
            return after[0].ours and not any(self._competes(field, sentence, each, value) for each in later)
        if any(each.ours for each in before) and not any(each.aside for each in before):
            return False
        return self._runs_on(field, sentence[0], sentence, value) and self._is_topic(name, line, sentence)

    def _actors_in(self, sentence: Span, name: Name) -> list[Actor]:
        if (sentence, name) not in self._actors:
            self._actors[sentence, name] = find_actors(
                self._index, sentence, name, self._names, self._vocabulary
            )
        return self._actors[sentence, name]

    def _nearest_owner(self, actors: Sequence[Actor], value: Measurement) -> Actor | None:
        """The last name of the value's clause, passing over those in an aside or after a preposition."""
        text = self._text
        if actors and _RELATIVE.fullmatch(text, actors[-1].end, value.start):
            return actors[-1]
        open_actors = [
            each
            for each in actors
            if not each.aside
            and text.count(")", each.end, value.start) <= text.count("(", each.end, value.start)
        ]
        clause = [each for each in open_actors if not _CONTRAST.search(text, each.end, value.start)]
        for candidates in (clause, open_actors):
            direct = [each for each in candidates if not each.oblique]
            if chosen := direct or [each for each in candidates if each.known or candidates is clause]:
                return chosen[-1]
        return None

    def _paired(
        self, actors: Sequence[Actor], listed: Sequence[Measurement], value: Measurement, sentence: Span
    ) -> bool | None:
        """For "A and B are 1 and 2": whether name and value have one position. None with no such list."""
        for actor in (each for each in actors if each.ours):
            end = listed[0].start if actor.end <= listed[0].start else sentence[1]
            more = _MORE_NAMES.match(self._text, actor.end, end)
            if more or _LAST_NAME.search(self._text, max(sentence[0], actor.start - 10), actor.start):
                names_after = more[1].count(",") + 1 if more else 0
                return names_after == len(listed) - 1 - listed.index(value)
        named = [each for each in actors if each.end <= listed[0].start and not each.oblique]
        if len(named) >= len(listed) and self._text.find("respectively", *sentence) >= 0:
            return named[listed.index(value) - len(listed)].ours
        return None

    def _trails(self, value: Measurement, actor: Actor, *, loosely: bool) -> bool:
        """ "3 kpc for A" and "3 kpc (A)"; loosely, "3 kpc in A" and "32% A" too."""
        gap = (self._text, value.end, actor.start)
        if actor.start - value.end > 60:
            return False
        return bool(_FOR_NAME.fullmatch(*gap) or (loosely and _IN_NAME.fullmatch(*gap)))

    def _is_taken(self, actor: Actor, measurements: Sequence[Measurement], value: Measurement) -> bool:
        """Whether the name closes an earlier value of the same kind, as A does in "3 kpc for A and 5 kpc"."""
        earlier = (each for each in measurements if each.end <= actor.start and alike(each, value))
        return any(self._trails(each, actor, loosely=True) for each in earlier)

    def _runs_on(self, field: str, start: int, sentence: Span, value: Measurement) -> bool:
        """After one value of the field, a second is the same object's only if nothing new came between."""
        measurements = self._index.measurements(sentence)
        between = [each for each in measurements if start <= each.start and each.end <= value.start]
        rival = next(
            (each for each in reversed(between) if self._competes(field, sentence, each, value)), None
        )
        if rival is None:
            return True
        gap = self._gap(measurements, rival.end, value.start)
        if _CONTRAST.search(gap) and not _REFERS_BACK.search(gap):
            return False
        return not has_new_words(_PHRASE_BREAK.split(gap)[-1], self._vocabulary)

    def _competes(self, field: str, sentence: Span, other: Measurement, value: Measurement) -> bool:
        return alike(other, value) and self.affinity(field, sentence, other) != OTHER

    def _is_topic(self, name: Name, line: Line, sentence: Span) -> bool:
        """For a sentence that names nobody: whether its paragraph, section or paper is about the name."""
        for previous in reversed(self._index.sentences_around(line, sentence, _SENTENCES_BACK, 0)[:-1]):
            actors = [each for each in self._actors_in(previous, name) if not each.aside]
            if subjects := [each for each in actors if not each.oblique] or [a for a in actors if a.known]:
                return all(each.ours for each in subjects)
        if named := self._names.within(line.start, sentence[0]):
            return named[-1][2] is name
        heading = self._index.line_at(self._text.rfind("\n## ", 0, line.start) + 1)
        if heading is not line and self._text.startswith("#", max(0, heading.start - 2)):
            actors = self._actors_in((heading.start, heading.end), name)
            if any(each.known for each in actors):
                return self._names.only(name, heading)
            if any(each.end - each.start == heading.end - heading.start for each in actors):
                return False
        return self._names.is_subject_of_paper(name)

    def _listed_with(self, measurements: Sequence[Measurement], value: Measurement) -> Sequence[Measurement]:
        """The run of values, as in "1, 2 and 3 kpc", that this one is in."""
        first = last = next((at for at, each in enumerate(measurements) if each.start == value.start), -1)
        if first < 0:
            return [value]
        while first and self._are_listed(measurements[first - 1], measurements[first]):
            first -= 1
        while last + 1 < len(measurements) and self._are_listed(measurements[last], measurements[last + 1]):
            last += 1
        return [value if each.start == value.start else each for each in measurements[first : last + 1]]

    def _are_listed(self, left: Measurement, right: Measurement) -> bool:
        return alike(left, right) and bool(_LIST_GAP.fullmatch(self._text, left.end, right.start))

    def _counts(self, other: Measurement, value: Measurement) -> bool:
        """Neither a bare number in a name nor a condition ends the words that lead up to a value."""
        if other.unit:
            return alike(other, value) or not self._text.endswith(" at ", 0, other.start)
        return not (value.unit or self._names.within(other.start, other.end))

    def _gap(self, measurements: Sequence[Measurement], start: int, end: int) -> str:
        """The text between two offsets, without its measurements and known names."""
        holes = [(each.start, each.end) for each in measurements if start <= each.start and each.end <= end]
        holes += [found[:2] for found in self._names.within(start, end)]
        pieces = []
        for hole_start, hole_end in sorted(holes):
            pieces.append(self._text[start:hole_start])
            start = max(start, hole_end)
        return " ".join([*pieces, self._text[start:end]])
