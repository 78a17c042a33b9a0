import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.meta_analysis import combine_effects

import sciwidgets as sw
from tests.cleaning.tables import above, below, between, galaxies, table, value


def combined(*radii, contexts=(), **options):
    frame = table([(f"p{i}", "DF44", {"radius": radius}) for i, radius in enumerate(radii)])
    frame.loc[: len(contexts) - 1, "context"] = list(contexts) or ""
    (row,) = frame.sci.consolidate(**options).flag().itertuples()
    return row


def reference(values, errors):
    """The fixed-effect mean, and its error, widened by the Birge ratio where that is above 1."""
    with np.errstate(all="ignore"):
        found = combine_effects(np.asarray(values, float), np.asarray(errors, float) ** 2)
    return found.mean_effect_fe, max(found.sd_eff_w_fe, found.sd_eff_w_fe_hksj)


@given(st.lists(st.tuples(st.integers(-50, 50), st.integers(1, 20)), min_size=2, max_size=8, unique=True))
def test_means_are_those_of_statsmodels(measurements):
    frame = pd.DataFrame(measurements, columns=["r", "r_err"]).assign(name="DF44")
    (row,) = frame.sci.consolidate().itertuples()
    assert (row.r, row.r_err) == pytest.approx(reference(frame["r"], frame["r_err"]), abs=1e-9)
    assert row.r_n == len(frame)


def test_agreeing_values_tighten_the_error():
    row = combined(value(3.2, 0.4), value(3.4, 0.3))
    assert (row.radius, row.radius_lo, row.radius_hi) == (3.328, 3.088, 3.568)
    assert (row.radius_text, row.radius_scale, row.quality_flag) == ("mean of 2", 1, "Confirmed")


def test_of_two_that_disagree_neither_is_the_outlier():
    row = combined(value(3, 0.1), value(5, 0.1))
    assert (row.radius, row.radius_lo, row.radius_outliers, row.conflicts) == (4, 3, "", "radius")


@pytest.mark.parametrize("error", [0.1, None])
def test_an_outlier_is_named_and_dropped_only_on_request(error):
    radii = [value(number, error) for number in (3.1, 9.0, 3.2, 3.3)]
    kept, dropped = combined(*radii), combined(*radii, drop_outliers=True)
    assert (kept.radius, kept.radius_n, kept.radius_outliers) == (4.65, 4, "p1")
    assert (dropped.radius, dropped.radius_n, dropped.radius_outliers) == (3.2, 3, "p1")
    assert kept.conflicts == dropped.conflicts == "radius"


def test_without_sources_an_outlier_is_named_by_its_row():
    frame = pd.DataFrame(
        {"name": "X1", "r": [3.1, 3.2, 9], "r_sd": 0.1, "year": [2019, 2020, 2020]}, index=[7, 8, 9]
    )
    (row,) = frame.sci.consolidate().itertuples()
    assert (row.r_outliers, row.year) == ("row 9", 2019)


@pytest.mark.parametrize("column", ["r_err", "r_se", "e_r", "r error", "error", "SE"])
def test_errors_are_found_under_their_usual_names(column):
    frame = pd.DataFrame({"name": "X10", "r": [3, 4], column: [0.3, 0.4]})
    assert list(frame.sci.consolidate().iloc[0][["r", column]]) == pytest.approx([3.36, 0.48])
    gap = frame.assign(r=[3, None], **{column: [None, 0.4]}).sci.dedupe()
    assert pd.isna(gap[column][0])


def test_each_value_is_weighed_by_the_error_that_faces_the_mean():
    row = combined((1, 0.9, 2, "1 +1 -0.1"), (5, 4.5, 8, "5 +3 -0.5"))
    assert row.radius == pytest.approx(reference([1, 5], [1, 0.5])[0])
    assert row.radius_hi - row.radius > row.radius - row.radius_lo


def test_a_repeated_or_cited_value_counts_once():
    row = combined(value(3.2, 0.4), value(3.2, 0.4), value(3.25, 0.35), contexts=["", "", "cited"])
    assert (row.radius_text, row.radius_lo, row.radius_n) == ("3.2 ± 0.4", 3.2 - 0.4, 1)
    assert (row.sources, row.quality_flag) == ("p0; p1; p2", "Confirmed")


