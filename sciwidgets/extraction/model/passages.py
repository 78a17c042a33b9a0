"""Chooses the blocks of a paper that can hold an answer."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

from msgspec.structs import replace

from sciwidgets.extraction.model.properties import field_phrases
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.extraction.places import sentence_spans
from sciwidgets.extraction.tables import cell_measurement
from sciwidgets.extraction.vocabulary import plurals, word_set
from sciwidgets.papers.model import Block, Paper, Paragraph, Table
from sciwidgets.quantities import Measurement, compatible, find_quantities

# Choosing among less than this would save less than the instructions cost.
_SENT_WHOLE = 1000
_LONG_PARAGRAPH = 600
_LEFT_OUT = ("reference", "boilerplate")
_SPELLED = word_set(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
    billion half few several an"""
)
_DIGIT = re.compile(r"[0-9]")
# Words that are no unit, yet open one.
_OPEN_UNITS = word_set("light solar square cubic astronomical parts per earth Earth Jupiter µ μ")
_UNIT = r"(?=([^\s\d.,;:()\[\]{}±×–—−+=|-][^\s,;:]{0,24})((?: [^\s,;:]{1,14}){0,4}))"
_AFTER_DIGIT = re.compile(rf"[0-9][)}}\]]?[\s-]?\(?{_UNIT}")
_AFTER_WORD = re.compile(rf"\b(?:{'|'.join(sorted(_SPELLED))})[ -]{_UNIT}", re.IGNORECASE)
_REFERS_BACK = re.compile(r"(?:Its?|Their|They|This|These|The (?:former|latter))\b")


class Passages:
    def __init__(self, slots: Sequence[Slot], label: str | None, *, everything: bool) -> None:
        self._arguments, self._everything = (slots, label), everything
        wanted = [slot for slot in slots if slot.name != label]
        # Words, and numbers of unknown kind, can be anywhere.
        self._whole_body = not wanted or any(not slot.is_quantity or slot.any_unit for slot in wanted)
        self._units = [slot.field.unit for slot in wanted]
        self._plain = any(slot.field.unit == "" for slot in wanted)
        stems = {stem for slot in wanted for phrase in field_phrases(slot.field) for stem in phrase}
        self._words = [form for stem in stems if len(stem) > 3 for form in {stem[:-1], plurals(stem)[0]}]
        symbols = [r"[_{ ]{0,2}".join(map(re.escape, stem)) for stem in sorted(stems) if len(stem) <= 3]
        self._symbols = re.compile(rf"\b(?:{'|'.join(symbols)})(?![a-z])", re.I) if symbols else None
        self._fits = lru_cache(maxsize=16384)(self._unit_fits)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Passages, everything=self._everything), self._arguments

    def choose(self, paper: Paper) -> dict[int, Block]:
        """What to send, by the index of its block."""
        if self._everything:
            return dict(enumerate(paper.blocks))
        body = {
            at: block
            for at, block in enumerate(paper.blocks)
            if isinstance(block, Table) or block.kind not in _LEFT_OUT
        }
        if self._whole_body or sum(len(block.markdown) for block in body.values()) < _SENT_WHOLE:
            return body
        chosen = {at for at, block in body.items() if self._can_answer(block)}
        leading = {at - 1 for at in chosen if _REFERS_BACK.match(body[at].markdown)}
        return {
            at: block if at in leading else self._without_tail(block)
            for at, block in body.items()
            if at in chosen or at in leading
        }

    def _without_tail(self, block: Block) -> Block:
        """A paragraph names its objects before their values, so little is needed after the last value."""
        if isinstance(block, Table) or len(block.text) < _LONG_PARAGRAPH:
            return block
        spans = sentence_spans(block.text)
        for at in reversed(range(len(spans))):
            sentence = block.text[slice(*spans[at])]
            if self._has_words(sentence) or self._can_answer(Paragraph(sentence)):
                return replace(block, text=block.text[: spans[min(at + 1, len(spans) - 1)][1]])
        return block

    def _can_answer(self, block: Block) -> bool:
        text = block.markdown
        has_words = self._has_words(text)
        if (has_words and _DIGIT.search(text)) or self._has_unit(_AFTER_DIGIT, text):
            return True
        spelled = _SPELLED.intersection(text.lower().replace("-", " ").split())
        if spelled and ((has_words and spelled != {"an"}) or self._has_unit(_AFTER_WORD, text)):
            return True
        return self._holds_value(block)

    def _has_words(self, text: str) -> bool:
        return any(map(text.lower().__contains__, self._words)) or bool(
            self._symbols and self._symbols.search(text)
        )

    def _has_unit(self, after_number: re.Pattern[str], text: str) -> bool:
        return any(
            (_unit_of(first) or first in _OPEN_UNITS) and self._fits(first, rest)
            for first, rest in after_number.findall(text)
        )

    def _holds_value(self, block: Block) -> bool:
        if isinstance(block, Paragraph):
            return self._plain and any(map(self._is_wanted, find_quantities(block.text)))
        cells = ((row, column) for row, cells in enumerate(block.rows) for column in range(len(cells)))
        return any(self._is_wanted(cell_measurement(block, *cell)) for cell in cells)

    def _unit_fits(self, first: str, rest: str) -> bool:
        """Whether the words after a number start with a unit of a field, however many of them it takes."""
        words = [first, *rest.split()]
        units = {_unit_of(" ".join(words[:count])) for count in range(1, len(words) + 1)}
        return any(compatible(unit, wanted) for unit in units if unit for wanted in self._units)

    def _is_wanted(self, found: Measurement | None) -> bool:
        return found is not None and any(compatible(found.unit, unit) for unit in self._units)


@lru_cache(maxsize=16384)
def _unit_of(words: str) -> str | None:
    return next((found.unit for found in find_quantities(f"2 {words}")), None)
