"""The workspace's papers, as the indexes read them."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sciwidgets.papers.model import Paper, Paragraph
from sciwidgets.records import Record
from sciwidgets.search.protocols import Document
from sciwidgets.search.tables import LISTED, by_id
from sciwidgets.workspace.database import Database
from sciwidgets.workspace.duplicates import COPIES
from sciwidgets.workspace.packing import unpack

_PAGE = 100


class StoredPaper(NamedTuple):
    serial: int
    record: Record
    paper: Paper

    @property
    def record_id(self) -> str:
        return self.record.record_id

    @property
    def ids(self) -> dict[str, str]:
        return self.paper.ids | self.record.ids

    @property
    def authors(self) -> tuple[str, ...]:
        return self.record.authors or self.paper.authors

    @property
    def year(self) -> int | None:
        return self.record.year or self.paper.year

    @property
    def venue(self) -> str:
        return self.record.venue or self.paper.venue

    def document(self) -> Document:
        parts: dict[str, list[str]] = {"abstract": [], "reference": [], "body": []}
        for block in self.paper.blocks:
            if isinstance(block, Paragraph):
                parts.get(block.kind, parts["body"]).append(block.text)
            else:
                parts["body"].append(block.markdown)
        abstract, references, body = ("\n".join(lines) for lines in parts.values())
        if not abstract:
            # A paper that is only an abstract has it as its text.
            abstract, body = (self.record.abstract, body) if self.paper.full_text else (body, "")
        return Document(
            self.record_id,
            self.paper.title or self.record.title,
            abstract,
            body,
            references,
            "; ".join(self.authors),
            self.venue,
            str(self.year or ""),
            "; ".join(self.ids.values()),
            self.serial,
        )


def serials(database: Database) -> dict[str, int]:
    """The papers to be found. One that is stored in two forms counts once."""
    return by_id(database.execute(f"SELECT record_id, serial FROM papers WHERE +serial NOT IN ({COPIES})"))


def state(database: Database) -> object:
    """Differs whenever `serials` may, or a table came or went."""
    # A serial is never used twice, so the last one and the count tell any change to the papers.
    return database.execute(
        "SELECT (SELECT max(serial) FROM papers), (SELECT count(*) FROM papers), schema_version,"
        " (SELECT group_concat(record_id || same_as_revision) FROM duplicates) FROM pragma_schema_version"
    )


def read(database: Database, wanted: Sequence[int]) -> Iterator[StoredPaper]:
    for start in range(0, len(wanted), _PAGE):
        rows = database.execute(
            f"SELECT serial, record, paper FROM papers WHERE serial IN {LISTED}",
            (json.dumps(wanted[start : start + _PAGE]),),
        )
        for serial, record, paper in rows:
            yield StoredPaper(serial, unpack(record, Record), unpack(paper, Paper))
