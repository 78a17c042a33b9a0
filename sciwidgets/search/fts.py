"""A query in FTS5's own language. Only quoted, folded words reach it, so no typed text is syntax."""

from __future__ import annotations

from sciwidgets.search.query import And, Near, Node, Not, Or, Query, QueryError, Term
from sciwidgets.search.words import fold

# FTS5 can only subtract, so every paper holds this word, which no text folds to.
EVERY_PAPER = "§§§"
_TRIGRAM = 3


def match_expression(query: Query, *, substrings: bool = False) -> str:
    def phrase(term: Term) -> str:
        if not substrings:
            return f'"{" ".join(term.words)}"{"*" * term.prefix}'
        text = fold(term.text).replace("\0", " ")
        if len(text) < _TRIGRAM:
            hint = f"A substring needs {_TRIGRAM} characters or more."
            raise QueryError("This term is too short", hint, query.text, term.position)
        return '"{}"'.format(text.replace('"', '""'))

    def within(field: str, expression: str) -> str:
        return f'"{field}":{expression}' if field else expression

    def compiled(node: Node) -> str:
        match node:
            case Term():
                return within(node.field, phrase(node))
            case Near(terms) if substrings:
                hint = "Use mode='text' for NEAR."
                raise QueryError("NEAR counts whole words", hint, query.text, terms[0].position)
            case Near(terms, distance):
                return within(terms[0].field, f"NEAR({' '.join(map(phrase, terms))}, {distance})")
            case Or(parts):
                return f"({' OR '.join(map(compiled, parts))})"
            case Not():
                return compiled(And((node,)))
            case And(parts):
                wanted = " AND ".join(compiled(part) for part in parts if not isinstance(part, Not))
                unwanted = " OR ".join(compiled(part.part) for part in parts if isinstance(part, Not))
                wanted = wanted or f'"{EVERY_PAPER}"'
                return f"({wanted} NOT ({unwanted}))" if unwanted else f"({wanted})"

    return compiled(query.root)
