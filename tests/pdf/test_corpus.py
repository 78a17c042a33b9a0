"""Published papers. The expected values are those printed in them."""

from sciwidgets.papers.pdf import read_pdf


def read(shared, name):
    return read_pdf((shared / "corpus" / name).read_bytes())


def test_a_journal_article(shared):
    paper = read(shared, "pairs/PMC5080681.pdf")
    assert paper.doi == "10.1186/s12906-016-1408-2"
    assert [len(table.rows) for table in paper.tables] == [35, 7, 12, 5]
    assert paper.tables[0].rows[0][1] == "35.38"
    assert "Results" in paper.sections


def test_tables_set_by_latex(shared):
    paper = read(shared, "pdf/toi837.pdf")
    ages = next(table for table in paper.tables if table.label == "Table 3")
    assert "35.5^{+0.8}_{-1.6}" in [row[1] for row in ages.rows]
    assert "R_⊙" in paper.text
    assert paper.ids == {}
