"""Finding a field's words and symbols in a heading or a sentence."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from copy import copy
from itertools import islice

from msgspec import Struct

from sciwidgets.extraction import vocabulary
from sciwidgets.extraction.customs import (
    Custom,
    custom_of,
    field_body,
    listed_body,
    notation_of,
    symbol_is_used,
)
from sciwidgets.extraction.fields import Field, label_field
from sciwidgets.extraction.spellings import SUBSCRIPTED, any_of, is_symbol, letters_of
from sciwidgets.extraction.vocabulary import (
    BINS,
    DERIVED,
    NEUTRAL,
    PREPOSITIONS,
    QUANTITIES,
    SHARES,
    SUBSCRIPTS,
    TOPICS,
    stems,
    word_set,
)
from sciwidgets.papers.model import Paper
from sciwidgets.quantities import compatible

_SYMBOL_BESIDE = re.compile(r"\s*(?:\([^\s()]{1,10}\)|,?\s(?:[^\W\d](?:_\S+)?|[^\W\d]{2}_\S+)$)")
_LEADING_SYMBOL = re.compile(r"[^\W\d](?:_\S+)?[,:]?\s*\(?$")
# A ratio, a power, or a condition such as "n = 50" or "age ≥ 65".
_OTHER_USE = re.compile(r"\s?/\s?\S|\^\{?-?[2-9]|-to-| ?[=<>≤≥] ?\d|,? S(?:D|EM?)$")
# "Age group" heads no ages, but "Age group B" does.
_BIN = re.compile(rf" (?i:{'|'.join(sorted(BINS))}|categorie)(?:e?s)?\b(?! (?:[A-Z\d]|[IV]+)\b)")
_SPREAD_OF = re.compile(r"(?:^|\()S(?:D|EM?) (?:of|in) $")
# "Female, n (%)"
_COUNT_OF_SOME = re.compile(r"(?i:n|no\.?) ?[(\[]%[)\]]")
_PROJECTED = re.compile(r"\bsin ?\(?i\b")
_MENTIONS_READ = 500
_MAX_HEADING = 300
_COLLECTIVE = re.compile(
    r"(?:essential )?(?:samples|oils|groups|treatments|compounds|components)", re.IGNORECASE
)
_CHANGE = ("Δ", "∆", "△", "δ", "√", "/", "-to-")
_ABBREVIATION = re.compile(r"\s\((?P<short>[^\W\d][\w{}*⋆]{0,7})[),;]|,?\s(?P<symbol>[^\W\d]_[\w{}*⋆]+)")


class Match(Struct, frozen=True):
    """How a heading words a field. Whatever else it says narrows the field down."""

    # Words before the field's own, which may make it another quantity: "core" in "core radius".
    qualifier: tuple[str, ...] = ()
    # Words after it, which name a sample or a condition: "at 25 °C".
    condition: str = ""

    @property
    def distance(self) -> int:
        return 2 * len(self.qualifier) + bool(self.condition)


class Wording:
    """The ways in which a paper may write one field."""

    def __init__(
        self, field: Field, neutral: Iterable[str] = (), body: str = "", learned: Sequence[str] = ()
    ) -> None:
        self.field = field
        self.unit = field.unit or ""
        self.body = body
        self.custom = Custom("") if field.is_text else custom_of(field, body)
        spelled = [*field.words, *filter(None, self.custom.names.split("|"))]
        words = sorted({*spelled, *learned}, key=lambda word: (-len(word), word))
        self.stems = frozenset(stem for word in field.words for stem in stems(word))
        self.pattern = any_of(tuple(words))
        self.foreign = word_set(self.custom.foreign) - self.stems
        self._starts = {letters_of(word) for word in words}
        self.is_logarithm = any(re.match(r"log(?![a-z]{2})", word, re.IGNORECASE) for word in field.words)
        in_per_cent = bool(field.unit) and compatible(self.unit, "%")
        # A share of a whole goes by many words, and often by "%" alone.
        self.is_share = in_per_cent and any(set(stems(word)) <= SHARES for word in field.words)
        self._given_neutral = frozenset(neutral)
        self._neutral = NEUTRAL | self._given_neutral | self.stems | word_set(self.custom.usual)
        # Someone who asks for "mass|M_*" means the stellar mass.
        self._subscripts = tuple(
            found[2].lower() for word in field.words if (found := SUBSCRIPTED.fullmatch(word))
        )
        self._neutral |= {word for tail in self._subscripts for word in SUBSCRIPTS.get(tail, "").split()}
        if self.is_share:
            self._neutral |= SHARES | {"peak", "total", "chemical", "gc", "fid", "ms", "ra"}

    def is_in(self, text: str) -> bool:
        """`pattern.search`, but quick to say no."""
        lowered = text.lower()
        return any(start in lowered for start in self._starts) and bool(self.pattern.search(text))

    def with_abbreviations(self, text: str, notation: str, headings: Set[str]) -> Wording:
        """This wording plus what a paper defines ("yield strength (YS)") and the usual symbols in it."""
        learned = {
            symbol
            for symbol in self.custom.symbols.split()
            if not self.pattern.fullmatch(symbol)
            and (
                ("_" in symbol and f"| {symbol} |" in notation)
                or symbol_is_used(any_of((symbol,)), notation, self.unit)
            )
        }
        for mention in self._spelled_out(text):
            before = "".join(text[max(0, mention.start() - 30) : mention.start()].split()[-1:])
            defined = _ABBREVIATION.match(text, mention.end())
            candidates = {defined["short"] or defined["symbol"]} if defined else set()
            if self.unit and not mention[0].isalpha():
                candidates |= headings
            learned |= {short for short in candidates if self._abbreviates(short, mention[0], before)}
        return Wording(self.field, self._given_neutral, self.body, sorted(learned)) if learned else self

    def _spelled_out(self, text: str) -> Iterator[re.Match[str]]:
        lowered = text.lower()
        for start in (start for start in self._starts if len(start) > 1 and len(lowered) == len(text)):
            for found in islice(re.finditer(re.escape(start), lowered), _MENTIONS_READ):
                if (mention := self.pattern.match(text, found.start())) and not is_symbol(mention[0]):
                    yield mention

    def _abbreviates(self, short: str, words: str, before: str) -> bool:
        initials = "".join(word[0] for word in re.findall(r"\w+", words)).upper()
        if len(initials) > 1:
            return short.removesuffix("s") in (initials, before[:1].upper() + initials)
        plain = not before or vocabulary.singular(before) in self._neutral | PREPOSITIONS | {"and"}
        return plain and bool(SUBSCRIPTED.fullmatch(short)) and short[0].upper() == initials

    def match(self, heading: str) -> Match | None:
        """None when the heading does not name this field, or names something derived from it."""
        matches = [self._match_at(heading, found) for found in self.pattern.finditer(heading[:_MAX_HEADING])]
        if not matches or not matches[0]:
            return None
        return min(filter(None, matches), key=lambda match: match.distance)

    def _match_at(self, heading: str, found: re.Match[str]) -> Match | None:
        before, after = heading[: found.start()], heading[found.end() :]
        if before.rstrip().endswith(_CHANGE) or (not self.field.is_text and _OTHER_USE.match(after)):
            return None
        if _SPREAD_OF.search(before) or self.foreign.intersection(stems(before) + stems(after)[:2]):
            return None
        if _COUNT_OF_SOME.fullmatch(found[0] + after) and self.significant(before):
            return None
        if _PROJECTED.search(after):
            return Match(("minimum",))
        if is_symbol(found[0]) and before.rstrip().endswith(("(", ",")):
            # "Effective radius (R_e)": the words only spell the symbol out.
            before = " ".join(DERIVED.intersection(stems(before)))
        elif len(found[0]) < 3 and found[0] != "pH" and self.significant(before):
            return None
        if _LEADING_SYMBOL.match(before):
            before = ""
        if (beside := _SYMBOL_BESIDE.match(after)) and _is_notation(beside[0], found[0]):
            after = after[beside.end() :]
        return self._narrowed(self.significant(before), self.pattern.sub("", after))

    def _narrowed(self, qualifier: tuple[str, ...], after: str) -> Match | None:
        following = self.significant(after)
        if self.field.is_text:
            return Match(qualifier + following)
        if _BIN.match(after):
            return None
        attached = following[:1] if not PREPOSITIONS.intersection(stems(after)[:1]) else ()
        if DERIVED.intersection(qualifier + attached) or QUANTITIES.intersection(attached):
            return None
        if (self.is_share or not self.unit) and QUANTITIES.intersection(qualifier + following[:1]):
            return None
        return Match(qualifier, tidy(re.sub(r"^\s*values?\b", "", after)) if following else "")

    def narrows(self, text: str) -> bool:
        """Whether another level of a heading says anything beyond the field itself."""
        if _COLLECTIVE.fullmatch(text) or (
            set(stems(text)) & TOPICS and set(self.significant(text)) <= TOPICS
        ):
            return False
        # On its own, "High", "Before" or "Measured" is what tells its column from the next.
        stands_alone = text.lower() in (NEUTRAL | PREPOSITIONS) - {
            "mean",
            "average",
            "median",
            "value",
            "relative",
            "cgs",
        }
        return stands_alone or bool(self.significant(self.pattern.sub("", text)))

    def may_narrow(self, text: str) -> bool:
        """False for a level such as "Change" or "Error", which makes its columns another quantity."""
        words = self.significant(text)
        if self.is_share and (QUANTITIES - {"time", "year"}).intersection(words):
            return False
        return not (DERIVED - {"method", "source", "ref", "reference"}).intersection(words[:1] + words[-1:])

    def significant(self, text: str) -> tuple[str, ...]:
        """The words of a text that say something beyond the field itself."""
        text = re.sub(r"\bn ?= ?\d+|\bS\.[DE]\.?(?:M\.?)?|(?i:± ?standard \w+)", "", text)
        # A lone "A" is a sample's label, not an article.
        words = stems(re.sub(r"\bA\b(?! [a-z])", "A0", text))
        spelled = tuple(tail for tail in self._subscripts if len(tail) > 2)
        return tuple(
            word
            for word in words
            if word not in self._neutral and word not in PREPOSITIONS and not word.startswith(spelled)
        )


class Wordings:
    """The wording of each field of a list, by the part that the field plays."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self.fields = tuple(fields)
        label = label_field(fields)
        self.label = Wording(label) if label else None
        own = self.label.stems if self.label else frozenset()
        self.body = listed_body(fields)
        self.kinds = vocabulary.kinds(own) or ({"sky"} if self.body else set())
        # For a table of planets, "planet radius" and "planetary radius" are the radius.
        neutral = own | {word + "ary" for word in own} | ({"stellar"} if "star" in own else set())
        self.quantities = [
            Wording(field, neutral, field_body(field, self.body)) for field in fields if not field.is_text
        ]
        self.texts = [Wording(field) for field in fields if field.is_text and field is not label]

    def for_paper(self, paper: Paper) -> Wordings:
        """These wordings, with the abbreviations that a paper defines for them."""
        columns = " ".join(heading for table in paper.tables for heading in table.columns)
        headings = set(re.findall(r"\b[A-Z]{2,5}\b", columns))
        notation = notation_of(paper)
        wordings = copy(self)
        wordings.quantities = [
            wording.with_abbreviations(paper.text, notation, headings) for wording in self.quantities
        ]
        return wordings


def tidy(text: str) -> str:
    """Words fit for `context`: no footnote marks, stray brackets or outer punctuation."""
    text = re.sub(r"\^(?:\{[a-z*†‡§, ]+\}|[a-z†‡§]\b|\*+)|\(\s*\)", "", text)
    text = " ".join(text.split()).replace(" ,", ",").strip(" ,;:-–_")
    for opening, closing in ("()", "[]", "{}"):
        if text.count(opening) != text.count(closing) or (text[:1], text[-1:]) == (opening, closing):
            text = text.replace(opening, "").replace(closing, "")
    return text.strip(" ,;:")


def _is_notation(beside: str, word: str) -> bool:
    """Whether "(R)" or "R_e" after a word is its symbol, and not a sample's label such as "(A)"."""
    symbol = beside.strip(" ,()")
    if is_symbol(word) or not symbol:
        return False
    short = len(symbol) == 1 or (symbol.isupper() and symbol.isalpha())
    return "_" in symbol or not symbol[0].isascii() or (short and word[0].upper() in symbol.upper())
