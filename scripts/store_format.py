"""Write the fixtures of a new stored format: python -m scripts.store_format NUMBER."""

import asyncio
import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path

import sciwidgets as sw
from sciwidgets.testing import ModelServer
from tests.release.contents import STORED, LetterEmbedder, contents

PAPERS = ("kestrel-census.pdf", "kestrel-4-distance.xml")
REPLY = {
    "items": [{"name": "Kestrel 4", "radius": "2.9 ± 0.2 kpc"}, {"name": "Kestrel 4", "radius": "99 kpc"}]
}


def write_workspace():
    Path("papers").mkdir()
    for name in PAPERS:
        shutil.copy(sw.sample_papers() / name, "papers")
    Path("papers/empty.pdf").touch()
    run = sw.extract("papers", sw.SAMPLE_FIELDS, name="rules")
    names = run.result()["name"]
    run.correct(names.iloc[-1], "radius", "2900 ± 100 pc", paper=PAPERS[0], note="See the erratum.")
    run.reject(names.iloc[-2], "radius", paper=PAPERS[0])
    with ModelServer(lambda _: REPLY) as server:
        sw.extract("papers", "name, radius[kpc]", model="m", base_url=server.url, name="model").result()
    with sw.Workspace() as workspace:
        workspace.embed(LetterEmbedder())
        workspace.search("Kestrel")


async def write_csv(folder):
    exporter = sw.AsyncCsvExporter("rows.csv", ["name", "radius"])
    await exporter.open()
    await exporter.write(sw.Record("2401.00010"), [{"name": "=1+1", "radius": -5.361}])
    await exporter.write(sw.Record("NA"), [{"name": "replaced later"}])
    await exporter.aclose()
    await exporter.open()
    await exporter.write(sw.Record("NA"), [{"name": 'α, "b"\nc', "radius": 2, "band": "g"}])
    await exporter.flush()
    for name in ("rows.csv", "rows.csv.journal"):
        shutil.copy(name, folder)
    await exporter.aclose()
    shutil.copy("rows.csv", folder / "replayed.csv")


if __name__ == "__main__":
    target = STORED / sys.argv[1]
    target.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write_workspace()
        asyncio.run(write_csv(target))
        with closing(sqlite3.connect("sciwidgets.db")) as database:
            database.execute("VACUUM INTO ?", [str(target / "workspace.db")])
        text = json.dumps(contents("sciwidgets.db"), indent=1, ensure_ascii=False)
    (target / "contents.json").write_text(text + "\n", encoding="utf-8")
