"""What every benchmark needs: the corpus, its scorers and the peers' own environment."""

import importlib.util
import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
PEER_PYTHON = ROOT / ".venv-bench" / "bin" / "python"


def require_shared():
    if not SHARED.is_dir():
        print("Skipped: ../shared, with the corpus and its scorers, is absent.")
        sys.exit(0)


def load_tool(name):
    spec = importlib.util.spec_from_file_location(name, SHARED / "tools" / f"{name}.py")
    tool = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(tool)
    return tool


def held_out(names):
    """The third of a set of papers that rules are not tuned on: every third name, in sorted order."""
    return set(sorted(set(names))[2::3])


def run_peer(module, *arguments):
    """Run a module in the peers' environment and return the JSON on its last line."""
    command = [PEER_PYTHON, "-m", module, *map(str, arguments)]
    output = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    return json.loads(output.splitlines()[-1])


def print_table(title, rows):
    """Print dicts as a Markdown table."""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *([row.get(column, "") for column in columns] for row in rows)]
    print(f"\n{title}\n")
    for line in lines:
        print("|", " | ".join(f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in line), "|")
