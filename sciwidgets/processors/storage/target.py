"""The sink that a path or a database URL calls for."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import pandas as pd

from sciwidgets import processors
from sciwidgets.errors import ConfigError
from sciwidgets.processors.staged.spelling import advice
from sciwidgets.processors.storage.files import CsvSink, ExcelSink, JsonlSink, ParquetSink

_FILES: dict[str, Callable[[str], Sink]] = {
    ".csv": CsvSink,
    ".tsv": CsvSink,
    ".xlsx": ExcelSink,
    ".parquet": ParquetSink,
    ".jsonl": JsonlSink,
}
_SQLITE = (".db", ".sqlite", ".sqlite3")


class Sink(Protocol):
    def write(self, frame: pd.DataFrame) -> None: ...


class SqlTableSink:
    """Puts the frame's rows in place of the table's. The table itself, with its keys and indexes, stays.

    `if_exists` may also be "append", "replace" (drop the table and make it anew) or "fail".
    """

    def __init__(
        self, url: str, table_name: str, if_exists: str = "delete_rows", *, schema: str | None = None
    ) -> None:
        # SQLAlchemy is an extra.
        from sciwidgets.processors.storage.sql import SqlTable

        self._table = SqlTable(url, table_name, if_exists, schema)

    def write(self, frame: pd.DataFrame) -> None:
        self._table.write(frame)


class TableSink:
    """Writes a file, chosen by its suffix, or the table `table_name` at a database URL."""

    def __init__(self, target: str | os.PathLike[str], table_name: str | None = None, **options: Any) -> None:
        target, table_name = os.fspath(target), options.pop("table", table_name)
        suffix = Path(target).suffix.lower()
        self._sink: Sink
        if "://" in target or suffix in _SQLITE:
            _refuse_others(options, "if_exists", "schema")
            url = target if "://" in target else f"sqlite:///{Path(target).expanduser()}"
            self._sink = SqlTableSink(url, table_name or "", **options)
        elif suffix in (".html", ".htm"):
            self._sink = processors.Plotly3DSink(processors.ScatterPlotConfig.from_options(**options), target)
        elif suffix in _FILES:
            _refuse_others(options)
            self._sink = _FILES[suffix](target)
        else:
            raise ConfigError(
                f"Cannot tell how to save {Path(target).name!r}. "
                f"End the name in {', '.join(_FILES)}, .db or .html, or give a database URL."
            )

    def write(self, frame: pd.DataFrame) -> None:
        self._sink.write(frame)


def _refuse_others(options: dict[str, Any], *known: str) -> None:
    if unknown := sorted(options.keys() - known):
        raise ConfigError(f"This target has no option {unknown[0]!r}. {advice(unknown[0], known, 'options')}")
