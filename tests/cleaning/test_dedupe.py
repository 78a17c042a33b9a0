from itertools import combinations

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sciwidgets as sw
from sciwidgets.processors import DeduplicationStep, KeyNormalizer
from tests.cleaning.tables import above, below, between, galaxies, table, value, without_attrs


def merged(*radii):
    frame = table([(f"p{i}", "DF44", {"radius": radius}) for i, radius in enumerate(radii)])
    (row,) = frame.sci.dedupe().flag().to_dict("records")
    return row


def test_one_row_an_object_with_conflicts_and_sources():
    result = galaxies().sci.dedupe()
    assert result[["name", "conflicts", "sources"]].to_numpy().tolist() == [
        ["DF44", "", "a; b"],
        ["DF2", "distance", "a; c"],
        ["VCC 1287", "", "c"],
        ["DGSAT I", "", "c"],
    ]
    assert list(result.columns) == [*galaxies().columns, "conflicts", "sources"]


def test_a_value_never_borrows_another_papers_error():
    row = merged(value(3.2), value(5.0, 0.1))
    assert (row["radius"], row["radius_text"], row["conflicts"]) == (3.2, "3.2", "radius")
    assert pd.isna(row["radius_lo"]) and pd.isna(row["radius_hi"])
    assert row["quality_flag"] == "Needs Review"


def test_a_limit_never_borrows_a_value():
    row = merged(below(5), value(3.2, 0.4))
    assert pd.isna(row["radius"]) and pd.isna(row["radius_lo"]) and row["radius_hi"] == 5


def test_a_gap_is_filled_with_all_the_columns_of_one_row():
    row = merged((float("inf"), None, None, "n/a"), value(3.5, 0.5), value(3.25))
    assert [row[f"radius{part}"] for part in ("", "_lo", "_hi", "_text")] == [3.5, 3, 4, "3.5 ± 0.5"]


def test_an_err_column_travels_and_counts():
    frame = pd.DataFrame(
        {"name": ["X10", "X10", "Y10", "Y10"], "r": [3.2, 5, 3.2, 3.4], "r_err": [None, 0.1] * 2}
    )
    frame.loc[2, "r_err"] = 0.4
    result = frame.sci.dedupe()
    assert list(result["conflicts"]) == ["r", ""]
    assert pd.isna(result["r_err"][0])


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("m", "M_ERR"),
        ("Mass", "Mass Error"),
        ("mass", "massErr"),
        ("mass", "e_mass"),
        ("mass", "err_mass"),
        ("mass", "±"),
        ("sigma", "sigma_err"),
        ("pl_rade", "pl_radeerr1"),
        ("radius_kpc", "radius_err_kpc"),
        ("radius_kpc", "radius_err"),
        ("yield_mean", "yield_sd"),
        ("Mass (g)", "Mass error (g)"),
        ("Mass (g)", "Mass error"),
        ("Mass (g)", "SD (g)"),
        ("estimate", "Std. Error"),
        ("estimate", "ci_lower"),
        ("mass", "mass_stat_err"),
        ("value", "unit"),
    ],
)
def test_a_value_never_borrows_an_error_however_its_column_is_named(name, error):
    merged = pd.DataFrame({"name": "X10", name: [3.2, 5], error: [None, 0.1]}).sci.dedupe()
    assert merged[name][0] == 3.2 and pd.isna(merged[error][0]) and merged["conflicts"][0] == name


@pytest.mark.parametrize(
    "names",
    [
        ("G", "E_g"),
        ("R", "R_e"),
        ("v", "sigma_v"),
        ("Cu", "Se"),
        ("lambda_ex", "lambda_em"),
        ("fit_loss", "fit_error"),
    ],
)
def test_a_column_that_only_looks_like_an_error_is_a_field(names):
    merged = pd.DataFrame({"name": "X10", names[0]: [3.2, 3.2], names[1]: [None, 0.1]}).sci.dedupe()
    assert merged[names[1]][0] == 0.1


@pytest.mark.parametrize(
    ("cells", "conflict"),
    [(["5 mM", "5 mm"], "dose"), (["1e5", "1e-5"], "dose"), (["5 mM", "5mM"], ""), (["Low", "low"], "")],
)
def test_an_amount_in_a_text_column_is_compared_as_written(cells, conflict):
    assert pd.DataFrame({"name": "X10", "dose": cells}).sci.dedupe()["conflicts"][0] == conflict


