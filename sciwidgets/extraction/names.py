"""Which noun phrases name one object."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import lru_cache

from sciwidgets.extraction.phrases import (
    REACH,
    Phrase,
    Span,
    Word,
    is_participle,
    phrase_after,
    phrase_before,
    without_asides,
)
from sciwidgets.extraction.vocabulary import (
    DERIVED,
    KIND_OF,
    NEUTRAL,
    QUANTITIES,
    singular,
    word_set,
)
from sciwidgets.processors.names import DefaultKeyNormalizer

# Nouns that stand for an object without naming it.
GENERIC = frozenset(KIND_OF) | word_set(
    """object system source target model one case result study work paper data analysis method approach
    measurement observation simulation experiment test fit figure fig table section equation eq panel
    curve phase structure surface layer particle product mixture solution patient subject participant
    control member candidate type kind part total other rest majority example addition contrast comparison
    general particular literature interest order term fact average orbit transit disk core halo stream
    process condition performance former latter signal property parameter value effect use air vacuum room
    fuel overall first second instance january february march april june july august september october
    november december neighbour neighbor counterpart"""
)
_VAGUE = NEUTRAL | word_set(
    """other first second third last latter former present current main major new typical
    assembled as‐assembled as-assembled prepared as-prepared as‐prepared resulting synthesized fabricated"""
)
_POINTERS = word_set("figure fig figs table tab section sect equation eq appendix scheme ref supplementary")
_CARRIERS = word_set("sample specimen system galaxy compound fuel single")
_METHODS = word_set(
    "DFT PBE PBE0 HSE HSE06 B3LYP LDA GGA XRD XPS TEM SEM AFM BET EIS NMR TGA DSC GC GC-MS HPLC MCMC SED"
    " ANOVA"
)
# "The Tauc plot" is how a value was found, and "Li transport" what it describes.
_NO_OBJECTS = word_set(
    "plot principle law equation formula method technique analysis fit curve spectrum theory transport"
)
_LABELLED = word_set("group arm cohort")
_LABEL = re.compile(r"\d{1,7}[A-Za-z]{0,2}|[A-Za-z]|[AB][a-h]|[IVX]{1,4}|#\d+")
_NUMBER = re.compile(r"[\d.,±+−–%<>~∼×^{}_-]+")
_CLASS = re.compile(
    r".*-(?:like|mass|sized?|type|class|band)|[A-Z]{2,}s|(?i:mini|super|sub|ultra)-(?:\w+s|[A-Z][a-z]+)|\d+-to"
)
_SYMBOL = re.compile(r"[^\W\d]{1,2}_[^\W\d]+|[^\W\d]_[{*⋆].*")
_ABSTRACT = re.compile(r"\w{3}(?:[ts]ion|ment|ity|ness|ysis|scopy|metry|graphy|ology)$")
_MAX_WORDS = 7
name_key = lru_cache(maxsize=16384)(DefaultKeyNormalizer().normalize)


def is_designation(word: str) -> bool:
    """Whether a word is no ordinary one: "DF44", "LiFePO4", "NGC", "α-pinene"."""
    has_letter = any(letter.isalpha() for letter in word)
    return has_letter and (not word[1:].islower() or bool(re.search(r"\d|[α-ω]", word))) and len(word) > 1


def name_in(phrase: Phrase | None, text: str, known: Container[str] = ()) -> Span | None:
    """The part of a phrase that names one object, if any does. `known` holds the keys of tabled names."""
    if not phrase or len(phrase.words) > _MAX_WORDS:
        return None
    words = phrase.words
    if any(word.text.lower().rstrip(".") in _POINTERS for word in words) or text.startswith(
        " et al", phrase.end
    ):
        return None
    if name_key(text[words[0].start : phrase.end]) in known:
        return words[0].start, phrase.end
    if len(words) == 2 and singular(words[0].text) in GENERIC and name_key(words[1].text) in known:
        return words[1].start, phrase.end
    marked = [at for at in range(len(words)) if _is_marked(words, at)]
    if not marked:
        is_whole = _is_plain_name(phrase) and (phrase.determiner or not text.startswith(" of ", phrase.end))
        return (words[0].start, phrase.end) if is_whole else None
    # "Doping TiO2 gives…" and "the calculated EMF" name no sample.
    if words[0].text in ("calculated", "predicted", "expected") or (
        not phrase.determiner
        and re.fullmatch(r"[A-Z][a-z]{2,}ing", words[0].text)
        and marked == [1]
        and is_designation(words[1].text)
    ):
        return None
    if all(_SYMBOL.fullmatch(words[at].text) or words[at].text in _METHODS for at in marked) or re.search(
        "[<>=Δ]", text[phrase.start : phrase.end]
    ):
        return None
    noun = words[-1].text.rpartition("-")[2].lower()
    head = singular(noun)
    is_class = head != noun and KIND_OF.get(head) == "sky"
    if (
        is_class
        or head in _NO_OBJECTS
        or is_abstract(head)
        or any(_CLASS.fullmatch(word.text) for word in words)
    ):
        return None
    if _NUMBER.fullmatch(words[0].text) and not (
        len(words) > 1 and re.match(r"[A-Z][a-z]{2}|wt|mol|vol", words[1].text)
    ):
        return None
    if any(
        re.fullmatch(r"\d+\.\d+", word.text) and "%" not in text[word.end : word.end + 6] for word in words
    ):
        return None
    return _trimmed(words, marked)


def is_abstract(noun: str) -> bool:
    return noun in QUANTITIES or noun in DERIVED or (noun not in GENERIC and bool(_ABSTRACT.search(noun)))


def _is_marked(words: list[Word], at: int) -> bool:
    word = words[at]
    if _LABEL.fullmatch(word.text):
        return at > 0 or word.text.isupper() or bool(re.fullmatch(r"\d+[a-z]", word.text))
    if is_designation(word.text):
        return True
    # A sentence's first word has its capital anyway.
    return word.text[0].isupper() and word.start > 0 and singular(word.text) not in GENERIC | QUANTITIES


def _trimmed(words: list[Word], marked: list[int]) -> Span:
    """Cuts "the dwarf galaxy DF44" and "the DF44 system" to DF44; "sample 3" stays whole."""
    first, last = 0, len(words)
    if _LABEL.fullmatch(words[marked[0]].text):
        noun = words[max(0, marked[0] - 1)].text
        # "Samples A and B" are A and B.
        first = marked[0] if singular(noun) in GENERIC - {noun.lower()} else max(0, marked[0] - 1)
    else:
        first = max((at + 1 for at in range(marked[0]) if singular(words[at].text) in GENERIC), default=0)
        while first < marked[0] and words[first].text.lower() in _VAGUE:
            first += 1
    tail = [singular(word.text) for word in words[marked[-1] + 1 :]]
    if (
        tail
        and not words[marked[-1]].text.endswith("ed")
        and all(KIND_OF.get(word) == "material" or word in _CARRIERS for word in tail)
    ):
        last = marked[-1] + 1
    return words[first].start, words[last - 1].end


def _is_plain_name(phrase: Phrase) -> bool:
    """A substance goes without an article ("linalool", "stainless steel"); a trial's arm has one."""
    texts = [word.text.lower() for word in phrase.words]
    if (
        len(texts) > 3
        or texts[0] in _VAGUE
        or not all(re.fullmatch(r"[^\W\d][\w()'’-]+", text) for text in texts)
    ):
        return False
    head = texts[-1]
    if phrase.determiner:
        treated = is_participle(texts[0].rpartition("-")[2]) and head in (
            "sample",
            "specimen",
            "steel",
            "alloy",
        )
        return phrase.determiner == "the" and len(texts) > 1 and (head in _LABELLED or treated)
    if is_abstract(singular(head)) or is_participle(head) or re.search("(?:(?<!arsen)ic|ous|ive|ble)$", head):
        return False
    if singular(head) in GENERIC:
        return len(texts) > 1 and head in ("oxide", "steel", "glass", "oil")
    return singular(head) == head or (len(texts) == 1 and phrase.words[0].text[0].isupper() and len(head) < 5)


