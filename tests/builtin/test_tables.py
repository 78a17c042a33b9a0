import pytest

import sciwidgets as sw

RADIUS = "name, radius|R_e[kpc]"
PLANET = "planet, radius|R_p[Rearth], period|P[d]"


@pytest.mark.parametrize(
    "header",
    [
        "Galaxy | Radius (kpc)",
        "Name | radius [kpc]",
        "Object | Radius, kpc",
        "ID | Radii (kpc)",
        " | R_e (kpc)",
        "Name | Re/kpc",
        "Name | Radius, R (kpc)",
        "Name | Half-light radius (R_e) [kpc]",
        "Name | Mean radius (kpc)^a",
        "Name | Radius ± SD (kpc)",
        "Name | Radius (10^3 pc)",
        "Name | Radius\n | (kpc)",
        "Name | Radius\n | kpc",
        "Name | Radius\n | (kpc)\n(1) | (2)",
        "Name | Radius\n---\n | (kpc)",
    ],
)
@pytest.mark.parametrize("marked", [True, False])
def test_the_ways_to_head_a_column(rows, table, header, marked):
    rule = "---\n" if marked and "---" not in header else ""
    assert rows(RADIUS, table(f"{header}\n{rule}DF2 | 2.2\nDF4 | 1.6")) == [("DF2", 2.2), ("DF4", 1.6)]


@pytest.mark.parametrize(
    "heading",
    [
        "Radius error (kpc)",
        "Δ radius (kpc)",
        "Radius ratio",
        "R_e/R_d",
        "R_d (kpc)",
        "Change in radius (kpc)",
    ],
)
def test_another_quantity_is_not_the_field(rows, table, heading):
    assert rows(RADIUS, table(f"Name | {heading}\n---\nDF2 | 2.2")) == []


def test_a_qualified_heading_is_kept_in_the_context(rows, table):
    assert rows(RADIUS, table("Name | Core radius (kpc)\n---\nDF2 | 2.2")) == [("DF2", 2.2, "Core radius")]


def test_a_qualified_heading_gives_way_to_a_plain_one(extract, table):
    extraction = extract(RADIUS, table("Name | Core radius (kpc) | Radius (kpc)\n---\nDF2 | 0.5 | 2.2"))
    assert [(row["radius"], row["context"]) for row in extraction] == [(2.2, "")]
    assert [(one.rule, one.value) for one in extraction.rejections] == [("other-quantity", "0.5")]


def test_a_column_goes_to_the_field_that_it_fits_best(rows, table):
    grid = table("Name | Core radius (kpc) | Radius (kpc)\n---\nDF2 | 0.5 | 2.2")
    assert rows("name, radius[kpc], core_radius[kpc]", grid) == [("DF2", 2.2, 0.5)]


def test_another_dimension_is_rejected_with_both_units(extract, table):
    extraction = extract(RADIUS, table("Name | Radius (arcsec)\n---\nDF2 | 22"))
    (rejection,) = extraction.rejections
    assert not extraction
    assert "arcsec" in rejection.reason and "kpc" in rejection.reason and rejection.label == "DF2"


def test_of_two_units_the_convertible_one_is_read(extract, table):
    extraction = extract(RADIUS, table("Name | R_e | R_e\n | (arcsec) | (kpc)\n---\nDF2 | 22 | 2.2"))
    assert [row["radius"] for row in extraction] == [2.2]
    assert not extraction.rejections


def test_a_number_with_no_unit_is_not_taken_to_be_in_the_asked_one(extract, table):
    extraction = extract(RADIUS, table("Name | Radius\n---\nDF2 | 22"))
    assert not extraction
    assert [one.rule for one in extraction.rejections] == ["no-unit"]


@pytest.mark.parametrize(
    ("caption", "notes"),
    [
        ("Radii (pc) of the dwarfs", ()),
        ("Radii in pc and masses in Msun.", ()),
        ("Dwarfs", ("Radii are given in pc.",)),
    ],
)
def test_the_unit_may_stand_in_the_caption_or_a_note(rows, table, caption, notes):
    assert rows(RADIUS, table("Name | Radius\n---\nDF2 | 2200", caption, notes)) == [("DF2", 2.2)]


