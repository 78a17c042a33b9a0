"""Turns cells of one panel into findings, whichever way the table is laid out."""

from __future__ import annotations

import math
import re
from functools import cache, cached_property, partial

from msgspec import structs

from sciwidgets.extraction.citations import cell_is_cited
from sciwidgets.extraction.fields import Field
from sciwidgets.extraction.findings import Finding, Findings, Name
from sciwidgets.extraction.places import cell_place, head_place, row_evidence
from sciwidgets.extraction.subjects import table_subject
from sciwidgets.extraction.tables.cells import Cells
from sciwidgets.extraction.tables.grid import Grid, is_number
from sciwidgets.extraction.tables.objects import bare_name, object_rows
from sciwidgets.extraction.tables.series import Series
from sciwidgets.extraction.wording import Wording, Wordings
from sciwidgets.papers.model import Paper
from sciwidgets.quantities import Heading, is_blank
from sciwidgets.records import Claim

_RUNNING_NUMBER = re.compile(r"\d{1,3}[.)] (?=\S{3})")


class PanelReader:
    def __init__(self, paper: Paper, block: int, grid: Grid, wordings: Wordings, findings: Findings) -> None:
        self.paper = paper
        self.block = block
        self.grid = grid
        self.table = grid.table
        self.wordings = wordings
        self.findings = findings
        self.cells = Cells(grid)
        self.object_rows = cache(partial(object_rows, grid, wordings=wordings))

    @cached_property
    def subject(self) -> Name | None:
        return table_subject(self.paper, self.block)

    def written(self, row: int, column: int, end: int | None = None, start: int = 0) -> Name:
        """A cell, or a part of it, as the paper's text has it."""
        text = self.grid.cell(row, column)[start:end]
        place = cell_place(self.paper, self.block, row, column)
        start += place.start
        place = structs.replace(place, start=start, end=start + len(text) + text.count("|"))
        return Name(text, row_evidence(self.table, row, column), place)

    def cell_name(self, row: int, column: int) -> Name:
        name = bare_name(self.grid.cell(row, column), self.table.footnotes)
        counted = _RUNNING_NUMBER.match(name)
        return self.written(row, column, len(name), counted.end() if counted else 0)

    def heading_name(self, column: int, text: str) -> Name | None:
        """An object named in a column's heading."""
        text = bare_name(text, self.table.footnotes)
        for row in reversed(self.grid.header_rows):
            for at in range(column, self.grid.columns[0] - 1, -1):
                if (offset := self.grid.cell(row, at).find(text)) >= 0:
                    return self.written(row, at, offset + len(text), offset)
        place = head_place(self.paper, self.block, text, column)
        return Name(text, self.table.columns[column], place) if place else None

    def add_value(
        self,
        wording: Wording,
        series: Series,
        row: int,
        scaling: Heading,
        name: Name | None,
        line: tuple[int, ...],
    ) -> Finding | None:
        """Record a cell as a value of a field, or the reason that it cannot be one."""
        field, column = wording.field, series.column
        if wording.is_logarithm:
            scaling = Heading("", scaling.unit if field.unit else None, scaling.scale, False)
        reading = self.cells.read(series, row, scaling)
        if reading is None:
            if is_number(cell := self.grid.cell(row, column)):
                reason = f"The cell {cell!r} does not hold one measurement."
                if math.isnan(scaling.scale):
                    reason = f"The heading or a note leaves open by what factor the cell {cell!r} is scaled."
                self.findings.reject("unreadable", reason, field, cell, name.text if name else "")
            return None
        written = self.written(row, column, reading.length)
        cited = cell_is_cited(self.table, row, column)
        claim = self.findings.quantity_claim(wording, reading.measurement, written, name, cited=cited)
        return self._add(claim, name, line, reading.remark) if claim else None

    def add_text(
        self, field: Field, row: int, column: int, name: Name | None, line: tuple[int, ...]
    ) -> Finding | None:
        cell = self.grid.cell(row, column)
        if not cell or (is_blank(cell) and not cell.istitle()):
            return None
        claim = self.findings.text_claim(field, self.cell_name(row, column), name.text if name else "")
        return self._add(claim, name, line)

    def _add(self, claim: Claim, name: Name | None, line: tuple[int, ...], note: str = "") -> Finding | None:
        if name is None and self.wordings.label:
            where = self.table.label or "The table"
            reason = f"{where} does not say which object the value belongs to."
            self.findings.reject("no-object", reason, claim.field, claim.text)
            return None
        finding = Finding(
            claim=claim,
            name=name,
            line=(self.block, self.grid.rows[0], self.grid.columns[0], *line),
            note=note,
        )
        self.findings.found.append(finding)
        return finding
