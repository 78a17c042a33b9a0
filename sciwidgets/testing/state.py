"""The contract of a state manager: a `Workspace` that keeps what became of each paper in its own way."""

from __future__ import annotations

from pathlib import Path

from sciwidgets.records import Entity
from sciwidgets.runs.api import extract
from sciwidgets.testing.contract import Contract, expect
from sciwidgets.workspace import Findings, Outcome, Store


class StateContract(Contract):
    def make(self, folder: Path) -> Store:
        """A new state manager. Two made for one folder share what is stored."""
        raise NotImplementedError

    def test_gives_back_what_was_stored(self, tmp_path: Path) -> None:
        ids = ["2401.00010", "2401.0001", "NA", "na", "a/b c.pdf", "α'\"", "x\0y"]
        with self.make(tmp_path) as state:
            expect(state.outcome("job", ids[0]), None, "An unknown paper has no outcome")
            for record_id in ids:
                state.store_outcome("job", _done(record_id))
            for record_id in ids:
                expect(state.outcome("job", record_id), _done(record_id), "An outcome comes back whole")

    def test_a_later_outcome_replaces_the_earlier(self, tmp_path: Path) -> None:
        with self.make(tmp_path) as state:
            state.store_outcome("job", Outcome(record_id="a", status="failed", attempts=2))
            state.store_outcome("job", _done("a"))
            expect(state.outcome("job", "a"), _done("a"), "The last outcome holds")

    def test_jobs_are_kept_apart(self, tmp_path: Path) -> None:
        with self.make(tmp_path) as state:
            state.store_outcome("job", _done("a"))
            expect(state.outcome("another job", "a"), None, "One job's outcome is not another's")

    def test_an_outcome_is_kept_without_closing(self, tmp_path: Path) -> None:
        with self.make(tmp_path) as first:
            first.store_outcome("job", _done("a"))
            with self.make(tmp_path) as second:
                expect(second.outcome("job", "a"), _done("a"), "A killed run keeps what it stored")

    def test_forgets_a_paper_in_every_job_and_no_other_paper(self, tmp_path: Path) -> None:
        keys = [("job", "a"), ("another job", "a"), ("job", "ab")]
        with self.make(tmp_path) as state:
            for job, record_id in keys:
                state.store_outcome(job, _done(record_id))
            state.forget(["a", "unknown"])
            expect([state.outcome(*key) for key in keys], [None, None, _done("ab")], "After forget")

    def test_a_rerun_reuses_every_paper(self, tmp_path: Path) -> None:
        paper = tmp_path / "fictional.md"
        paper.write_text("The fictional galaxy FIC 1 has a radius of 2.5 kpc.")
        for reused in (0, 1):
            with self.make(tmp_path) as state:
                run = extract(paper, "name, radius[kpc]", workspace=state)
                expect(run.result()["radius"].tolist(), [2.5], "The table")
                expect(run.metrics.reused, reused, "Papers reused")


def _done(record_id: str) -> Outcome:
    findings = Findings.of([Entity({"name": record_id, "radius": 2.5})])
    return Outcome(record_id=record_id, status="done", revision="1", rows=1, findings=findings)
