"""Points that lie close together, found without comparing all pairs."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from sciwidgets.errors import ConfigError
from sciwidgets.processors.cells import Floats, Indexes

_MOST_PAIRS = 200_000_000
_SAMPLE = 500


def close_pairs(points: Floats, distance: float, setting: str) -> tuple[Indexes, Indexes]:
    """The pairs within `distance`, unless they would fill the memory: then the user must lower `setting`."""
    tree = KDTree(points, balanced_tree=False, compact_nodes=False)
    if len(points) ** 2 > _MOST_PAIRS:
        each = tree.query_ball_point(points[:: len(points) // _SAMPLE], distance, return_length=True).mean()
        if each * len(points) > _MOST_PAIRS:
            raise ConfigError(
                f"Each of {len(points):,} rows has about {each:,.0f} neighbours, which is more than "
                f"{_MOST_PAIRS:,} pairs. Lower {setting}."
            )
    first, second = tree.query_pairs(distance, output_type="ndarray").T
    return first, second


def components(count: int, first: Indexes, second: Indexes) -> Indexes:
    """A label for each of `count` nodes, equal for those that the pairs connect."""
    links = coo_array((np.ones(len(first), dtype=np.bool_), (first, second)), shape=(count, count))
    return np.asarray(connected_components(links, directed=False)[1], dtype=np.intp)


def dbscan(points: Floats, eps: float, min_samples: int) -> Indexes:
    """The labels that scikit-learn's DBSCAN gives, without its slow array of neighbours for each point."""
    count = len(points)
    first, second = close_pairs(points, eps, "eps")
    core = 1 + np.bincount(first, minlength=count) + np.bincount(second, minlength=count) >= min_samples
    first_is_core, second_is_core = core[first], core[second]
    both = first_is_core & second_is_core
    labels = np.full(count, count)
    labels[core] = pd.factorize(components(count, first[both], second[both])[core])[0]
    # A point on the edge of several clusters joins the earliest.
    for inner, edge, chosen in (
        (first, second, first_is_core & ~both),
        (second, first, second_is_core & ~both),
    ):
        np.minimum.at(labels, edge[chosen], labels[inner[chosen]])
    return np.where(labels < count, labels, -1)
