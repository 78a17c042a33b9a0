"""How far a row can be trusted: completeness, broken rules, and the flag that sums them up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from sciwidgets.errors import ColumnError, ConfigError
from sciwidgets.processors.cells import (
    TEXT,
    Mask,
    distinct,
    filled,
    holds_numbers,
    is_empty,
    numbers,
    text_column,
    texts,
)
from sciwidgets.processors.columns import (
    COMPLETENESS,
    CONFLICTS,
    QUALITY_FLAG,
    SEPARATOR,
    VIOLATIONS,
    field_columns,
    listed,
    require,
    run_fields,
)
from sciwidgets.processors.marks import Marks
from sciwidgets.processors.quantity import Quantity
from sciwidgets.processors.validators import (
    CompositeValidator,
    KeywordExclusionValidator,
    NumericRangeValidator,
    RecordValidator,
)

FLAGS = ("Confirmed", "Needs Review", "Low Confidence")


class CompletenessStep:
    """Adds `completeness_pct`: the share of the tracked fields that a row has. A limit or range counts."""

    def __init__(self, tracked_fields: Iterable[str] | None = None) -> None:
        self.tracked_fields = None if tracked_fields is None else list(dict.fromkeys(listed(tracked_fields)))

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        tracked = run_fields(frame) if self.tracked_fields is None else self.tracked_fields
        if not tracked and len(frame):
            raise ColumnError(
                'There is no field to count. Name some, as in completeness(["radius", "mass"]).'
            )
        require(frame, tracked)
        fields = field_columns(frame)
        count = np.zeros(len(frame))
        for name in tracked:
            columns = fields.get(name, [name])
            count += Quantity(frame, columns).filled if len(columns) > 1 else filled(frame[name])
        return frame.assign(**{COMPLETENESS: (100 * count / len(tracked)).round(1)})


class QualityFlagStep:
    """Adds `quality_flag`. Confirmed is complete, with no conflict, violation, or value in doubt."""

    def __init__(self, review_threshold: float = 50) -> None:
        if not isinstance(review_threshold, int | float | np.number) or not 0 <= review_threshold <= 100:
            raise ConfigError(f"review_threshold is a percentage from 0 to 100, not {review_threshold!r}.")
        self.review_threshold: float = float(review_threshold)

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        if COMPLETENESS not in frame.columns:
            frame = CompletenessStep().process(frame)
        require(frame, [COMPLETENESS])
        completeness = numbers(frame[COMPLETENESS])
        confirmed = completeness >= 100
        for name in {CONFLICTS, VIOLATIONS}.intersection(frame.columns):
            confirmed &= is_empty(texts(frame[name]))
        if (doubt := Marks(frame).doubt()) is not None:
            confirmed &= doubt == 0
        level = np.where(confirmed, 0, np.where(completeness >= self.review_threshold, 1, 2))
        return frame.assign(**{QUALITY_FLAG: text_column(pa.array(FLAGS, TEXT).take(level))})


class ValidationStep:
    """Adds `violations`: the rules that each row breaks, or empty text. No row is dropped."""

    def __init__(self, *validators: RecordValidator) -> None:
        if not validators:
            raise ConfigError('Pass a validator, as in validate(NumericRangeValidator({"radius": (0, 50)})).')
        self.validator = CompositeValidator(validators)

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        require(frame, self.validator.checked_fields)
        rows = np.flatnonzero(_suspects(self.validator, frame))
        found = (self.validator.validate(entity).violations for entity in _entities(frame.iloc[rows]))
        messages = {
            row: [each.message for each in broken] for row, broken in zip(rows, found, strict=True) if broken
        }
        return with_violations(frame, messages)


def _suspects(validator: RecordValidator, frame: pd.DataFrame) -> Mask:
    """The rows that could fail, so that most need not become entities. For a user's validator, all rows."""
    suspect = np.zeros(len(frame), dtype=np.bool_)
    if type(validator) is CompositeValidator:
        for each in validator.validators:
            suspect |= _suspects(each, frame)
    elif type(validator) is NumericRangeValidator:
        for name, (low, high) in validator.ranges.items():
            values, column = numbers(frame[name]), frame[name]
            stated = (
                frame[frame.columns.intersection([name, f"{name}_lo", f"{name}_hi"])]
                .notna()
                .to_numpy()
                .any(axis=1)
            )
            suspect |= stated & ~((low <= values) & (values <= high) & holds_numbers(column))
    elif type(validator) is KeywordExclusionValidator:
        codes, words = distinct(texts(frame[validator.field]))
        suspect |= np.array(
            [not validator.is_valid({validator.field: word}) for word in words.to_pylist()], bool
        )[codes]
    else:
        suspect[:] = True
    return suspect


def with_violations(frame: pd.DataFrame, messages: dict[Any, list[str]]) -> pd.DataFrame:
    """Add messages, by row number, to `violations`."""
    cells = texts(frame[VIOLATIONS]).to_pylist() if VIOLATIONS in frame.columns else [""] * len(frame)
    for row, added in messages.items():
        cells[row] = SEPARATOR.join(dict.fromkeys(filter(None, [*cells[row].split(SEPARATOR), *added])))
    # A flag set before this check could still say Confirmed.
    unflagged = frame.drop(columns=QUALITY_FLAG, errors="ignore")
    return unflagged.assign(**{VIOLATIONS: text_column(pa.array(cells, TEXT))})


def _entities(frame: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Each row, with None for a missing cell, as in the entities of a run."""
    names = list(frame.columns)
    for start in range(0, len(frame), 50_000):
        batch = frame.iloc[start : start + 50_000]
        columns = [
            np.where(cells.isna(), np.array(None), cells.to_numpy(dtype=object)).tolist()
            for _, cells in batch.items()
        ]
        yield from (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))
