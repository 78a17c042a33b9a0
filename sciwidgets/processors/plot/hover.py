"""Hover labels, in which text from papers stays text."""

from __future__ import annotations

from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sciwidgets.processors.cells import Indexes, holds_numbers, is_empty, numbers, replaced, texts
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
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "{": "&#123;"}
_LONGEST_LINE = 120


def escaped(text: object) -> str:
    label = str(text)
    for mark, entity in _ENTITIES.items():
        label = label.replace(mark, entity)
    return label


class Hover:
    """The label of each row: its name, each axis with its value as printed, its context and sources."""

    def __init__(self, frame: pd.DataFrame, config: ScatterPlotConfig, axes: dict[str, Axis]) -> None:
        self._name = name_column(frame) if config.hover_name_column is None else config.hover_name_column
        self._frame, self._config, self._axes = frame, config, axes
        require(frame, [*config.hover_data_columns, *([] if self._name is None else [self._name])])

    def names(self, rows: Indexes) -> pa.Array | None:
        return None if self._name is None else _labels(self._frame[self._name], rows)

    def properties(self, rows: Indexes) -> dict[str, Any]:
        """The hover properties of a trace of these rows."""
        data = [_data(self._frame[column], rows) for column in self._config.hover_data_columns]
        template = self._config.hover_template
        found = {"hovertemplate": self._template(rows, data) if template is None else template}
        if (names := self.names(rows)) is not None:
            found["hovertext"] = names
        if data:
            found["customdata"] = pa.RecordBatch.from_arrays(data, names=list(map(str, range(len(data)))))
        return found

    def _template(self, rows: Indexes, data: list[pa.Array]) -> str:
        """The default template. What it shows besides the user's columns is added to `data`."""
        frame, columns = self._frame, self._config.hover_data_columns
        lines = [] if self._name is None else ["<b>%{hovertext}</b>"]
        for letter, axis in self._axes.items():
            line = f"{escaped(axis.name)}: %{{{letter}:.6~g}} {escaped(axis.unit)}".rstrip()
            if axis.quantity.text is not None:
                line += _optional(", printed as ", _labels(axis.quantity.text, rows), data)
            lines.append(line)
        lines += [f"{escaped(column)}: %{{customdata[{i}]}}" for i, column in enumerate(columns)]
        notes = [
            _optional(f"<br>{column}: ", _labels(frame[column], rows), data)
            for column in (CONTEXT, CONFLICTS, VIOLATIONS, SOURCES if SOURCES in frame.columns else RECORD_ID)
            if column in frame.columns and column not in columns
        ]
        return "<br>".join(lines) + "".join(notes) + "<extra></extra>"


def _optional(prefix: str, cells: pa.Array, data: list[pa.Array]) -> str:
    """Add the cells to `data`, and return what shows each after the prefix, or nothing for an empty one."""
    empty = is_empty(cells)
    if empty.all():
        return ""
    if empty.any():
        cells, prefix = pc.if_else(empty, cells, pc.binary_replace_slice(cells, 0, 0, prefix)), ""
    data.append(cells)
    return f"{prefix}%{{customdata[{len(data) - 1}]}}"


def _data(column: pd.Series[Any], rows: Indexes) -> pa.Array:
    """Numbers stay numbers, so that a template can format them."""
    return (
        pa.array(numbers(column)[rows], from_pandas=True) if holds_numbers(column) else _labels(column, rows)
    )


def _labels(column: pd.Series[Any], rows: Indexes) -> pa.Array:
    cells = texts(column.iloc[rows])
    if pc.binary_length(cells).to_numpy().max() > _LONGEST_LINE:
        cut = pc.utf8_replace_slice(cells, _LONGEST_LINE - 1, 2**31, "…")
        cells = pc.if_else(pc.greater(pc.utf8_length(cells), _LONGEST_LINE), cut, cells)
    return replaced(cells, _ENTITIES)
