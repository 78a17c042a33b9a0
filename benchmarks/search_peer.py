"""sci-etl-core's side of the search benchmarks, run in the peers' environment."""

import asyncio
import json
import statistics
import sys
import time
from pathlib import Path

LIMIT = 20
QUERIES = [
    "temperature",
    "conductivity",
    "oxygen AND electrode",
    '"power density"',
    "(soil OR sediment) NOT carbon",
    "electro*",
    "title:cell",
    "mutation",
]


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def median_ms(work, arguments):
    return 1000 * statistics.median(timed(work, argument) for argument in arguments)


def text(folder, run):
    from sci_etl_core.search import AsyncSqliteFts5Store, SearchDocument, parse_query

    papers = json.loads((folder / "papers.json").read_text())
    documents = [SearchDocument(paper["record_id"], paper["title"], body=paper["text"]) for paper in papers]
    store = AsyncSqliteFts5Store(folder / "peer.db")
    indexing = timed(run, store.index(documents))
    queries = {
        query: median_ms(lambda text: run(store.search(parse_query(text), LIMIT)), [query] * 21)
        for query in QUERIES
    }
    run(store.aclose())
    return {"index": indexing, "queries": queries}


def vectors(folder, run):
    import numpy as np
    from sci_etl_core.embeddings import AsyncSqliteEmbeddingStore, EmbeddingChunk

    stored, queries = np.load(folder / "vectors.npy"), np.load(folder / "queries.npy").tolist()

    def fill():
        store = AsyncSqliteEmbeddingStore(folder / "peer.db")
        for start in range(0, len(stored), 5000):
            rows = enumerate(stored[start : start + 5000].tolist(), start)
            run(store.add([EmbeddingChunk(f"p{at // 10}", at % 10, str(at), row) for at, row in rows]))
        run(store.aclose())

    filling = timed(fill)
    store = AsyncSqliteEmbeddingStore(folder / "peer.db")
    first = timed(run, store.query(queries[0], 10))
    later = median_ms(lambda query: run(store.query(query, 10)), queries)
    run(store.aclose())
    return {"fill": filling, "first": 1000 * first, "later": later}


if __name__ == "__main__":
    with asyncio.Runner() as runner:
        work = {"text": text, "vectors": vectors}[sys.argv[1]]
        print(json.dumps(work(Path(sys.argv[2]), runner.get_loop().run_until_complete)))
