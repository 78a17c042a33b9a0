"""Which of two forms of one paper is the better one to read."""

from __future__ import annotations

import re

# Marked-up tables and maths are exact; a PDF's must be inferred from positions.
_FORMATS = ("jats", "latex", "html", "docx", "pdf", "text")
_ARXIV_NAME = re.compile(r"(?<![\d.])(\d{2}(?:0[1-9]|1[0-2])\.\d{4,5})(?:v(\d+))?(?!\d)")
_VERSION = re.compile(r"(?<![A-Za-z])v(\d{1,3})(?:\.[A-Za-z.]+)?$")


def form_rank(format_: str, record_id: str) -> tuple[int, int]:
    """Lower is better: the later version, then the more exact format. No version means the latest."""
    version = _VERSION.search(record_id)
    return -int(version[1]) if version else -1000, _FORMATS.index(format_) if format_ in _FORMATS else 0


def arxiv_id(record_id: str) -> str | None:
    """The arXiv id in a name such as 2401.00010v2.pdf."""
    match = _ARXIV_NAME.search(record_id.rpartition("/")[2])
    return match[1] if match else None
