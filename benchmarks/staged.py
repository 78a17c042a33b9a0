"""knn and compress beside plain scipy and pandas, and the memory of a stream. Data are simulated."""

import resource
import subprocess
import sys
import tempfile
import time

import numpy as np
import pandas as pd
from scipy.spatial import cKDTree

from benchmarks.common import ROOT, print_table
from sciwidgets.processors import Envelope, ProcessorChain, write_output

AXES = ["x", "y", "z"]
K = 8
STREAM_CHAIN = """
- {name: select, kwargs: {key: pulses}}
- {name: compress, kwargs: {to: graphs, by: event, cols: [x, y, z], dtype: float32}}
- {name: knn, kwargs: {to: graphs, by: event, col: [x, y, z], k: 8}}
- {name: select, kwargs: {key: graphs}}
- {name: splitmap, kwargs: {by: event}}
- {name: stats, kwargs: {cols: features}}
- {name: commit, kwargs: {ids: event}}
"""


def pulses(groups, smallest, largest, seed=0):
    rng = np.random.default_rng(seed)
    event = np.repeat(np.arange(groups) + seed * groups, rng.integers(smallest, largest + 1, groups))
    return pd.DataFrame(rng.normal(size=(len(event), 3)), columns=AXES).assign(event=event)


def tree_a_group(frame):
    """The searches alone: no edge list is built from them."""
    points = np.ascontiguousarray(frame[AXES])
    groups = (points[rows] for rows in frame.groupby("event", sort=False).indices.values())
    return [cKDTree(group).query(group, min(K + 1, len(group)))[0][:, 1:].ravel() for group in groups]


def groupby_loop(frame):
    return [rows.to_numpy(np.float32) for _, rows in frame[AXES].groupby(frame["event"], sort=False)]


def knn(frame):
    return frame.sci.knn(by="event", col=AXES, k=K)["edge_attr"]


def compress(frame):
    return frame.sci.compress(by="event", cols=AXES, dtype="float32")["features"]


def timed(work, frame, repeats):
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work(frame)
        seconds.append(time.process_time() - start)
    return min(seconds), np.concatenate(list(result))


def compare(label, frame, work, baseline, target, repeats=3):
    (ours, result), (theirs, expected) = timed(work, frame, repeats), timed(baseline, frame, repeats)
    np.testing.assert_allclose(result, expected, rtol=1e-6)
    return {
        "work": f"{work.__name__}, {label}",
        "sciwidgets": ours,
        "baseline": theirs,
        "speed-up": theirs / ours,
        "target": target,
    }


def stream(count):
    envelopes = (Envelope({"pulses": pulses(500, 5, 80, seed)}) for seed in range(count))
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        rows = write_output(
            ProcessorChain.from_config(STREAM_CHAIN).stream(envelopes), f"{folder}/out.parquet"
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(rows, time.process_time() - start, peak)


def stream_line(count):
    command = [sys.executable, "-m", "benchmarks.staged", "--stream", str(count)]
    rows, seconds, peak = subprocess.check_output(command, cwd=ROOT, text=True).split()
    return {"envelopes": count, "events": int(rows), "CPU seconds": float(seconds), "peak MiB": float(peak)}


def main():
    # A child's peak starts from its parent's, so this comes before the large frames.
    short, long = stream_line(20), stream_line(200)
    long["peak / the shorter's (target 1)"] = long["peak MiB"] / short["peak MiB"]
    print_table("A stream through seven processors into Parquet", [short, long])
    small = pulses(20_000, 5, 80)
    shuffled = small.sample(frac=1, random_state=0)
    lines = [
        compare("20,000 groups of 5 to 80", small, knn, tree_a_group, 4),
        compare("the same, rows shuffled", shuffled, knn, tree_a_group, ""),
        compare("1,000 groups of 100 to 1,000", pulses(1000, 100, 1000), knn, tree_a_group, ""),
        compare("one group of 1,000,000", pulses(1, 10**6, 10**6), knn, tree_a_group, 1, repeats=1),
        compare("20,000 groups of 5 to 80", small, compress, groupby_loop, 5),
        compare("the same, rows shuffled", shuffled, compress, groupby_loop, ""),
    ]
    print_table("Beside a cKDTree a group (k = 8) and a pandas groupby loop, CPU seconds", lines)


if __name__ == "__main__":
    stream(int(sys.argv[2])) if sys.argv[1:2] == ["--stream"] else main()
