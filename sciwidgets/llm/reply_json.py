"""Finding the JSON in what a model wrote."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from sciwidgets.errors import ReplyError, TooLongError

# JSON's escapes \b, \f, \n, \r and \t are also how many LaTeX commands begin. No model means a backspace,
# form feed or lone return before a word, but it may mean a newline or tab, so those commands are listed.
_COMMAND = r"""
    [bfr][a-z]{2} | r\{ | (?:bf|bm|rm)(?![a-z])
  | (?: nu | nabla | ne(?!\.g) | neq | neg | nearrow | ni | notin | nodata | nonumber | noindent | newline
      | natural | nless | ngtr | nleq | ngeq | nsim | nmid | nicefrac | normalsize | num(?:range)?(?=\{)
      | not(?=[\\=]) | to(?![ ][a-z]{2}) | top(?![ ][a-z]) | tau | theta | times | tilde | tanh? | tfrac | tt
      | tiny | teff | therefore | thinspace | thick(?:sim|approx) | triangle[a-z]* | tnote | tag(?=\{)
      | text(?=\s?\{) | text(?!s\b|ur|ile|book|ual|r[aei])[a-z]+ | textreg[a-z]+
      | table(?:note|foot)[a-z]*
    )(?![a-zA-Z])
"""
_BACKSLASH = re.compile(rf'(\\(?!{_COMMAND})(?:["\\/bfnrt]|u[0-9a-fA-F]{{4}}))|\\', re.VERBOSE)
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_TOKEN = re.compile(rf"{_STRING}|[\[\]{{}}]", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])", re.DOTALL)
# An object or a list of objects, but not the "[12]" or "^{2}" of the prose around it.
_OPENING = re.compile(r"""(?:\[\s*+)?\{\s*+["']|\[\s*+\{|\[\s*+\]|(?<![\w^}])\{\s*+\}""")
_THINKING_ENDS = re.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]", re.IGNORECASE)
_THINKING_STARTS = re.compile(r"<(?:think|thinking|thought|reasoning)>|\[THINK\]", re.IGNORECASE)
_FENCE_BEFORE = re.compile(r"```\w*\s*$")


class PrintedFloat(float):
    """A number whose `str` is as the model wrote it: the paper says 3.20 or 1e8, not 3.2 or 100000000.0."""

    text: str

    def __repr__(self) -> str:
        return self.text


def _read_float(text: str) -> float:
    if repr(value := float(text)) == text:
        return value
    printed = PrintedFloat(text)
    printed.text = text
    return printed


_DECODER = json.JSONDecoder(parse_float=_read_float, parse_constant=lambda name: None, strict=False)


def parse_reply(content: str) -> Any:
    """The object or list in a reply. Raises TooLongError if it breaks off, ReplyError if there is none."""
    text = _BACKSLASH.sub(lambda match: match[1] or r"\\", content).strip().lstrip("\ufeff")
    if (whole := _decode(text)) is not None:
        return whole
    text = _THINKING_ENDS.split(text)[-1]
    if _THINKING_STARTS.search(text):
        raise TooLongError("The reply ends while the model is still thinking.")
    spans = list(_spans(text))
    fenced = [span for span in spans if _FENCE_BEFORE.search(text[max(0, span[0] - 20) : span[0]])]
    pieces = sorted(dict.fromkeys(text[start:end] for start, end in fenced or spans), key=len)
    # A sound scrap beside a malformed answer is not the answer.
    if not pieces or (longest := _decode(pieces[-1])) is None:
        problem = "malformed JSON" if pieces else "no JSON"
        raise ReplyError(f"The reply holds {problem}: {content.strip()[:200]!r}")
    values = [_decode(text[start:end]) for start, end in fenced or spans]
    answers = [value for value in values if not _is_empty(value)]
    if all(answer == answers[0] for answer in answers):
        return answers[0] if answers else longest
    if all(_is_row(answer) for answer in answers):
        return answers
    raise ReplyError("The reply holds several different JSON answers.")


def _decode(text: str) -> Any:
    try:
        try:
            value = _DECODER.decode(text)
        except json.JSONDecodeError:
            value = _DECODER.decode(_TRAILING_COMMA.sub(r"\1", text))
    except ValueError, RecursionError:
        return None
    return value if isinstance(value, dict | list) else None


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """The outermost brackets only, so that a part of a broken answer never passes for the whole."""
    end = 0
    while opening := _OPENING.search(text, end):
        depth = 0
        for token in _TOKEN.finditer(text, opening.start()):
            depth += (token[0] in "[{") - (token[0] in "]}")
            if depth == 0:
                end = token.end()
                break
        else:
            raise TooLongError("The reply breaks off in the middle of its JSON.")
        yield opening.start(), end


def _is_empty(value: Any) -> bool:
    return not value or (isinstance(value, dict) and all(part == [] for part in value.values()))


def _is_row(value: Any) -> bool:
    return isinstance(value, dict) and not any(isinstance(part, dict | list) for part in value.values())
