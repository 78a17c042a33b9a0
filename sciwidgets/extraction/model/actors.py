"""The names in a sentence that a value could belong to, whether or not the model listed them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct

from sciwidgets.extraction.citations import CITATION
from sciwidgets.extraction.model.index import PaperIndex, Span
from sciwidgets.extraction.model.mentions import Name, Names
from sciwidgets.extraction.model.properties import Vocabulary, stem
from sciwidgets.extraction.vocabulary import word_set
from sciwidgets.quantities import Measurement

_COMMON = word_set(
    """a an the this these that those it its their they we our there here each both all one which whose who
    what and or but nor yet so as if when where while whereas although though because since thus hence then
    also of in on at to for from by with without within into under over above below between among after
    before during through per via about around roughly nearly almost only just still even up down near than
    like unlike however moreover furthermore therefore overall indeed instead together first second third
    last next not no more less most least very much such same other further again respectively due given
    value values mean average median total maximum minimum best typical high higher highest low lower lowest
    figure figures fig figs table tables section sect eq equation appendix ref refs note cycle cycles rate
    room analysis results result data fit model measurement measurements observations
    abstract introduction background method methods materials experimental discussion conclusion conclusions
    summary properties"""
)
_VERBS = word_set(
    """is are was were be been has have had shows show shown find found gives give gave lies lie spans sits
    exhibits displays reaches delivers retains yields makes made measures measure obtain derive rises rose
    falls fell drops can may could would"""
)
_CAPITALIZED = re.compile(
    r"[A-Z](?<![\w^{/°−–-][A-Z])[^\W_]*(?:[-−–+.][^\W_]+)*(?![\w])"
    r"(?P<suffix> (?:\d[^\W_]*(?:[-−–+][^\W_]+)*|[A-Zb-h]|[IVX]+)(?![\w=]|[.,]\d| =))?"
)
_LABEL = re.compile(r"\b([A-Za-z]{3,}) (?:\d{1,3}[a-z]?|[A-Z]|[IVX]+)\b(?![.,]\d)")
_UNNAMED = re.compile(
    r"((?:[Aa]nother|[Tt]he other|[Tt]he latter|(?:[Ii]ts|[Tt]he|[Aa]) (?:companion|host|neighbou?r|satellite"
    r"|parent|control)))(?: \w+){0,4}?(?= (?:has|had|is|was|lies|shows|showed)\b)"
)
_FIRST_WORD = re.compile(r"([^\W\d_][^\s,;()]*)")
_AFTER_PAUSE = re.compile(rf"(?:[,.]| and) (?:the )?{_FIRST_WORD.pattern}")
_OPENS_CLAUSE = re.compile(
    rf"(?:\b(?:while|whereas|but|followed by|for|(?:that|those) of) |, and |; )(?:the )?{_FIRST_WORD.pattern}"
)
_ACTS = re.compile(
    r"(?: \([^()]{0,60}\))?,? (?:has|had|is|was|lies|spans|shows|showed|exhibit(?:s|ed)|display(?:s|ed)"
    r"|reache[sd]|deliver(?:s|ed)|made|accounted|which|whose)\b"
)
_HAS_VALUE = re.compile(r" \(?\d")
_PREPOSITION = re.compile(
    r"(?:(?P<head>\S+) )?\b(?:(?P<of>of)"
    r"|(?P<aside>unlike|like|than|near|(?:compared|similar|next|close) (?:to|with)|as (?:for|in|with))"
    r"|in|with|from|by|at|on|to|using|around|within|under|towards?|orbit(?:s|ing))(?: the| an?)? \Z",
    re.IGNORECASE,
)
_WORDS = re.compile(r"[^\W\d_]{3,}")


class Actor(Struct, frozen=True):
    start: int
    end: int
    ours: bool
    # Listed by the model, rather than told by its looks.
    known: bool
    # After a preposition, so more likely a setting than the subject: "in the NGC 1052 group".
    oblique: bool = False
    # Named only for comparison: "unlike DF2".
    aside: bool = False

    def overlaps(self, value: Measurement) -> bool:
        return self.start < value.end and value.start < self.end


def find_actors(
    index: PaperIndex, sentence: Span, name: Name, names: Names, vocabulary: Vocabulary
) -> list[Actor]:
    text = index.text
    known: dict[Span, bool] = {}
    for start, end, other in names.within(*sentence):
        known[start, end] = known.get((start, end)) or other is name
    spans = [(*span, ours, True) for span, ours in known.items()]
    spans += [(*span, False, False) for span in _strangers(index, sentence, name, list(known), vocabulary)]
    actors = []
    for start, end, ours, is_known in sorted(spans):
        before = _PREPOSITION.search(text, max(sentence[0], start - 32), start)
        oblique = bool(before and (not before["of"] or _is_relation(before["head"], vocabulary)))
        actors.append(Actor(start, end, ours, is_known, oblique, bool(before and before["aside"])))
    return actors


def has_new_words(text: str, vocabulary: Vocabulary | None = None, *, verbs: bool = False) -> bool:
    """Whether the text has a word, other than a field's, that could bring in another object or property."""
    return any(
        not _is_plain(word, vocabulary) or (verbs and word.lower() in _VERBS) for word in _WORDS.findall(text)
    )


