"""`Outcome`: what one job made of one paper."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sciwidgets.records import Claim, Entity, Rejection, Status
from sciwidgets.workspace.packing import pack, unpack


class Identity(Struct, frozen=True, omit_defaults=True):
    """What it takes to notice a second copy of a paper without reading the first again."""

    text_digest: str
    format: str
    full_text: bool
    ids: dict[str, str]


class About(Struct, frozen=True, omit_defaults=True):
    """What it takes to cite a paper, and to trust it."""

    doi: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""
    licence: str = ""
    retracted: bool = False


class Findings(Struct, frozen=True):
    """A paper's rows and evidence. They stay packed, as a run keeps those of every paper in memory."""

    packed_entities: str = "[]"
    packed_claims: str = "[]"
    packed_rejections: str = "[]"

    @classmethod
    def of(cls, entities: Iterable[Any], rejections: Iterable[Rejection] = ()) -> Findings:
        entities = list(entities)
        claims = [entity.claims if isinstance(entity, Entity) else [] for entity in entities]
        return cls(pack(entities), pack(claims), pack(list(rejections)))

    def rows(self) -> list[dict[str, Any]]:
        return unpack(self.packed_entities, list[dict[str, Any]])

    def claims(self) -> list[list[Claim]]:
        """The claims of each row."""
        return unpack(self.packed_claims, list[list[Claim]])

    def entities(self) -> list[Entity]:
        return list(map(Entity, self.rows(), self.claims(), strict=True))

    def rejections(self) -> list[Rejection]:
        return unpack(self.packed_rejections, list[Rejection])


NO_FINDINGS = Findings()


class Outcome(Struct, frozen=True, kw_only=True, omit_defaults=True):
    record_id: str
    status: Status
    title: str = ""
    source_url: str = ""
    # The cause of a failure, or notes on a paper that is done.
    reason: str = ""
    # Tells whether the paper, or the code that reads it, has changed since.
    revision: str = ""
    # None for a paper that was never read.
    identity: Identity | None = None
    about: About = About()
    # In how many runs the paper itself was the cause of its failure.
    attempts: int = 0
    rows: int = 0
    rejections: int = 0
    findings: Findings = NO_FINDINGS

    def as_retracted(self) -> Outcome:
        """With the mark in each row's context that keeps the row from being Confirmed."""
        rows = self.findings.rows()
        for row in rows:
            marks = [*str(row.get("context") or "").split("; "), "retracted"]
            row["context"] = "; ".join(dict.fromkeys(filter(None, marks)))
        findings = replace(self.findings, packed_entities=pack(rows))
        return replace(self, findings=findings, about=replace(self.about, retracted=True))

    @property
    def text_used(self) -> str:
        if self.status != "done" or self.identity is None:
            return ""
        return "full" if self.identity.full_text else "abstract"
