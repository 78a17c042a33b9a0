"""`Results`: what a run has found, and the ways to check it. A live run and a reopened one share it."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sciwidgets.errors import ConfigError
from sciwidgets.extraction.fields import Field
from sciwidgets.runs.method import Method
from sciwidgets.runs.metrics import RunMetrics
from sciwidgets.runs.settings import Settings
from sciwidgets.views import open_view
from sciwidgets.workspace import Outcome, Store

if TYPE_CHECKING:
    import pandas as pd

    from sciwidgets.review.audit import Audit
    from sciwidgets.review.comparison import Comparison
    from sciwidgets.review.evaluation import Evaluation
    from sciwidgets.review.session import Review
    from sciwidgets.workspace.reviews import Verdict

PathLike = str | os.PathLike[str]


class Results(ABC):
    """The frames apply the decisions made in review. With `reviewed=False` they are as extracted."""

    workspace: Store
    method: Method
    settings: Settings = Settings()

    @abstractmethod
    def outcomes(self) -> list[Outcome]:
        """What became of each paper, in the order of the source."""

    @property
    @abstractmethod
    def metrics(self) -> RunMetrics: ...

    def wait(self, timeout: float | None = None) -> bool:
        """Only a live run has anything to wait for."""
        return True

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.method.fields

    def partial(self, *, reviewed: bool = True) -> pd.DataFrame:
        """The rows so far. Once anything is decided, a last column `reviewed` says what."""
        from sciwidgets.workspace.frames import rows_frame

        outcomes, decided = self._review.reviewed() if reviewed else (self.outcomes(), False)
        frame = rows_frame(outcomes, _dtypes(self.fields, self.method.columns))
        for name in (field.name for field in self.fields if field.is_text and field.name in frame):
            if frame[name].isna().all():
                frame[name] = frame[name].astype("str")
        if decided:
            mark = self._review.mark
            frame[mark] = frame.pop(mark).fillna("").astype("str") if mark in frame else ""
        frame.attrs["sciwidgets"] = {
            "fields": [{"name": each.name, "unit": each.unit} for each in self.fields]
        }
        return frame

    def claims(self, *, reviewed: bool = True) -> pd.DataFrame:
        """A row a value, with its evidence and place."""
        from sciwidgets.workspace.frames import claims_frame

        return claims_frame(self._outcomes_as(reviewed))

    def rejections(self, *, reviewed: bool = True) -> pd.DataFrame:
        """What was dropped, with the rule and the reason."""
        from sciwidgets.workspace.frames import rejections_frame

        return rejections_frame(self._outcomes_as(reviewed))

    def papers(self, *, reviewed: bool = True) -> pd.DataFrame:
        """A row a paper, with its status and the reason for it."""
        from sciwidgets.workspace.frames import papers_frame

        return papers_frame(self._outcomes_as(reviewed))

    def review(self) -> Any:
        """A widget in which to check each value against its paper. Decisions are saved at once."""
        return open_view("review", self._review)

    def queue(self) -> pd.DataFrame:
        """The undecided values that are most likely wrong, worst first, each with the reason."""
        from sciwidgets.review.listings import queue_frame

        return queue_frame(self._review.sheets())

    def accept(self, what: Any, field: str | None = None, **which: Any) -> None:
        """Mark a value as checked: `accept("DF44", "radius")`, or with no field its whole row.

        Here and in `correct`, `reject` and `restore`, `what` is an object's name or rows of `queue()`,
        `claims()` or `rejections()`. `paper=` and `context=` choose among an object's rows, and `note=`
        is kept with the decision.
        """
        self._decide("accepted", what, field, None, **which)

    def correct(self, what: Any, field: Any = None, value: Any = None, **which: Any) -> None:
        """Replace a value: `correct("DF44", "radius", "4.7 ± 0.2 kpc")`, or `correct(row, "4.7 kpc")`.

        A bare number is in the column's unit. Correcting the name renames the row.
        """
        if not isinstance(what, str) and value is None:
            field, value = None, field
        if value is None or (isinstance(what, str) and field is None):
            raise ConfigError('Give the field and its right value: correct("DF44", "radius", "4.7 kpc").')
        self._decide("corrected", what, field, value, **which)

    def reject(self, what: Any, field: str | None = None, **which: Any) -> None:
        """Take a value out of the table, or with no field its whole row."""
        self._decide("rejected", what, field, None, **which)

    def restore(self, what: Any, field: str | None = None, value: Any = None, **which: Any) -> None:
        """Put a rejection in the table, as it was or with the right `value`."""
        self._decide("restored", what, field, value, **which)

    def add(
        self,
        name: str,
        field: str,
        value: Any,
        *,
        paper: str | None = None,
        context: str | None = None,
        note: str = "",
    ) -> None:
        """Give a value that was missed: `add("DF44", "distance", "100 Mpc", paper="a.pdf")`."""
        from sciwidgets.review.selection import row_to_fill

        known = self._review.field(field)
        self._review.add(row_to_fill(self._review, name, known.name, paper, context), known, value, note)

    def undo(self) -> int:
        """Take back the last call's decisions, also after a restart. Returns how many there were."""
        return len(self._review.undo())

    def decisions(self) -> pd.DataFrame:
        """A row a decision. `applies` is False where the value is no longer extracted as it was."""
        from sciwidgets.review.listings import decisions_frame

        return decisions_frame(self._review.sheets(decided_only=True))

    def audit(self, n: int = 50, *, seed: int = 0, confidence: float = 0.95) -> Audit:
        """Draw `n` values at random. Check them in its `.review()`, and it gives the error rate."""
        from sciwidgets.review.audit import Audit

        self.wait()
        return Audit(self._review, n, seed, confidence)

    def evaluate(self, labels: Any, *, reviewed: bool = True, only_labelled: bool = False) -> Evaluation:
        """Precision and recall by field against `labels`, a frame or file of right answers.

        With `only_labelled`, objects that the labels do not name are left out, not counted as mistakes.
        """
        from sciwidgets.review.evaluation import Evaluation

        self.wait()
        evaluation = Evaluation(self._review, labels, reviewed=reviewed, only_labelled=only_labelled)
        if (outcome := self.metrics.outcome) != "completed":
            evaluation.notes.append(f"The run is incomplete ({outcome}), which may lower the recall.")
        return evaluation

    def compare(self, other: Results, *, reviewed: bool = False) -> Comparison:
        """What another prompt or model extracted differently from the same papers."""
        from sciwidgets.review.comparison import Comparison

        if not isinstance(other, Results):
            raise ConfigError(f"Pass another run, not {type(other).__name__}. evaluate() takes a table.")
        self.wait()
        other.wait()
        return Comparison(self._review, other._review, reviewed=reviewed)

    def report(
        self,
        path: PathLike = "report.html",
        *,
        title: str | None = None,
        audit: Audit | None = None,
        evaluation: Evaluation | None = None,
    ) -> Path:
        """Write one self-contained HTML file: the papers, the method, and the table with its evidence."""
        from sciwidgets.runs.publishing import write_report

        self.wait()
        return write_report(
            self._review, self.method, self.settings, self.metrics, path, title, audit, evaluation
        )

    def bibtex(self, path: PathLike | None = None) -> str:
        """The papers that have a row in the table, as BibTeX. Given a path, it is also written there."""
        from sciwidgets.runs.publishing import write_bibtex

        self.wait()
        return write_bibtex([paper for paper in self._outcomes_as(True) if paper.rows], path)

    @cached_property
    def _review(self) -> Review:
        from sciwidgets.review.session import Review

        return Review(self.workspace, self.outcomes, self.fields)

    def _outcomes_as(self, reviewed: bool) -> list[Outcome]:
        return self._review.reviewed()[0] if reviewed else self.outcomes()

    def _decide(
        self,
        verdict: Verdict,
        what: Any,
        field: str | None,
        value: Any,
        *,
        paper: str | None = None,
        context: str | None = None,
        note: str = "",
    ) -> None:
        from sciwidgets.review.selection import select

        chosen = select(self._review, what, field, paper, context, dropped=verdict == "restored")
        if verdict == "restored":
            verdict = "accepted" if value is None else "corrected"
        self._review.decide(chosen, verdict, value, note)


def _dtypes(fields: tuple[Field, ...], columns: Any) -> dict[str, str | None]:
    """Fixed dtypes, so that a column with no values has the same one as a full column."""
    known: dict[str, str | None] = {"context": "str"}
    # A schema's list of numbers has a single column.
    for field in (field for field in fields if field.columns[-1] in columns):
        # A field with no unit may be a schema's boolean or list.
        kinds = [None] if field.is_text else ["float64", "float64", "float64", "str"]
        known.update(zip(field.columns, kinds, strict=True))
    return {column: known.get(column) for column in columns}
