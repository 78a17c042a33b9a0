"""Tables of the parts of a mixture, whose share goes by many names and often by none."""

import pytest

SHARE = "compound|constituent|component, share|percentage|area|content[%]"
CAPTION = "Chemical composition of the essential oil"
BODY = "1 | Thymol | 1290 | 60.5\n2 | 1,8-Cineole | 1031 | 20.5"
BOTH = [("Thymol", 60.5), ("1,8-Cineole", 20.5)]


@pytest.mark.parametrize(
    "heading",
    [
        "%",
        "(%)",
        "%^b",
        "Area %",
        "% Area",
        "Area (%)^c",
        "Area%",
        "Peak area (%)",
        "Relative peak area, %",
        "Area % of total",
        "Percentage",
        "Percent",
        "Percentage composition",
        "% Composition",
        "Composition (%)",
        "Relative content (%)",
        "Relative amount (%)",
        "Relative abundance (%)",
        "Concentration (%)",
        "Conc. %",
        "Rel. %",
        "RA (%)",
        "%RA",
        "% in oil",
        "Oil (%)",
        "Mean ± SD (%)",
        "Content (% w/w)",
        "GC-FID (%)",
    ],
)
@pytest.mark.parametrize("caption", [CAPTION, "GC-MS results"])
def test_the_ways_to_head_a_share(rows, table, heading, caption):
    found = rows(SHARE, table(f"No. | Compound | RI | {heading}\n---\n{BODY}", caption))
    assert [row[:2] for row in found] == BOTH


@pytest.mark.parametrize(
    "heading",
    [
        "Compounds^a",
        "Name",
        "Compound name",
        "Name of the compound",
        "Chemical constituents",
        "Identified compound",
        "Identification",
        "Volatiles",
        "Library/ID",
        "Essential oil components",
        "",
    ],
)
def test_the_ways_to_head_the_names(rows, table, heading):
    assert rows(SHARE, table(f"Peak | {heading} | RI | %\n---\n{BODY}", CAPTION)) == BOTH


@pytest.mark.parametrize(
    "heading",
    [
        "Similarity (%)",
        "Match %",
        "RSD (%)",
        "Quality (%)",
        "Peak area",
        "Height (%)",
        "Recovery (%)",
        "SI (%)",
    ],
)
def test_other_columns_beside_the_share_are_left_alone(extract, table, heading):
    grid = table(f"Compound | {heading} | Area (%)\n---\nThymol | 95 | 60.5", CAPTION)
    assert [(row["share"], row["context"]) for row in extract(SHARE, grid)] == [(60.5, "")]


@pytest.mark.parametrize(
    ("header", "caption"),
    [
        ("Compound | RT | RI | Leaves | Stems", "Chemical composition (%) of the oils"),
        ("Compound | R.T. | KI^a | Leaves | Stems", "Percentage composition of the oils"),
        ("Compound | t_R | LRI | Leaves | Stems", "Constituents of the oils (relative area, %)"),
        ("Compound | RT (min) | RI_exp | Leaves (%) | Stems (%)", "Volatiles of the plant"),
        ("Compound | RT | RI | % Leaves | % Stems", CAPTION),
        ("Compound | RT | RI | Leaves | Stems\n | | | (%) | (%)", CAPTION),
        ("Compound | RT | RI | Content (%) | Content (%)\n | | | Leaves | Stems", ""),
        ("Compound | RT | RI | % | %\n | | | Leaves | Stems", ""),
        ("Compound | RT | RI | Relative amount (%) | Relative amount (%)\n | | | Leaves | Stems", ""),
        ("Compound | RT | RI | Leaves | Stems\n | | | Area % | Area %", ""),
        ("Compound | RT | RI | Area (%) | \n | | | Leaves | Stems", CAPTION),
        ("Compound | RT | RI | Area (%) | \n---\n | | | Leaves | Stems", ""),
        ("Compound | RT | RI | Samples | Samples\n | | | Leaves | Stems", "Main compounds (% of total)"),
    ],
)
def test_a_column_for_each_sample(rows, table, header, caption):
    rule = "" if "---" in header else "---\n"
    grid = table(
        f"{header}\n{rule}Thymol | 5.2 | 1290 | 60.5 | tr\nLinalool | 7.9 | 1098 | 1,5 | 2.5", caption
    )
    assert rows(SHARE, grid) == [
        ("Thymol", 60.5, "Leaves"),
        ("Linalool", 1.5, "Leaves"),
        ("Linalool", 2.5, "Stems"),
    ]


