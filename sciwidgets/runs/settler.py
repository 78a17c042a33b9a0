"""One paper's way from a record to an outcome."""

from __future__ import annotations

import logging
from collections.abc import Sequence

from msgspec.structs import replace

from sciwidgets.errors import (
    AccessError,
    BudgetExceeded,
    ConfigError,
    PaperError,
    SciwidgetsError,
    StorageError,
)
from sciwidgets.papers.model import Paper
from sciwidgets.records import Entity, Record
from sciwidgets.runs.blame import Blame
from sciwidgets.runs.job import Job
from sciwidgets.runs.ledger import Ledger
from sciwidgets.runs.twins import Form, Twins, identify
from sciwidgets.sources.base import OPENING_LENGTH
from sciwidgets.workspace import Findings, Outcome, replies_belong_to

logger = logging.getLogger("sciwidgets.runs")

# These would hit every paper alike, so they stop the run and no paper is blamed.
_FATAL = (AccessError, BudgetExceeded, ConfigError, StorageError)


class _Visit:
    """What is known of one record as it goes through."""

    def __init__(self, job: Job, record: Record, position: int) -> None:
        self.record = record
        self.position = position
        self.paper_revision = job.paper_revision(record)
        self.revision = job.outcome_revision(self.paper_revision)
        stored = job.workspace.outcome(job.fingerprint, record.record_id)
        self.stored = stored if stored and stored.revision == self.revision else None
        self.form: Form | None = None
        self.fetching = False

    def outcome(self, status: str, reason: str = "", **more: object) -> Outcome:
        known: dict[str, object] = {"title": self.record.title}
        if self.form:
            known = {"title": self.form.title, "identity": self.form.identity}
        return Outcome(
            record_id=self.record.record_id,
            source_url=self.record.source_url,
            revision=self.revision,
            **{"status": status, "reason": reason, **known, **more},  # type: ignore[arg-type]
        )


