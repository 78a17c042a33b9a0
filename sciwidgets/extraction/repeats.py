"""Which findings add nothing: a value said again, or a narrower quantity beside the plain one."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections import defaultdict
from operator import attrgetter

from sciwidgets.extraction.findings import Finding, Findings
from sciwidgets.records import Claim

# A value is compared with this many others at most, which keeps the work linear.
COMPARED = 30

_SIZE = attrgetter("size")


def without_narrower(tabled: list[Finding], findings: Findings) -> list[Finding]:
    """Where an object has a plain "radius", its "core radius" is another quantity."""
    plain = {found.subject for found in tabled if not found.qualified}
    kept = []
    for found in tabled:
        if found.qualified and found.subject in plain:
            _reject_narrower(found, findings)
        else:
            kept.append(found)
    return kept


def news(told: list[Finding], tabled: list[Finding], findings: Findings) -> list[Finding]:
    """The values in prose that add something to the tables and to each other."""
    if not told:
        return []
    by_field: dict[str, list[Finding]] = defaultdict(list)
    by_subject: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for found in sorted(tabled, key=_SIZE):
        by_field[found.claim.field].append(found)
        by_subject[found.subject].append(found)
    plain = {found.subject for found in tabled if not found.qualified}
    names = {found.key for found in tabled}
    earlier: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    kept = []
    # The fullest statement of a value is the one to keep.
    for found in sorted(told, key=_vagueness):
        claim = found.claim
        near = _near(found, by_subject[found.subject]) + _near(found, by_field[claim.field])
        said = [other for other in earlier[found.subject][-COMPARED:] if _same_setting(found, other)]
        if any(_repeats(found, other) for other in near + said):
            continue
        if found.loose and near:
            reason = (
                f"The paper's table of {claim.field} does not list this value; it may be of something else."
            )
            findings.reject("not-in-table", reason, claim.field, claim.text, claim.label)
        elif found.key not in names and (twin := _twin(found, near)):
            reason = (
                f"The table gives the same value for {twin.claim.label}, which may be another name for it."
            )
            findings.reject("repeat", reason, claim.field, claim.text, claim.label)
        elif found.qualified and found.subject in plain:
            _reject_narrower(found, findings)
        else:
            earlier[found.subject].append(found)
            kept.append(found)
    return sorted(kept, key=lambda found: found.claim.place.start)


def same_value(first: Finding, second: Finding) -> bool:
    """Equal as far as they are printed."""
    one, other = first.claim, second.claim
    if isinstance(one.value, str) or isinstance(other.value, str):
        return one.value == other.value
    tolerance = max(first.rounding, second.rounding, _slack(one), _slack(other))
    if one.value is None and abs((one.hi or 0) - (other.hi or 0)) > tolerance:
        return False
    return _shape(one) == _shape(other) and abs(first.size - second.size) <= tolerance


def comparable(setting: str) -> str:
    return re.sub(r"[^\w.]", "", setting).lower()


def _reject_narrower(found: Finding, findings: Findings) -> None:
    claim, called = found.claim, found.note or found.variant
    reason = f"The paper calls this {called!r}, and gives {claim.field} itself elsewhere."
    findings.reject("other-quantity", reason, claim.field, claim.text, claim.label)


def _vagueness(found: Finding) -> tuple[bool, bool, bool, float]:
    return found.claim.cited, found.claim.lo is None, not found.variant, found.rounding


def _near(found: Finding, by_size: list[Finding]) -> list[Finding]:
    middle = bisect_left(by_size, found.size, key=_SIZE)
    return by_size[max(0, middle - COMPARED // 2) : middle + COMPARED // 2]


def _twin(found: Finding, near: list[Finding]) -> Finding | None:
    """Three equal digits are seldom chance."""
    is_telling = found.rounding < abs(found.size) / 200
    return next((other for other in near if is_telling and math.isclose(found.size, other.size)), None)


def _repeats(found: Finding, other: Finding) -> bool:
    """The same value, of the same object or of one named at more length ("Kepler-9 b" and "Kepler-9")."""
    short, long = sorted((found.key, other.key), key=len)
    _, shared, rest = long.partition(short) if short else ("", "", "")
    is_related = not short or (shared and not rest[:1].isdigit())
    return bool(is_related or found.loose) and (same_value(found, other) or _is_cut_short(found, other))


def _is_cut_short(found: Finding, other: Finding) -> bool:
    """24.2 for 24.278."""
    is_finer = 2 * other.rounding < found.rounding
    are_values = found.claim.value is not None and other.claim.value is not None
    return are_values and is_finer and 0 < abs(other.size) - abs(found.size) < 1.99 * found.rounding


def _same_setting(found: Finding, other: Finding) -> bool:
    return not found.variant or comparable(found.variant) in comparable(other.variant)


def _slack(claim: Claim) -> float:
    """A median and a mean of one fit differ by a small part of its error."""
    if claim.value is None or claim.lo is None or claim.hi is None:
        return 0
    return (claim.hi - claim.lo) / 20


def _shape(claim: Claim) -> tuple[bool, ...]:
    return () if claim.value is not None else (claim.lo is None, claim.hi is None)
