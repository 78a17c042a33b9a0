import pytest

from sciwidgets.papers.sections import find_ids, section_kind, split_table_label


@pytest.mark.parametrize(
    ("kind", "headings"),
    [
        ("reference", ["References", "7. REFERENCES", "Literature Cited", "■ Notes and references"]),
        ("abstract", ["Abstract", "A B S T R A C T", "Abstract:"]),
        ("boilerplate", ["Acknowledgements", "Authors’ contributions", "Declaration of competing interest"]),
        ("text", ["Reference materials", "Funding and growth of firms", "Data", "Summary"]),
    ],
)
def test_section_kind(kind, headings):
    assert {section_kind(heading) for heading in headings} == {kind}


@pytest.mark.parametrize(
    ("text", "label", "caption"),
    [
        ("Table 2. Yields", "Table 2", "Yields"),
        ("TABLE IV: Yields", "TABLE IV", "Yields"),
        ("Table S1 | Yields", "Table S1", "Yields"),
        ("Table 3.2 Yields", "Table 3.2", "Yields"),
        ("Table 1 pH of soils", "Table 1", "pH of soils"),
        ("Table 1. −5 °C runs", "Table 1", "−5 °C runs"),
        ("Table 2 shows yields", "", "Table 2 shows yields"),
        ("Table salt was used", "", "Table salt was used"),
    ],
)
def test_table_label(text, label, caption):
    assert split_table_label(text) == (label, caption)


def test_ids():
    assert find_ids("(https://doi.org/10.1016/S0140-6736(20)30183-5).") == {
        "doi": "10.1016/s0140-6736(20)30183-5"
    }
    assert find_ids("arXiv:2401.00010v2 [astro-ph.GA]") == {"arxiv": "2401.00010"}
    assert find_ids("arxiv.org/abs/astro-ph/9710163") == {"arxiv": "astro-ph/9710163"}
