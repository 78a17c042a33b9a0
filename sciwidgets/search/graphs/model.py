"""`Graph`: two frames and a picture."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd

EDGE_COLUMNS = {"source": "str", "target": "str", "kind": "str", "weight": "float64", "detail": "str"}


@dataclass(frozen=True, repr=False, eq=False)
class Graph:
    """`edges` has a source, target, kind, weight and detail; source and target are an `id` of `nodes`."""

    nodes: pd.DataFrame
    edges: pd.DataFrame
    _draw: Callable[[pd.DataFrame, pd.DataFrame], str] = field(kw_only=True)

    def svg(self) -> str:
        return self._draw(self.nodes, self.edges)

    def _repr_html_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        kinds = ", ".join(
            f"{count} {kind}" for kind, count in self.edges["kind"].value_counts(sort=False).items()
        )
        return f"<Graph of {len(self.nodes)} nodes; edges: {kinds or 'none'}>"
