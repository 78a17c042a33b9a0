"""The same work through each interface, each in a fresh process on inputs that it has not seen.

A cell is the best wall time of a few tries, with the CPU time of that try in brackets.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sciwidgets as sw
from benchmarks.common import ROOT, print_table

LARGE = "--large" in sys.argv
FIELDS = "name, radius[kpc], distance[Mpc]"
PYTHON, COMMAND = [sys.executable, "-c"], [sys.executable, "-m", "sciwidgets"]
# A notebook has its shell already, so the clock starts after that.
SHELL = "from IPython import InteractiveShell; shell = InteractiveShell.instance(); "
TIMED = """
import json, os, time
{setup}
cpu = lambda: sum(os.times()[:2]) + sum(os.times()[2:4])
wall, used = time.perf_counter(), cpu()
{work}
print("\\n" + json.dumps([time.perf_counter() - wall, cpu() - used]))
"""


def launch(command, folder):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "IPYTHONDIR": str(folder / "ipython")}
    return subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True, text=True)


def whole_process(command):
    def measure(folder):
        wall, cpu = time.perf_counter(), sum(os.times()[2:4])
        launch(command, folder)
        return time.perf_counter() - wall, sum(os.times()[2:4]) - cpu

    return measure


def within_process(setup, work):
    code = TIMED.format(setup=setup, work=work)
    return lambda folder: json.loads(launch([*PYTHON, code], folder).stdout.splitlines()[-1])


def cells(*sources):
    return "\n".join(f"shell.run_cell({source!r}).raise_error()" for source in sources)


def compare(ways, tries, files=()):
    """Each way's time. All of them must leave the same out.csv."""
    best, outputs = {}, set()
    for _ in range(tries):
        for name, measure in ways.items():
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                for file_name, text in files:
                    (folder / file_name).write_text(text)
                best[name] = min(best.get(name, (1e9, 0)), tuple(measure(folder)))
                outputs.update(path.read_bytes() for path in folder.glob("out.csv"))
    assert len(outputs) <= 1, "the interfaces gave different tables"
    return {name: f"{wall:.3f} s ({cpu:.2f})" for name, (wall, cpu) in best.items()}


def start_up():
    ways = {
        "python -c pass": whole_process([*PYTHON, "pass"]),
        "sciwidgets --help": whole_process([*COMMAND, "--help"]),
        "sciwidgets extract --help": whole_process([*COMMAND, "extract", "--help"]),
        "import pandas": within_process("", "import pandas"),
        "import sciwidgets, after pandas": within_process("import pandas", "import sciwidgets"),
        "%load_ext sciwidgets": within_process(SHELL, cells("%load_ext sciwidgets")),
    }
    return [{"step": name, "time": cell} for name, cell in compare(ways, 3).items()]


def write_papers(folder, count):
    """Fictional papers, each with a table of ten galaxies, some of which other papers have too."""
    folder.mkdir()
    for number in range(count):
        rows = "".join(
            f"| FIC {galaxy} | {random.uniform(1, 9):.2f} ± 0.2 | {random.uniform(10, 99):.1f} |\n"
            for galaxy in random.sample(range(5 * count + 10), 10)
        )
        (folder / f"{number}.md").write_text(
            f"# Fictional survey {number}\n\nTable 1. Galaxies of field {number}.\n\n"
            f"| Name | Radius (kpc) | Distance (Mpc) |\n|---|---|---|\n{rows}",
            encoding="utf-8",
        )
    return folder


def job(label, source, fields, tries):
    """From papers to a cleaned table in a CSV file."""
    flags = ["--from", str(source), "--fields", fields, "--processors", "dedupe,flag", "--save", "out.csv"]
    settings = {"source": str(source), "fields": fields, "processors": ["dedupe", "flag"], "sinks": "out.csv"}
    call = f"import sciwidgets as sw; sw.extract({str(source)!r}, {fields!r})"
    magic = f'%sci_extract g --from "{source}" --fields "{fields}" --wait'
    verbs = ".result().sci.dedupe().flag().save('out.csv')"
    ways = {
        "function and verbs": whole_process([*PYTHON, call + verbs]),
        "magic and verbs": within_process(SHELL, cells("%load_ext sciwidgets", magic, f"g{verbs};")),
        "sciwidgets extract": whole_process([*COMMAND, "extract", *flags]),
        "sciwidgets run": whole_process([*COMMAND, "run", "job.yaml"]),
    }
    return {"papers": label, **compare(ways, tries, [("job.yaml", json.dumps(settings))])}


def cleaning(rows):
    """dedupe and flag in a session that has cleaned a table before."""
    setup = SHELL + "\n".join(
        [
            "import numpy as np, pandas as pd, sciwidgets",
            "from sciwidgets.processors import MergeByNameStep, ProcessorChain, QualityFlagStep",
            f"draw, rows = np.random.default_rng({random.getrandbits(32)}), {rows}",
            "names = [f'FIC {number}' for number in draw.integers(rows // 2, size=rows)]",
            "table = pd.DataFrame({'record_id': 'p', 'name': names, 'radius': draw.random(rows)})",
            "shell.push({'df': (df := table.head(5))}); " + cells("%load_ext sciwidgets"),
        ]
    )
    works = {
        "classes": "ProcessorChain([MergeByNameStep(), QualityFlagStep()]).process(df)",
        "verbs": "df.sci.dedupe().flag()",
        "YAML chain": "ProcessorChain.from_config('[dedupe, flag]').process(df)",
        "%%sci_pipeline": cells("%%sci_pipeline clean --from df\n[dedupe, flag]"),
    }
    again = "shell.push({'df': (df := table)})"
    ways = {name: within_process(f"{setup}\n{work}\n{again}", work) for name, work in works.items()}
    return {"rows": f"{rows:,}", **compare(ways, 1)}


def main():
    print_table("Start-up (targets: --help under 0.3 s; import sciwidgets under 0.15 s)", start_up())
    with tempfile.TemporaryDirectory() as scratch:
        jobs = [job("10 samples, PDF and JATS", sw.sample_papers(), sw.SAMPLE_FIELDS, 2)]
        for count, tries in ((3, 2), (10_000 if LARGE else 1000, 1)):
            jobs.append(
                job(f"{count:,} Markdown", write_papers(Path(scratch, str(count)), count), FIELDS, tries)
            )
    print_table("Papers to a cleaned CSV file, imports included", jobs)
    print_table("dedupe and flag", [cleaning(rows) for rows in (1000, 1_000_000 if LARGE else 200_000)])


if __name__ == "__main__":
    main()
