"""The one object that a caption or a title is about."""

from __future__ import annotations

import re

from sciwidgets.extraction.findings import Name
from sciwidgets.extraction.names import GENERIC, names_after
from sciwidgets.extraction.phrases import Span
from sciwidgets.extraction.places import head_place, sentence_spans, table_at
from sciwidgets.extraction.vocabulary import QUANTITIES, singular, stems
from sciwidgets.papers.model import Paper
from sciwidgets.records import Place

# A catalogue name or a formula: "TOI 837", "WASP-4 b", "NGC 1052-DF2", "LiFePO4".
DESIGNATION = re.compile(
    r"(?<![\w^_.-])(?!(?:Table|Fig|Figure|Section|Paper|Part|Sector|Eq|In|At|The|Of|For|From|Since|DR\d)\b)"
    r"(?:\d?[A-Z][A-Za-z]{0,11}(?:-[A-Z]{1,4})?[ -]?J?\d|(?:[A-Z][a-z]?){2,}\d)"
    r"(?:[\w+−–-]|\.(?=\d)|[/@](?=\w))*(?: (?:[A-D]?[b-h]|[B-D])\b)?"
)
_LETTERED = re.compile(r"([A-Z][a-z]+) (?:[IVX]{1,4}|[A-Z])(?=[:,]| is | has )")
_MAX_TITLE = 500
_OWNER = re.compile(r"\b(?:of|for) ", re.IGNORECASE)
_SETTING = re.compile(r"\b(?:in|with|from|using|by|at|on|near|towards?|via) (?:the )?$", re.IGNORECASE)
_PROPERTIES = re.compile(
    r"\b(?:parameter|propert(?:y|ie)|characteristic|composition|characteri[sz]ation|measurement|data)s? $",
    re.I,
)


def caption_subjects(caption: str) -> list[Span]:
    """The objects that a caption says its table describes."""
    for start, end in sentence_spans(caption)[:1]:
        sentence = caption[:end]
        if leading := DESIGNATION.match(sentence, start):
            return names_after(sentence[: leading.end()], start)[0] * (
                1 + _lists_more(sentence, leading.end())
            )
        for owner in _OWNER.finditer(sentence):
            names, _ = names_after(sentence, owner.end())
            if names and (
                _PROPERTIES.search(sentence, 0, owner.start()) or not sentence[slice(*names[0])].islower()
            ):
                return [_without_trailing_words(sentence, *name) for name in names]
    return []


def _without_trailing_words(text: str, start: int, end: int) -> Span:
    """A caption in title case makes "TOI 837 System" look like one name."""
    designation = DESIGNATION.match(text, start, end)
    return (
        designation.span()
        if designation and re.fullmatch(r"(?: [A-Za-z][a-z]{2,})+", text[designation.end() : end])
        else (start, end)
    )


def _lists_more(text: str, position: int) -> bool:
    joint = re.match(r",? and |, ", text[position : position + 6])
    return bool(joint and DESIGNATION.match(text, position + joint.end()))


def title_subject(paper: Paper) -> Name | None:
    """The object in a title such as "TOI 837: a young planet in IC 2602"."""
    title = paper.title[:_MAX_TITLE]
    named = [found for found in DESIGNATION.finditer(title) if not _SETTING.search(title, 0, found.start())]
    spans = [found.span() for found in named] or _worded_subjects(title)
    if len({title[start:end] for start, end in spans}) != 1:
        return None
    start, end = spans[0]
    return Name(title[start:end], title, Place(start + len("# "), end + len("# ")), linked=False)


def _worded_subjects(title: str) -> list[Span]:
    """ "Antlia II is a giant dwarf", "The size of Vega", "Thermal properties of urea"."""
    if (leading := _LETTERED.match(title)) and singular(leading[1]) not in GENERIC:
        return [leading.span()]
    for owner in _OWNER.finditer(title):
        noun = stems(title[: owner.start()])[-1:]
        if _PROPERTIES.search(title, 0, owner.start()) or QUANTITIES.intersection(noun):
            return names_after(title, owner.end())[0]
    return []


def table_subject(paper: Paper, block: int) -> Name | None:
    """The object of a table that names none: the caption's or, if that names none either, the title's."""
    caption = table_at(paper, block).caption
    spans = caption_subjects(caption[:_MAX_TITLE])
    if not spans:
        return title_subject(paper)
    text = caption[slice(*spans[0])]
    place = head_place(paper, block, text)
    return Name(text, caption, place) if place and len(spans) == 1 else None
