"""The whole job with no model: compounds and their shares, against the publishers' own tables."""

import tempfile
from pathlib import Path

from benchmarks.common import SHARED, held_out, load_tool, print_table, require_shared

TARGETS = {"xml": 0.95, "pdf": 0.92}


def main():
    require_shared()
    scorer = load_tool("score_oils")
    pairs = SHARED / "corpus" / "pairs"
    header, *papers = (SHARED / "corpus" / "gold" / "oils_key.tsv").read_text().splitlines()
    aside = held_out(path.stem for path in pairs.iterdir())
    parts = {
        "tuned on": [line for line in papers if line.split("\t")[0] not in aside],
        "set aside": [line for line in papers if line.split("\t")[0] in aside],
        "all": papers,
    }
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        key = Path(scratch, "key.tsv")
        for suffix, target in TARGETS.items():
            for part, lines in parts.items():
                key.write_text("\n".join([header, *lines]))
                score = scorer.score(key, pairs, suffix, scorer.with_sciwidgets)
                rows.append({"format": suffix, "part": part, "papers": len(lines), **score, "target": target})
    print_table("Essential oils: rows from the built-in extractor", rows)


if __name__ == "__main__":
    main()
