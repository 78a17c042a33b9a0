import gc
import hashlib
import weakref
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sciwidgets import ColumnError, ExportError
from sciwidgets.processors import (
    Envelope,
    ProcessorChain,
    iter_output,
    merge_stats,
    read_output,
    write_output,
)

STATS = ["count", "mean", "m2", "std", "var", "min", "max", "sum", "nan_count", "total_count"]


def stream(steps, *frames):
    return ProcessorChain.from_config(steps).stream(Envelope({"t": pd.DataFrame(frame)}) for frame in frames)


def committed(*frames):
    return stream([{"commit": {"ids": "id"}}], *frames)


@given(st.lists(st.lists(st.integers(-99, 99) | st.sampled_from([np.nan, np.inf])), min_size=1, max_size=5))
def test_merged_stats_equal_one_pass(parts):
    frames = [{"x": np.array(part, dtype=float) + 1e8} for part in parts]
    merged = merge_stats(stream([{"stats": {"cols": "x", "stats": STATS}}], *frames))["x"]
    whole = pd.Series(np.concatenate([frame["x"] for frame in frames]))
    finite = whole[np.isfinite(whole)]
    expected = {name: finite.agg(name) for name in ("count", "mean", "std", "var", "min", "max", "sum")}
    expected |= {"m2": ((finite - finite.mean()) ** 2).sum(), "nan_count": whole.isna().sum()}
    assert merged == pytest.approx(expected | {"total_count": len(whole)}, rel=1e-7, nan_ok=True)


def test_stats_of_arrays_are_for_each_feature(pulses):
    steps = [{"compress": {"by": "event", "cols": ["om", "charge"]}}, {"stats": {"cols": "features"}}]
    merged = merge_stats(stream(steps, pulses[:0], pulses[:2], pulses[2:]))["features"]
    assert merged["count"] == [6, 5]
    assert merged["std"] == pytest.approx(pulses[["om", "charge"]].std().tolist())
    with pytest.raises(ColumnError, match="no statistics"):
        merge_stats([Envelope()])


def labels(ids, **options):
    return pd.DataFrame({"id": ids}).sci.split("id", **options)["split"].tolist()


@pytest.mark.parametrize(
    "dtype", ["int8", "int32", "Int16", "int64[pyarrow]", float, str, object, "category"]
)
def test_a_split_ignores_type_order_and_shard(dtype):
    ids = pd.Series(range(-100, 100))
    assert labels(ids.astype(dtype)[::-3]) == labels(ids)[::-3]


def test_a_split_is_the_same_in_every_process_and_release():
    """The expected labels come from SplitMix64 and BLAKE2b in plain Python integers."""

    def mixed(state):
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        state = (state ^ state >> 27) * 0x94D049BB133111EB % 2**64
        return state ^ state >> 31

    numbers = [0, 1, 2**53 + 1, 2**64 - 1, *range(5, 30)]
    words = [f"event-{number}" for number in numbers]
    digests = [int.from_bytes(hashlib.blake2b(word.encode(), digest_size=8).digest()) for word in words]
    for ids, bits in ((np.array(numbers, dtype=np.uint64), numbers), (words, digests)):
        expected = [["train", "test"][mixed(mixed(42) ^ value) >> 63] for value in bits]
        assert labels(ids, seed=42, weights=[1, 1]) == expected


