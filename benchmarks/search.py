"""Indexing and querying text, beside sci-etl-core: python -m benchmarks.search [--large]

The papers are simulated: real sentences in random order, with made-up object names among them.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

import pandas as pd

import sciwidgets as sw
from benchmarks.common import print_table, require_shared, run_peer
from benchmarks.search_corpus import sentences_by_paper
from benchmarks.search_peer import LIMIT, QUERIES, median_ms, timed

PAPER_CHARACTERS = 5_500


def simulated_papers(count):
    topics, chance = sentences_by_paper(), random.Random(0)
    for number in range(count):
        sentences = [sentence for topic in chance.sample(topics, 3) for sentence in topic]
        paragraphs = []
        while sum(map(len, paragraphs)) < PAPER_CHARACTERS - 350:
            name = f"Object J{chance.randrange(10**6)} is described."
            paragraphs.append(" ".join([name, *chance.choices(sentences, k=4)]))
        title = f"{chance.choice(sentences)[:60]} ({number})"
        yield {"record_id": f"p{number}", "title": title, "text": "\n\n".join(paragraphs)}


def row(work, ours, peer, target=""):
    return {
        "work": work,
        "sciwidgets": ours,
        "sci-etl-core": peer,
        "times faster": peer / ours,
        "target": target,
    }


def compare(count, folder):
    papers = list(simulated_papers(count))
    (folder / "papers.json").write_text(json.dumps(papers))
    peer = run_peer("benchmarks.search_peer", "text", folder)
    workspace, frame = sw.Workspace(folder / "ours.db"), pd.DataFrame(papers)
    adding = timed(workspace.add, frame)
    indexing = timed(workspace.search, "temperature")
    rows = [
        row("Index the stored papers (s)", indexing, peer["index"], 1.5),
        row("Also parse and store them, which the peer does not (s)", adding + indexing, peer["index"]),
    ]
    for query in QUERIES:
        matches = len(workspace.finder.matches(query, None))
        ours = median_ms(lambda text: workspace.search(text, LIMIT), [query] * 21)
        rows.append(row(f"`{query}`, {matches:,} matches (ms)", ours, peer["queries"][query], 1))
    megabytes = sum(len(paper["text"].encode()) for paper in papers) / 1e6
    print_table(f"Text search: {count:,} papers, {megabytes:.0f} MB; {LIMIT} results with snippets", rows)
    workspace.close()


if __name__ == "__main__":
    require_shared()
    with tempfile.TemporaryDirectory() as scratch:
        compare(200_000 if "--large" in sys.argv else 20_000, Path(scratch))
