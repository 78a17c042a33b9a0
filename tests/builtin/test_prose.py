import pytest

import sciwidgets as sw

RADIUS = "name, radius|R_e[kpc]"
BOTH = "name, radius|R_e[kpc], mass[Msun]"
SHARE = "compound|constituent|component, share|percentage|content[%]"
POWER = "material, power density[W/cm2]"


@pytest.mark.parametrize(
    "sentence",
    [
        "DF44 has a radius of 3.2 kpc.",
        "DF44 has a radius of about 3200 pc.",
        "The radius of DF44 is 3.2 kpc.",
        "The radius of the faint galaxy DF44 was measured to be 3.2 kpc.",
        "The mean radius of DF44 (see Fig. 2) is only 3.2 kpc.",
        "We measure a radius of 3.2 kpc for DF44.",
        "For DF44, we find a radius of 3.2 kpc.",
        "For DF44 the radius is 3.2 kpc.",
        "A radius of 3.2 kpc was obtained for DF44.",
        "DF44's radius is 3.2 kpc.",
        "The DF44 radius is 3.2 kpc.",
        "DF44 (R_e = 3.2 kpc) is red.",
        "DF44 has R_e = 3.2 kpc.",
        "DF44 has a radius R_e of 3.2 kpc.",
        "DF44 has an effective radius of R_e = 3.2 kpc.",
        "DF44, a faint galaxy in Coma, has a radius of 3.2 kpc.",
        "The largest galaxy, DF44, has a radius of 3.2 kpc.",
        "DF44 in the Coma cluster has a radius of 3.2 kpc.",
        "DF44 is a faint galaxy in Coma with a radius of 3.2 kpc.",
        "DF44 is very faint and has a radius of 3.2 kpc.",
        "We observed DF44, which has a radius of 3.2 kpc.",
        "We observed DF44, a dwarf with a radius of 3.2 kpc.",
        "However, DF44 has a radius of 3.2 kpc.",
        "Unlike NGC 1052, DF44 has a radius of 3.2 kpc.",
        "In deep images, the galaxy DF44 shows a radius of 3.2 kpc.",
        "We find that DF44 has a radius of 3.2 kpc.",
        "DF44 was found to have a radius of 3.2 kpc.",
        "DF44 has a distance of 100 Mpc and a radius of 3.2 kpc.",
        "DF44 is 3.2 kpc in radius.",
        "We observed DF44 twice. It has a radius of 3.2 kpc.",
        "DF44 lies near NGC 4889. Its radius is 3.2 kpc.",
        "We observed DF44 twice. The galaxy has a radius of 3.2 kpc.",
        "The distance and radius of DF44 are 100 Mpc and 3.2 kpc, respectively.",
        "The radius and distance of DF44 are 3.2 kpc and 100 Mpc, respectively.",
        "The radius of DF44 is 3.2 kpc, at the distance of NGC 4889 (100 Mpc).",
    ],
)
def test_the_ways_to_state_one_value(rows, sentence):
    assert rows(RADIUS, sentence) == [("DF44", 3.2)]


@pytest.mark.parametrize(
    "sentence",
    [
        "The radii of DF2 and DF4 are 1 and 2 kpc, respectively.",
        "DF2 and DF4 have radii of 1 kpc and 2 kpc, respectively.",
        "We find radii of 1 and 2 kpc for DF2 and DF4, respectively.",
        "The radius is 1 kpc for DF2 and 2 kpc for DF4.",
        "The radius of DF2 is 1 kpc, while that of DF4 is 2 kpc.",
        "DF2 has a radius of 1 kpc and DF4 has a radius of 2 kpc.",
        "DF2 has a radius of 1 kpc, whereas DF4 has a radius of 2 kpc.",
        "DF2 has a radius of 1 kpc, compared with 2 kpc for DF4.",
        "The smallest radii are those of DF2 (1 kpc) and DF4 (2 kpc).",
        "We study DF2 (R_e = 1 kpc) and DF4 (R_e = 2 kpc).",
    ],
)
def test_two_objects_keep_their_own_values(rows, sentence):
    assert rows(RADIUS, sentence) == [("DF2", 1), ("DF4", 2)]


@pytest.mark.parametrize(
    "name",
    [
        "NGC 1052-DF2",
        "Dragonfly 44",
        "WASP-4 b",
        "KOI-7913 Ab",
        "HD 189733",
        "47 Tuc",
        "Sgr A*",
        "Sample A",
        "Antlia II",
        "Vega",
        "La0.6Sr0.4CoO3",
        "(E)-β-ocimene",
        "1,8-cineole",
        "caryophyllene oxide",
        "T. bovei",
        "Thymus vulgaris",
    ],
)
def test_a_name_is_taken_whole(rows, name):
    assert rows("name, radius[m]", f"{name} has a radius of 3 m.") == [(name, 3)]
    assert rows("name, radius[m]", f"The radius of {name} is 3 m.") == [(name, 3)]


