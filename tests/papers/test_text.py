import pytest
from hypothesis import given
from hypothesis import strategies as st

from sciwidgets.papers import read_text


def line(source):
    return read_text(source, title="Title").paragraphs[0].text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a mass of 2 × 10⁸ M☉", "a mass of 2 × 10^8 M☉"),
        ("1.2 mS cm⁻¹ in LiFePO₄", "1.2 mS cm^-1 in LiFePO4"),
        ("Li₀.₅CoO₂ and ¹³C", "Li0.5CoO2 and ^{13}C"),
        ("10<sup>−3</sup> M of H<sub>2</sub>O", "10^-3 M of H2O"),
        ("10^8^ cells in CO~2~", "10^8 cells in CO2"),
        ("at 300 K¹² and 300¹² K", "at 300 K^12 and 300^12 K"),
        ("as shown before.¹² Then", "as shown before. [12] Then"),
        ("at 300 K<sup>3,4</sup>", "at 300 K^{3,4}"),
        (r"$R_p = 1.5^{+0.3}_{-0.2}\,R_\oplus$", "R_p = 1.5^{+0.3}_{-0.2} R_⊕"),
        (r"is \(3.2\pm0.4\) kpc", "is 3.2 ± 0.4 kpc"),
        (r"$ 2 \times 10^{8} $", "2 × 10^8"),
        ("costs $5 and $10 a gram", "costs $5 and $10 a gram"),
        ("**3.2** kpc in *E. coli* and _B. cereus_", "3.2 kpc in E. coli and B. cereus"),
        ("M_* is 2*3*4, with R_p and T_eff", "M_* is 2*3*4, with R_p and T_eff"),
        ("3.2* and 4.1** differ", "3.2* and 4.1** differ"),
        ("from ~5 to ~10 K, p < 0.05 and n > 3", "from ~5 to ~10 K, p < 0.05 and n > 3"),
        ("see [the data](https://example.org/3.5) here", "see the data here"),
        ("1\u2009200 K or 1\xa0200 K, 5\xa0mg", "1\u2009200 K or 1\u2009200 K, 5 mg"),
        ("3.2 &plusmn; 0.4 <!-- was 9.9 --> ﬁt", "3.2 ± 0.4 fit"),
    ],
)
def test_inline_text(source, expected):
    assert line(source) == expected


def test_markdown_structure():
    paper = read_text(
        "# Dwarfs\n\ndoi:10.1000/Own.1\n\n## Abstract\n\nWe look.\n\n## 1. Results\n\nIt is\n"
        "wide.\n\n- one\n- two\n\n"
        "Figure 1. A map.\n\n## Funding\n\nGrant 5.\n\n## References\n\ndoi:10.1000/other\n\n"
        "## Appendix A\n\nMore."
    )
    assert (paper.title, paper.ids, paper.abstract) == ("Dwarfs", {"doi": "10.1000/own.1"}, "We look.")
    assert [(block.kind, block.text) for block in paper.paragraphs[2:]] == [
        ("text", "It is wide."),
        ("text", "one"),
        ("text", "two"),
        ("caption", "Figure 1. A map."),
        ("boilerplate", "Grant 5."),
        ("reference", "doi:10.1000/other"),
        ("text", "More."),
    ]
    assert paper.paragraphs[2].section == "1. Results"


def test_plain_text_has_headings_too():
    paper = read_text("Dwarfs\n\nABSTRACT\nWe look.\n\n2 Deep imaging\n\nWide.\n\nReferences\n1. Old work.")
    assert paper.title == "Dwarfs"
    assert paper.sections == ["ABSTRACT", "2 Deep imaging", "References"]


def test_a_first_line_with_a_value_is_not_taken_for_the_title():
    assert read_text("DF44 has a radius of 4.7 kpc").paragraphs[0].text == "DF44 has a radius of 4.7 kpc"


def test_an_id_within_a_sentence_is_another_papers():
    assert read_text("# T\n\nWe follow doi:10.1000/other and arXiv:2401.00010.").ids == {}


