"""Hover labels, in which text from papers stays text."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sciwidgets.processors.cells import Indexes, holds_numbers, literal, mask, numbers, texts
from sciwidgets.processors.columns import (
    CONFLICTS,
    CONTEXT,
    RECORD_ID,
    SOURCES,
    VIOLATIONS,
    name_column,
    require,
)
from sciwidgets.processors.plot.axes import Axis
from sciwidgets.processors.plot.config import ScatterPlotConfig

# Plotly reads tags and links in any label, LaTeX between dollars, and %{...} in a template.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "%{": "&#37;{"}
_LONGEST_LINE = 120


def escaped(text: object) -> str:
    return str(_escaped_cells(texts(pd.Series([str(text)], dtype=object)))[0])


class Hover:
    """The label of each row: its name, each axis with its value as printed, its context and sources."""

    def __init__(self, frame: pd.DataFrame, config: ScatterPlotConfig, axes: dict[str, Axis]) -> None:
        name = name_column(frame) if config.hover_name_column is None else config.hover_name_column
        require(frame, [*config.hover_data_columns, *([] if name is None else [name])])
        self.names = None if name is None else _shortened(texts(frame[name]))
        self._data = [_data_cells(frame[column]) for column in config.hover_data_columns]
        self._template = config.hover_template
        if self._template is None:
            lines = [] if name is None else ["<b>%{hovertext}</b>"]
            lines += [self._axis_line(letter, axis) for letter, axis in axes.items()]
            columns = config.hover_data_columns
            lines += [f"{escaped(column)}: %{{customdata[{i}]}}" for i, column in enumerate(columns)]
            origin = SOURCES if SOURCES in frame.columns else RECORD_ID
            notes = [
                self._optional(f"<br>{column}: ", frame[column])
                for column in (CONTEXT, CONFLICTS, VIOLATIONS, origin)
                if column in frame.columns and column not in columns
            ]
            self._template = "<br>".join(lines) + "".join(notes) + "<extra>%{fullData.name}</extra>"

    def properties(self, rows: Indexes) -> dict[str, Any]:
        """The hover properties of a trace of these rows."""
        found: dict[str, Any] = {"hovertemplate": self._template}
        if self.names is not None:
            found["hovertext"] = self.names.take(rows).to_pylist()
        if self._data:
            found["customdata"] = np.stack(
                [cells.take(rows).to_numpy(zero_copy_only=False).astype(object) for cells in self._data],
                axis=1,
            ).tolist()
        return found

    def _axis_line(self, letter: str, axis: Axis) -> str:
        printed = "" if axis.quantity.text is None else self._optional(", printed as ", axis.quantity.text)
        return f"{escaped(axis.name)}: %{{{letter}:.6~g}} {escaped(axis.unit)}".rstrip() + printed

    def _optional(self, prefix: str, column: pd.Series[Any]) -> str:
        """A placeholder that shows the prefix and the cell, or nothing for an empty cell."""
        cells = _shortened(texts(column))
        empty = mask(pc.equal(cells, literal("")))
        if empty.all():
            return ""
        placeholder = f"%{{customdata[{len(self._data)}]}}"
        if empty.any():
            prefixed = pc.binary_join_element_wise(literal(prefix), cells, literal(""))
            cells, prefix = pc.if_else(empty, cells, prefixed), ""
        self._data.append(cells)
        return prefix + placeholder


def _data_cells(column: pd.Series[Any]) -> pa.Array:
    """Numbers stay numbers, so that a template can format them."""
    return pa.array(numbers(column)) if holds_numbers(column) else _shortened(texts(column))


def _shortened(cells: pa.Array) -> pa.Array:
    long = pc.greater(pc.utf8_length(cells), _LONGEST_LINE)
    if pc.any(long).as_py():
        cells = pc.if_else(long, pc.utf8_replace_slice(cells, _LONGEST_LINE - 1, 2**31, "…"), cells)
    return _escaped_cells(cells)


def _escaped_cells(cells: pa.Array) -> pa.Array:
    # One search of all the bytes is far quicker than a search of each cell.
    content = bytes(cells.buffers()[2] or b"")
    for mark, entity in _ENTITIES.items():
        if mark.encode() in content:
            cells = pc.replace_substring(cells, mark, entity)
    return cells