@pytest.mark.parametrize(
    ("first", "second", "agree"),
    [
        (value(3.2, 0.4), value(3.4, 0.3), True),
        (value(3.2, 0.1), value(3.4, 0.1), True),
        (value(3.2, 0.1), value(3.5, 0.1), False),
        (value(3.2), value(3.24), True),
        (value(3.2), value(3.25), True),
        (value(3.2), value(3.3), False),
        (value(3.2, text="3.20"), value(3.24), False),
        (value(3), value(3.4), True),
        (value(8.15, text="8,15"), value(8.153), True),
        (value(1200, text="1,200"), value(1230), False),
        (value(0.85, text="850 pc"), value(0.8503), True),
        (value(0.85, text="850 pc"), value(0.853), False),
        (value(2e8, text="2 × 10^8"), value(2.4e8, text="2.4e8"), True),
        (value(2e-8, text="2.0"), value(2.4e-8, text="2.4"), False),
        (value(3.26156, text="1.0 pc"), value(3.4, text="3.40 ly"), True),
        (value(298.15, text="25 °C"), value(298, text="298 K"), True),
        (value(298.15, text="25 °C"), value(300, text="300 K"), False),
        (value(298.15, text="25"), value(301.15, text="28"), False),
        (value(298.15, text="77 °F"), value(299, text="299.0 K"), False),
        (value(26.85, text="300 K"), value(27.1, text="27.1 °C"), True),
        (value(10**8.3, text="8.3"), value(2.1e8, text="2.10e8"), True),
        (value(1e8, text="8"), value(1e6, text="1e6"), False),
        (value(0, text="0"), value(0.0), True),
        (value(-3.2), value(3.2), False),
        (value(5, text="five"), value(6, text="six"), False),
        (below(5), value(3.2), True),
        (below(5), value(5.2, 0.4), True),
        (below(5), value(7), False),
        (below(5), below(2), True),
        (below(2), above(5), False),
        (between(2, 4), value(3), True),
        (between(2, 4), between(5, 6), False),
        (between(2, 4), above(3), True),
    ],
    ids=lambda cells: str(cells[-1] if isinstance(cells, tuple) else cells),
)
def test_agreement_is_within_errors_or_printed_precision(first, second, agree):
    expected = "" if agree else "radius"
    assert (merged(first, second)["conflicts"], merged(second, first)["conflicts"]) == (expected, expected)


def test_any_two_rows_can_conflict():
    assert merged(value(3, 1), value(2.2, 0.1), value(3.8, 0.1))["conflicts"] == "radius"


def test_plain_columns_are_compared_too():
    frame = pd.DataFrame(
        {
            "name": ["DF44", "DF 44"],
            "near": [3.2, 3.24],
            "far": [5.0, 5.4],
            "year": [2019, 2020],
            "gaia": [2**62, 2**62 + 1],
            "kind": ["Dwarf galaxy", "dwarf-galaxy"],
            "metal": ["Co", "CO"],
            "host": ["n/a", "Coma"],
            "mixed": pd.Series(["n/a", 1.5], dtype=object),
        }
    )
    (row,) = frame.sci.dedupe().to_dict("records")
    assert (row["conflicts"], row["host"], row["mixed"]) == ("far; year; gaia; metal", "Coma", 1.5)
    assert "sources" not in row


@pytest.mark.parametrize("name", [None, "", "unknown", "n/a", "Not reported"])
def test_blank_names_never_merge(name):
    assert len(table([("a", name, {}), ("a", name, {})]).sci.dedupe()) == 2


@pytest.mark.parametrize(
    "name",
    [
        "Sample 1",
        "UDG4",
        "UDG-12",
        "Compound 3a",
        "7b",
        "S2",
        "R21",
        "Sample B",
        "Group II",
        "Control",
        "No. 4",
    ],
)
def test_a_papers_own_label_merges_only_within_it(name, caplog):
    frame = table([("a", name, {}), ("b", name, {}), ("a", name, {"radius": value(2)})])
    result = frame.sci.dedupe()
    assert list(result["sources"]) == ["a", "b"]
    assert result["radius"][0] == 2
    assert "Not merged across papers" in caplog.text
    assert list(frame.sci.dedupe(merge_labels=True)["sources"]) == ["a; b"]
    assert len(DeduplicationStep("_norm_key").process(frame.sci.normalize())) == 2


@pytest.mark.parametrize(
    "name", ["M31", "C60", "H2", "O3", "K", "Na", "NGC5846-UDG1", "A549", "Compound 48/80"]
)
def test_short_names_that_all_papers_share_do_merge(name):
    assert list(table([("a", name, {}), ("b", name, {})]).sci.dedupe()["sources"]) == ["a; b"]


def test_letters_are_labels_in_a_paper_that_counts_with_them():
    rows = [("lettered", name, {}) for name in "ABC"] + [(paper, "C", {}) for paper in ("soil", "leaf")]
    assert list(table(rows).sci.dedupe()["sources"]) == ["lettered"] * 3 + ["soil; leaf"]


