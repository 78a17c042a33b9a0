"""Where a cleaned table goes."""

from sciwidgets.processors.plot.config import ScatterPlotConfig
from sciwidgets.processors.plot.sink import Plotly3DSink
from sciwidgets.processors.storage.files import ParquetSink
from sciwidgets.processors.storage.target import SqlTableSink, TableSink

__all__ = ["ParquetSink", "Plotly3DSink", "ScatterPlotConfig", "SqlTableSink", "TableSink"]
