import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from sciwidgets.papers.pdf import read_pdf
from tests.pdf.press import BOLD, FILLER, HEIGHT, ITALIC, WIDTH, Press, grid, texts

XS = (72, 200, 280, 360)
HEADER = ("Compound", "RI", "Leaf (%)", "Root (%)")
ROWS = (
    ("α-Pinene", "939", "12.5 ± 0.3", ""),
    ("Linalool", "", "", "0.8"),
    ("1,8-Cineole", "1031", "−3.2", "tr"),
)


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("align", ["left", "centre", "right"])
def test_empty_cells_keep_their_place(press, ruled, align):
    press.paragraph(72, 150)
    end = press.table(XS, 200, "Table 2. Oils of two organs.", HEADER, ROWS, ruled, align=align)
    press.text(72, end, "^{a} tr, traces.", 8)
    press.paragraph(72, end + 30)
    paper = press.read()
    (table,) = paper.tables
    assert (table.label, table.caption, table.page) == ("Table 2", "Oils of two organs.", 1)
    assert (table.columns, table.rows, table.footnotes) == (HEADER, ROWS, ("^a tr, traces.",))
    assert texts(paper) == [FILLER, FILLER]


NUMBERS = st.one_of(st.just(""), st.decimals(-999, 999, places=2).map(str), st.integers(0, 9999).map(str))


@given(
    st.lists(st.tuples(NUMBERS, NUMBERS, NUMBERS), min_size=1, max_size=8),
    st.sampled_from(["left", "centre", "right"]),
)
def test_every_value_lands_in_its_own_row_and_column(values, align):
    press = Press()
    rows = [("First", "1.0", "2.0", "3.0"), *((f"Oil {index}", *row) for index, row in enumerate(values))]
    press.table(XS, 200, "Table 1. Oils.", HEADER, rows, align=align)
    assert press.read().tables[0].rows == grid(rows)


def test_a_sentence_that_starts_with_table_is_no_caption(press):
    press.lines(
        72, 200, ["The yields of both organs, which differ, are set out in", "Table 2. They rose with time."]
    )
    paper = press.read()
    assert (len(texts(paper)), paper.notes) == (1, ())


def test_a_caption_whose_table_is_a_picture_is_noted(press):
    press.text(72, 200, "Table 3. Yields.", 9)
    press.paragraph(72, 400)
    assert press.read().notes == ("Table 3 on page 1 could not be read as a table.",)


@pytest.mark.parametrize("underlined", [True, False])
def test_spanning_headers_and_units_reach_each_column(press, underlined):
    xs = (72, 200, 260, 340, 400)
    press.text(72, 180, "Table 1. Activity.", 9)
    for x, name in ((230, "Leaf oil"), (370, "Root oil")):
        press.text(x, 200, name, 9, align="centre")
        if underlined:
            press.rule(x - 50, x + 50, 204)
    press.rows(
        xs,
        215,
        [("Strain", "MIC", "Zone", "MBC", "Halo"), ("", "(mg/mL)", "(mm)", "(g/L)", "(cm)")],
        align="centre",
    )
    press.rule(70, 430, 233)
    press.rows(
        xs,
        245,
        [("E. coli", "0.5", "12", "1.0", "9"), ("S. aureus", "0.25", "15", "2.0", "8")],
        align="centre",
    )
    assert press.read().tables[0].columns == (
        "Strain",
        "Leaf oil MIC (mg/mL)",
        "Leaf oil Zone (mm)",
        "Root oil MBC (g/L)",
        "Root oil Halo (cm)",
    )


def test_a_wrapped_heading_stays_in_its_column(press):
    header = ("Compound", "Leaf", "Retention\nindex", "Root")
    press.table(XS, 200, "Table 1. Oils.", header, ROWS, align="centre")
    assert press.read().tables[0].columns == ("Compound", "Leaf", "Retention index", "Root")


def test_column_numbers_are_no_part_of_a_heading(press):
    press.text(72, 180, "Table 1. Stars.", 9)
    press.rows(XS[:3], 200, [("Name", "Distance", "Mass"), ("", "(kpc)", "(kg)"), ("(1)", "(2)", "(3)")])
    press.rule(70, 330, 231)
    press.rows(XS[:3], 243, [("M1", "2.0", "8.4"), ("M2", "11.5^{+0.3}_{–0.2}", "6.3")])
    (table,) = press.read().tables
    assert table.columns == ("Name", "Distance (kpc)", "Mass (kg)")
    assert table.rows[1] == ("M2", "11.5^{+0.3}_{-0.2}", "6.3")


