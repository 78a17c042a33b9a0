"""The verbs of the staged processors. Each forwards to its processor and leaves its frame alone."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from sciwidgets.frame.base import VerbBase

if TYPE_CHECKING:
    from sciwidgets.frame.frames import SciFrame
    from sciwidgets.processors.chain import ProcessorChain
    from sciwidgets.processors.staged.config import ChainConfig

Columns = str | int | Iterable[str | int]


class StagedVerbs(VerbBase):
    def pipeline(self, config: ChainConfig | ProcessorChain) -> SciFrame:
        """Run a list of processors, a YAML file of them or a chain. Gives what they commit, if they do."""
        from sciwidgets.processors.chain import ProcessorChain

        return self._after(
            config if isinstance(config, ProcessorChain) else ProcessorChain.from_config(config)
        )

    def alias(self, map: Mapping[str, Columns] | None = None, **groups: Columns) -> SciFrame:
        """Name groups of columns for the verbs that follow, as in `alias(position=["x", "y", "z"])`."""
        return self._staged("alias", map={**(map or {}), **groups})

    def relabel(self, map: Mapping[Any, Columns]) -> SciFrame:
        """Rename columns, refusing a missing one or a clash."""
        return self._staged("rename", map=map)

    def remap(
        self, col: Columns, map: Mapping[Any, Any], *, strict: bool = True, out: Columns | None = None
    ) -> SciFrame:
        """Replace values by the `map`. If `strict`, one that it lacks is an error."""
        return self._staged("map", col=col, map=dict(map), strict=strict, out=out)

    def fill(self, col: Columns, value: Any, dtype: Any = None) -> SciFrame:
        """Set a column to one value in every row."""
        return self._staged("fill", col=col, value=value, dtype=dtype)

    def unique(self, cols: Columns) -> SciFrame:
        """Put the columns' distinct values in `attrs["unique"]`."""
        return self._staged("unique", cols=cols)

    def stats(self, cols: Columns, stats: Iterable[str] | None = None) -> SciFrame:
        """Put the columns' count, mean, m2 and other `stats` in `attrs["stats"]`."""
        return self._staged("stats", cols=cols, **_given(stats=stats))

    def domproc(
        self,
        cols: Columns | None = None,
        out: Columns = ("x", "y", "z"),
        *,
        geometry: pd.DataFrame | str | os.PathLike[str],
    ) -> SciFrame:
        """Add the position of each row's sensor (string, om, pmt) from a geometry table."""
        return self._staged("domproc", cols=cols, out=out, geometry=geometry)

    def knn(
        self,
        by: Columns | None = None,
        col: Columns = ("x", "y", "z"),
        out: Columns = ("edge_index", "edge_attr"),
        k: int = 8,
    ) -> SciFrame:
        """A row a group, with the edges from each point to its k nearest and their lengths."""
        return self._staged("knn", by=[] if by is None else by, col=col, out=out, k=k)

    def compress(self, by: Columns, cols: Columns, out: str = "features", dtype: Any = None) -> SciFrame:
        """A row a group, with the group's rows stacked into one array."""
        return self._staged("compress", by=by, cols=cols, out=out, dtype=dtype)

    def widen(self, index: Columns, col: str, values: Columns) -> SciFrame:
        """Long to wide: a row for each `index`, and a column for each value of `col`."""
        return self._staged("pivot", index=index, col=col, values=values)

    def simweights(
        self, flux: Any, weighter: Any = "nugen", out: str = "weight", *, nfiles: float | None = None
    ) -> SciFrame:
        """Add event weights to a NuGen weight table that came from `nfiles` simulation files."""
        return self._staged("simweights", flux=flux, weighter=weighter, out=out, nfiles=nfiles)

    def split(
        self,
        by: Columns,
        *,
        seed: int = 0,
        weights: Sequence[float] | Mapping[str, float] | None = None,
        out: str = "split",
    ) -> SciFrame:
        """Label each row train, validation or test, from a hash of its id."""
        return self._staged("splitmap", by=by, seed=seed, out=out, **_given(weights=weights))

    def inspect(self, rows: int = 5) -> SciFrame:
        """Show the frame's size and first rows, and pass it on."""
        return self._staged("inspect", rows=rows)

    def _staged(self, name: str, /, **kwargs: Any) -> SciFrame:
        from sciwidgets.processors.staged.factory import built_in

        return self.pipeline([built_in(name)(kwargs)])


def _given(**kwargs: Any) -> dict[str, Any]:
    return {name: value for name, value in kwargs.items() if value is not None}
