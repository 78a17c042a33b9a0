"""A row of a frame, or an entry of a reference manager's export, as a record."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from sciwidgets.records import Record
from sciwidgets.sources.identifiers import known_ids

if TYPE_CHECKING:
    import pandas as pd

Entry = dict[str, Any]
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".jsonl")

# As Zotero, Mendeley, JabRef, Scopus, Web of Science and PubMed head their columns, the likelier first.
_HEADINGS = {
    "record_id": "record_id, id",
    "key": "citation_key, key",
    "text": "text, full_text",
    "title": "title, article_title, document_title",
    "abstract": "abstract, abstract_note",
    "url": "source_url, url, link",
    "authors": "authors, author",
    "year": "year, publication_year",
    "date": "date",
    "venue": "venue, journal, journaltitle, publication_title, source_title, journal_book, booktitle",
    "licence": "licence, license, rights",
    "references": "references",
    "retracted": "retracted, is_retracted",
    "doi": "doi",
    "arxiv": "arxiv, arxiv_id, arxivid, eprint",
    "pmid": "pmid, pubmed_id",
    "pmcid": "pmcid",
    "files": "file, files, file_attachments, attachments, pdf, path, local_url",
    "extra": "extra, note",
}
_MEANINGS = {heading: name for name, headings in _HEADINGS.items() for heading in headings.split(", ")}
# A record has no field for these.
_ALSO_METADATA = {"key", "date", "files", "extra"}
_ID_IN_NOTE = re.compile(r"\b(doi|pmid|pmcid|arxiv): ?(\S+)", re.I)
_NUMBER_MARKS = re.compile(r"[.,]0{1,2}$|[.,\s](?=\d{3}\b)")
_PLAIN = (str, int, float, bool)


def headings_of(names: Any) -> dict[str, Any]:
    """Of the columns with a known meaning, the one that stands for each."""
    spelt = {re.sub(r"[\W_]+", "_", str(name).strip().lower()): name for name in reversed(list(names))}
    return {name: spelt[heading] for heading, name in reversed(_MEANINGS.items()) if heading in spelt}


def entry_of(fields: Mapping[Any, Any], headings: Mapping[str, Any] | None = None) -> Entry:
    """Known fields under their usual names, and the rest under "metadata"."""
    headings = headings or headings_of(fields)
    entry = {name: fields[heading] for name, heading in headings.items() if heading in fields}
    used = {heading for name, heading in headings.items() if name not in _ALSO_METADATA}
    return entry | {"metadata": {str(name): value for name, value in fields.items() if name not in used}}


def entries_in(frame: pd.DataFrame) -> Iterator[Entry]:
    headings = headings_of(frame.columns)
    names = list(frame.columns)
    for cells, gaps in zip(frame.to_numpy(dtype=object), frame.isna().to_numpy(), strict=True):
        filled = {name: _plain(cell) for name, cell, gap in zip(names, cells, gaps, strict=True) if not gap}
        yield entry_of(filled, headings)


def record_of(record_id: str, entry: Entry) -> Record:
    noted = {scheme.lower(): text for scheme, text in _ID_IN_NOTE.findall(text_in(entry, "extra"))}
    own = {scheme: text_in(entry, scheme) for scheme in ("doi", "arxiv", "pmid", "pmcid") if scheme in entry}
    # A spreadsheet takes a PMID for a number, and writes 20516115.0 or 20,516,115.
    own["pmid"] = _NUMBER_MARKS.sub("", own.get("pmid", ""))
    return Record(
        record_id,
        title=text_in(entry, "title"),
        abstract=text_in(entry, "abstract"),
        source_url=text_in(entry, "url"),
        ids=known_ids(url=entry.get("url")) | known_ids(**noted) | known_ids(**own),
        authors=_items(entry.get("authors"), ";"),
        year=year_in(entry.get("year") or entry.get("date")),
        venue=text_in(entry, "venue"),
        licence=text_in(entry, "licence"),
        references=_items(entry.get("references"), "; "),
        retracted=text_in(entry, "retracted").lower() in ("true", "yes", "y", "1", "retracted"),
        metadata=entry["metadata"],
    )


def text_in(entry: Entry, name: str) -> str:
    value = entry.get(name, "")
    # A column of whole numbers with a gap in it is one of floats.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def year_in(text: object) -> int | None:
    found = re.search(r"(?<!\d)(?:1[5-9]|2[01])\d\d(?!\d)", str(text or ""))
    return int(found[0]) if found else None


def _items(value: Any, separator: str) -> tuple[str, ...]:
    items = value if isinstance(value, list) else str(value or "").split(separator)
    return tuple(filter(None, (" ".join(str(item).split()) for item in items)))


def _plain(cell: Any) -> Any:
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    if isinstance(cell, list | tuple | set | frozenset):
        items = sorted(cell, key=str) if isinstance(cell, set | frozenset) else cell
        return [item if isinstance(item, _PLAIN) else str(item) for item in items]
    return cell if isinstance(cell, _PLAIN) else str(cell)
