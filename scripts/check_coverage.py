"""Fail if the tests ran under 95% of the lines. coverage's own floor would mix lines and branches."""

import json
import sys
from pathlib import Path

FLOOR = 95

totals = json.loads(Path("coverage.json").read_text())["totals"]
lines = 100 * totals["covered_lines"] / totals["num_statements"]
print(f"Lines {lines:.1f}%, branches {100 * totals['covered_branches'] / totals['num_branches']:.1f}%")
if lines < FLOOR:
    sys.exit(f"Line coverage is under {FLOOR}%.")
