"""Checked items as rows: each once, however many parts of the paper repeated it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from sciwidgets.extraction.model.mentions import name_key
from sciwidgets.records import Claim

# A row is compared with this many earlier ones about its object, which keeps the work linear.
_COMPARED = 50
_NAMED_IN_NOTE = 5


class Row(Struct, kw_only=True):
    claims: list[Claim] = []
    context: str = ""
    # The heading of its first value's column, which stands in for a missing context.
    heading: str = ""
    # The model's answers for enums and booleans.
    choices: dict[str, Any] = {}
    # The keys that the model gave as bare numbers.
    numeric: frozenset[str] = frozenset()
    # The request that it came from.
    part: int = 0
    label_field: str | None = None

    @property
    def label(self) -> str:
        return self.claims[0].label if self.claims else ""


def merged(rows: Sequence[Row]) -> list[Row]:
    if len({row.label for row in rows}) == len(rows) and len({row.part for row in rows}) < 2:
        return list(rows)
    kept: list[Row] = []
    by_object: dict[str, list[Row]] = defaultdict(list)
    seen = set()
    for row in rows:
        name = name_key(row.label) or row.label
        identity = (
            name,
            row.context,
            str(row.choices),
            *(claim.place for claim in row.claims if claim.field != row.label_field),
        )
        if identity in seen:
            continue
        seen.add(identity)
        others = by_object[name]
        hosts = [other for other in others[-_COMPARED:] if _agree(row, other)]
        repeated = [other for other in hosts if _repeats(row, other)]
        if repeated or (name and len(hosts) == len(others) == 1 and _continues(row, hosts[0])):
            _absorb((repeated or hosts)[0], row)
        else:
            others.append(row)
            kept.append(row)
    for name, others in by_object.items():
        if name and len({row.heading for row in others}) > 1:
            for row in others:
                row.context = row.context or row.heading
    return kept


def marked_context(row: Row) -> str:
    """The context with the marks that must show in the table itself, and not only in the claims."""
    values = [claim for claim in row.claims if not isinstance(claim.value, str)]
    cited = ["cited"] if values and all(claim.cited for claim in values) else []
    unlinked = [f"unlinked {claim.field}" for claim in row.claims if not claim.linked]
    return "; ".join(dict.fromkeys(filter(None, [*row.context.split("; "), *cited, *unlinked])))


def review_notes(claims: Iterable[Claim]) -> list[str]:
    unlinked = [claim for claim in claims if not claim.linked]
    if not unlinked:
        return []
    named = [f"{each.field} {each.text}" + (f" of {each.label}" if each.label else "") for each in unlinked]
    more = f" and {len(named) - _NAMED_IN_NOTE} more" if len(named) > _NAMED_IN_NOTE else ""
    return [f"Unlinked, so review against the paper: {'; '.join(named[:_NAMED_IN_NOTE])}{more}."]


def _values(row: Row) -> dict[str, list[object]]:
    values: dict[str, list[object]] = defaultdict(list)
    for claim in row.claims:
        if claim.field != row.label_field:
            values[claim.field].append((claim.value, claim.lo, claim.hi, claim.unit))
    return values | {field: [choice] for field, choice in row.choices.items()}


def _agree(row: Row, other: Row) -> bool:
    mine, theirs = _values(row), _values(other)
    same_context = row.context == other.context or not (row.context and other.context)
    return same_context and all(mine[field] == theirs[field] for field in mine.keys() & theirs.keys())


def _repeats(row: Row, other: Row) -> bool:
    """One says no more than the other, and they are not two rows of one table."""
    mine, theirs = _values(row).keys(), _values(other).keys()
    first, second = row.claims[-1:], other.claims[-1:]
    for a, b in ((a.place, b.place) for a, b in zip(first, second, strict=False) if mine and theirs):
        if None not in (a.row, b.row) and a.table == b.table and a.row != b.row and a.column == b.column:
            return False
    return mine <= theirs or theirs <= mine


def _continues(row: Row, other: Row) -> bool:
    """Other fields of the same object, which the model could not join because it saw them apart."""
    return row.part != other.part and row.context == other.context


def _absorb(host: Row, row: Row) -> None:
    doubtful = {claim.field for claim in host.claims if not claim.linked}
    doubtful &= {claim.field for claim in row.claims if claim.linked}
    host.claims = [claim for claim in host.claims if claim.field not in doubtful]
    filled = {claim.field for claim in host.claims}
    host.claims += (claim for claim in row.claims if claim.field not in filled)
    host.choices = row.choices | host.choices
    host.numeric |= row.numeric
    host.context = host.context or row.context
