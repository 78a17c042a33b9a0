"""Finding quantities in passages that people labelled, beside quantulum3."""

import json
import subprocess
import sys
import time

from benchmarks.common import PEER_PYTHON, SHARED, held_out, load_tool, print_table, require_shared, run_peer
from sciwidgets import find_quantities

GOLD = {"MeasEval": "measeval_dev.jsonl", "grobid-quantities": "grobid_quantities_dev.jsonl"}
TARGETS = {"set": "target", "F1 held out": 0.85, "F1 all": 0.85, "speed-up": 10}
FIRST_USE = """
import time
from sciwidgets.errors import UnitError
marks = [time.process_time()]
from sciwidgets.quantities import check_unit, parse_quantity
check_unit("kpc")
marks.append(time.process_time())
for unit in ("kpc", "au", "ly"):
    parse_quantity("850 pc", unit)
    marks.append(time.process_time())
print(*(1000 * (after - before) for before, after in zip(marks, marks[1:])))
"""


def find_all(texts):
    started = time.process_time()
    spans = [[(m.start, m.end) for m in find_quantities(text)] for text in texts]
    return {"spans": spans, "seconds": time.process_time() - started}


def with_lists_split(passage):
    """grobid-quantities labels "1, 2 and 3 kg" as one span and also each item, which is what we return."""
    labels = []
    for label in passage["measurements"]:
        labels += [{"quantity": item} for item in label["values"]] if label.get("kind") == "list" else [label]
    return {**passage, "measurements": labels}


def accuracy(passages, spans):
    """The `numbers` F1 on the papers that rules were tuned on, on those held out, and on all."""
    by_text = {p["text"]: list(map(tuple, found)) for p, found in zip(passages, spans, strict=True)}
    aside = held_out(passage["doc"] for passage in passages)
    parts = {
        "F1 tuned": [passage for passage in passages if passage["doc"] not in aside],
        "F1 held out": [passage for passage in passages if passage["doc"] in aside],
        "F1 all": passages,
        "F1 all, lists item by item": list(map(with_lists_split, passages)),
    }
    score = load_tool("score_quantities").score
    return {name: score(part, by_text.get)["numbers"] for name, part in parts.items()}


def compare(name, path):
    passages = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    results = {"sciwidgets": find_all([passage["text"] for passage in passages])}
    if PEER_PYTHON.exists():
        results["quantulum3"] = run_peer("benchmarks.quantities_peer", path)
    slowest = max(result["seconds"] for result in results.values())
    for tool, result in results.items():
        timing = {"CPU s": result["seconds"], "speed-up": round(slowest / result["seconds"])}
        yield {"set": name, "tool": tool, **accuracy(passages, result["spans"]), **timing}


def scaling(path):
    """One text of many passages, and ten times that text."""
    text = "\n\n".join(json.loads(line)["text"] for line in path.read_text(encoding="utf-8").splitlines())
    for copies in (1, 10):
        seconds = find_all([text * copies])["seconds"]
        yield {"characters": len(text) * copies, "CPU s": seconds}


def first_use():
    output = subprocess.run([sys.executable, "-c", FIRST_USE], check=True, capture_output=True, text=True)
    steps = ("import and check_unit", "pc to kpc (no pint)", "pc to au (loads pint)", "pc to ly")
    return [
        {"step": step, "CPU ms": float(ms)} for step, ms in zip(steps, output.stdout.split(), strict=True)
    ]


def main():
    require_shared()
    paths = {name: SHARED / "corpus" / "gold" / file for name, file in GOLD.items()}
    if not PEER_PYTHON.exists():
        print("quantulum3 is skipped: .venv-bench is absent.")
    rows = [row for name, path in paths.items() for row in compare(name, path)]
    print_table("Finding quantities", [*rows, TARGETS])
    print_table("Finding quantities in one long text", list(scaling(paths["MeasEval"])))
    print_table("First use in a new process", first_use())


if __name__ == "__main__":
    main()
