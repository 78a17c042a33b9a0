"""Bytes to text."""

from __future__ import annotations

from contextlib import suppress
from math import inf

from sciwidgets.errors import PaperError

# A minus sign, dash, ± or × in UTF-8, read as Windows-1252.
_MISREAD_SIGNS = ("âˆ’", "â€“", "Â±", "Ã—")


def decode(data: bytes) -> str:
    if b"\0" not in data[:200]:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")

    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    # The first that fits wins. Ranked by how the text looks, a lone ± or µ turns into another letter.
    declared = {any_specified_encoding(data, 1024) or "ascii"} - {"ascii", "latin_1"}
    encodings = ["utf_8", "utf_16", "utf_32", *declared, "cp1252"]
    matches = from_bytes(data, steps=1, cp_isolation=encodings, threshold=inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: encodings.index(match.encoding), default=None)
    if match is None or (match.encoding == "cp1252" and any(sign in str(match) for sign in _MISREAD_SIGNS)):
        raise PaperError("The file is not all in one encoding that can be read. Save it as UTF-8.")
    return str(match)
