"""`%sci_runs` and `%sci_config`."""

import shutil
from pathlib import Path

import pytest
from IPython.core.error import UsageError

from sciwidgets.cli import main

JOB = '--from papers --fields "name, radius[kpc]"'


def extract(shell, line):
    shell.run_line_magic("sci_extract", f"{line} --wait")
    return shell.user_ns[line.split()[0]]


def restart(shell):
    shell.magics_manager.registry["SciMagics"].started.clear()
    shell.reset(new_session=False)


def test_a_run_is_listed_and_reopened_without_its_papers(shell, papers):
    table = extract(shell, f"g {JOB}").result()
    extract(shell, f"g {JOB} --limit 2")
    restart(shell)
    shutil.rmtree(papers)
    listed = shell.run_line_magic("sci_runs", "")
    assert listed.reset_index()[["run", "name", "status", "rows"]].values.tolist() == [
        [1, "g", "completed", 6],
        [2, "g", "completed", 2],
    ]
    shell.run_line_magic("sci_runs", "reopen g")
    shell.run_line_magic("sci_runs", "--reopen 1 as first")
    assert len(shell.user_ns["g"].result()) == 2
    assert shell.user_ns["first"].result().equals(table)


def test_the_list_covers_the_workspaces_of_this_kernel(shell, papers, capsys):
    assert shell.run_line_magic("sci_runs", "list") is None
    assert "no runs yet" in capsys.readouterr().out
    assert not Path("sciwidgets.db").exists()
    extract(shell, f"g {JOB}")
    extract(shell, f"h {JOB} --workspace other.db")
    assert list(shell.run_line_magic("sci_runs", "")["workspace"]) == ["sciwidgets.db", "other.db"]
    assert list(shell.run_line_magic("sci_runs", "--workspace other.db")["name"]) == ["h"]


def test_cancel_stops_the_named_run_only(shell, papers, model):
    for name in "gh":
        shell.run_line_magic(
            "sci_extract", f"{name} --from papers {model.options} --concurrency 1 --workspace {name}.db"
        )
    with pytest.raises(UsageError, match="g, h or all"):
        shell.run_line_magic("sci_runs", "cancel")
    shell.run_line_magic("sci_runs", "cancel g")
    model.let_through()
    assert len(shell.user_ns["h"].result()) == 6
    shell.user_ns["g"].wait()
    assert list(shell.run_line_magic("sci_runs", "")["status"]) == ["cancelled", "completed"]


def test_a_saved_job_runs_in_a_terminal_and_pays_nothing_again(shell, papers, model, monkeypatch):
    model.let_through()
    monkeypatch.setenv("LAB_KEY", "made-up-key")
    shell.run_cell(
        f"%%sci_extract g --from papers {model.options} --api-key-env LAB_KEY --wait\n$R_{{e}}$: yes\nno"
    )
    shell.run_line_magic("sci_runs", "save g job.yaml")
    assert "made-up-key" not in Path("job.yaml").read_text()
    (papers / "wren-7.md").write_text("# Another\n\nWren 7 has a radius of 7.5 kpc.\n")
    assert main(["run", "job.yaml"]) == 0
    assert [headers["authorization"] for headers in model.server.headers] == ["Bearer made-up-key"] * 7


@pytest.mark.parametrize(
    ("magic", "advice"),
    [
        ("%sci_runs reopen nobody", "Its runs are named: g"),
        ("%sci_runs reopen g --workspace typo.db", "no workspace typo.db"),
        ("%sci_runs reopen g as 2x", "cannot name a variable"),
        ("%sci_runs cancel g", "Running: none"),
        ("%sci_runs delete g", "Write list"),
        ("g = 3\n%sci_runs reopen g", "holds something else"),
        ("%sci_config --modle m", "Did you mean --model?"),
        ("%sci_config api_key=made-up-key", "environment variable"),
        ("%sci_config made-up-key", "Give options"),
        ("%sci_config limit=few", "whole number"),
        ("%sci_config missing.yaml", "Cannot read"),
    ],
)
def test_a_mistake_gives_one_line(shell, papers, capsys, magic, advice):
    extract(shell, f"g {JOB}")
    capsys.readouterr()
    assert isinstance(shell.run_cell(magic).error_in_exec, UsageError)
    [line] = capsys.readouterr().err.splitlines()
    assert advice in line
    assert "made-up-key" not in line


def test_defaults_apply_until_a_cell_overrides_or_resets_them(shell, papers, capsys):
    shell.run_line_magic("sci_config", f"{JOB} workspace=kept.db")
    shell.run_line_magic("sci_config", "limit = 2")
    assert "--limit 2" in capsys.readouterr().out
    assert extract(shell, "g").metrics.rows == 2
    assert extract(shell, "g --limit 3").workspace.path.name == "kept.db"
    assert list(shell.run_line_magic("sci_runs", "")["rows"]) == [2, 3]
    shell.run_line_magic("sci_config", "--reset")
    assert extract(shell, f"g {JOB}").metrics.rows == 6


def test_a_default_key_goes_only_to_the_default_server(shell, papers, model, capsys):
    model.let_through()
    settings = f"{{name: held, base_url: '{model.server.url}', api_key: made-up-key}}"
    Path("job.yaml").write_text(f"source: papers\nfields: name, radius[kpc]\nlimit: 1\nmodel: {settings}")
    shell.run_line_magic("sci_config", "job.yaml")
    extract(shell, "g")
    extract(shell, f"g --base-url {model.server.url.replace('127.0.0.1', 'localhost')}")
    assert extract(shell, "g --model none").method.model == ""
    assert [headers.get("authorization") for headers in model.server.headers] == ["Bearer made-up-key", None]
    assert "made-up-key" not in capsys.readouterr().out
