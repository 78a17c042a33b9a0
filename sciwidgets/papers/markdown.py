"""The inline markup of Markdown and plain text, as marked text."""

from __future__ import annotations

import html
import re

from sciwidgets.papers.inline import BREAK, IMAGE, lowered, note_mark, raised

# As in Pandoc, "$5 and $10" is money: a closing dollar follows no space and precedes no digit.
MATH = re.compile(
    r"\$\$([^$]+)\$\$|(?<!\\)\$([^\s$][^$]*(?<![\s\\]))\$(?!\d)|(?<!\\)\$((?=[^$]*[\\^_])[^$]+)\$"
    r"|\\\(((?:[^\\]|\\[^()])+)\\\)"
)
_SCRIPT_TAG = re.compile(r"<(su[bp])>((?:[^<]|<(?!/?su[bp]>))*)</\1>", re.I)
_BREAK_TAG = re.compile(r"<br ?/?>", re.I)
_STYLE_TAG = re.compile(r"</?(?:[biu]|em|strong|span|a|small|div|p|center)(?: +[\w-]+=[^<>]*)?>", re.I)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->")
_ENTITY = re.compile(r"&#?\w{1,30};")
_LINK = re.compile(r"(!?)\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\((?:[a-z]+:|[#./]|[\w/-]+\.[a-z]{2})[^()\[\]]*\)")
_NOTE = re.compile(r"\[\^(\w+)\]")
_STARRED = re.compile(r"(?<![\w*\\^)])(\*{1,3})(?=[^\s*])([^*]+)(?<![\s\\_])\1(?![*\d])")
_UNDERSCORED = re.compile(r"(?<![\w}\\])(_{1,3})(?=[^\s_{])([^_]+)(?<!\s)\1(?!\w)")
_PANDOC_RAISED = re.compile(r"\^([-−+]?[\w.,]{1,8}[+-]?)\^(?![\w{])")
_PANDOC_LOWERED = re.compile(r"(?<=[A-Za-z)])~([\w.]{1,8})~")
_ESCAPE = re.compile(r"\\([*_|$#%&<>~\[\].+-])")


def marked(text: str) -> str:
    if "$" in text or "\\" in text:
        text = MATH.sub(_math, text)
    if "<" in text:
        text = _STYLE_TAG.sub("", _BREAK_TAG.sub(BREAK, _COMMENT.sub("", text)))
        text = _SCRIPT_TAG.sub(
            lambda tag: (raised if tag[1].lower() == "sup" else lowered)(_entities(tag[2])), text
        )
    if "[" in text:
        text = _LINK.sub(lambda link: IMAGE if link[1] else link[2], text)
        text = _NOTE.sub(lambda note: note_mark(note[1]), text)
    if "*" in text:
        text = _STARRED.sub(r"\2", _STARRED.sub(r"\2", text))
    if "_" in text:
        text = _UNDERSCORED.sub(r"\2", text)
    if "^" in text:
        text = _PANDOC_RAISED.sub(lambda script: raised(script[1]), text)
    if "~" in text:
        text = _PANDOC_LOWERED.sub(lambda script: lowered(script[1]), text)
    if "\\" in text:
        text = _ESCAPE.sub(r"\1", text)
    return _entities(text) if "&" in text else text


def _entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _math(match: re.Match[str]) -> str:
    from sciwidgets.papers.latex import marked_math

    return marked_math(match[match.lastindex or 0])
