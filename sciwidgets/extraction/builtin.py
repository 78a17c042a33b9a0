"""The extractor that needs no model: tables by their headings and captions, then prose by rules."""

from __future__ import annotations

import asyncio
import hashlib
from collections.abc import Iterable

import msgspec

from sciwidgets.compute import remote_workers
from sciwidgets.extraction.assembly import assemble
from sciwidgets.extraction.fields import Field, parse_fields, table_columns
from sciwidgets.extraction.findings import Findings
from sciwidgets.extraction.prose import read_prose
from sciwidgets.extraction.tables import read_table
from sciwidgets.extraction.wording import Wordings
from sciwidgets.papers.model import Paper, Table
from sciwidgets.records import Extraction

NAME = "built-in"


class BuiltinExtractor:
    """Finds the fields in a paper by rules. It cannot invent a value, and leaves a doubtful one out."""

    def __init__(self, fields: str | Iterable[str | Field]) -> None:
        self.fields = parse_fields(fields)
        self.columns = table_columns(self.fields)
        self._wordings = Wordings(self.fields)

    def __reduce__(self) -> tuple[type[BuiltinExtractor], tuple[tuple[Field, ...]]]:
        return BuiltinExtractor, (self.fields,)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(msgspec.json.encode([NAME, self.fields])).hexdigest()[:16]

    async def extract(self, paper: Paper) -> Extraction:
        if workers := remote_workers.get():
            return await workers.call(self.read, paper)
        return await asyncio.to_thread(self.read, paper)

    def read(self, paper: Paper) -> Extraction:
        """`extract`, blocking."""
        findings = Findings(NAME)
        wordings = self._wordings.for_paper(paper)
        for block, content in enumerate(paper.blocks):
            if isinstance(content, Table):
                read_table(paper, block, wordings, findings)
        read_prose(paper, wordings, findings)
        return assemble(self.fields, findings)
