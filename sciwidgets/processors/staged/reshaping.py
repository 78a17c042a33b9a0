"""The processors that turn a group's rows into one: compress and pivot."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pydantic import field_validator

from sciwidgets.errors import ColumnError
from sciwidgets.processors.staged.arrays import matrix, pieces
from sciwidgets.processors.staged.envelope import Envelope
from sciwidgets.processors.staged.processor import Processor
from sciwidgets.processors.staged.rows import RowGroups, require_new, require_unique, taken
from sciwidgets.processors.staged.settings import Name, Names, Settings, also
from sciwidgets.processors.staged.staging import deliver

MAX_PIVOT_CELLS = 500_000_000


class CompressConfig(Settings):
    to: str | None = None
    by: Names
    cols: Names = also("cols", "col", "columns")
    out: Name = "features"
    dtype: Any = None

    @field_validator("dtype")
    @classmethod
    def _numeric(cls, name: Any) -> Any:
        try:
            if name is None or np.dtype(name).kind in "iufb":
                return None if name is None else np.dtype(name)
        except TypeError:
            pass
        raise ValueError(f"{name!r} is not a numeric dtype, such as float32 or int64")


class Compress(Processor[CompressConfig]):
    """Stacks each group's rows into one array of rows × columns, and notes the columns' names."""

    name = "compress"

    def _process(self, envelope: Envelope) -> Envelope:
        config, frame = self.config, envelope.frame
        by, columns = envelope.columns(config.by), envelope.columns(config.cols)
        groups = RowGroups(frame, by)
        rows = groups.ids
        require_new(rows, [config.out])
        rows[config.out] = pieces(groups.gather(matrix(frame, columns, config.dtype)), groups.sizes)
        envelope.attrs.setdefault("columns", {})[config.out] = columns
        deliver(envelope, rows, by, config.to)
        return envelope


class PivotConfig(Settings):
    index: Names = also("index", "by")
    col: Name = also("col", "columns")
    values: Names = also("values", "value")


class Pivot(Processor[PivotConfig]):
    """Long to wide: a row for each `index`, and a column for each value of `col`."""

    name = "pivot"

    def _process(self, envelope: Envelope) -> Envelope:
        frame, column = envelope.frame, envelope.column(self.config.col)
        index, values = envelope.columns(self.config.index), envelope.columns(self.config.values)
        if len({*index, column, *values}) < len(index) + 1 + len(values):
            raise ColumnError("`index`, `col` and `values` must name different columns.")
        require_unique(frame, [*index, column], "A cell holds one value. Add a column to `index`.")
        groups = RowGroups(frame, index)
        codes, labels = pd.factorize(frame[column], sort=True)
        if (size := len(groups.sizes) * len(labels) * len(values)) > MAX_PIVOT_CELLS:
            raise ColumnError(f"That makes {size:,} cells, and the limit is {MAX_PIVOT_CELLS:,}.")
        rows = np.full((len(labels), len(groups.sizes)), -1)
        group_of_row = np.repeat(np.arange(len(groups.sizes)), groups.sizes)
        rows[groups.gather(codes), group_of_row] = groups.gather(np.arange(len(frame)))
        names = [label if len(values) == 1 else f"{name}_{label}" for name in values for label in labels]
        require_new(groups.ids, names)
        wide = [taken(frame[name], cells, groups.ids.index) for name in values for cells in rows]
        envelope.frame = pd.DataFrame(dict(groups.ids.items()) | dict(zip(names, wide, strict=True)))
        return envelope
