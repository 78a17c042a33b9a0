"""A user's own table of right answers, read as entries in the run's units."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence, Set
from typing import Any

import pandas as pd
from msgspec.structs import replace

from sciwidgets.errors import ColumnError, ConfigError, QuantityError, UnitError
from sciwidgets.extraction.fields import Field, label_field
from sciwidgets.quantities import (
    Heading,
    Measurement,
    compatible,
    convert,
    is_blank,
    parse_column,
    parse_heading,
    printed_step,
)
from sciwidgets.records import Claim
from sciwidgets.review.entries import Entry
from sciwidgets.review.paper_names import PaperNames
from sciwidgets.review.readings import bare_claim
from sciwidgets.review.rows import unmarked
from sciwidgets.tables import read_table

_PAPER_COLUMNS = ("record id", "paper", "paper id", "file", "filename", "doi", "arxiv", "pmid", "source")
_NAME_COLUMNS = ("name", "label", "object")
_PARTS = ("lo", "hi", "err", "error", "text")


class Labels:
    """`papers` is None if the table does not say which paper a value is from."""

    def __init__(self, table: Any, fields: Sequence[Field], known: PaperNames, lists: Set[str]) -> None:
        """`lists` names the fields whose cells hold several values."""
        self._cells = _text_columns(table)
        self._columns = _field_columns(list(self._cells), fields)
        self._used = {column for column, _ in self._columns.values()}
        self.notes: list[str] = []
        self.papers: set[str] | None = None
        label = label_field(fields)
        names = self._names(label)
        record_ids = self._record_ids(known, len(names))
        if label is None and self.papers is None:
            raise ColumnError("The run names no objects, so the labels need a column record_id or paper.")
        self.fields = [field for field in fields if field.name in self._columns]
        if len(fields) > 1 and self.fields == [label]:
            raise ColumnError(
                f"No column of the labels is named like a field ({_listed(f.name for f in fields)}). "
                f"They have {_listed(self._cells)}. Rename them."
            )
        # The labels may be a run's own table, corrected in a spreadsheet.
        contexts = list(map(unmarked, self._take("context") or [""] * len(names)))
        self.entries = [
            Entry(record_id, names[at], contexts[at], claim, _rounding(claim, self._columns[field.name][1]))
            for field in self.fields
            for at, claim in self._claims(field, field.name in lists)
            if (record_id := record_ids[at]) is not None
        ]
        parts = {f"{column}_{part}" for column in self._used for part in _PARTS}
        if unused := [column for column in self._cells if column not in self._used | parts]:
            self.notes.append(f"Columns that match no field: {_listed(unused)}.")
        if unscored := [field.name for field in fields if field not in self.fields]:
            self.notes.append(f"Fields with no labels: {_listed(unscored)}.")

    def _take(self, *words: str) -> list[str] | None:
        free = [column for column in self._cells if column not in self._used]
        column = next((column for word in words for column in free if _plain(column) == word), None)
        if column is None:
            return None
        self._used.add(column)
        return self._cells[column]

    def _names(self, label: Field | None) -> list[str]:
        if label is None:
            return [""] * len(next(iter(self._cells.values())))
        if label.name not in self._columns:
            column = next((each for each in self._cells if _plain(each) in _NAME_COLUMNS), None)
            if column is None or column in self._used:
                raise ColumnError(
                    f"The labels need a column {label.name!r} that names each object. "
                    f"They have {_listed(self._cells)}."
                )
            self._columns[label.name] = column, Heading(column)
            self._used.add(column)
        return self._cells[self._columns[label.name][0]]

    def _record_ids(self, known: PaperNames, count: int) -> list[str | None]:
        """None for a paper that the run did not list."""
        cells = self._take(*_PAPER_COLUMNS)
        if cells is None or not any(cells):
            return [""] * count
        found = {name: known.find(name) for name in dict.fromkeys(cells)}
        if shared := next((name for name, ids in found.items() if len(ids) > 1), None):
            raise ColumnError(
                f"In the labels, {shared!r} could be {_listed(found[shared])}. Use the record_id."
            )
        self.papers = {ids[0] for ids in found.values() if ids}
        if not self.papers:
            raise ColumnError(
                f"The labels' papers ({_listed(found)}) are none of the run's. Name them by record_id, file "
                "name, DOI or title, or drop that column."
            )
        if strangers := [name or "(blank)" for name, ids in found.items() if not ids]:
            self.notes.append(f"Labels left out, as their papers are not in the run: {_listed(strangers)}.")
        return [found[name][0] if found[name] else None for name in cells]

    def _claims(self, field: Field, is_list: bool) -> Iterator[tuple[int, Claim]]:
        """Each with the position of its row."""
        column, heading = self._columns[field.name]
        cells = list(enumerate(self._cells[column]))
        if is_list:
            cells = [(at, item.strip(" []'\"")) for at, cell in cells for item in re.split("[;,]", cell)]
        if field.is_text:
            yield from ((at, bare_claim(field.name, cell, "")) for at, cell in cells if cell)
            return
        units = self._units(column) if field.unit else None
        values = _measurements(column, cells, units, heading, field)
        lows, highs = (
            _measurements(name, list(enumerate(self._cells[name])), units, heading, field)
            if name in self._cells and not is_list
            else [None] * len(cells)
            for name in (f"{column}_lo", f"{column}_hi")
        )
        for (at, _), found, low, high in zip(cells, values, lows, highs, strict=True):
            if found is None and (bound := low or high):
                found = replace(bound, value=None, lo=low and low.value, hi=high and high.value)
            if found is not None:
                claim = bare_claim(field.name, found.text, "")
                yield at, replace(claim, value=found.value, lo=found.lo, hi=found.hi, unit=field.unit or "")

    def _units(self, column: str) -> list[str] | None:
        """Those of `radius_unit`, or of `unit` where only one field can be meant."""
        stems = [f"{_plain(column)} ", *([""] if sum(bool(each.unit) for each in self.fields) == 1 else [])]
        return self._take(*(stem + word for stem in stems for word in ("unit", "units")))


def _measurements(
    column: str, cells: list[tuple[int, str]], units: list[str] | None, heading: Heading, field: Field
) -> Iterator[Measurement | None]:
    for (at, cell), found in zip(cells, parse_column([cell for _, cell in cells], heading), strict=True):
        where = f"In row {at + 1} of the labels, under {column!r}"
        if found is None and not is_blank(cell):
            raise QuantityError(f"{where}: {cell!r} is not one measurement.")
        if found and units and not found.unit:
            found = replace(found, unit=units[at])
        try:
            yield convert(found, field.unit) if found and found.unit and field.unit else found
        except UnitError as error:
            raise UnitError(f"{where}: {error}") from None


def _rounding(claim: Claim, heading: Heading) -> tuple[float, float] | None:
    """A logarithm's last digit stands for a factor."""
    if not heading.log or not isinstance(claim.value, float):
        return None
    (printed,) = parse_column([claim.text], Heading(""))
    step = abs(printed.value or 0) * (printed_step(claim.text) or 0) if printed else 0
    return claim.value / 10 ** (step / 2), claim.value * 10 ** (step / 2)


