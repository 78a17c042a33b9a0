"""One paper's way from a record to an outcome."""

from __future__ import annotations

import asyncio
import logging
import re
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
from sciwidgets.runs.twins import Form, Twins, identify, listed_as_one
from sciwidgets.sources import Intake
from sciwidgets.workspace import About, Findings, Identity, Outcome, replies_belong_to
from sciwidgets.workspace.duplicates import mark_duplicate

logger = logging.getLogger("sciwidgets.runs")

# These would hit every paper alike, so they stop the run and no paper is blamed.
_FATAL = (AccessError, BudgetExceeded, ConfigError, StorageError)
# How much of its opening stands in for the abstract of a paper that marks none.
_OPENING_LENGTH = 3000
# Publishers put this before the title, which is all that a file tells of it.
_RETRACTED_TITLE = re.compile(r"\s*\[?(?:retracted|withdrawn)(?: article| chapter)?\s*[:\]]", re.I)


class _Visit:
    """What is known of one record as it goes through."""

    def __init__(self, job: Job, record: Record, position: int, source: object) -> None:
        self.record = record
        self.position = position
        self.is_local = getattr(source, "is_local", False)
        self.listed_ids = {} if self.is_local or record.source_url.startswith("file:") else record.ids
        self.paper_revision = getattr(source, "revision", job.paper_revision)(record)
        self.revision = job.outcome_revision(self.paper_revision)
        stored = job.workspace.outcome(job.fingerprint, record.record_id)
        self.stored = stored if stored and stored.revision == self.revision else None
        self.form: Form | None = None
        self.fetching = False
        # Set once `form` is known, or never will be.
        self.read = asyncio.Event()

    def form_of(self, title: str, identity: Identity, retracted: bool = False) -> Form:
        titled = any(map(_RETRACTED_TITLE.match, (title, self.record.title)))
        retracted = retracted or self.record.retracted or titled
        return Form(_slim(self.record), self.position, title, identity, self.listed_ids, retracted)

    def outcome(self, status: str, reason: str = "", **more: object) -> Outcome:
        known: dict[str, object] = {"title": self.record.title}
        if self.form:
            known = {"title": self.form.title, "identity": self.form.identity}
        return Outcome(
            record_id=self.record.record_id,
            source_url=self.record.source_url,
            revision=self.revision,
            about=_about(self.record, self.form),
            **{"status": status, "reason": reason, **known, **more},  # type: ignore[arg-type]
        )


