"""What headings, caption labels and identifiers mean, in any format."""

from __future__ import annotations

import re
from functools import lru_cache

from sciwidgets.papers.model import ParagraphKind

_NUMBERING = re.compile(r"^[\W_]*(?:(?:\d+(?:\.\d+)*[.)]?|[IVX]+[.)]|[A-H][.)])[\s|]*)?")
_REFERENCES = re.compile(
    r"(?:list of |supplementa\w+ |notes and )?references?(?: and (?:foot)?notes| cited| list)?"
    r"|bibliograph(?:y|ie)|(?:literature|works) cited|cited literature"
    r"|literatur|referencias|r[eé]f[eé]r[eê]nc(?:es|ias)"
)
_ABSTRACT = re.compile(r"(?:structured )?abstract|resum(?:en|o)|résumé")
_BOILERPLATE_TOPIC = (
    r"(?:acknowledge?ments?|funding(?: sources?)?|financial (?:support|disclosures?)|grant support"
    r"|(?:sources?|role) of (?:the )?funding(?: sources?)?|disclosures?|disclaimer|declarations?"
    r"|(?:declarations? of |disclosure of )?(?:potential )?"
    r"(?:conflicts? of interests?|(?:competing|conflicting) (?:financial )?interests?)"
    r"|declarations? of interests?|(?:credit )?author(?:s|ship)? (?:contributions?|information|details)"
    r"|contributors?(?: information)?|(?:author )?affiliations?"
    r"|corresponding authors?|correspondence|orcid(?: ids?)?"
    r"|(?:data|code|software)(?: and (?:code|materials?|software))? (?:availability|accessibility|sharing)"
    r"|availability of (?:supporting )?data(?: and materials?)?"
    r"|ethics (?:approval|declarations?)|ethical approval|compliance with ethical standards"
    r"|(?:informed )?consent(?: for publication| to participate)?|institutional review board"
    r"|publishers? note|open access|copyright|rights and permissions|about this article|key ?words)"
    r"(?: statements?| information)?"
)
_BOILERPLATE = re.compile(rf"{_BOILERPLATE_TOPIC}(?: and {_BOILERPLATE_TOPIC})?")
_USUAL_SECTION = re.compile(
    r"introduction|background|(?:materials?|patients|data) and methods?|methods?(?: and materials)?"
    r"|methodology|experimental(?: section| procedures?| details)?|observations"
    r"|results(?: and discussions?)?|discussion|(?:summary and |discussion and )?conclusions?|summary"
    r"|appendix(?: \w{1,3}\b.*)?|appendices|(?:supplementary|supporting) (?:materials?|information|data"
    r"|methods|results|text|notes?(?: \d+)?)|tables|figures?(?: legends| captions)?"
)
_NUMBERED_HEADING = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,3}\.? +[A-Z][A-Za-z]{2}[^\d.=]+")
_MEASURED = re.compile(r"\d\.\d|[=±]|\b(?:is|was|has|of|at|are|were) +\d")

_LABEL = (
    r"\s*((?i:(?:supplementa(?:ry|l)|extended data|appendix)\s+)?(?i:{names})\s*"
    r"(?:[A-Z]?[.-]?\d+(?:[.-]\d+)*[A-Za-z]?|[IVXL]+|[A-Z]))(?![\w]|\.\d)\s*[.:|–—-]*\s*"
)
_TABLE_LABEL = re.compile(_LABEL.format(names=r"table|tab\.|tabla|tabela|tabelle|tableau"))
_FIGURE_LABEL = re.compile(_LABEL.format(names=r"figure|fig\.?|figura|scheme|chart"))
_SENTENCE_GOES_ON = re.compile(r"[a-z]{2,}\b(?![-‐])|[,;)]")

_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"{}]{1,200}")
_ARXIV = re.compile(
    r"arxiv(?:\s?:\s?|\.org/(?:abs|pdf|html)/|\.)(\d{4}\.\d{4,5}|[a-z-]{2,20}(?:\.[a-z]{2})?/\d{7})(?!\d)",
    re.I,
)


@lru_cache(maxsize=4096)
def section_kind(heading: str) -> ParagraphKind:
    """What stands under a heading: "reference", "boilerplate", "abstract" or "text"."""
    words = _heading_words(heading)
    if _REFERENCES.fullmatch(words):
        return "reference"
    if _ABSTRACT.fullmatch(words):
        return "abstract"
    return "boilerplate" if _BOILERPLATE.fullmatch(words) else "text"


@lru_cache(maxsize=4096)
def is_usual_heading(line: str) -> bool:
    """Whether a line is one of the headings that most papers have, for formats that do not mark them."""
    return section_kind(line) != "text" or bool(_USUAL_SECTION.fullmatch(_heading_words(line)))


def is_heading_line(line: str) -> bool:
    """Whether a line that stands alone, and is not marked as a heading, is one."""
    if len(line) > 90 or line[:1].islower():
        return False
    return is_usual_heading(line) or bool(_NUMBERED_HEADING.fullmatch(line))


def is_title_line(line: str) -> bool:
    """Whether a first line is a title. One with a measurement stays in the body, where extractors look."""
    if not 0 < len(line) <= 250 or line[-1] in ".:,;" or _MEASURED.search(line):
        return False
    return not (split_table_label(line)[0] or find_ids(line))


def split_table_label(text: str) -> tuple[str, str]:
    """("Table 2", "Yields") for "Table 2. Yields"; ("", text) for "Table 2 shows…" and other text."""
    return _split_label(_TABLE_LABEL, text)


def split_figure_label(text: str) -> tuple[str, str]:
    return _split_label(_FIGURE_LABEL, text)


def find_doi(text: str) -> str | None:
    """The first DOI, in lower case. The caller sees to it that `text` holds no references."""
    match = _DOI.search(text)
    if not match:
        return None
    doi = match[0].rstrip(".,;:'’”")
    for opening, closing in ("()", "[]", "<>"):
        if doi.count(closing) > doi.count(opening):
            doi = doi[: doi.rindex(closing)]
    return doi.lower()


def find_arxiv_id(text: str) -> str | None:
    """The first arXiv id, without its version."""
    match = _ARXIV.search(text)
    return match[1] if match else None


def find_year(date: str) -> int | None:
    match = _YEAR.search(date)
    return int(match[0]) if match else None


def find_ids(text: str) -> dict[str, str]:
    """`Paper.ids` for the DOI and arXiv id in a text."""
    found = {"doi": find_doi(text), "arxiv": find_arxiv_id(text)}
    return {name: value for name, value in found.items() if value}


def _heading_words(heading: str) -> str:
    words = _NUMBERING.sub("", heading[:200]).lower().replace("&", "and")
    words = " ".join(re.sub(r"['’.:]", "", words).split())
    # Letter-spaced headings: "A B S T R A C T".
    return words.replace(" ", "") if set(words[1::2]) == {" "} else words


def _split_label(pattern: re.Pattern[str], text: str) -> tuple[str, str]:
    match = pattern.match(text)
    if not match:
        return "", text
    punctuated = text[match.end(1) : match.end()].strip()
    if not punctuated and _SENTENCE_GOES_ON.match(text, match.end()):
        return "", text
    return " ".join(match[1].split()), text[match.end() :]
