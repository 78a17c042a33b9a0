"""Vector search, beside sci-etl-core: python -m benchmarks.search_vectors [--large]

The real embeddings are those of the corpus's sentences, by the default local model; they are kept in
.bench_cache. There are too few for the large sets, where each vector is the mean of three sentences from
one paper and one from another. Queries are real sentences that no stored vector was made from.
With --large it measures the memory that 1,000,000 vectors take.
"""

import asyncio
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.common import print_table, require_shared, run_peer
from benchmarks.search_corpus import CACHE, sentences_by_paper
from benchmarks.search_peer import median_ms, timed
from sciwidgets.search import EmbeddedPaper, LocalEmbedder, SqliteVectorStore

QUERIES, BLOCK, CHUNKS = 200, 10_000, 10


def real_embeddings():
    """The stored vectors, the paper of each, and the queries."""
    papers = sentences_by_paper()
    sentences = [sentence for paper in papers for sentence in paper]
    if not (path := CACHE / f"sentences-{len(sentences)}.npy").exists():
        CACHE.mkdir(exist_ok=True)
        np.save(path, np.array(asyncio.run(LocalEmbedder().embed(sentences)), np.float32))
    vectors, owners = np.load(path), np.repeat(np.arange(len(papers)), list(map(len, papers)))
    asked = np.random.default_rng(0).permutation(len(vectors)) < QUERIES
    return vectors[~asked], owners[~asked], vectors[asked]


def mixtures(real, owners, count):
    chance = np.random.default_rng(1)
    for _ in range(count // BLOCK):
        papers = chance.choice(owners, BLOCK)
        first, last = (np.searchsorted(owners, papers, side) for side in ("left", "right"))
        block = real[chance.integers(first, last, (3, BLOCK))].sum(axis=0) + chance.choice(real, BLOCK)
        yield block / np.linalg.norm(block, axis=1, keepdims=True)


def fill(path, blocks, exact_up_to):
    store, start = SqliteVectorStore(path, exact_up_to=exact_up_to), 0
    for block in blocks:
        numbers = [range(at, min(at + CHUNKS, len(block))) for at in range(0, len(block), CHUNKS)]
        texts = [[str(start + at) for at in paper] for paper in numbers]
        store.add(
            "m",
            map(
                EmbeddedPaper,
                (own[0] for own in texts),
                texts,
                (block[paper] for paper in numbers),
                strict=False,
            ),
        )
        start += len(block)
    store.prepare()


def query(path, queries):
    import usearch.index  # noqa: F401  Imports are timed on neither side.

    store = SqliteVectorStore(path)
    first = 1000 * timed(store.nearest, "m", queries[0])
    later = median_ms(lambda vector: store.nearest("m", vector), queries)
    found = [{int(hit.text) for hit in store.nearest("m", vector)} for vector in queries]
    return first, later, found, peak_megabytes()


def peak_megabytes():
    # On Linux ru_maxrss starts at the parent's.
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def build(path, real, owners, count):
    blocks = mixtures(real, owners, count) if count else [real]
    return timed(fill, path, blocks, 20_000 if count else 1000), peak_megabytes()


def in_new_process(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def measure(folder, real, owners, queries, count):
    path = folder / f"ours-{count}.db"
    filling, building_memory = in_new_process(build, path, real, owners, count)
    first, later, found, memory = in_new_process(query, path, queries)
    scores = np.hstack([queries @ block.T for block in (mixtures(real, owners, count) if count else [real])])
    # A vector as close as the tenth closest is as right.
    right = [
        row[list(hits)] >= np.partition(row, -10)[-10] - 1e-6 for row, hits in zip(scores, found, strict=True)
    ]
    return {
        "store": "sciwidgets",
        "vectors": f"{count:,} mixed" if count else f"{len(real):,} real",
        "store and index (s)": filling,
        "first query (ms)": first,
        "later queries (ms)": later,
        "recall@10": float(np.sum(right) / (10 * len(queries))),
        "peak MB, querying": round(memory),
        "peak MB, building": round(building_memory),
    }


def peer(folder, real, owners, queries, count):
    np.save(folder / "vectors.npy", np.vstack(list(mixtures(real, owners, count))))
    np.save(folder / "queries.npy", queries)
    times = run_peer("benchmarks.search_peer", "vectors", folder)
    names = {"fill": "store and index (s)", "first": "first query (ms)", "later": "later queries (ms)"}
    return {"store": "sci-etl-core", "vectors": f"{count:,} mixed", "recall@10": 1.0} | {
        name: times[key] for key, name in names.items()
    }


def against_targets(ours, theirs=None):
    if theirs is None:
        yield f"Peak MB querying, {ours['vectors']}", ours["peak MB, querying"], "under 1,000"
        yield f"Peak MB building, {ours['vectors']}", ours["peak MB, building"], "under 1,000"
        return
    for name, target in (("first query", 10), ("later queries", 3)):
        yield f"Times faster, {name}", theirs[f"{name} (ms)"] / ours[f"{name} (ms)"], target


if __name__ == "__main__":
    require_shared()
    with tempfile.TemporaryDirectory() as scratch:
        setting = (Path(scratch), *real_embeddings())
        if "--large" in sys.argv:
            rows = [measure(*setting, 1_000_000)]
            results = [*against_targets(rows[0])]
        else:
            rows = [measure(*setting, 0), measure(*setting, 200_000), peer(*setting, 200_000)]
            results = [*against_targets(*rows[1:])]
    results += [(f"Recall@10, {row['vectors']}", row["recall@10"], 0.95) for row in rows[:2]]
    print_table("Vector search: 384 dimensions, the 10 nearest, approximate index on", rows)
    names = ("figure", "measured", "target")
    print_table("Against the targets", [dict(zip(names, each, strict=True)) for each in results])
