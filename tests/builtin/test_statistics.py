"""Counts, errors, tests and changes stand among the values of a table, and are none of them."""

import pytest

WEIGHT = "group, weight[kg]"
ARMS = [("Diet", 70.1), ("Control", 71.3)]


def bounds(extraction, field):
    return [(entity[f"{field}_lo"], entity[f"{field}_hi"]) for entity in extraction]


@pytest.mark.parametrize(
    "label",
    ["n", "RSD", "R^2", "Pr > F", "P", "p-value (linear)", "% change", "Difference", "LOD", "Pooled SE"],
)
def test_a_statistic_is_no_object(rows, table, label):
    lines = f"Group | Weight (kg)\n---\nDiet | 70.1\nControl | 71.3\n{label} | 0.4"
    assert rows(WEIGHT, table(lines)) == ARMS
    lines = f"Item | Diet | Control | {label}\n---\nWeight (kg) | 70.1 | 71.3 | 0.4\nAge (y) | 50 | 51 | 2"
    assert rows(WEIGHT, table(lines)) == ARMS


@pytest.mark.parametrize("tail", ["ANOVA\nDiet | 0.01\nYear | 0.3", "LSD (0.05) | 2\nDiet × Year | 0.04"])
def test_tests_under_the_values(rows, table, tail):
    assert rows(WEIGHT, table(f"Group | Weight (kg)\n---\nDiet | 70.1\nControl | 71.3\n{tail}")) == ARMS


def test_phosphorus_and_crosses_are_objects(rows, table):
    lines = "Treatment | Yield (t/ha)\n---\nB73 × Mo17 | 9\nN | 4\nP | 5"
    assert rows("treatment, yield[t/ha]", table(lines)) == [("B73 × Mo17", 9), ("N", 4), ("P", 5)]


@pytest.mark.parametrize(
    "body",
    [
        "Weight (kg)\nn | | 40 | 41\nMean | | 70.1 | 71.3\nSD | | 8 | 7\nMedian | | 69 | 70",
        "Weight (kg) | n | 40 | 41\nWeight (kg) | Mean | 70.1 | 71.3\nWeight (kg) | SD | 8 | 7",
        "Weight (kg) | | 70.1 | 71.3\nWeight SD (kg) | | 8 | 7\nSD of weight (kg) | | 8 | 7",
        "Weight (kg) | | 70.1 | 71.3\nWeight (kg) ≥ 90 | | 8 | 7\nWeight group (kg) | | 1 | 2",
    ],
)
def test_only_the_average_of_a_parameter_is_its_value(rows, table, body):
    assert rows(WEIGHT, table(f"Variable | | Diet | Control\n---\n{body}")) == ARMS


def test_times_under_a_parameter(rows, table):
    lines = "| Diet | Control\n---\nWeight (kg)\nBaseline | 90 | 89\nWeek 12 | 86 | 88\nChange | −4 | −1"
    assert rows(WEIGHT, table(lines)) == [
        ("Diet", 90, "Baseline"),
        ("Diet", 86, "Week 12"),
        ("Control", 89, "Baseline"),
        ("Control", 88, "Week 12"),
    ]


@pytest.mark.parametrize(
    ("fields", "caption", "lines"),
    [
        ("group, age[yr]", "", "| Cases | Controls\n---\nAge (years)\n18–39 | 12 | 15\n≥60 | 18 | 17"),
        ("race, age[yr]", "", "Race | Age (years) | Age (years)\n| 25 to 29 | 30 to 34\n---\nLong | 12 | 93"),
        ("oil, temperature[°C]", "", "Oil | Temperature (°C) | Temperature (°C)\n| 25 | 35\n---\nA1 | 5 | 3"),
        (WEIGHT, "Change from baseline", "| Diet | Control\n---\nWeight (kg) | −3.2 | −0.5"),
        ("factor, pH[]", "P values from mixed models", "Factor | pH\n---\nFire | 0.02\nGrazing | 0.4"),
        ("site, pH[]", "Pearson r between variables", "| pH | Clay\n---\nSand | 0.45 | 0.2"),
        ("name, mass[Msun]", "", "Name | log M (M_⊙) | Mass (M_⊙)\n---\nUGC 3 | −99.0 | -999"),
        ("rock, Sr[ppm]", "Major (wt%) and trace elements", "Rock | SiO2 | Sr\n---\nG1 | 48 | 41"),
    ],
)
def test_tables_that_only_look_like_values(rows, table, fields, caption, lines):
    assert rows(fields, table(lines, caption)) == []


@pytest.mark.parametrize("leaf", ["n", "COV", "SI"])
def test_a_statistic_under_the_fields_heading(rows, table, leaf):
    lines = f"Group | Weight (kg) | Weight (kg)\n| {leaf} | Mean\n---\nDiet | 4 | 70.1\nControl | 5 | 71.3"
    assert rows(WEIGHT, table(lines)) == ARMS


