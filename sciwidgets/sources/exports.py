"""The entries of a BibTeX or RIS file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from sciwidgets.sources.entries import Entry, entry_of

_VERBATIM = {"file", "pdf", "local-url", "url", "doi", "eprint"}
_RIS_FIELDS = {
    "record_id": ("ID",),
    "title": ("TI", "T1"),
    "abstract": ("AB", "N2"),
    "year": ("PY", "Y1", "DA"),
    "venue": ("JF", "T2", "JO", "JA"),
    "doi": ("DO",),
    "url": ("UR",),
}
_RIS_TAG = re.compile(r"^[ \t]*([A-Z][A-Z0-9])[ \xa0]{1,2}[-–](?:[ \xa0]|$)", re.M)


def bibtex_entries(text: str) -> Iterator[Entry]:
    """An entry that cannot be read has only the key "fault"."""
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry as Parsed
    from bibtexparser.model import ParsingFailedBlock

    for block in parse_string(text).blocks:
        # A repeated key or field is no reason to lose a paper.
        entry = block
        while isinstance(entry, ParsingFailedBlock) and entry.ignore_error_block is not None:
            entry = entry.ignore_error_block
        if isinstance(entry, Parsed):
            fields = {field.key.lower(): str(field.value) for field in entry.fields}
            yield _from_bibtex(entry.key, fields if entry is block else _unbraced(fields))
        elif isinstance(entry, ParsingFailedBlock):
            line = (block.start_line or 0) + 1
            yield {"fault": f"The entry at line {line} is not valid BibTeX. Check its braces and commas."}


def is_ris(text: str) -> bool:
    return any(tag[1] == "TY" for tag in _RIS_TAG.finditer(text))


def ris_entries(text: str) -> Iterator[Entry]:
    import rispy

    text = _RIS_TAG.sub(r"\1  - ", text)
    tags = {tag: tag for tag in {*_RIS_TAG.findall(text), "TY", "ER", "UK"}}
    # An entry with no end mark would be dropped, or run into the next.
    closed = re.sub(r"(?m)^(?=TY  - )", "ER  - \n", text) + "\nER  - \n"
    for fields in rispy.loads(closed, mapping=tags, list_tags=list(tags), delimiter_tags_mapping={"UR": ";"}):
        yield _from_ris(fields)


def _unbraced(fields: dict[str, str]) -> dict[str, str]:
    return {name: re.sub(r'(?s)^\{(.*)\}$|^"(.*)"$', r"\1\2", value) for name, value in fields.items()}


def _from_bibtex(key: str, fields: dict[str, str]) -> Entry:
    known: dict[str, Any] = {}
    for name, value in fields.items():
        if name == "author":
            known[name] = list(map(_as_text, re.split(r"\s+and\s+(?![^{}]*\})", value)))
        elif name in _VERBATIM:
            known[name] = re.sub(r"\{?\\([_&%#])\}?", r"\1", value.strip())
        else:
            known[name] = _as_text(value)
    if known.get("eprinttype", "").lower() in ("pmid", "pubmed"):
        known["pmid"] = known.pop("eprint", "")
    entry = entry_of(known | {"record_id": key})
    # Google Scholar names a preprint only here: "arXiv preprint arXiv:2401.00010".
    entry["extra"] = f"{entry.get('extra', '')} {entry.get('venue', '')}"
    return entry


def _as_text(latex: str) -> str:
    """Formulas stay as written. Reference managers often leave % and & unescaped."""
    if re.search(r"[\\{}~]", latex):
        from pylatexenc.latex2text import LatexNodes2Text

        latex = re.sub(r"(?<!\\)([%&])", r"\\\1", latex)
        latex = re.sub(r"\\text(su[bp])(?:er)?script\{([^{}]*)\}", r"<\1>\2</\1>", latex)
        latex = re.sub(r"\{?\\textless\}?", "<", re.sub(r"\{?\\textgreater\}?", ">", latex))
        latex = LatexNodes2Text(math_mode="verbatim").latex_to_text(latex)
    return " ".join(latex.split())


def _from_ris(fields: dict[str, Any]) -> Entry:
    def values(*tags: str) -> list[str]:
        return [value for tag in tags for value in _flat(fields.get(tag, [])) if value]

    known: dict[str, Any] = {name: found[0] for name, tags in _RIS_FIELDS.items() if (found := values(*tags))}
    # A text over several lines comes as a value a line.
    for name in known.keys() & {"title", "abstract"}:
        known[name] = " ".join(next(filter(None, map(values, _RIS_FIELDS[name]))))
    if re.search("pubmed|medline|nlm", " ".join(values("DB", "DP")), re.I):
        known["pmid"] = "".join(values("AN")[:1])
    known["pmcid"] = next((value for value in values("C2") if value.startswith("PMC")), "")
    more = {"authors": values("AU", "A1"), "files": values("L1", "L2", "L4"), "keywords": values("KW")}
    return entry_of(known | more | {"extra": " ".join(values("N1", "AN"))})


def _flat(value: Any) -> list[str]:
    return (
        [text for item in value for text in _flat(item)] if isinstance(value, list) else [str(value).strip()]
    )
