import io
import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest

import sciwidgets as sw
from sciwidgets.frame.frames import Verbs
from sciwidgets.processors import NumericRangeValidator
from sciwidgets.processors.cells import numbers
from tests.cleaning.tables import galaxies, table, value, without_attrs

SHAPES = {
    "no attrs": without_attrs,
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda frame: frame.astype(object),
    "python strings": lambda frame: frame.astype({"name": "string[python]"}),
    "categories": lambda frame: frame.astype({"name": "category", "record_id": "category"}),
    "duplicate index": lambda frame: frame.set_axis([7] * len(frame)),
    "two-level index": lambda frame: frame.set_index(["name", "record_id"], drop=False),
    "concatenated": lambda frame: pd.concat([frame[:2], without_attrs(frame[2:])]),
    "through CSV": lambda frame: pd.read_csv(io.StringIO(frame.to_csv(index=False))),
}


def clean(frame):
    return (
        frame.sci.normalize()
        .validate(NumericRangeValidator({"radius": (0, 9)}))
        .dedupe()
        .completeness()
        .flag()
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_every_verb_gives_the_same_whatever_the_dtypes_and_index(shape):
    frame = SHAPES[shape](galaxies())
    before = frame.copy()
    result = clean(frame)
    assert list(result["quality_flag"]) == ["Confirmed", "Needs Review", "Confirmed", "Low Confidence"]
    assert list(result["sources"]) == ["a; b", "a; c", "c", "c"]
    assert result["radius"].dtype == frame["radius"].dtype
    assert [list(trace.x) for trace in result.plot3d().data] == [[4.6], [2.2]]
    pd.testing.assert_frame_equal(frame, before)
    assert frame.attrs == before.attrs


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("rows", [0, 1])
def test_every_verb_takes_no_rows_or_one(shape, rows):
    result = clean(SHAPES[shape](galaxies()[:rows]))
    assert list(result["quality_flag"]) == ["Confirmed"] * rows
    assert len(result.plot3d().data) == rows


def test_a_frame_with_no_columns_passes_through():
    result = pd.DataFrame().sci.dedupe().flag()
    assert list(result.columns) == ["conflicts", "completeness_pct", "quality_flag"]
    assert result.plot3d().layout.title.text == "No rows to plot"


def test_a_sciframe_is_a_dataframe_that_keeps_its_verbs_and_units():
    result = galaxies().sci.dedupe()
    assert isinstance(result, sw.SciFrame) and isinstance(result, pd.DataFrame)
    kept = pickle.loads(pickle.dumps(result[result["radius"] > 2.5].sort_values("radius")))
    assert list(kept.flag()["name"]) == ["VCC 1287", "DF44"]
    assert kept.plot3d().layout.scene.xaxis.title.text == "radius (kpc)"


def test_editing_a_result_leaves_the_input_alone():
    frame = galaxies()
    result = frame.sci.completeness()
    result.loc[0, "radius"] = 99
    assert frame["radius"][0] == 4.6


def test_no_verb_shadows_pandas_and_a_column_named_like_one_stays_reachable():
    assert not {name for name in dir(Verbs) if not name.startswith("__")} & set(dir(pd.DataFrame))
    result = pd.DataFrame({"name": ["DF44"], "flag": [3]}).sci.dedupe()
    assert list(result.flag()["flag"]) == [3]


def test_odd_cells_and_column_names_do_not_stop_the_verbs():
    odd = pd.Series(["DF\ud80044", "DF\ud80044", "a\0b"], dtype=object)
    extra = {
        0: [1, 1, 2],
        "tags": [["x"], ["y"], None],
        "seen": pd.to_datetime(["2020", None, "2021"], utc=True),
    }
    result = pd.DataFrame({"name": odd, **extra}).sci.dedupe().flag()
    assert list(result["conflicts"]) == ["tags", ""]
    assert list(result.plot3d().data[0].x) == [1, 2]


def test_two_columns_of_one_name_are_refused():
    frame = table([("a", "DF44", {"radius": value(1)})])
    with pytest.raises(sw.ColumnError, match="two columns named"):
        pd.concat([frame, frame], axis=1).sci.dedupe()


VERBS = {
    "consolidate": lambda sci: sci.consolidate(),
    "crossmatch": lambda sci: sci.crossmatch({"DF2": "DF44"}, ra="distance", dec="radius").dedupe(),
    "suggest": lambda sci: sci.suggest(ra="distance", dec="radius", radius="90 deg")[["name_a", "name_b"]],
    "cluster": lambda sci: sci.cluster("radius"),
    "clamp": lambda sci: sci.clamp(radius=(0, 3)),
    "layout": lambda sci: sci.layout([("radius", False), "name"], "name"),
    "convert": lambda sci: sci.convert(radius="pc", from_unit="kpc"),
    "parse": lambda sci: sci.parse("distance_text[Mpc]"),
    "save": lambda sci: sci.save("t.csv").save("t.parquet").save("t.db", "t"),
}


@pytest.mark.parametrize(
    ("shape", "rows"),
    [*((shape, 6) for shape in SHAPES), *product(("no attrs", "objects", "arrow", "through CSV"), (0, 1))],
)
def test_the_other_verbs_take_any_shape_too(shape, rows):
    plain = galaxies()[:rows]
    frame = SHAPES[shape](plain)
    before = frame.copy()
    for name, verb in VERBS.items():
        result, expected = verb(frame.sci), verb(plain.sci)
        assert result.shape == expected.shape, name
        for column in {"radius", "cluster_id", "radius_hi"} & set(expected.columns):
            np.testing.assert_allclose(numbers(result[column]), expected[column], err_msg=name)
    pd.testing.assert_frame_equal(frame, before)
    assert frame.attrs == before.attrs
