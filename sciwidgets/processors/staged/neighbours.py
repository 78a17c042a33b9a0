"""Each point's nearest neighbours within its group."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from sciwidgets.errors import ColumnError
from sciwidgets.processors.staged.arrays import Array, cells

MAX_EDGES = 500_000_000
_MAX_COORDINATE = 1e37
# Up to this size, measuring every pair beats building a tree. A position then fits in a number's last byte.
_SMALL_GROUP = 256
_PAIRS_IN_CACHE = 1 << 15
_QUERY_BLOCK = 1 << 16


def graphs(points: Array, sizes: Array, k: int) -> tuple[Array, Array]:
    """The edges and their lengths, a cell for each of the groups that `points` holds end to end."""
    finite = np.isfinite(points)
    positions = None
    if not finite.all():
        kept = np.flatnonzero(finite.all(axis=1))
        group = np.repeat(np.arange(len(sizes)), sizes)[kept]
        positions = kept - (np.cumsum(sizes) - sizes)[group]
        points, sizes = points[kept], np.bincount(group, minlength=len(sizes))
    if max(points.max(initial=0), -points.min(initial=0)) > _MAX_COORDINATE:
        raise ColumnError("The points may lie too far apart for distances in float32. Use a larger unit.")
    k = min(k, len(points))
    if (count := int(np.sum(sizes * np.minimum(k, sizes - 1)))) > MAX_EDGES:
        raise ColumnError(f"That makes {count:,} edges, and the limit is {MAX_EDGES:,}. Use a smaller k.")
    starts = np.cumsum(sizes) - sizes
    all_edges, all_lengths = np.empty((2, len(sizes)), dtype=object)
    for size, groups in _by_size(sizes):
        degree = max(min(k, size - 1), 0)
        rows = starts[groups, None] + np.arange(size)
        edges = np.empty((len(groups), 2, size, degree), dtype=np.int64)
        lengths = np.empty((len(groups), size, degree), dtype=np.float32)
        edges[:, 0] = np.repeat(np.arange(size), degree).reshape(size, degree)
        if degree:
            search = _search_pairs if size <= _SMALL_GROUP else _search_trees
            search(points.take(rows, axis=0), edges[:, 1], lengths)
        if positions is not None:
            edges = positions[edges + starts[groups, None, None, None]]
        all_edges[groups] = cells(edges.reshape(len(groups), 2, size * degree))
        all_lengths[groups] = cells(lengths.reshape(len(groups), size * degree))
    return all_edges, all_lengths


def _by_size(sizes: Array) -> Iterator[tuple[int, Array]]:
    for size, groups in pd.Series(sizes).groupby(sizes).indices.items():
        yield int(size), np.asarray(groups)  # type: ignore[call-overload]


def _search_pairs(points: Array, neighbours: Array, lengths: Array) -> None:
    count, size, dimensions = points.shape
    # (a, 1) · (1, -b) is exactly a - b, and matmul gets through small arrays faster than broadcasting.
    left, right = np.ones((dimensions, count, size, 2)), np.ones((dimensions, count, 2, size))
    left[..., 0] = points.transpose(2, 0, 1)
    right[:, :, 1] = -left[..., 0]
    # Squares sort as their bits do. With the neighbour's position in the last byte, which is far below
    # what float32 keeps, a plain sort stands in for argsort. A point itself sorts last.
    marks = np.tile(np.arange(size), (size, 1))
    np.fill_diagonal(marks, np.iinfo(np.int64).max)
    step = max(1, _PAIRS_IN_CACHE // size**2)
    for start in range(0, count, step):
        batch = slice(start, start + step)
        offsets = left[:, batch] @ right[:, batch]
        keys = np.einsum("i...,i...->...", offsets, offsets).view(np.int64)
        keys &= -_SMALL_GROUP
        keys |= marks
        keys.sort()
        nearest = keys[..., : lengths.shape[-1]].copy()
        np.bitwise_and(nearest, _SMALL_GROUP - 1, out=neighbours[batch])
        nearest &= -_SMALL_GROUP
        np.sqrt(nearest.view(np.float64), out=lengths[batch])


def _search_trees(groups: Array, all_neighbours: Array, all_lengths: Array) -> None:
    from scipy.spatial import cKDTree

    size, degree = all_lengths.shape[1:]
    for points, neighbours, lengths in zip(groups, all_neighbours, all_lengths, strict=True):
        spare = _spare_copies(points, degree + 1)
        members = np.flatnonzero(~spare)
        tree = cKDTree(points[members], balanced_tree=False)
        # In the tree's own order, one query after another visits the same memory.
        order = np.concatenate([members[tree.indices], np.flatnonzero(spare)])
        for start in range(0, size, _QUERY_BLOCK):
            rows = order[start : start + _QUERY_BLOCK]
            distances, found = tree.query(points[rows], degree + 1, workers=-1 if size > 10_000 else 1)
            found = members[found]
            # Among copies of a point, the point itself may come anywhere, or not at all.
            others = found[:, 1:]
            neighbours[rows] = np.where(others == rows[:, None], found[:, :1], others)
            lengths[rows] = distances[:, 1:]


def _spare_copies(points: Array, needed: int) -> Array:
    """Copies of a point beyond those needed. A tree cannot part them, so they would take quadratic time."""
    ordered = np.sort(points[:, 0])
    if len(points) < 4 * _SMALL_GROUP or not (ordered[_SMALL_GROUP:] == ordered[:-_SMALL_GROUP]).any():
        return np.zeros(len(points), dtype=np.bool_)
    table = pd.DataFrame(points)
    return np.asarray(table.groupby(list(table), sort=False).cumcount() >= needed)
