"""The magics in a shell with no kernel, as in terminal IPython."""

import shutil
import sys

import pydantic
import pytest
from IPython.core.error import UsageError

from sciwidgets.testing import prompt_of

FIELDS = '--fields "name, radius[kpc]"'


def finished(shell, cell):
    shell.run_cell(cell).raise_error()
    return shell.user_ns["g"].result()


@pytest.mark.parametrize(
    "cell",
    [
        f"%sci_extract g --from papers {FIELDS}",
        f"%%sci_extract g --from papers {FIELDS}",
        f"%%sci_extract g --from papers {FIELDS} --wait\n\n",
        f"%%sci_extract g --from papers\n  {FIELDS}\n  --concurrency 2",
        f"%%sci_extract g --from papers \\\r\n  {FIELDS}\r\n",
        f"%sci_extract g --from papers \\\n  {FIELDS}",
        f"%sci_extract g\N{NO-BREAK SPACE}--from=papers {FIELDS}",
        "%sci_extract g --from papers --fields “name, radius[kpc]”",
        f"%%sci_extract g --from papers  # Wren's papers\n\n{FIELDS}",
        f"if True:\n    %sci_extract g --from papers {FIELDS} --wait",
        f"%%time\n%sci_extract g --from papers {FIELDS} --wait",
    ],
)
def test_every_way_to_write_the_magic_gives_the_table(shell, papers, cell):
    assert sorted(finished(shell, cell)["radius"]) == [1.5, 2.5, 3.5, 4.5, 5.5, 6.5]


def test_the_summary_is_printed_once(shell, papers, capsys):
    finished(shell, f"%sci_extract g --from papers {FIELDS} --wait")
    assert capsys.readouterr().out.count(shell.user_ns["g"].summary()) == 1


@pytest.mark.parametrize(
    ("sources", "count"),
    [
        ("--from papers/wren-1.md --from papers/wren-2.md", 2),
        ("--from {folder}", 6),
        ("--from $folder", 6),
        ("--from '{folder}/wren-[123].md'", 3),
        ("--from $folder/wren-1.md", 1),
        ("--from {chosen} --from papers/wren-6.md", 3),
        ("--from {chosen[0]}", 1),
        ('--from {sorted(folder.glob("wren-[1 2].md"))}', 2),
        ("--from papers/wren-{1 + 2}.md", 1),
    ],
)
def test_sources_may_be_repeated_and_may_be_variables(shell, papers, sources, count):
    shell.push({"folder": papers, "chosen": sorted(papers.iterdir())[:2]})
    assert len(finished(shell, f"%sci_extract g {sources} {FIELDS}")) == count


@pytest.mark.skipif(sys.platform == "win32", reason="these are not all names of folders on Windows")
@pytest.mark.parametrize(
    "name", ["my papers", "Wren's papers", r"C:\new\table #1", r"C:\papers" + "\\", "{drafts}", "$old"]
)
def test_a_quoted_path_is_taken_as_typed(shell, papers, name):
    shutil.move(papers, name)
    assert len(finished(shell, f'%%sci_extract g {FIELDS} --from "{name}"')) == 6


def test_braces_and_dollars_in_fields_budget_and_prompt_stay_as_typed(shell, papers, model):
    model.let_through()
    shell.push({"e": "mangled"})
    options = model.options.replace("radius[", "radius|R_{e}[")
    prompt = "Take $R_{e}$ and not {e} or $e.\n-- and be strict."
    finished(shell, f"%%sci_extract g --from papers {options} --budget $2 --price 1,2\n{prompt}")
    assert prompt in prompt_of(model.server.requests[0])
    assert shell.user_ns["g"].fields[1].aliases == ("R_{e}",)
    assert shell.user_ns["g"].metrics.usage.cost > 0


def test_options_reach_the_run(shell, papers, tmp_path):
    shell.push({"count": 4, "columns": "name, radius[pc]"})
    options = "--fields {columns} --limit $count --workspace kept.db --to rows.csv"
    assert finished(shell, f"%sci_extract g --from papers {options}")["radius"].min() == pytest.approx(1500)
    assert len((tmp_path / "rows.csv").read_text().splitlines()) == 1 + 4
    assert (tmp_path / "kept.db").exists()
    assert len(finished(shell, f"%sci_extract g --from papers {FIELDS} --sample 2")) == 2
    assert finished(shell, f"%sci_extract g --from papers {FIELDS} --keywords lithium,anode").empty


