"""Finding the files that an export's entries name."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from sciwidgets.papers import SUFFIXES

# JabRef and Zotero write description:path:type, and escape a colon within the path.
_TRIPLE = re.compile(r"(?:[^:\\]|\\.)*:((?:[A-Za-z]:(?=[\\/]))?(?:[^:\\]|\\.)+):[^:]*(?::.*)?")
_FILE_URL = re.compile(r"(?:file|internal-pdf):(?://(?:localhost)?)?", re.I)


def named_files(field: Any) -> list[str]:
    """The paths of the papers in a field, with forward slashes, and any web addresses."""
    text = ";".join(field) if isinstance(field, list) else str(field or "")
    names = []
    for part in re.split(r"(?<!\\);", text.replace("$\\backslash$", "\\")):
        name = part.strip()
        if is_link(name):
            names.append(name)
            continue
        if url := _FILE_URL.match(name):
            name = unquote(name[url.end() :])
        elif triple := _TRIPLE.fullmatch(name):
            name = triple[1]
        name = re.sub(r"\\+", "/", re.sub(r"\\([:;])", r"\1", name))
        if PurePosixPath(name).suffix.lower() in SUFFIXES:
            names.append(re.sub(r"^/(?=[A-Za-z]:/)", "", name))
    return names


def is_link(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def is_snapshot(path: Path) -> bool:
    return SUFFIXES[path.suffix.lower()] == "html"


class Finder:
    """An export from another machine has that machine's paths, so their ends are sought beside the export."""

    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        # EndNote keeps attachments in Library.Data/PDF.
        self._folders = [folder, *folder.glob("*.Data/PDF")]
        self._ends = Counter(end for name in set(names) for end in _ends(name))

    def find(self, name: str) -> Path | None:
        # Mendeley leaves out the first slash. An end that two paths share could be the wrong paper.
        places = [os.path.expanduser(name), f"/{name}", *(end for end in _ends(name) if self._ends[end] == 1)]
        paths = (folder / place for place in places for folder in self._folders)
        return next((Path(os.path.abspath(path)) for path in paths if os.path.isfile(path)), None)


def _ends(name: str) -> Iterator[str]:
    parts = name.split("/")
    return ("/".join(parts[start:]) for start in range(max(1, len(parts) - 4), len(parts)))
