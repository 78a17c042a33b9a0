"""Runs that are reopened from their workspace, and runs that are written as job files."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml

import sciwidgets as sw
from sciwidgets.runs.history import list_runs, open_run
from sciwidgets.testing import ModelServer, failure
from tests.support.papers import FIELDS, honest, text_of, write_papers

KEY = "sk-fictional-0123456789"


@pytest.fixture
def papers(tmp_path):
    return write_papers(tmp_path / "papers", 3)


async def test_a_reopened_run_has_the_same_tables(papers):
    (papers / "a-damaged.pdf").write_bytes(b"")
    shutil.copy(papers / "p002.md", papers / "z-copy.md")
    run = sw.extract([papers / "p003.md", papers], FIELDS, name="galaxies")
    run.wait()
    reopened = open_run("galaxies")
    assert set(reopened.papers()["status"]) == {"done", "failed", "duplicate"}
    for table in ("result", "claims", "rejections", "papers"):
        pd.testing.assert_frame_equal(getattr(reopened, table)(), getattr(run, table)())
    assert (reopened.method, repr(reopened), reopened.done) == (run.method, run.summary(), True)
    assert len(await reopened) == 3


def test_a_run_says_what_became_of_its_papers_since(papers):
    sw.extract(papers, FIELDS).wait()
    (papers / "p001.md").write_text(text_of(9))
    sw.extract(papers, FIELDS).wait()
    sw.Workspace().forget("p002.md")
    assert "done again since this run, and shown as they are now: 1" in open_run(1).summary()
    assert "forgotten since this run, whose rows are gone: 1" in open_run().summary()
    assert "done again" not in open_run().summary()


def test_a_failed_run_keeps_its_cause_and_gives_no_result(papers):
    with ModelServer(lambda request: failure(401, f"Wrong key {KEY}")) as server:
        sw.extract(papers, FIELDS, model="m", base_url=server.url, api_key=KEY, prompt="Dwarfs only.").wait()
    run = open_run()
    assert "Wrong key" in run.summary()
    assert (run.method.prompt, run.method.model) == ("Dwarfs only.", "m")
    assert "papers" in run.method.source
    with pytest.raises(sw.PipelineAborted, match="has not finished"):
        run.result()
    assert all(KEY.encode() not in file.read_bytes() for file in Path().glob("sciwidgets.db*"))


def test_an_estimate_is_no_run_and_a_missing_workspace_is_not_created(papers):
    with pytest.raises(sw.ConfigError, match="no workspace"):
        list_runs()
    sw.estimate(papers, FIELDS)
    assert list_runs().empty
    with pytest.raises(sw.ConfigError, match="no run yet"):
        open_run()


def test_merged_workspaces_keep_their_runs_apart(papers):
    for count in (1, 3):
        sw.extract(papers, FIELDS, limit=count, workspace=f"{count}.db").wait()
    sw.Workspace().merge("1.db", "3.db")
    assert sorted(len(open_run(number).result()) for number in (1, 2)) == [1, 3]


def test_a_job_file_repeats_the_run_from_a_moved_folder(tmp_path):
    write_papers(tmp_path / "old/papers", 4)
    rules = [sw.NumericRangeValidator({"radius": (2, None)}), sw.KeywordExclusionValidator("name", ["4"])]
    with ModelServer(honest) as server:
        run = sw.extract(
            Path("old/papers"),
            ["name", "radius|R_e[kpc]"],
            prompt="See https://example.org/?token=x\n  # and: this",
            model="m",
            base_url=f"{server.url}?key={KEY}",
            api_key=KEY,
            budget="$2.50",
            price=(1, 2),
            model_settings={"temperature": 0.5},
            validator=sw.CompositeValidator(rules),
            workspace="old/kept.db",
            processors=["dedupe", {"name": "flag", "kwargs": {"review_threshold": 60}}],
            sinks="old/clean.csv",
        )
        assert list(run.cleaned()["name"]) == ["FIC 2", "FIC 3"]
        assert run.to_yaml("old/job.yaml") == Path("old/job.yaml").read_text()
        assert open_run(workspace="old/kept.db").to_yaml() == run.to_yaml()
        assert KEY not in run.to_yaml()
        shutil.copytree("old", "new", ignore=shutil.ignore_patterns("*.csv"))
        again = sw.extract(**sw.load_config("new/job.yaml").arguments())
        assert again.result()["radius"].equals(run.result()["radius"])
        assert again.method.job == run.method.job
        assert len(server.requests) == 4
    assert Path("new/clean.csv").read_text().count("Confirmed") == 2


def test_a_password_in_an_address_is_not_written(papers):
    run = sw.extract(papers, FIELDS, sinks={"url": f"sqlite:///out.db?password={KEY}", "table": "t"})
    run.wait()
    assert KEY not in run.to_yaml()
    assert yaml.safe_load(run.to_yaml())["sinks"][0]["table"] == "t"


class Everything:
    def is_valid(self, entity):
        return True


def test_a_run_of_python_objects_says_why_it_has_no_job_file():
    with ModelServer(honest) as server:
        client = sw.AsyncChatClient("m", base_url=server.url, temperature=1)
        run = sw.extract(pd.DataFrame({"text": [text_of(1)]}), FIELDS, model=client, validator=Everything())
        run.wait()
    with pytest.raises(sw.ConfigError, match="source and model and validator"):
        run.to_yaml("job.yaml")
    assert not Path("job.yaml").exists()


@pytest.mark.parametrize("model", [{}, {"model": "m", "base_url": "http://127.0.0.1:9/v1"}])
def test_a_validator_of_a_misspelt_field_is_refused(papers, model):
    with pytest.raises(sw.FieldError, match="Did you mean 'radius'"):
        sw.extract(papers, FIELDS, validator=sw.NumericRangeValidator({"raduis": (0, 1)}), **model)
    assert not Path("sciwidgets.db").exists()


def test_a_failing_processor_fails_the_run_and_loses_no_row(papers):
    run = sw.extract(
        papers, FIELDS, processors=[{"name": "dedupe", "kwargs": {"key": "nmae"}}], sinks="t.csv"
    )
    with pytest.raises(sw.PipelineAborted, match="nmae"):
        run.result()
    assert (len(run.partial()), Path("t.csv").exists()) == (3, False)
