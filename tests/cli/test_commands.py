import io
import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import sciwidgets as sw
from sciwidgets.cli.commands import COMMANDS
from sciwidgets.testing import ModelServer, failure
from tests.support.papers import honest

FIELDS = '--fields "name, radius[kpc]"'
KEY = "sk-fictional-0123456789"
RADII = [1.5, 2.5, 3.5, 4.5]


def table(text):
    return pd.read_csv(io.StringIO(text))


def test_init_writes_a_job_that_runs_from_any_folder(sciwidgets):
    assert sciwidgets("init project").code == 0
    assert "is valid" in sciwidgets("check project/job.yaml").out
    assert os.listdir("project") == ["job.yaml"]
    assert "not run yet" in sciwidgets("status project/job.yaml").out
    assert sciwidgets("run project/job.yaml --limit 2").code == 0
    assert {"rows.csv", "table.csv", "plot.html", "sciwidgets.db"} <= set(os.listdir("project"))
    assert os.listdir() == ["project"]
    assert "left as it is" in sciwidgets("init project").err


def test_init_takes_flags_and_needs_no_key(sciwidgets, papers):
    assert sciwidgets(f"init --from papers {FIELDS} --model m --api-key-env LAB_KEY --limit 3").code == 0
    config = sw.load_config("job.yaml")
    assert (config.source, config.limit, config.model.api_key_env) == (str(papers), 3, "LAB_KEY")
    assert "not set" in sciwidgets("check").err


@pytest.mark.parametrize(
    "source",
    [
        "--from papers",
        "papers",
        "galaxies --from papers --wait",
        "--from papers/p00[12].md papers/p003.md --from papers/p004.md",
    ],
)
def test_extract_prints_the_table_and_nothing_else(sciwidgets, papers, source):
    ended = sciwidgets(f"extract {source} {FIELDS}")
    assert list(table(ended.out)["radius"]) == RADII
    assert "4 of 4 papers done" in ended.err


def test_a_job_writes_what_python_gives(sciwidgets, job):
    job(
        "exporters: [rows.csv, rows.jsonl]\nvalidator: {ranges: {radius: [0, 4]}}\n"
        "processors: [dedupe, {name: flag}]\n"
        "sinks: [clean.parquet, {path: plot.html, title: Sizes}, {url: 'sqlite:///out.db', table: galaxies}]"
    )
    assert sciwidgets("run job.yaml --quiet") == (0, "", "")
    expected = sw.extract("papers", "name, radius[kpc]", limit=3).result().sci.dedupe().flag()
    assert pd.read_parquet("clean.parquet").to_csv() == expected.to_csv()
    assert list(pd.read_csv("rows.csv")["radius"]) == RADII[:3]
    assert "Sizes" in Path("plot.html").read_text(encoding="utf-8")
    with closing(sqlite3.connect("out.db")) as database:
        assert database.execute("SELECT count(*) FROM galaxies").fetchone() == (3,)


def test_a_job_may_name_the_users_schema_and_processor(sciwidgets, papers):
    Path("mine.py").write_text(
        "import pydantic\nfrom sciwidgets.processors import Processor, ProcessorFactory\n"
        "class Galaxy(pydantic.BaseModel):\n    name: str\n    radius: str\n"
        "@ProcessorFactory.register\nclass Stamp(Processor):\n    name, version = 'stamp_from_file', 1\n"
        "    def validate_config(self, config): return config\n    def build(self): pass\n"
        "    def _process(self, envelope):\n"
        "        envelope.frame = envelope.frame.assign(stamp=7)\n        return envelope\n"
    )
    with ModelServer(honest) as server:
        Path("job.yaml").write_text(
            f"from: papers\nschema: mine.py:Galaxy\nmodel: m\nbase-url: {server.url}\n"
            "imports: mine.py\nprocessors: [stamp_from_file]"
        )
        assert "names no output" in sciwidgets("run").out
    exported = table(sciwidgets("export job.yaml").out)
    assert (exported["radius"][0], exported["stamp"][0]) == ("1.5 kpc", 7)


def test_a_damaged_paper_is_reported_forgotten_and_done_again(sciwidgets, job, papers):
    job()
    (papers / "bad.pdf").write_bytes(b"")
    ended = sciwidgets("run job.yaml --max-attempts 1 --quiet")
    assert (ended.code, "bad.pdf (quarantined): The file is empty" in ended.out) == (3, True)
    assert "bad.pdf" in sciwidgets("status").out
    assert sciwidgets("forget job.yaml --failed papers/p001.md")[:2] == (0, "Papers forgotten: 2.\n")
    assert sciwidgets("forget p001.md").code == 1
    assert "whose rows are gone: 2" in sciwidgets("export").err
    assert "bad.pdf (failed)" in sciwidgets("run job.yaml").out
    assert sciwidgets(f"extract papers/bad.pdf {FIELDS}").code == 1


def test_a_budget_stops_a_run_that_then_resumes(sciwidgets, job):
    with ModelServer(honest) as server:
        job(f"model: {{name: m, base_url: '{server.url}'}}\nconcurrency: 1\nsinks: out.csv")
        assert "Model calls: 4" in sciwidgets("check --estimate").out
        assert sciwidgets("run job.yaml --budget 700").code == 4
        assert not Path("out.csv").exists()
        assert "--partial" in sciwidgets("export").err
        assert 0 < len(table(sciwidgets("export --partial").out)) < 4
        assert sciwidgets("run job.yaml").code == 0
        assert len(server.requests) == 4
    assert [run["status"] for run in json.loads(sciwidgets("status sciwidgets.db --json").out)] == [
        "budget",
        "completed",
    ]


