"""The text of a line, with its scripts, and of lines that wrap."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from sciwidgets.papers.pdf.geometry import Line, Run
from sciwidgets.papers.scripts import citation, subscript, superscript

_REFERENCE_NUMBERS = re.compile(r"[\[(]?[1-9]\d{0,2}[a-z]?(?:[\])]?[,–−-][\[(]?[1-9]\d{0,2}[a-z]?)*[\])]?")
# What a power cannot follow: punctuation, or a word too long for a unit's symbol.
_NO_BASE = re.compile(
    r"(?:[.,;:”’]|(?<![^\W\d])(?!arc|pix|inch|mile|met(?:er|re)|micron|sinh|cosh|tanh)[^\W\d]{4,})$"
)
_DEGREE = re.compile(r"(?:(?<=\d)|(?<=\d )|(?<=\())(?:\^\{[o0O]\}|\^o |[º◦] ?)(?=[CF]\b)")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
# Words that usually keep their hyphen, as the first or the last part of a compound.
_PREFIX = re.compile(r"non|self|well|high|low|half|cross|alpha|beta|gamma|cis|two|three|four|five|long|short")
_SUFFIX = re.compile(r"based|like|type|free|dependent|induced|related|specific|rich|derived|doped|fold")


def line_text(line: Line) -> str:
    runs, size = line.runs, line.size
    text, edge = "", runs[0].x0
    raised: list[Run] = []
    lowered: list[Run] = []
    level: list[Run] | None
    for run in runs:
        if run.text in ("−", "–", "_") and text[-1:] == "+" and edge - run.x0 > 0.6 * (run.x1 - run.x0):
            # Some typesetters build ± from a plus and a lowered minus.
            text = text[:-1] + "±"
            continue
        drop = run.y - line.y
        small = run.size < 0.93 * size
        gap = run.x0 - edge
        apart = gap > 0.14 * size or (run.spaced and gap > 0.02 * size)
        if not small and len(run.text) > 6:
            level = None
        elif drop < (-0.17 if small else -0.28) * size:
            level = raised
        elif drop > (0.07 if small else 0.2) * size:
            level = lowered
        else:
            level = None
        if (raised or lowered) and (level is None or gap > 0.5 * size):
            text += _scripts(text, raised, lowered, "" if apart else run.text)
            raised.clear()
            lowered.clear()
        if level is None:
            text += " " + run.text if apart and text else run.text
        else:
            # A script belongs to what precedes it, even after a little space, unless it opens a word.
            if text and not (raised or lowered) and gap > 0.2 * size and not text[-1].isdigit():
                text += " "
            level.append(run)
        if run.x1 > edge:
            edge = run.x1
    if raised or lowered:
        text += _scripts(text, raised, lowered, "")
    return _DEGREE.sub("°", text.replace("  ", " ").strip()) if len(runs) > 1 or "º" in text else text


def _scripts(before: str, raised: list[Run], lowered: list[Run], after: str) -> str:
    up, down = _joined(raised), _joined(lowered)
    if up and down and up[0] in "+−-–" and down[0] in "+−-–":
        return "^{" + superscript(up).strip("^{}") + "}_{" + subscript(down).strip("_{}") + "}"
    below = subscript(down, before)
    if below[:1] == "_" and below[1] != "{" and not up and after[:1].isalnum():
        below = f"_{{{below[1:]}}}"
    if up and not down and not after[:1].isalnum() and _is_citation(up.replace(" ", ""), before):
        return citation(up)
    return below + (up.replace("′′", "″") if not up.strip("′") else superscript(up, after))


def _joined(runs: list[Run]) -> str:
    return "".join(run.text for run in runs)


def _is_citation(mark: str, before: str) -> bool:
    if not before or not _REFERENCE_NUMBERS.fullmatch(mark):
        return False
    if mark[0] == "[":
        return True
    if before.endswith("10"):
        return False
    return bool(re.search(r"\d[,–]\d", mark) or _NO_BASE.search(before[-24:].rstrip()))


class Unwrapper:
    """Joins wrapped lines. The document's own spelling decides whether a final hyphen belongs to the word."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._text = " ".join(line.text for line in lines).lower()

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(word.strip(".,;:()[]") for word in set(self._text.split()))

    def join(self, texts: Iterable[str]) -> str:
        parts: list[str] = []
        for text in texts:
            if parts:
                parts[-1] = self._ending(parts[-1], text)
            parts.append(text)
        return "".join(parts)

    def _ending(self, text: str, following: str) -> str:
        if text[-1:] not in "-–—/" or text[-2:-1] in ("", " "):
            return text + " "
        head, tail = _LAST_WORD.search(text[-30:-1]), _FIRST_WORD.match(following)
        if text[-1] != "-" or not head or not tail:
            return text
        first, second = head[0].lower(), tail[0].lower()
        if first + second in self._words:
            return text[:-1]
        if second in ("and", "or", "to"):
            return text + " "
        compound = (
            f"{first}-{second}" in self._words
            or len(first) < 2
            or _PREFIX.fullmatch(first)
            or _SUFFIX.fullmatch(second)
            or head[0].isupper()
            or tail[0][0].isupper()
        )
        return text if compound else text[:-1]
