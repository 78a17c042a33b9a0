"""From findings to rows: one row for what belongs together, and no value twice or overwritten."""

from __future__ import annotations

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from sciwidgets.extraction.entities import build_entity
from sciwidgets.extraction.fields import Field, label_field
from sciwidgets.extraction.findings import Finding, Findings
from sciwidgets.extraction.phrases import name_key
from sciwidgets.quantities import printed_step
from sciwidgets.records import Claim, Entity, Extraction

Row = dict[str, Finding]

# A value is compared with this many earlier ones at most, which keeps the work linear.
_COMPARED = 50
_CONVERSION_ERROR = 1e-9


def assemble(fields: Sequence[Field], findings: Findings) -> Extraction:
    """A paper's rows. Those of tables come first, and the paper's own values before quoted ones."""
    tabled = _without_narrower([found for found in findings.found if _in_table(found)], findings)
    told = _news([found for found in findings.found if not _in_table(found)], tabled, findings)
    rows = _merged([*_rows_of_lines(tabled), *_rows_of_lines(told)])
    rows.sort(key=_is_cited)
    entities = (_entity(fields, row, findings) for row in rows)
    return Extraction(entities, dict.fromkeys(findings.rejections))


def assemble_lines(fields: Sequence[Field], findings: Findings) -> Extraction:
    """The rows of one table, as they stand."""
    entities = (_entity(fields, row, findings) for row in _rows_of_lines(findings.found))
    return Extraction(entities, findings.rejections)


def _in_table(found: Finding) -> bool:
    return found.claim.place.row is not None


def _key(found: Finding) -> str:
    return name_key(found.name.text) if found.name else ""


def _without_narrower(tabled: list[Finding], findings: Findings) -> list[Finding]:
    """Where an object has a plain "radius", its "core radius" is another quantity."""
    plain = {(_key(found), found.claim.field) for found in tabled if not found.qualified}
    kept = []
    for found in tabled:
        if found.qualified and (_key(found), found.claim.field) in plain:
            _reject_narrower(found, findings)
        else:
            kept.append(found)
    return kept


def _reject_narrower(found: Finding, findings: Findings) -> None:
    claim = found.claim
    reason = (
        f"The paper calls this {found.note or found.variant!r}, and gives {claim.field} itself elsewhere."
    )
    findings.reject("other-quantity", reason, claim.field, claim.text, claim.label)


def _news(told: list[Finding], tabled: list[Finding], findings: Findings) -> list[Finding]:
    """The values in prose that add something to the tables and to each other."""
    if not told:
        return []
    by_size: dict[str, list[Finding]] = defaultdict(list)
    for found in sorted((found for found in tabled if not isinstance(found.claim.value, str)), key=_size):
        by_size[found.claim.field].append(found)
    plain = {(_key(found), found.claim.field) for found in tabled if not found.qualified}
    names = set(map(_key, tabled))
    earlier: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    kept = []
    # The fullest statement of a value is the one to keep.
    for found in sorted(told, key=_vagueness):
        claim, same = found.claim, earlier[_key(found), found.claim.field]
        near = _near(found, by_size[claim.field])
        if any(_repeats(found, other) for other in near):
            continue
        if any(_repeats(found, other) and _same_setting(found, other) for other in same[-_COMPARED:]):
            continue
        if found.loose and by_size[claim.field]:
            reason = f"The paper's table of {claim.field} does not list this value, which may be of something else."
            findings.reject("not-in-table", reason, claim.field, claim.text, claim.label)
        elif _key(found) not in names and (twin := _twin(found, near)):
            reason = (
                f"The table gives the same value for {twin.claim.label}, which may be another name for it."
            )
            findings.reject("repeat", reason, claim.field, claim.text, claim.label)
        elif found.qualified and (_key(found), claim.field) in plain:
            _reject_narrower(found, findings)
        else:
            same.append(found)
            kept.append(found)
    return sorted(kept, key=lambda found: found.claim.place.start)


def _twin(found: Finding, near: list[Finding]) -> Finding | None:
    """Three equal digits are seldom chance."""
    is_telling = 0 < (printed_step(found.claim.text) or 0) < 0.01
    return next((other for other in near if is_telling and math.isclose(_size(found), _size(other))), None)


def _size(found: Finding) -> float:
    claim = found.claim
    return next(
        number for number in (claim.value, claim.lo, claim.hi, 0.0) if isinstance(number, int | float)
    )


def _vagueness(found: Finding) -> tuple[bool, bool, bool, float]:
    claim = found.claim
    return claim.cited, claim.lo is None, not found.variant, round(printed_step(claim.text) or 0, 6)


def _tolerance(found: Finding) -> float:
    """Half the last printed digit, but never so much that "1" repeats 1.4."""
    return abs(_size(found)) * (min((printed_step(found.claim.text) or 0) / 2, 0.06) + _CONVERSION_ERROR)


def _near(found: Finding, by_size: list[Finding]) -> list[Finding]:
    reach = max(_tolerance(found), abs(_size(found)) * 0.06)
    start = bisect_left(by_size, _size(found) - reach, key=_size)
    return by_size[start : bisect_right(by_size, _size(found) + reach, key=_size)]