def test_a_key_from_a_file_is_sent_and_never_shown(sciwidgets, job, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    Path(".env").write_text(f"export LAB_KEY='{KEY}'\n")
    with ModelServer(lambda request: failure(401, f"Wrong key {KEY}")) as server:
        job(f"model: {{name: m, base_url: '{server.url}', api_key_env: LAB_KEY}}")
        ended = sciwidgets("run job.yaml --env-file .env")
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    assert (ended.code, "Wrong key" in ended.err) == (1, True)
    assert KEY not in f"{ended} {sciwidgets('status')} {sciwidgets('check')}"


def test_export_gives_each_table_of_the_named_run(sciwidgets, papers):
    sciwidgets(f"extract all --from papers {FIELDS} --to rows.csv")
    sciwidgets(f"extract few --from papers {FIELDS} --limit 1")
    assert len(table(sciwidgets("export").out)) == 1
    assert "Wrote 4 rows" in sciwidgets("export all clean.xlsx --processors dedupe,flag").out
    assert set(sw.read_table("clean.xlsx")["quality_flag"]) == {"Confirmed"}
    assert "has a radius" in table(sciwidgets("export 1 --what claims").out)["evidence"][1]
    assert list(table(sciwidgets("export --run few --what papers").out)["status"]) == ["done"]


def test_export_does_not_overwrite_the_jobs_raw_rows(sciwidgets, job):
    job("exporters: rows.csv")
    assert [sciwidgets(line).code for line in ("run job.yaml", "export job.yaml rows.csv")] == [0, 2]


def test_shards_are_merged_into_the_whole(sciwidgets, job):
    job("exporters: rows-{shard}.csv")
    assert [sciwidgets(f"run job.yaml --shard {number}/2").code for number in (0, 1)] == [0, 0]
    assert sorted(radius for shard in "01" for radius in pd.read_csv(f"rows-{shard}.csv")["radius"]) == RADII
    assert ": 4." in sciwidgets("merge all.db sciwidgets-0-of-2.db sciwidgets-1-of-2.db").out


def test_search_shows_a_papers_text_as_text(sciwidgets, papers):
    (papers / "odd.md").write_text("# A \x9b2J quasar\n\nThe quasar is bright.\n", encoding="utf-8")
    (papers / "bad.pdf").write_bytes(b"")
    ended = sciwidgets("search quasar --from papers")
    assert ended.out.startswith("odd.md")
    assert ("\x9b" in ended.out, "bad.pdf was not added" in ended.err) == (False, True)
    assert len(json.loads(sciwidgets("search galaxy radius --limit 2 --json").out)) == 2
    assert sciwidgets("search quasar --filter year=1900") == (0, "", "No paper matches.\n")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("rnu job.yaml", "Did you mean run?"),
        ("run other.yaml", "sciwidgets init"),
        ("run job.yaml --limt 3", "Did you mean --limit?"),
        ("run job.yaml --limit", "--limit"),
        ("run job.yaml --fields name, radius[kpc]", "double quotes"),
        ("run job.yaml --processors dedup", "dedupe"),
        ("run job.yaml --save table.doc", "table.doc"),
        ("run job.yaml --save a.csv --to a.csv", "written twice"),
        ("run job.yaml --validator {ranges:3}", "Write the validator like"),
        ("run job.yaml --model gpt-4o-mini", "OPENAI_API_KEY"),
        ("run job.yaml --model m --schema Galaxy", "FILE.py:Class"),
        ("run job.yaml --model m --schema missing.py:Galaxy", "Cannot import"),
        ("run job.yaml --model m --schema json:Galaxy", "defines no Galaxy"),
        ("run job.yaml --name 7", "not a number"),
        (f"run job.yaml --api-key {KEY}", "--api-key-env"),
        ("run job.yaml --env-file job.yaml", "Line 1 of job.yaml"),
        (f"extract {FIELDS}", "--from"),
        ("extract --from papers", "--fields"),
        ("extract g --from papers --fields name, radius", "double quotes"),
        (f"extract --from missing {FIELDS}", "missing"),
        ("check job.yaml --fields radius[kpx]", "kpx"),
        ("status", "no workspace"),
        ("export --what everything", "claims"),
        ("export a b", "Name one run"),
        ("forget", "--failed"),
        ("search", "what to search for"),
        ("search x --filter year", "NAME=VALUE"),
        ("merge all.db", "then those"),
        ("merge all.db typo.db", "typo.db"),
    ],
)
def test_a_mistake_gives_one_line_and_leaves_no_file(sciwidgets, job, line, advice):
    job()
    ended = sciwidgets(line)
    assert (ended.code, ended.out, len(ended.err.splitlines())) == (2, "", 1)
    assert advice in ended.err
    assert KEY not in ended.err
    assert sorted(os.listdir()) == ["job.yaml", "papers"]


def test_help_has_an_example_and_the_manual_has_every_flag(sciwidgets):
    docs = Path(__file__).parents[2] / "docs"
    manual = (docs / "cli.md").read_text(encoding="utf-8") + (docs / "config.md").read_text(encoding="utf-8")
    assert sciwidgets("--version").out.startswith("sciwidgets 0")
    for name, command in COMMANDS.items():
        assert name in sciwidgets("--help").out
        assert f"example: sciwidgets {name}" in sciwidgets(f"help {name}").out
        assert [flag.name for flag in command.flags if f"`{flag.name}" not in manual] == []
