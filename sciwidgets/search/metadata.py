"""What is known about each paper, as rows of name and value: for filters, facets and graphs."""

from __future__ import annotations

import json
import math
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sciwidgets.search import words
from sciwidgets.search.filters import condition
from sciwidgets.search.stored import StoredPaper
from sciwidgets.search.tables import LISTED, Tables, by_id, decoded, id_list, storable
from sciwidgets.workspace.database import Database

FACETS = ("year", "author", "venue", "licence", "format", "text")
# Names that few papers share a value of, and so make no facet.
OWN_ID, CITES = "id", "cites"
# By which a reference list is searched for titles. A shorter title could be any work's.
TITLE_OPENING, TITLE_WORDS = "_title", 5
NAMES = (*FACETS, "retracted", OWN_ID, CITES)

_STATEMENTS = {
    "index_facts": "CREATE TABLE {name} (name TEXT, value COLLATE NOCASE, paper INTEGER,"
    " PRIMARY KEY (name, value, paper)) WITHOUT ROWID;"
    "CREATE INDEX {name}_by_paper ON {name} (paper)",
    "index_fact_papers": "CREATE TABLE {name} (paper INTEGER PRIMARY KEY, record_id TEXT UNIQUE)",
}
_PAPERS = f"(SELECT paper FROM index_fact_papers WHERE record_id IN {LISTED})"


class Metadata:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._tables = Tables(database, _STATEMENTS, words.VERSION)

    def versions(self) -> dict[str, int]:
        self._tables.ensure()
        return by_id(self._database.execute("SELECT record_id, paper FROM index_fact_papers"))

    def add(self, papers: Iterable[StoredPaper]) -> None:
        described = [(paper.serial, paper.record_id, list(_facts(paper))) for paper in papers]
        self.remove([record_id for _, record_id, _ in described])
        with self._database.transaction() as connection:
            connection.executemany(
                "REPLACE INTO index_fact_papers VALUES (?, ?)",
                ((serial, json.dumps(record_id)) for serial, record_id, _ in described),
            )
            connection.executemany(
                "INSERT OR IGNORE INTO index_facts VALUES (?, ?, ?)",
                ((*fact, serial) for serial, _, facts in described for fact in facts),
            )

    def remove(self, record_ids: Iterable[str]) -> None:
        if self._tables.exist():
            listed = (id_list(record_ids),)
            with self._database.transaction() as connection:
                for table in _STATEMENTS:
                    connection.execute(f"DELETE FROM {table} WHERE paper IN {_PAPERS}", listed)

    def names(self) -> list[str]:
        """Those that at least one paper has a value for."""
        # Steps from name to name, where DISTINCT would read every row.
        rows = self._database.execute(
            "WITH RECURSIVE names (last) AS (SELECT min(name) FROM index_facts UNION ALL"
            " SELECT (SELECT min(name) FROM index_facts WHERE name > last) FROM names WHERE last NOTNULL)"
            " SELECT last FROM names WHERE last NOTNULL"
        )
        return [name for (name,) in rows if name != TITLE_OPENING]

    def matching(self, name: str, wanted: Any) -> set[str]:
        test, parameters = condition(name, wanted)
        rows = self._database.execute(
            "SELECT record_id FROM index_facts CROSS JOIN index_fact_papers USING (paper)"
            f" WHERE name = ? AND {test}",
            (name, *parameters),
        )
        return set(decoded(record_id for (record_id,) in rows))

    def counts(self, name: str, among: Collection[str] | None, limit: int | None) -> list[tuple[Any, int]]:
        """A name's most frequent values."""
        within, parameters = ("", []) if among is None else (f"AND +paper IN {_PAPERS}", [id_list(among)])
        return self._database.execute(
            f"SELECT value, count(*) FROM index_facts WHERE name = ? {within}"
            " GROUP BY value ORDER BY count(*) DESC, value LIMIT ?",
            (name, *parameters, -1 if limit is None else int(limit)),
        )

    def sharing(self, record_id: str, own: str, other: str) -> dict[str, list[Any]]:
        """The papers that have, under the name `other`, values that this one has under `own`."""
        rows = self._database.execute(
            "SELECT record_id, json_group_array(theirs.value) FROM index_facts AS mine"
            " INDEXED BY index_facts_by_paper"
            " CROSS JOIN index_facts AS theirs ON theirs.name = ? AND theirs.value = mine.value"
            " CROSS JOIN index_fact_papers AS papers ON papers.paper = theirs.paper"
            f" WHERE mine.name = ? AND mine.paper IN {_PAPERS} AND theirs.paper != mine.paper"
            " GROUP BY theirs.paper",
            (other, own, id_list(record_id)),
        )
        return {other_id: json.loads(values) for other_id, values in by_id(rows).items()}


def _facts(stored: StoredPaper) -> Iterator[tuple[str, Any]]:
    record, paper = stored.record, stored.paper
    own_ids = [f"{scheme}:{value}" for scheme, value in stored.ids.items()]
    opening = words.words(paper.title or record.title)[:TITLE_WORDS]
    known = {
        "year": stored.year,
        "author": stored.authors,
        "venue": stored.venue,
        "licence": record.licence,
        "format": paper.format,
        "text": "full" if paper.full_text else "abstract",
        "retracted": record.retracted,
        TITLE_OPENING: " ".join(opening) if len(opening) == TITLE_WORDS else "",
        OWN_ID: [bare_id(each) for each in (*own_ids, record.record_id)],
        CITES: [bare_id(each) for each in (*record.references, *paper.references)],
    }
    others = {storable(name).strip().lower(): value for name, value in record.metadata.items()}
    for name, values in (others | known).items():
        for value in values if isinstance(values, list | tuple) else [values]:
            if isinstance(value, str) and value.strip():
                yield name, storable(value).strip()
            elif isinstance(value, int | float) and math.isfinite(value):
                yield name, value if abs(value) < 2**63 else float(value)


def bare_id(identifier: str) -> str:
    """A DOI is the same with or without its scheme or address."""
    for prefix in ("https://", "http://", "dx.", "doi.org/", "doi:"):
        if identifier.lower().startswith(prefix):
            identifier = identifier[len(prefix) :]
    return identifier
