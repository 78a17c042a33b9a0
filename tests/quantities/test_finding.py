import json

import pytest

from sciwidgets import find_quantities


def found(text):
    return [(m.value, m.lo, m.hi, m.unit) for m in find_quantities(text)]


@pytest.mark.parametrize(
    "text",
    [
        "See Figure 3, Figs. 4a and 5B, Table 2 and Eq. (7).",
        "as shown before [12], [3, 4] and elsewhere (11).^14",
        "NGC 1052, DF44, WASP-4b, TOI 837 d and HD 188753 A",
        "(Smith et al. 2019; Jones, 2020) and Lee (2018)",
        "LiFePO4, 2-propanol, 1,8-cineole, 13C NMR and 16S rRNA in 3D",
        "on 26 October, at 12:30:45, towards 12h30m45s −45°30′12″, in the 1960s",
        "mixed 1:2, in 12/30, doi 10.1016/j.x.2020.01",
        "One of these, if one ignores phases 3, 5 and 7",
        "the 95% confidence level",
        "a plate of 5 × 5 cm2",
        "at \ufffd5.2 eV, 3 \ufffdm and 4 \ufffd 1 K",
    ],
)
def test_finds_nothing_in_labels_names_and_references(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("There are 5 in the sample.", [(5, None)]),
        ("5 mM NaCl in a 5 mm tube", [(5, "mM"), (5, "mm")]),
        ("0.1 M HCl, 2 mM K+ and 5 g L-arginine", [(0.1, "M"), (2, "mM"), (5, "g")]),
        ("radii of 1 and 2 kpc", [(1, "kpc"), (2, "kpc")]),
        ("at 5, 15, and 90 GHz", [(5, "GHz"), (15, "GHz"), (90, "GHz")]),
        ("were 1.2 and 3.4 × 10^-4 S/cm", [(1.2e-4, "S/cm"), (3.4e-4, "S/cm")]),
        ("at pH 7 and 25 °C", [(7, None), (25, "°C")]),
        ("with x = 5, 10 mg was given", [(5, None), (10, "mg")]),
        ("A and B are 1 and 2, respectively", [(1, None), (2, None)]),
        ("melts at 300 K¹² or 310¹³ K or 320 [4] K", [(300, "K"), (310, "K"), (320, "K")]),
        ("at 570 °C14 it gave 2 W cm−2", [(570, "°C"), (2, "W cm−2")]),
        ("held 5 mg GAE/g and 3 mg/widget", [(5, "mg GAE/g"), (3, "mg/widget")]),
        ("out to 3 R_p", [(3, "R_p")]),
        ("in 12 (34%) of them, aged 45.2 (3.1)", [(12, None), (34, "%"), (45.2, None), (3.1, None)]),
        ("twenty-four hours and a 5-year survey", [(24, "hours"), (5, "year")]),
        ("stirred for an hour, twice a day", [(1, "hour"), (2, None)]),
        ("two Gram-positive strains, 4 degrees of freedom", [(2, None), (4, None)]),
        ("cooled to −20 °C over 5 days", [(-20, "°C"), (5, "days")]),
        ("Figure 3 and 5 mg of it", [(5, "mg")]),
        ("discovered in 2009", [(2009, None)]),
        ("log M = 8.5 M_⊙ and R = 2 kpc", [(8.5, "log M_⊙"), (2, "kpc")]),
        ("at 10,20 and 30 mg", [(30, "mg")]),
        ("sample 3 and 5 mm rods, cut to 2 mm 3 times", [(5, "mm"), (2, "mm"), (3, "times")]),
        ("weighed 1,234 ± 0,05 g", [(1.234, "g")]),
    ],
)
def test_finds_values_with_their_units_as_written(text, expected):
    assert [(m.value, m.unit) for m in find_quantities(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It lies between 2 and 4 kpc.", (None, 2, 4, "kpc")),
        ("from ∼20 to 40 ppm", (None, 20, 40, "ppm")),
        ("for 0.4 ≤ x ≤ 0.6 only", (None, 0.4, 0.6, None)),
        ("was no more than 5 mg.", (None, None, 5, "mg")),
        ("with p<0.05", (None, None, 0.05, None)),
        ("in over 90% of them", (None, 90, None, "%")),
        ("a ratio of 2.8 (95% CI 1.7–4.9)", (2.8, 1.7, 4.9, None)),
        ("is (2.1 ± 0.3) × 10^8 M_⊙ here", (2.1e8, 1.8e8, 2.4e8, "M_⊙")),
        (r"is $1.5^{+0.3}_{-0.2}\,R_\oplus$", (1.5, 1.3, 1.8, "R_⊕")),
    ],
)
def test_finds_bounds_whole(text, expected):
    assert found(text) == [expected]


def test_offsets_point_into_the_original_text():
    text = r"At 25 ℃, σ = 1.2 × 10⁻⁴ S·cm⁻¹ and $d = 3.2\pm0.4$ nm, up to 5 µm."
    assert [text[m.start : m.end] for m in find_quantities(text)] == [
        "25 ℃",
        "1.2 × 10⁻⁴ S·cm⁻¹",
        r"3.2\pm0.4$ nm",
        "up to 5 µm",
    ]


def test_finds_the_labelled_values_of_fuel_cell_papers(shared):
    """A third labelled set, which the benchmark does not score."""
    lines = (shared / "corpus/gold/sofc_exp_dev.jsonl").read_text(encoding="utf-8").splitlines()
    hits = []
    for passage in map(json.loads, lines):
        spans = [(m.start, m.end) for m in find_quantities(passage["text"]) if m.unit]
        labels = (m["quantity"] for m in passage["measurements"])
        numeric = (label for label in labels if any(map(str.isdigit, label["text"])))
        hits += (any(a < label["end"] and label["start"] < b for a, b in spans) for label in numeric)
    assert sum(hits) / len(hits) > 0.95
