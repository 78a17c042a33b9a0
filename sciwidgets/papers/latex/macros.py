"""Reading a macro's definition, and a use of it."""

from __future__ import annotations

import re

from msgspec import Struct

from sciwidgets.papers.latex.tokens import Stream, Tokens, is_text, source_of, tokenize

_EQUALS = re.compile(r"\s*=\s?")
_XPARSE_ARGUMENT = re.compile(r"[mos]|O\{([^{}]*)\}|[^\s+!]")
NO_VALUE = "-NoValue-"


class Parameter(Struct, frozen=True):
    # What an optional argument is when left out.
    default: Tokens | None = None
    # What ends the argument, as in \def\range#1-#2;{...}.
    delimiter: Tokens = []
    star: bool = False


class Macro(Struct, frozen=True):
    body: Tokens
    parameters: list[Parameter] = []
    prefix: Tokens = []
    # A \let copy of a built-in command, which later definitions of that command do not change.
    alias: bool = False

    def use(self, stream: Stream) -> Tokens:
        """Take the arguments from the stream, and give the body with them filled in."""
        for token in self.prefix:
            _take_delimiter(stream, token)
        if not self.parameters:
            return self.body
        arguments = {f"#{number}": _argument(stream, each) for number, each in enumerate(self.parameters, 1)}
        filled: Tokens = []
        for token in self.body:
            if token[0] != "#":
                filled.append(token)
            elif token.startswith("##"):
                filled.append(token[1:])
            else:
                filled += arguments.get(token, ())
                # The caller refuses an expansion of this length.
                if len(filled) > 1_000_000:
                    break
        return filled


def command_name(stream: Stream) -> str:
    stream.star()
    return stream.name()


def read_newcommand(stream: Stream) -> Macro:
    count = source_of(stream.optional() or [])
    default = stream.optional()
    parameters = [Parameter()] * (int(count) if count in tuple("123456789") else 0)
    if parameters and default is not None:
        parameters[0] = Parameter(default)
    return Macro(stream.argument(), parameters)


def read_def(stream: Stream) -> Macro:
    delimiters: list[Tokens] = [[]]
    for token in stream.until("{"):
        if token[0] == "#":
            delimiters.append([])
        elif not token.isspace():
            delimiters[-1].append(token.strip())
    return Macro(
        stream.until("}", "{"), [Parameter(delimiter=each) for each in delimiters[1:10]], delimiters[0]
    )


def read_document_command(stream: Stream) -> Macro | None:
    """None for argument types other than m, o, O and s, so that the command stays unknown."""
    kinds = list(_XPARSE_ARGUMENT.finditer(stream.name()))
    body = stream.argument()
    if any(kind[0][0] not in "mosO" for kind in kinds):
        return None
    defaults = [
        None if kind[0] == "m" else tokenize(NO_VALUE if kind[1] is None else kind[1]) for kind in kinds
    ]
    return Macro(
        body, [Parameter(default, star=kind[0] == "s") for kind, default in zip(kinds, defaults, strict=True)]
    )


def read_let_target(stream: Stream) -> str:
    stream.take(_EQUALS)
    return stream.token()


def _argument(stream: Stream, parameter: Parameter) -> Tokens:
    if parameter.star:
        return ["\\BooleanTrue" if stream.star() else "\\BooleanFalse"]
    if parameter.default is not None:
        given = stream.optional()
        return parameter.default if given is None else given
    if not parameter.delimiter:
        return stream.argument()
    taken = _delimited(stream, parameter.delimiter[0])
    for token in parameter.delimiter[1:]:
        _take_delimiter(stream, token)
    return taken


def _delimited(stream: Stream, delimiter: str) -> Tokens:
    taken: Tokens = []
    while stream.stack and stream.stack[-1] not in ("\\par", "}"):
        token = stream.stack.pop()
        if token == delimiter:
            break
        if token == "{":
            taken += ("{", *stream.until("}", "{"), "}")
        elif is_text(token) and delimiter in token:
            before, _, after = token.partition(delimiter)
            stream.push([after] if after else [])
            return [*taken, before] if before else taken
        else:
            taken.append(token)
    return taken


def _take_delimiter(stream: Stream, delimiter: str) -> None:
    if is_text(delimiter):
        stream.take(re.compile(r"\s*" + re.escape(delimiter)))
    elif stream.peek() == delimiter:
        stream.token()
