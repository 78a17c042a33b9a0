"""Where a paper writes a name, or any other text value, as whole words."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from msgspec import Struct

from sciwidgets.extraction.model.index import Line, PaperIndex, Span
from sciwidgets.processors.names import DefaultKeyNormalizer

name_key = DefaultKeyNormalizer().normalize

_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)*|[+*%<>=≤≥@&#°\u0300-\u036f]|^[-−–](?=\d)")
_BETWEEN = frozenset(" \u00a0\u2009\u202f-−–—‐‑_^{}()[].,:;/'’′\"“”·\\|®™†‡~$?!")
_LATEX = re.compile(r"\\(?:math|text)[a-z]*")
_GREEK = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower() for code in range(ord("α"), ord("ω") + 1)
}
_GREEK |= {"λ": "lambda"}
_GREEK_LETTERS = {name: letter for letter, name in _GREEK.items()}
_GREEK_NAME = re.compile(rf"\b(?:{'|'.join(_GREEK_LETTERS)})\b", re.IGNORECASE)
_GREEK_NAMES = str.maketrans(_GREEK)
_SPECIES = re.compile(r"([A-Z])[a-z]{2,}( [a-z]{3,}.*)")
_SHORT_FORM = re.compile(r" \((?:hereafter,? |also known as )?([A-Z][A-Za-z-]*(?:[A-Z]|[ -]?\d)[\w-]*)[),;]")
# What makes a name part of a longer one: NGC 1052-DF2, Kepler-16 b, LiFePO4/C, α-pinene, zinc oxide.
_LONGER_AFTER = re.compile(
    r"[-‐−–][A-Z\d]|[/@]\w|(?<=\d)(?: (?:[A-D][b-h]?|[b-h])(?![\w=]| =)|\+\d)"
    r"|(?<=[a-z]) (?:\w*(?:acet|form|propion|butyr|benzo|sulf|sulph|nitr|carbon|phosph|hydr)ate"
    r"|\w*(?:ox|chlor|brom|fluor|iod|sulf|nitr|carb|hydr)ide|acid|alcohol|ether|ester)\b"
)
_PREFIX_BEFORE = re.compile(r"(?:(?<![^\W\d])(?:[^\W\d]|cis|trans|iso|epi|neo|sec|tert)|[\d)])[-‐‑–]\Z")


class Name(Struct, eq=False):
    """One object of a reply."""

    # Where the paper writes this name.
    spelled: list[Span]
    # Where the paper means this object: short forms count, and parts of longer names do not.
    mentions: list[Span] = []
    lines: list[Line] = []


class Names:
    """The objects of one paper's replies, and who is named where."""

    def __init__(self, index: PaperIndex, labels: Iterable[str]) -> None:
        self._by_label: dict[str, Name] = {}
        by_place: dict[Span, Name] = {}
        for label in dict.fromkeys(labels):
            if spelled := find_text(index, label):
                self._by_label[label] = by_place.setdefault(spelled[0], Name(spelled))
        everyone = [(*span, name) for name in by_place.values() for span in _mentions(index, name.spelled)]
        self._mentions: list[tuple[int, int, Name]] = []
        longest = (0, 0)
        for start, end, name in sorted(everyone, key=lambda found: (found[0], -found[1])):
            if end > longest[1] or (start, end) == longest:
                longest = (start, end)
                self._mentions.append((start, end, name))
                name.mentions.append(longest)
                if not name.lines or name.lines[-1].end < start:
                    name.lines.append(index.line_at(start))
        self._starts = [start for start, _, _ in self._mentions]
        self._ends = [end for _, end, _ in self._mentions]
        self._is_one_object = len({name.mentions[0] for name in by_place.values() if name.mentions}) == 1

    def get(self, label: str) -> Name | None:
        return self._by_label.get(label)

    def within(self, start: int, end: int) -> list[tuple[int, int, Name]]:
        """The mentions that overlap a stretch of the text."""
        return self._mentions[bisect_left(self._ends, start + 1) : bisect_left(self._starts, end)]

    def only(self, name: Name, line: Line) -> bool:
        """Whether the line names this object and no other."""
        named = self.within(line.start, line.end)
        return bool(named) and {found[:2] for found in named} == {
            found[:2] for found in named if found[2] is name
        }

    def is_subject_of_paper(self, name: Name) -> bool:
        """Whether the title names it, and the model found no other."""
        return self._is_one_object and bool(name.lines) and name.lines[0].block < 0