def test_a_retracted_value_is_used_only_if_there_is_no_other():
    assert combined(value(3, 1), value(3.5, 1), contexts=["retracted", ""]).radius == 3.5
    row = combined(value(3, 1), value(3.5, 1), contexts=["retracted"] * 2)
    assert (row.radius, row.context, row.quality_flag) == (3.25, "retracted", "Needs Review")


@pytest.mark.parametrize(
    ("radii", "text", "count", "conflicts"),
    [
        ([below(5), value(3.2, 0.4)], "3.2 ± 0.4", 1, ""),
        ([below(2), value(3.2, 0.4)], "3.2 ± 0.4", 1, "radius"),
        ([value(3.2), value(5.0, 0.1)], "5.0 ± 0.1", 1, "radius"),
        ([value(5), value(5.3, 0.1)], "5.3 ± 0.1", 1, ""),
        ([below(5), below(2)], "< 2", 0, ""),
        ([above(1), above(2)], "> 2", 0, ""),
        ([below(9), between(1, 5), between(2, 4)], "2–4", 0, ""),
        ([below(2), above(5)], "< 2", 0, "radius"),
    ],
)
def test_limits_and_values_with_no_error_are_checked_but_not_averaged(radii, text, count, conflicts):
    row = combined(*radii)
    assert (row.radius_text, row.radius_n, row.conflicts) == (text, count, conflicts)


def test_values_with_no_errors_get_a_standard_error():
    row = combined(value(3.0), value(4.0), value(5.0))
    assert (row.radius, row.radius_hi - row.radius) == pytest.approx((4, 1 / 3**0.5))


def test_conditions_are_flagged_or_kept_apart():
    assert combined(value(3, 1), value(3.5, 1), contexts=["25 °C", "60 °C"]).conflicts == "context"
    rows = [
        ("a", "X10", {"radius": value(r, 1), "context": c}) for r, c in ((3, "g"), (9, "i"), (4, "g; cited"))
    ]
    assert list(table(rows).sci.consolidate(by="context")["radius"]) == [3, 9]


def test_consolidating_again_changes_nothing():
    once = galaxies().sci.consolidate()
    pd.testing.assert_frame_equal(once.consolidate(), once)
    assert list(once.flag()["completeness_pct"]) == [100, 100, 100, 25]
    assert "mass_n" not in galaxies().sci.consolidate(fields="radius")


def test_what_cannot_be_averaged_is_refused():
    frame = pd.DataFrame({"name": "X10", "r": [1.0, 900.0], "r_unit": ["kpc", "pc"]})
    with pytest.raises(sw.ColumnError, match="one unit first"):
        frame.sci.consolidate()
    with pytest.raises(sw.ColumnError, match="not a quantity"):
        frame.sci.consolidate("name", "name")
    with pytest.raises(sw.ColumnError, match="parse"):
        frame.astype(str).sci.consolidate()
    assert frame.sci.convert("r", to="pc").consolidate()["r"][0] == 950


def test_published_proper_motions(shared):
    rows = sw.read_table(shared / "corpus/tables/lvdb_proper_motions.csv")
    result = rows.sci.consolidate("key", ["pmra", "pmdec"], source_column="ref").set_index("key")
    assert len(result) == 205
    checked = 0
    for key, own in rows.dropna(subset=["pmra", "pmra_em"]).groupby("key"):
        own, row = own.drop_duplicates(["pmra", "pmra_em", "pmra_ep"]), result.loc[key]
        assert own["pmra"].min() <= row["pmra"] <= own["pmra"].max()
        if len(own) > 1 and own["pmra_em"].equals(own["pmra_ep"]) and own["pmra_em"].all():
            assert (row["pmra"], row["pmra_em"]) == pytest.approx(reference(own["pmra"], own["pmra_em"]))
            checked += 1
    assert checked > 30


def test_a_users_column_is_not_taken_for_the_count():
    with pytest.raises(sw.ColumnError, match="needs the name 'yield_n'"):
        pd.DataFrame({"name": "X10", "yield": [1.0, 2.0], "yield_n": [30, 40]}).sci.consolidate()


def test_a_mean_does_not_keep_one_rows_interval():
    frame = pd.DataFrame({"name": ["X10", "X10", "Y10"], "v": [1.0, 2.0, 3.0], "v_upper": [1.5, 2.5, 3.5]})
    assert frame.sci.consolidate()["v_upper"].fillna(0).tolist() == [0, 3.5]
