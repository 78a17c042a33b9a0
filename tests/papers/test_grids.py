"""Spans and headers, which all formats share, tried through HTML."""

import pytest

from sciwidgets import PaperError


@pytest.fixture
def tables(read):
    def read_rows(*rows):
        """Cells are parted by |, and may open with their attributes: "colspan=2>Mass"."""
        cells = ("".join(f"<td {c if '=' in c else '>' + c}</td>" for c in row.split("|")) for row in rows)
        return read("t.html", f"<html><table><tr>{'<tr>'.join(cells)}</table>").tables

    return read_rows


def test_spanning_and_stacked_headers_reach_each_column(tables):
    (table,) = tables("rowspan=2>Oil|colspan=2>MIC (mg/mL)", "E. coli|S. aureus", "rowspan=2>Thyme|1|2", "|4")
    assert table.columns == ("Oil", "MIC (mg/mL) E. coli", "MIC (mg/mL) S. aureus")
    assert table.rows == (("Thyme", "1", "2"), ("Thyme", "", "4"))


def test_a_body_cell_stands_once_in_the_columns_that_it_spans(tables):
    (table,) = tables("Name|A|B", "x|colspan=2>3.2", "y|1|2")
    assert table.rows[0] == ("x", "3.2", "")


@pytest.mark.parametrize(
    ("rows", "depth"),
    [
        (["Name|R|M", "|(kpc)|(Msun)", "DF2|2.2|3"], 2),
        (["Name|R|M", "|kpc|Msun", "DF2|2.2|3", "DF4|1.6|2"], 2),
        (["Name|R|M", "Dwarfs||", "DF2|2.2|3"], 1),
        (["Name|R|M", "DF1|n.d.|–", "DF2|2.2|3"], 1),
        (["Name|Type|M", "DF1|dwarf|tr", "DF2|giant|3"], 1),
        (["Parameter|Star A|Star B", "Type|G2V|K0V", "Mass|1.0|0.8", "Radius|1.1|0.9"], 1),
        (["Dose|5|10|20", "Thyme|1.2|3.4|2.2"], 1),
        (["|colspan=2>Dose", "|5|10", "Thyme|1.2|3.4"], 2),
        (["Mass|3.2", "Radius|1.1"], 0),
        (["DF2|1.1|2.2", "DF4|1.6|2.0"], 0),
    ],
)
def test_header_rows_are_found_without_markup(tables, rows, depth):
    assert len(tables(*rows)[0].header) == depth


def test_a_folded_table_gets_its_second_header(tables):
    first, second = tables("Steel|C|Ni", "A|0.19|3.7", "Steel|P|Al", "A|0.002|0.004")
    assert (first.columns, first.rows) == (("Steel", "C", "Ni"), (("A", "0.19", "3.7"),))
    assert (second.columns, second.rows) == (("Steel", "P", "Al"), (("A", "0.002", "0.004"),))


def test_a_repeated_header_is_dropped(tables):
    (table,) = tables("Steel|C", "A|0.19", "Steel|C", "B|0.21")
    assert table.rows == (("A", "0.19"), ("B", "0.21"))


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1<br>200", "1; 200"),
        ("<p>12</p><p>34</p>", "12; 34"),
        ("-<br>5", "-; 5"),
        ("5<br>–<br>7", "5; –; 7"),
        ("<table><tr><td>1</td><td>200</td></tr></table>", "1; 200"),
        ("5<br>-3", "5; -3"),
        ("5 mg<br>7 mg", "5 mg; 7 mg"),
        ("3.2<br>± 0.4", "3.2 ± 0.4"),
        ("3.2 ±<br>0.4", "3.2 ± 0.4"),
        ("3.2<br>(0.4)", "3.2 (0.4)"),
    ],
)
def test_stacked_values_never_fuse(tables, cell, expected):
    assert tables("Name|Value", f"A|{cell}")[0].rows == (("A", expected),)


def test_cells_that_all_stack_alike_are_rows(tables):
    (table,) = tables("Name|%", "Thymol<br>Carvacrol|47.6<br>3.1", "Thymus<br>vulgaris|1<br>2")
    assert table.rows == (("Thymol", "47.6"), ("Carvacrol", "3.1"), ("Thymus vulgaris", "1; 2"))


def test_a_closing_note_is_no_row(tables):
    (table,) = tables("Name|%", "A|1", "B|2", "colspan=2>* Mean of 3 runs")
    assert (len(table.rows), table.footnotes) == (2, ("* Mean of 3 runs",))


def test_a_row_span_ends_with_the_table(tables):
    assert len(tables("Name|%", "rowspan=999999999>A|1", "2")[0].rows) == 2


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["colspan=999999999>A", "1"], "1,000 columns"),
        (["colspan=1000>A", *["1"] * 2500], "2,000,000 cells"),
        (["colspan=1000>" + "A" * 100_000, "1"], "32 MB"),
    ],
)
def test_limits(tables, rows, cause):
    with pytest.raises(PaperError, match=cause):
        tables(*rows)
