"""The other cleaning verbs at two sizes, and crossmatch on a real catalogue. Takes row counts."""

import logging
import sys
import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

import sciwidgets as sw
from benchmarks.cleaning_work import cpu_seconds, make_table
from benchmarks.common import SHARED, print_table
from sciwidgets.processors import NumericRangeValidator


def make_sky(rows):
    """About three rows an object, from three catalogues, with positions 0.5 arcseconds apart."""
    random = np.random.default_rng(0)
    objects, catalogues = np.divmod(random.permutation(rows), 3)
    prefixes = np.array(["DF ", "Dragonfly ", "UGC "])[catalogues]
    ra, dec = random.uniform(0, 360, rows), np.degrees(np.arcsin(random.uniform(-0.99, 0.99, rows)))
    return pd.DataFrame(
        {
            "record_id": np.array(["a", "b", "c"])[catalogues],
            "name": [f"{prefix}{number}" for prefix, number in zip(prefixes, objects.tolist(), strict=True)],
            "ra": ra[objects],
            "dec": dec[objects] + random.normal(0, 0.5 / 3600, rows),
        }
    )


def jobs(rows, folder):
    table, sky = make_table(rows, with_errors=True), make_sky(rows)
    aliases = {f"Dragonfly {number}": f"DF {number}" for number in range(rows // 10)}
    printed, sheet = table[["radius_text"]], table[: rows // 10]
    return {
        "consolidate, 3 quantities": lambda: table.sci.consolidate(),
        "crossmatch by position": lambda: sky.sci.crossmatch(),
        "crossmatch by alias": lambda: sky.sci.crossmatch(aliases, position=False),
        "suggest": lambda: sky.sci.suggest(),
        "parse": lambda: printed.sci.parse("radius_text[kpc]"),
        "convert": lambda: table.sci.convert(radius="pc"),
        "validate": lambda: table.sci.validate(NumericRangeValidator({"radius": (0, 200)})),
        "cluster": lambda: sky.sci.cluster(["ra", "dec"], eps=0.1),
        "clamp": lambda: table.sci.clamp(radius=(0, 200)),
        "layout": lambda: table.sci.layout([("radius", False), "name"], ["name"]),
        "save CSV": lambda: table.sci.save(folder / "t.csv"),
        "read_table CSV": lambda: sw.read_table(folder / "t.csv"),
        "save Parquet": lambda: table.sci.save(folder / "t.parquet"),
        "save xlsx, a tenth of the rows": lambda: sheet.sci.save(folder / "t.xlsx"),
        "read_table xlsx, the same": lambda: sw.read_table(folder / "t.xlsx"),
    }


def catalogue_scores():
    catalogue = sw.read_table(SHARED / "corpus/tables/openngc.csv")
    matched = catalogue.drop(columns=["true_id", "type"]).sci.crossmatch()
    found, true = (
        {
            pair
            for rows in catalogue.groupby(ids.to_numpy()).indices.values()
            for pair in combinations(rows, 2)
        }
        for ids in (matched["match_id"], catalogue["true_id"])
    )
    return {
        "true pairs": len(true),
        "precision": len(found & true) / len(found),
        "recall": len(found & true) / len(true),
    }


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    lines = {}
    for rows in [int(size) for size in sys.argv[1:]] or [2_000, 1_000_000]:
        with tempfile.TemporaryDirectory() as folder:
            for name, job in jobs(rows, Path(folder)).items():
                lines.setdefault(name, {"verb": name})[f"{rows:,} rows"] = cpu_seconds(
                    job, 3 if rows < 50_000 else 1
                )
    print_table("Cleaning verbs, CPU seconds", list(lines.values()))
    if SHARED.is_dir():
        print_table("crossmatch() with no arguments on OpenNGC", [catalogue_scores()])
