"""`Audit`: the extractor's error rate, from a random sample of values that a person checks."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING, Any

from sciwidgets.errors import ConfigError
from sciwidgets.net.checks import check_count
from sciwidgets.records import fingerprint
from sciwidgets.review.readings import same_reading
from sciwidgets.review.rows import Value
from sciwidgets.review.session import Review
from sciwidgets.views import open_view

if TYPE_CHECKING:
    import pandas as pd


class Audit:
    """The same seed gives the same sample after a restart, and a larger sample includes a smaller one."""

    def __init__(self, review: Review, n: int = 50, seed: int = 0, confidence: float = 0.95) -> None:
        check_count("n", n)
        check_count("seed", seed, 0)
        if not isinstance(confidence, float) or not 0 < confidence < 1:
            raise ConfigError(f"confidence is a share between 0 and 1, such as 0.95, not {confidence!r}.")
        self._review, self.seed, self.confidence = review, seed, confidence
        values = shuffled(review, seed)
        if not values:
            raise ConfigError("The run has no values to audit. If it is still running, wait for it.")
        self.population = len(values)
        self.spots = [value.spot for value in values[:n]]

    @classmethod
    def done_so_far(cls, review: Review) -> Audit | None:
        """The largest audit with the default seed whose sample has been checked, if any."""
        size = sum(1 for _ in takewhile(lambda value: not value.is_open, shuffled(review, 0)))
        return cls(review, size) if size else None

    def values(self) -> list[Value]:
        sheets = self._review.sheets()
        return [
            sheets[record_id].rows[position].of(field)[nth]
            for record_id, position, field, nth in self.spots
            if record_id in sheets
        ]

    @property
    def size(self) -> int:
        return len(self.spots)

    @property
    def sample(self) -> pd.DataFrame:
        """A row a value. The rows can be passed to `run.accept` and its kin."""
        from sciwidgets.review.listings import values_frame

        values = self.values()
        return values_frame(values).assign(decision=[_verdict(value) for value in values])

    @property
    def checked(self) -> int:
        return sum(not value.is_open for value in self.values())

    @property
    def errors(self) -> int:
        """Values that were rejected or changed, or whose object's name was."""
        return sum(_is_wrong(value) or _is_wrong(value.row.name) for value in self.values())

    @property
    def error_rate(self) -> float | None:
        """None until the whole sample is checked, since those checked first tend to be the doubtful."""
        return self.errors / self.size if self.checked == self.size else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Clopper and Pearson's exact interval for the rate."""
        from scipy.special import betaincinv

        if (rate := self.error_rate) is None:
            return None
        if self.size == self.population:
            return rate, rate
        wrong, tail = self.errors, (1 - self.confidence) / 2
        right = self.size - wrong
        return (
            float(betaincinv(wrong, right + 1, tail)) if wrong else 0.0,
            float(betaincinv(wrong + 1, right, 1 - tail)) if right else 1.0,
        )

    def review(self) -> Any:
        """The review widget, on this sample."""
        return open_view("review", self._review, audit=self)

    def __repr__(self) -> str:
        drawn = f"{self.size:,} random value{'s' * (self.size > 1)} of {self.population:,}"
        if (interval := self.interval) is None:
            return f"Audit of {drawn}: {self.checked:,} checked so far. The error rate follows the last."
        rate = f"{self.errors:,} wrong, an error rate of {self.error_rate:.1%}"
        if self.size == self.population:
            return f"Audit of all {self.size:,} values: {rate}."
        level = f"{100 * self.confidence:g}%"
        return (
            f"Audit of {drawn}: {rate} ({level} confidence interval {interval[0]:.1%} to {interval[1]:.1%})."
        )


def shuffled(review: Review, seed: int) -> list[Value]:
    """The extracted values, without the objects' names unless there is nothing else."""
    rows = (row for sheet in review.sheets().values() for row in sheet.rows)
    values = [value for row in rows for value in row.values if value.origin == "extracted"]
    values = [value for value in values if not value.is_name] or values

    def draw(value: Value) -> str:
        claim = value.claim
        return fingerprint(
            str(seed), value.row.record_id, claim.label, claim.field, claim.text, value.row.context
        )

    return sorted(values, key=draw)


def _verdict(value: Value) -> str:
    return "rejected" if value.row.rejected else value.verdict


def _is_wrong(value: Value | None) -> bool:
    return value is not None and (value.verdict == "rejected" or not same_reading(value.claim, value.shown))