def find_text(index: PaperIndex, text: str) -> list[Span]:
    """Each place outside the references that has `text`, forgiving spacing, dashes, markup and most case."""
    spans = {span for spelling in _spellings(text) for span in _find(index, spelling)}
    return sorted(span for span in spans if not index.line_at(span[0]).is_reference)


def _mentions(index: PaperIndex, spelled: list[Span]) -> list[Span]:
    text = index.text
    whole = [span for span in spelled if not _is_part(text, *span)]
    short_forms = {found[1] for _, end in whole if (found := _SHORT_FORM.match(text, end))}
    initial, length = text[spelled[0][0]].upper(), spelled[0][1] - spelled[0][0]
    also = (
        span
        for form in short_forms
        if form[0] == initial and len(form) < length
        for span in find_text(index, form)
    )
    return sorted({*whole, *(span for span in also if not _is_part(text, *span))})


def _is_part(text: str, start: int, end: int) -> bool:
    if _LONGER_AFTER.match(text, end):
        return True
    # A designation stands by itself: the DF2 of NGC 1052-DF2.
    return text[start:end].isalpha() and bool(_PREFIX_BEFORE.search(text, max(0, start - 7), start))


def _spellings(text: str) -> set[str]:
    text = _LATEX.sub("", text)
    spellings = {text, _GREEK_NAME.sub(lambda name: _GREEK_LETTERS[name[0].lower()], text)}
    if not text.isascii():
        spellings |= {unicodedata.normalize("NFKC", text), text.translate(_GREEK_NAMES)}
    if species := _SPECIES.fullmatch(text):
        spellings.add(f"{species[1]}.{species[2]}")
    return spellings


def _find(index: PaperIndex, spelling: str) -> Iterator[Span]:
    """Look for the rarest word, and walk outwards from it."""
    lower, text = index.lower, index.text
    tokens = _TOKEN.findall(spelling.replace("İ", "I").lower())
    if not tokens:
        return
    anchor = max(tokens, key=lambda token: len(token) * (3 if token[0].isdigit() else 1))
    pivot = tokens.index(anchor)
    at = lower.find(anchor)
    while at >= 0:
        start, end = _walk_back(lower, at, tokens[:pivot]), _walk_on(lower, at, tokens[pivot:])
        if start >= 0 and end >= 0 and _is_whole(text, start, end):
            if text.startswith(spelling, exact := start - _opening(spelling)):
                yield exact, exact + len(spelling)
            elif span := _same_name(text, start, end, spelling):
                yield span
        at = lower.find(anchor, max(at + 1, end))


def _walk_back(lower: str, at: int, tokens: list[str]) -> int:
    for token in reversed(tokens):
        while at and lower[at - 1] in _BETWEEN and not lower.endswith(token, 0, at):
            at -= 1
        if not lower.endswith(token, 0, at):
            return -1
        at -= len(token)
    return at


def _walk_on(lower: str, at: int, tokens: list[str]) -> int:
    for token in tokens:
        while not lower.startswith(token, at):
            if lower[at : at + 1] not in _BETWEEN:
                return -1
            at += 1
        at += len(token)
    return at


def _opening(spelling: str) -> int:
    first = _TOKEN.search(spelling)
    return first.start() if first else 0


def _is_whole(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - 2) : start], text[end : end + 2]
    if before[-1:].isalnum() or after[:1].isalnum():
        return False
    inside_number = before[-1:] == "." and before[:1].isdigit() and text[start].isdigit()
    return not (inside_number or (after[:1] == "." and after[1:].isdigit() and text[end - 1].isdigit()))


def _same_name(text: str, start: int, end: int, spelling: str) -> Span | None:
    """The span with its brackets closed, unless its case or spacing makes it another name: Co and CO."""
    written = text[start:end]
    for opening, closing in ("()", "[]", "{}"):
        surplus = written.count(opening) - written.count(closing)
        end += surplus > 0 and text[end : end + 1] == closing
        start -= surplus < 0 and text[start - 1 : start] == opening
    written = text[start:end]
    return (start, end) if " | " not in written and name_key(written) == name_key(spelling) else None
