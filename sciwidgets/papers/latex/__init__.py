"""LaTeX: a file, a folder or an archive. Macros are expanded, then the tokens are read."""

from __future__ import annotations

import re
from pathlib import Path

from sciwidgets.errors import PaperError
from sciwidgets.papers.builder import PaperBuilder
from sciwidgets.papers.latex.document import DocumentReader
from sciwidgets.papers.latex.expansion import Expander
from sciwidgets.papers.latex.prose import ProseReader
from sciwidgets.papers.latex.sources import Sources, is_root_file, open_sources
from sciwidgets.papers.latex.tokens import tokenize
from sciwidgets.papers.model import Paper

__all__ = ["is_root_file", "latex_files", "marked_math", "read_latex"]

# arXiv names an e-print after its id, which the source itself never holds.
_EPRINT_NAME = re.compile(r"(?:arXiv-)?(\d\d(?:0[1-9]|1[0-2])\.\d{4,5})(?:v\d+)?(?:\.tar|\.tgz)?(?:\.gz)?")


def read_latex(path: Path) -> Paper:
    builder = PaperBuilder("latex")
    sources = open_sources(path, builder.note)
    DocumentReader(builder).read(Expander(sources, builder.note).expand_main())
    if name := _EPRINT_NAME.fullmatch(path.name):
        builder.ids["arxiv"] = name[1]
    return builder.paper()


def latex_files(path: Path) -> list[Path]:
    sources = open_sources(path, _unheard)
    if sources.folder is None:
        return [path]
    Expander(sources, _unheard).expand_main()
    return sources.opened


def marked_math(source: str) -> str:
    """A formula from another format as marked text; as it was written, if it is not valid LaTeX."""
    source = source.strip()
    try:
        tokens = Expander(Sources(), _unheard, allowance=1000 + 20 * len(source)).expand(tokenize(source))
        return ProseReader().marked(tokens, math=not source.startswith("$")).strip(" ")
    except PaperError:
        return source


def _unheard(note: str) -> None:
    pass
