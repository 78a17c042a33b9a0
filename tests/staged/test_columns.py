import numpy as np
import pandas as pd
import pytest

from sciwidgets import ColumnError, SciFrame
from sciwidgets.frame.staged import StagedVerbs
from sciwidgets.processors import ProcessorChain

EVENTS = {"select": {"key": "events"}}


def test_copy_joins_by_id_and_keeps_the_rows(run, pulses):
    result = run(EVENTS, {"copy": {"to": "pulses", "by": "event", "cols": ["energy"]}})
    pd.testing.assert_frame_equal(result.working["pulses"], pulses.assign(energy=pulses["event"] * 10.0))
    assert result.active == "events"


def test_copying_only_ids_starts_a_frame_of_the_distinct_ones(run):
    result = run({"copy": {"to": "ids", "by": "event", "cols": "event"}})
    assert result.working["ids"].to_dict("list") == {"event": [7, 3, 5]}


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([{"copy": {"to": "events", "by": "event", "cols": "charge"}}], "event=7. Copying would multiply"),
        ([{"commit": {"ids": "event", "cols": "charge"}}], "does not identify a row"),
        ([{"commit": {"ids": "charge"}}], "'charge' is empty in 1 of the rows"),
        ([EVENTS, {"commit": {"ids": "event"}}, {"commit": {"ids": "event"}}], "already has a column"),
        ([EVENTS, {"copy": {"to": "geometry", "by": "event", "cols": "kind"}}], "no column 'event' to join"),
        ([{"knn": {"by": [], "col": "om", "to": "events"}}], "Give `by`"),
        ([{"rename": {"map": {"om": "string"}}}], "two columns named 'string'"),
        ([{"rename": {"map": {"om": ["a", "b"]}}}], "differ in number"),
        ([{"map": {"col": "event", "map": {7: 0}}}], "the map lacks: 3, 5"),
        ([{"pivot": {"index": "event", "col": "string", "values": "charge"}}], "event=7, string=1"),
        ([{"pivot": {"index": "event", "col": "event", "values": "charge"}}], "different columns"),
        ([{"compress": {"by": "event", "cols": "charge", "dtype": "int32"}}], "nan, which int32 cannot"),
        ([EVENTS, {"compress": {"by": "event", "cols": "kind"}}], "'kind' does not hold numbers"),
        ([{"fill": {"col": "om", "value": 61}}, "domproc"], "no sensor string=1, om=61, nor 1 more"),
        ([{"domproc": {"cols": "string"}}], "each sensor once"),
        ([{"domproc": {"out": ["a", "b"]}}], "three columns"),
        (
            [
                {"fill": {"col": "event", "value": "7"}},
                {"copy": {"to": "events", "by": "event", "cols": "event"}},
            ],
            "text in one frame",
        ),
    ],
)
def test_what_would_give_a_wrong_table_is_refused(run, steps, message):
    with pytest.raises(ColumnError, match=message):
        run(*steps)


def test_commits_keep_the_rows_of_both_sides_and_large_integers():
    big = 2**60 + 1
    raw = {"a": pd.DataFrame({"id": [1, 2], "n": big}), "b": pd.DataFrame({"id": [3, 2], "t": ["x", "y"]})}
    steps = [step for key in raw for step in ({"select": {"key": key}}, {"commit": {"ids": "id"}})]
    output = ProcessorChain.from_config(steps).process(raw).output
    assert output["id"].tolist() == [1, 2, 3]
    assert output["n"].tolist() == [big, big, pd.NA]
    assert output["t"].fillna("").tolist() == ["", "y", "x"]


def test_signed_and_unsigned_ids_stay_apart():
    raw = {"a": pd.DataFrame({"id": np.array([2**60], "uint64")}), "b": pd.DataFrame({"id": [2**60 + 1]})}
    steps = [step for key in raw for step in ({"select": {"key": key}}, {"commit": {"ids": "id"}})]
    assert ProcessorChain.from_config(steps).process(raw).output["id"].tolist() == [2**60, 2**60 + 1]


def test_aliases_nest_and_last_through_verbs(pulses):
    named = pulses.sci.alias(sensor=["string", "om"], both=["sensor", "charge"], short=["s", "o"])
    assert named.compress("event", "both").attrs["columns"] == {"features": ["string", "om", "charge"]}
    assert list(named.relabel({"sensor": "short"})) == ["event", "s", "o", "charge"]
    assert list(named.relabel({"om": "string", "string": "om"})) == ["event", "om", "string", "charge"]