@pytest.mark.parametrize(
    "sentence",
    [
        "The radius of DF44 increased by 0.3 kpc.",
        "The radius of DF44 is 0.3 kpc larger than expected.",
        "The error on the radius of DF44 is 0.3 kpc.",
        "The difference in radius for DF44 is 0.3 kpc.",
        "DF44 has a radius error of 0.3 kpc.",
        "Assuming a radius of 3 kpc for DF44, the mass is low.",
        "We counted the clusters of DF44 within a radius of 3 kpc.",
        "The radius of DF44 is uncertain, and its distance is 100 Mpc.",
        "The halo of DF44 has a radius of 30 kpc.",
        "The largest galaxy in Coma has a radius of 3 kpc.",
        "Galaxies with a radius of 3 kpc are rare in NGC 1052.",
        "Figure 3 shows a radius of 3 kpc.",
        "Smith et al. give a radius of 3 kpc.",
        "The radii of 12 galaxies were measured.",
        "DF2 and DF4 have radii of 1, 2 and 3 kpc.",
        "DF2 and DF4 were observed. It has a radius of 3 kpc.",
        "DF44 does not have a radius of 3 kpc.",
        "DF44 has a radius of 3.2.",
    ],
)
def test_what_is_not_a_value_of_an_object_gives_no_row(rows, sentence):
    assert rows(RADIUS, sentence) == []


def test_errors_limits_and_ranges_keep_their_bounds(extract):
    text = (
        "DF2 has a radius of 2.2 ± 0.1 kpc. DF4 has a radius of less than 2 kpc. The radius of DF5 is "
        "2–4 kpc."
    )
    found = [(row["radius"], row["radius_lo"], row["radius_hi"]) for row in extract(RADIUS, text)]
    assert found == [pytest.approx((2.2, 2.1, 2.3)), (None, None, 2), (None, 2, 4)]


def test_another_dimension_is_rejected_with_both_units(extract):
    extraction = extract(RADIUS, "DF44 has a radius of 12 arcsec.")
    (rejection,) = extraction.rejections
    assert not extraction
    assert "arcsec" in rejection.reason and "kpc" in rejection.reason


def test_a_value_of_nothing_named_is_rejected_with_its_sentence(extract):
    (rejection,) = extract(POWER, "The cell reached a power density of 445 mW/cm2.").rejections
    assert (rejection.rule, rejection.value) == ("no-object", "445 mW/cm2")
    assert "The cell reached" in rejection.reason


def test_with_no_text_field_a_value_needs_no_object(rows):
    assert rows("power density[W/cm2]", "The cell reached a power density of 445 mW/cm2.") == [(0.445,)]


def test_a_qualifier_stays_in_the_context(rows):
    assert rows(RADIUS, "DF44 has a core radius of 1 kpc.") == [("DF44", 1, "core radius")]


def test_a_qualified_mention_goes_to_the_field_of_that_name(rows):
    text = "DF44 has a core radius of 1 kpc and a radius of 3 kpc."
    assert rows("name, radius[kpc], core_radius[kpc]", text) == [("DF44", 3, 1)]


def test_two_fields_of_one_dimension_are_paired_in_order(rows):
    text = "The yield strength and tensile strength of Ti64 were 340 and 640 MPa, respectively."
    assert rows("name, yield strength[MPa], tensile strength[MPa]", text) == [("Ti64", 340, 640)]


@pytest.mark.parametrize(
    "sentence",
    [
        "The LSM cell gave power densities of 0.2 and 0.5 W/cm2 at 600 and 700 °C, respectively.",
        "LSM gave a power density of 0.2 W/cm2 at 600 °C and 0.5 W/cm2 at 700 °C.",
    ],
)
def test_conditions_tell_values_apart(rows, sentence):
    assert rows(POWER, sentence) == [("LSM", 0.2, "at 600 °C"), ("LSM", 0.5, "at 700 °C")]


def test_a_condition_is_not_a_value(rows):
    text = "LSM was tested at a temperature of 600 °C."
    assert rows("name, temperature[K]", text) == []


def test_a_position_is_a_value(rows):
    assert rows("name, distance[Mpc]", "DF2 lies at a distance of 20 Mpc.") == [("DF2", 20)]


