"""The cleaning chain and the plot and SQL sinks, beside sci-etl-core. Takes row counts."""

import sys

from benchmarks.cleaning_work import measure
from benchmarks.common import PEER_PYTHON, print_table, run_peer

WORK = {"chain": "chain", "verbs": "chain", "plot": "plot", "SQLite": "SQLite"}
TARGETS = {("chain", 2_000): 1, ("chain", 1_000_000): 5, ("plot", 100_000): 2, ("SQLite", 100_000): 2}


def compare(rows, with_errors):
    ours = measure("sciwidgets", rows, with_errors)
    peer = (
        run_peer("benchmarks.cleaning_work", "sci_etl_core", rows, with_errors)
        if PEER_PYTHON.exists()
        else {}
    )
    if peer and ours["merged rows"] != peer["merged rows"]:
        sys.exit(
            f"The two did different work: {ours['merged rows']} merged rows against {peer['merged rows']}."
        )
    for work, peers_work in WORK.items():
        if work in ours:
            line = {"table": "with errors and text" if with_errors else "values only", "rows": f"{rows:,}"}
            line |= {"work": work, "seconds": ours[work]}
            if peer:
                line |= {"peer seconds": peer[peers_work], "speed-up": peer[peers_work] / ours[work]}
            line["target"] = TARGETS.get((peers_work, rows), "")
            line["added memory / frame (at most 3)"] = ours.get(f"{work} memory", "")
            yield line


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:]] or [2_000, 100_000, 1_000_000]
    lines = [line for with_errors in (False, True) for rows in sizes for line in compare(rows, with_errors)]
    print_table("Cleaning through classes (chain) and verbs, and sinks, CPU seconds", lines)
