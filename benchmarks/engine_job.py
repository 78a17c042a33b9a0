"""One timed run of the engine benchmark in a process of its own, the same way for both tools."""

import json
import resource
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

CONCURRENCY = 32


def extract(folder, fields, url, scratch, page_size):
    if page_size:
        from benchmarks import engine_peer

        return engine_peer.extract(folder, fields, url, scratch, CONCURRENCY, page_size)
    import sciwidgets as sw

    settings = {"model": "bench", "base_url": url, "api_key": "none", "concurrency": CONCURRENCY}
    return len(sw.extract(folder, fields, workspace=scratch / "work.db", **settings).result())


def take_counts(url):
    with build_opener(ProxyHandler({})).open(urljoin(url, "/counts")) as reply:
        return {"calls": 0, "characters": 0, **json.load(reply)}


def main(folder, warm_up, fields, url, scratch, page_size):
    """A page size means the peer. A first run on one other paper pays for every import, lazy ones too."""
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as spare:
        extract(Path(warm_up), fields, url.replace("lognormal", "instant"), Path(spare), int(page_size))
    start_up = time.perf_counter() - started
    take_counts(url)
    started, cpu = time.perf_counter(), time.process_time()
    rows = extract(Path(folder), fields, url, Path(scratch), int(page_size))
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    figures = {"seconds": seconds, "cpu": cpu, "start_up": start_up, "rows": rows, "megabytes": peak}
    print(json.dumps(figures | take_counts(url)))


if __name__ == "__main__":
    main(*sys.argv[1:])