def _text_columns(table: Any) -> dict[str, list[str]]:
    """As text, which keeps the digits that were printed."""
    if isinstance(table, str | os.PathLike):
        table = read_table(table, text=True)
    elif isinstance(table, list | dict):
        try:
            table = pd.DataFrame(table)
        except ValueError:
            raise ColumnError("Give the labels as a list of rows, or as columns of one length.") from None
    if not isinstance(table, pd.DataFrame):
        raise ConfigError(f"The labels must be a DataFrame or a file's path, not {type(table).__name__}.")
    if any(name is not None and name not in table.columns for name in table.index.names):
        table = table.reset_index()
    if table.empty:
        raise ColumnError("The labels have no rows.")
    if not table.columns.is_unique:
        raise ColumnError("The labels have two columns of one name. Rename or drop one.")
    return {
        str(name).strip(): column.astype("str").fillna("").str.strip().tolist()
        for name, column in table.items()
    }


def _field_columns(columns: list[str], fields: Sequence[Field]) -> dict[str, tuple[str, Heading]]:
    """`radius`, `R_e (pc)`, `radius_pc` and `log mass` each give their field."""
    words = {_plain(word): field for field in reversed(fields) for word in field.words}
    words |= {field.name: field for field in fields}
    found: dict[str, tuple[str, Heading]] = {}
    for column in columns:
        stem, _, suffix = column.rpartition("_")
        readings = [Heading(column), parse_heading(column), Heading(stem, suffix)]
        for at, heading in enumerate(readings):
            field = words.get(heading.name) or words.get(_plain(heading.name))
            if field is None or (at and field.is_text):
                continue
            if at == 2 and (suffix in _PARTS or not compatible(suffix, field.unit)):
                continue
            if field.name in found:
                raise ColumnError(
                    f"The labels give {field.name} twice: {found[field.name][0]!r} and {column!r}."
                )
            found[field.name] = column, heading
            break
    return found


def _plain(heading: str) -> str:
    return " ".join(heading.casefold().replace("_", " ").split())


def _listed(names: Any) -> str:
    names = list(names)
    return ", ".join(names[:12]) + (f" and {len(names) - 12:,} more" if len(names) > 12 else "")