def test_a_schema_is_named_from_the_notebook(shell, papers, model):
    class Galaxy(pydantic.BaseModel):
        name: str
        radius: str

    model.let_through()
    shell.push({"Galaxy": Galaxy})
    options = f"--schema Galaxy --model held --base-url {model.server.url} --passages all"
    assert "2.5 kpc" in set(finished(shell, f"%sci_extract g --from papers {options}")["radius"])


def test_an_estimate_calls_no_model_and_leaves_the_name_alone(shell, papers, model, capsys):
    shell.push({"g": "earlier"})
    shell.run_line_magic("sci_extract", f"g --from papers {model.options} --price 1,2 --estimate")
    assert "Papers: 6" in capsys.readouterr().out
    assert (shell.user_ns["g"], model.server.requests) == ("earlier", [])


def test_the_key_comes_from_the_named_variable(shell, papers, model, monkeypatch, capsys):
    model.let_through()
    monkeypatch.setenv("LAB_KEY", "made-up-key")
    finished(shell, f"%sci_extract g --from papers {model.options} --api-key-env LAB_KEY --wait")
    assert model.server.headers[0]["authorization"] == "Bearer made-up-key"
    assert "made-up-key" not in capsys.readouterr().out


@pytest.mark.parametrize("option", ["--api-key ", "--api-key=", "--api_key ", "--key ", "--api-key-env "])
def test_a_typed_key_is_refused_and_not_repeated(shell, papers, model, option):
    with pytest.raises(UsageError, match="environment variable") as refusal:
        shell.run_line_magic("sci_extract", f"g --from papers {model.options} {option}made-up-key")
    assert "made-up-key" not in str(refusal.value)


def test_a_key_typed_into_the_address_is_refused(shell, papers, model):
    for url in (model.server.url.replace("//", "//me:made-up-key@"), f"{model.server.url}?key=made-up-key"):
        with pytest.raises(UsageError, match="environment variable"):
            shell.run_line_magic("sci_extract", f"g --from papers {FIELDS} --model held --base-url {url}")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        (f"--from papers {FIELDS}", "NAME"),
        (f"my-run --from papers {FIELDS}", "cannot name a variable"),
        (f"g {FIELDS}", "--from"),
        ("g --from papers", "--fields or --schema"),
        ("g --from papers --fields name, radius[kpc]", "double quotes"),
        ('g --from papers --fields "name, radius[kpc]', "not closed"),
        (f"g --from papers {FIELDS} --limt 3", "Did you mean --limit?"),
        (f"g --from papers {FIELDS} --limit few", "whole number"),
        (f"g --from papers {FIELDS} --limit", "--limit"),
        (f"g --from papers {FIELDS} --fields mass", "twice"),
        (f"g --from papers {FIELDS} --concurrency 0", "concurrency"),
        (f"g --from papers {FIELDS} --passages some", "relevant"),
        (f"g --from papers {FIELDS} --to rows.doc", ".csv"),
        (f"g --from {{nowhere}} {FIELDS}", "'nowhere' is not defined"),
        (f"g --from papers {FIELDS} --to $nowhere/rows.csv", "'nowhere' is not defined"),
        (f"folder --from {{folder}} {FIELDS}", "another name"),
        (f"g --from {{number}} {FIELDS}", "int"),
        (f"g --from papers {FIELDS}\nDwarfs only.\n--budget 50k", "above the prompt"),
        (f"g --from missing {FIELDS}", "missing"),
        ('g --from papers --fields "name, radius[kpx]"', "kpx"),
        ("g --from papers --schema Galaxy", "'Galaxy' is not defined"),
    ],
)
def test_bad_input_gets_a_short_usage_error_and_starts_nothing(shell, papers, capsys, line, advice):
    shell.push({"folder": papers, "number": 3})
    result = shell.run_cell(f"%%sci_extract {line}")
    printed = capsys.readouterr()
    assert isinstance(result.error_in_exec, UsageError)
    assert advice in printed.err
    assert len(printed.out + printed.err) < 400
    assert "g" not in shell.user_ns


