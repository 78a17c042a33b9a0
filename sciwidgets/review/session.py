"""`Review`: a run's sheets, kept up with the run and the workspace, and the decisions made on them."""

from __future__ import annotations

import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from msgspec.structs import replace

from sciwidgets.errors import ConfigError
from sciwidgets.extraction.fields import Field, label_field
from sciwidgets.quantities import find_quantities
from sciwidgets.records import Claim
from sciwidgets.review.bulk import in_bulk
from sciwidgets.review.evidence import placed
from sciwidgets.review.readings import bare_claim, same_reading, typed_claim
from sciwidgets.review.rows import Row, Value
from sciwidgets.review.sheet import Sheet
from sciwidgets.workspace import Outcome, Store
from sciwidgets.workspace.reviews import Anchor, Decision, DecisionLog, Verdict

logger = logging.getLogger("sciwidgets.review")

_PAPERS_KEPT = 16

Versions = dict[str, object]


class Review:
    def __init__(self, store: Store, outcomes: Callable[[], list[Outcome]], fields: Sequence[Field]) -> None:
        self.store = store
        self.outcomes = outcomes
        self.paper = lru_cache(_PAPERS_KEPT)(store.paper)
        # Called after each decision and undo.
        self.listeners: set[Callable[[], None]] = set()
        self._fields = tuple(fields)
        self._log = DecisionLog(store)
        self._sheets: dict[str, tuple[object, Sheet]] = {}
        self._marks: dict[tuple[str, object], set[str]] = {}
        self._warned = 0
        # A kernel may serve a widget on one thread while a cell runs on another.
        self.lock = threading.RLock()

    @property
    def fields(self) -> tuple[Field, ...]:
        if not self._fields:
            self._fields = _fields_of(self.outcomes())
        return self._fields

    @property
    def label_field(self) -> str:
        return label.name if (label := label_field(self.fields)) else ""

    @property
    def mark(self) -> str:
        """The column that lists a row's decisions."""
        return "_reviewed" if any(field.name == "reviewed" for field in self.fields) else "reviewed"

    def field(self, name: str) -> Field:
        for field in self.fields:
            if name == field.name:
                return field
        for field in self.fields:
            if str(name).casefold() in map(str.casefold, field.words):
                return field
        raise ConfigError(f"The run has no field {name!r}. It has {', '.join(f.name for f in self.fields)}.")

    @in_bulk()
    def sheets(self, *, decided_only: bool = False, of: str | None = None) -> dict[str, Sheet]:
        """Those of the papers that are done, by record id."""
        with self.lock:
            done = {outcome.record_id: outcome for outcome in self.outcomes() if outcome.status == "done"}
            logs = self._logs(done)
            return {
                record_id: self._sheet(outcome, logs.get(record_id, {}))
                for record_id, outcome in done.items()
                if of in (None, record_id) and (not decided_only or record_id in logs)
            }

    def reviewed(self) -> tuple[list[Outcome], bool]:
        """The outcomes with the decisions applied, and whether any was."""
        sheets = self.sheets(decided_only=True)
        changed = sum(len(sheet.changed()) for sheet in sheets.values())
        if changed > self._warned:
            logger.warning(
                "Values that have changed since they were reviewed: %d. The table has them as extracted; "
                ".review() shows them first.",
                changed,
            )
        self._warned = changed
        decided = {key: sheet.reviewed(self.mark) for key, sheet in sheets.items() if sheet.applied}
        return [decided.get(outcome.record_id, outcome) for outcome in self.outcomes()], bool(decided)

    def decide(self, values: Iterable[Value], verdict: Verdict, typed: Any = None, note: str = "") -> None:
        """Accept, reject or correct. To accept or correct a rejection is to restore it."""
        values = list(values)
        if verdict == "corrected" and len({(value.row, value.field) for value in values}) < len(values):
            raise ConfigError("This cell holds several values. Pass the row of .claims() to correct.")
        self._save([self._decision(value, verdict, typed, note) for value in values])

    def add(self, row: Row, field: Field, typed: Any, note: str = "") -> None:
        """Give a value that the extractor missed. `row` need not be one of the sheet's yet."""
        claim = typed_claim(field, typed, bare_claim(field.name, "", row.label))
        for value in row.of(field.name):
            if value.origin == "added":
                return self.decide([value], "corrected", typed, note)
            if value.in_table and same_reading(claim, value.shown):
                return self.decide([value], "corrected" if value.correction else "accepted", typed, note)
            if value.in_table:
                raise ConfigError(
                    f"{row.label} already has the {field.name} {value!r}. Correct it, or give a context "
                    "to add another row."
                )
        anchor = Anchor(origin="added", claim=claim, context=row.context, siblings=row.siblings(field.name))
        given = (placed(self.paper(row.record_id), claim),)
        return self._save([_entry(row.record_id, "added", anchor, given, note)])

    def undo(self) -> list[Decision]:
        """Take back the last call's decisions on this run's papers and fields."""
        with self.lock:
            log = [entry for sheet in self.sheets(decided_only=True).values() for entry in sheet.log]
            last = max((made for made, _ in log), default=0)
            self._log.remove(last)
        self._announce()
        return [decision for made, decision in log if made == last]

    def _logs(self, done: dict[str, Outcome]) -> dict[str, Versions]:
        """For each paper, the ids under which it has decisions: a renamed file keeps its own."""
        logs: dict[str, Versions] = defaultdict(dict)
        by_text = {each.identity.text_digest: key for key, each in done.items() if each.identity}
        for record_id, version in self._log.versions().items():
            if record_id in done:
                logs[record_id][record_id] = version
                continue
            for digest in self._marks_in_log(record_id, version) & by_text.keys():
                logs[by_text[digest]][record_id] = version
        return logs

    def _marks_in_log(self, record_id: str, version: object) -> set[str]:
        if (record_id, version) not in self._marks:
            marks = {mark for _, decision in self._log.of(record_id) for mark in decision.paper}
            self._marks[record_id, version] = marks
        return self._marks[record_id, version]

    def _sheet(self, outcome: Outcome, version: Versions) -> Sheet:
        known = self._sheets.get(outcome.record_id)
        if known and known[0] == version and (known[1].outcome is outcome or known[1].outcome == outcome):
            return known[1]
        entries = sorted((entry for key in version for entry in self._log.of(key)), key=itemgetter(0))
        log = [(made, replace(decision, record_id=outcome.record_id)) for made, decision in entries]
        sheet = Sheet(outcome, self.fields, log, self._paper_marks(outcome) if log else ())
        self._sheets[outcome.record_id] = version, sheet
        return sheet

    def _paper_marks(self, outcome: Outcome) -> tuple[str, ...]:
        record = self.store.record(outcome.record_id)
        digest = outcome.identity.text_digest if outcome.identity else ""
        return tuple(filter(None, (outcome.title, digest, record.version if record else "")))

    def _decision(self, value: Value, verdict: Verdict, typed: Any, note: str) -> Decision:
        sheet = self._sheets[value.row.record_id][1]
        current = value.row.position < len(sheet.rows) and sheet.rows[value.row.position] is value.row
        if not current:
            raise ConfigError("The table has changed meanwhile. Look at the value again.")
        if value.origin != "extracted":
            return self._entered(sheet, value, verdict, typed, note)
        given = (typed_claim(self.field(value.field), typed, value.claim),) if verdict == "corrected" else ()
        return _entry(value.row.record_id, verdict, sheet.anchors.of(value), given, note)

    def _entered(self, sheet: Sheet, value: Value, verdict: Verdict, typed: Any, note: str) -> Decision:
        """A decision on what is, or would be, in the table only by a person's word."""
        row, earlier = value.row, value.decision
        anchor = earlier.anchor if earlier else sheet.anchors.of(value)
        claims = (earlier and earlier.given) or (row.rejection.claims if row.rejection else ())
        given = [claim for claim in claims if claim.field != sheet.label_field]
        others = [claim for claim in given if claim.field != value.field]
        if verdict == "rejected":
            if row.rejection or value.is_name or not others:
                return _entry(row.record_id, "rejected", anchor, tuple(given), note)
            given = others
        elif value.field == sheet.label_field and given:
            if verdict == "corrected":
                name = typed_claim(self.field(value.field), typed, value.claim).text
                given = [replace(claim, label=name) for claim in given]
        elif verdict == "corrected" or not given:
            given = [*others, self._restored(value, typed)]
        verdict = "added" if anchor.origin == "added" else "restored"
        return _entry(row.record_id, verdict, anchor, tuple(given), note)

    def _restored(self, value: Value, typed: Any) -> Claim:
        claim = value.shown
        if value.field in ("", self.label_field) or value.field not in (each.name for each in self.fields):
            raise ConfigError("This rejection holds no value to restore. Add the object's values instead.")
        field = self.field(value.field)
        if typed is None:
            typed = claim.text
            if field.unit and not any(found.unit for found in find_quantities(typed)):
                raise ConfigError(f"{typed!r} has no unit. Give the value with its unit to restore it.")
        claim = typed_claim(field, typed, claim)
        return claim if claim.evidence else placed(self.paper(value.row.record_id), claim)

    def _save(self, decisions: list[Decision]) -> None:
        if not all(isinstance(decision.note, str) for decision in decisions):
            raise ConfigError("A note must be text.")
        papers = {decision.record_id for decision in decisions}
        marks = {key: self._paper_marks(self._sheets[key][1].outcome) for key in papers}
        self._log.append(replace(decision, paper=marks[decision.record_id]) for decision in decisions)
        self._announce()

    def _announce(self) -> None:
        with self.lock:
            for listener in list(self.listeners):
                listener()


def _entry(record_id: str, verdict: Verdict, anchor: Anchor, given: tuple[Claim, ...], note: str) -> Decision:
    return Decision(record_id=record_id, verdict=verdict, anchor=anchor, given=given, note=note)


def _fields_of(outcomes: Iterable[Outcome]) -> tuple[Field, ...]:
    """For an extractor that declares none."""
    rows = [row for outcome in outcomes for row in outcome.findings.rows()]
    names = dict.fromkeys(name for row in rows for name in row if name not in ("context", "record_id"))
    fields = []
    for name in sorted(names, key=lambda name: name != "name"):
        is_number = all(type(row.get(name)) in (int, float, type(None)) for row in rows)
        fields.append(Field(name, unit="" if is_number else None))
    parts = {column for field in fields for column in field.columns[1:]}
    return tuple(field for field in fields if field.name not in parts)