def test_an_abbreviation_that_the_paper_defines_is_followed(rows):
    text = "We measured the yield strength (YS). The YS of Ti64 was 340 MPa."
    assert rows("name, yield strength[MPa]", text) == [("Ti64", 340)]


@pytest.mark.parametrize(
    "sentence",
    [
        "The main components were thymol (47.6%) and p-cymene (8.4%).",
        "The oil was rich in thymol (47.6%), followed by p-cymene (8.4%).",
        "The major constituents were thymol and p-cymene (47.6 and 8.4%, respectively).",
        "The contents of thymol and p-cymene were 47.6% and 8.4%.",
        "Among the compounds, thymol accounted for 47.6%, and p-cymene made up 8.4%.",
        "The components were mostly monoterpenes (90%), such as thymol (47.6%) and p-cymene (8.4%).",
    ],
)
def test_shares_in_lists(rows, sentence):
    assert rows(SHARE, sentence) == [("thymol", 47.6), ("p-cymene", 8.4)]


def test_other_percentages_in_brackets_are_no_shares(rows):
    assert rows(SHARE, "Of the compounds, the highest inhibition was that by thymol (80%).") == []


def test_sentences_about_one_object_share_a_row(rows):
    assert rows(BOTH, "DF44 has a radius of 3.2 kpc.", "The mass of DF 44 is 3 × 10^8 Msun.") == [
        ("DF44", 3.2, 3e8)
    ]


def test_a_repeated_value_is_kept_once_in_its_fullest_form(extract):
    (row,) = extract(RADIUS, "DF44 has a radius of 3.2 kpc.", "The radius of DF44 is 3.21 ± 0.05 kpc.")
    assert row["radius_text"] == "3.21 ± 0.05 kpc"


def test_differing_values_never_overwrite_each_other(rows):
    text = "DF44 has a radius of 3.2 kpc. The radius of DF44 is 4.7 kpc."
    assert rows(RADIUS, text) == [("DF44", 3.2), ("DF44", 4.7)]


def test_a_quoted_value_is_marked_and_comes_after_the_papers_own(extract):
    own, quoted = extract(RADIUS, "DF44 has a radius of 4.7 kpc [12]. We find a radius of 3.2 kpc for DF44.")
    assert (own["radius"], own["context"], own.claims[-1].cited) == (3.2, "", False)
    assert (quoted["radius"], quoted["context"], quoted.claims[-1].cited) == (4.7, "cited", True)


def test_the_title_names_the_object_of_an_abstract_but_leaves_it_unlinked(extract):
    abstract = sw.Paragraph("We measure a radius of 3.2 kpc.", kind="abstract")
    (row,) = extract(RADIUS, abstract, title="DF44: a faint galaxy in Abell 1656")
    assert (row["name"], row["radius"], row.claims[-1].linked) == ("DF44", 3.2, False)


def test_references_are_not_read(rows):
    assert rows(RADIUS, sw.Paragraph("DF44 has a radius of 3.2 kpc.", kind="reference")) == []


@pytest.mark.parametrize(
    "sentence",
    [
        "It is unlikely that ZK-1 has a band gap of 2 eV.",
        "Neither ZK-1 nor ZK-2 has a band gap of 2 eV.",
        "ZK-1 was thought to have a band gap of 2 eV.",
        "ZK-1 may have a band gap of 2 eV or 3 eV.",
        "For ZK-1, we assumed a = 4 Å, and E_g = 2 eV.",
        "The optimal band gap for photovoltaics is 1.34 eV.",
        "The Tauc plot gives a band gap of 2 eV.",
        "Doping TiO2 with N gives a band gap of 2 eV.",
        "Powder of ZK-1 had a band gap of 2 eV.",
    ],
)
def test_doubted_values_and_things_that_are_no_objects(rows, sentence):
    assert rows("material, band gap[eV]", sentence) == []


def test_a_sex_or_a_time_tells_values_apart(rows):
    sentence = "The mass of P. major was 18.9 g in males and 17.6 g in females."
    assert rows("species, mass[g]", sentence) == [
        ("P. major", 18.9, "in males"),
        ("P. major", 17.6, "in females"),
    ]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The distance of DF2 from NGC 1052 is 80 kpc.", []),
        ("DF4 has a distance of 800 kpc, 20% more than DF2.", [("DF4", 800)]),
        ("The distance of And XIX is 800 kpc.", [("And XIX", 800)]),
        ("The distance of DF2 in the presence of dust is 9 kpc.", [("DF2", 9, "in the presence of dust")]),
    ],
)
def test_what_stands_around_a_distance(rows, sentence, expected):
    assert rows("name, distance[kpc]", sentence) == expected
