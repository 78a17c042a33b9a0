"""Chooses the blocks of a paper that can hold an answer."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from sciwidgets.extraction.model.properties import field_phrases
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.extraction.vocabulary import plurals
from sciwidgets.papers.model import Block, Paper, Table
from sciwidgets.quantities import compatible, find_quantities

# Choosing among less than this would save less than the instructions cost.
_SENT_WHOLE = 1000
_LEFT_OUT = ("reference", "boilerplate")
_DIGIT = re.compile(r"[0-9]")
_NUMBER_WORD = re.compile(
    r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w{3,5}ty|hundred|thousand|half)\b"
)
_AFTER_NUMBER = re.compile(
    r"[0-9][)}\]]*[\s-]?([^\s\d.,;:()\[\]{}±×–—−+=|-][^\s,;:]{0,24}(?: [^\s,;:]{1,14}){0,3})"
)
_REFERS_BACK = re.compile(r"(?:Its?|Their|They|This|These|The (?:former|latter))\b")


class Passages:
    def __init__(self, slots: Sequence[Slot], label: str | None, *, everything: bool) -> None:
        self._everything = everything
        wanted = [slot for slot in slots if slot.name != label]
        # Words, and numbers of unknown kind, can be anywhere.
        self._whole_body = not wanted or any(not slot.is_quantity or slot.any_unit for slot in wanted)
        self._units = [slot.field.unit for slot in wanted if slot.field.unit]
        self._plain = any(slot.field.unit == "" for slot in wanted)
        stems = {stem for slot in wanted for phrase in field_phrases(slot.field) for stem in phrase}
        self._words = [form for stem in stems if len(stem) > 3 for form in {stem[:-1], plurals(stem)[0]}]
        symbols = [r"[_{ ]{0,2}".join(map(re.escape, stem)) for stem in sorted(stems) if len(stem) <= 3]
        self._symbols = re.compile(rf"\b(?:{'|'.join(symbols)})(?![a-z])", re.I) if symbols else None
        self._fits = lru_cache(maxsize=16384)(self._unit_fits)

    def choose(self, paper: Paper) -> list[int]:
        """The indexes of the blocks to send."""
        blocks = paper.blocks
        if self._everything:
            return list(range(len(blocks)))
        body = [
            at for at, block in enumerate(blocks) if isinstance(block, Table) or block.kind not in _LEFT_OUT
        ]
        if self._whole_body or sum(len(blocks[at].markdown) for at in body) < _SENT_WHOLE:
            return body
        chosen = {at for at in body if self._can_answer(blocks[at])}
        leading = {at - 1 for at in chosen if _REFERS_BACK.match(blocks[at].markdown)}
        return [at for at in body if at in chosen or at in leading]

    def _can_answer(self, block: Block) -> bool:
        text = block.markdown
        if not _DIGIT.search(text):
            return self._has_words(text) and bool(_NUMBER_WORD.search(text.lower()))
        if self._has_words(text) or any(map(self._fits, _AFTER_NUMBER.findall(text))):
            return True
        return isinstance(block, Table) and self._table_fits(block)

    def _has_words(self, text: str) -> bool:
        lower = text.lower()
        return any(word in lower for word in self._words) or bool(
            self._symbols and self._symbols.search(text)
        )

    def _table_fits(self, table: Table) -> bool:
        return True

    def _unit_fits(self, words: str) -> bool:
        found = find_quantities(f"2 {words}")
        return bool(found and found[0].unit) and any(compatible(found[0].unit, unit) for unit in self._units)
