"""From findings to rows: one row for what belongs together, and no value twice or overwritten."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sciwidgets.extraction.entities import build_entity
from sciwidgets.extraction.fields import Field, label_field
from sciwidgets.extraction.findings import Finding, Findings
from sciwidgets.extraction.repeats import COMPARED, comparable, news, same_value, without_narrower
from sciwidgets.records import Entity, Extraction

Row = dict[str, Finding]


def assemble(fields: Sequence[Field], findings: Findings) -> Extraction:
    """A paper's rows. Those of tables come first, and the paper's own values before quoted ones."""
    tabled = without_narrower([found for found in findings.found if _in_table(found)], findings)
    told = news([found for found in findings.found if not _in_table(found)], tabled, findings)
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


def _rows_of_lines(findings: Iterable[Finding]) -> list[Row]:
    lines: dict[tuple[int, ...], list[Finding]] = defaultdict(list)
    for found in findings:
        lines[found.line].append(found)
    return [row for line in lines.values() for row in _rows_of_line(line)]


def _rows_of_line(line: list[Finding]) -> list[Row]:
    """A row a variant. A value that has none, such as a distance beside two radii, holds for them all."""
    variants: dict[str, list[Row]] = defaultdict(list)
    named = {comparable(found.variant) for found in line}
    for found in line:
        # The only mass, noted "A", goes with the temperature of A and not with that of B.
        note = comparable(found.note)
        rows = variants[comparable(found.variant) or (note if note in named else "")]
        field = found.claim.field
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
    return found.note == other.note and same_value(found, other)


def _merged(rows: list[Row]) -> list[Row]:
    """Join rows about one object from different blocks or sentences, where nothing tells them apart."""
    merged: list[Row] = []
    alike: dict[tuple[str, str, bool], list[Row]] = defaultdict(list)
    for row in rows:
        first = next(iter(row.values()))
        others = alike[first.key or str(first.line[0]), comparable(_setting(row)), _is_cited(row)]
        hosts = [other for other in others[:COMPARED] if _fits(row, other)]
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
            claims.insert(0, findings.text_claim(label, name, name.meant or name.text))
        else:
            context.insert(0, name.meant or name.text)
    if all(
        found.claim.cited for found in row.values() if not isinstance(found.claim.value, str)
    ) and _is_cited(row):
        context.append("cited")
    return build_entity(fields, claims, _joined(context))
