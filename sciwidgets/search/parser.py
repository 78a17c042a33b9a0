"""The query language. NOT binds tightest, then AND (which a space also means), then OR."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from msgspec.structs import replace

from sciwidgets.errors import ConfigError
from sciwidgets.search.query import EVERYTHING, And, Near, Node, Not, Or, Query, QueryError, Term
from sciwidgets.search.words import words

FIELDS = ("title", "abstract", "body", "references", "author", "venue", "year", "id")
_SYNONYMS = {"text": "body", "authors": "author", "journal": "venue"}
_SYNONYMS |= dict.fromkeys(("doi", "arxiv", "pmid", "pmcid"), "id")

MAX_LENGTH = 50_000
MAX_TERMS = 2_000
# SQLite's own parser gives up a little beyond this.
MAX_DEPTH = 12
_DEFAULT_DISTANCE, _MAX_DISTANCE = 10, 100_000

_TOKEN = re.compile(
    r"""(?P<phrase>["“”„][^"“”„]*["“”]\*?)
      | (?P<unclosed>["“”„])
      | (?P<AND>AND|&&)(?![^\s()"“])
      | (?P<OR>OR|\|\|?)(?![^\s()"“])
      | (?P<NOT>NOT(?![^\s()"“])|-(?=[^\W\d]|["“(]))
      | (?P<near_group>NEAR(?=\())
      | (?P<NEAR>NEAR(?:/[^\s()"“]*)?)(?![^\s()"“])
      | (?P<field>[A-Za-z_]+:)
      | (?P<word>
            # Brackets that touch other characters are part of a name: Ca(OH)2, (E)-caryophyllene.
            (?:\([^\s()"“”„]*+\)(?!AND\b|OR\b|NOT\b))?
            [^\s()"“”„]++(?:\([^\s()"“”„]*+\)[^\s()"“”„]*+)*+)
      | (?P<open>\()
      | (?P<close>\))""",
    re.VERBOSE,
)
_REST_OF_WORD = re.compile(r"""(?:[^\s()"“”„]|\([^\s()"“”„]*+\))*+""")
_NEAR_GROUP_END = re.compile(r"(?:,\s*(?P<distance>[^\s(),\"]*)\s*)?\)")
_YEARS = re.compile(r"(?P<first>\d{4})?(?:\.\.|-|–)(?P<last>\d{4})?")
_NEAR_HINT = 'Write it between two words or phrases: mass NEAR/5 "dark matter".'


class _Token(NamedTuple):
    kind: str
    text: str
    position: int


def parse_query(query: str | Query | None) -> Query:
    """An empty query matches every paper. A malformed one raises `QueryError`."""
    if isinstance(query, Query):
        return query
    if not isinstance(query, str | None):
        raise ConfigError(f"The query must be text, such as 'dwarf AND radius', not {query!r}.")
    return Query(query, _Parser(query).parse()) if query and query.strip() else Query("", EVERYTHING)


class _Parser:
    def __init__(self, query: str) -> None:
        self._query = query
        if len(query) > MAX_LENGTH:
            raise self._error("The query is too long", f"Keep it to {MAX_LENGTH:,} characters.", MAX_LENGTH)
        self._tokens = [_Token("end", "", len(query)), *reversed(list(self._scan()))]
        self._terms = 0

    def parse(self) -> Node:
        if self._next.kind == "end":
            raise self._error("There is no word to look for", "Punctuation alone is not searched.", 0)
        root = self._any("", 0)
        if self._next.kind != "end":
            raise self._error("This bracket closes nothing", "Remove it, or add a '(' before it.")
        return root

    @property
    def _next(self) -> _Token:
        return self._tokens[-1]

    def _take(self, kind: str) -> _Token | None:
        return self._tokens.pop() if self._next.kind == kind else None

    def _error(self, problem: str, hint: str, position: int | None = None) -> QueryError:
        return QueryError(problem, hint, self._query, self._next.position if position is None else position)

    def _scan(self) -> Iterator[_Token]:
        at = 0
        while match := _TOKEN.search(self._query, at):
            token = _Token(str(match.lastgroup), match[0], match.start())
            if token.kind == "unclosed":
                raise self._error("This quote is never closed", 'End the phrase with a ".', token.position)
            if token.kind == "field":
                token = self._field_or_word(token)
            at = token.position + len(token.text)
            if token.kind != "word" or "*" in token.text or words(token.text):
                yield token

    def _field_or_word(self, token: _Token) -> _Token:
        name = token.text[:-1]
        if _SYNONYMS.get(name.lower(), name.lower()) in FIELDS:
            return token
        end = token.position + len(token.text)
        rest = match[0] if (match := _REST_OF_WORD.match(self._query, end)) else ""
        attached = self._query[end : end + 1].strip() and not rest.startswith("//")
        close = get_close_matches(name.lower(), [*FIELDS, *_SYNONYMS], 1, 0.7)
        # Nd:YAG and "Kepler: a mission" are not fields.
        if attached and len(name) > 2 and (name.islower() or close):
            hint = f"Did you mean {close[0]}:?" if close else f"The fields are {', '.join(FIELDS)}."
            raise self._error(
                f"There is no field {name}", f"{hint} To find it as text, put it in quotes.", token.position
            )
        return _Token("word", token.text + rest, token.position)

    def _any(self, field: str, depth: int) -> Node:
        parts = [self._all(field, depth)]
        while self._take("OR"):
            parts.append(self._all(field, depth))
        return Or(tuple(parts)) if len(parts) > 1 else parts[0]

    def _all(self, field: str, depth: int) -> Node:
        parts = [self._part(field, depth)]
        while self._next.kind not in ("OR", "close", "end"):
            if self._take("AND"):
                parts[-1:] = map(_binding, (parts[-1], self._part(field, depth)))
            else:
                parts.append(self._part(field, depth))
        return And(tuple(parts)) if len(parts) > 1 else parts[0]

    def _part(self, field: str, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise self._error("The query is nested too deeply", f"Use at most {MAX_DEPTH} levels.")
        if self._take("NOT"):
            return Not(self._part(field, depth + 1))
        if named := self._take("field"):
            name = named.text[:-1].lower()
            return self._part(_SYNONYMS.get(name, name), depth + 1)
        if self._take("near_group"):
            return self._near_group(field)
        if opening := self._take("open"):
            inner = self._any(field, depth + 1)
            if not self._take("close"):
                raise self._error("This bracket is never closed", "Add a ')'.", opening.position)
            return inner
        if field == "year" and (years := self._years()):
            return years
        term = self._term(field)
        if near := self._take("NEAR"):
            _, slash, distance = near.text.partition("/")
            other = self._near_term(field)
            if self._next.kind == "NEAR":
                raise self._error("NEAR cannot be chained", "For three terms, write NEAR(a b c, 5).")
            return Near((term, other), self._distance(distance if slash else None, near.position))
        return term

    def _term(self, field: str) -> Term:
        kind, typed, position = self._next
        if kind == "NEAR":
            raise self._error("NEAR has no word before it", _NEAR_HINT)
        if kind not in ("word", "phrase"):
            hint = "AND, OR and NOT need a term beside them. To find such a word itself, put it in quotes."
            raise self._error("A word or phrase is missing", hint)
        text = " ".join(typed.strip('"“”„*').split())
        if kind == "word" and ("*" in text or typed[0] == "*"):
            hint = "Write galax* for a prefix. To look inside words, use mode='substring'."
            raise self._error("A * can only end a word", hint, position + typed.index("*"))
        if not (found := words(text)):
            raise self._error("This phrase has no word", "Punctuation alone is not searched.")
        self._count(1)
        self._tokens.pop()
        # The star of M_* is notation.
        prefix = typed.rstrip('"“”').endswith("*") and text[-1] not in "_^"
        return Term(text, found, position, field, prefix, plain=kind == "word" and not (field or prefix))

    def _count(self, terms: int) -> None:
        self._terms += terms
        if self._terms > MAX_TERMS:
            raise self._error("The query has too many terms", f"Search for at most {MAX_TERMS:,} at a time.")

    def _near_term(self, field: str) -> Term:
        if self._next.kind not in ("word", "phrase"):
            raise self._error("NEAR needs a word or phrase here", _NEAR_HINT)
        return self._term(field)

    def _near_group(self, field: str) -> Near:
        """NEAR(a b, 5)."""
        # The scanner has read the inside as ordinary terms, so "b," and "5" are two of them.
        opening = self._take("open")
        closing = next((token for token in reversed(self._tokens) if token.kind == "close"), None)
        if opening is None or closing is None:
            raise self._error("NEAR( needs two terms and a ')'", "Write NEAR(mass radius, 5).")
        end = _NEAR_GROUP_END.search(self._query, opening.position, closing.position + 1)
        stop = end.start() if end else closing.position
        terms: list[Term] = []
        while self._next.position < stop or len(terms) < 2:
            if self._next.position >= stop:
                raise self._error("NEAR( needs two terms", "Write NEAR(mass radius, 5).", stop)
            self._tokens[-1] = self._next._replace(text=self._next.text[: stop - self._next.position])
            terms.append(self._near_term(field))
        while self._tokens.pop() is not closing:
            pass
        return Near(tuple(terms), self._distance(end["distance"] if end else None, stop))

    def _distance(self, typed: str | None, position: int) -> int:
        if typed is None:
            return _DEFAULT_DISTANCE
        if not re.fullmatch("[0-9]{1,6}", typed) or int(typed) > _MAX_DISTANCE:
            hint = f"It is a number of words, up to {_MAX_DISTANCE:,}: mass NEAR/5 radius."
            raise self._error("NEAR cannot use this distance", hint, position)
        return int(typed)

    def _years(self) -> Node | None:
        kind, typed, position = self._next
        if kind != "word" or re.fullmatch(r"\d{4}|\d{1,3}\*", typed):
            return None
        span = _YEARS.fullmatch(typed)
        years = range(int(span["first"] or 1600), int(span["last"] or 2100) + 1) if span else range(0)
        if not years:
            raise self._error("This is no year", "Write year:2020, year:2018..2020 or year:2018.. .")
        self._count(len(years))
        self._tokens.pop()
        return Or(tuple(Term(str(year), (str(year),), position, "year") for year in years))


def _binding(node: Node) -> Node:
    return replace(node, plain=False) if isinstance(node, Term) else node
