import pytest

from tests.pdf.press import BOLD, FILLER, HEIGHT, ITALIC, texts

TITLE = "Water loss in fictional leaves kept in the dark"
ABSTRACT = "We weighed fictional leaves before and after two days in the dark. " * 2 + "They lost 3.2%."


def article(press, abstract_heading=True):
    press.text(72, 70, "Fictional Letters", 20, BOLD)
    press.lines(72, 130, ["Water loss in fictional leaves", "kept in the dark"], 16, BOLD, pitch=19)
    press.text(72, 175, "A. Author^{1}, B. Author^{2}", 11)
    press.text(72, 190, "^{1}Department of Examples, Sample University", 8)
    if abstract_heading:
        press.text(72, 220, "Abstract", 10, BOLD)
    press.paragraph(72, 236, ABSTRACT if abstract_heading else f"Abstract: {ABSTRACT}", size=9)
    press.text(72, 290, "1. Introduction", 12, BOLD)
    press.paragraph(72, 308)
    press.text(72, 360, "1.1. The balance", 10, ITALIC)
    press.paragraph(72, 376)
    press.paragraph(72, 410)


def back_matter(press):
    press.text(72, 500, "Acknowledgements", 12, BOLD)
    press.text(72, 518, "This work was paid for by grant 12345.")
    press.text(72, 550, "References", 12, BOLD)
    press.text(72, 568, "[1] C. Author, On leaves, 2001. arXiv:2001.00001", 9)
    press.text(72, 590, "doi:10.1000/other.1", 9)


@pytest.mark.parametrize("abstract_heading", [True, False])
def test_title_abstract_and_sections(press, abstract_heading):
    article(press, abstract_heading)
    paper = press.read()
    assert (paper.title, paper.abstract, paper.format) == (TITLE, ABSTRACT, "pdf")
    sections = [block.section for block in paper.paragraphs if block.text == FILLER and block.kind == "text"]
    assert sections == ["1. Introduction", "1.1. The balance", "1.1. The balance"]


def test_references_and_boilerplate_are_marked(press):
    article(press)
    back_matter(press)
    press.new_page()
    press.text(72, 200, "Appendix A", 12, BOLD)
    press.paragraph(72, 220)
    paper = press.read()
    assert texts(paper, "boilerplate")[-2:] == [
        "^{1}Department of Examples, Sample University",
        "This work was paid for by grant 12345.",
    ]
    assert texts(paper, "reference")[0].startswith("[1] C. Author")
    assert (paper.blocks[-1].kind, paper.blocks[-1].page) == ("text", 2)


def test_references_with_no_heading_are_marked(press):
    article(press)
    press.lines(72, 500, [f"[{n}] C. Author, Fict. Lett. {n}, 10 (200{n})." for n in range(1, 8)], 9)
    assert len(texts(press.read(), "reference")) == 7


def test_ids_in_references_or_prose_are_not_the_papers_own(press):
    article(press)
    press.text(72, 460, "The method is that of doi:10.1000/other.2 and arXiv:2001.00002, with one change.")
    back_matter(press)
    assert press.read().ids == {}


def test_the_doi_of_the_imprint_and_the_id_of_the_arxiv_stamp(press):
    article(press)
    back_matter(press)
    press.text(72, 800, "https://doi.org/10.1000/Own.2020.7", 8)
    press.canvas.rotate(90)
    press.text(250, HEIGHT + 30, "arXiv:2101.01234v2 [astro-ph.EP] 5 Jan 2021", 20)
    paper = press.read()
    assert paper.ids == {"doi": "10.1000/own.2020.7", "arxiv": "2101.01234"}
    assert paper.title == TITLE


def test_a_correction_does_not_take_the_doi_of_the_paper_it_corrects(press):
    article(press)
    press.text(72, 800, "DOI of original article: 10.1000/other.3", 8)
    assert press.read().ids == {}
