"""Which field a heading, or the words before a number, speaks of."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from sciwidgets.extraction.fields import Field
from sciwidgets.extraction.vocabulary import PREPOSITIONS, singular, word_set

# `Vocabulary.affinity` for words that are about something else.
OTHER = -1.0

# Properties that share their units with others, so that only the wording tells them apart.
_PROPERTIES = [
    words.split("|")
    for words in word_set(
        """radius diameter|across distance|away|distant|lies|located separation|apart|offset length|long
        width|wide height|tall|altitude|elevation depth|deep thickness|thick wavelength mass|weight|weighs
        period age|old|aged duration lifetime temperature velocity|speed dispersion conductivity capacity
        strength modulus hardness pressure voltage density yield purity efficiency porosity elongation
        redshift eccentricity resolution view"""
    )
]
_PROPERTY_OF = {singular(word): group[0] for group in _PROPERTIES for word in group}
_DERIVED = word_set("error err uncertainty deviation dev ratio change difference increase decrease")
_TOKEN = re.compile(r"[^\W_]+(?:_\{?[^\s_{}()/,=]+\}?)?")
_NAME_PARTS = re.compile(r"(?<=[^\W_]{2})[_.]|(?<=[a-z]{2})(?=[A-Z][a-z])")
_SYMBOL = re.compile(
    r"(?<![\w(/^])(?:([A-Z])(?:_\S+|[a-z])?|([a-z])_\S+|([a-z])(?= ?[=(]))(?= ?[=(\[/≈∼~]|\s*\Z)"
)
# What a value after "at" can be.
_SETTINGS = word_set(
    "distance separation height depth wavelength age temperature velocity pressure voltage density redshift"
)
_MARKUP = str.maketrans("", "", "_{}")
_FILLERS = PREPOSITIONS | {"the", "and", "value"}


@lru_cache(maxsize=8192)
def stem(token: str) -> str:
    word = token.translate(_MARKUP)
    if len(word) < 3:
        return word
    word = singular(word)
    return _PROPERTY_OF.get(word, word)


def stems(text: str) -> set[str]:
    return set(map(stem, _TOKEN.findall(text)))


def has_symbol(text: str) -> bool:
    return bool(_SYMBOL.search(text))


def field_phrases(field: Field) -> list[set[str]]:
    """The stems of the field's name, and of each of its other words."""
    phrases = (stems(_NAME_PARTS.sub(" ", word)) for word in field.words)
    return [phrase - _FILLERS or phrase for phrase in phrases if phrase]


class Vocabulary:
    def __init__(self, fields: Sequence[Field]) -> None:
        self._phrases = {field.name: field_phrases(field) for field in fields if not field.is_text}
        self.words = {word for phrases in self._phrases.values() for phrase in phrases for word in phrase}
        self.text_words = {
            word for field in fields if field.is_text for phrase in field_phrases(field) for word in phrase
        }
        self._properties = {
            name: {word for phrase in phrases for word in phrase if word in _PROPERTY_OF}
            for name, phrases in self._phrases.items()
        }
        self.affinity = lru_cache(maxsize=4096)(self._affinity)
        self.is_derived = lru_cache(maxsize=4096)(self._is_derived)
        self.names_property = lru_cache(maxsize=4096)(self._names_property)

    def _is_derived(self, name: str, heading: str) -> bool:
        """Whether a column holds the error, change or ratio of a quantity, and the field asks for none."""
        words = stems(heading)
        asked = {word for phrase in self._phrases.get(name, [words]) for word in phrase}
        return bool(words & _DERIVED) and not (asked & _DERIVED or "±" in heading or "mean" in words)

    def other_field(self, name: str, heading: str) -> str | None:
        """The field that a heading names in full, if it is plainly not this one's."""
        if self.affinity(name, heading) != OTHER:
            return None
        return next((other for other in self._phrases if self.affinity(other, heading) == 1), None)

    def is_setting(self, name: str) -> bool:
        """Whether "at 20 Mpc" could give this field without naming it."""
        properties = self._properties.get(name)
        return not properties or bool(properties & _SETTINGS)

    def _names_property(self, text: str) -> bool:
        words = stems(text)
        return not (self.words.isdisjoint(words) and _PROPERTY_OF.keys().isdisjoint(words))

    def _affinity(self, name: str, text: str) -> float:
        """1 if the text has all of a field's words, less for some or for its symbol, 0 if it does not say."""
        if name not in self._phrases:
            return 0
        words = stems(text)
        symbols = {"".join(symbol).lower() for symbol in _SYMBOL.findall(text)}
        scores = {other: self._score(other, words, symbols) for other in self._phrases}
        if scores[name] < max(scores.values()):
            return OTHER
        foreign = (
            self._properties[name] and not self._properties[name] & words and words & _PROPERTY_OF.keys()
        )
        return OTHER if foreign and scores[name][0] < 1 else scores[name][0]

    def _score(self, name: str, words: set[str], symbols: set[str]) -> tuple[float, int]:
        """The share of a phrase's words that are there, then their count: "stellar mass" beats "mass"."""
        scores = [(len(phrase & words) / len(phrase), len(phrase & words)) for phrase in self._phrases[name]]
        has_symbol = any(word[0] in symbols for word in self._properties[name])
        return max([*scores, (0.3 * has_symbol, 0)])