def test_a_column_of_integer_ids_merges_across_papers():
    frame = pd.DataFrame({"record_id": ["a", "b"], "id": [1, 1], "r": [2.0, 2.0]})
    assert list(frame.sci.dedupe("id")["sources"]) == ["a; b"]


def conditions(*rows):
    frame = table([("a", "LiFePO4", row) for row in rows], capacity="mAh/g", voltage="V")
    (row,) = frame.sci.dedupe().flag().to_dict("records")
    return row["context"], row["conflicts"], row["quality_flag"]


def test_values_from_two_conditions_are_labelled_and_never_confirmed():
    cold, hot = {"capacity": value(150), "context": "25 °C"}, {"voltage": value(3.4), "context": "60 °C; dry"}
    assert conditions(cold, hot) == ("capacity: 25 °C; voltage: 60 °C, dry", "context", "Needs Review")


def test_a_context_stays_with_its_own_values():
    capacity, both = {"capacity": value(150)}, {"capacity": value(120), "voltage": value(3.4)}
    assert conditions(capacity, {"voltage": value(3.4), "context": "hot"}) == (
        "voltage: hot",
        "",
        "Confirmed",
    )
    assert conditions({"context": "cold"}, both | {"context": "hot"}) == ("hot", "", "Confirmed")
    assert conditions(both, capacity | {"context": "hot"}) == ("", "capacity", "Needs Review")


def test_merging_again_changes_nothing():
    once = galaxies().sci.dedupe()
    pd.testing.assert_frame_equal(once.dedupe(), once)
    pd.testing.assert_frame_equal(without_attrs(once).dedupe(), once)


def test_new_rows_add_to_earlier_conflicts_and_sources_and_clear_the_flags():
    new = table([("d", "DF2", {"radius": value(9.0)}), ("a", "DF44", {"radius": value(8.0)})])
    result = pd.concat([galaxies().sci.normalize().dedupe().flag(), new]).sci.dedupe().flag()
    assert result[["conflicts", "sources", "quality_flag"]][:2].to_numpy().tolist() == [
        ["radius", "a; b", "Needs Review"],
        ["distance; radius", "a; c; d", "Needs Review"],
    ]


def test_a_corrected_name_merges_on_the_next_pass():
    result = table([("a", "DF44", {}), ("b", "Dragonfly 44", {})]).sci.dedupe()
    assert list(result.replace({"name": {"Dragonfly 44": "DF44"}}).dedupe()["sources"]) == ["a; b"]


def test_a_users_normalizer_decides_the_keys_but_cannot_merge_blanks():
    class Aliases(KeyNormalizer):
        def normalize(self, name):
            return "df44"

    frame = table([("a", "DF44", {}), ("b", "Dragonfly 44", {}), ("c", "n/a", {})])
    result = frame.sci.normalize("name", Aliases()).dedupe()
    assert result[["conflicts", "sources"]].to_numpy().tolist() == [["", "a; b"], ["", "c"]]


def test_a_run_with_no_name_field_keeps_its_rows_and_says_so(caplog):
    result = galaxies().drop(columns="name").sci.dedupe().flag()
    assert list(result["sources"]) == list(galaxies()["record_id"])
    assert "no field names the objects" in caplog.text


def test_an_unclear_key_is_asked_for():
    with pytest.raises(sw.ColumnError, match=r"dedupe\('host'\)"):
        pd.DataFrame({"host": ["Coma"], "galaxy": ["DF44"]}).sci.dedupe()
    with pytest.raises(sw.ColumnError, match="Did you mean 'name'"):
        galaxies().sci.dedupe("Nmae")


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(10, 13), st.none() | st.integers(0, 9)), max_size=14)
)
def test_merging_matches_a_comparison_of_every_pair(rows):
    frame = table([(f"p{p}", f"DF{n}", {} if r is None else {"radius": value(r, 1)}) for p, n, r in rows])
    result = frame.sci.dedupe()
    assert list(result["name"]) == list(dict.fromkeys(frame["name"]))
    for row in result.itertuples():
        own = frame[frame["name"] == row.name]
        radii = list(own["radius"].dropna())
        assert row.radius == radii[0] if radii else pd.isna(row.radius)
        assert bool(row.conflicts) == any(abs(a - b) > 2 for a, b in combinations(radii, 2))
        assert row.sources.split("; ") == list(dict.fromkeys(own["record_id"]))


def test_no_two_objects_of_a_real_catalogue_merge(shared):
    catalogue = pd.read_csv(shared / "corpus/tables/openngc.csv")
    assert len(catalogue.sci.dedupe("name")) == len(catalogue)