def test_wrapped_cells_are_joined_and_group_titles_are_not(press):
    rows = [
        ("Esters", "", "", ""),
        ("Bornyl acetate of\nNorthern origin", "1285", "12.5 ±\n0.3", "1.0"),
        ("Alcohols", "", "", ""),
        ("linalool", "1098", "3.1", "seen only\nin spring"),
    ]
    press.table(XS, 200, "Table 1. Oils.", HEADER, rows, pitch=11)
    assert press.read().tables[0].rows == grid([cell.replace("\n", " ") for cell in row] for row in rows)


def test_a_value_and_its_error_set_as_two_columns_are_one_cell(press):
    press.text(72, 180, "Table 1. Masses.", 9)
    press.rows((72, 200), 200, [("Name", "Mass of the body")], font=BOLD)
    press.rows((72, 200, 228), 215, [("A1", "12.5", "± 0.3"), ("B2", "3.25", "± 0.11")])
    assert press.read().tables[0].rows == (("A1", "12.5 ± 0.3"), ("B2", "3.25 ± 0.11"))


def test_a_label_centred_on_two_rows_belongs_to_both(press):
    press.text(72, 180, "Table 1. Yields.", 9)
    press.rows(XS[:3], 200, [("Plant", "Organ", "Yield")])
    for y, plant in ((220, "Thyme"), (250, "Basil")):
        press.text(72, y + 7.5, plant, 9)
        press.rows(XS[1:3], y, [("Leaf", "1.5"), ("Root", "0.2")], pitch=15)
    assert [row[0] for row in press.read().tables[0].rows] == ["Thyme", "Thyme", "Basil", "Basil"]


def platypus(*flowables):
    file = io.BytesIO()
    SimpleDocTemplate(file).build(list(flowables))
    return read_pdf(file.getvalue())


def test_a_grid_with_cells_that_span_rows_and_columns():
    cells = [
        ["Plant", "Yield (%)", ""],
        ["", "2019", "2020"],
        ["Thyme", "1.5", "1.7"],
        ["", "1.4", ""],
        ["Basil", "0.2", "0.3"],
    ]
    spans = [("SPAN", (1, 0), (2, 0)), ("SPAN", (0, 0), (0, 1)), ("SPAN", (0, 2), (0, 3))]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), *spans]
    (table,) = platypus(Paragraph("Table 1. Yields."), Table(cells, style=style, spaceBefore=8)).tables
    assert table.columns == ("Plant", "Yield (%) 2019", "Yield (%) 2020")
    assert table.rows == (("Thyme", "1.5", "1.7"), ("Thyme", "1.4", ""), ("Basil", "0.2", "0.3"))


@pytest.mark.parametrize("repeat", [0, 1])
@pytest.mark.parametrize("style", [[], [("GRID", (0, 0), (-1, -1), 0.5, "black")]])
def test_a_table_over_three_pages_is_one(repeat, style):
    rows = [(f"Star {n}", f"{n}.5", str(n) if n < 20 or n > 85 else "", f"{n / 7:.2f}") for n in range(100)]
    flowable = Table(
        [("Name", "Mass", "Age", "Radius"), *rows], repeatRows=repeat, style=style, spaceBefore=8
    )
    (table,) = platypus(Paragraph("Table 1. Stars."), flowable).tables
    assert table.rows == grid(rows)
    assert (table.page_of(0), table.page_of(99)) == (1, 3)


def test_a_table_continued_under_its_label_is_one(press):
    press.table(XS, 600, "Table 1. Oils.", HEADER, ROWS)
    press.new_page()
    end = press.table(XS, 100, "Table 1 (continued)", HEADER, ROWS[::-1])
    press.table(XS, end + 40, "Table 2. Other oils.", HEADER, ROWS)
    first, second = press.read().tables
    assert (first.rows, first.row_pages, second.rows) == (ROWS + ROWS[::-1], (1, 1, 1, 2, 2, 2), ROWS)


def test_a_table_continued_with_other_columns_is_not_merged(press):
    press.table(XS, 600, "Table 1. Oils.", HEADER, ROWS)
    press.new_page()
    press.table(XS, 100, "Table 1 (continued)", ("Compound", "RT", "Stem (%)", "Seed (%)"), ROWS)
    assert [table.columns[2] for table in press.read().tables] == ["Leaf (%)", "Stem (%)"]


