"""Finds the title among the first passages."""

from __future__ import annotations

import re
from itertools import pairwise

from sciwidgets.papers.pdf.inline import Unwrapper
from sciwidgets.papers.pdf.paragraphs import NUMBERED, Passage
from sciwidgets.papers.pdf.tables import PlacedTable
from sciwidgets.papers.sections import is_usual_heading

_AUTHOR_MARK = re.compile(r"\b[A-Z]\. [A-Z]|[a-z]{3},? ?(?:\[|\^\{?)[\da-z]")
_MASTHEAD = re.compile(
    r"^(?:(?:\w+ ){0,2}journal\b|(?:research|original|review) (?:article|paper)|arxiv:|draft version"
    r"|preprint\W*(?:\d|sub|$))|manuscript no\b",
    re.I,
)
# An archive may put a cover before the first page.
_FRONT_PAGES = 2


def find_title(
    items: list[Passage | PlacedTable], body_size: float, stated: str, unwrapper: Unwrapper
) -> Passage | None:
    """The passage that the file's metadata names as the title, or else the most prominent near the start."""
    passages = [item for item in items[:150] if isinstance(item, Passage)]
    front = [passage for passage in passages if passage.page < passages[0].page + _FRONT_PAGES]
    texts = [unwrapper.join(line.text for line in passage.lines[:7]) for passage in front]
    best, highest = None, 0.0
    for passage, (text, following) in zip(front, pairwise([*texts, ""]), strict=True):
        if len(passage.lines) > 6 or passage.caption or len(_letters(text)) < 3:
            continue
        if len(stated) > 15 and _letters(text) == _letters(stated) and passage.size >= body_size:
            return passage
        prominent = passage.size > 1.1 * body_size or passage.lines[0].bold or text.isupper()
        if (prominent or (_names_authors(following) and passage.size >= 0.95 * body_size)) and _may_be_title(
            text
        ):
            # A journal's name may be larger than the title, but is shorter.
            words = len(text.split())
            score = round(passage.size) * (1 if words > 4 else 0.35 + 0.08 * words)
            score *= 1 if passage.page == front[0].page else 0.5
            if score > highest:
                best, highest = passage, score
    return best


def _names_authors(text: str) -> bool:
    return len(_AUTHOR_MARK.findall(text)) > (2 if len(text.split()) > 7 else 0)


def _may_be_title(text: str) -> bool:
    numbered = NUMBERED.match(text) and len(text) < 40
    return not (
        numbered
        or len(text) > 300
        or is_usual_heading(text)
        or _MASTHEAD.search(text)
        or _names_authors(text)
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))
