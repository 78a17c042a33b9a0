"""Choosing the branch of a conditional that TeX would typeset."""

from __future__ import annotations

import re
from collections.abc import Callable

from sciwidgets.papers.latex.macros import NO_VALUE, Macro
from sciwidgets.papers.latex.tokens import Stream, Tokens, source_of

TRUE, FALSE = Macro(["\\iftrue"], alias=True), Macro(["\\iffalse"], alias=True)
# Scripts are read alike in text and in formulas, so either branch of \ifmmode will do.
_CONSTANT = {"\\iftrue": True, "\\iffalse": False, "\\ifmmode": True, "\\ifpdf": True, "\\ifhmode": True}
_TAKES_BRANCHES = {
    "\\ifthenelse": 1, "\\iftoggle": 1, "\\ifbool": 1, "\\ifstrempty": 1, "\\ifblank": 1, "\\ifdef": 1,
    "\\ifstrequal": 2, "\\IfStrEq": 2, "\\IfEq": 2, "\\IfNoValueTF": 1, "\\IfValueTF": 1, "\\IfBooleanTF": 1,
}  # fmt: skip
_COMPARISON = re.compile(r"\s*(-?\d{1,9})\s*([<=>])\s*(-?\d{1,9})\s?")
_OPERAND_TOKENS = 4


class Conditionals:
    def __init__(
        self, macros: dict[str, Macro], expand: Callable[[Tokens], Tokens], unsure: Callable[[str], None]
    ) -> None:
        self._macros = macros
        self._expand = expand
        self._unsure = unsure

    def choose(self, token: str, stream: Stream) -> bool:
        """Leave the chosen branch in the stream. False if the token is no conditional."""
        if token in _TAKES_BRANCHES:
            operands = [stream.argument() for _ in range(_TAKES_BRANCHES[token])]
            yes, no = stream.argument(), stream.argument()
            stream.push(yes if self._decided(token, self._test(token, operands)) else no)
        elif token == "\\else":
            self._skip(stream, ("\\fi",))
        elif self._opens(token):
            if not self._decided(token, self._primitive(token, stream)):
                self._skip(stream, ("\\else", "\\fi"))
        else:
            return token == "\\fi"
        return True

    def _opens(self, token: str) -> bool:
        if token in self._macros:
            return self._macros[token] in (TRUE, FALSE)
        return token.startswith("\\if") and token != "\\iff" and token not in _TAKES_BRANCHES

    def _decided(self, token: str, outcome: bool | None) -> bool:
        if outcome is None:
            self._unsure(token)
        return outcome is not False

    def _primitive(self, token: str, stream: Stream) -> bool | None:
        if token == "\\ifdefined":
            return stream.token() in self._macros
        if token == "\\ifx":
            first, second = stream.token(), stream.token()
            undefined = {"\\undefined", "\\@undefined"} & {first, second}
            meanings = [self._meaning(name, bool(undefined)) for name in (first, second)]
            return meanings[0] == meanings[1]
        if token == "\\ifnum":
            operands = [stream.stack.pop() for _ in range(min(_OPERAND_TOKENS, len(stream.stack)))]
            for count in range(1, len(operands) + 1):
                if operands[count - 1] in ("{", "}", "\\fi", "\\else"):
                    break
                text = "".join(self._expand(operands[:count]))
                if comparison := _COMPARISON.match(text):
                    stream.push([*filter(None, [text[comparison.end() :]]), *operands[count:]])
                    return _holds(comparison)
            stream.push(operands)
        return _CONSTANT.get(token)

    def _meaning(self, name: str, undefined_alike: bool) -> Tokens | str:
        if macro := self._macros.get(name):
            return macro.body
        if name in ("\\empty", "\\@empty"):
            return []
        return "" if undefined_alike else name

    def _test(self, token: str, operands: list[Tokens]) -> bool | None:
        if token == "\\ifdef":
            return source_of(operands[0]) in self._macros
        texts = [source_of(self._expand(operand)) for operand in operands]
        text = texts[0]
        match token:
            case "\\iftoggle" | "\\ifbool":
                return self._macros.get(f"\\if{text}") == TRUE
            case "\\ifstrempty" | "\\ifblank":
                return not text
            case "\\IfNoValueTF" | "\\IfValueTF":
                return (text == NO_VALUE) == (token == "\\IfNoValueTF")
            case "\\IfBooleanTF":
                return text == "\\BooleanTrue"
            case "\\ifthenelse":
                return self._ifthen(text)
        return text == texts[1]

    def _ifthen(self, test: str) -> bool | None:
        if equal := re.fullmatch(r"\\equal \{([^{}]*)\}\s*\{([^{}]*)\}", test):
            return equal[1] == equal[2]
        if flag := re.fullmatch(r"\\boolean \{(\w+)\}", test):
            return self._macros.get(f"\\if{flag[1]}") == TRUE
        if empty := re.fullmatch(r"\\isempty \{(.*)\}", test):
            return not empty[1]
        return _holds(comparison) if (comparison := _COMPARISON.fullmatch(test)) else None

    def _skip(self, stream: Stream, ends: tuple[str, ...]) -> None:
        depth = 0
        while stream.stack:
            token = stream.stack.pop()
            if not depth and token in ends:
                return
            if token == "\\newif":
                stream.token()
            depth += self._opens(token) - (token == "\\fi")
        self._unsure("\\if without \\fi")


def _holds(comparison: re.Match[str]) -> bool:
    left, right = int(comparison[1]), int(comparison[3])
    return {"<": left < right, "=": left == right, ">": left > right}[comparison[2]]
