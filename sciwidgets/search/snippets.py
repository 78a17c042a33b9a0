"""The few lines of a paper that show why it was found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from sciwidgets.search.protocols import Span
from sciwidgets.search.query import Term
from sciwidgets.search.words import WORD, fold, unfolder

_LENGTH, _LEAD = 220, 60
# In how many paragraphs each word is looked for at first.
_TRIED = 6


def snippet(text: str, terms: Sequence[Term], *, substrings: bool = False) -> tuple[str, tuple[Span, ...]]:
    """The stretch of one paragraph that holds the most terms, and where they stand in it."""
    find = _substrings if substrings else _occurrences
    for line in _lines_to_try(text, terms):
        folded = fold(line).lower()
        found = [
            (*span, number) for number, term in enumerate(terms) for span in islice(find(term, folded), 50)
        ]
        if found:
            return _around(line, sorted(found))
    return _cut(text[: 2 * _LENGTH].strip().replace("\n", " "), 0, [])


def _lines_to_try(text: str, terms: Sequence[Term]) -> Iterator[str]:
    """First those that hold the most of the terms' words letter for letter, which takes no folding."""
    data = text.encode(errors="replace")
    lowered = data.lower()
    held: Counter[int] = Counter()
    for word in {word.encode() for term in terms for word in term.words}:
        end = 0
        for _ in range(_TRIED):
            if (at := lowered.find(word, end)) < 0:
                break
            held[lowered.rfind(b"\n", 0, at) + 1] += 1
            end = lowered.find(b"\n", at) + 1 or len(data)
    for start in sorted(sorted(held), key=held.__getitem__, reverse=True):
        yield data[start : data.find(b"\n", start) + 1 or None].decode().rstrip("\n")
    if terms:
        yield from text.split("\n")


def _around(line: str, found: list[tuple[int, int, int]]) -> tuple[str, tuple[Span, ...]]:
    def terms_shown(start: int) -> int:
        return len({number for at, _, number in found if start <= at < start + _LENGTH - _LEAD})

    anchor = max((start for start, _, _ in found[:50]), key=terms_shown)
    unfold = unfolder(line)
    spans = [unfold(start, end) for start, end, _ in found if abs(start - anchor) < 3 * _LENGTH]
    return _cut(line, max(unfold(anchor, anchor + 1)[0] - _LEAD, 0), spans)


def marked(text: str, marks: Sequence[Span]) -> str:
    """With the marks in Markdown's bold."""
    return "**".join(pieces(text, marks))


def pieces(text: str, marks: Sequence[Span]) -> list[str]:
    """Unmarked and marked stretches in turn."""
    cuts = [0, *(offset for mark in marks for offset in mark), len(text)]
    return [text[cuts[at] : cuts[at + 1]] for at in range(len(cuts) - 1)]


def _occurrences(term: Term, folded: str) -> Iterator[Span]:
    *leading, last = term.words
    at = -1
    while (at := folded.find(term.words[0], at + 1)) >= 0:
        if at and WORD.match(folded, at - 1, at):
            continue
        *before, final = islice(WORD.finditer(folded, at), len(term.words))
        ends_well = final[0].startswith(last) if term.prefix else final[0] == last
        if ends_well and [word[0] for word in before] == leading:
            yield at, final.end()


def _substrings(term: Term, folded: str) -> Iterator[Span]:
    wanted, at = fold(term.text).lower().strip(), -1
    while (at := folded.find(wanted, at + 1)) >= 0:
        yield at, at + len(wanted)


def _cut(line: str, start: int, spans: list[Span]) -> tuple[str, tuple[Span, ...]]:
    if start:
        start = line.find(" ", start, start + _LEAD // 2) + 1 or start
    end = start + _LENGTH
    if end < len(line):
        end = max(line.rfind(" ", end - _LEAD // 2, end), end - _LEAD // 2)
    marks: list[Span] = []
    for first, last in spans:
        if start <= first < end and last - first < _LENGTH:
            if marks and not line[marks[-1][1] : first].strip():
                first, last = marks[-1][0], max(marks.pop()[1], last)
            marks.append((first, last))
    end = max(end, marks[-1][1]) if marks else end
    head, tail = "…" * bool(start), "…" * (end < len(line))
    shift = len(head) - start
    return head + line[start:end] + tail, tuple((first + shift, last + shift) for first, last in marks)
