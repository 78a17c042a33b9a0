"""Whether a saved page is the whole paper, its abstract, or what a site sent in its place."""

from __future__ import annotations

import re

from sciwidgets.errors import PaperError
from sciwidgets.papers.builder import PaperBuilder
from sciwidgets.papers.model import Paragraph, Table
from sciwidgets.papers.sections import is_usual_heading

# The words of error pages, robot checks, sign-in forms and paywalls.
_REFUSAL = re.compile(
    r"\b(?:40[0-9]|429|50[0-4]) (?:error|forbidden|not|un|bad|too|internal|service|gateway)"
    r"|error\W+(?:code\W+)?[45]\d\d|(?:page|file|article|doi|content) not (?:found|available)"
    r"|access (?:denied|to this|through your|options)|forbidden$|^not found|^error\b|just a moment"
    r"|captcha|enable (?:javascript|cookies)|verify you are|redirecting|\b(?:sign|log) ?in\b|(?:purchase"
    r"|buy|rent) (?:this|the|pdf|access|article)|subscri(?:be|ption)|get access|too many requests"
    r"|(?:service|temporarily) unavailable|preparing to download",
    re.I | re.M,
)
# A page with less running text than this, and no table, is not a whole paper.
_SHORT_PAGE = 4000
# Publishers pad the page of an abstract with up to this much other text.
_PADDED_PAGE = 12_000


def is_full_text(builder: PaperBuilder, page_title: str, named_pdf: bool) -> bool:
    """False for an abstract's page. Raises for a page that a site sent in place of the paper."""
    paragraphs = [block for block in builder.blocks if isinstance(block, Paragraph)]
    prose = sum(len(block.text) for block in paragraphs if block.kind == "text")
    sections = {
        block.section for block in paragraphs if block.kind == "text" and is_usual_heading(block.section)
    }
    if prose > _PADDED_PAGE or len(sections) > 1 or any(isinstance(block, Table) for block in builder.blocks):
        return True
    text = "\n".join([page_title, builder.title, *(block.text for block in paragraphs)])
    has_abstract = any(block.kind == "abstract" for block in paragraphs)
    refused = _REFUSAL.search(text)
    if prose > _SHORT_PAGE and not (refused and (has_abstract or named_pdf)):
        return True
    if (named_pdf and (refused or not sections)) or (refused and not has_abstract and not sections):
        said = (page_title or " ".join(text.split()))[:100]
        raise PaperError(
            f"The file is an HTML web page ({said!r}), such as an error, sign-in or paywall page, "
            "and not the paper. Download the paper again."
        )
    if not paragraphs:
        raise PaperError("The web page holds no text. Save it again once it has loaded.")
    return bool(sections) or not has_abstract
