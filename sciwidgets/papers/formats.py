"""Telling a file's format, and handing the file to that format's reader."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sciwidgets.errors import PaperError
from sciwidgets.papers import limits
from sciwidgets.papers.archives import ZIP, is_tar, open_zip, read_file, read_start
from sciwidgets.papers.decoding import decode
from sciwidgets.papers.model import Paper
from sciwidgets.papers.text import read_text

SUFFIXES = {
    ".pdf": "pdf",
    ".xml": "jats",
    ".nxml": "jats",
    ".jats": "jats",
    ".tex": "latex",
    ".ltx": "latex",
    ".gz": "latex",
    ".tgz": "latex",
    ".tar": "latex",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".docx": "docx",
    ".md": "text",
    ".markdown": "text",
    ".txt": "text",
}

_HEAD_BYTES = 8192
_UNREAD_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Word file (.doc) or a Word file with a password. Save it as .docx with none",
    b"{\\rtf": "RTF. Save it as .docx",
    b"%!PS": "PostScript. Convert it to PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
_FIRST_TAG = re.compile(
    r"\s*(?:(?:<\?[^>]*>|<!--.*?-->)\s*)*+<(?:!doctype\s+)?(?:[\w-]+:)?([\w-]+)[\s>/\[]", re.I | re.S
)
_LATEX = re.compile(r"(?:^|\r)[ \t]*\\(?:document(?:class|style)\b|begin\s*\{document\})", re.M)
_CONTROLS = bytes((*range(0x09), *range(0x0E, 0x1B)))


def read_paper(path: str | os.PathLike[str]) -> Paper:
    """Read a PDF, JATS, LaTeX, HTML, Word or text file. `PaperError` gives the cause if it cannot be read."""
    path = _located(path)
    with _opening():
        format = sniff_format(path)
        if format == "latex":
            from sciwidgets.papers.latex import read_latex

            return read_latex(path)
        if format == "docx":
            from sciwidgets.papers.docx import read_docx

            return read_docx(path)
        data = read_file(path, limits.FILE_BYTES if format == "pdf" else limits.TEXT_BYTES)
    if format == "pdf":
        from sciwidgets.papers.pdf import read_pdf

        return read_pdf(data)
    if format == "jats":
        from sciwidgets.papers.jats import read_jats

        return read_jats(decode(data))
    if format == "html":
        from sciwidgets.papers.html import read_html

        return read_html(decode(data), named_pdf=path.suffix.lower() == ".pdf")
    paper = read_text(decode(data))
    if not paper.text:
        raise PaperError("The file is empty.")
    return paper


def sniff_format(path: str | os.PathLike[str]) -> str:
    """A file's format: by its first bytes, and by its name only where those leave it open."""
    path = _located(path)
    with _opening():
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            return "latex"
        if not stat.S_ISREG(mode):
            raise PaperError("This is a device or a pipe, not a file.")
        head = read_start(path, _HEAD_BYTES)
        if head.startswith(ZIP):
            return _zip_format(path)
    if not head:
        raise PaperError("The file is empty.")
    named = SUFFIXES.get(os.path.splitext(path.name.lower().removesuffix(".gz"))[1])
    if head.lstrip().startswith(b"%PDF-") or (named == "pdf" and b"%PDF-" in head[:1024]):
        return "pdf"
    if is_tar(head):
        return "latex"
    for signature, description in _UNREAD_FORMATS.items():
        if head.startswith(signature):
            raise PaperError(f"The file is {description}.")
    format = _text_format(head, named)
    if format == "text" and not named and path.suffix.lower() == ".gz":
        if b"\\" not in head:
            raise PaperError("The compressed file holds no LaTeX paper.")
        return "latex"
    return format


def paper_files(path: str | os.PathLike[str]) -> list[Path]:
    """Every file that reading `path` depends on: itself, and what a LaTeX paper includes."""
    path = _located(path)
    try:
        if sniff_format(path) != "latex":
            return [path]
        from sciwidgets.papers.latex import latex_files

        with _opening():
            return latex_files(path)
    except PaperError:
        return [path]


def is_latex_root(path: str | os.PathLike[str]) -> bool:
    """Whether a .tex file is a whole paper, and not a part that another file includes."""
    from sciwidgets.papers.latex import is_root_file

    try:
        return is_root_file(_located(path))
    except OSError, PaperError:
        return False


def _located(path: str | os.PathLike[str]) -> Path:
    return (path if isinstance(path, Path) else Path(path)).expanduser()


def _zip_format(path: Path) -> str:
    with open_zip(path) as archive:
        names = archive.namelist()
    if any(name.startswith("word/") for name in names):
        return "docx"
    if any(name.endswith(".tex") for name in names):
        return "latex"
    raise PaperError("The file is a zip archive that holds neither a Word document nor a LaTeX paper.")


def _text_format(head: bytes, named: str | None) -> str:
    # Markup is ASCII, so without its zero bytes UTF-16 shows it too.
    wide = head.startswith((b"\xff\xfe", b"\xfe\xff"))
    narrow = head.replace(b"\0", b"") if wide else head
    start = narrow.decode("latin-1").lstrip("ï»¿ÿþ")
    controls = len(narrow) - len(narrow.translate(None, _CONTROLS))
    if not start or controls > len(start) * (0.08 if wide else 0.02) + 1:
        raise PaperError("The file holds binary data in no known format. Get it again, or save it as UTF-8.")
    tag = match[1].lower() if (match := _FIRST_TAG.match(start)) else None
    if tag in ("html", "head", "body") or (tag and named == "html" and "<front" not in start):
        return "html"
    if tag and (named == "jats" or start.lstrip().startswith("<?xml") or "<front" in start):
        return "jats"
    if named == "latex" or ("\\" in start and _LATEX.search(start) and "```" not in start):
        return "latex"
    if tag and named == "pdf":
        return "html"
    if named in ("pdf", "docx", "jats") and len(head) < 1500:
        begins = " ".join(start.split())[:120]
        raise PaperError(f"The file holds a short message instead of a paper: {begins!r}. Get it again.")
    return "html" if named == "html" and "</" in start else "text"


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PaperError(f"The file cannot be opened: {error}.") from error
