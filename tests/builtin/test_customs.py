"""Plain field lists, on the headings and sentences that each field of science uses."""

import pytest

import sciwidgets as sw

PLANET = "planet, radius[Rearth], period[d]"
STAR = "star, temperature[K], radius[Rsun]"


@pytest.mark.parametrize(
    ("field", "heading", "value"),
    [
        ("radius[Rearth]", "R_p (R_⊕)", 2),
        ("radius[Rsun]", "R_* (R_⊙)", 2),
        ("radius[kpc]", "r_h (pc)", 0.002),
        ("radius|R_e[kpc]", "r_eff (kpc)", 2),
        ("period[d]", "P (days)", 2),
        ("distance[Mpc]", "D (Mpc)", 2),
        ("mass[Msun]", "log M_* (M_⊙)", 100),
        ("redshift[]", "z", 2),
        ("metallicity[]", "[Fe/H]", 2),
        ("metallicity|[M/H][dex]", "[M/H] (dex)", 2),
        ("yield strength[MPa]", "σ_0.2 (MPa)", 2),
        ("tensile_strength[MPa]", "UTS/GPa", 2000),
        ("melting point[K]", "M.p. (°C)", 275.15),
        ("BMI[kg/m2]", "Body mass index (kg/m^2)", 2),
        ("OR[]", "Odds ratio", 2),
        ("ΔT[K]", "ΔT (°C)", 2),
    ],
)
def test_a_field_is_found_under_its_usual_symbol(rows, table, field, heading, value):
    assert rows(f"name, {field}", table(f"Name | {heading}\n---\nX1 | 2")) == [("X1", value)]


@pytest.mark.parametrize(
    ("field", "heading"),
    [
        ("period[d]", "P (GPa)"),
        ("period[d]", "P value"),
        ("distance[Mpc]", "D (nm)"),
        ("distance[Mpc]", "Projected distance (kpc)"),
        ("radius|R_c[kpc]", "R_e (kpc)"),
        ("radius[Rearth]", "R_* (R_⊙)"),
        ("radius[Rearth]", "Radius (R_⊙)"),
        ("radius[Rsun]", "Radius (R_Jup)"),
        ("mass[Msun]", "M_HI (M_⊙)"),
    ],
)
def test_a_symbol_of_another_quantity_or_body_is_not_taken(rows, table, field, heading):
    assert rows(f"name, {field}", table(f"Name | {heading}\n---\nX1 | 2", "Sizes (Mpc) and times (d)")) == []


def test_the_usual_sense_of_a_field_is_no_context(rows, table):
    grid = table("Name | Effective radius (kpc) | Stellar mass (Msun)\n---\nDF2 | 2 | 3")
    assert rows("name, radius[kpc], mass[Msun]", grid) == [("DF2", 2, 3)]


def test_a_system_table_serves_the_star_and_its_planets(rows, table):
    grid = table(
        """Parameter | Units | Values |
           ---
           Stellar Parameters:
           R_* | Radius (R_⊙) | 1.5 |
           T_eff | Effective temperature (K) | 5800 |
           P_rot | Rotation period (days) | 21 |
           Planetary Parameters: | | b | c
           P | Period (days) | 3.1 | 9.1
           R_P | Radius (R_E) | 1.2 | 2.2
           T_eq | Equilibrium temperature (K) | 900 | 600""",
        "Median values for TOI-900",
    )
    assert rows(PLANET, grid) == [("TOI-900 b", 1.2, 3.1), ("TOI-900 c", 2.2, 9.1)]
    assert rows(STAR, grid) == [("TOI-900", 5800, 1.5)]


def test_a_planets_letter_is_joined_to_its_host(rows, table):
    grid = table("Host | Planet | P (d)\n---\nHD 900 | b | 3\n | c | 9\nHD 901 | b | 12")
    assert [row[0] for row in rows(PLANET, grid)] == ["HD 900 b", "HD 900 c", "HD 901 b"]


def test_catalogue_numbers_name_planets(rows, table):
    assert rows(PLANET, table("KOI | P (d)\n---\n9001.01 | 3")) == [("9001.01", None, 3)]


def test_each_star_of_a_pair_keeps_its_own_values(rows, table):
    grid = table(
        "Parameter | Value\n---\nT_{eff,A} (K) | 4300\nT_{eff,B} (K) | 4000\nR_{*,A} (R_⊙) | 0.8",
        "Parameters of KOI-900",
    )
    assert rows(STAR, grid) == [("KOI-900", 4300, 0.8, "A"), ("KOI-900", 4000, None, "B")]


