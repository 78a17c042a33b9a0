"""Whole runs against simulated services, beside the time that each service's pace alone demands.

The services keep their real paces. Every reply and every extraction is delayed; the papers are fictional.
"""

import asyncio
import sys
import tempfile
import time
from pathlib import Path

import sciwidgets as sw
from benchmarks.common import print_table
from tests.support.services import Services, jats, reply

FIELDS = "name, radius[kpc]"
# Source, the requests that its pace governs, papers, seconds a reply, seconds an extraction.
CASES = [
    (sw.ArxivSource, "", 8, 0.8, 1.5),
    (sw.PubMedSource, "/entrez/", 75, 0.25, 1.0),
    (sw.EuropePmcSource, "/europepmc/", 220, 0.15, 0.4),
]


class SlowExtractor:
    """The built-in extractor, as slow as a model."""

    def __init__(self, seconds):
        self._seconds, self._extractor = seconds, sw.BuiltinExtractor(FIELDS)
        self.fingerprint = self._extractor.fingerprint

    async def extract(self, paper):
        await asyncio.sleep(self._seconds)
        return await self._extractor.extract(paper)


def timed_run(kind, services, extraction, workspace):
    services.requests.clear()
    started = time.perf_counter()
    metrics = sw.ETLPipeline(
        source=kind("dwarfs", base_url=services.url),
        extractor=SlowExtractor(extraction),
        total_limit=len(services.numbers),
        workspace=workspace,
    ).run()
    assert metrics.rows == len(services.numbers), metrics
    return time.perf_counter() - started


def measure(kind, paced, papers, latency, extraction):
    with Services(range(1, papers + 1)) as services, tempfile.TemporaryDirectory() as folder:
        services.delay, services.in_pmc = latency, set(services.numbers)
        # With the bucket empty, PubMed's full text comes at NCBI's pace.
        services.on("^/$", reply("<ListBucketResult/>"))
        services.on(
            "efetch", lambda asked: asked.query["db"] == "pmc" and reply(jats(int(asked.query["id"])))
        )
        services.on("fullTextXML", lambda asked: reply(jats(int(asked.path.split("/")[-2][3:]))))
        workspace = Path(folder, "sources.db")
        seconds = timed_run(kind, services, extraction, workspace)
        requests = len(services.asked(paced))
        floor = (requests - 1) * kind.profile.interval
        in_turn = len(services.requests) * latency + papers * extraction
        timed_run(kind, services, extraction, workspace)
        return {
            "source": kind.profile.name,
            "papers": papers,
            "reply, extraction (s)": f"{latency}, {extraction}",
            "paced requests": requests,
            "pace alone (s)": floor,
            "delays summed (s)": in_turn,
            "run (s)": seconds,
            "run / pace": seconds / floor,
            "requests in a rerun": len(services.requests),
        }


if __name__ == "__main__":
    scale = 4 if "--large" in sys.argv else 1
    # Libraries load once in a process, and are no part of the overlap.
    with tempfile.TemporaryDirectory() as scratch, Services([1]) as warm:
        timed_run(sw.OpenAlexSource, warm, 0, Path(scratch, "warm.db"))
    rows = [measure(kind, paced, papers * scale, *delays) for kind, paced, papers, *delays in CASES]
    print_table("Listing, download and extraction together (target: run / pace at most 1.15)", rows)
