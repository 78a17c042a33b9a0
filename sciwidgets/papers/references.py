"""The ids of the works in a reference list."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from sciwidgets.papers.model import Block, Paragraph
from sciwidgets.papers.sections import find_arxiv_id, find_doi

# An id that a line's end has cut after a stop, slash or hyphen goes on with a piece that holds a digit.
_DOI = re.compile(r"\b10\. ?\d{4,9}/ ?[^\s\"{}]{1,200}(?:(?<=[./_-]) (?=[a-z.]*\d)(?!\d{1,3}\.?\s)\S{1,60})?")
_AFTER_DOI = re.compile(r"[?&#].*|[,;]?(?:PMID|pmid|\[).*")
_ARXIV = re.compile(r"(?i:arxiv)(?: ?: ?|\.org/|\.)\S{9,40}")
_PMID = re.compile(r"(?i:\bPMID ?:? ?|pubmed(?:\.ncbi\.nlm\.nih\.gov)?/|\[PubMed: ?|list_uids=)(\d{4,9})\b")
_PMCID = re.compile(r"\bPMC\d{4,9}\b")


def reference_ids(blocks: Iterable[Block], links: Iterable[str], own: dict[str, str]) -> tuple[str, ...]:
    """Each "scheme:id" that the references print or link to, without the paper's `own`."""
    texts = [block.text for block in blocks if isinstance(block, Paragraph) and block.kind == "reference"]
    found = dict.fromkeys(pair for text in (*texts, *map(unquote, links)) for pair in _ids_in(text))
    return tuple(f"{scheme}:{value}" for scheme, value in found if own.get(scheme) != value)


def _ids_in(text: str) -> Iterator[tuple[str, str]]:
    for written in _DOI.findall(text):
        doi = find_doi(_AFTER_DOI.sub("", written.replace(" ", "")))
        # arXiv's own DOIs are given as arXiv ids.
        if doi and not doi.startswith("10.48550/"):
            yield "doi", doi
    yield from (("arxiv", arxiv) for arxiv in map(find_arxiv_id, _ARXIV.findall(text)) if arxiv)
    yield from (("pmid", pmid) for pmid in _PMID.findall(text))
    yield from (("pmcid", pmcid) for pmcid in _PMCID.findall(text))
