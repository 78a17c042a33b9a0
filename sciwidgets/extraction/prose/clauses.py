"""Where the subject of a clause starts."""

from __future__ import annotations

import re

from sciwidgets.extraction.names import (
    is_designation,
)
from sciwidgets.extraction.phrases import (
    HAVING,
    without_asides,
)

# What opens a clause: a stop, a conjunction, a leading adverb, or a verb of reporting before a name.
_CLAUSE = re.compile(
    r"[;:]|\b(?:that|while|whereas|but|although|because|since|when|where|as|then|whereby)\b(?![‐-]| "
    r"(?:of|an?) )|^(?:Here|Thus|Now|\w+ly) (?=[A-Z])|\b(?:shows?|finds?|found|suggests?"
    r"|indicates?) (?=[A-Z]\w* ?\d)"
)
# How the words before a comma begin when they only set the scene: "At 25 °C,", "Using XRD,", "However,".
_INTRODUCTION = re.compile(
    r"\s*(?:(?:and|with|at|in|for|from|by|on|after|under|as|among|using|based|compared|due|owing"
    r"|unlike|like|despite|besides|to|within|during|although|while|when|if|since)\b|\w+(?:ly|ing"
    r"|ed)\b|\w+\s*$)",
    re.I,
)
_NEW_SUBJECT = re.compile(r", and (?:the|this|these|an?) ")


def subject_start(text: str, window: int, end: int) -> int:
    """Where the clause that ends at `end` starts, after any introduction such as "At 25 °C,"."""
    before = without_asides(text[window:end])
    start = max((clause.end() for clause in _CLAUSE.finditer(before)), default=0)
    # "A has a radius of 1 kpc and B has…" has two subjects; "A is faint and has…" has one.
    for joint in re.finditer(r",? and (?=\s*\S)|, (?=\s*\S)", before):
        piece = before[start : joint.start()]
        if joint.start() < start:
            continue
        has_verb = (HAVING | {"is", "are", "was", "were"}).intersection(
            piece.split()
        ) and "which" not in piece
        is_new = _NEW_SUBJECT.match(before, joint.start()) and len(piece.split()) > 5
        if (
            is_new
            or (has_verb and before[joint.end() :].split()[-1] != "and")
            or (
                "," in joint[0]
                and _INTRODUCTION.match(piece)
                and not _starts_list(piece, before[joint.end() :])
            )
        ):
            start = joint.end()
    return window + start + len(before[start:]) - len(before[start:].lstrip())


def _starts_list(piece: str, rest: str) -> bool:
    """ "DF2, DF4 and DF44 have…" and "DF44, a faint galaxy, has…" start with a name, not an introduction."""
    word = piece.strip()
    return " " not in word and (
        is_designation(word) or bool(re.match(r"(?:an?|which) ", rest) and rest.rstrip().endswith(","))
    )
