from types import SimpleNamespace

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from sciwidgets.processors import read_output

STEPS = """
processors:
  - {name: select, kwargs: {key: pulses}}
  - {name: domproc, kwargs: {geometry: $sensors}}
  - {name: knn, kwargs: {by: &ids [event], col: [x, y, z], k: 1}}
  - {name: commit, kwargs: {ids: *ids}}
"""


@pytest.fixture
def cell(envelope, geometry, events, tmp_path, monkeypatch):
    """Runs a cell in a real shell, whose variables are `cell.names`."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    names = {"envelope": envelope, "sensors": geometry, "events": events, "many": [envelope] * 2}
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.user_ns.update(names)
    shell.run_cell("%load_ext sciwidgets")

    def run(line, body=STEPS):
        with capture_output() as captured:
            outcome = shell.run_cell(f"%%sci_pipeline {line}\n{body}")
        return SimpleNamespace(
            text=captured.stdout + captured.stderr, shown=captured.outputs, result=outcome.result
        )

    run.names = shell.user_ns
    yield run
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


def test_the_name_gets_the_chain_or_the_result(cell, envelope):
    for line in ("chain", "one --from envelope", "two --from $many"):
        assert cell(line).text == ""
    results = [cell.names["chain"].process(envelope), cell.names["one"], *cell.names["two"]]
    assert [result.output["event"].tolist() for result in results] == [[7, 3, 5]] * 4


def test_with_no_name_the_result_is_shown(cell):
    assert "output: 3 × 3" in repr(cell("--from envelope").result)


def test_a_stream_goes_to_a_file(cell):
    assert cell("--from many --to out.parquet").text == "Wrote 6 rows to out.parquet\n"
    assert read_output("out.parquet")["edge_index"][3].shape == (2, 3)


def test_running_the_cell_again_on_a_spent_generator_keeps_the_file(cell, envelope):
    cell.names["once"] = (item for item in [envelope])
    cell("--from once --to out.parquet")
    assert "used up" in cell("--from once --to out.parquet").text
    assert len(read_output("out.parquet")) == 3


def test_inspect_shows_a_table_whose_text_stays_text(cell):
    cell.names["events"]["kind"] = "<img src=x onerror=alert(1)>"
    (shown,) = cell("out --from events", "- inspect").shown
    assert "<table" in shown.data["text/html"]
    assert "&lt;img" in shown.data["text/html"]
    assert "<img" not in shown.data["text/html"]


@pytest.mark.parametrize(
    ("line", "body", "message"),
    [
        ("out", "- name: kn", "Step 1: There is no processor 'kn'. Did you mean 'knn'?"),
        ("out", "- inspect\n- {name: [", "not valid YAML at line"),
        ("out", "# nothing", "List the steps"),
        ("out --from events", "- stats: {cols: enrgy}", "Step 1 (stats)"),
        ("out --from absent", STEPS, "'absent' is not defined"),
        ("out --from 3", STEPS, "not int"),
        ("out --from [3]", STEPS, "not int"),
        ("out --form envelope", STEPS, "unrecognized arguments"),
        ("out --to a.parquet", STEPS, "--to needs --from"),
        ("my-out", STEPS, "cannot be a variable's name"),
        ("envelope", STEPS, "would replace the data"),
        ("envelope --from envelope", STEPS, "would replace envelope"),
    ],
    ids=range(12),
)
def test_a_mistake_gives_one_line(cell, line, body, message):
    (printed,) = cell(line, body).text.splitlines()
    assert printed.startswith("UsageError: ")
    assert message in printed
    assert "out" not in cell.names
