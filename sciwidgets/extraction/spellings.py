"""The spellings of one word or symbol: plurals, abbreviations, and subscripts with or without their mark."""

from __future__ import annotations

import re
from functools import lru_cache

from sciwidgets.extraction import vocabulary
from sciwidgets.extraction.vocabulary import PREPOSITIONS

SUBSCRIPTED = re.compile(r"([^\W_]{1,2})_\{?([^{}]+)\}?")
_STAR = "*⋆★∗"


@lru_cache(maxsize=1024)
def any_of(words: tuple[str, ...]) -> re.Pattern[str]:
    """Finds any spelling of the words, but none within a longer word or symbol."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(_pattern, words))})(?![\w{_STAR}]\w|\w)")


def is_symbol(word: str) -> bool:
    return len(word) < 3 or bool(SUBSCRIPTED.fullmatch(word)) or (word.isupper() and len(word) < 6)


def letters_of(word: str) -> str:
    """Letters that every form of a word holds."""
    letters = re.findall(r"[^\W\d_]+", word.lower())
    if is_symbol(word) or not letters or len(letters[0]) < 4:
        return word[0].lower()
    return str(letters[0][:3])


def _pattern(word: str) -> str:
    if subscripted := SUBSCRIPTED.fullmatch(word):
        head, tail = subscripted.groups()
        tail = f"(?:[{_STAR}]|star)" if tail in (*_STAR, "star") else re.escape(tail)
        # Without its underscore "A_t" or "I_n" would be a common word.
        joint = r"_\{?" if (head + tail).lower() in PREPOSITIONS else r"(?:_\{?| )?"
        return rf"{re.escape(head)}{joint}(?i:{tail})\}}?"
    if len(word) < 3:
        joined = r"_?".join(map(re.escape, word))
        return f"(?i:{joined})" if len(word) == 2 and word.islower() and word.isascii() else joined
    parts = [_inflected(part) for part in re.split(r"[\s_-]+|(?<=[a-z]{3})(?=[A-Z][a-z])", word) if part]
    forms = [r"[\s_‐-]{0,2}".join(parts)]
    if len(parts) == 2:
        forms.append(rf"{parts[1]} of (?:the )?{parts[0]}")
    return f"(?i:{'|'.join(forms)})"


def _inflected(part: str) -> str:
    if not part.isalpha():
        return r"[_ ^]?".join(map(re.escape, re.findall(r"\d+|\D+", part)))
    one = vocabulary.singular(part)
    forms = [*vocabulary.plurals(one), one, part.lower()] if len(part) > 2 else [part]
    forms += [rf"{one[:length]}\." for length in range(4, min(7, len(one) - 2))]
    if len(part) <= 4 and part[0].isupper() and part[1:].islower():
        forms.append(rf"{part[0]}_\{{?{part[1:]}\}}?")
    return f"(?:{'|'.join(dict.fromkeys(forms))})"
