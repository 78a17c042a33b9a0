"""A table's column specification, as far as it changes what the cells say."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct

from sciwidgets.errors import PaperError
from sciwidgets.papers import limits
from sciwidgets.papers.grid import span_count
from sciwidgets.papers.latex import notation
from sciwidgets.papers.latex.macros import Macro
from sciwidgets.papers.latex.tokens import Stream, Tokens, is_text, source_of, tokenize

_SPEC_TOKENS = 20 * limits.TABLE_COLUMNS


class Column(Struct):
    kind: str = "l"
    before: Tokens = []
    after: Tokens = []
    # What @{...} sets between this column and the one to its left.
    joint: Tokens | None = None
    # What is typed and what is printed for it: with D{,}{\pm}{-1}, "12,3" is 12 ± 3.
    separators: tuple[str, str] | None = None

    def printed(self, cell: Tokens) -> Tokens:
        if self.kind == "h" or "\\setbox" in self.before:
            return []
        if self.kind == "S" and all(is_text(token) or token == "\\pm" for token in cell):
            cell = tokenize(notation.number(source_of(cell)))
        if self.separators:
            typed, printed = self.separators
            cell = tokenize(source_of(cell).replace(typed, f"{{{printed}}}", 1))
        return [*self.before, *cell, *self.after]


def read_columns(spec: Tokens, types: Mapping[str, Macro]) -> list[Column]:
    """`types` are the paper's own column types, by letter."""
    stream = Stream(spec)
    columns: list[Column] = []
    pending = Column()
    size = len(spec)
    while token := stream.token():
        if token == "*" or token in types:
            count = span_count(stream.name()) if token == "*" else 1
            repeated = stream.argument() if token == "*" else types[token].use(stream)
            size += count * (len(repeated) + sum(map(len, repeated)))
            if size > _SPEC_TOKENS:
                raise PaperError(f"A table is wider than the limit of {limits.TABLE_COLUMNS:,} columns.")
            stream.push(repeated * count)
        elif token == ">":
            pending.before = stream.argument()
        elif token == "<" and columns:
            columns[-1].after = stream.argument()
        elif token in ("@", "!"):
            pending.joint = stream.argument()
        elif token in ("{", "["):
            stream.until("}" if token == "{" else "]", token)
        # In a splitdeluxetable, B only marks where the table is broken.
        elif token.isalpha() and token != "B":
            if token == "D" and stream.peek() == "{":
                typed, printed = stream.name(), stream.name().replace("\\cdot", ".")
                pending.separators = (typed, printed) if typed and typed != printed else None
            else:
                pending.kind = token
            columns.append(pending)
            pending = Column()
    return columns
