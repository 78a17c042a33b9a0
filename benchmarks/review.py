"""Reviewing a run of 100,000 claims: `python -m benchmarks.review`. `--large` takes ten times as many.

The papers are simulated. A tenth of the objects are in two papers, and a fifth of those disagree.
"""

import argparse
import json
import random
import tempfile
import time
from pathlib import Path

import pandas as pd

import sciwidgets as sw
from benchmarks.common import print_table
from sciwidgets.extraction.entities import build_entity
from sciwidgets.extraction.fields import parse_fields, table_columns
from sciwidgets.extraction.places import cell_place, row_evidence
from sciwidgets.records import Claim, Extraction

ROWS_A_PAPER = 50
HEAD = "| Name | Radius (kpc) | Distance (Mpc) | Mass (Msun) |\n|---|---|---|---|\n"


class ColumnReader:
    """Takes each cell of the simulated tables as it stands, which is quicker than a real extractor."""

    fingerprint = "columns"
    fields = parse_fields("name, radius[kpc], distance[Mpc], mass[Msun]")
    columns = table_columns(fields)

    async def extract(self, paper):
        (table,) = paper.tables
        block = paper.blocks.index(table)

        def claim(row, column, field):
            text = table.rows[row][column]
            return Claim(
                field=field.name,
                text=text,
                value=text if field.is_text else float(text),
                unit=field.unit or "",
                label=table.rows[row][0],
                evidence=row_evidence(table, row, column),
                place=cell_place(paper, block, row, column),
                extractor="columns",
            )

        rows = range(len(table.rows))
        return Extraction(
            build_entity(self.fields, [claim(row, *each) for each in enumerate(self.fields)]) for row in rows
        )


def simulated_run(claims, folder):
    draw, texts, seen = random.Random(1), [], []
    for paper in range(claims // (4 * ROWS_A_PAPER)):
        rows = []
        for number in range(ROWS_A_PAPER):
            if seen and draw.random() < 0.1:
                name, radius, *rest = draw.choice(seen)
                rows.append((name, radius * (1.5 if draw.random() < 0.2 else 1), *rest))
            else:
                sizes = [draw.lognormvariate(mean, 0.5) for mean in (1, 3, 12)]
                rows.append((f"SIM {paper}-{number}", *sizes))
        seen += rows
        lines = "".join("| {} | {:.2f} | {:.1f} | {:.0f} |\n".format(*row) for row in rows)
        texts.append(f"# Simulated survey {paper}\n\n{HEAD}{lines}")
    source = pd.DataFrame({"text": texts})
    run = sw.Run(sw.AsyncETLPipeline(source=source, extractor=ColumnReader(), workspace=folder / "review.db"))
    run.wait()
    return run


def measure(claims, folder):
    run, rows = simulated_run(claims, folder), []

    def timed(step, work):
        started, cpu = time.perf_counter(), time.process_time()
        result = work()
        rows.append(
            {"step": step, "seconds": time.perf_counter() - started, "CPU": time.process_time() - cpu}
        )
        return result

    def press(widget, **message):
        stamp = json.loads(widget.get_state("_screen")["_screen"])["stamp"]
        widget._handle_custom_msg({"stamp": stamp, "note": "", **message}, [])

    timed("Import the widget, once a kernel", lambda: __import__("sciwidgets.notebook.review"))
    widget = timed("Open, to the first screen", run.review)
    press(widget, do="shown")
    timed("Next page", lambda: press(widget, do="move", down=10, right=0))
    timed("Accept", lambda: press(widget, do="decide", verdict="accepted"))
    timed("Correct", lambda: press(widget, do="decide", verdict="corrected", text="1.5"))
    timed("Find an object", lambda: press(widget, do="show", view="table", search="SIM 7-"))
    press(widget, do="hidden")
    table = timed("The reviewed table", run.result)
    labels = table[["record_id", "name", "radius", "distance", "mass"]]
    evaluation = timed("Evaluate against as many labels", lambda: run.evaluate(labels))
    assert evaluation.recall == 1
    timed("Compare two runs", lambda: run.compare(run))
    timed("Draw an audit", run.audit)
    report = timed("Write the report", lambda: run.report(folder / "report.html"))
    print_table(f"Review of {len(run.claims()):,} claims in {run.metrics.done:,} papers", rows)
    opening = rows[0]["seconds"] + rows[1]["seconds"]
    print(
        f"\nImport and open: {opening:.2f} s, {opening * 100_000 / claims:.2f} of the target (1 s a 100,000)."
    )
    state = len(json.dumps(widget.get_state()))
    print(f"The widget's state, which a notebook may save: {state / 1e3:.0f} kB.")
    print(f"The report: {report.stat().st_size / 1e6:.0f} MB.")
    run.workspace.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true")
    with tempfile.TemporaryDirectory() as scratch:
        measure(1_000_000 if parser.parse_args().large else 100_000, Path(scratch))
