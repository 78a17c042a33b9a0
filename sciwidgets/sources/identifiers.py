"""Papers' ids, however they are written."""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import unquote


class Id(NamedTuple):
    """`scheme` is a key of `Record.ids`. An arXiv id keeps its version here."""

    scheme: str
    value: str

    def __str__(self) -> str:
        return f"{self.scheme}:{self.value}"


_ARXIV = r"(\d{4}\.\d{4,5}(?:v\d+)?|[a-z-]+(?:\.[a-z]{2})?/\d{7}(?:v\d+)?)"
_SITE = r"(?:https?://)?(?:www\.)?"
_NCBI = r"ncbi\.nlm\.nih\.gov"
_END = r"/?(?:[?#].*)?"
_WRITTEN = {
    "arxiv": rf"(?:arxiv: ?|(?:doi: ?|{_SITE}(?:dx\.)?doi\.org/)?10\.48550/arxiv\."
    rf"|{_SITE}(?:export\.)?arxiv\.org/(?:abs|pdf|html|src|e-print)/)?{_ARXIV}(?:\.pdf)?{_END}",
    "doi": rf"(?:doi:? ?|{_SITE}(?:dx\.)?doi\.org/)?(10\.\d{{4,9}}/\S{{1,300}})",
    "pmcid": rf"(?:pmc(?:id)?: ?|{_SITE}(?:pmc\.{_NCBI}/articles/|{_NCBI}/pmc/articles/"
    rf"|europepmc\.org/articles?/(?:pmc/)?))?(pmc\d+)(?:\.\d+)?(?:[/?#].*)?",
    "pmid": rf"(?:(?:pmid|pubmed): ?|med[/:]|{_SITE}(?:pubmed\.{_NCBI}/|{_NCBI}/pubmed/"
    rf"|europepmc\.org/(?:article|abstract)/med/))(\d{{1,9}}){_END}",
    "openalex": rf"(?:openalex: ?|{_SITE}(?:api\.)?openalex\.org/(?:works/)?)(w\d+){_END}",
    "s2": rf"(?:s2: ?|{_SITE}semanticscholar\.org/paper/(?:[^/]+/)?)([0-9a-f]{{40}}){_END}",
}
_PATTERNS = {scheme: re.compile(written, re.I | re.A) for scheme, written in _WRITTEN.items()}
_SUBJECT_CLASS = re.compile(r"\.[a-z]{2}(?=/)")


def parse_id(text: str, scheme: str | None = None) -> Id | None:
    """The id that the whole of `text` is. With `scheme`, a bare one such as 20516115 is read as of it."""
    text = text.strip()
    text = unquote(text) if "://" in text else text
    if scheme == "pmcid" and text.isdigit():
        text = f"PMC{text}"
    for written in (text, f"{scheme}:{text}") if scheme else (text,):
        for name, pattern in _PATTERNS.items():
            if match := pattern.fullmatch(written):
                return Id(name, _usual(name, match[1]))
    return None


def split_ids(text: str) -> list[str]:
    """Ids are parted by commas, semicolons or spaces. An old DOI may have a semicolon within it."""
    joined = re.sub(r"(?i)\b(doi|pmid|pmcid|arxiv): ", r"\1:", text)
    return [part for part in re.split(r"[\s,]+|;(?!2-)", joined) if part]


def known_ids(**written: object) -> dict[str, str]:
    """`Record.ids` from ids by scheme, of which some may be missing or malformed."""
    parsed = (parse_id(str(text), scheme) for scheme, text in written.items() if text)
    return {id_.scheme: without_version(id_) for id_ in parsed if id_}


def without_version(id_: Id) -> str:
    return re.sub(r"v\d+$", "", id_.value) if id_.scheme == "arxiv" else id_.value


def _usual(scheme: str, value: str) -> str:
    if scheme in ("pmcid", "openalex"):
        return value.upper()
    if scheme == "pmid":
        return str(int(value))
    return _SUBJECT_CLASS.sub("", value.lower()) if scheme == "arxiv" else value.lower().rstrip(".")