def test_methods_are_not_objects(rows, table):
    grid = table("Method | Age (Myr)\n---\nIsochrone | 30\nLithium | 46", "Ages for the cluster IC 900")
    assert rows("name, age[Myr]", grid) == [("IC 900", 30, "Isochrone"), ("IC 900", 46, "Lithium")]


@pytest.mark.parametrize(
    "text",
    [
        "TOI-900 b (R_p = 2.1 R_⊕, P = 8.3 d) is warm.",
        "TOI-900 b is a 2.1 R_⊕ planet on an 8.3-day orbit.",
        "We present TOI-900 b, a sub-Neptune with a radius of 2.1 R_⊕ and an orbital period of 8.3 days.",
        "We found TOI-900 b. The planet has a radius of 2.1 R_⊕ and a period of 8.3 d.",
    ],
)
def test_planets_in_prose(rows, text):
    assert rows("name, radius[Rearth], period[d]", text) == [("TOI-900 b", 2.1, 8.3)]


@pytest.mark.parametrize(
    "text",
    [
        "TOI-900 has a rotation period of 21 d and a radius of 0.8 R_⊙.",
        "TESS has a period of 13.7 days.",
        "We plot the periods, with the Pleiades (112 Myr) for reference.",
    ],
)
def test_prose_about_other_things_gives_no_planet(rows, text):
    assert rows("name, radius[Rearth], period[d]", text) == []


def test_a_telling_unit_names_its_field(rows):
    text = "The Si/C anode delivers 1200 mAh g^-1 at 0.1 C, much more than graphite (372 mAh g^-1)."
    assert rows("material, capacity[mAh/g]", text) == [("Si/C", 1200, "at 0.1 C")]


def test_a_new_clause_has_its_own_subject(rows):
    text = (
        "The polymer wets the Li metal anode, which lowers the resistance, "
        "and the Li/LFP cell shows a capacity of 130 mAh g^-1."
    )
    assert rows("material, capacity[mAh/g]", text) == [("Li/LFP", 130)]


def test_what_other_authors_made_is_cited(rows):
    text = "Ames et al. [12] prepared SnO2 nanowires, which showed a capacity of 700 mAh g^-1."
    assert rows("material, capacity[mAh/g]", text) == [("SnO2 nanowires", 700, "cited")]


def test_cell_lines_are_conditions_and_not_compounds(rows):
    text = "The IC50 values of quercetin against HeLa and MCF-7 cells were 12 and 30 μM, respectively."
    assert rows("compound, IC50[μM]", text, "The IC50 for A549 cells was 7 μM.") == [
        ("quercetin", 12, "against HeLa"),
        ("quercetin", 30, "against MCF-7"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "This holds for a share of heat loss equal to 10%.",
        "The compounds were dissolved in DMSO (1%) and ethanol (70%).",
    ],
)
def test_other_percentages_are_no_shares(rows, text):
    assert rows("compound, share[%]", text) == []


def test_a_rows_label_says_what_its_brackets_hold(extract, table):
    grid = table(
        """ | Placebo (n = 50)
           ---
           Age, years, mean (SD) | 54 (8)
           Female, n (%) | 20 (40)
           Weight, kg, median [IQR] | 70 [61–82]"""
    )
    (row,) = extract("group, age[yr], weight[kg], n[]", grid)
    found = [row[column] for column in ("age_lo", "age_hi", "weight_lo", "weight_hi", "n", "context")]
    assert found == [46, 62, 61, 82, None, ""]


def test_a_value_and_its_interval_in_one_column(extract, table):
    (row,) = extract("study, OR[]", table("Study | OR (95% CI)\n---\nTrial A | 1.3 (1.1–1.7)"))
    assert (row["OR"], row["OR_lo"], row["OR_hi"]) == (1.3, 1.1, 1.7)


def test_times_of_measurement_are_not_groups(rows, table):
    grid = table(" | Drug | Drug | Control\n | Baseline | 12 weeks |\n---\nSBP, mm Hg | 141 | 132 | 140")
    assert rows("group, SBP[mmHg]", grid) == [
        ("Drug", 141, "Baseline"),
        ("Drug", 132, "12 weeks"),
        ("Control", 140),
    ]


