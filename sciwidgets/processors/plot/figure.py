"""A table as the traces and layout of a Plotly figure.

They are plain dicts, since Plotly's own objects copy and check every point.
Hover texts stay in Arrow arrays.
"""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from sciwidgets.errors import ColumnError
from sciwidgets.processors.cells import (
    Floats,
    Indexes,
    distinct,
    filled,
    holds_numbers,
    matches,
    numbers,
    texts,
)
from sciwidgets.processors.columns import QUALITY_FLAG, hinted_units, require
from sciwidgets.processors.names import BLANK
from sciwidgets.processors.plot.axes import Axis, Selection
from sciwidgets.processors.plot.config import ScatterPlotConfig
from sciwidgets.processors.plot.hover import Hover, escaped
from sciwidgets.processors.quality import FLAGS

Properties = dict[str, Any]

# Mid tones on a clear background read on a light page and on a dark one.
_INK, _GRID, _CLEAR = "#797f87", "rgba(128,134,142,0.3)", "rgba(0,0,0,0)"
_COLORS = ("#2b83d6", "#e69500", "#00a376", "#d9487d", "#8f6ae0", "#22b0c9", "#b0703c", "#8ca61f", "#e0603a")
_SCALE = [[0, "#6a4fd0"], [0.5, "#16a596"], [1, "#e6b400"]]
_FLAG_MARKERS = {
    flag: {"color": color, "symbol": symbol}
    for flag, color, symbol in zip(
        FLAGS, ("#00a376", "#e69500", "#d9487d"), ("circle", "diamond", "square"), strict=True
    )
}
_WEBGL_FROM_ROWS = 2000
_MOST_NAMED_ROWS = 60


def build(frame: pd.DataFrame, config: ScatterPlotConfig, selection: Selection) -> Properties:
    axes, rows = dict(zip("xyz", selection.axes, strict=False)), selection.rows
    color = config.color_column
    if color is None and QUALITY_FLAG in frame.columns:
        color = QUALITY_FLAG
    require(frame, [column for column in (color, config.size_column) if column is not None])
    hover = Hover(frame, config, axes)
    layout = _layout(config, selection, axes)
    if not len(rows):
        return {"data": [], "layout": layout}

    levels = _levels(hover, rows, axes["x"], layout) if len(axes) == 1 else None
    sizes = None if config.size_column is None else _sizes(frame, config.size_column, rows)
    is_3d = len(axes) == 3
    traces = []
    for name, part, marker in _series(frame, color, rows):
        size = (5 if is_3d else 9) / (1 if len(rows) < _WEBGL_FROM_ROWS else 2)
        trace: Properties = {
            "type": "scatter3d" if is_3d else "scatter" if len(rows) < _WEBGL_FROM_ROWS else "scattergl",
            "mode": "markers",
            "name": name,
            "showlegend": bool(name),
            "marker": {"size": size if sizes is None else sizes[part], "line": {"width": 0}, **marker},
            **hover.properties(part),
        }
        for letter, axis in axes.items():
            trace[letter] = axis.quantity.value[part]
            if bars := _error_bars(axis, part):
                trace[f"error_{letter}"] = bars | {
                    "color": _INK if "coloraxis" in marker else marker["color"]
                }
        if levels is not None:
            trace["y"] = levels[part]
        traces.append(trace)
    if color is not None:
        unit = hinted_units(frame).get(color)
        label = f"{color} ({unit})" if unit else color
        _label_colors(layout, config, label, continuous=any("coloraxis" in t["marker"] for t in traces))
    return {"data": traces, "layout": layout}


def _series(frame: pd.DataFrame, color: Any, rows: Indexes) -> Iterator[tuple[str, Indexes, Properties]]:
    """The name, rows and marker of each trace."""
    if color is None:
        yield "", rows, {"color": _COLORS[0]}
        return
    column = frame[color]
    if holds_numbers(column):
        values = numbers(column)[rows]
        known = ~np.isnan(values)
        if known.any():
            yield "", rows[known], {"color": values[known], "coloraxis": "coloraxis"}
    else:
        codes, words = distinct(texts(column.iloc[rows]))
        known = ~matches(words, BLANK)[codes]
        yield from _categories(codes[known], words, rows[known])
    if not known.all():
        yield escaped(f"no {color}"), rows[~known], {"color": _INK, "symbol": "circle-open"}


def _categories(codes: Indexes, words: pa.Array, rows: Indexes) -> Iterator[tuple[str, Indexes, Properties]]:
    counts = np.bincount(codes)
    count = int(np.count_nonzero(counts))
    commonest = np.sort(np.argsort(-counts, kind="stable")[: min(count, len(_COLORS))])
    named = dict(zip(words.take(commonest).to_pylist(), commonest, strict=True))
    order = [*(flag for flag in FLAGS if flag in named), *(name for name in named if name not in FLAGS)]
    for name, color in zip(order, _COLORS, strict=False):
        yield escaped(name), rows[codes == named[name]], _FLAG_MARKERS.get(name, {"color": color})
    if count > len(named):
        yield f"{count - len(named):,} more", rows[~np.isin(codes, commonest)], {"color": _INK}


