"""Where a cleaned table goes."""

from sciwidgets.processors.plot.config import ScatterPlotConfig
from sciwidgets.processors.plot.sink import Plotly3DSink

__all__ = ["Plotly3DSink", "ScatterPlotConfig"]
