import subprocess
import sys
from pathlib import Path

import pandas as pd
import pydantic
import pytest

import sciwidgets as sw
from sciwidgets.testing import ModelServer
from tests.support.papers import FIELDS, PagedSource, ask, honest, text_of, write_papers

COLUMNS = ["record_id", "name", "radius", "radius_lo", "radius_hi", "radius_text", "context"]


@pytest.fixture
def papers(tmp_path):
    return write_papers(tmp_path / "papers", 3)


@pytest.mark.parametrize(
    ("source", "radii"),
    [
        ("papers", [1.5, 2.5, 3.5]),
        (Path("papers/p002.md"), [2.5]),
        ("**/p00[13].md", [1.5, 3.5]),
        (["papers/p003.md", "papers"], [3.5, 1.5, 2.5]),
        (pd.DataFrame({"Text": [text_of(8), text_of(9)]}), [8.5, 9.5]),
    ],
)
def test_sources(papers, source, radii):
    frame = sw.extract(source, FIELDS).result()
    assert frame.columns.tolist() == COLUMNS
    assert frame["radius"].tolist() == radii


def test_a_folder_is_read_without_its_clutter(papers):
    (papers / "._p001.md").write_bytes(b"\0\5\x16\7")
    (papers / "~$draft.docx").write_bytes(b"\0")
    (papers / "figure.png").write_bytes(b"\x89PNG")
    (papers / "loop").symlink_to(papers)
    (papers / "download").write_text(
        "<article><front/><body><p>FIC 7 has a radius of 7.5 kpc.</p></body></article>"
    )
    run = sw.extract(papers, FIELDS)
    assert run.result()["radius"].tolist() == [7.5, 1.5, 2.5, 3.5]
    assert len(run.papers()) == 4
    assert "not read as papers: .png (1)" in run.summary()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"source": "paper"}, "Did you mean 'papers'"),
        ({"source": "papers/*.pdf"}, "No file matches"),
        ({"source": "empty"}, "holds no papers"),
        ({"source": []}, "empty"),
        ({"source": 7}, "Cannot read papers from"),
        ({"source": "arxiv:"}, "Nothing follows"),
        ({"source": pd.DataFrame({"body": ["x"]})}, "column named text"),
        ({"source": pd.DataFrame({"id": [1, 1], "text": ["x", "y"]})}, "Two rows"),
        ({"fields": None}, "Give either fields"),
        ({"fields": ""}, "empty"),
        ({"fields": "name, radius[kpc"}, "Cannot read the field"),
        ({"fields": "name, radius[kpc] mass[Msun]"}, "Cannot read the field"),
        ({"fields": "name,, radius[kpc]"}, "empty field"),
        ({"fields": "name, radius[kiloparsnip]"}, "kiloparsnip"),
        ({"fields": "name, radius (kpc)"}, r"write radius\[kpc\]"),
        ({"fields": "name, r[kpc], r_lo[kpc]"}, "two columns named 'r_lo'"),
        ({"limit": 0}, "limit must be"),
        ({"concurrency": "8"}, "concurrency must be"),
        ({"base_url": "http://127.0.0.1:1/v1"}, "needs a model"),
        ({"to": "rows.xls"}, r"\.csv or \.jsonl"),
        ({"workspace": None}, "path of a file"),
    ],
)
def test_bad_input_fails_before_the_run_starts(papers, arguments, message):
    Path("empty").mkdir()
    with pytest.raises(sw.ConfigError, match=message):
        sw.extract(**{"source": papers, "fields": FIELDS} | arguments)
    assert not Path("sciwidgets.db").exists()


def test_a_run_with_no_rows_has_its_columns_and_gives_advice(papers):
    run = sw.extract(papers, "name, density[g/cm^3]", prompt="Dwarfs only.")
    assert run.result().empty
    assert run.result()["density"].dtype == "float64"
    assert run.claims().empty
    assert "No values were found" in run.summary()
    assert "The prompt was not used" in run.summary()


async def test_a_run_can_be_awaited_and_reports_its_progress(papers):
    events = []
    run = sw.extract(papers, FIELDS, on_event=events.append)
    assert len(await run) == 3
    assert [event.kind for event in events] == ["started", "listed", "done", "done", "done", "finished"]
    assert [event.metrics.rows for event in events] == [0, 0, 1, 2, 3, 3]
    assert events[-1].metrics.outcome == "completed"
    assert len(run.latest(2)) == 2
    assert repr(run) == "Finished: 3 of 3 papers done, 3 rows, 0 rejections."


def test_a_broken_callback_does_not_cost_the_run(papers, caplog):
    assert len(sw.extract(papers, FIELDS, on_event=lambda event: 1 / 0).result()) == 3
    assert "ZeroDivisionError" in caplog.text


def test_a_schema_gives_its_own_columns_and_reruns_for_free(papers):
    class Galaxy(pydantic.BaseModel):
        name: str
        radius: float = pydantic.Field(lt=3, json_schema_extra={"unit": "kpc"})

    with ModelServer(honest) as server:
        for _ in range(2):
            run = ask(papers, server, fields=None, schema=Galaxy)
            assert run.result()[["name", "radius"]].values.tolist() == [["FIC 1", 1.5], ["FIC 2", 2.5]]
            assert run.rejections()["field"].tolist() == ["radius"]
    assert len(server.requests) == 3


def test_a_foreign_export_stops_the_run_before_any_request(papers):
    Path("rows.csv").write_text("my,own\n1,2\n")
    with ModelServer(honest) as server, pytest.raises(sw.PipelineAborted, match=r"rows\.csv"):
        ask(papers, server, to="rows.csv").result()
    assert server.requests == []
    assert Path("rows.csv").read_text() == "my,own\n1,2\n"


def test_awkward_values_of_a_users_own_extractor_survive_the_workspace():
    row = {"name": "NA", "long": "x" * 200_000, "odd": "\ud800\0", "id": "2401.00010"}

    class Extractor:
        fingerprint = "awkward"

        async def extract(self, paper):
            return [row]

    for reused in (0, 1):
        run = sw.Run(sw.AsyncETLPipeline(source=PagedSource([1]), extractor=Extractor()))
        assert run.result().to_dict("records") == [{"record_id": "1", **row}]
        assert run.metrics.reused == reused


def test_importing_is_light_and_registers_the_accessor():
    program = (
        "import sys, sciwidgets as sw; assert not {'pandas', 'pint', 'IPython'} & set(sys.modules);"
        "import pandas; pandas.DataFrame().sci.dedupe; [getattr(sw, name) for name in sw.__all__]"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
