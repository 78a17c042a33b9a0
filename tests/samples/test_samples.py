import runpy
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from reportlab.pdfbase.ttfonts import TTFError

import sciwidgets as sw
from sciwidgets.samples import SAMPLE_FIELDS

ROOT = Path(__file__).parents[2]
PAPERS = sorted(sw.sample_papers().iterdir())
TRUE_VALUES = pd.read_csv(Path(__file__).with_name("true_values.csv"))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    run = sw.extract(sw.sample_papers(), SAMPLE_FIELDS, workspace=tmp_path_factory.mktemp("run") / "work.db")
    run.wait()
    return run


def test_the_folder_holds_ten_papers_that_say_they_are_fictional():
    assert sorted(path.suffix for path in PAPERS) == [".pdf"] * 5 + [".xml"] * 5
    for path in PAPERS:
        assert "This is a fictional sample paper" in sw.read_paper(path).text


@pytest.mark.parametrize("paper", [path.stem for path in PAPERS])
def test_the_rows_of_a_paper_are_its_true_values(run, paper):
    truth = TRUE_VALUES[TRUE_VALUES["paper"] == paper].drop(columns="paper")
    table = run.result()
    found = table.loc[table["record_id"].str.contains(paper), truth.columns]
    found, truth = (pd.DataFrame(rows).set_index("name").sort_index() for rows in (found, truth))
    pd.testing.assert_frame_equal(found, truth, rtol=1e-5, check_dtype=False, check_index_type=False)


def test_cleaning_merges_the_spellings_and_shows_the_one_disagreement(run):
    galaxies = run.result().sci.dedupe().flag()
    assert len(galaxies) == 37
    [disputed] = galaxies[galaxies["conflicts"] != ""].to_dict("records")
    assert disputed["name"].replace("-", " ") == "Kestrel 4"
    assert "radius" in disputed["conflicts"]
    assert "distance" in disputed["conflicts"]
    assert disputed["quality_flag"] == "Needs Review"
    agreed = galaxies[galaxies["sources"].str.contains("marlin-infrared")]
    assert list(agreed["quality_flag"]) == ["Confirmed"] * 3


def test_the_pdfs_are_what_their_sources_give(tmp_path):
    try:
        runpy.run_path(str(ROOT / "scripts" / "build_sample_pdfs.py"))["main"](tmp_path)
    except TTFError:
        pytest.skip("the font DejaVu Sans is not installed")
    built = {path.name: sw.read_paper(path).text for path in tmp_path.glob("*.pdf")}
    assert built == {path.name: sw.read_paper(path).text for path in PAPERS if path.suffix == ".pdf"}


def test_the_samples_are_read_without_loading_pint():
    script = (
        "import sys, sciwidgets as sw\n"
        "extractor = sw.BuiltinExtractor(sw.SAMPLE_FIELDS)\n"
        "assert sum(len(extractor.read(sw.read_paper(path))) for path in sw.sample_papers().iterdir())\n"
        "assert 'pint' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
