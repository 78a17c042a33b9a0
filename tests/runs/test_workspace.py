import contextlib
import sqlite3
from pathlib import Path

import pytest

import sciwidgets as sw
from sciwidgets.testing import ModelServer
from tests.support.papers import FIELDS, ask, asked_about, honest, write_papers


def execute(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.execute(statement)


def newer(path):
    sw.Workspace(path).close()
    execute(path, f"PRAGMA user_version = {sw.Workspace.format_version + 1}")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("my notes\n" * 50), "not a sciwidgets workspace"),
        (lambda path: execute(path, "CREATE TABLE mine (x)"), "not a sciwidgets workspace"),
        (newer, "newer sciwidgets"),
    ],
)
def test_a_foreign_or_newer_file_is_refused_untouched(tmp_path, make, message):
    make(path := tmp_path / "work.db")
    before = path.read_bytes()
    with pytest.raises(sw.WorkspaceError, match=message):
        sw.extract(write_papers(tmp_path / "papers", 1), FIELDS, workspace=path)
    assert path.read_bytes() == before


def test_claims_can_be_queried_by_paper_object_or_field(tmp_path):
    papers = write_papers(tmp_path / "papers", 3)
    for _ in range(2):
        exporters = [sw.AsyncClaimStoreExporter(name) for name in ("claims.db", "sciwidgets.db")]
        sw.ETLPipeline(source=papers, extractor=sw.BuiltinExtractor(FIELDS), exporters=exporters).run()
    for name in ("claims.db", "sciwidgets.db"):
        with sw.Workspace(name) as workspace:
            assert workspace.claims(field="radius")["value"].tolist() == [1.5, 2.5, 3.5]
            assert workspace.claims(label="FIC 2")["text"].tolist() == ["FIC 2", "2.5 kpc"]
            assert set(workspace.claims(record_id="p003.md")["label"]) == {"FIC 3"}


def test_a_forgotten_paper_is_asked_about_afresh(tmp_path):
    papers = write_papers(tmp_path / "papers", 3)
    with ModelServer(honest) as server, sw.Workspace() as workspace:
        ask(papers, server, workspace=workspace).result()
        workspace.forget("p002.md")
        assert workspace.paper("p002.md") is None
        ask(papers, server, workspace=workspace).result()
    assert list(map(asked_about, server.requests[3:])) == [2]


def test_the_key_is_never_stored(tmp_path):
    with ModelServer(honest) as server:
        papers = write_papers(tmp_path / "papers", 1)
        sw.extract(papers, FIELDS, model="m", base_url=server.url, api_key="sk-fictional-123").result()
    assert server.headers[0]["authorization"] == "Bearer sk-fictional-123"
    assert b"sk-fictional" not in Path("sciwidgets.db").read_bytes()
