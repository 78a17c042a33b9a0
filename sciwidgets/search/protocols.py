"""The seams of search, and the plain data that crosses them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct

if TYPE_CHECKING:
    from sciwidgets.papers.model import Paper
    from sciwidgets.search.query import Query

Span = tuple[int, int]


class Document(Struct, frozen=True):
    """A paper as the text index sees it: a text for each field of the query language."""

    record_id: str
    title: str = ""
    abstract: str = ""
    body: str = ""
    references: str = ""
    author: str = ""
    venue: str = ""
    year: str = ""
    id: str = ""
    # Tells which state of the paper was indexed.
    version: int = 0


class EmbeddedPaper(Struct, frozen=True):
    """A paper's chunks, with a vector for each: an array or a list of lists."""

    record_id: str
    texts: Sequence[str]
    vectors: Any
    version: int = 0


class Hit(Struct, frozen=True):
    """`text` is a snippet or a chunk, and `marks` are the spans of it that matched."""

    record_id: str
    score: float
    text: str = ""
    marks: tuple[Span, ...] = ()
    title: str = ""


class Index(Protocol):
    def versions(self) -> dict[str, int]:
        """The version of each paper that it holds."""

    def remove(self, record_ids: Iterable[str]) -> None: ...


class TextStore(Index, Protocol):
    def add(self, documents: Iterable[Document]) -> None:
        """A paper that is there already is replaced."""

    def get(self, record_id: str) -> Document | None: ...

    def rank(
        self,
        query: str | Query,
        limit: int | None = 20,
        among: Collection[str] | None = None,
        *,
        substrings: bool = False,
    ) -> list[Hit]:
        """The best matches first, without snippets. `among` applies before `limit`."""


class VectorStore(Index, Protocol):
    @property
    def model(self) -> str | None:
        """The model whose vectors it holds. Those of another are refused with `ConfigError`."""

    def add(self, model: str, papers: Iterable[EmbeddedPaper]) -> None:
        """A paper that is there already is replaced."""

    def get(self, record_id: str) -> EmbeddedPaper | None:
        """Its vectors have length 1."""

    def nearest(
        self, model: str, vector: Any, limit: int = 10, among: Collection[str] | None = None
    ) -> list[Hit]:
        """The closest chunks first, scored by cosine. `among` applies before `limit`."""

    def clear(self) -> None:
        """Forget every vector, and the model."""


class Chunker(Protocol):
    def chunk(self, paper: Paper) -> list[str]:
        """The passages to embed."""