@pytest.mark.parametrize(
    ("note", "cell", "expected"),
    [
        ("Data are mean (SD), median (IQR) or n (%).", "61 (10)", (51, 71)),
        ("Data are mean (SD), median (IQR) or n (%).", "61 [55–70]", (55, 70)),
        ("Standard errors are given in parentheses.", "61.5 (0.5)", (61, 62)),
        ("Sample sizes are in parentheses.", "61.5(12)", (None, None)),
    ],
)
def test_a_note_says_what_brackets_hold(extract, table, note, cell, expected):
    found = extract(WEIGHT, table(f"Group | Weight (kg)\n---\nDiet | {cell}", footnotes=[note]))
    assert bounds(found, "weight") == [expected]


def test_a_share_in_brackets_is_no_error(extract, table):
    lines = "| A1 | B1\n---\nFemale | 58 (48.3) | 60 (50.8)\nAge (y) | 61 (10) | 60 (9)"
    found = extract("group, female[]", table(lines, footnotes=["Data are mean (SD) or n (%)."]))
    assert bounds(found, "female") == [(None, None)] * 2


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("Item | Diet | Control | SEM\n---\nWeight, kg | 70 | 80 | 2", [(68, 72), (78, 82)]),
        ("Group | Weight (kg) | 2σ\n---\nDiet | 70 | 2", [(68, 72)]),
        ("Group | Weight (kg) | 95% CI | 95% CI\n| | Lower | Upper\n---\nDiet | 70 | 68 | 73", [(68, 73)]),
    ],
)
def test_errors_in_columns_of_their_own(extract, table, lines, expected):
    assert bounds(extract(WEIGHT, table(lines)), "weight") == expected


def test_a_heading_that_starts_with_a_condition_keeps_its_unit(rows, table):
    lines = "Sample | 25 °C (mS/cm) | 60 °C (S/cm)\n---\nA1 | 5 | 3"
    found = rows("sample, conductivity[S/cm]", table(lines, "Conductivity (S/cm)"))
    assert found == [("A1", 0.005, "25 °C"), ("A1", 3, "60 °C")]


def test_major_and_trace_elements_in_samples_named_like_units(rows, table):
    lines = "Sample | S-1 | HB-2\n---\nSiO2 | 48.2 | 49\nSr | 412 | 39"
    found = rows("sample, SiO2[wt%], Sr[ppm]", table(lines, "Major (wt%) and trace element (ppm) contents"))
    assert found == [("S-1", 48.2, 412), ("HB-2", 49, 39)]


def test_isotopes_and_ages_before_present(rows, table):
    lines = "Sample | δ^13C (‰) | Age (cal ka BP) | Temp. (C)\n---\nC1 | −25.3 | 1.2 | 4"
    assert rows("sample, δ13C[‰], age[yr], temperature[K]", table(lines)) == [("C1", -25.3, 1200, 277.15)]


@pytest.mark.parametrize(
    ("field", "heading", "cell", "expected"),
    [
        ("strength[MPa]", "Strength, ksi (MPa)", "58 (400)", [399.896]),
        ("strength[MPa]", "Strength (MPa) [psi]", "400 [58000]", [400]),
        ("temperature[°C]", "Temperature, °F (°C)", "212 (100)", [100]),
        ("length[mm]", "Length, in. (mm)", "2 (51)", [50.8]),
        ("gallium[ppm]", "Gallium (Ga) (ppm)", "18", [18]),
        ("glucose[mmol/L]", "Glucose, mg/dL (mmol/L)", "90 (5.0)", []),
        ("smokers[%]", "Smokers (%)", "12 (30.0)", []),
        ("weight[g]", "√Weight (g)", "3.3", []),
    ],
)
def test_two_units_or_two_numbers(rows, table, field, heading, cell, expected):
    found = rows(f"sample, {field}", table(f"Sample | {heading}\n---\nA1 | {cell}"))
    assert [row[1] for row in found] == expected


def test_a_caption_that_gives_two_fields_their_units(rows, table):
    caption = "Masses are in units of 10^8 M_⊙ and radii in kpc."
    fields = "galaxy, mass[Msun], radius[kpc]"
    assert rows(fields, table("Name | M_* | R_e\n---\nDF1 | 2.1 | 3", caption)) == [("DF1", 2.1e8, 3)]
    assert rows(fields, table("Name | Inner | Outer\n---\nDF1 | 2.1 | 3", caption)) == []


@pytest.mark.parametrize(
    ("heading", "note"),
    [("Mass", "(2) Logarithm of the mass in M_⊙."), ("Mass (M_⊙)^a", "^a In units of 10^9.")],
)
def test_a_note_that_rescales_a_column(rows, table, heading, note):
    assert rows("galaxy, mass[Msun]", table(f"Name | {heading}\n---\nDF1 | 8.1", footnotes=[note])) == []


def test_coefficients_are_not_in_the_unit_of_their_row(rows, table):
    assert rows(WEIGHT, table("Variable | B | SE | Wald\n---\nWeight (kg) | 0.04 | 0.01 | 12")) == []


def test_sample_sizes_and_conditions_on_a_line_of_their_own(rows, table):
    assert (
        rows(WEIGHT, table("| Diet | Control\n| (n = 9) | (n = 8)\n---\nWeight (kg) | 70.1 | 71.3")) == ARMS
    )
    lines = "Group | Weight (kg) | Weight (kg)\n---\n| 25 °C | 60 °C\nDiet | 5 | 6"
    assert rows(WEIGHT, table(lines)) == [("Diet", 5, "25 °C"), ("Diet", 6, "60 °C")]