@pytest.mark.parametrize(
    "samples",
    [
        ("1", "2"),
        ("2014", "2015"),
        ("A", "B"),
        ("S1", "S2"),
        ("HD", "SD"),
        ("May", "June"),
        ("T. vulgaris", "P. nigra"),
        ("F1", "F2"),
    ],
)
def test_samples_with_short_labels(rows, table, samples):
    grid = table(
        "Compound | RI | {} | {}\n---\nThymol | 1290 | 60.5 | 50.5\nLinalool | 1098 | 1.5 | 2.5".format(
            *samples
        ),
        "Composition (%) of the oils",
    )
    assert rows(SHARE, grid)[:2] == [("Thymol", 60.5, samples[0]), ("Thymol", 50.5, samples[1])]


def test_shares_with_no_unit_are_per_cent_only_if_they_add_up(rows, table):
    def oil(*shares):
        body = "\n".join(f"C{at} | {1000 + at} | {share}" for at, share in enumerate(shares))
        return table(f"Compound | RI | Leaves\n---\n{body}", CAPTION)

    assert [row[1] for row in rows(SHARE, oil(50, 20, 15, 10, 3))] == [50, 20, 15, 10, 3]
    assert rows(SHARE, oil(5, 2, 1, 10, 3)) == []


def test_families_totals_and_the_yield_are_no_compounds(rows, table):
    grid = table(
        """No. | Compound | RI | %
           ---
           | Monoterpene hydrocarbons | | 60.5
           1 | Thymol | 1290 | 60.5
           Oxygenated monoterpenes
           2 | 1,8-Cineole | 1031 | 20.5
           | Alcohols | | 20.5
           | Others | | 1.0
           Total identified | | | 82.0
           | Oil yield (%) | | 1.2
           | Oil content (% v/w) | | 1.2
           | | | 99.0""",
        CAPTION,
    )
    assert rows(SHARE, grid) == BOTH


def test_compounds_in_columns(rows, table):
    grid = table(
        "Population | Thymol | Linalool\n---\nNorth | 60 | 2\nSouth | 50 | 3",
        "Main compounds (%) of the oils",
    )
    assert rows(SHARE, grid)[:2] == [("Thymol", 60, "North"), ("Linalool", 2, "North")]


@pytest.mark.parametrize(
    ("text", "caption"),
    [
        ("Compound | Inhibition (%)\n---\nThymol | 80", "Activity of the main components"),
        ("Compound | Percentage inhibition\n---\nThymol | 80", ""),
        ("Compound | 24 h | 48 h\n---\nThymol | 80 | 90", "Percentage mortality caused by the compounds"),
        ("Compound | E. coli | S. aureus\n---\nThymol | 0.5 | 1", "MIC (% v/v) of the main components"),
        ("Compound | MIC (%) | MBC (%)\n---\nThymol | 0.5 | 1", "Effect of the components"),
        ("Compound | Concentration (%) | Mortality (%)\n---\nThymol | 0.5 | 10", "Toxicity to larvae"),
        ("Plant | Oil content (%)\n---\nT. vulgaris | 1.2", ""),
        ("Class | Percentage (%)\n---\nOxygenated | 33", "Classes of constituents"),
        ("Microorganism | Concentration (%)\n---\nE. coli | 0.5", ""),
    ],
)
def test_other_tables_in_per_cent_give_no_shares(rows, table, text, caption):
    assert rows(SHARE, table(text, caption)) == []


def test_prose_adds_no_rows_to_a_table_of_shares(extract, table):
    prose = (
        "The main components were thymol (60.5%) and eucalyptol (20.5%). Elsewhere it is rich in "
        "carvacrol (70%) [3]."
    )
    extraction = extract(SHARE, prose, table(f"No. | Compound | RI | %\n---\n{BODY}", CAPTION))
    assert [(row["compound"], row["share"]) for row in extraction] == BOTH
    assert [(one.rule, one.label) for one in extraction.rejections] == [("not-in-table", "carvacrol")]


def test_retention_indices_under_the_heading_of_shares_are_no_shares(rows, table):
    grid = table("Compound | Content (%) | Content (%)\n | RI | Leaf\n---\nLinalool | 1095 | 8.1")
    assert rows("compound, content[%]", grid) == [("Linalool", 8.1, "Leaf")]