def _same_value(first: Finding, second: Finding) -> bool:
    one, other = first.claim, second.claim
    if isinstance(one.value, str) or isinstance(other.value, str):
        return one.value == other.value
    if _shape(one) != _shape(other):
        return False
    tolerance = max(_tolerance(first), _tolerance(second), _slack(one), _slack(other))
    if one.value is None and abs((one.hi or 0) - (other.hi or 0)) > tolerance:
        return False
    return abs(_size(first) - _size(second)) <= tolerance


def _slack(claim: Claim) -> float:
    """A median and a mean of one fit differ by a small part of its error."""
    has_error = claim.value is not None and claim.lo is not None and claim.hi is not None
    return ((claim.hi or 0) - (claim.lo or 0)) / 50 if has_error else 0


def _is_cut_short(found: Finding, other: Finding) -> bool:
    """24.2 for 24.278."""
    rest = abs(_size(other)) - abs(_size(found))
    return _shape(found.claim) == _shape(other.claim) == () and 0 < rest < 1.99 * _tolerance(
        found
    ) > 4 * _tolerance(other)


def _shape(claim: Claim) -> tuple[bool, ...]:
    return () if claim.value is not None else (claim.lo is None, claim.hi is None)


def _repeats(found: Finding, other: Finding) -> bool:
    """The same value, of the same object or of one named at more length ("Kepler-9 b" and "Kepler-9")."""
    short, long = sorted((_key(found), _key(other)), key=len)
    related = not short or (short in long and not re.search(rf"{re.escape(short)}\d", long))
    return (related or found.loose) and (_same_value(found, other) or _is_cut_short(found, other))


def _same_setting(first: Finding, second: Finding) -> bool:
    return not first.variant or _stripped(first.variant) in _stripped(second.variant)


def _stripped(setting: str) -> str:
    return re.sub(r"[^\w.]", "", setting).lower()


def _rows_of_lines(findings: Iterable[Finding]) -> list[Row]:
    lines: dict[tuple[int, ...], list[Finding]] = defaultdict(list)
    for found in findings:
        lines[found.line].append(found)
    return [row for line in lines.values() for row in _rows_of_line(line)]


def _rows_of_line(line: list[Finding]) -> list[Row]:
    """A row a variant. A value that has none, such as a distance beside two radii, holds for them all."""
    variants: dict[str, list[Row]] = defaultdict(list)
    for found in line:
        rows, field = variants[_stripped(found.variant)], found.claim.field
        if rows and field not in rows[-1]:
            rows[-1][field] = found
        elif not (
            rows and found.claim.text != rows[-1][field].claim.text and _restates(found, rows[-1][field])
        ):
            rows.append({field: found})
    common = variants.pop("", [])
    rows = [row for group in variants.values() for row in group]
    if len(common) == 1 and rows and not any(common[0].keys() & row.keys() for row in rows):
        return [common[0] | row for row in rows]
    return common + rows


def _restates(found: Finding, other: Finding) -> bool:
    """One value given again in another unit."""
    return found.note == other.note and _same_value(found, other)


def _merged(rows: list[Row]) -> list[Row]:
    """Join rows about one object from different blocks or sentences, where nothing tells them apart."""
    merged: list[Row] = []
    alike: dict[tuple[str, str, bool], list[Row]] = defaultdict(list)
    for row in rows:
        first = next(iter(row.values()))
        others = alike[_key(first) or str(first.line[0]), _stripped(_setting(row)), _is_cited(row)]
        hosts = [other for other in others[:_COMPARED] if _fits(row, other)]
        repeated = [other for other in hosts if row.keys() & other.keys()]
        if repeated or len(hosts) == 1:
            host = (repeated or hosts)[0]
            for field, found in row.items():
                if field not in host or (host[field].claim.lo is None and found.claim.lo is not None):
                    host[field] = found
        else:
            others.append(row)
            merged.append(row)
    return merged


def _fits(row: Row, other: Row) -> bool:
    first, second = next(iter(row.values())), next(iter(other.values()))
    if _in_table(first) and first.line[:3] == second.line[:3]:
        return False
    return all(_restates(row[field], other[field]) for field in row.keys() & other.keys())


def _is_cited(row: Row) -> bool:
    return any(found.claim.cited for found in row.values())


def _joined(parts: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, parts)))


def _setting(row: Row) -> str:
    return _joined(part for found in row.values() for part in (found.setting, found.variant))


def _entity(fields: Sequence[Field], row: Row, findings: Findings) -> Entity:
    claims = [found.claim for found in row.values()]
    context = [_setting(row), *(found.note for found in row.values())]
    if name := next(iter(row.values())).name:
        if label := label_field(fields):
            claims.insert(0, findings.text_claim(label, name, name.text))
        else:
            context.insert(0, name.text)
    if all(
        found.claim.cited for found in row.values() if not isinstance(found.claim.value, str)
    ) and _is_cited(row):
        context.append("cited")
    return build_entity(fields, claims, _joined(context))
