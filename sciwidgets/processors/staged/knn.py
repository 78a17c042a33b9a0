"""`knn`: a graph of nearest neighbours for each group of points."""

from __future__ import annotations

from typing import Any

import numpy as np

from sciwidgets.errors import ColumnError
from sciwidgets.processors.staged.arrays import holds_arrays, matrix, stacked
from sciwidgets.processors.staged.envelope import Envelope
from sciwidgets.processors.staged.neighbours import graphs
from sciwidgets.processors.staged.processor import Processor
from sciwidgets.processors.staged.rows import RowGroups, require_new, require_unique
from sciwidgets.processors.staged.settings import Count, Names, NamesOrNone, Settings, also
from sciwidgets.processors.staged.staging import deliver


class KnnConfig(Settings):
    # A forgotten `by` would join all events into one graph, so that takes an explicit [].
    by: NamesOrNone
    col: Names = also("col", "cols", "columns")
    out: Names = also("out", default=["edge_index", "edge_attr"], max_length=2)
    k: Count = 8
    to: str | None = None


class Knn(Processor[KnnConfig]):
    """A row a group, with its edges from each point to the k nearest others and their lengths."""

    name = "knn"

    def _process(self, envelope: Envelope) -> Envelope:
        config, frame = self.config, envelope.frame
        by, columns = envelope.columns(config.by), envelope.columns(config.col)
        out: list[Any] = envelope.expand(config.out)
        out = [*out, "edge_attr"] if len(out) == 1 else out
        if len(out) != 2:
            raise ColumnError(f"`out` names two columns, the edges and their lengths, not {out}.")
        first = frame[columns[0]]
        if len(columns) == 1 and holds_arrays(first) and np.ndim(first.dropna().iloc[0]) == 2:
            if by:
                require_unique(frame, by, f"Each cell of {columns[0]!r} must hold a whole group's points.")
            points, sizes = stacked(first)
            rows = frame.copy(deep=False) if config.to is None else frame[by]
        else:
            groups = RowGroups(frame, by)
            points, sizes, rows = groups.gather(matrix(frame, columns)), groups.sizes, groups.ids
        require_new(rows, out)
        rows[out[0]], rows[out[1]] = graphs(points.astype(np.float64, copy=False), sizes, config.k)
        deliver(envelope, rows, by, config.to)
        return envelope
