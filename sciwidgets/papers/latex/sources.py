"""The files of a LaTeX paper, in a folder or an archive. Nothing outside them can be read."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from sciwidgets.errors import PaperError
from sciwidgets.papers import limits
from sciwidgets.papers.archives import archive_files, is_archive, read_file
from sciwidgets.papers.decoding import decode

_TEX_SUFFIXES = (".tex", ".ltx")
_COMMENT = re.compile(r"(?<!\\)%.*")
_DOCUMENT = re.compile(r"\\(?:begin|end)\s*\{document\}|\\bye\b")
_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[[^\[\]]*\]\s*)?\{\s*([\w-]*)")
_FRONT_MATTER = re.compile(r"\\begin\s*\{abstract\}|\\abstract\b")


class Sources:
    """`main` is the name of the file to start from. Other names are relative to its folder."""

    def __init__(
        self, main: str = "", folder: Path | None = None, files: Mapping[str, bytes] | None = None
    ) -> None:
        self.main = main
        self.folder = folder
        self.opened: list[Path] = []
        self._files = files or {}
        self._size = 0

    def read(self, name: str) -> str | None:
        """A file's text; None if the paper has no such file."""
        name = posixpath.normpath(posixpath.join(posixpath.dirname(self.main), name))
        data = self._files.get(name)
        if self.folder and (path := _within(self.folder, name)):
            data = data or read_file(path, limits.LATEX_BYTES)
            self.opened.append(self.folder / name)
        if data is None:
            return None
        self._size += len(data)
        limits.check_size("The LaTeX source", self._size, limits.LATEX_BYTES)
        return decode(data)


def open_sources(path: Path, note: Callable[[str], None]) -> Sources:
    if path.is_dir():
        names = sorted(file.name for file in path.iterdir() if file.suffix.lower() in _TEX_SUFFIXES)
        texts = {name: text for name in names if (text := Sources(folder=path).read(name)) is not None}
        return Sources(_main_file(texts, "folder", note), path)
    if is_archive(path):
        files = archive_files(path)
        texts = {name: decode(data) for name, data in files.items() if name.lower().endswith(_TEX_SUFFIXES)}
        return Sources(_main_file(texts, "archive", note), files=files)
    # A link that the user names is followed; its includes lie beside the file that it points to.
    path = path.resolve() if path.is_symlink() else path
    return Sources(path.name, path.parent)


def is_root_file(path: Path) -> bool:
    return path.is_file() and _is_root(decode(read_file(path, limits.LATEX_BYTES)))


def _is_root(source: str) -> bool:
    source = _COMMENT.sub("", source)
    named = _CLASS.search(source)
    return bool(_DOCUMENT.search(source)) and not (named and named[1] in ("standalone", "subfiles"))


def _main_file(texts: dict[str, str], container: str, note: Callable[[str], None]) -> str:
    roots = [name for name, text in texts.items() if _is_root(text)]
    roots = roots or [name for name, text in texts.items() if _CLASS.search(text)]
    if not roots:
        raise PaperError(f"The {container} holds no LaTeX paper: no .tex file in it has \\begin{{document}}.")

    def rank(name: str) -> tuple[bool, bool, bool, int]:
        aside = re.search(
            r"supp|(?<![a-z])(?:si|old|diff)(?![a-z])|template|sample|guide|response|cover", name.lower()
        )
        usual = posixpath.basename(name) in ("ms.tex", "main.tex")
        return not aside, usual, bool(_FRONT_MATTER.search(texts[name])), len(texts[name])

    main = max(roots, key=rank)
    if others := [name for name in roots if name != main]:
        note(f"The {container} holds several documents. {main} was read, and not {', '.join(others[:10])}.")
    return main


def _within(folder: Path, name: str) -> Path | None:
    try:
        path = (folder / name).resolve()
        return path if path.is_relative_to(folder.resolve()) and path.is_file() else None
    except OSError, RuntimeError:  # A name that is too long, or a loop of links.
        return None