@pytest.mark.parametrize("angle", [90, -90])
def test_a_landscape_table_after_the_references(press, angle):
    press.text(72, 200, "References", 12, BOLD)
    press.text(72, 220, "[1] C. Author, On leaves, 2001.")
    press.new_page()
    press.text(72, 40, "Fictional Letters", 8, ITALIC)
    press.canvas.translate(*((HEIGHT, 0) if angle == 90 else (WIDTH - HEIGHT, HEIGHT)))
    press.canvas.rotate(angle)
    press.table(XS, 200, "Table A1. Oils.", HEADER, ROWS)
    (table,) = press.read().tables
    assert (table.label, table.columns, table.rows, table.page) == ("Table A1", HEADER, ROWS, 2)


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_in_one_column_leaves_the_other_alone(press, ruled):
    rows = [row[:3] for row in ROWS]
    press.table((60, 140, 200), 200, "Table 1. Oils.", HEADER[:3], rows, ruled)
    press.paragraph(310, 190, f"{FILLER} {FILLER}", width=220)
    paper = press.read()
    assert paper.tables[0].rows == grid(rows)
    assert " ".join(texts(paper)) == f"{FILLER} {FILLER}"


def test_a_wide_table_ends_before_two_columns_of_prose(press):
    end = press.table(XS, 200, "Table 1. Oils.", HEADER, ROWS)
    for x in (60, 310):
        press.paragraph(x, end + 8, width=230, size=9)
    assert press.read().tables[0].rows == ROWS


def test_captions_under_their_tables(press):
    for y, label, rows in ((200, "Table 1", ROWS), (310, "Table 2", ROWS[::-1])):
        press.text(72, press.rows(XS, y, [HEADER, *rows]) + 8, f"{label}. Oils.", 9)
    assert [(table.label, table.rows) for table in press.read().tables] == [
        ("Table 1", ROWS),
        ("Table 2", ROWS[::-1]),
    ]


def test_a_table_with_no_caption_is_read_but_a_charts_axes_are_not(press):
    rows = [(name, "939", "1.5", "2.5") for name in ("Thymol", "Linalool", "Camphor")]
    press.rows(XS, 200, [HEADER, *rows])
    press.rows(
        XS,
        400,
        [("30", "", "", "3"), ("20", "", "", "2"), ("10", "", "", "1"), ("0", "5", "10", "15")],
        pitch=20,
    )
    assert [table.rows for table in press.read().tables] == [grid(rows)]


def test_digits_spaced_out_as_columns_are_not_one_number(press):
    press.text(72, 180, "Table 1. Counts.", 9)
    press.rows(XS, 200, [("Site", "A", "B", "C")])
    for y, name, digits in ((215, "North", "123"), (228, "South", "456")):
        press.text(72, y, name, 9)
        press.canvas.drawString(200, HEIGHT - y, digits, charSpace=75.5)
    assert press.read().tables[0].rows == (("North", "1", "2", "3"), ("South", "4", "5", "6"))


def test_a_caption_left_behind_on_the_page_before(press):
    press.paragraph(72, 600)
    press.text(72, 700, "Table 4. Oils.", 9)
    press.new_page()
    press.rows(XS, 150, [HEADER, *ROWS])
    paper = press.read()
    assert ([(table.label, table.rows) for table in paper.tables], paper.notes) == ([("Table 4", ROWS)], ())


def test_a_caption_under_the_last_part_names_the_whole_table():
    rows = [(f"Star {n}", f"{n}.5", "") for n in range(50)]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
    flowable = Table([("Name", "Mass", "Age"), *rows], repeatRows=1, style=style, spaceAfter=8, hAlign="LEFT")
    (table,) = platypus(flowable, Paragraph("Table 1. Stars.")).tables
    assert (table.label, table.caption, table.rows) == ("Table 1", "Stars.", grid(rows))


def test_two_tables_side_by_side(press):
    rows = [row[:3] for row in ROWS]
    press.table((60, 140, 200), 200, "Table 1. Oils.", HEADER[:3], rows)
    press.table((310, 390, 450), 200, "Table 2. Other oils.", HEADER[:3], rows[::-1])
    assert [table.rows for table in press.read().tables] == [grid(rows), grid(rows[::-1])]


