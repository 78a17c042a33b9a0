"""The line and body of a magic, split into words and a prompt."""

from __future__ import annotations

import re

from IPython.core.error import UsageError

from sciwidgets.options import FLAGS, Flag

NOTEBOOK_FLAGS = (
    *FLAGS,
    Flag("--cluster", "CLIENT", "code", "a dask.distributed.Client to read the papers on"),
    Flag("--wait", "", "switch", "hold the cell until the run ends"),
)

_OPTION_LINE = re.compile(r"\s*(?P<name>--[a-z][\w-]*)")
# Text copied from a web page or a word processor has curly quotes.
_CURLY_QUOTED = re.compile(r"(?<![^\s=])“([^“”]*)”(?!\S)")
_CONTINUATION = re.compile(r"(?:^|\s)\\\s*$")
_QUOTED = r""""[^"]*"|'[^']*'"""
# An {expression} keeps its spaces and quotes. A backslash belongs to a Windows path or to LaTeX.
_BRACED = rf"""\{{(?:{_QUOTED}|[^{{}}"']|\{{(?:{_QUOTED}|[^{{}}"'])*+\}})*+\}}"""
_PIECE = re.compile(rf"(?P<space>\s+)|(?P<comment>(?<!\S)#(?!\S).*)|(?P<quoted>{_QUOTED})|{_BRACED}|.")


def split_cell(line: str, cell: str | None) -> tuple[list[str], str]:
    """The words of the options and the prompt. Options may go on in the first lines of the cell."""
    words, body = _words(line), (cell or "").splitlines()
    while body and (_OPTION_LINE.match(body[0]) or not body[0].strip()):
        words += _words(body.pop(0))
    names = {flag.name for flag in NOTEBOOK_FLAGS}
    for later in body:
        if (option := _OPTION_LINE.match(later)) and option["name"] in names:
            raise UsageError(
                f"{option['name']} would be read as part of the prompt. Move it above the prompt."
            )
    return words, "\n".join(body).strip()


def _words(line: str) -> list[str]:
    words: list[list[str]] = [[]]
    for piece in _PIECE.finditer(_CURLY_QUOTED.sub(r'"\1"', _CONTINUATION.sub("", line))):
        if piece[0] in ("'", '"'):
            raise UsageError(
                'A quotation mark is not closed. Put "double quotes" around a value with an apostrophe.'
            )
        if piece["space"] or piece["comment"]:
            words.append([])
        else:
            words[-1].append(piece[0][1:-1] if piece["quoted"] else piece[0])
    return ["".join(word) for word in words if word]
