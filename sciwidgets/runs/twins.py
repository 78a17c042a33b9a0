"""One paper given twice counts once, read from its better form."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from msgspec import Struct

from sciwidgets.papers.model import Paper
from sciwidgets.records import Record, fingerprint
from sciwidgets.sources.forms import arxiv_id, form_rank
from sciwidgets.workspace import Identity

_WORD = re.compile(r"[^\W_]+")
_SUPPLEMENT = re.compile(r"\b(supplement|supporting (info|material)|erratum|corrigendum|correction)", re.I)
_SHINGLE = 4
_SHORTEST_TITLE = 20
# The share of the shorter text that must recur in the longer, with a shared id and without one.
_OVERLAP_WITH_ID, _OVERLAP_WITHOUT_ID = 0.25, 0.5
# Bounds the work when many papers carry one id or title by mistake.
_CANDIDATES = 4


def identify(record: Record, paper: Paper) -> Identity:
    named = arxiv_id(record.record_id)
    ids = {"arxiv": named} if named else {}
    return Identity(fingerprint(paper.text), paper.format, paper.full_text, ids | paper.ids | record.ids)


def listed_as_one(one: dict[str, str], other: dict[str, str]) -> bool:
    """Whether the ids that services give two records are those of one paper."""
    agreement = {kind: one[kind] == other[kind] for kind in one.keys() & other.keys()}
    # A preprint may have a DOI of its own, while chapters may share their book's.
    return any(agreement.values()) and all(agreement.get(kind, True) for kind in ("arxiv", "pmid", "pmcid"))


class Form(Struct, eq=False):
    """One file or record of a paper. `better` is set once a better form of the same paper is known."""

    record: Record
    position: int
    title: str
    identity: Identity
    # Empty for the user's own files and texts, where a supplement may bear the paper's ids.
    listed_ids: dict[str, str]
    retracted: bool
    better: Form | None = None

    @property
    def best(self) -> Form:
        return self.better.best if self.better else self

    def spares(self, record: Record) -> bool:
        """Whether `record`, which is the same paper, can offer no better text than this."""
        later = form_rank("", record.record_id) < form_rank("", self.record.record_id)
        if later or not self.identity.full_text:
            return False
        marked_up = (record.ids.keys() - self.record.ids.keys()) & {"arxiv", "pmcid"}
        return self.identity.format != "pdf" or not marked_up

    @property
    def rank(self) -> tuple[object, ...]:
        identity = self.identity
        return not identity.full_text, form_rank(identity.format, self.record.record_id), self.position


class Twins:
    """Ids, titles and file names only nominate twins; the texts decide, as a supplement shares all three."""

    def __init__(self, load: Callable[[str], Paper | None]) -> None:
        self._load = load
        self._forms: dict[str, list[Form]] = {}

    def add(self, form: Form) -> Form | None:
        """Returns the form that loses by it: this one, one added earlier, or None."""
        groups = [self._forms.setdefault(key, []) for key in _keys(form)]
        others = dict.fromkeys(other for group in groups for other in group if other.better is None)
        twin = next((other for other in others if self._same_paper(form, other)), None)
        for group in groups:
            group[:] = [*group[1 - _CANDIDATES :], form]
        if twin is None:
            return None
        winner, loser = sorted((form, twin), key=lambda each: each.rank)
        loser.better = winner
        for key in _keys(loser):
            if winner not in self._forms[key]:
                self._forms[key].append(winner)
        return loser

    def bearing(self, ids: dict[str, str]) -> list[Form]:
        return [form.best for kind, value in ids.items() for form in self._forms.get(f"{kind}:{value}", ())]

    def _same_paper(self, one: Form, other: Form) -> bool:
        first, second = one.identity, other.identity
        if first.text_digest == second.text_digest or listed_as_one(one.listed_ids, other.listed_ids):
            return True
        agreement = [first.ids[kind] == second.ids[kind] for kind in first.ids.keys() & second.ids.keys()]
        if not any(agreement) and (agreement or first.format == second.format):
            return False
        papers = self._load(one.record.record_id), self._load(other.record.record_id)
        if papers[0] is None or papers[1] is None:
            return False
        texts = papers[0].text, papers[1].text
        if any(agreement):
            retitled = _words(one.title) != _words(other.title)
            if not retitled and not any(_SUPPLEMENT.search(text[:500]) for text in texts):
                return True
        return _overlap(*texts) >= (_OVERLAP_WITH_ID if any(agreement) else _OVERLAP_WITHOUT_ID)


def _keys(form: Form) -> Iterator[str]:
    yield form.identity.text_digest
    yield from (f"{kind}:{value}" for kind, value in form.identity.ids.items())
    yield f"name:{PurePosixPath(form.record.record_id).stem}"
    if len(title := "".join(_words(form.title))) >= _SHORTEST_TITLE:
        yield f"title:{title}"


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _overlap(one: str, other: str) -> float:
    first, second = (
        set(zip(*(words[start:] for start in range(_SHINGLE)), strict=False))
        for words in map(_words, (one, other))
    )
    return len(first & second) / max(min(len(first), len(second)), 1)
