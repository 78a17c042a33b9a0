"""The paper's own DOI and arXiv id. Ids decide that two files are one paper, so in doubt there is none."""

from __future__ import annotations

import re
from collections.abc import Iterable

from sciwidgets.papers.model import Block, Paragraph
from sciwidgets.papers.sections import find_arxiv_id, find_doi

_STAMP = re.compile(r"arXiv:\S+\s+\[[\w.-]+\]|arXiv:\S+v\d+\s+\d{1,2} \w{3} \d{4}")
_OWN_LABEL = re.compile(
    r"\W*(?:doi\b|digital object identifier|(?:https?://)?(?:dx\.)?doi\.org"
    r"|citation:|(?:to |please )?cite this)",
    re.I,
)
_ANOTHER_WORK = re.compile(
    r"\b(?:data(?:set|base)?s? (?:are|is|avail)|deposited|(?:original|related|refers to) article"
    r"|(?:erratum|correction|corrigendum|comment) (?:to|on|for))",
    re.I,
)
# Repositories of data, and the registry of funders.
_NOT_PAPERS = ("10.5281/", "10.5061/", "10.6084/", "10.17632/", "10.13039/")


def stamp_id(texts: Iterable[str]) -> str | None:
    """The id in the stamp that arXiv prints in the first page's margin."""
    return next((find_arxiv_id(text) for text in texts if _STAMP.match(text)), None)


def own_doi(
    metadata: dict[str, str], heads: list[tuple[int, str]], blocks: list[Block], title_page: int
) -> str | None:
    """The DOI in the metadata, a running head or the imprint on the title page."""
    texts = [metadata["doi"], metadata["Subject"], *(text for _, text in heads[:8])]
    for block in blocks:
        if (
            not isinstance(block, Paragraph)
            or (block.page or 0) > max(title_page, 1)
            or "10." not in block.text
        ):
            continue
        imprint = block.kind == "boilerplate" and not re.match(r"[\^\[(]|\d+\.? ", block.text)
        if block.kind != "reference" and (imprint or _OWN_LABEL.match(block.text)):
            texts.append(block.text)
    dois = (find_doi(text) for text in texts if not _ANOTHER_WORK.search(text))
    return next(
        (
            doi
            for doi in dois
            if doi and not doi.startswith(_NOT_PAPERS) and re.search(r"/.*\d.*\w$|/.*\d$", doi)
        ),
        None,
    )
