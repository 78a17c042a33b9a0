"""The plot as a figure for a notebook, or as a page that needs no network."""

from __future__ import annotations

import logging
import os
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from sciwidgets.errors import ConfigError, ExportError
from sciwidgets.processors.plot.axes import select
from sciwidgets.processors.plot.config import ScatterPlotConfig
from sciwidgets.processors.plot.figure import Properties, build
from sciwidgets.processors.plot.page import write_page

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

logger = logging.getLogger(__name__)


class Plotly3DSink:
    """Plots the rows that have a value on every axis, and says how many do not."""

    def __init__(self, config: ScatterPlotConfig, path: str | os.PathLike[str] | None) -> None:
        self.config = config
        self.path = None if path is None else Path(path).expanduser()
        if self.path and self.path.suffix.lower() not in (".html", ".htm"):
            raise ConfigError(f"The plot is a web page, so its path must end in .html, unlike {str(path)!r}.")

    def write(self, frame: pd.DataFrame) -> None:
        """Replace the file. With no rows to plot, remove it, or an old plot would pass for current."""
        self._plot(frame)

    def figure(self, frame: pd.DataFrame) -> Figure:
        """Write the file, if there is a path, and return the plot."""
        from plotly.graph_objects import Figure

        plot = self._plot(frame)
        return Figure([_as_lists(trace) for trace in plot["data"]], plot["layout"])

    def _plot(self, frame: pd.DataFrame) -> Properties:
        selection = select(frame, self.config)
        plot = build(frame, self.config, selection)
        _restyle(plot, self.config)
        if self.path is None:
            return plot
        try:
            if plot["data"]:
                write_page(plot, self.path)
            else:
                self.path.unlink(missing_ok=True)
                logger.warning("No rows to plot, so there is no %s. %s", self.path, " ".join(selection.notes))
        except OSError as error:
            raise ExportError(f"Cannot write {self.path}: {error.strerror or error}.") from error
        return plot


def _restyle(plot: Properties, config: ScatterPlotConfig) -> None:
    """Apply the user's Plotly properties, which Plotly checks and expands."""
    scale = config.color_continuous_scale if "coloraxis" in plot["layout"] else None
    if not (config.template or scale or config.layout or config.marker):
        return
    from plotly.graph_objects import Layout, Scatter, Scatter3d

    try:
        layout = Layout(plot["layout"])
        if config.template:
            layout.template = config.template
        if scale:
            layout.coloraxis.colorscale = scale
        wanted = Layout(dict(config.layout))
        for axis in ("xaxis", "yaxis", "scene.xaxis", "scene.yaxis", "scene.zaxis"):
            if wanted[axis].type not in (None, "log"):
                # These were set in decades.
                layout[axis].range = layout[axis].dtick = None
        plot["layout"] = layout.update(dict(config.layout)).to_plotly_json()
        for trace in plot["data"]:
            kind = Scatter3d if trace["type"] == "scatter3d" else Scatter
            trace["marker"] |= kind(marker=dict(config.marker)).marker.to_plotly_json()
    except ValueError as error:
        raise ConfigError(f"Plotly refused a setting: {' '.join(str(error).split())[:300]}") from error


def _as_lists(trace: Properties) -> Properties:
    """Plotly's objects know no Arrow."""
    lists = {}
    if "hovertext" in trace:
        lists["hovertext"] = trace["hovertext"].to_pylist()
    if "customdata" in trace:
        columns = [column.to_pylist() for column in trace["customdata"].columns]
        lists["customdata"] = np.array(columns, dtype=object).T
    return trace | lists