@pytest.mark.parametrize(
    ("text", "caption"),
    [
        ("Variable | Adjusted HR (95% CI)\n---\nAge (years) | 1.02 (1.0–1.04)", ""),
        ("Marker | AUC | Cut-off | Cohen's d\n---\nAge (years) | 0.8 | 65 | 0.4", ""),
        ("Source of variation | df | Age (years)\n---\nDiet | 3 | 220.1", ""),
        ("Age (years) | Men | Women\n---\n25 to 29 | 12 | 3", "Finishers by age group (years)"),
    ],
)
def test_statistics_and_counts_are_not_values(rows, table, text, caption):
    assert rows("group, age[yr]", table(text, caption)) == []


def test_the_statistics_under_a_field_trial_are_no_objects(rows, table):
    grid = table("Variety | Yield (t/ha)\n---\nV1 | 4.5\nSEm± | 0.1\nCD (P = 0.05) | 0.3\nLSD0.05 | 0.2")
    assert rows("variety, yield[t/ha]", grid) == [("V1", 4.5)]


def test_each_column_takes_the_unit_of_its_own_note(rows, table):
    notes = ("^a In mg/mL.", "^b Expressed in μg/mL.")
    grid = table("Strain | Oil | Drug\n | MIC^a | MIC^b\n---\nE. coli | 2 | 4", "Activity", notes)
    assert rows("strain, MIC[μg/mL]", grid) == [("E. coli", 2000, "Oil"), ("E. coli", 4, "Drug")]


def test_the_captions_unit_serves_columns_with_none_of_their_own(rows, table):
    grid = table("Strain | Oil | Drug (μg/mL)\n---\nE. coli | 2 | 4", "MIC values (mg/mL)")
    assert rows("strain, MIC[μg/mL]", grid) == [("E. coli", 2000, "Oil"), ("E. coli", 4, "Drug")]


def test_species_and_elements_are_known_in_headings(rows, table):
    grid = table("Extract | E. coli | S. aureus\n---\nWater | 5 | 2", "MIC of the extracts (mg/mL)")
    assert rows("species, MIC[mg/mL]", grid) == [("E. coli", 5, "Water"), ("S. aureus", 2, "Water")]
    grid = table("Site | Pb | Cd | Zn\n---\nS1 | 22 | BDL | 88", "Metal concentrations (mg/kg)")
    assert rows("element, concentration[mg/kg]", grid) == [("Pb", 22, "S1"), ("Zn", 88, "S1")]


def test_the_product_names_a_compound_and_not_its_substituent(rows, table):
    grid = table("Entry | Ar | Product | Yield (%)\n---\n1 | Ph | 4a | 92")
    assert rows("compound, yield[%]", grid) == [("4a", 92)]


@pytest.mark.parametrize("heading", ["Area Pct", "%age", "g/100 g"])
def test_more_ways_to_head_shares(rows, table, heading):
    grid = table(f"Compound | RI | {heading}\n---\n1. Linalool | 1095 | 80.1", "Composition of the oil")
    assert rows("compound, share|area[%]", grid) == [("Linalool", 80.1)]


def test_unnumbered_rows_at_the_end_sum_up_the_compounds(rows, table):
    grid = table("No. | Compound | %\n---\n1 | Sabinene | 12\n2 | Linalool | 80\n | MH | 12\n | OM | 80")
    assert rows("compound, share[%]", grid) == [("Sabinene", 12), ("Linalool", 80)]


def test_a_share_keeps_its_oil_and_its_detector(rows, table):
    grid = table("Oil | Compound | FID % | MS %\n---\nThyme | Thymol | 45 | 44", "Composition")
    assert rows("compound, share[%]", grid) == [("Thymol", 45, "Thyme; FID"), ("Thymol", 44, "Thyme; MS")]


@pytest.mark.parametrize(
    ("paper", "expected"),
    [
        ("latex/toi837", {"TOI 837": (8.63, 8.325)}),
        ("pdf/toi837.pdf", {"TOI 837": (8.63, 8.325)}),
        (
            "latex/kepler-behemoth",
            {
                "Kepler-1643": (2.32, 5.343),
                "KOI-7368": (2.22, 6.843),
                "KOI-7913": (2.34, 24.279),
                "Kepler-1627 Ab": (3.85, 7.2),
            },
        ),
    ],
)
def test_planets_of_published_papers(shared, paper, expected):
    found = sw.BuiltinExtractor(PLANET).read(sw.read_paper(shared / "corpus" / paper))
    assert [(row["planet"], (round(row["radius"], 2), round(row["period"], 3))) for row in found] == list(
        expected.items()
    )