def test_the_rule_of_a_running_head_does_not_widen_a_table_in_one_column(press):
    press.rule(70, 530, 55)
    rows = [("Linalool", "1095", "8.1"), ("Thymol", "1289", "4.2"), ("Eugenol", "1356", "0.3")]
    press.table((72, 150, 220), 72, "Table 1. Oils.", ("Compound", "RI", "%"), rows)
    press.paragraph(310, 72, FILLER * 3, width=220)
    assert press.read().tables[0].rows == grid(rows)


def test_a_centred_title_under_a_header_with_no_rule_is_a_row(press):
    press.text(72, 200, "Table 1. Oils.", 9)
    press.rows(XS, 220, [HEADER])
    press.text(235, 235, "Monoterpene hydrocarbons", 9, BOLD, "centre")
    press.rows(XS, 250, ROWS)
    (table,) = press.read().tables
    assert (table.columns, table.rows) == (HEADER, (("Monoterpene hydrocarbons", "", "", ""), *ROWS))


def test_a_name_centred_on_the_first_row_is_no_part_of_the_header(press):
    xs = (72, 110, 240, 320)
    press.text(72, 200, "Table 1. Oils.", 9)
    press.rows(xs, 220, [("No.", "Compound", "RI", "%")])
    press.text(72, 240, "1", 9)
    press.lines(110, 235, ["cis-Sabinene", "hydrate"], 9, pitch=10)
    press.rows(xs[2:], 240, [("1065", "2.8")])
    press.rows(xs, 260, [("2", "Linalool", "1095", "8.1"), ("3", "Thymol", "1289", "4.2")])
    assert press.read().tables[0].rows[0] == ("1", "cis-Sabinene hydrate", "1065", "2.8")


def test_a_heading_does_not_reach_over_one_set_halfway_up(press):
    xs = (72, 200, 260, 320, 380, 440)
    press.text(72, 200, "Table 1. Oils.", 9)
    press.text(320, 220, "Content (%)", 9, align="centre")
    for x, heading in ((72, "Compound"), (200, "RI"), (440, "Method")):
        press.text(x, 226, heading, 9, align="centre" if x > 72 else "left")
    press.rows(xs, 232, [("", "", "Leaf", "Stem", "Root", "")], align="centre")
    press.rule(70, 480, 238)
    press.rows(xs, 250, [("Linalool", "1095", "8.1", "2.0", "1.1", "MS")] * 3, align="centre")
    shares = tuple(f"Content (%) {organ}" for organ in ("Leaf", "Stem", "Root"))
    assert press.read().tables[0].columns == ("Compound", "RI", *shares, "Method")


def test_a_wide_table_under_one_in_the_right_column_goes_on_overleaf(press):
    press.table((340, 420, 480), 100, "Table 1. Yields.", ("Oil", "Leaf", "Root"), [("A", "1.0", "2.0")] * 3)
    press.table((72, 200, 350, 480), 700, "Table 2. Oils.", HEADER, ROWS)
    press.new_page()
    press.rows((72, 200, 350, 480), 80, [HEADER, *ROWS])
    assert [(table.label, len(table.rows)) for table in press.read().tables] == [
        ("Table 1", 3),
        ("Table 2", 6),
    ]


def test_temperatures_over_the_rule_are_headings(press):
    press.text(72, 180, "Table 1. Transport.", 9)
    press.rows((72, 200, 360), 200, [("Sample", "Conductivity (mS/cm)", "Gap (eV)")])
    press.rows((200, 270), 213, [("25 °C", "60 °C")])
    press.rule(72, 420, 218)
    rows = (("LATP", "3.2", "8.1", "0.28"), ("LAGP", "1.1", "8.8", "0.35"))
    press.rows((72, 200, 270, 360), 230, rows)
    (table,) = press.read().tables
    assert (table.rows, table.columns[2]) == (rows, "Conductivity (mS/cm) 60 °C")


def test_a_centred_heading_over_cells_set_flush_left_adds_no_column(press):
    press.text(72, 180, "Table 1. Oils.", 9)
    press.rows((72, 200), 200, [("Compound", "Share in the leaf oil,")])
    press.text(235, 210, "%", 9)
    press.rule(72, 300, 215)
    rows = (("Thymol", "4.1"), ("Nerol", "0.8"), ("Neral", "2.5"))
    press.rows((72, 200), 227, rows)
    (table,) = press.read().tables
    assert (table.columns, table.rows) == (("Compound", "Share in the leaf oil, %"), rows)