def test_another_quantitys_unit_in_the_caption_is_not_borrowed(rows, table):
    assert (
        rows(
            RADIUS, table("Name | Radius | Distance\n---\nDF2 | 22 | 20", "Sizes of dwarfs by distance (Mpc)")
        )
        == []
    )


def test_units_in_cells_and_in_a_unit_column(rows, table):
    assert rows(RADIUS, table("Name | Radius\n---\nDF2 | 2 kpc\nDF4 | 850 pc")) == [("DF2", 2), ("DF4", 0.85)]
    grid = table("Name | Radius | Unit\n---\nDF2 | 2 | kpc\nDF4 | 850 | pc")
    assert rows(RADIUS, grid) == [("DF2", 2), ("DF4", 0.85)]


def test_log_columns(rows, table):
    grid = table("Name | log M_* | log g\n | (M_⊙) | (cgs)\n---\nDF2 | 8.0 | 4.5")
    assert rows("name, mass|M_*[Msun], log g[]", grid) == [("DF2", 1e8, 4.5)]


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Radius (kpc) | Error", "2.0 | 0.5", (2, 1.5, 2.5)),
        ("Radius (kpc) | ±", "2.0 | ± 0.5", (2, 1.5, 2.5)),
        ("Radius (kpc) | Radius error (pc)", "2.0 | 500", (2, 1.5, 2.5)),
        ("R_e (kpc) | e_R_e", "2.0 | 0.5", (2, 1.5, 2.5)),
        ("Radius (kpc) | Uncertainty", "2.0 | +0.5, -0.25", (2, 1.75, 2.5)),
        ("Radius (kpc) | +err | -err", "2.0 | 0.5 | 0.25", (2, 1.75, 2.5)),
        ("Radius (kpc) | 95% CI", "2.0 | [1.0, 3.0]", (2, 1, 3)),
        ("Radius (kpc) | Radius (kpc)\n | Mean | SD", "2.0 | 0.5", (2, 1.5, 2.5)),
        ("Radius (kpc) | Radius (kpc)\n | Min | Max", "1 | 3", (None, 1, 3)),
        ("Min radius (kpc) | Max radius (kpc)", "1 | 3", (None, 1, 3)),
        ("Radius (kpc) | Radius (kpc) | Radius (kpc)\n | Min | Mean | Max", "1 | 2 | 3", (2, 1, 3)),
        ("Radius (kpc) | Mass (Msun) | Error", "2.0 | 7 | 0.5", (2, None, None)),
        ("log R_e (kpc) | Error", "1.0 | 1.0", (10, 1, 100)),
    ],
)
def test_errors_and_bounds_in_columns_of_their_own(extract, table, header, cells, expected):
    (row,) = extract(RADIUS, table(f"Name | {header}\n---\nDF2 | {cells}"))
    assert (row["radius"], row["radius_lo"], row["radius_hi"]) == pytest.approx(expected)


def test_several_matching_columns_give_a_row_each_and_share_the_rest(rows, table):
    grid = table(
        """Microbe | Size (µm) | Oil A | Oil A | Oil B | Oil B
           Microbe | Size (µm) | MIC (mg/mL) | MBC (mg/mL) | MIC (mg/mL) | MBC (mg/mL)
           ---
           E. coli | 2 | 1 | 2 | 3 | 4
           S. aureus | 1 | n.d. | - | 5 | 6"""
    )
    assert rows("microbe, size[µm], MIC[mg/mL], MBC[mg/mL]", grid) == [
        ("E. coli", 2, 1, 2, "Oil A"),
        ("E. coli", 2, 3, 4, "Oil B"),
        ("S. aureus", 1, 5, 6, "Oil B"),
    ]


def test_a_unit_over_numbered_columns_is_theirs(rows, table):
    grid = table(
        "Microbe | Dose (µL) | Dose (µL)\n | 5 | 10\n---\nE. coli | 12 | 15", "Inhibition zones (mm)"
    )
    assert rows("microbe, inhibition zone[mm]", grid) == [
        ("E. coli", 12, "Dose (µL): 5"),
        ("E. coli", 15, "Dose (µL): 10"),
    ]


