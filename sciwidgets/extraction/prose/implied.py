"""Values whose field goes without saying: "X delivers 150 mAh/g", "X is a 2 R_⊕ planet on a 3-day orbit"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from sciwidgets.extraction.customs import unit_body
from sciwidgets.extraction.prose.sentence import Sentence
from sciwidgets.extraction.prose.statements import Statement, is_supposed
from sciwidgets.extraction.wording import Wording
from sciwidgets.quantities import compatible

_DELIVERS = r"\b(?:deliver|exhibit|achiev|retain|reach|attain)(?:e|s|es|ed|ing)?"
_DELIVERED = re.compile(rf"{_DELIVERS} (?:only |about )?$")
_CLAUSE_GOES_ON = re.compile(r"[.,;]| (?:at|after|under|and|with|in|over)\b| ?[(\[]")
_ARTICLE = re.compile(r"\ban? $")
_PLANET = re.compile(r" (?:[a-z-]+ )?(?:planet|(?:sub|super|mini)-[A-Z][a-z]+)\b(?! candidates)")
_HINT = re.compile(rf"{_DELIVERS} \D{{0,8}}\d")


def may_imply(wording: Wording, text: str) -> bool:
    if wording.custom.telling_unit:
        return bool(_HINT.search(text))
    return wording.custom.body == "planet" and ("orbit" in text or " is a " in text)


def implied_statements(sentence: Sentence, wording: Wording) -> Iterator[Statement]:
    text, custom = sentence.text, wording.custom
    for run in sentence.runs:
        unit, window = run.values[-1].unit, max(0, run.start - 30)
        if not compatible(unit, wording.unit) or is_supposed(text, run.start):
            continue
        if custom.telling_unit and compatible(unit, custom.telling_unit):
            is_implied = _DELIVERED.search(text, window, run.start) and _CLAUSE_GOES_ON.match(text, run.end)
            if is_implied:
                yield Statement(run, run.start, run.start, "implied")
        elif custom.body == "planet" and (article := _ARTICLE.search(text, window, run.start)):
            is_size = unit_body(unit) == "planet" and _PLANET.match(text, run.end)
            if is_size or text.startswith(" orbit", run.end):
                yield Statement(run, article.start(), run.start, "implied")
