"""`Job`: the parts and settings of a run, and the fingerprints that key its stored state."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sciwidgets.exporters import Exporter
from sciwidgets.extraction.entities import EntityExtractor
from sciwidgets.llm import LLMClient
from sciwidgets.records import Record, fingerprint
from sciwidgets.runs.shards import Shard
from sciwidgets.sources import Source, Sources
from sciwidgets.workspace import Store
from sciwidgets.workspace.packing import pack


class Job(Struct, frozen=True, kw_only=True, dict=True):
    source: Source | Sources
    extractor: EntityExtractor
    relevance: Any
    exporters: Sequence[Exporter]
    workspace: Store
    concurrency: int
    total_limit: int | None
    max_attempts: int
    stall_timeout: float
    grace: float
    shard: Shard | None = None

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(
            *(part.fingerprint for part in (self.extractor, self.relevance) if part is not None)
        )

    @cached_property
    def clients(self) -> list[LLMClient]:
        """The model clients that the parts call, each once."""
        clients = [getattr(self.extractor, "client", None), *getattr(self.relevance, "clients", ())]
        return list({id(client): client for client in clients if client is not None}.values())

    def paper_revision(self, record: Record) -> str:
        return fingerprint(_code_digest("papers"), pack(replace(record, position=None)))

    def outcome_revision(self, paper_revision: str) -> str:
        return fingerprint(paper_revision, _code_digest("quantities"), _code_digest("extraction"))


@cache
def _code_digest(package: str) -> str:
    """After an upgrade, stored results are made again, so that a corrected rule corrects them."""
    digest = hashlib.sha256()
    for path in sorted((Path(__file__).parents[1] / package).rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
