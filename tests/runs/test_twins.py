import shutil

import pytest

import sciwidgets as sw
from sciwidgets.testing import ModelServer
from tests.support.papers import FIELDS, ask, honest, statuses, text_of

TITLE = "A fictional census of faint galaxies"
STORY = (
    "We observed the fictional field on nine nights in spring and stacked every frame with good seeing. "
    "Stars were masked by hand, and a smooth model of the sky was taken off before any fit was made."
)
OTHER_STORY = "Raw counts for each detector are listed here, along with notes on weather and on pointing."


def jats(path, radius=1.5, doi="", story=STORY, title=TITLE, body=True):
    ids = f'<article-id pub-id-type="doi">{doi}</article-id>' if doi else ""
    front = f"{ids}<title-group><article-title>{title}</article-title></title-group>"
    text = f"<p>{story}</p><p>The galaxy FIC 1 has a radius of {radius} kpc.</p>"
    parts = (
        f"</article-meta></front><body>{text}</body>"
        if body
        else f"<abstract>{text}</abstract></article-meta></front>"
    )
    path.write_text(f"<article><front><article-meta>{front}{parts}</article>")


def markdown(path, radius=1.5, story=STORY):
    path.write_text(f"# {TITLE}\n\n{story}\n\nThe galaxy FIC 1 has a radius of {radius} kpc.\n")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "papers").mkdir()
    return tmp_path / "papers"


def test_guarantee_18_a_copy_counts_once_and_is_not_paid_for(folder):
    jats(folder / "a.xml")
    shutil.copy(folder / "a.xml", folder / "b (1).xml")
    with ModelServer(honest) as server:
        for _ in range(2):
            run = ask(folder, server)
            assert statuses(run) == {"a.xml": "done", "b (1).xml": "duplicate"}
    assert len(server.requests) == len(run.result()) == 1
    assert "The same paper as a.xml" in run.summary()


def test_guarantee_18_a_better_form_added_later_takes_over_and_gives_way_again(folder):
    markdown(folder / "a.md")
    assert statuses(sw.extract(folder, FIELDS, to="rows.csv")) == {"a.md": "done"}
    jats(folder / "z.xml")
    assert statuses(sw.extract(folder, FIELDS, to="rows.csv")) == {"a.md": "duplicate", "z.xml": "done"}
    assert "a.md" not in (folder.parent / "rows.csv").read_text(encoding="utf-8")
    (folder / "z.xml").unlink()
    assert sw.extract(folder, FIELDS).result()["record_id"].tolist() == ["a.md"]


def test_guarantee_18_the_latest_arxiv_version_wins(folder):
    markdown(folder / "2401.00010v1.md", radius=1.5)
    markdown(folder / "2401.00010v2.md", radius=1.7)
    assert sw.extract(folder, FIELDS).result()["radius"].tolist() == [1.7]


def test_guarantee_18_full_text_beats_an_abstract_in_a_better_format(folder):
    jats(folder / "a.xml", body=False)
    assert sw.extract(folder, FIELDS).wait()
    markdown(folder / "b.md")
    assert statuses(sw.extract(folder, FIELDS)) == {"a.xml": "duplicate", "b.md": "done"}


def test_an_abstract_alone_says_so(folder):
    jats(folder / "a.xml", body=False)
    run = sw.extract(folder, FIELDS)
    run.wait()
    assert run.papers()["text_used"].tolist() == ["abstract"]
    assert "1 paper read from the abstract only" in run.summary()


def test_a_supplement_with_the_papers_doi_is_not_a_copy(folder):
    jats(folder / "a.xml", doi="10.0000/fictional.1")
    jats(folder / "b.xml", 2.5, "10.0000/fictional.1", OTHER_STORY * 3, title="Supplementary material")
    assert sw.extract(folder, FIELDS).result()["radius"].tolist() == [1.5, 2.5]


def test_a_shared_title_alone_makes_no_twins(folder):
    jats(folder / "a.xml", doi="10.0000/fictional.1")
    jats(folder / "b.xml", 2.5, doi="10.0000/fictional.2")
    markdown(folder / "c.md", 3.5, OTHER_STORY)
    markdown(folder / "d.md", 4.5, OTHER_STORY)
    assert len(sw.extract(folder, FIELDS).result()) == 4


def test_two_files_of_one_name_count_twice_within_a_run_and_across_runs(folder):
    for number, name in enumerate(("one", "two"), 1):
        (folder / name).mkdir()
        (folder / name / "paper.md").write_text(text_of(number))
    together = sw.extract(folder, FIELDS, workspace="together.db").result()
    assert together["record_id"].tolist() == ["one/paper.md", "two/paper.md"]
    apart = [sw.extract(folder / name, FIELDS).result()["record_id"][0] for name in ("one", "two", "one")]
    assert apart == ["paper.md", "two/paper.md", "paper.md"]


def test_publishers_pdfs_give_way_to_their_xml(shared):
    found = statuses(sw.extract(shared / "corpus/pairs/PMC5[01]*", FIELDS))
    assert sorted((name[-3:], status) for name, status in found.items()) == (
        [("pdf", "duplicate")] * 2 + [("xml", "done")] * 2
    )


def test_a_retraction_stays_with_the_stored_paper(tmp_path):
    (tmp_path / "a.md").write_text("# RETRACTED: A survey\n\nFIC 1 has a radius of 1.5 kpc.")
    with sw.Workspace() as workspace:
        workspace.add(tmp_path / "a.md")
        assert workspace.record("a.md").retracted
