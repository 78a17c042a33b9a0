"""The CSV and JSONL exporters beside sci-etl-core's: five entities a record, a flush every 100 records."""

from benchmarks.common import PEER_PYTHON, print_table, run_peer
from benchmarks.exporters_work import measure

if __name__ == "__main__":
    lines = []
    for count in (2_000, 20_000):
        peer = run_peer("benchmarks.exporters_work", "sci_etl_core", count) if PEER_PYTHON.exists() else {}
        for kind, seconds in measure("sciwidgets", count).items():
            line = {
                "file": kind,
                "records": f"{count:,}",
                "seconds": seconds,
                "µs a record": seconds / count * 1e6,
            }
            lines.append(
                line | ({"peer seconds": peer[kind], "speed-up": peer[kind] / seconds} if peer else {})
            )
    print_table("Exporting, CPU time", lines)