def test_a_changed_cell_cancels_its_run_once_the_new_arguments_pass(shell, papers, model):
    line = f"g --from papers {model.options} --concurrency 1 --to rows.csv"
    shell.run_line_magic("sci_extract", line)
    first = shell.user_ns["g"]
    with pytest.raises(UsageError):
        shell.run_line_magic("sci_extract", line.replace("kpc", "kpx"))
    assert shell.user_ns["g"] is first
    assert first.metrics.outcome == "running"

    shell.run_line_magic("sci_extract", f"{line} --limit 6")
    model.let_through()
    assert len(shell.user_ns["g"].result()) == 6
    assert first.metrics.outcome == "cancelled"
    assert len(model.server.requests) == 6


def test_running_a_cell_again_follows_its_live_run(shell, papers, model, capsys):
    shell.push({"chosen": sorted(papers.iterdir())})
    cell = f"%%sci_extract g --from {{chosen}} {model.options}\nDwarfs only."
    shell.run_cell(cell)
    first = shell.user_ns.pop("g")
    shell.run_cell(cell)
    assert shell.user_ns["g"] is first
    assert "already running" in capsys.readouterr().out

    shell.user_ns["chosen"].pop()
    shell.run_cell(cell)
    model.let_through()
    assert len(shell.user_ns["g"].result()) == 5
    assert len(model.server.requests) <= 6


def test_a_terminal_shows_progress(shell, papers, model, capsys):
    shell.run_cell(f"%sci_extract g --from papers {model.options}")
    model.let_through(2)
    printed = ""
    while "g: 2 of 6 papers, 2 rows" not in printed:
        assert not shell.user_ns["g"].wait(0.05)
        printed += capsys.readouterr().out
    model.let_through()


def test_variables_may_be_part_of_a_value(shell, papers):
    shell.push({"unit": "pc", "what": "radius", "M": "mangled", "rules": {"ranges": {"radius": [0, 3000]}}})
    table = finished(
        shell, '%sci_extract g --from papers --fields "name, $what|$M$[{unit}]" --validator rules'
    )
    assert list(table["radius"]) == [1500, 2500]
    assert shell.user_ns["g"].fields[1].aliases == ("$M$",)


def test_processors_and_sinks_follow_the_run(shell, papers, tmp_path):
    options = '--validator "{ranges: {radius: [2, 4]}}" --processors dedupe,flag --save clean.csv'
    assert "quality_flag" not in finished(shell, f"%sci_extract g --from papers {FIELDS} {options}")
    assert (tmp_path / "clean.csv").read_text().count("Confirmed") == 2


def test_a_prompt_with_no_model_is_said_to_be_unused(shell, papers, capsys):
    finished(shell, f"%%sci_extract g --from papers {FIELDS} --wait\nObserved galaxies only.")
    assert "The prompt was not used" in capsys.readouterr().out


def test_errors_name_options_and_not_keyword_arguments(shell, papers, model):
    with pytest.raises(UsageError, match="--base-url needs a model"):
        shell.run_line_magic("sci_extract", f"g --from papers {FIELDS} --base-url {model.server.url}")
    with pytest.raises(UsageError, match="such as --price "):
        shell.run_line_magic("sci_extract", f"g --from papers {model.options} --budget $2")


def test_help_lists_the_options(shell, capsys):
    shell.run_cell("%sci_extract --help")
    assert "--api-key-env NAME" in capsys.readouterr().out


@pytest.mark.parametrize("magic", ["sci_extract", "sci_runs", "sci_config", "sci_nest"])
def test_a_question_mark_shows_an_example(shell, capsys, magic):
    shell.run_cell(f"%{magic}?")
    assert f"example: %{magic}" in capsys.readouterr().out


def test_loading_again_adds_nothing(shell):
    transformers = list(shell.input_transformers_post)
    shell.run_line_magic("reload_ext", "sciwidgets")
    assert shell.input_transformers_post == transformers


def test_in_a_function_its_own_variables_come_first(shell, papers):
    magic = '%sci_extract g --from papers/wren-{n}.md --fields "name, radius[kpc]" --wait'
    shell.run_cell(f"n = 1\ndef read(n):\n    {magic}\nread(2)").raise_error()
    assert shell.user_ns["g"].result()["name"].item() == "Wren 2"
