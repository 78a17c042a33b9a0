"""Ranking quality and the candidate pool, on the corpus: python -m benchmarks.search_quality

The queries and their relevant papers are model-labelled, from the papers' titles, before any was run.
The embedded workspace is kept in .bench_cache, as making it takes a minute or two.
"""

import asyncio
import math
from statistics import mean, median

import sciwidgets as sw
from benchmarks.common import print_table, require_shared
from benchmarks.search_corpus import CACHE, paper_files
from sciwidgets.search import LocalEmbedder, SqliteVectorStore
from sciwidgets.search.ranking import CHUNKS_PER_PAPER

OILS = "4391421 5080681 5132230 5203915 5237462 5248495 5364420 5423258"
# Each relevant paper is named by a part of its file's name.
KEYWORDS = {
    "essential oil antimicrobial activity": OILS,
    "Thymus": "4391421 5080681",
    "solid electrolyte ionic conductivity": "7040616 7055568",
    "Li7La3Zr2O12": "7040616 7055568",
    "LiFePO4 graphene cathode": "7052380",
    "steel microstructure": "5760566 6947375",
    "TOI 837": "toi837",
    "GD-1 stream": "gd1",
    "transiting planet": "toi837 peerless behemoth ptfo8",
    "Fusarium wheat": "metabolites",
    "ACE inhibitors": "clinsci",
    "EGFR": "0138823",
    "dissolved organic carbon": "0070598",
    "ICP-MS medicinal plants": "5884149",
    "C. difficile omeprazole": "tomkovich",
}
DESCRIPTIONS = {
    "fragrant plant extracts that kill germs": OILS,
    "better materials for rechargeable batteries": "7065120 7075112 7040616 7055568 7052380",
    "making metal alloys tougher": "5760566 6947375 4709698",
    "worlds orbiting other suns": "toi837 peerless behemoth ptfo8",
    "social behaviour of wild animals": "4521097 6398430",
    "how gut bacteria relate to disease": "sze-scfa tomkovich",
    "climate impact of milk production": "0234687",
    "melting ice at the south pole": "pnas",
    "how getting older affects endurance athletes": "inserm",
    "drugs for high blood pressure": "clinsci",
    "efficient ways to warm buildings in a city": "7514871",
    "helping corn seeds sprout": "maize",
    "origin of multicellular life": "elife",
    "does dietary protein cause diabetes": "0120049",
    "pairs of stars that circle each other": "twoface ptfo8",
}


def scores(found, relevant):
    hits = [any(part in record_id for part in relevant) for record_id in found]
    gains = [1 / math.log2(rank + 2) for rank in range(10)]
    ndcg = sum(gain for gain, hit in zip(gains, hits, strict=False) if hit) / sum(gains[: len(relevant)])
    return ndcg, 1 / (hits.index(True) + 1) if any(hits) else 0.0, sum(hits) / len(relevant)


def quality(workspace):
    for kind, queries in (("keywords", KEYWORDS), ("descriptions", DESCRIPTIONS)):
        for mode in ("text", "vector", "hybrid"):
            each = [
                scores(workspace.search(query, 10, mode=mode)["record_id"], relevant.split())
                for query, relevant in queries.items()
            ]
            means = map(mean, zip(*each, strict=True))
            named = dict(zip(("nDCG@10", "MRR", "recall@10"), means, strict=True))
            yield {"queries": f"{len(queries)} {kind}", "mode": mode, **named}


def pool(workspace):
    store, embedder = SqliteVectorStore(workspace), LocalEmbedder()
    vectors = asyncio.run(embedder.embed([*KEYWORDS, *DESCRIPTIONS]))
    rankings = [[hit.record_id for hit in store.nearest(embedder.model, each, 10**6)] for each in vectors]
    for factor in (1, 4, 8, 16, 24, 32, 48, 64):
        spans = [len(set(ranking[: 20 * factor])) for ranking in rankings]
        yield {
            "top chunks": f"{20 * factor}{' (first pool)' * (factor == CHUNKS_PER_PAPER)}",
            "papers, median": median(spans),
            "papers, least": min(spans),
            "queries with 20 papers": mean(span >= 20 for span in spans),
        }


if __name__ == "__main__":
    require_shared()
    with sw.Workspace(CACHE / "corpus.db") as workspace:
        count = len(workspace.add(paper_files()))
        workspace.embed()
        print_table(f"Ranking on {count} real papers, with model-labelled queries", list(quality(workspace)))
        print_table("Distinct papers among the top chunks", list(pool(workspace)))
