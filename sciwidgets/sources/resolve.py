"""From whatever a user passes as `source` to a `Source`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from sciwidgets import sources
from sciwidgets.errors import ConfigError, SourceError
from sciwidgets.sources.base import Source
from sciwidgets.sources.combined import Sources
from sciwidgets.sources.dates import DateLike, Span
from sciwidgets.sources.entries import TABLE_SUFFIXES, headings_of
from sciwidgets.sources.identifiers import Id, parse_id, split_ids

# By name, so that a run over local files loads none of them.
_SERVICES = {
    "arxiv": "ArxivSource",
    "pubmed": "PubMedSource",
    "pmid": "PubMedSource",
    "pmc": "PmcSource",
    "pmcid": "PmcSource",
    "europepmc": "EuropePmcSource",
    "epmc": "EuropePmcSource",
    "openalex": "OpenAlexSource",
    "doi": "OpenAlexSource",
    "s2": "SemanticScholarSource",
    "semanticscholar": "SemanticScholarSource",
}
_PREFIXED = re.compile(rf"\s*({'|'.join(_SERVICES)})\s*:(.*)", re.I | re.S)
_URL = re.compile(r"\s*https?://", re.I)
_EXPORTS = (".bib", ".bibtex", ".ris")
_HEAD_BYTES = 300


def is_remote(text: str) -> bool:
    """Whether a source is a query, an id or a URL, and no path."""
    return bool(_PREFIXED.match(text) or _URL.match(text) or (_ids_in(text) and not os.path.exists(text)))


def open_source(
    source: Any, *, since: DateLike = None, until: DateLike = None, newest_first: bool = False
) -> Source | Sources:
    """Raises `SourceError` at once if the source names no papers. The options apply to each query."""
    options = {"since": since, "until": until, "newest_first": newest_first}
    bounded = Span.of(since, until).is_bounded
    parts: list[Source] = []
    queries = 0
    # Files, addresses and each service's ids are gathered, at the place of the first of their kind.
    groups: dict[object, list[Any]] = {}
    for kind, item in _items(source):
        groups.setdefault(kind or object(), []).append(item)
    for group, items in groups.items():
        if isinstance(group, str):
            parts.append(getattr(sources, group)(items))
        elif isinstance(items[0], tuple):
            parts.append(getattr(sources, items[0][0])(items[0][1], **options))
            queries += 1
        else:
            parts.append(items[0])
    if not parts:
        raise SourceError("The list of papers is empty. Give a file, a folder or a pattern such as *.pdf.")
    if (bounded or newest_first) and not queries:
        raise ConfigError(
            "since, until and newest_first apply to a query such as 'arxiv:dwarf galaxies', and this source "
            "has none. Leave them out, or pass them to the source's own class."
        )
    return parts[0] if len(parts) == 1 else Sources(parts)


def _items(source: Any) -> Iterator[tuple[str | None, Any]]:
    """Each item with the class that gathers its kind. With none, it is a source, or a class and its query."""
    if isinstance(source, str | os.PathLike):
        is_text = isinstance(source, str) and is_remote(source)
        yield from _remote(source.strip()) if is_text else _local(source)  # type: ignore[union-attr]
    elif hasattr(source, "columns"):
        yield None, _frame(source)
    elif isinstance(source, Source | Sources):
        yield from ((None, part) for part in getattr(source, "parts", [source]))
    elif hasattr(source, "selected") and hasattr(source.selected, "columns"):
        yield None, _frame(source.selected)
    elif isinstance(source, Iterable) and not isinstance(source, bytes | Mapping):
        # A set has no order of its own, and the order of the papers is the order of the table.
        for item in sorted(source, key=str) if isinstance(source, set | frozenset) else source:
            yield from _items(item)
    else:
        raise SourceError(
            f"Cannot read papers from a {type(source).__name__}. Give a file, a folder, a pattern, a query "
            "such as 'arxiv:dwarf galaxies', a list of those or a DataFrame of texts. "
            "A source of your own needs fetch_page() and fetch()."
        )


def _remote(text: str) -> Iterator[tuple[str | None, Any]]:
    if ids := _ids_in(text):
        yield from ((_SERVICES[id_.scheme], str(id_)) for id_ in ids)
    elif prefixed := _PREFIXED.match(text):
        prefix, query = prefixed[1].lower(), prefixed[2].strip()
        service = getattr(sources, _SERVICES[prefix])
        if not query:
            raise SourceError(f"Nothing follows {prefix}:. Give words to search for, or ids.")
        if ids := service.ids_in(query):
            yield from ((_SERVICES[prefix], str(id_)) for id_ in ids)
        elif prefix in ("doi", "pmid", "pmcid"):
            raise SourceError(f"{query[:80]!r} is not a {prefix.upper()}, or a list of them. Check it.")
        else:
            yield None, (_SERVICES[prefix], query)
    else:
        yield from (("UrlSource", url) for url in re.split(r",?\s+(?=https?://)", text))


def _local(place: str | os.PathLike[str]) -> Iterator[tuple[str | None, Any]]:
    suffix = os.path.splitext(place)[1].lower()
    if (
        suffix not in (*TABLE_SUFFIXES, *_EXPORTS, ".txt", ".nbib")
        or not (path := Path(place).expanduser()).is_file()
    ):
        yield "FileSource", place
        return
    from sciwidgets.sources.bibliography import table_at, text_at

    if suffix in TABLE_SUFFIXES:
        has_text = "text" in headings_of((table := table_at(path)).columns)
        yield None, sources.TextSource(table) if has_text else sources.BibliographySource(path)
    elif suffix in _EXPORTS or re.match(r"(?:[^\n]*\n){0,6}TY {1,2}- ", head := _head(path)):
        yield None, sources.BibliographySource(path)
    elif head.startswith("PMID- "):
        yield from _items(f"pmid:{pmid}" for pmid in re.findall(r"(?m)^PMID- *(\d+)", text_at(path)))
    elif _ids_in(head.split("\n")[0]) and (ids := _ids_in(text_at(path))):
        yield from _items(map(str, ids))
    else:
        yield "FileSource", place


def _frame(frame: Any) -> Source:
    headings = headings_of(frame.columns)
    if headings.keys() & {"text", "abstract"}:
        return sources.TextSource(frame)
    if "record_id" in frame.columns:
        return sources.StoredSource(map(str, frame["record_id"]), frame.attrs.get("workspace"))
    return sources.BibliographySource(frame)


def _ids_in(text: str) -> list[Id]:
    """Nothing, unless every word is an id whose kind is plain to see. 2401.00010.pdf is a file's name."""
    ids = []
    for word in split_ids(text):
        if (id_ := parse_id(word)) is None or re.match(r"(?i)med/|pmc\d+[/.]\D|[\w./-]+\d\.pdf$", word):
            return []
        ids.append(id_)
    return ids


def _head(path: Path) -> str:
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return ""
    return head.replace(b"\0", b"").decode("ascii", errors="ignore").replace("\r", "\n").lstrip()
