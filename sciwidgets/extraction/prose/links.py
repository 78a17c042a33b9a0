"""Whether the words between a field's name and a number make that number its value."""

from __future__ import annotations

import re

from sciwidgets.extraction.phrases import AUXILIARIES, HAVING, without_asides, words_of
from sciwidgets.extraction.vocabulary import (
    DERIVED,
    PREPOSITIONS,
    QUANTITIES,
    singular,
    word_set,
)

_VERBS = word_set(
    """is are was were be been reaches reached reach reaching equals equal amounts amounted ranges ranged
    range ranging varies varied vary varying remains remained stays stayed = : ≈ ≃ ∼ ~ averaged averages
    lies lay"""
)
_LINKS = _VERBS | word_set(
    """of ( , to found measured estimated calculated determined derived observed obtained reported recorded
    achieved as high low large small about approximately around near nearly roughly only just still also
    respectively has have had can could then thus therefore from in the value values being typically"""
)
_CHANGED_TO = re.compile(
    r"\b(?:(?:in|de)creas|improv|reduc|dropp?|ris|ros|f[ae]ll)(?:e|es|ed|s)? (?=(?:up )?to\b)"
)
_BREAK = re.compile(r";|\b(?:while|whereas|but|than|when|if|because|which|that|not)\b")
_DIGRESSION = re.compile(
    r"\b(?:it|we|they|vs|versus)\b|, (?:[a-z]+ing|and (?:the|these|this)|the|these|with)\b"
)


def read_link(text: str, start: int, end: int, *, tight: bool = False) -> tuple[bool, int | None]:
    """Whether the words from a field to a number say that it is the field's value, and where "of X" is."""
    gap = _CHANGED_TO.sub(lambda changed: "is".ljust(len(changed[0])), text[start:end])
    words = words_of(gap + " ", 0, len(gap))
    cut = len(words)
    while cut and words[cut - 1].text in _LINKS:
        cut -= 1
    middle, link = words[:cut], [word.text for word in words[cut:]]
    has_verb = bool(
        _VERBS.intersection(link)
        - ({"range"} if middle and not text.startswith(("from", "between"), end) else set())
    )
    if link[-1:] in (["in"], ["the"]) or (
        link[-1:] in (["from"], ["to"], [","]) and not has_verb and link != [","] * 2
    ):
        return False, None
    while middle and (
        middle[0].text in (",", ")", "value", "values")
        or _is_notation(middle[0].text)
        or re.fullmatch(r"[a-z]+ed", middle[0].text)
    ):
        middle = middle[1:]
    if not middle:
        is_change = re.search(
            r"(?:creas|chang|reduc|improv|enhanc|dropp|shift|rais|lower|fix|limit)ed\b", gap
        )
        return not is_change and (not tight or has_verb or not link or link == ["of"]), None
    rest = without_asides(gap)[middle[0].start : middle[-1].end]
    if (
        middle[0].text not in PREPOSITIONS
        or _BREAK.search(rest)
        or (AUXILIARIES | HAVING).intersection(rest.split())
    ):
        return False, None
    if _DIGRESSION.search(rest) or (link == ["("] and middle[0].text not in ("of", "for")):
        return False, None
    ends_in_quantity = singular(middle[-1].text) in QUANTITIES | DERIVED and not rest.endswith(
        "room temperature"
    )
    if not (has_verb or link in (["("], ["of"])) or (not has_verb and (ends_in_quantity or len(middle) > 5)):
        return False, None
    if (
        has_verb
        and ("," in link[:1] or re.search(r",? and (?:the|its|their) [a-z ]+$", rest))
        and ends_in_quantity
    ):
        return False, None
    if has_verb and link[0] in "=≈≃∼~" and len(middle) > 1 and _is_notation(middle[-1].text) and "," in rest:
        return False, None
    owner = next((word for word in middle if word.text in ("of", "for")), middle[0])
    is_owner = owner.text in ("of", "for") and (owner is middle[0] or owner.text == "for")
    return True, start + owner.end + 1 if is_owner or owner.text in ("in", "from", "by", "to") else None


def _is_notation(word: str) -> bool:
    return bool(re.fullmatch(r"[^\W\da](?:_\S+)?|[^\W\d]{2}_\S+", word))
