"""The cleaning job, timed for whichever library is named: both take the same classes and the same table."""

import ctypes
import importlib
import itertools
import json
import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

QUANTITIES = ["radius", "distance", "mass"]


def make_table(rows, with_errors):
    """About three rows an object, in three spellings. A fifth of the values are missing; some disagree."""
    random = np.random.default_rng(0)
    objects = random.integers(0, rows // 3, rows)
    spellings = np.array(["NGC ", "ngc", "NGC-"])[random.integers(0, 3, rows)]
    table = {
        "record_id": [f"paper-{number}" for number in np.arange(rows) // 20],
        "name": [f"{prefix}{number}" for prefix, number in zip(spellings, objects.tolist(), strict=True)],
    }
    for name in QUANTITIES:
        true_values = random.lognormal(3, 1, rows)[objects]
        values = (true_values * np.where(random.random(rows) < 0.2, random.normal(1, 0.1, rows), 1)).round(2)
        table[name] = values = np.where(random.random(rows) < 0.2, np.nan, values)
        if with_errors:
            errors = np.where(random.random(rows) < 0.5, np.nan, (values * 0.05).round(2))
            table |= {f"{name}_lo": values - errors, f"{name}_hi": values + errors}
            table[f"{name}_text"] = list(map(printed, values.tolist(), errors.tolist(), strict=True))
    if not with_errors:
        return pd.DataFrame(table)
    frame = pd.DataFrame(table | {"context": ""})
    units = {"name": None, "radius": "kpc", "distance": "Mpc", "mass": "Msun"}
    frame.attrs["sciwidgets"] = {"fields": [{"name": name, "unit": unit} for name, unit in units.items()]}
    return frame


def printed(value, error):
    return None if value != value else str(value) if error != error else f"{value} ± {error}"


def cpu_seconds(work, repeats):
    def once():
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(once() for _ in range(repeats))


def peak_growth(work):
    """By how many bytes the process's memory rises, at most, during the work. Linux only."""

    def status(name):
        return int(re.search(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024

    # Memory that building the table left free would hide the work's own.
    importlib.import_module("pyarrow").default_memory_pool().release_unused()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = status("VmRSS")
    work()
    return status("VmHWM") - before


def measure(library, rows, with_errors):
    steps = importlib.import_module(f"{library}.processors")
    chain = steps.ProcessorChain(
        [
            steps.NormalizationStep("name", steps.DefaultKeyNormalizer()),
            steps.DeduplicationStep("_norm_key", source_column="record_id"),
            steps.CompletenessStep(QUANTITIES),
            steps.QualityFlagStep(),
        ]
    )
    table = make_table(rows, with_errors)
    repeats = max(1, min(15, 200_000 // rows))
    found = {}
    chain.process(table[:9])
    if library == "sciwidgets":
        works = {
            "chain": lambda: chain.process(table),
            "verbs": lambda: table.sci.normalize().dedupe().completeness().flag(),
        }
        if rows >= 100_000 and sys.platform == "linux":
            size = table.memory_usage(deep=True).sum()
            found |= {f"{name} memory": peak_growth(work) / size for name, work in works.items()}
        found["verbs"] = cpu_seconds(works["verbs"], repeats)
    merged = []
    found["chain"] = cpu_seconds(lambda: merged.append(len(chain.process(table))), repeats)
    found["merged rows"] = merged[0]
    if rows > 100_000:
        return found
    flagged = table.assign(quality_flag=np.where(np.arange(rows) % 3, "Confirmed", "Needs Review"))
    config = steps.ScatterPlotConfig(*QUANTITIES, color_column="quality_flag", hover_name_column="name")
    with tempfile.TemporaryDirectory() as folder:
        sink, names = steps.Plotly3DSink(config, Path(folder, "plot.html")), itertools.count()
        found["plot"] = cpu_seconds(lambda: sink.write(flagged), repeats)
        found["SQLite"] = cpu_seconds(
            lambda: steps.SqlTableSink(f"sqlite:///{folder}/{next(names)}.db", "t").write(flagged), repeats
        )
    return found


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], int(sys.argv[2]), sys.argv[3] == "True")))
