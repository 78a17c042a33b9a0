"""The page of a PDF that shows a value. PDFium runs in a process of its own, as a bad file can crash it."""

from __future__ import annotations

import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

from sciwidgets.errors import PaperError
from sciwidgets.papers.model import Paper
from sciwidgets.records import Claim
from sciwidgets.review.evidence import stands

_SECONDS = 20
_AROUND = 300


def has_page(paper: Paper | None, claim: Claim) -> bool:
    return paper is not None and paper.format == "pdf" and bool(claim.place.page) and stands(paper, claim)


def page_image(pdf: bytes | None, paper: Paper, claim: Claim) -> dict[str, Any]:
    """See `page_worker.draw`."""
    if pdf is None:
        raise PaperError("The PDF has moved or changed since it was read, so its page cannot be shown.")
    text, start, end = paper.text, claim.place.start, claim.place.end
    around = text[max(0, start - _AROUND) : start], text[start:end], text[end : end + _AROUND]
    try:
        drawn = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("page_worker.py")],
            input=pickle.dumps((pdf, claim.place.page, *around)),
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError, OSError:
        raise PaperError(f"Page {claim.place.page} of the PDF could not be drawn.") from None
    page: dict[str, Any] = pickle.loads(drawn.stdout)
    return page
