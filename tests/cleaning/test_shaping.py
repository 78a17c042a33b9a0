import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN

import sciwidgets as sw
from sciwidgets.processors import ClusteringStep, FeatureExtractor, TableLayoutStep, ValueClipStep
from tests.cleaning.tables import galaxies


def test_clamp_counts_what_it_changed(caplog):
    step = ValueClipStep({"f": (0, 1)})
    result = step.process(pd.DataFrame({"f": [-1, "0.5", 2, "high", None]}))
    np.testing.assert_array_equal(result["f"], [0, 0.5, 1, np.nan, np.nan])
    assert step.changed == {"f": 3}
    assert "Changed 3 cells of 'f': 2 clamped to 0 to 1, and 1 that" in caplog.text


def test_a_clamped_quantity_keeps_its_bounds_in_order_and_is_not_confirmed():
    row = galaxies().sci.dedupe().flag().clamp(radius=(None, 4.5)).flag().iloc[0]
    assert list(row[["radius", "radius_lo", "radius_hi"]]) == pytest.approx([4.5, 4.4, 4.5])
    assert (row["violations"], row["quality_flag"]) == ("radius was clamped", "Needs Review")


def test_layout_sorts_missing_last_hides_and_reorders():
    frame = pd.DataFrame({"_key": 0, "r": [1, None, 3, 3], "name": ["a", "b", "n/a", "d"]}, index=[5] * 4)
    result = TableLayoutStep([("r", False), ("name", False)], ["name"], ["_"]).process(frame)
    assert list(result.columns) == ["name", "r"]
    assert list(result["name"]) == ["d", "n/a", "a", "b"]
    for spelling in (("r", False), {"r": False}, [["r", False]]):
        assert list(frame.sci.layout(spelling)["name"]) == ["n/a", "d", "a", "b"]
    assert list(pd.DataFrame({"x": [10, "n/a", 9]}).sci.layout("x", reset_index=True)["x"]) == [9, 10, "n/a"]


@pytest.mark.parametrize("min_samples", [1, 2, 5])
def test_clusters_are_those_of_scikit_learn(min_samples):
    points = np.random.default_rng(0).random((600, 2))
    result = pd.DataFrame(points, columns=["x", "y"]).sci.cluster(
        ["x", "y"], eps=0.045, min_samples=min_samples
    )
    assert list(result["cluster_id"]) == list(DBSCAN(eps=0.045, min_samples=min_samples).fit_predict(points))


class Positions(FeatureExtractor):
    def __init__(self, form):
        self.form = form

    def extract(self, frame):
        rows = frame[["x"]].dropna()
        return {"pair": (rows.to_numpy(), rows.index), "frame": rows, "array": frame["x"].to_numpy()}[
            self.form
        ]


@pytest.mark.parametrize("form", ["pair", "frame", "array"])
def test_a_row_without_a_feature_is_in_no_cluster(form, caplog):
    frame = pd.DataFrame({"x": [0, None, 0.1, 9, 9.1, 50]}, index=[1] * 6)
    assert list(ClusteringStep(Positions(form), eps=0.5).process(frame)["cluster_id"]) == [0, -1, 0, 1, 1, -1]
    assert "1 rows lack a feature" in caplog.text


def test_with_no_features_named_all_quantities_count_alike():
    frame = pd.DataFrame({"mass": [1e8, 1.1e8, 9e8, 9.1e8], "r": [1, 1.1, 5, 5.1]})
    assert list(frame.sci.cluster()["cluster_id"]) == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda sci: sci.clamp(raduis=(0, 1)), "Did you mean 'radius'"),
        (lambda sci: sci.clamp(radius=(1, 0)), "low, high"),
        (lambda sci: sci.clamp(), "bounds"),
        (lambda sci: sci.layout("raduis"), "Did you mean 'radius'"),
        (lambda sci: sci.layout([("radius", "desc")]), "pairs"),
        (lambda sci: sci.cluster("name"), "holds text"),
        (lambda sci: sci.cluster([]), "no number"),
        (lambda sci: sci.cluster(Positions("pair")), "column that the table lacks"),
        (lambda sci: sci.cluster(Positions), "instance"),
        (lambda sci: sci.cluster(eps=0), "eps"),
        (lambda sci: sci.cluster(min_samples=0), "min_samples"),
        (lambda _: pd.DataFrame({"x": np.linspace(0, 1, 20_000)}).sci.cluster("x"), "Lower eps"),
    ],
)
def test_bad_arguments_say_what_to_change(call, message):
    with pytest.raises(sw.SciwidgetsError, match=message):
        call(galaxies().sci)
