import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sciwidgets as sw
from sciwidgets.quantities import convert
from tests.cleaning.tables import galaxies, without_attrs


def cells(table, name="r"):
    parts = table[[name, f"{name}_lo", f"{name}_hi"]].astype(object)
    return parts.where(parts.notna(), None).to_numpy().tolist()


@pytest.mark.parametrize("arguments", [("r[kpc]",), ("r", "kpc"), (["r"], "kpc"), ({"r": "kpc"},)], ids=str)
def test_parse_makes_a_quantitys_four_columns(arguments):
    texts = ["3.2 ± 0.4", "850 pc", "< 5", "2–4", "n.d.", None, "$1.5^{+0.3}_{-0.2}$"]
    table = pd.DataFrame({"r": texts, "last": 1}).sci.parse(*arguments)
    assert list(table.columns) == ["r", "r_lo", "r_hi", "r_text", "last"]
    assert cells(table) == [
        [3.2, 2.8, 3.6],
        [0.85, None, None],
        [None, None, 5],
        [None, 2, 4],
        [None] * 3,
        [None] * 3,
        [1.5, 1.3, 1.8],
    ]
    assert table["r_text"][1] == "850 pc"
    assert cells(table.convert(r="pc"))[0] == [3200, 2800, 3600]


def test_parse_finds_the_measured_columns_and_their_unit():
    frame = pd.DataFrame(
        {"name": ["7", "8", "9"], "r": ["2 kpc", "3 kpc", "500 pc"], "kind": ["a", "b", "5"]}
    )
    table = frame.sci.parse()
    assert list(table.columns) == ["name", "r", "r_lo", "r_hi", "r_text", "kind"]
    assert list(table["r"]) == [2, 3, 0.5]
    assert table.plot3d().layout.xaxis.title.text == "r (kpc)"
    with pytest.raises(sw.ColumnError, match="No text column"):
        table.parse()
    with pytest.raises(sw.ColumnError, match="use convert"):
        table.parse("r")


def test_a_cell_that_cannot_be_read_keeps_its_text_and_says_why(caplog):
    texts = ["2 kpc", "3 kpc", "5 pc", "12 arcsec", "large", "7"]
    table = pd.DataFrame({"r": texts}).sci.parse("r")
    assert list(table["r_text"]) == texts
    assert list(table["violations"][2:]) == [
        "",
        "r: Cannot convert 'arcsec' to 'kpc'",
        "r: 'large' is not one measurement",
        "r: '7' has no unit, and the other cells have several",
    ]
    assert "3 cells of 'r' were not read" in caplog.text


def test_a_heading_or_a_unit_column_gives_the_unit():
    frame = pd.DataFrame({"M (10^8 Msun)": [2.5], "r (pc)": ["8,5"], "d": [500.0], "d_unit": ["kpc"]})
    table = frame.sci.convert({"M (10^8 Msun)": "Msun", "r (pc)": "kpc", "d": "Mpc"})
    assert table[["M", "r", "d", "d_unit"]].to_numpy().tolist() == [[2.5e8, 0.0085, 0.5, "Mpc"]]
    assert frame.sci.parse(d="Mpc")["d"][0] == 0.5


def test_convert_moves_errors_and_leaves_the_printed_text():
    frame = pd.DataFrame({"T": [25.0], "T_err": [2.0]})
    assert frame.sci.convert("T", "K", from_unit="°C").to_numpy().tolist() == [[298.15, 2]]
    table = galaxies().sci.convert("radius[pc], distance[kpc]")
    assert cells(table, "radius")[0] == [4600, 4400, 4800]
    assert table["radius_text"][0] == "4.6 ± 0.2"
    assert list(table.dedupe()["conflicts"]) == list(galaxies().sci.dedupe()["conflicts"])


def test_convert_never_guesses():
    with pytest.raises(sw.ColumnError, match="from_unit"):
        without_attrs(galaxies()).sci.convert(distance="pc")
    with pytest.raises(sw.ColumnError, match="from_unit"):
        pd.DataFrame({"r": ["3.2 ± 0.4"]}).sci.convert(r="pc")
    with pytest.raises(sw.UnitError, match="'kpc' to 'K'"):
        galaxies().sci.convert(radius="K")
    with pytest.raises(sw.ConfigError, match="new unit"):
        galaxies().sci.convert("radius")
    with pytest.raises(sw.UnitError, match="no logarithm"):
        pd.DataFrame({"m": [0.0]}).sci.convert(m="log Msun", from_unit="Msun")


@given(
    st.floats(0.01, 30),
    st.sampled_from(
        [("°F", "K"), ("K", "°C"), ("ly", "pc"), ("log Msun", "kg"), ("kg", "log Msun"), ("log g", "log kg")]
    ),
)
def test_a_column_converts_as_one_value_does(number, units):
    source, target = units
    one = convert(sw.Measurement(value=number, unit=source), target).value
    assert np.isclose(
        pd.DataFrame({"x": [number]}).sci.convert("x", target, from_unit=source)["x"][0], one, 1e-11
    )


def test_an_error_column_is_converted_and_loses_the_old_unit_too():
    frame = pd.DataFrame({"M (10^3 g)": [2.0], "M error (10^3 g)": [0.5]})
    assert frame.sci.convert("M (10^3 g)", "g").iloc[0].to_dict() == {"M": 2000, "M error": 500}


def test_a_column_called_unit_gives_the_unit_of_the_one_before():
    frame = pd.DataFrame({"name": "X10", "value": [3.2, 3000], "unit": ["kpc", "pc"]})
    assert list(frame.astype(str).sci.parse("value[kpc]")["value"]) == [3.2, 3]
    with pytest.raises(sw.ColumnError, match="differ in 'unit'"):
        frame.sci.consolidate("name")
    assert frame.sci.convert(value="kpc").consolidate("name")["value"][0] == 3.1


def test_a_slice_of_a_table_keeps_its_printed_text():
    frame = pd.DataFrame({"r": ["1 ± 0.5", "22", "333"]}, dtype="string[pyarrow]").iloc[1:]
    assert frame.sci.parse("r[kpc]")["r_text"].tolist() == ["22", "333"]