def test_remap_keeps_missing_cells_and_one_type():
    frame = pd.DataFrame({"kind": pd.Categorical(["mu", None, "e"]), "n": [1, 2, 3]})
    assert frame.sci.remap("kind", {"mu": 1, "e": 0}, out="label")["label"].tolist() == [1, pd.NA, 0]
    assert frame.sci.remap("kind", {"mu": 1, "e": 0, None: -1})["kind"].tolist() == [1, -1, 0]
    assert frame.sci.remap("n", {1: 10}, strict=False)["n"].tolist() == [10, 2, 3]
    assert frame.head(1).sci.remap("n", {1: 1, 2: 0.5})["n"].dtype == float


@pytest.mark.parametrize(("value", "dtype"), [(0, "int8"), (0.1, "float32"), ("mu", "str"), (None, "Int64")])
def test_fill(pulses, value, dtype):
    expected = pd.Series(value, index=pulses.index, dtype=dtype, name="new")
    pd.testing.assert_series_equal(pd.Series(pulses.sci.fill("new", value, dtype)["new"]), expected)


def test_unique(run):
    result = run(
        {"unique": {"cols": "charge"}},
        {"compress": {"by": "event", "cols": "om"}},
        {"unique": {"cols": ["event", "features"]}},
    )
    assert result.attrs["unique"] == {"charge": [1, 2, 3, 4, 5], "event": [3, 5, 7], "features": [1, 2]}


def test_domproc_reads_ids_of_any_type_and_case(pulses, geometry):
    sensors = geometry.astype({"string": str, "om": "uint8"}).rename(columns=str.upper)
    result = pulses.rename(columns={"om": "dom"}).sci.domproc(["string", "dom"], "at", geometry=sensors)
    assert result["at_x"].tolist() == [0, 0, 4, 4, 0, 4]
    assert result.knn("event", "at", k=1)["edge_attr"][0].tolist() == [3, 4, 3]
    with pytest.raises(ColumnError, match="no position for the sensor string=2, om=2"):
        pulses.sci.domproc(geometry=geometry.assign(y=[0, 0, 0, np.nan]))


def test_compress_equals_a_groupby_loop():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 2)), columns=["a", "b"])
    frame = frame.assign(run=rng.choice(["x", "y"], 300), event=rng.integers(20, size=300))
    result = frame.sci.compress(["run", "event"], ["b", "a"], "nodes", "float32")
    groups = frame.groupby(["run", "event"], sort=False)
    for row, (ids, rows) in zip(result.itertuples(), groups, strict=True):
        assert (row.run, row.event) == ids
        np.testing.assert_array_equal(row.nodes, rows[["b", "a"]].to_numpy("float32"), strict=True)


def test_compress_joins_into_another_frame(run):
    result = run({"compress": {"to": "events", "by": "event", "cols": "om", "out": "oms"}})
    assert [cell.ravel().tolist() for cell in result.working["events"]["oms"]] == [[2, 2], [1], [1, 1, 2]]
    assert len(result.frame) == 6


def test_widen(pulses):
    wide = pulses.sci.widen(["event", "string"], "om", "charge")
    expected = pulses.pivot(index=["event", "string"], columns="om", values="charge")
    np.testing.assert_array_equal(wide.set_index(["event", "string"]).sort_index()[[1, 2]], expected)
    both = pulses.assign(time=1).sci.widen(["event", "string"], "om", ["charge", "time"])
    assert list(both)[2:] == ["charge_1", "charge_2", "time_1", "time_2"]


FORMS = {
    "no rows": lambda frame: frame.head(0),
    "one row": lambda frame: frame.head(1),
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda frame: frame.astype(object),
    "categories": lambda frame: frame.astype("category"),
    "indexed by id": lambda frame: frame.set_index("event", drop=False),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_verb_takes_every_form_of_frame(pulses, geometry, form):
    frame = FORMS[form](pulses)
    before, groups = frame.copy(), frame["event"].nunique()
    rows = frame.sci.domproc(geometry=geometry).fill("one", 1).remap("om", {1: 5, 2: 6}).split("event")
    rows = rows.unique("om").stats("charge").inspect()
    assert isinstance(rows, SciFrame)
    assert rows.index.equals(frame.index)
    assert rows.attrs["stats"]["charge"]["count"] == frame["charge"].count()
    assert len(rows.knn("event")) == len(rows.compress("event", ["x", "charge"]).stats("features")) == groups
    assert len(rows.widen(["event", "string"], "om", "charge")) == min(len(frame), 5)
    pd.testing.assert_frame_equal(frame, before)


def test_no_verb_shadows_pandas():
    assert not [name for name in vars(StagedVerbs) if name[0] != "_" and hasattr(pd.DataFrame, name)]
