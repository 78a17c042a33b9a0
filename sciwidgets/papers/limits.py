"""How much input the readers accept. Each limit is far above a 500-page thesis."""

from __future__ import annotations

from sciwidgets.errors import PaperError

MB = 2**20

# PDFs, Word files and archives, which hold images too; an archive counts as unpacked.
FILE_BYTES = 512 * MB
TEXT_BYTES = 32 * MB
# Word spends far more markup on a page than other formats do.
WORD_XML_BYTES = 64 * MB
# All the sources of one paper.
LATEX_BYTES = 16 * MB
# Macros may expand to this many characters, and MACRO_GROWTH more for each character of source.
MACRO_CHARACTERS = MB
MACRO_GROWTH = 20
ARCHIVE_MEMBERS = 10_000
ENTITY_CHARACTERS = 200
# libxml2 holds XML and HTML to this depth.
MARKUP_DEPTH = 256
MARKUP_TAGS = 2_000_000
LATEX_DEPTH = 100
TABLE_COLUMNS = 1_000
# Of all a paper's tables, with spanning cells repeated.
TABLE_CELLS = 2_000_000
TABLE_CHARACTERS = 32 * MB


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise PaperError(f"{what} is larger than the limit of {limit // MB} MB. Split it, or leave it out.")


def check_latex_depth(depth: int) -> None:
    if depth > LATEX_DEPTH:
        raise PaperError(f"The LaTeX is nested deeper than the limit of {LATEX_DEPTH} levels.")


def check_tags(markup: str) -> None:
    if markup.count("<") > MARKUP_TAGS:
        raise PaperError(f"The markup holds more than the limit of {MARKUP_TAGS:,} tags. Split the file.")
