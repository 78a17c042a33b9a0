"""The plain data that flows through a run: records in; entities, claims and rejections out."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct


class Record(Struct, frozen=True, omit_defaults=True):
    """What a source knows of a paper before its full text is fetched."""

    record_id: str
    title: str = ""
    abstract: str = ""
    source_url: str = ""
    # Changes when the paper's content does, so that an edited file is read again.
    version: str = ""
    # The paper's place in the table, where that is not the order in which the source lists it.
    position: int | None = None
    # By scheme, as in `Paper.ids`: doi, arxiv, pmid, pmcid, openalex, s2.
    ids: dict[str, str] = {}
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""
    licence: str = ""
    # The works that it cites, each as "scheme:id".
    references: tuple[str, ...] = ()
    retracted: bool = False
    # Where its full text may be had, best first.
    links: tuple[str, ...] = ()
    # Anything else to filter a search by, such as keywords: plain values and lists of them.
    metadata: dict[str, Any] = {}


class ListingPage(Struct, frozen=True, omit_defaults=True):
    """One page of records. Only its source can read `next_cursor`, and the last page has none."""

    records: Sequence[Record]
    next_cursor: str | None = None
    # How many records match in all, if the source knows.
    total: int | None = None
    # True when the source left matches out, as at a service's cap.
    truncated: bool = False
    notes: Sequence[str] = ()


class Download(Struct, frozen=True, omit_defaults=True):
    """A paper's file as a service sent it, with what the service said of it."""

    url: str
    # A hint at the format, such as ".pdf".
    suffix: str = ""
    body: bytes = b""
    licence: str = ""
    retracted: bool = False


class Place(Struct, frozen=True, omit_defaults=True, gc=False):
    """Where a value stands. `start` and `end` are offsets into `Paper.text`; row and column count from 0."""

    start: int
    end: int
    page: int | None = None
    section: str = ""
    table: str = ""
    row: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        page = f"p. {self.page}" if self.page else ""
        row = "" if self.row is None else f"row {self.row + 1}"
        return ", ".join(filter(None, (page, self.table or self.section, row))) or f"character {self.start}"


class Claim(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One value, found in the paper by the toolkit."""

    field: str
    # As the paper wrote it.
    text: str
    # The sentence, or the table row with its headings, that holds the value.
    evidence: str
    place: Place
    # The object that the value belongs to.
    label: str = ""
    # In the field's unit. A text field repeats its text; a limit or range has no value.
    value: float | str | None = None
    lo: float | None = None
    hi: float | None = None
    unit: str = ""
    # False when no row, sentence or paragraph ties the value to its object.
    linked: bool = True
    # True when the paper only quotes the value from another work.
    cited: bool = False
    # "built-in", or the model's name.
    extractor: str = ""
    prompt_fingerprint: str = ""
    schema_fingerprint: str = ""


class Rejection(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A value or a whole entity that was dropped, and why."""

    rule: str
    reason: str
    field: str = ""
    value: str = ""
    label: str = ""
    # Those of a whole row that was dropped, so that it can be restored.
    claims: tuple[Claim, ...] = ()
    context: str = ""


class Entity(dict[str, Any]):
    """One row of the table, column by column, with the claims behind its values."""

    def __init__(self, values: Mapping[str, Any], claims: Iterable[Claim] = ()) -> None:
        super().__init__(values)
        self.claims = list(claims)


class Extraction(list[Entity]):
    """The entities of one paper, with what was dropped and anything the user should know."""

    def __init__(
        self, entities: Iterable[Entity] = (), rejections: Iterable[Rejection] = (), notes: Iterable[str] = ()
    ) -> None:
        super().__init__(entities)
        self.rejections = list(rejections)
        self.notes = list(notes)


Status = Literal["done", "irrelevant", "duplicate", "failed", "quarantined"]


class Usage(Struct):
    """What model calls have used so far. `cost` is None until a price is known."""

    calls: int = 0
    cached_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = None

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


def fingerprint(*parts: str) -> str:
    """A short digest that differs whenever any of the parts does."""
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:32]
