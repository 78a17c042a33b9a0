"""Papers as BibTeX. Only what the source or the paper states is written."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath

from pylatexenc.latexencode import UnicodeToLatexEncoder

from sciwidgets.workspace import Outcome

_latex = UnicodeToLatexEncoder(unknown_char_warning=False).unicode_to_latex
# BibTeX counts braces even after a backslash.
_BRACES = {r"\{": r"\textbraceleft{}", r"\}": r"\textbraceright{}"}


def bibtex(papers: Iterable[Outcome]) -> str:
    used: Counter[str] = Counter()
    entries = []
    for paper in papers:
        key = _key(paper)
        used[key] += 1
        entries.append(_entry(key if used[key] == 1 else f"{key}-{used[key]}", paper))
    return "\n".join(entries)


def doi_of(paper: Outcome) -> str:
    return paper.about.doi or _ids(paper).get("doi", "")


def _entry(key: str, paper: Outcome) -> str:
    about, arxiv = paper.about, _ids(paper).get("arxiv", "")
    authors = (_text(name) for name in about.authors)
    fields = {
        # Braces keep a group's name whole, and a title's capitals.
        "author": " and ".join(
            f"{{{name}}}" if " and " in name or name.count(",") > 2 else name for name in authors
        ),
        "title": f"{{{_text(paper.title or paper.record_id)}}}",
        "journal": _text(about.venue),
        "year": str(about.year or ""),
        "doi": _verbatim(doi_of(paper)),
        "eprint": _verbatim(arxiv),
        "archiveprefix": "arXiv" if arxiv else "",
        "url": _verbatim(paper.source_url) if paper.source_url.startswith(("http://", "https://")) else "",
        "note": "Retracted" if about.retracted else "",
    }
    lines = "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items() if text)
    return f"@{'article' if about.venue else 'misc'}{{{key},\n{lines}}}\n"


def _key(paper: Outcome) -> str:
    about = paper.about
    surname = about.authors[0].partition(",")[0].split()[-1:] if about.authors else []
    words = f"{surname[0]}{about.year or ''}" if surname else PurePath(paper.record_id).stem
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", words).lower()) or "paper"


def _ids(paper: Outcome) -> dict[str, str]:
    return paper.identity.ids if paper.identity else {}


def _text(text: str) -> str:
    return re.sub(r"\\[{}]", lambda brace: _BRACES[brace[0]], _latex(" ".join(text.split())))


def _verbatim(text: str) -> str:
    return re.sub(r"[{}\\\s]", lambda sign: f"%{ord(sign[0]):02X}", text)
