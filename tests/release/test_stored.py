"""Files that each released format wrote. They are never rewritten."""

import json
import shutil
from pathlib import Path

import pytest

import sciwidgets as sw
from tests.release.contents import STORED, LetterEmbedder, contents


@pytest.fixture(params=sorted(STORED.iterdir()), ids=lambda folder: f"format {folder.name}")
def stored(request):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)


def test_the_present_format_has_its_fixtures():
    with sw.Workspace() as workspace:
        assert (STORED / str(workspace.format_version)).is_dir()


def test_a_workspace_opens_whole(stored):
    found = contents("workspace.db")
    for name, then in json.loads(Path("contents.json").read_text(encoding="utf-8")).items():
        # A later version may add columns.
        now = {column: found[name][column] for column in then} if isinstance(then, dict) else found[name]
        assert now == then, name


def test_its_vectors_are_not_paid_for_again(stored):
    embedder = LetterEmbedder()
    with sw.Workspace("workspace.db") as workspace:
        workspace.embed(embedder)
        assert embedder.texts == []
        assert len(workspace.search("Kestrel", mode="vector")) == 2
        assert len(workspace.search("Kestrel", mode="text")) == 2


async def test_a_csv_journal_is_replayed(stored):
    exporter = sw.AsyncCsvExporter("rows.csv", ["name", "radius"])
    await exporter.open()
    await exporter.aclose()
    assert Path("rows.csv").read_bytes() == Path("replayed.csv").read_bytes()
    assert not Path("rows.csv.journal").exists()