def test_a_split_follows_its_weights_and_its_seed():
    frame = pd.DataFrame({"run": np.arange(40_000) // 200, "event": np.arange(40_000) % 200})
    first, second = (frame.sci.split(["run", "event"], seed=seed, weights=[6, 3, 1]) for seed in (1, 2))
    shares = first["split"].value_counts(normalize=True).to_dict()
    assert shares == pytest.approx({"train": 0.6, "validation": 0.3, "test": 0.1}, abs=0.01)
    assert (first["split"] == second["split"]).mean() == pytest.approx(0.46, abs=0.01)
    assert set(labels(range(99), weights={"a": 0, "b": 1, "c": 0})) == {"b"}


def test_a_stream_comes_back_from_parquet(pulses):
    steps = [
        {"unique": {"cols": "event"}},
        {"stats": {"cols": "charge"}},
        {"compress": {"by": "event", "cols": ["om", "string"], "dtype": "float32"}},
        {"knn": {"by": "event", "col": "features"}},
        {"splitmap": {"by": "event"}},
        {"commit": {"ids": "event"}},
    ]
    envelopes = list(stream(steps, pulses[:0], pulses[5:], pulses[:5]))
    assert write_output(envelopes, "graphs.parquet") == 3
    back, expected = read_output("graphs.parquet"), pd.concat([item.output for item in envelopes[1:]])
    assert back.dtypes.to_dict() == expected.dtypes.to_dict()
    for cell, original in zip(back.to_numpy().ravel(), expected.to_numpy().ravel(), strict=True):
        np.testing.assert_array_equal(cell, original, strict=True)
    assert back.attrs["unique"] == {"event": [3, 5, 7]}
    assert back.attrs["stats"]["charge"]["mean"] == 3
    assert back.attrs["columns"] == {"features": ["om", "string"]}
    assert [row.tolist() for row in pd.read_parquet("graphs.parquet")["edge_index"][2]] == [[0, 1], [1, 0]]
    with pytest.raises(ColumnError, match="Did you mean 'split'"):
        read_output("graphs.parquet", ["splt"])


def test_types_widen_as_the_stream_goes_on():
    big, empty = 2**60 + 1, np.zeros((0, 3), dtype=np.float32)
    frames = [
        {"id": [1], "n": [big], "x": [1], "note": [None], "points": [None]},
        {"id": [2, 3], "n": pd.array([None, 1]), "x": 0.5, "note": "=a", "points": [empty, None]},
        {"points": [np.ones((2, 3), dtype=np.float32)], "id": [4], "n": [2], "x": [2], "note": [None]},
    ]
    write_output(committed(*frames), "out.parquet")
    back = read_output("out.parquet")
    assert back["n"].tolist() == [big, pd.NA, 1, 2]
    assert back["x"].tolist() == [1, 0.5, 0.5, 2]
    assert [getattr(cell, "shape", None) for cell in back["points"]] == [None, (0, 3), None, (2, 3)]
    assert [path.name for path in Path().iterdir()] == ["out.parquet"]


@pytest.mark.parametrize(
    ("envelopes", "message"),
    [
        (lambda: committed({"id": [1], "x": 1}, {"id": [2], "y": 1}), "envelope 2.*has the columns"),
        (lambda: committed({"id": [1]}, {"id": ["a"]}), "envelope 2.*incompatible types"),
        (lambda: committed({"id": [1, 2], "x": [np.ones(2), np.ones((2, 2))]}), "number of dimensions"),
        (lambda: stream([], {"id": [1]}), "commit step"),
    ],
)
def test_a_failed_write_leaves_the_old_file(envelopes, message):
    write_output(committed({"id": [9]}), "out.parquet")
    with pytest.raises(ExportError, match=message):
        write_output(envelopes(), "out.parquet")
    assert read_output("out.parquet")["id"].tolist() == [9]
    assert len(list(Path().iterdir())) == 1


def test_an_empty_stream_replaces_the_old_file():
    write_output(committed({"id": [9]}), "out.parquet")
    assert write_output([], "out.parquet") == 0
    assert read_output("out.parquet").empty
    with pytest.raises(ExportError, match=r"Cannot read absent\.parquet"):
        read_output("absent.parquet")


def test_a_written_stream_is_not_kept_in_memory():
    alive = []

    def frames():
        for number in range(8):
            gc.collect(0)
            assert sum(reference() is not None for reference in alive) <= 2
            cell = np.zeros(200_000)
            alive.append(weakref.ref(cell))
            yield Envelope({"t": pd.DataFrame({"id": [number], "x": [cell]})})

    write_output(ProcessorChain.from_config([{"commit": {"ids": "id"}}]).stream(frames()), "out.parquet")
    assert [part["id"].tolist() for part in iter_output("out.parquet", "id")] == [
        [0, 1],
        [2, 3],
        [4, 5],
        [6, 7],
    ]
