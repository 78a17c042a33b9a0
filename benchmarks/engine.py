"""The run engine beside sci-etl-core, on the same papers and the same model server on loopback.

    python -m benchmarks.engine [lognormal] [instant] [pdf] [again] [large] [--no-peer]

Each figure is one run in a fresh process, from the folder of papers to the rows. `seconds` leaves out
imports for both tools; `start-up` is what they took, in a first run on one other paper. The peer waits for
each page of its listing to end, so it runs with its default page of 100 and, at its best, with one page.
"""

import argparse
import heapq
import json
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from benchmarks import engine_papers
from benchmarks.common import PEER_PYTHON, ROOT, SHARED, print_table
from benchmarks.engine_job import CONCURRENCY

PAPERS, MANY_PAPERS, JOURNAL_PAPERS = 2000, 20_000, 8
JOURNAL_FIELDS = "compound|constituent|component, share|percentage|area|content[%]"
OURS = "sciwidgets"


class Bench:
    def __init__(self, scratch, port, with_peer):
        self.scratch, self.port = scratch, port
        self.page_sizes = {OURS: 0}
        if with_peer:
            self.page_sizes |= {"sci-etl-core": 100, "sci-etl-core, one page": MANY_PAPERS}
        self.instant_runs = cache(lambda: self.each_tool("instant", self.written(PAPERS)))

    def written(self, count, first=0):
        folder = self.scratch / f"papers-{first}-{count}"
        if not folder.exists():
            folder.mkdir()
            for number in range(first, first + count):
                (folder / f"{number:05}.md").write_text(engine_papers.paper(number), encoding="utf-8")
        return folder

    def copied(self, name, paths):
        folder = self.scratch / name
        folder.mkdir()
        for path in paths:
            shutil.copy(path, folder)
        return folder

    def each_tool(self, replies, folder, warm_up=None, fields=engine_papers.FIELDS, tools=3):
        """Each tool keeps its state for these replies and papers, so that calling again is a rerun."""
        warm_up = warm_up or self.written(1, first=MANY_PAPERS)
        runs = {}
        for tool, page_size in list(self.page_sizes.items())[:tools]:
            state = self.scratch / f"state-{replies}-{folder.name}-{page_size}"
            state.mkdir(exist_ok=True)
            url = f"http://127.0.0.1:{self.port}/{replies}/v1"
            python = PEER_PYTHON if page_size else sys.executable
            command = [
                python,
                "-m",
                "benchmarks.engine_job",
                folder,
                warm_up,
                fields,
                url,
                state,
                str(page_size),
            ]
            output = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
            runs[tool] = json.loads(output.splitlines()[-1])
        return runs

    def lognormal(self):
        ideal = ideal_seconds(map(engine_papers.delay, range(PAPERS)))
        runs = self.each_tool("lognormal", self.written(PAPERS))
        title = (
            f"{PAPERS:,} papers, {CONCURRENCY} in flight, log-normal replies (ideal schedule {ideal:.2f} s)"
        )
        report(title, runs, {"× ideal": lambda tool, run: run["seconds"] / ideal})
        against("times the ideal schedule", runs[OURS]["seconds"] / ideal, "at most 1.1")

    def instant(self):
        report(f"{PAPERS:,} papers, instant replies", runs := self.instant_runs())
        against_peer(runs, "at least 1")

    def pdf(self):
        if not SHARED.is_dir():
            print("\nSkipped the journal PDFs: ../shared, with the corpus, is absent.")
            return
        *chosen, spare = sorted((SHARED / "corpus" / "pairs").glob("*.pdf"))[: JOURNAL_PAPERS + 1]
        folders = self.copied("journal", chosen), self.copied("journal-warm-up", [spare])
        runs = self.each_tool("journal", *folders, JOURNAL_FIELDS, tools=2)
        extra = {"prompt characters a paper": lambda tool, run: run["characters"] // len(chosen)}
        report(f"{len(chosen)} journal PDFs, instant replies", runs, extra)
        against_peer(runs, "at least 10")

    def again(self):
        first = self.instant_runs()
        runs = self.each_tool("instant", self.written(PAPERS))
        extra = {"share of first run": lambda tool, run: run["seconds"] / first[tool]["seconds"]}
        report(f"The run of {PAPERS:,} papers with instant replies, again", runs, extra)
        against("of the first run's time", runs[OURS]["seconds"] / first[OURS]["seconds"], "under 0.1")

    def large(self):
        small = self.instant_runs()
        runs = self.each_tool("instant", self.written(MANY_PAPERS), tools=1)
        extra = {
            "papers a second": lambda tool, run: round(MANY_PAPERS / run["seconds"]),
            f"at {PAPERS:,}": lambda tool, run: round(PAPERS / small[tool]["seconds"]),
        }
        report(f"{MANY_PAPERS:,} papers, instant replies", runs, extra)
        pace = (MANY_PAPERS / runs[OURS]["seconds"]) / (PAPERS / small[OURS]["seconds"])
        against(f"times the pace at {PAPERS:,} papers", pace, "about 1, under 500 MB")


def against(what, figure, target):
    print(f"\n{figure:.2f} {what} (target: {target}).")


def against_peer(runs, target):
    if peer := runs.get("sci-etl-core"):
        against("times as fast as the peer", peer["seconds"] / runs[OURS]["seconds"], target)


def ideal_seconds(delays):
    """Each worker starts its next call the moment that it is free."""
    free_at = [0.0] * CONCURRENCY
    for delay in delays:
        heapq.heapreplace(free_at, free_at[0] + delay)
    return max(free_at)


def report(title, runs, extra=None):
    rows = [
        {
            "tool": tool,
            "seconds": round(run["seconds"], 2),
            f"× {OURS}": round(run["seconds"] / runs[OURS]["seconds"], 2),
            **{column: figure(tool, run) for column, figure in (extra or {}).items()},
            "CPU, main process": round(run["cpu"], 2),
            "start-up": round(run["start_up"], 2),
            "calls": run["calls"],
            "rows": run["rows"],
            "peak MB, main process": round(run["megabytes"]),
        }
        for tool, run in runs.items()
    ]
    print_table(title, rows)


def main():
    works = ["lognormal", "instant", "pdf", "again", "large"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("works", nargs="*", metavar="work")
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    if not set(arguments.works) <= set(works):
        parser.error(f"choose from {', '.join(works)}")
    if not PEER_PYTHON.exists():
        print("Without the peer: .venv-bench is absent.")
    command = [sys.executable, "-m", "benchmarks.engine_server"]
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server,
    ):
        port = int(server.stdout.readline())
        bench = Bench(Path(scratch), port, PEER_PYTHON.exists() and not arguments.no_peer)
        for work in arguments.works or works:
            getattr(bench, work)()


if __name__ == "__main__":
    main()