def _strangers(
    index: PaperIndex, sentence: Span, name: Name, known: list[Span], vocabulary: Vocabulary
) -> list[Span]:
    """Objects that the reply lacks, told by their looks or by their place in the sentence."""
    text, values = index.text, index.measurements(sentence)
    ours = text[slice(*name.spelled[0])]
    kind = _kind(ours)
    taken = [*known, *((each.start, each.end) for each in values if each.unit)]
    candidates = [
        *_capitalized(text, sentence, kind, taken, vocabulary),
        *(found.span(1) for found in _UNNAMED.finditer(text, *sentence)),
    ]
    if label := _LABEL.fullmatch(ours):
        labels = _LABEL.finditer(text, *sentence)
        candidates += (found.span() for found in labels if found[1].lower() == label[1].lower())
    if kind == "word":
        candidates += _clause_openers(text, sentence, vocabulary)
    # "3-octanol (4.4%)": a value in brackets belongs to what stands before them.
    for end in (value.start - 2 for value in values if text.endswith(" (", 0, value.start)):
        start = max(sentence[0], text.rfind(" ", 0, end) + 1)
        word = text[start:end]
        if has_new_words(word, vocabulary) and (not word.isalpha() or (kind == "word" and not known)):
            candidates.append((start, end))
    citations = [found.span() for found in CITATION.finditer(text, *sentence)] if candidates else []
    strangers: list[Span] = []
    for start, end in candidates:
        if not _overlaps((start, end), taken + strangers) and not _overlaps((start, end + 2), citations):
            strangers.append((start, end))
    return strangers


def _capitalized(
    text: str, sentence: Span, kind: str, taken: list[Span], vocabulary: Vocabulary
) -> Iterator[Span]:
    for found in _CAPITALIZED.finditer(text, *sentence):
        start, end = found.span()
        if found["suffix"] and _overlaps(found.span("suffix"), taken):
            end = found.start("suffix")
        word = text[start:end]
        if (
            len(word) > 1
            and not _overlaps((start, end), taken)
            and not _is_plain(word.split()[0], vocabulary)
        ):
            introduced = text.endswith((" for ", " of "), 0, start) and _kind(word) != "word"
            if _kind(word) == kind or introduced or _ACTS.match(text, end):
                yield start, end


def _clause_openers(text: str, sentence: Span, vocabulary: Vocabulary) -> Iterator[Span]:
    """Where a name that is an ordinary word would stand."""
    paused = (
        found
        for found in _AFTER_PAUSE.finditer(text, *sentence)
        if _ACTS.match(text, found.end()) or _HAS_VALUE.match(text, found.end())
    )
    openers = (_FIRST_WORD.match(text, *sentence), *_OPENS_CLAUSE.finditer(text, *sentence), *paused)
    return (found.span(1) for found in openers if found and has_new_words(found[1], vocabulary))


def _kind(name: str) -> str:
    """Objects of one paper tend to be named alike: NGC 1052 and DF44; LLZO and LATP; thymol and linalool."""
    if re.search(r"\d| [A-Zb-h]\Z| [IVX]+\Z", name) and not re.match(r"[\d,]+-", name):
        return "designation"
    return "acronym" if re.search(r"[A-Z][a-z]?[A-Z]", name) else "word"


def _is_plain(word: str, vocabulary: Vocabulary | None) -> bool:
    lower = word.lower()
    if lower in _COMMON or lower in _VERBS or (len(lower) > 4 and lower.endswith(("ed", "ing", "ly"))):
        return True
    return vocabulary is not None and (stem(word) in vocabulary.words or vocabulary.names_property(word))


def _is_relation(head: str | None, vocabulary: Vocabulary) -> bool:
    """ "A satellite of NGC 1052" relates; "the radius of NGC 1052" does not."""
    return bool(head) and not _is_plain(head or "", vocabulary)


def _overlaps(span: Span, others: list[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)
