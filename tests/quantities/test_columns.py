import math

import pytest

from sciwidgets.quantities import Heading, convert, parse_column, parse_heading


def values(heading, *cells):
    return [m and m.value for m in parse_column(cells, parse_heading(heading))]


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("M_* (10^8 M_⊙)", Heading("M_*", "M_⊙", 1e8)),
        ("M* (10^8 Msun)", Heading("M*", "Msun", 1e8)),
        (r"$M_\star$ ($10^{8}\,M_\odot$)", Heading("M_*", "M_⊙", 1e8)),
        ("log M*", Heading("M*", log=True)),
        ("log M_*/M_⊙", Heading("M_*", "M_⊙", log=True)),
        ("log10(M [Msun])", Heading("M", "Msun", log=True)),
        ("log M (dex)", Heading("M", log=True)),
        ("Stellar mass log(M/M_⊙)", Heading("Stellar mass M", "M_⊙", log=True)),
        ("Count (log CFU/g)", Heading("Count", "log CFU/g")),
        ("[Fe/H] (dex)", Heading("[Fe/H]", "dex")),
        ("T/K", Heading("T", "K")),
        ("d/nm", Heading("d", "nm")),
        ("Area %", Heading("Area", "%")),
        ("Yield, %", Heading("Yield", "%")),
        ("% inhibition", Heading("inhibition", "%")),
        ("Radius in kpc", Heading("Radius", "kpc")),
        ("MIC (μg/mL)^a", Heading("MIC", "μg/mL")),
        ("Age (years, mean ± SD)", Heading("Age", "years")),
        ("Viability (% of control)", Heading("Viability", "%")),
        ("E (V vs. Li/Li+)", Heading("E", "V")),
        ("Zone (mm) at 100 μg/mL", Heading("Zone at 100 μg/mL", "mm")),
        ("Protein, g (kg DM)^-1", Heading("Protein", "g (kg DM)^-1")),
        ("Dose (mg/widget)", Heading("Dose", "mg/widget")),
        ("Time(s)", Heading("Time", "s")),
        ("(kpc)", Heading("", "kpc")),
        ("km s^-1", Heading("", "km s^-1")),
        ("σ (10^3 S)", Heading("σ", "S", 1e3)),
        ("σ (×10^3)", Heading("σ", None, 1e3)),
        ("Distance (d) in kpc", Heading("Distance (d)", "kpc")),
        ("Mass (g), mean", Heading("Mass, mean", "g")),
        ("σ/10^3 S", Heading("σ", "S", 1e3)),
        ("Dispersion σ", Heading("Dispersion σ")),
        ("σ/10^-3 S cm^-1", Heading("σ", "S cm^-1", 1e-3)),
        ("10^3 k/s^-1", Heading("k", "s^-1", 1e-3)),
        ("WBC ×10^9/L", Heading("WBC", "/L", 1e9)),
        ("Population (millions)", Heading("Population", None, 1e6)),
    ],
)
def test_takes_a_heading_apart(text, heading):
    assert parse_heading(text) == heading


@pytest.mark.parametrize(
    "text",
    [
        *("Na/K", "M/L", "R_p/R_*", "Vitamin C", "Mg", "K", "year", "Value(s)", "(1)", "[Fe/H]", "n (%)"),
        *("10 min", "100 mg/mL", "3%", "Inhibition (100 μg/mL)", "Log-rank p", "log2 FC", "-log P"),
    ],
)
def test_sees_no_unit_in_names_and_conditions(text):
    assert parse_heading(text) == Heading(text)


@pytest.mark.parametrize("text", ["σ × 10^3", "σ × 10^3 (S/cm)", "Ratio (×100)"])
def test_a_scale_that_may_multiply_or_divide_gives_no_numbers(text):
    assert math.isnan(parse_heading(text).scale)
    assert values(text, "1.5", "< 2") == [None, None]


def test_a_natural_logarithm_is_not_in_the_unit_beside_it():
    (measurement,) = parse_column(["2.3"], parse_heading("ln P (days)"))
    with pytest.raises(ValueError, match="ln days"):
        convert(measurement, "days")


def test_scale_reaches_values_bounds_and_limits():
    column = parse_column(["2.1 ± 0.3", "<0.1", "3 × 10^7", "5e7 Msun"], parse_heading("M (10^8 Msun)"))
    assert [m and (m.value, m.lo, m.hi, m.unit) for m in column] == [
        (2.1e8, 1.8e8, 2.4e8, "Msun"),
        (None, None, 1e7, "Msun"),
        None,
        (5e7, None, None, "Msun"),
    ]


def test_a_log_column_transforms_its_bounds():
    column = parse_column(["8 ± 1", "< -1", "2 ± 1 dex", "400"], parse_heading("log M"))
    assert [m and (m.value, m.lo, m.hi) for m in column] == [
        (1e8, 1e7, 1e9),
        (None, None, 0.1),
        (100, 10, 1000),
        None,
    ]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "12,500"], [1234, 12500]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1,234", "0,5", "0.7"], [None, 0.5, 0.7]),
        (["1.234", "0,5"], [None, 0.5]),
        (["1,234", "3.5 [1,2]"], [1234, 3.5]),
        (["1,234", "1,8-cineole"], [1234, None]),
    ],
)
def test_the_column_decides_what_a_comma_is(cells, expected):
    assert values("x", *cells) == expected


def test_the_column_tells_significance_letters_from_units():
    lettered = parse_column(["3.1 a", "1.9 d", "1.2 ± 0.1 g", "2 cm"], Heading("Zone", "mm"))
    assert [(m.unit, m.text) for m in lettered] == [
        ("mm", "3.1 a"),
        ("mm", "1.9 d"),
        ("mm", "1.2 ± 0.1 g"),
        ("cm", "2 cm"),
    ]
    assert [m.unit for m in parse_column(["3 d", "5"], Heading("Time", "h"))] == ["d", "h"]


def test_brackets_hold_an_error_only_where_the_heading_says_so():
    (age,) = parse_column(["45.2 (3.1)"], parse_heading("Age, mean (SD), y"))
    assert (age.value, age.lo, age.hi, age.unit, age.text) == (45.2, 42.1, 48.3, "y", "45.2 (3.1)")
    assert values("Age", "45.2 (3.1)", "12 (34%)", "n.d.", "", "text") == [None] * 5
