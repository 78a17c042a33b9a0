"""From files, folders and patterns to the paper files that they mean."""

from __future__ import annotations

import difflib
import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from sciwidgets.errors import PaperError, SourceError
from sciwidgets.papers import SUFFIXES, is_latex_root, sniff_format

PathLike = str | os.PathLike[str]


def find_papers(places: Iterable[PathLike]) -> tuple[list[Path], list[Path]]:
    """The paper files, each once and in the order given, and the files passed over as not papers."""
    papers: dict[str, Path] = {}
    others: list[Path] = []
    for place in places:
        found, passed = _find_in(place)
        papers.update((str(path), path) for path in found)
        others += passed
    if not papers:
        raise SourceError("The list of papers is empty. Give a file, a folder or a pattern such as *.pdf.")
    return list(papers.values()), others


def _find_in(place: PathLike) -> tuple[list[Path], list[Path]]:
    if not isinstance(place, str | os.PathLike) or not os.fspath(place).strip():
        raise SourceError(f"{place!r} is not a path. Give a file, a folder or a pattern such as *.pdf.")
    name = os.path.expanduser(place)
    if os.path.isfile(name):
        return [Path(os.path.abspath(name))], []
    if os.path.isdir(name):
        matches = [name]
    elif not (matches := sorted(glob.glob(name, recursive=True))):
        raise SourceError(_missing(name))
    papers: list[Path] = []
    others: list[Path] = []
    for path in _files_under(map(os.path.abspath, matches)):
        suffix = path.suffix.lower()
        if suffix not in SUFFIXES:
            (papers if _holds_paper(path) else others).append(path)
        elif suffix != ".tex" or is_latex_root(path):
            papers.append(path)
    if not papers:
        raise SourceError(f"{name!r} holds no papers. Files ending in {', '.join(SUFFIXES)} are read.")
    return papers, others


def _files_under(places: Iterable[str]) -> Iterator[Path]:
    for place in places:
        if os.path.isfile(place):
            yield Path(place)
        elif os.path.isdir(place):
            names = sorted(os.listdir(place))
            # A browser saves the assets of page.html in page_files/.
            assets = {
                f"{name.rpartition('.')[0]}_files" for name in names if name.endswith((".html", ".htm"))
            }
            children = (
                os.path.join(place, name) for name in names if not _hidden(name) and name not in assets
            )
            yield from _files_under(child for child in children if not _links_upward(child))


def _hidden(name: str) -> bool:
    """Dot files, Word's lock files, and what archivers and this package leave behind."""
    return name.startswith((".", "~$", "__MACOSX", "__pycache__", "sciwidgets.db"))


def _links_upward(path: str) -> bool:
    if not os.path.islink(path):
        return False
    target = Path(path).resolve()
    return any(parent.resolve().is_relative_to(target) for parent in Path(path).parents)


def _holds_paper(path: Path) -> bool:
    """Downloads often have no suffix, or a name such as 2401.00010v2."""
    if path.suffix[1:].isalpha():
        return False
    try:
        return sniff_format(path) != "text"
    except PaperError:
        return False


def _missing(name: str) -> str:
    path = Path(name)
    if any(mark in name for mark in "*?["):
        return f"No file matches {name!r} (looked from {os.getcwd()}). Check the pattern."
    siblings = os.listdir(path.parent) if os.path.isdir(path.parent) else []
    close = difflib.get_close_matches(path.name, siblings, n=1)
    advice = f"Did you mean {str(path.with_name(close[0]))!r}?" if close else "Check the path."
    return f"There is no file or folder {name!r} (looked from {os.getcwd()}). {advice}"