def test_the_caption_does_not_make_other_quantities_the_field(rows, table):
    assert (
        rows(
            RADIUS,
            table("Name | D (Mpc) | Distance (kpc) | n\n---\nDF2 | 20 | 3 | 1", "Radii (kpc) of dwarfs"),
        )
        == []
    )


def test_side_by_side_blocks(rows, table):
    grid = table("Name | Radius (kpc) | Name | Radius (kpc)\n---\nDF1 | 1 | DF3 | 3\nDF2 | 2 | | ")
    assert rows(RADIUS, grid) == [("DF1", 1), ("DF2", 2), ("DF3", 3)]


def test_a_new_header_in_mid_table_starts_new_columns(rows, table):
    grid = table("Name | Radius (kpc)\n---\nDF2 | 2\nDF4 | 3\nName | Distance (Mpc)\nDF2 | 20\nDF4 | 21")
    assert rows("name, radius[kpc], distance[Mpc]", grid) == [("DF2", 2, 20), ("DF4", 3, 21)]


def test_summary_and_group_rows_are_no_objects(rows, table):
    grid = table(
        "Name | Radius (kpc)\n---\nComa\nDF2 | 2\nField\nDF4 | 3\nMean | 2.5\nStd. dev. | 0.5\n"
        "Total (n = 2) | 5"
    )
    assert rows(RADIUS, grid) == [("DF2", 2), ("DF4", 3)]


@pytest.mark.parametrize("ditto", ["", '"', "〃"])
def test_a_name_is_carried_down_and_the_rows_told_apart(rows, table, ditto):
    grid = table(f"Sample | T (°C) | Conductivity (S/m)\n---\nLLZO | 25 | 1\n{ditto} | 60 | 2\nLATP | 25 | 3")
    assert rows("name, conductivity[S/m]", grid) == [
        ("LLZO", 1, "T (°C): 25"),
        ("LLZO", 2, "T (°C): 60"),
        ("LATP", 3, "T (°C): 25"),
    ]


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("DF2^a", "DF2"),
        ("DF2^{a,b}", "DF2"),
        ("Leo*", "Leo"),
        ("DF2†", "DF2"),
        ("DF2 [12]", "DF2"),
        ("Sgr A*", "Sgr A*"),
        ("Fe^{2+}", "Fe^{2+}"),
        ("a|b", "a|b"),
    ],
)
def test_footnote_marks_are_no_part_of_a_name(rows, cell, name):
    (row,) = rows(RADIUS, sw.Table(((cell, "2"),), (("Name", "Radius (kpc)"),)))
    assert row[:2] == (name, 2)


def test_names_that_are_numbers(rows, table):
    assert rows(RADIUS, table("KIC ID | Radius (kpc) | Note\n---\n3218908^b | 2 | odd")) == [("3218908", 2)]
    assert rows("compound, IC50[nM]", table("Compound | R | IC50 (nM)\n---\n5a | Me | 2\n6 | Et | 3")) == [
        ("5a", 2),
        ("6", 3),
    ]


def test_other_text_fields_and_names_with_underscores(rows, table):
    grid = table("No. | Compound | Color | Melting points (°C)\n---\n1 | Urea | white | 133")
    assert rows("name, color, melting_point[K]", grid) == [("Urea", "white", 406.15)]


def test_only_text_fields(rows, table):
    assert rows("species, habitat", table("Species | Habitat\n---\nC. corax | cliffs")) == [
        ("C. corax", "cliffs")
    ]


def test_with_no_text_field_the_name_is_the_context(rows, table):
    assert rows("radius[kpc]", table("Name | Radius (kpc)\n---\nDF2 | 2\nDF4 | 3")) == [
        (2, "DF2"),
        (3, "DF4"),
    ]