def names_after(text: str, position: int, known: Container[str] = ()) -> tuple[list[Span], int]:
    """The names listed from `position` on ("A, B and C"), and where the list ends."""
    names: list[Span] = []
    closed, end = 0, position
    while (phrase := phrase_after(text, position)) and (
        name := name_in(phrase, text, known) or _next_label(phrase, text, names)
    ):
        is_last = bool(names) and "and" in text[names[-1][1] : phrase.start].split()
        names.append(name)
        if len(names) == 1 or is_last:
            closed, end = len(names), phrase.end
        joint = re.match(r"\s*(?:,? and |, )", without_asides(text[phrase.end : phrase.end + REACH]))
        if is_last or not joint:
            break
        position = phrase.end + joint.end()
    return names[:closed], end


def _next_label(phrase: Phrase, text: str, names: list[Span]) -> Span | None:
    """The 4 of "compounds 3 and 4"."""
    follows_label = names and _LABEL.fullmatch(text[slice(*names[-1])])
    return (
        (phrase.start, phrase.end)
        if follows_label and _LABEL.fullmatch(text, phrase.start, phrase.end)
        else None
    )


def names_before(text: str, position: int, count: int, known: Container[str] = ()) -> list[Span]:
    """The last `count` names of a list that ends at `position`, or none if there are fewer."""
    names: list[Span] = []
    while name := name_in(phrase := phrase_before(text, position), text, known):
        assert phrase
        names.insert(0, name)
        joint = re.search(r"(?:,? and|,) $", text[max(0, phrase.start - 6) : phrase.start])
        if len(names) == count or not joint:
            break
        position = phrase.start - len(joint[0])
    return names if len(names) == count else []
