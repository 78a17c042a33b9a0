import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import cKDTree

from sciwidgets import ColumnError

AXES = ["x", "y", "z"]


def check(points, edges, lengths, k):
    """Among tied neighbours any may be chosen, so the lengths are compared, and each edge with its length."""
    kept = np.flatnonzero(np.isfinite(points).all(axis=1))
    k = max(min(k, len(kept) - 1), 0)
    assert (edges.dtype, lengths.dtype, edges.shape) == (np.int64, np.float32, (2, len(kept) * k))
    if k:
        expected = cKDTree(points[kept]).query(points[kept], k + 1)[0][:, 1:]
        np.testing.assert_allclose(lengths, expected.ravel(), rtol=1e-6)
        np.testing.assert_allclose(lengths, np.linalg.norm(points[edges[0]] - points[edges[1]], axis=1), 1e-6)
        np.testing.assert_array_equal(edges[0], np.repeat(kept, k))
        assert (edges[0] != edges[1]).all()
        assert len(set(zip(*edges.tolist(), strict=True))) == len(lengths)


def check_groups(frame, k):
    graphs = frame.sci.knn(by="event", col=AXES, out=["edges", "lengths"], k=k)
    for row, (event, rows) in zip(graphs.itertuples(), frame.groupby("event", sort=False), strict=True):
        assert row.event == event
        check(rows[AXES].to_numpy(float), row.edges, row.lengths, k)


COORDINATE = st.sampled_from([0, 0, 1, 1, 2, -0.1, 1e-9, 1e9, 1e9 + 1e-3, np.nan, np.inf])


@given(
    st.lists(st.tuples(st.integers(0, 2), COORDINATE, COORDINATE, COORDINATE), max_size=60), st.integers(1, 9)
)
def test_ties_copies_and_missing_points_agree_with_scipy(rows, k):
    check_groups(pd.DataFrame(rows, columns=["event", *AXES], dtype=float), k)


@pytest.mark.parametrize("grid", [1, 2, 12, 10**6])
def test_groups_of_every_size_agree_with_scipy(grid):
    rng = np.random.default_rng(grid)
    event = rng.permutation(np.repeat(np.arange(47), [1, 2, 9, 256, 257, 700, 3000] + [70] * 40))
    frame = pd.DataFrame(rng.integers(grid, size=(len(event), 3)) + 1e8, columns=AXES).assign(event=event)
    frame.loc[frame.index[frame["event"] == 5][::50], "y"] = np.nan
    check_groups(frame, 8)


def test_a_heap_of_copies_takes_no_quadratic_time():
    graph = pd.DataFrame(0.0, index=range(200_000), columns=AXES).sci.knn(k=2)
    sources, targets = graph["edge_index"][0]
    assert len(sources) == 400_000
    assert (sources != targets).all()


def test_a_missing_vector_gets_no_edges():
    graph = pd.DataFrame({"at": [[0, 1], None, [1, 1]]}).sci.knn(col="at")
    assert graph["edge_index"][0].tolist() == [[0, 2], [2, 0]]


def test_points_may_be_lists_or_compressed_groups(pulses, geometry):
    placed = pulses.sci.domproc(geometry=geometry)
    as_lists = placed.assign(at=placed[AXES].to_numpy().tolist()).knn("event", "at", k=1)
    compressed = placed.compress("event", AXES, "at").knn("event", "at", k=1)
    assert list(compressed) == ["event", "at", "edge_index", "edge_attr"]
    for graphs in (as_lists, compressed):
        edges = [cell.tolist() for cell in graphs["edge_index"]]
        assert edges == [[[0, 1, 2], [2, 0, 0]], [[0, 1], [1, 0]], [[], []]]


@pytest.mark.parametrize(
    ("column", "options", "message"),
    [
        ([[1, 2], [1, 2, 3]], {}, "one length"),
        ([np.ones((2, 2)), np.ones((2, 3))], {}, "one width"),
        ([["a"], ["b"]], {}, "do not hold numbers"),
        ([1, 2], {"out": ["a", "a"]}, "two columns named"),
        (range(30_000), {"k": 30_000}, "limit is 500,000,000"),
        (np.arange(300) * 1e200, {}, "too far apart"),
        (np.arange(3) * 1e200, {}, "too far apart"),
    ],
)
def test_bad_points_are_refused(column, options, message):
    with pytest.raises(ColumnError, match=message):
        pd.DataFrame({"at": column}).sci.knn(col="at", **options)