def test_a_condition_in_a_cell_goes_to_the_context(rows, table):
    grid = table("Filler | Conductivity\n---\nLLZO | 9.2 × 10^-5 S cm^-1 at 25 °C")
    assert rows("name, conductivity[S/cm]", grid) == [("LLZO", 9.2e-5, "at 25 °C")]


def test_objects_in_columns(rows, table):
    grid = table(
        """Parameter | Unit | TOI-1 b | TOI-1 c
           ---
           Orbital period, P | days | 3.5 | 7.25
           R_p/R_* | | 0.02 | 0.03
           R_p | R_⊕ | 1.5 ± 0.1 | 2.5 ± 0.2"""
    )
    assert rows(PLANET, grid) == [("TOI-1 b", 1.5, 3.5), ("TOI-1 c", 2.5, 7.25)]


def test_objects_in_columns_under_the_fields_own_word(rows, table):
    grid = table(
        "Planet | b | c\n---\nP (d) | 3.5 | 7\nR_p (R_⊕) | 1.5 | 2.5", "Parameters of the TOI-1 system"
    )
    assert rows(PLANET, grid) == [("TOI-1 b", 1.5, 3.5), ("TOI-1 c", 2.5, 7)]


def test_trial_arms_in_columns(rows, table):
    grid = table(
        " | Placebo (n = 20) | Aspirin (n = 21) | P value\n---\nAge, y | 61 | 63 | 0.4\n"
        "Weight, kg | 70 | 72 | 0.6"
    )
    assert rows("group, age[yr]", grid) == [("Placebo", 61), ("Aspirin", 63)]


@pytest.mark.parametrize(
    ("caption", "title"),
    [
        ("Parameters of TOI 837", "A young planet"),
        ("Literature and Measured Properties for TOI 837", ""),
        ("TOI 837 system parameters", ""),
        ("Posteriors for the model fitted to the TESS data", "TOI 837: a young planet in IC 2602"),
    ],
)
def test_one_object_named_in_the_caption_or_title(extract, table, caption, title):
    grid = table(
        """Param. | Unit | Prior | Median | Mean | Std. Dev. | 3% | 97%
           ---
           P | d | N(8; 1) | 8.3 | 8.4 | 0.1 | 8.0 | 8.6
           R_p | R_⊕ | – | 2.0 | 2.1 | 0.5 | 1.0 | 3.0""",
        caption,
    )
    (row,) = extract(PLANET, grid, title=title)
    assert (row["planet"], row["period"], row["radius"], row["radius_lo"], row["context"]) == (
        "TOI 837",
        8.3,
        2,
        1.5,
        "",
    )


def test_a_caption_with_two_objects_names_neither(extract, table):
    extraction = extract(
        PLANET, table("Parameter | Value\n---\nP (d) | 8.3", "Parameters of TOI-1 and TOI-2"), title="TOI-1"
    )
    assert not extraction
    assert [one.rule for one in extraction.rejections] == ["no-object"]


def test_objects_in_group_rows(rows, table):
    grid = table(
        """Parameter | Value | Uncertainty
           ---
           KOI-1
           Stellar parameters:
           R_* (R_⊙) | 0.8 | ± 0.1
           Transit parameters:
           R_p (R_⊕) | 2.5 | ± 0.1
           KOI-2
           Transit parameters:
           R_p (R_⊕) | 3.5 | ± 0.1"""
    )
    assert rows(PLANET, grid) == [("KOI-1", 2.5, None), ("KOI-2", 3.5, None)]


def test_a_stars_radius_is_not_its_planets(rows, table):
    grid = table(
        "Parameter | Value\n---\nStellar parameters\nRadius (R_⊙) | 0.8\nPlanet parameters\n"
        "Radius (R_⊕) | 2.5\nPeriod (d) | 3",
        "Parameters of K2-3",
    )
    assert [row[:3] for row in rows("planet, radius[Rearth], period[d]", grid)] == [("K2-3", 2.5, 3)]


