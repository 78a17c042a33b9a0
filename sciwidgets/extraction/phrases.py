"""Words and noun phrases in running text."""

from __future__ import annotations

import re
from typing import NamedTuple

from sciwidgets.extraction.citations import CITATION
from sciwidgets.extraction.vocabulary import (
    PREPOSITIONS,
    word_set,
)

Span = tuple[int, int]

DETERMINERS = word_set(
    "the a an this that these those our its their each every both all any some such another"
)
HAVING = word_set(
    """has have had having show shows showed shown showing exhibit exhibits exhibited exhibiting display
    displays displayed displaying possess possesses possessed deliver delivers delivered delivering
    achieve achieves achieved achieving reach reaches reached reaching give gives gave giving yield yields
    yielded yielding present presents presented demonstrate demonstrates demonstrated generate generates
    generated produce produces produced attain attains attained retain retains retained maintain maintains
    maintained offer offers offered provide provides provided feature features featured"""
)
AUXILIARIES = word_set(
    "is are was were be been being can could does do did also still even only then now again already thus"
)
_STOPS = (
    PREPOSITIONS
    | DETERMINERS
    | HAVING
    | AUXILIARIES
    | word_set(
        """and or but nor as than which who whose whom where when while whereas if because since although
        though so we it they he she i there here not no may might would should will must however therefore
        moreover furthermore hence namely including include includes like about respectively find finds
        found measure derive obtain report reports estimate confirm confirms suggest suggests indicate
        indicates reveal reveals lies lie orbits contains contain remains remain appears seems becomes
        became ranges varies equals amounts comes falls rises rose fell increases decreases hosts makes
        made took takes et al respective = out up until continues span spans represent represents most
        more less very equal close due , ; : ( ) ≈ ∼ ~ — – < >"""
    )
)
_ASIDE = re.compile(rf"(?<!\S)\((?:[^()]|\([^()]{{0,40}}\)){{0,120}}\)(?![\w-])|(?=\[)(?:{CITATION.pattern})")
_WORD = re.compile(r"(?:[^\s,;:()]|\([^\s()]{1,30}\)|(?<=\w)[,:](?=\w))+|[,;:()]")
_TRAILER = re.compile(r"(?:['’]s?|\^(?:\{[\w,–-]+\}|\w+)|[.!?\"”])+$")
_ADVERB = re.compile(r"[A-Za-z][a-z]+(?:al|ng|nt|te|ve|ar|ab|us|ed|st|nd|gh|ct|ri|in|se|re|id|rm|ge)ly")
REACH = 240


class Word(NamedTuple):
    text: str
    start: int
    end: int


class Phrase(NamedTuple):
    words: list[Word]
    determiner: str
    # With the determiner.
    start: int
    end: int


def without_asides(text: str) -> str:
    """The text with its brackets and citations blanked out, so that offsets still hold."""
    return _ASIDE.sub(lambda aside: " " * len(aside[0]), text)


def words_of(text: str, start: int, end: int) -> list[Word]:
    words = []
    for found in _WORD.finditer(without_asides(text[start:end])):
        word = found[0] if re.fullmatch(r"[A-Z]\.|var\.|spp?\.", found[0]) else _TRAILER.sub("", found[0])
        if start + found.end() >= len(text):
            word = word.rstrip(".")
        if word:
            words.append(Word(word, start + found.start(), start + found.start() + len(word)))
    return words


def _stops(words: list[Word], at: int) -> bool:
    word = words[at].text
    if word == "A":
        following = words[at + 1].text if at + 1 < len(words) else ","
        return following not in _STOPS and (at == 0 or words[at - 1].text.lower() in _STOPS)
    if (word.isupper() and len(word) > 1) or (word == "And" and words[at].start):
        return False
    return word.lower() in _STOPS or bool(_ADVERB.fullmatch(word))


def is_participle(word: str) -> bool:
    return bool(
        re.fullmatch(r"[a-z]{2,}(?:[^e]ed|ing)|used|using|grown|known|taken|given|seen|built|drawn", word)
    )


def phrase_after(text: str, position: int) -> Phrase | None:
    """The noun phrase that starts at `position`."""
    words = words_of(text, position, position + REACH)
    first = 0
    while first < len(words) and words[first].text.lower() in DETERMINERS and _stops(words, first):
        first += 1
    last = first
    while last < len(words) and not _stops(words, last):
        modifies = last + 1 < len(words) and not _stops(words, last + 1)
        if last > first and is_participle(words[last].text) and not modifies:
            break
        last += 1
    if last == first:
        return None
    return Phrase(
        words[first:last], words[first - 1].text.lower() if first else "", words[0].start, words[last - 1].end
    )


def phrase_before(text: str, position: int, *, keep_participles: bool = False) -> Phrase | None:
    """The noun phrase that ends at `position`."""
    words = words_of(text, max(0, position - REACH), position)
    if (
        len(words) == 1
        and words[0].text == "A"
        and re.match(r" ?[a-z]", text[words[0].end :])
        and keep_participles
    ):
        return None
    first = len(words)
    while first and not _stops(words, first - 1):
        first -= 1
    determined = first > 0 and words[first - 1].text.lower() in DETERMINERS - {"that"}
    if not determined and not keep_participles:
        first = max(
            (at + 1 for at in range(first, len(words)) if is_participle(words[at].text)), default=first
        )
    if first == len(words):
        return None
    opening = words[first - 1] if determined else words[first]
    return Phrase(words[first:], opening.text.lower() if determined else "", opening.start, words[-1].end)
