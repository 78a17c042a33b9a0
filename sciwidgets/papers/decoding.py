"""Bytes to text."""

from __future__ import annotations

from sciwidgets.errors import PaperError

# Left to choose among all code pages, the detector turns a lone ± or µ into another alphabet's letter.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252"]


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None:
        raise PaperError("The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(match)
