"""Normalize, dedupe, completeness and flag, and the plot file, beside sci-etl-core. Takes row counts."""

import sys

from benchmarks.cleaning_work import measure
from benchmarks.common import PEER_PYTHON, print_table, run_peer


def compare(rows, with_errors):
    ours = measure("sciwidgets", rows, with_errors)
    line = {"table": "with errors and text" if with_errors else "values only", "rows": f"{rows:,}"}
    if not PEER_PYTHON.exists():
        return line | {"chain": ours["chain"], "plot": ours["plot"]}
    peer = run_peer("benchmarks.cleaning_work", "sci_etl_core", rows, with_errors)
    if ours["merged rows"] != peer["merged rows"]:
        sys.exit(
            f"The two did different work: {ours['merged rows']} merged rows against {peer['merged rows']}."
        )
    for work in ("chain", "plot"):
        line |= {work: ours[work], f"peer {work}": peer[work], f"{work} speed-up": peer[work] / ours[work]}
    return line


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:]] or [2_000, 100_000, 1_000_000]
    lines = [compare(rows, with_errors) for with_errors in (False, True) for rows in sizes]
    print_table("Cleaning and plotting, CPU seconds", lines)