def test_a_minus_sign_that_starts_a_wrapped_line_is_no_bullet():
    assert line("The offset is\n- 5.3 km/s.") == "The offset is - 5.3 km/s."


def test_a_body_with_no_heading_does_not_stay_boilerplate():
    paper = read_text("# T\n\n## Funding\n\n" + "\n\n".join(["Words of the body. " * 60] * 6))
    assert paper.paragraphs[-1].kind == "text"


@pytest.mark.parametrize(
    "table",
    [
        "| Name | R (kpc) | M |\n|:--|--:|:-:|\n| DF 44 | | 3.1 ± 0.2 |\n| DF2 | 2.2 | 10<sup>8</sup> |",
        "Name | R (kpc) | M\n--- | --- | ---\nDF 44 | | 3.1 ± 0.2\nDF2 | 2.2 | 10⁸",
        "Name\tR (kpc)\tM\nDF 44\t\t3.1 ± 0.2\nDF2\t2.2\t$10^8$",
        "Name     R (kpc)   M\n\nDF 44              3.1 ± 0.2\nDF2      2.2       10^8",
        "Name     R (kpc)   M\nDF 44              3.1  ±  0.2\nDF2      2.2       10^8",
        "------------------------\nName    R (kpc)   M\n-----   -------   ------\n"
        "DF 44             3.1 ± 0.2\nDF2     2.2       10^8\n------",
        "+-------+---------+---+\n| Name | R (kpc) | M |\n+====+===+===+\n| DF 44 | | 3.1 ± 0.2 |\n"
        "+--+--+--+\n| DF2 | 2.2 | 10^8 |\n+--+--+--+",
        "<table><tr><td>Name</td><td>R (kpc)</td><td>M</td></tr><tr><td>DF 44</td><td></td>"
        "<td>3.1 ± 0.2</td></tr>\n"
        "<tr><td>DF2</td><td>2.2</td><td>$10^{8}$</td></tr></table>",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_tables_keep_empty_cells_in_place(table, gap):
    paper = read_text(f"# T\n\n**Table 2.** Sizes{gap}{table}\n\nNote: from images.\n\nMore text.")
    (found,) = paper.tables
    assert (found.label, found.caption, found.footnotes) == ("Table 2", "Sizes", ("Note: from images.",))
    assert found.header == (("Name", "R (kpc)", "M"),)
    assert found.rows == (("DF 44", "", "3.1 ± 0.2"), ("DF2", "2.2", "10^8"))
    assert [block.text for block in paper.paragraphs] == ["More text."]


def test_captions_below_tables():
    table = "| a | b |\n|---|---|\n| x | {} |\n\nTable {}: {}\n\n"
    paper = read_text(table.format(1, 1, "First") + table.format(2, 2, "Second"))
    assert [(table.caption, table.rows[0][1]) for table in paper.tables] == [("First", "1"), ("Second", "2")]


@pytest.mark.parametrize(
    "prose",
    [
        "The first sentence ends right here.  5 more were seen\n"
        "and the second one ends right here.  7 were not.",
        "We take |x| < 3 for all stars\nand |y| < 2 for the rest.",
        "\tThe first paragraph is indented.\n\tSo is the second.",
        "1.\tMix the salts.\n2.\tHeat to 300 K.",
    ],
)
def test_prose_is_no_table(prose):
    assert not read_text(prose).tables


def test_a_table_that_is_an_image_is_noted():
    assert "Table 1 is only an image" in read_text("Table 1. Sizes\n\n![](sizes.png)", "T").notes[0]


@given(
    st.lists(
        st.sampled_from(
            [*"|\t\n$^_*<>[]{}\\-#⁸₂\x01\x05 ", "  ", "\n\n", "1", "ab", "<sup>", "</sup>", "<br>"]
        )
    )
)
def test_any_text_gives_clean_lines_and_rectangles(pieces):
    paper = read_text("".join(pieces))
    assert all(block.text.isprintable() for block in paper.paragraphs)
    for table in paper.tables:
        assert len({len(row) for row in table.header + table.rows}) == 1
        assert all(cell.isprintable() for row in table.rows for cell in row)
