"""Which columns of text hold numbers, and under which decimal mark."""

from __future__ import annotations

import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sciwidgets.errors import TableError
from sciwidgets.tables.grid import is_number

_ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:ids?|identifiers?|name|key|code|doi|arxiv|pmc?id|bibcode|isbn|issn|accession|text)$"
    r"|^id[\W_]|^(?:sources|context|conflicts|violations|objid)$)|[a-z]I[Dd]$"
)
# Leading zeros, more digits than a float holds, and arXiv numbers.
_ANY_IS_ID = r"0\d+|\d{16,}"
_ALL_ARE_IDS = r"\d\d(?:0[1-9]|1[0-2])\.\d{4,5}"
_BLANK = r"(?i:n/?a|n\.[ad]\.?|nd|nan|null|none|<na>|#n/a|#div/0!|#value!|#num!|#ref!)|[-–—−?.…]*"
_GROUPING = " \u00a0\u2009\u202f'’"
_NUMBERS = {
    mark: rf"[-+−–]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
    rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+−]?\d+)?|[-+]?(?i:inf)"
    for mark, other in (".,", ",.")
}


def is_id_name(name: object) -> bool:
    return _ID_NAME.search(str(name)) is not None


def as_text(cells: pa.Array) -> Any:
    return pc.if_else(pc.equal(cells, ""), None, cells).to_pandas()


def units_row(columns: dict[str, pa.Array]) -> dict[str, str] | None:
    """The units of the columns, if the first row holds nothing else and stands over numbers."""
    firsts = {
        name: [cell.strip("()[]") for cell in cells[:20].to_pylist()] for name, cells in columns.items()
    }
    stated = {name: cells for name, cells in firsts.items() if cells and cells[0]}
    units = {name: cells[0] for name, cells in stated.items() if cells[0].strip("-–—")}
    if (
        not stated
        or len(columns) < 2
        or any(is_number(unit) or is_id_name(name) for name, unit in units.items())
    ):
        return None
    if not all(any(map(is_number, firsts[name][1:])) for name in units):
        return None
    from sciwidgets.quantities import compatible

    return units if all(compatible(unit, unit) for unit in units.values()) else None


def typed(columns: dict[str, pa.Array], decimal: str | None, separator: str) -> dict[str, Any]:
    """Numbers where all of a column's cells are numbers or blanks; otherwise text, with nothing lost."""
    values = {name: _without_blanks(cells) for name, cells in columns.items() if not is_id_name(name)}
    marks = {name: _possible_marks(cells) for name, cells in values.items()}
    proven = {fitting for fitting in marks.values() if len(fitting) == 1}
    result = {}
    for name, cells in columns.items():
        if fitting := marks.get(name):
            mark = fitting if len(fitting) == 1 else decimal or _mark(name, values[name], proven, separator)
            result[name] = _numbers(values[name], mark)
        elif name in values and _all(values[name], "(?i:true|false)"):
            truths = pc.equal(pc.utf8_lower(values[name]), "true").to_pandas()
            result[name] = truths.astype("boolean") if values[name].null_count else truths
        elif name in values and _all(cells, ""):
            result[name] = _numbers(values[name], ".")
        else:
            result[name] = as_text(cells)
    return result


def _matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$")


def _all(cells: pa.Array, pattern: str) -> bool:
    # Most columns that fail do so in their first cells.
    return pc.all(_matches(cells[:100], pattern)).as_py() is not False and bool(
        pc.all(_matches(cells, pattern)).as_py()
    )


def _without_blanks(cells: pa.Array) -> pa.Array:
    return pc.if_else(_matches(cells, _BLANK), None, cells)


def _possible_marks(cells: pa.Array) -> str:
    marks = "".join(mark for mark, pattern in _NUMBERS.items() if _all(cells, pattern))
    if marks and (pc.any(_matches(cells, _ANY_IS_ID)).as_py() or _all(cells, _ALL_ARE_IDS)):
        return ""
    return marks


def _mark(name: str, cells: pa.Array, proven: set[str], separator: str) -> str:
    """The mark of a column that fits both, like 1.234: that of the other columns, or else the usual one."""
    marked = cells.filter(pc.match_substring_regex(cells, "[.,]"))
    if not len(marked):
        return "."
    if len(proven) == 1:
        return next(iter(proven))
    example = marked[0].as_py()
    if separator == "," or (separator != ";" and "." in example):
        return "."
    if separator == ";" and "," in example:
        return ","
    raise TableError(
        f"{example!r} in column {name!r} may have a decimal mark or a thousands separator. "
        'Say which mark is decimal: decimal="." or decimal=",".'
    )


def _numbers(cells: pa.Array, mark: str) -> Any:
    content = bytes(cells.buffers()[2] or b"")
    changes = {**dict.fromkeys(_GROUPING + ".,".replace(mark, ""), ""), mark: ".", "−": "-", "–": "-"}
    for old, new in changes.items():
        if old != new and old.encode() in content:
            cells = pc.replace_substring(cells, old, new)
    values = cells.cast("float64")
    whole = not cells.null_count and _all(cells, r"[-+]?\d{1,15}")
    return (values.cast("int64") if whole else values).to_numpy(zero_copy_only=False, writable=True)