class Settler:
    """Settles the papers of one run: stores each outcome, enters it in the ledger and exports it."""

    def __init__(self, job: Job, ledger: Ledger, intake: Intake) -> None:
        self._job = job
        self._intake = intake
        self._listed: dict[tuple[str, str], _Visit] = {}
        self._ledger = ledger
        self._twins = Twins(job.workspace.paper)
        self._retracted: set[str] = set()
        self._retracted_ids: set[tuple[str, str]] = set()
        self._suspects: list[tuple[int, Outcome]] = []
        self.blame = Blame(job.clients)

    async def settle(self, record: Record, position: int) -> None:
        visit = _Visit(self._job, record, position, self._intake.source_of(record))
        try:
            await self._settle(visit)
        finally:
            visit.read.set()
            # Later records may ask for its form, which is all that need stay in memory.
            visit.stored, visit.record = None, _slim(record)

    async def _settle(self, visit: _Visit) -> None:
        record, position, stored = visit.record, visit.position, visit.stored
        if record.retracted:
            # This counts even if the record itself has no text to read.
            self._retracted_ids.update(record.ids.items())
            for form in self._twins.bearing(record.ids):
                await self._retract(form)
        if twin := await self._listed_twin(visit):
            visit.form = visit.form_of(record.title, twin.identity)
            visit.form.better = twin
            await self._lose(visit.form)
        elif stored and stored.identity:
            await self._meet(visit, visit.form_of(stored.title, stored.identity, stored.about.retracted))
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

    async def _listed_twin(self, visit: _Visit) -> Form | None:
        """A paper listed earlier under one of this record's ids, which makes a download needless."""
        firsts = dict.fromkeys(self._listed.setdefault(key, visit) for key in visit.listed_ids.items())
        for first in firsts:
            if first is not visit and listed_as_one(first.listed_ids, visit.listed_ids):
                await first.read.wait()
                if first.form and first.form.best.spares(visit.record):
                    return first.form.best
        return None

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
        described = bool(record.abstract or (record.title and not visit.is_local))
        if described and not await self._is_relevant(record):
            return visit.outcome("irrelevant", _IRRELEVANT), None
        paper = await self._paper(visit)
        record = visit.record
        if visit.form is None:
            await self._meet(visit, visit.form_of(paper.title or record.title, identify(record, paper)))
        if visit.form and visit.form.better:
            return visit.outcome("duplicate"), None
        # A file tells its title and abstract only once it is read.
        if not described and self._job.relevance is not None:
            opening = paper.abstract or paper.text[:_OPENING_LENGTH]
            if not await self._is_relevant(
                replace(record, title=paper.title or record.title, abstract=opening)
            ):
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
        if paper is not None:
            # The download may have told more than the listing, such as the licence.
            visit.record = record if visit.is_local else workspace.record(record.record_id) or record
            return paper
        visit.fetching = True
        fetched = await self._intake.fetch(record)
        visit.fetching, visit.record = False, fetched.record
        if fetched.provisional:
            visit.paper_revision = visit.revision = ""
        workspace.store_paper(visit.record, visit.paper_revision, fetched.paper)
        return fetched.paper

    async def _meet(self, visit: _Visit, form: Form) -> None:
        visit.form = form
        loser = self._twins.add(form)
        visit.read.set()
        if form.retracted or not self._retracted_ids.isdisjoint(form.identity.ids.items()):
            await self._retract(form)
        if loser:
            await self._lose(loser)

    async def _lose(self, loser: Form) -> None:
        record_id, winner = loser.record.record_id, loser.best
        mark_duplicate(self._job.workspace, record_id, winner.record.record_id)
        if record_id in self._ledger:
            self._suspects = [each for each in self._suspects if each[1].record_id != record_id]
            await self._report(loser.record, loser.position, _duplicate(loser))
        if loser.retracted:
            await self._retract(winner)

    async def _retract(self, form: Form) -> None:
        """Only one of the sources may know of a retraction, and it may tell after the paper is done."""
        record_id = form.record.record_id
        form.retracted = True
        if record_id not in self._retracted:
            self._retracted.add(record_id)
            if record_id in self._ledger:
                await self._report(form.record, form.position, self._ledger[record_id])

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
        if record.record_id in self._retracted:
            self._job.workspace.mark_retracted(record.record_id)
            if outcome.status == "done":
                outcome, entities = outcome.as_retracted(), None
                self._job.workspace.store_outcome(self._job.fingerprint, outcome)
        self._ledger.enter(position, outcome, reused=reused)
        # A failure says nothing of a paper's rows, so what an earlier run exported for it stays.
        if self._job.exporters and outcome.status not in ("failed", "quarantined"):
            rows: Sequence[object | Entity] = outcome.findings.entities() if entities is None else entities
            for exporter in self._job.exporters:
                await exporter.write(replace(record, title=outcome.title), rows)


_IRRELEVANT = "The relevance filter turned down its title and abstract."


def _slim(record: Record) -> Record:
    return replace(record, abstract="", references=(), links=(), metadata={})


def _about(record: Record, form: Form | None) -> About:
    doi = (form.identity.ids if form else record.ids).get("doi", "")
    retracted = record.retracted or bool(form and form.retracted)
    return About(doi, tuple(record.authors), record.year, record.venue, record.licence, retracted)


def _duplicate(form: Form) -> Outcome:
    assert form.better
    return Outcome(
        record_id=form.record.record_id,
        source_url=form.record.source_url,
        title=form.title,
        about=_about(form.record, form),
        status="duplicate",
        reason=f"The same paper as {form.better.record.record_id}.",
    )