class Settler:
    """Settles the papers of one run: stores each outcome, enters it in the ledger and exports it."""

    def __init__(self, job: Job, ledger: Ledger) -> None:
        self._job = job
        self._ledger = ledger
        self._twins = Twins(job.workspace.paper)
        self._suspects: list[tuple[int, Outcome]] = []
        self.blame = Blame(job.clients)

    async def settle(self, record: Record, position: int) -> None:
        visit = _Visit(self._job, record, position)
        stored = visit.stored
        if stored and stored.identity:
            await self._meet(visit, Form(record, position, stored.title, stored.identity))
        if visit.form and visit.form.better:
            await self._report(record, position, _duplicate(visit.form), reused=True)
        elif stored and (standing := self._standing(stored)):
            if standing.status == "done":
                self.blame.succeeded(reused=True)
            await self._report(record, position, standing, reused=True)
        else:
            await self._work(visit)

    def close(self) -> None:
        """At the end of a complete run, count an attempt against the papers that failed by themselves."""
        if self.blame.suspects_are_guilty():
            for position, outcome in self._suspects:
                blamed = replace(outcome, attempts=outcome.attempts + 1)
                self._job.workspace.store_outcome(self._job.fingerprint, blamed)
                if standing := self._standing(blamed):
                    self._ledger.enter(position, standing)

    def _standing(self, stored: Outcome) -> Outcome | None:
        """The stored outcome, if it needs no more work."""
        if stored.status == "failed" and stored.attempts >= self._job.max_attempts:
            reason = f"{stored.reason} It failed in {stored.attempts} runs; forget it to try again."
            return replace(stored, status="quarantined", reason=reason)
        reusable = stored.status == "done" and getattr(self._job.extractor, "reusable", True)
        return stored if reusable or stored.status == "irrelevant" else None

    async def _work(self, visit: _Visit) -> None:
        replies_belong_to.set(visit.record.record_id)
        entities: Sequence[object] | None = None
        try:
            outcome, entities = await self._process(visit)
        except _FATAL:
            raise
        except Exception as error:
            outcome = await self._failure(visit, error)
        self._job.workspace.store_outcome(self._job.fingerprint, outcome)
        if visit.form and visit.form.better:
            outcome, entities = _duplicate(visit.form), None
        elif outcome.status == "failed":
            outcome = self._standing(outcome) or outcome
        await self._report(visit.record, visit.position, outcome, entities)

    async def _process(self, visit: _Visit) -> tuple[Outcome, Sequence[object] | None]:
        record = visit.record
        described = bool(record.title or record.abstract)
        if described and not await self._is_relevant(record):
            return visit.outcome("irrelevant", _IRRELEVANT), None
        paper = await self._paper(visit)
        if visit.form is None:
            await self._meet(
                visit, Form(record, visit.position, paper.title or record.title, identify(record, paper))
            )
        if visit.form and visit.form.better:
            return visit.outcome("duplicate"), None
        # A file tells its title and abstract only once it is read.
        if not described and self._job.relevance is not None:
            opening = paper.abstract or paper.text[:OPENING_LENGTH]
            if not await self._is_relevant(replace(record, title=paper.title, abstract=opening)):
                return visit.outcome("irrelevant", _IRRELEVANT), None
        entities = await self._job.extractor.extract(paper)
        self.blame.succeeded()
        rejections = getattr(entities, "rejections", ())
        notes = " ".join([*paper.notes, *getattr(entities, "notes", ())])
        findings = Findings.of(entities, rejections)
        counts = {"rows": len(entities), "rejections": len(rejections)}
        return visit.outcome("done", notes, findings=findings, **counts), entities

    async def _is_relevant(self, record: Record) -> bool:
        return self._job.relevance is None or bool(await self._job.relevance.is_relevant(record))

    async def _paper(self, visit: _Visit) -> Paper:
        workspace, record = self._job.workspace, visit.record
        paper = workspace.paper(record.record_id, visit.paper_revision)
        if paper is None:
            visit.fetching = True
            paper = await self._job.source.fetch(record)
            visit.fetching = False
            workspace.store_paper(record, visit.paper_revision, paper)
        return paper

    async def _meet(self, visit: _Visit, form: Form) -> None:
        visit.form = form
        loser = self._twins.add(form)
        if loser and loser.record.record_id in self._ledger:
            self._suspects = [each for each in self._suspects if each[1].record_id != loser.record.record_id]
            await self._report(loser.record, loser.position, _duplicate(loser))

    async def _failure(self, visit: _Visit, error: Exception) -> Outcome:
        ours = isinstance(error, SciwidgetsError)
        reason = str(error) if ours else f"{type(error).__name__}: {error}"
        logger.info("%s failed: %s", visit.record.record_id, reason, exc_info=not ours)
        earlier = visit.stored if visit.stored and visit.stored.status == "failed" else None
        attempts = earlier.attempts if earlier else 0
        if isinstance(error, PaperError):
            return visit.outcome("failed", reason, attempts=attempts + 1)
        outcome = visit.outcome("failed", reason, attempts=attempts)
        if await self.blame.is_suspect(error, fetching=visit.fetching, failed_before=bool(earlier)):
            self._suspects.append((visit.position, outcome))
        return outcome

    async def _report(
        self,
        record: Record,
        position: int,
        outcome: Outcome,
        entities: Sequence[object] | None = None,
        *,
        reused: bool = False,
    ) -> None:
        self._ledger.enter(position, outcome, reused=reused)
        # A failure says nothing of a paper's rows, so what an earlier run exported for it stays.
        if self._job.exporters and outcome.status not in ("failed", "quarantined"):
            rows: Sequence[object | Entity] = outcome.findings.entities() if entities is None else entities
            for exporter in self._job.exporters:
                await exporter.write(replace(record, title=outcome.title), rows)


_IRRELEVANT = "The relevance filter turned down its title and abstract."


def _duplicate(form: Form) -> Outcome:
    assert form.better
    return Outcome(
        record_id=form.record.record_id,
        source_url=form.record.source_url,
        title=form.title,
        status="duplicate",
        reason=f"The same paper as {form.better.record.record_id}.",
    )
