"""The PDF reader against each paper's own JATS and against sci-etl-core, and its cost as documents grow."""

import io
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pypdfium2

from benchmarks.common import (
    PEER_PYTHON,
    ROOT,
    SHARED,
    held_out,
    load_tool,
    print_table,
    require_shared,
    run_peer,
)
from sciwidgets.papers.pdf import read_pdf

PAIRS = SHARED / "corpus" / "pairs"
TARGETS = {"reader": "target", "sentences": 0.96, "cells": 0.93, "powers": 0.98, "times faster": 10}


def score(stems):
    with tempfile.TemporaryDirectory() as folder:
        for path in PAIRS.iterdir():
            if path.stem in stems:
                Path(folder, path.name).symlink_to(path)
        return load_tool("score_pdf").score(Path(folder), lambda path: read_pdf(path.read_bytes()).text)


def accuracy():
    stems = {path.stem for path in PAIRS.glob("*.pdf")}
    aside = held_out(stems)
    parts = {"all": stems, "tuned on": stems - aside, "held out": aside}
    rows = [
        {"reader": f"sciwidgets, {name}", "papers": len(part), **score(part)} for name, part in parts.items()
    ]
    if PEER_PYTHON.exists():
        peer = run_peer("benchmarks.pdf_peer")
        rows.append({"reader": "sci-etl-core, all", "papers": len(stems), **peer})
        rows[0]["times faster"] = round(peer["seconds"] / rows[0]["seconds"], 1)
    print_table("PDF against JATS", [*rows, TARGETS])


def repeated(pages):
    """A document of one 10-page paper, over and over."""
    file = io.BytesIO()
    with pypdfium2.PdfDocument(PAIRS / "PMC5132230.pdf") as paper, pypdfium2.PdfDocument.new() as document:
        document.import_pages(paper, [page % len(paper) for page in range(pages)])
        document.save(file)
    return file.getvalue()


def cost(path):
    data, started = Path(path).read_bytes(), time.process_time()
    read_pdf(data)
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def scaling():
    rows = []
    for pages in (10, 50, 500):
        with tempfile.NamedTemporaryFile() as file:
            file.write(repeated(pages))
            file.flush()
            command = [sys.executable, "-m", "benchmarks.pdf", file.name]
            seconds, megabytes = json.loads(subprocess.check_output(command, cwd=ROOT))
        rows.append(
            {
                "pages": pages,
                "CPU seconds": seconds,
                "ms a page": 1000 * seconds / pages,
                "peak MB": megabytes,
            }
        )
    print_table("PDF length, each in a new process", rows)


if __name__ == "__main__":
    require_shared()
    if sys.argv[1:]:
        print(json.dumps(cost(sys.argv[1])))
    else:
        accuracy()
        scaling()
