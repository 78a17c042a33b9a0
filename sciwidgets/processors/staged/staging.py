"""The processors that move columns between frames: select, alias, copy and commit."""

from __future__ import annotations

from typing import Any

import pandas as pd

from sciwidgets.errors import ColumnError
from sciwidgets.processors.staged.envelope import Envelope
from sciwidgets.processors.staged.processor import Processor
from sciwidgets.processors.staged.rows import joined, require_unique
from sciwidgets.processors.staged.settings import Names, Settings, also


class SelectConfig(Settings):
    key: str


class Select(Processor[SelectConfig]):
    """Makes a frame active, starting a working copy of the raw one if need be."""

    name = "select"

    def _process(self, envelope: Envelope) -> Envelope:
        envelope.select(self.config.key)
        return envelope


class AliasConfig(Settings):
    map: dict[str, Names]


class Alias(Processor[AliasConfig]):
    """Names groups of columns. A group may hold earlier aliases."""

    name = "alias"

    def _process(self, envelope: Envelope) -> Envelope:
        for alias, names in self.config.map.items():
            envelope.aliases[alias] = list(dict.fromkeys(envelope.expand(names)))
        return envelope


class CopyConfig(Settings):
    to: str
    by: Names
    cols: Names = also("cols", "col", "columns")


class Copy(Processor[CopyConfig]):
    """Joins columns of the active frame into another, which is started if there is none."""

    name = "copy"

    def _process(self, envelope: Envelope) -> Envelope:
        by = envelope.columns(self.config.by)
        source = envelope.frame[envelope.columns([*by, *self.config.cols])]
        if len(source.columns) == len(by):
            source = source.drop_duplicates()
        require_unique(source, by, "Copying would multiply rows. Add a column to `by`, or compress first.")
        deliver(envelope, source, by, self.config.to)
        return envelope


class CommitConfig(Settings):
    ids: Names = also("ids", "by")
    cols: Names | None = also("cols", "col", "columns", default=None)


class Commit(Processor[CommitConfig]):
    """Joins columns of the active frame into the output, keeping the rows of both."""

    name = "commit"

    def _process(self, envelope: Envelope) -> Envelope:
        ids = envelope.columns(self.config.ids)
        source = envelope.frame[envelope.columns([*ids, *(self.config.cols or envelope.frame.columns)])]
        require_unique(source, ids, "Add a column to `ids`, or compress the rows first.")
        if len(envelope.output.columns):
            envelope.output = joined(envelope.output, source, ids, "The output", outer=True)
        else:
            envelope.output = source.reset_index(drop=True)
        return envelope


def deliver(envelope: Envelope, rows: pd.DataFrame, by: list[Any], to: str | None) -> None:
    """Join rows that `by` identifies into the frame `to`. With no `to` they replace the active frame."""
    if to is None:
        envelope.frame = rows
    elif to in envelope.names:
        if not by:
            raise ColumnError(f"Give `by`, the columns that tie these rows to those of {to!r}.")
        envelope.working[to] = joined(envelope.get(to), rows, by, f"The frame {to!r}")
    else:
        envelope.working[to] = rows.reset_index(drop=True)
