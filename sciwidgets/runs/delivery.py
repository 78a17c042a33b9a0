"""What a job does with its finished table: processors, then sinks."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from sciwidgets import processors as steps
from sciwidgets.errors import ConfigError
from sciwidgets.runs.ledger import Ledger
from sciwidgets.runs.method import Method
from sciwidgets.runs.metrics import RunMetrics
from sciwidgets.runs.results import Results
from sciwidgets.runs.settings import is_file_name
from sciwidgets.workspace import Outcome, Store

if TYPE_CHECKING:
    import pandas as pd


class Delivery:
    """Building one checks every step and sink, and touches no data."""

    def __init__(self, processors: Any = None, sinks: Any = None) -> None:
        self._chain = _chain(processors) if processors else None
        self._sinks = [_sink(each) for each in as_list(sinks)]

    def __bool__(self) -> bool:
        return bool(self._chain or self._sinks)

    def clean(self, table: pd.DataFrame) -> pd.DataFrame:
        return self._chain.process(table) if self._chain else table

    def deliver(self, table: pd.DataFrame) -> pd.DataFrame:
        table = self.clean(table)
        for sink in self._sinks:
            sink.write(table)
        return table


class LedgerResults(Results):
    """A run's tables, for the run itself to deliver."""

    def __init__(self, workspace: Store, method: Method, ledger: Ledger) -> None:
        self.workspace, self.method, self._ledger = workspace, method, ledger

    def outcomes(self) -> list[Outcome]:
        return self._ledger.outcomes()

    @property
    def metrics(self) -> RunMetrics:
        return self._ledger.metrics


def as_list(given: Any) -> list[Any]:
    """One thing or several."""
    if given is None:
        return []
    single = isinstance(given, str | os.PathLike | Mapping) or not hasattr(given, "__iter__")
    return [given] if single else list(given)


def _chain(given: Any) -> steps.ProcessorChain:
    if hasattr(given, "process"):
        return steps.ProcessorChain([given])
    if isinstance(given, str) and not is_file_name(given) and not set(given) & set("[{:\n"):
        given = given.replace(",", " ").split()
    return steps.ProcessorChain.from_config(
        given, folder=given.get("folder") if isinstance(given, Mapping) else None
    )


def _sink(given: Any) -> Any:
    if hasattr(given, "write"):
        return given
    options = dict(given) if isinstance(given, Mapping) else {"path": given}
    target = options.pop("path", None) or options.pop("url", None)
    if not isinstance(target, str | os.PathLike):
        raise ConfigError(
            "A sink is a file such as table.csv, or settings such as {path: plot.html, color: mass} "
            "or {url: 'sqlite:///catalogue.db', table: galaxies}."
        )
    table = options.pop("table", None) or options.pop("table_name", None)
    return steps.TableSink(target, table, **options)
