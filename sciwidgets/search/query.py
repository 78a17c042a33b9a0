"""A parsed query, and what the indexes ask of it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct

from sciwidgets.errors import ConfigError

_SHOWN = 40
_FUNCTION_WORDS = re.compile(
    "a|an|and|are|as|at|be|by|can|do|does|for|from|has|have|how|in|is|it|its|of|on|or|that|the|their|this|to"
    "|was|were|what|when|where|which|who|why|with"
)


class QueryError(ConfigError):
    """A search query is malformed. `position` is an index into the query."""

    def __init__(self, problem: str, hint: str, query: str, position: int) -> None:
        super().__init__(problem, hint, query, position)
        self.hint, self.query, self.position = hint, query, position

    def __str__(self) -> str:
        near = self.query[self.position : self.position + _SHOWN]
        where = f"position {self.position} of the query" + (f" ({near!r})" if near else "")
        return f"{self.args[0]} at {where}. {self.hint}"


class Term(Struct, frozen=True):
    """One word, or several in a row."""

    text: str
    words: tuple[str, ...]
    position: int
    field: str = ""
    prefix: bool = False
    # Typed with no quotes, field or operator. Only such a term may be matched by its meaning.
    plain: bool = False


class Near(Struct, frozen=True):
    terms: tuple[Term, ...]
    distance: int


class Not(Struct, frozen=True):
    part: Node


class And(Struct, frozen=True):
    parts: tuple[Node, ...]


class Or(Struct, frozen=True):
    parts: tuple[Node, ...]


Node = Term | Near | Not | And | Or
EVERYTHING = And(())


class Query(Struct, frozen=True):
    text: str
    root: Node

    @property
    def terms(self) -> list[Term]:
        """The terms that tell why a paper was found."""
        terms = list(_wanted(self.root, True))
        return list(filter(_is_telling, terms)) or terms

    @property
    def meaning(self) -> str:
        """What to embed."""
        terms = _wanted(self.root, True)
        return " ".join(term.text for term in terms if term.field in ("", "title", "abstract", "body"))

    @property
    def required(self) -> Query:
        """What must hold even of a paper found by meaning: all but the plain words."""
        return Query(self.text, And(tuple(part for part in self._parts if not _is_plain(part))))

    @property
    def relaxed(self) -> Query:
        """The same query, content with any one of its plain words."""
        plain = tuple(part for part in self._parts if _is_plain(part) and _is_telling(part))
        return Query(self.text, And((Or(plain), *self.required._parts))) if plain else self

    @property
    def _parts(self) -> tuple[Node, ...]:
        return self.root.parts if isinstance(self.root, And) else (self.root,)


def _is_plain(node: Node) -> bool:
    return isinstance(node, Term) and node.plain


def _is_telling(node: Node) -> bool:
    return not (isinstance(node, Term) and node.plain and _FUNCTION_WORDS.fullmatch(node.text))


def _wanted(node: Node, positive: bool) -> Iterator[Term]:
    match node:
        case Not(part):
            yield from _wanted(part, not positive)
        case And(parts) | Or(parts) | Near(parts):
            for part in parts:
                yield from _wanted(part, positive)
        case Term() if positive:
            yield node
