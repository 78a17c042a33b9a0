import sqlite3
from contextlib import closing

import pytest
from pandas.testing import assert_frame_equal

import sciwidgets as sw
from sciwidgets.testing import ModelServer, failure
from tests.support.papers import FIELDS, ask, asked_about, honest, statuses, text_of, write_papers


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        return [line for line in connection.iterdump() if "sqlite_sequence" not in line]


def test_merged_shards_give_the_table_of_a_single_run_for_no_further_call(tmp_path):
    papers = write_papers(tmp_path / "papers", 30)
    with ModelServer(honest) as server:
        parts = [ask(papers, server, shard=(number, 3), limit=25).result() for number in range(3)]
        assert all(len(part) for part in parts)
        assert sorted(map(asked_about, server.requests)) == list(range(1, 26))
        shards = sorted(tmp_path.glob("sciwidgets-*-of-3.db"))
        with sw.Workspace("all.db") as workspace:
            assert workspace.merge(*shards) == 25
            once = contents("all.db")
            assert workspace.merge(*shards, workspace) == 0
            assert contents("all.db") == once
        merged = ask(papers, server, limit=25, workspace="all.db")
        table = merged.result()
        assert (len(server.requests), merged.metrics.reused) == (25, 25)
        assert_frame_equal(table, ask(papers, server, limit=25, workspace="single.db").result())


def test_a_paper_keeps_its_shard_whatever_else_is_there_and_shares_it_with_its_other_forms(tmp_path):
    papers = write_papers(tmp_path / "papers", 8)
    before = set(statuses(sw.extract(papers, FIELDS, shard="1/2", workspace="a{shard}.db")))
    # A fixed answer: shards made on other machines and by later versions must agree.
    assert before == {"p005.md", "p006.md", "p007.md"}
    for number in range(1, 9):
        (papers / f"p{number:03}.txt").write_text(text_of(number))
    after = statuses(sw.extract(papers, FIELDS, shard=(1, 2), workspace="b.db"))
    assert set(after) == before | {name.replace(".md", ".txt") for name in before}
    assert list(after.values()).count("duplicate") == len(before)
    assert (tmp_path / "a1.db").exists()


@pytest.mark.parametrize("shard", [(3, 3), (-1, 2), (0, 0), 2, "two", (0.5, 2), (True, 2), (0, 1, 2)])
def test_a_wrong_shard_is_refused(shard):
    with pytest.raises(sw.ConfigError, match="counted from 0"):
        sw.extract(sw.sample_papers(), FIELDS, shard=shard)


def test_a_success_replaces_a_failure_and_not_the_other_way(tmp_path):
    papers = write_papers(tmp_path / "papers", 2)
    broken = True

    def reply(request):
        return failure(400, "No.") if broken and asked_about(request) == 1 else honest(request)

    with ModelServer(reply) as server:
        assert statuses(ask(papers, server, workspace="failed.db"))["p001.md"] == "failed"
        broken = False
        ask(papers, server, workspace="done.db").result()
    for ours, theirs in (("done.db", "failed.db"), ("failed.db", "done.db")):
        with sw.Workspace(ours) as workspace:
            workspace.merge(theirs)
            assert workspace.claims(field="radius")["value"].tolist() == [1.5, 2.5]


def test_two_papers_of_one_name_are_never_mixed(tmp_path):
    for number in (1, 2):
        (tmp_path / str(number)).mkdir()
        (tmp_path / str(number) / "paper.md").write_text(text_of(number))
        sw.extract(str(number), FIELDS, workspace=f"{number}.db").result()
    before = contents("1.db")
    with sw.Workspace("1.db") as workspace, pytest.raises(sw.WorkspaceError, match="different paper"):
        workspace.merge("2.db")
    assert contents("1.db") == before


def test_only_a_workspace_is_merged(tmp_path):
    (tmp_path / "notes.db").write_text("not a database, but long enough to be taken for one")
    with sw.Workspace() as workspace:
        with pytest.raises(sw.ConfigError, match="no workspace"):
            workspace.merge("missing.db")
        with pytest.raises(sw.WorkspaceError, match="not a sciwidgets workspace"):
            workspace.merge("notes.db")
    assert not (tmp_path / "missing.db").exists()


def test_the_estimate_of_a_shard_counts_only_its_papers(tmp_path):
    papers = write_papers(tmp_path / "papers", 8)
    assert [sw.estimate(papers, FIELDS, shard=(number, 2)).papers for number in (0, 1)] == [5, 3]
