"""Which stored papers cite which: by id, or by title where a reference gives no id."""

from __future__ import annotations

from sciwidgets.search.indexes import Indexes
from sciwidgets.search.metadata import CITES, OWN_ID, TITLE_OPENING, TITLE_WORDS
from sciwidgets.search.protocols import Document
from sciwidgets.search.query import Query, Term
from sciwidgets.search.words import WORD, fold, words


class Citations:
    def __init__(self, indexes: Indexes) -> None:
        self._text, self._metadata = indexes.text(), indexes.metadata()

    def cited_by(self, paper: str) -> list[str]:
        references = self._document(paper).references
        listed = words(references)
        openings = [" ".join(listed[at : at + TITLE_WORDS]) for at in range(len(listed))]
        candidates = self._metadata.matching(TITLE_OPENING, openings) - {paper}
        by_title = {other for other in candidates if _quotes(references, self._document(other).title)}
        return sorted(by_title | self._metadata.sharing(paper, CITES, OWN_ID).keys())

    def citing(self, paper: str) -> list[str]:
        title = self._document(paper).title
        found = set(self._metadata.sharing(paper, OWN_ID, CITES))
        if len(wording := words(title)) >= TITLE_WORDS:
            hits = self._text.rank(Query(title, Term(title, wording, 0, "references")), None)
            candidates = {hit.record_id for hit in hits} - {paper}
            found |= {other for other in candidates if _quotes(self._document(other).references, title)}
        return sorted(found)

    def _document(self, paper: str) -> Document:
        return self._text.get(paper) or Document(paper)


def _quotes(references: str, title: str) -> bool:
    """Whether the title stands between punctuation marks, and so is not just a part of a longer one."""
    wanted = words(title)
    text = fold(references).lower()
    found = list(WORD.finditer(text))
    listed = tuple(word[0] for word in found)

    def is_break(at: int) -> bool:
        gap = text[found[at - 1].end() : found[at].start()] if 0 < at < len(found) else "."
        return gap.strip(" -") != ""

    def is_start(at: int) -> bool:
        # The reference's own number, or a year, may stand before it with no mark.
        return is_break(at) or listed[at - 1].isdigit()

    return any(
        listed[at : at + len(wanted)] == wanted and is_start(at) and is_break(at + len(wanted))
        for at, word in enumerate(listed)
        if word == wanted[0]
    )
