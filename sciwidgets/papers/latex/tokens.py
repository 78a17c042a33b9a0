"""LaTeX source as tokens, and the ways that commands take arguments from them.

A token is a command, `\\begin{name}`, `\\end{name}`, `#1`, one special character, or a run of text.
"""

from __future__ import annotations

import re

from sciwidgets.errors import PaperError
from sciwidgets.papers.inline import without_controls

Tokens = list[str]

_NEXT_LINE = r"(?:\n[ \t]*+(?!\n))?"
_TOKEN = re.compile(
    r"(?:[^\\{}$&^_~\[\]#%\n]{1,500}|\n(?![ \t]*\n)){1,20}"
    r"|[{}&^_~\[\]]|\$"
    r"|\\begin\s*\{(?:verbatim|Verbatim|comment|lstlisting|minted|filecontents)\*?\}"
    r"(?s:.*?)(?:\\end\s*\{(?:verbatim|Verbatim|comment|lstlisting|minted|filecontents)\*?\}|\Z)"
    r"|\\(?:begin|end)\s*\{[\w*]+\}"
    r"|\\verb\*?(?:\|[^|\n]*\||\+[^+\n]*\+|![^!\n]*!|\"[^\"\n]*\"|=[^=\n]*=|/[^/\n]*/)"
    r"|\\(?:url|href)\{[^{}\\\s#]*+(?:#[A-Za-z][^{}\\\s]*+)?\}"
    rf"|\\@?[A-Za-z][A-Za-z@]*[ \t]*{_NEXT_LINE}|\\(?s:.)"
    rf"|%.*{_NEXT_LINE}|#+\d?|\n\s*"
)
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n")
_SPECIAL = frozenset("\\{}$&^_~[]#")
_OPTION_TOKENS = 300


def tokenize(source: str) -> Tokens:
    """Comments and verbatim blocks are dropped, and a blank line is `\\par`."""
    source = without_controls(source).replace("\r\n", "\n").replace("\r", "\n")
    tokens: Tokens = []
    for token in _TOKEN.findall(source):
        first = token[0]
        if first == "\\":
            if token[-1] == "}" or token.startswith(("\\verb", "\\begin")):
                tokens += _compound(token)
            else:
                tokens.append(token.rstrip() if len(token) > 2 or not token[1].isspace() else "\\ ")
        elif first == "\n" and _PARAGRAPH_END.match(token):
            tokens.append("\\par")
        elif first != "%":
            tokens.append(token)
    return tokens


def _compound(token: str) -> Tokens:
    if token.startswith(("\\begin", "\\end")) and "{" in token:
        return (
            ["".join(token.split())] if token.count("{") == token.count("\\") == 1 == token.count("}") else []
        )
    if token.startswith("\\url{"):
        return ["{", " " + token[5:-1], "}"]
    if token.startswith("\\href{"):
        return []
    verbatim = re.fullmatch(r"\\verb\*?([^A-Za-z*\s])(.*)\1", token)
    return ["{", " " + verbatim[2], "}"] if verbatim else [token.rstrip()]


def is_text(token: str) -> bool:
    return token[0] not in _SPECIAL


def source_of(tokens: Tokens) -> str:
    """Tokens as text again, for names and options."""
    return "".join(
        f"{token} " if token[0] == "\\" and token[-1].isalpha() else token for token in tokens
    ).strip()


class Stream:
    """Tokens still to be read. `stack` holds them last first, so that taking and putting back are cheap."""

    def __init__(self, tokens: Tokens) -> None:
        self.stack = tokens[::-1]

    def push(self, tokens: Tokens) -> None:
        self.stack += tokens[::-1]

    def peek(self) -> str:
        """The next token that is not white space; "" at the end."""
        for token in reversed(self.stack):
            if not token.isspace():
                return token
        return ""

    def token(self) -> str:
        """One command or character, as TeX counts tokens."""
        stack = self.stack
        while stack:
            token = stack.pop()
            if not is_text(token):
                return token
            if token := token.lstrip():
                if len(token) > 1:
                    stack.append(token[1:])
                return token[0]
        return ""

    def argument(self) -> Tokens:
        if self.peek() in ("}", ""):
            return []
        token = self.token()
        return self.until("}", "{") if token == "{" else [token]

    def name(self) -> str:
        return source_of(self.argument())

    def optional(self) -> Tokens | None:
        if self.peek() != "[":
            return None
        depth = 0
        for count, token in enumerate(self.stack[: -_OPTION_TOKENS - 1 : -1], 1):
            depth += (token == "{") - (token == "}")
            if token == "]" and not depth:
                taken = self.stack[: -count - 1 : -1]
                del self.stack[-count:]
                return taken[taken.index("[") + 1 : -1]
            if depth < 0 or token == "\\par":
                break
        return None

    def take(self, pattern: re.Pattern[str]) -> str:
        """What a pattern matches at the start of the next token, if that is text."""
        if not (self.stack and is_text(self.stack[-1]) and (match := pattern.match(self.stack[-1]))):
            return ""
        if rest := self.stack.pop()[match.end() :]:
            self.stack.append(rest)
        return match[0]

    def star(self) -> bool:
        return bool(self.stack) and self.stack[-1][0] == "*" and self.token() == "*"

    def skip(self, signature: str) -> None:
        """Drop arguments: `*` a star, `[` an optional one, `{` a required one."""
        for kind in signature:
            if kind == "{":
                self.argument()
            elif kind == "[":
                self.optional()
            else:
                self.star()

    def until(self, closing: str, opening: str = "") -> Tokens:
        """Everything up to the token that closes what was just opened."""
        stack, depth = self.stack, 1
        for index in range(len(stack) - 1, -1, -1):
            token = stack[index]
            if token == opening:
                depth += 1
            elif token == closing and not (depth := depth - 1):
                taken = stack[:index:-1]
                del stack[index:]
                return taken
        near = " ".join(source_of(stack[:-20:-1]).split())[:50]
        raise PaperError(f"The LaTeX is damaged or cut off: {closing} is missing after {near!r}.")

    def environment(self, begin: str) -> Tokens:
        return self.until("\\end" + begin.removeprefix("\\begin"), begin)