def _sizes(frame: pd.DataFrame, column: Any, rows: Indexes) -> Floats:
    """Diameters whose areas follow the column. A missing or negative size gets the smallest."""
    if not holds_numbers(frame[column]) and filled(frame[column]).any():
        raise ColumnError(f"The column {column!r} holds text, and a marker's size needs numbers.")
    areas = np.fmax(numbers(frame[column]), 0)
    return np.asarray(np.maximum(22 * np.sqrt(areas / (areas[rows].max() or 1)), 4))


def _error_bars(axis: Axis, rows: Indexes) -> Properties:
    value, lo, hi = (part[rows] for part in (axis.quantity.value, axis.quantity.lo, axis.quantity.hi))
    above, below = np.fmax(hi - value, 0), np.fmax(value - lo, 0)
    if not (above.any() or below.any()):
        return {}
    return {
        "type": "data",
        "symmetric": False,
        "array": above,
        "arrayminus": below,
        "width": 0,
        "thickness": 2,
    }


def _levels(hover: Hover, rows: Indexes, axis: Axis, layout: Properties) -> Floats:
    """With one quantity, the rows are ranked by it, and named while the names fit."""
    rows = rows[np.argsort(-axis.quantity.value[rows], kind="stable")]
    levels = np.zeros(len(axis.quantity.value))
    levels[rows] = np.arange(len(rows)) + 1
    layout["yaxis"] = {"autorange": "reversed", "title": {"text": "rank"}}
    if len(rows) <= _MOST_NAMED_ROWS and (names := hover.names(rows)) is not None:
        labels = names.to_pylist()
        layout["yaxis"] |= {"tickvals": levels[rows].tolist(), "ticktext": labels, "title": {"text": ""}}
        layout["height"] = max(360, 180 + 18 * len(rows))
    return levels


def _label_colors(layout: Properties, config: ScatterPlotConfig, color: Any, continuous: bool) -> None:
    title = {"text": escaped(color) if config.color_label is None else config.color_label}
    if continuous:
        layout["coloraxis"] = {"colorscale": _SCALE, "colorbar": {"title": title, "len": 0.7}}
        if config.color_range:
            layout["coloraxis"] |= dict(zip(("cmin", "cmax"), config.color_range, strict=True))
    elif color != QUALITY_FLAG or config.color_label:
        layout["legend"]["title"] = title


def _layout(config: ScatterPlotConfig, selection: Selection, axes: dict[str, Axis]) -> Properties:
    lines = [escaped(line) for note in selection.notes for line in textwrap.wrap(note, 60)]
    title = escaped(", ".join(str(axis.name) for axis in axes.values()))
    if not len(selection.rows):
        title = "No rows to plot"
    layout: Properties = {
        "template": _TEMPLATE,
        "title": {
            "text": config.title or title,
            "subtitle": {"text": "<br>".join(lines)},
            "x": 0.01,
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 14},
        },
        "margin": {"l": 20, "r": 10, "b": 20, "t": 64 + 16 * len(lines)},
        # Beside the plot, it would take a third of a narrow notebook.
        "legend": {"itemsizing": "constant", "orientation": "h", "yref": "container", "y": 0},
        "height": 600,
        # One click on this button would start an upload of the table.
        "modebar": {"remove": ["sendChartToCloud"]},
    }
    if not len(selection.rows):
        return layout | {"xaxis": {"visible": False}, "yaxis": {"visible": False}, "height": 160}
    settings = {f"{letter}axis": _axis(axis, selection.rows) for letter, axis in axes.items()}
    if len(axes) < 3:
        return layout | settings
    camera = {"eye": {"x": 1.5, "y": -1.5, "z": 0.7}, "center": {"x": 0, "y": 0, "z": -0.15}}
    return layout | {"scene": {**settings, "aspectmode": "cube", "camera": camera}}


def _axis(axis: Axis, rows: Indexes) -> Properties:
    settings = {"title": {"text": escaped(axis.label)}, "type": "linear", "exponentformat": "power"}
    if not axis.is_log(rows):
        return settings
    # An error bar that reaches zero would stretch an automatic range over dozens of decades.
    ends = np.concatenate([part[rows] for part in (axis.quantity.value, axis.quantity.lo, axis.quantity.hi)])
    low, high = math.log10(ends.min(where=ends > 0, initial=np.inf)), math.log10(np.nanmax(ends))
    margin = 0.06 * (high - low)
    return settings | {
        "type": "log",
        "range": [low - margin, high + margin],
        "dtick": math.ceil((high - low) / 8),
    }


_LINES = {"gridcolor": _GRID, "zerolinecolor": _GRID, "linecolor": _GRID}
# WebGL loses a translucent line on a white page.
_SCENE_AXIS = {**dict.fromkeys(_LINES, "#a0a5ab"), "showbackground": False, "nticks": 6}
_TEMPLATE = {
    "layout": {
        "font": {"color": _INK, "size": 13},
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": _CLEAR,
        "hoverlabel": {"align": "left", "bgcolor": "#22262b", "font": {"color": "#ffffff"}},
        "modebar": {"bgcolor": _CLEAR, "color": _INK, "activecolor": _COLORS[0]},
        "scene": {f"{letter}axis": _SCENE_AXIS for letter in "xyz"},
        **{f"{letter}axis": {**_LINES, "automargin": True, "title": {"standoff": 8}} for letter in "xy"},
    }
}
