"""From whatever a user passes as `source` to a `Source`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from sciwidgets.errors import SourceError
from sciwidgets.sources.base import Source
from sciwidgets.sources.combined import Sources
from sciwidgets.sources.files import FileSource
from sciwidgets.sources.stored import StoredSource
from sciwidgets.sources.texts import TextSource

_ONLINE = re.compile(r"(https?|arxiv|pubmed|europepmc|openalex|s2):", re.IGNORECASE)


def is_remote(text: str) -> bool:
    return bool(_ONLINE.match(text))


def open_source(
    source: Any, *, since: Any = None, until: Any = None, newest_first: bool = False
) -> Source | Sources:
    """Raises `SourceError` at once if the source names no papers."""
    if isinstance(source, Source | Sources):
        return source
    source = getattr(source, "selected", source) if not hasattr(source, "columns") else source
    if hasattr(source, "columns"):
        if "record_id" in source.columns and not {"text", "full_text", "abstract"} & set(source.columns):
            return StoredSource(map(str, source["record_id"]), source.attrs.get("workspace"))
        return TextSource(source)
    places = [source] if isinstance(source, str | os.PathLike) else source
    if not isinstance(places, Iterable) or isinstance(places, bytes | Mapping):
        raise SourceError(
            f"Cannot read papers from a {type(source).__name__}. "
            "Give a file, a folder, a pattern, a list of those or a DataFrame of texts."
        )
    # A set has no order of its own, and the order of the papers is the order of the table.
    places = sorted(places, key=str) if isinstance(places, set | frozenset) else list(places)
    for place in places:
        if isinstance(place, str) and _ONLINE.match(place):
            raise SourceError(
                f"{place.partition(':')[0]}: sources are not supported. "
                "Download the papers and give their folder."
            )
    return FileSource(places)