def test_columns_of_this_and_other_work(extract, table):
    grid = table("Parameter | This work | Smith et al. (2010)\n---\nP (d) | 8.3 | 8.1", "Parameters of K2-3")
    found = [(row["planet"], row["period"], row.claims[-1].cited) for row in extract(PLANET, grid)]
    assert found == [("K2-3", 8.3, False), ("K2-3", 8.1, True)]


def test_a_line_for_each_value(rows, table):
    grid = table(
        "Name | Property | Value | Unit\n---\nDF2 | radius | 2 | kpc\nDF2 | distance | 20 | Mpc\n"
        "DF4 | radius | 3 | kpc"
    )
    assert rows("name, radius[kpc], distance[Mpc]", grid) == [("DF2", 2, 20), ("DF4", 3, None)]


def test_a_group_row_may_name_the_field(rows, table):
    grid = table(
        " | Before | After\n---\nGlucose (mg/dl)\nControl | 87 | 88\nInsulin (mU/l)\nControl | 5 | 60"
    )
    assert rows("group, glucose[mg/dL]", grid) == [("Control", 87, "Before"), ("Control", 88, "After")]


def test_one_row_about_the_captions_object(rows, table):
    grid = table("C | Cr | Fe\n---\n0.10 | 1.50 | Bal.", "Chemical composition of 100Cr6 steel (wt%)")
    assert rows("steel, Cr[%]", grid) == [("100Cr6", 1.5)]


def test_rows_of_conditions_and_columns_of_objects(rows, table):
    grid = table("T (K) | Conductivity (S/m) | Conductivity (S/m)\n | LLZO | LATP\n---\n300 | 1 | 2")
    assert rows("name, conductivity[S/m]", grid) == [("LLZO", 1, "T (K): 300"), ("LATP", 2, "T (K): 300")]


def test_rows_from_the_literature_are_marked(extract, table):
    grid = table("Name | Radius (kpc) | Ref.\n---\nDF2 | 2 | [12]\nDF4 | 3 | This work")
    assert [(row["name"], row.claims[-1].cited) for row in extract(RADIUS, grid)] == [
        ("DF4", False),
        ("DF2", True),
    ]


def test_a_row_that_continues_another_has_its_source(extract, table):
    grid = table(
        "Name | Band | Radius (kpc) | Ref.\n---\nDF2 | g | 2 | [12]\n | i | 2.5 | \n"
        "DF4 | g | 3 | \n | i | 3.5 | "
    )
    found = {row["radius"]: row.claims[-1].cited for row in extract(RADIUS, grid)}
    assert found == {2: True, 2.5: True, 3: False, 3.5: False}


def test_tables_and_prose_about_one_object_share_a_row(rows, table):
    blocks = (
        "DF 2 has a radius of 2.2 kpc and a mass of 5 Msun.",
        table("Name | Radius (kpc)\n---\nDF2 | 2.21"),
        table("Name | Distance (Mpc)\n---\nDF-2 | 20"),
    )
    assert rows("name, radius[kpc], distance[Mpc], mass[Msun]", *blocks) == [("DF2", 2.21, 20, 5)]


def test_tables_that_disagree_keep_a_row_each(rows, table):
    first, second = (table(f"Name | Radius (kpc)\n---\nDF2 | {value}") for value in ("2.2", "3.0"))
    assert rows(RADIUS, first, second, first) == [("DF2", 2.2), ("DF2", 3)]


def test_another_object_with_the_same_value_is_no_repeat(rows, table):
    blocks = table("Name | Radius (kpc)\n---\nDF4 | 2.2"), "DF44 has a radius of 2.2 kpc."
    assert rows(RADIUS, *blocks) == [("DF4", 2.2), ("DF44", 2.2)]


def test_a_claim_gives_the_cell_and_its_row(extract, table):
    (row,) = extract(RADIUS, table("Name | Radius (kpc)\n---\nDF2 | 2.2 ± 0.1"))
    claim = row.claims[-1]
    assert (claim.label, claim.extractor, claim.evidence) == (
        "DF2",
        "built-in",
        "Name: DF2 | Radius (kpc): 2.2 ± 0.1",
    )
    assert (claim.place.table, claim.place.row, claim.place.column) == ("Table 1", 0, 1)
