"""`Desk`: which rows the widget lists, in which order, and which cell is selected."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from sciwidgets.review.audit import Audit
from sciwidgets.review.bulk import in_bulk
from sciwidgets.review.doubts import Doubts
from sciwidgets.review.rows import Row, Spot, Value
from sciwidgets.review.session import Review
from sciwidgets.review.sheet import Sheet

PAGE_ROWS = 10

Line = tuple[str, int]


class Desk:
    """Rows keep their order until the view changes, so that none jumps away after a decision."""

    @in_bulk()
    def __init__(self, review: Review, audit: Audit | None) -> None:
        self.review, self.audit = review, audit
        self.sampled = set(audit.spots if audit else ())
        self.fields = [field.name for field in review.fields]
        self.sheets = self._judged = review.sheets()
        self.doubts = Doubts(self.sheets)
        self.lines: dict[Line, int] = {}
        self.cursor: Spot | None = None
        self.show("audit" if audit else "queue", "")

    def show(self, view: str, search: str) -> None:
        """`view` is queue, table, decided or audit."""
        self.view, self.search = view, search
        self._order(self._lines())
        listed = self.cursor and self.cursor[:2] in self.lines
        if not listed or view in ("queue", "audit"):
            self.cursor = None
            self.advance()

    def refresh(self) -> None:
        """Catch up with decisions, and with a run that is still going."""
        before, self.sheets = self.sheets, self.review.sheets()
        self.fields = [field.name for field in self.review.fields]
        changed = [(before.get(key), new) for key, new in self.sheets.items() if before.get(key) is not new]
        gone = before.keys() - self.sheets.keys()
        if gone or any(old is None or _substance(old) != _substance(new) for old, new in changed):
            self._judged, self.doubts = self.sheets, Doubts(self.sheets)
        elif self.view != "decided":
            return
        kept = [
            line for line in self.lines if line[0] in self.sheets and line[1] < len(self.sheets[line[0]].rows)
        ]
        self._order(chain(kept if self.view != "table" else (), self._lines()))
        if not self.cursor or self.cursor[:2] not in self.lines:
            self.cursor = None
            self.advance()

    @property
    def line(self) -> int:
        return self.lines[self.cursor[:2]] if self.cursor else 0

    @property
    def row(self) -> Row | None:
        return self._row(self.cursor[:2]) if self.cursor else None

    @property
    def value(self) -> Value | None:
        """None in an empty cell."""
        return self._at(self.sheets, self.cursor) if self.cursor else None

    def page(self) -> list[Row]:
        first = self.line // PAGE_ROWS * PAGE_ROWS
        return [self._row(line) for line in self._listed[first : first + PAGE_ROWS]]

    def judged(self, value: Value) -> Value:
        """The value as `doubts` knows it: a decision makes all of a paper's values anew."""
        return self._in(self._judged, value)

    def current(self, value: Value) -> Value:
        return self._in(self.sheets, value)

    def is_wanted(self, value: Value) -> bool:
        """Whether it is one that this view asks the user to check."""
        wanted = (
            value.spot in self.sampled if self.view == "audit" else self.judged(value) in self.doubts.kinds
        )
        return wanted and value.is_open

    def select(self, spot: Spot) -> None:
        sheet = self.sheets.get(spot[0])
        if sheet and spot[1] < len(sheet.rows):
            if spot[:2] not in self.lines:
                self._order([*self._listed[: self.line + 1], spot[:2], *self._listed[self.line + 1 :]])
            self.cursor = spot

    def move(self, down: int, right: int) -> None:
        if not self.cursor:
            return
        line = self._listed[max(0, min(self.line + down, len(self._listed) - 1))]
        row = self._row(line)
        spots = [(*line, field, nth) for field in self.fields for nth in range(len(row.of(field)) or 1)]
        at = next((at for at, spot in enumerate(spots) if spot[2:] == self.cursor[2:]), 0)
        self.cursor = row.values[0].spot if row.rejection else spots[max(0, min(at + right, len(spots) - 1))]

    def advance(self) -> None:
        """To the next value that wants checking or, when none is left, the next undecided one."""
        wanted = (
            filter(self.is_wanted, self._ahead()) if self.view in ("queue", "audit") and self.left() else ()
        )
        rest = (
            ()
            if self.view == "audit"
            else (each for each in self._ahead() if each.is_open and not each.is_name)
        )
        if found := next(chain(wanted, rest, () if self.cursor else self._ahead()), None):
            self.cursor = found.spot

    def left(self) -> int:
        """How many values want checking."""
        if self.audit and self.view == "audit":
            return self.audit.size - self.audit.checked
        return sum(self.current(value).is_open for value in self.doubts.kinds)

    def _ahead(self) -> Iterator[Value]:
        """Every value from the cursor on, and round to it again."""
        order = {field: at for at, field in enumerate(self.fields)}
        rows = map(self._row, chain(self._listed[self.line :], self._listed[: self.line + 1]))
        here = (order.get(self.cursor[2], 0), self.cursor[3]) if self.cursor else (-1, 0)
        for count, row in enumerate(rows):
            for value in sorted(row.values, key=lambda value: order.get(value.field, 0)):
                if count or (order.get(value.field, 0), value.spot[3]) > here:
                    yield value

    def _lines(self) -> list[Line]:
        rows = [row for sheet in self.sheets.values() for row in sheet.rows]
        if self.view == "queue":
            current = map(self.current, self.doubts.kinds)
            rows = [*(value.row for value in current if value.is_open), *rows]
        elif self.view == "decided":
            rows = [row for row in rows if any(value.decision for value in row.values)]
        elif self.audit and self.view == "audit":
            # Paper by paper, which saves turning back.
            sampled = {spot[:2] for spot in self.sampled}
            rows = [row for row in rows if (row.record_id, row.position) in sampled]
        if words := self.search.casefold().split():
            texts = (f"{row.label} {row.record_id} {row.context}".casefold() for row in rows)
            rows = [row for row, text in zip(rows, texts, strict=True) if all(word in text for word in words)]
        return [(row.record_id, row.position) for row in rows]

    def _order(self, lines: Iterator[Line] | list[Line]) -> None:
        self._listed = list(dict.fromkeys(lines))
        self.lines = {line: at for at, line in enumerate(self._listed)}

    def _row(self, line: Line) -> Row:
        return self.sheets[line[0]].rows[line[1]]

    def _in(self, sheets: dict[str, Sheet], value: Value) -> Value:
        if self.sheets[value.row.record_id] is self._judged[value.row.record_id]:
            return value
        return self._at(sheets, value.spot) or value

    @staticmethod
    def _at(sheets: dict[str, Sheet], spot: Spot) -> Value | None:
        record_id, position, field, nth = spot
        values = sheets[record_id].rows[position].of(field)
        return values[nth] if nth < len(values) else None


def _substance(sheet: Sheet) -> object:
    """All that bears on the doubts. Accepting a value changes no number."""
    return sheet.outcome, {decision for decision in sheet.applied if decision.verdict != "accepted"}
