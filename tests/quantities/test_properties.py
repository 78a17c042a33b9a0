import math
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from sciwidgets import QuantityError, UnitError, find_quantities, parse_quantity
from sciwidgets.quantities import check_unit, compatible, parse_column, parse_heading, printed_step

PIECES = [
    *"0123456789 .,-−–+±×^_{}()[]/<>~%°″²⁻e$\\\n\u2009½٣İſ",
    *("10", "10^", "e250", "000", " to ", " and ", "between ", "up to ", "one", "half", " per ", "log "),
    *("m", "K", "mg", "fm^4", "PeV", "°C", "h", "min", "dex", "M_⊙", "(SD)", "95% CI ", r"\pm", r"\mathrm{"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
decimals = st.decimals(min_value=Decimal("0.001"), max_value=9999, places=3)


def assert_sound(measurement, text):
    numbers = [n for n in (measurement.lo, measurement.value, measurement.hi) if n is not None]
    assert numbers
    assert all(map(math.isfinite, numbers))
    assert numbers == sorted(numbers)
    assert text[measurement.start : measurement.end] == measurement.text != ""


@given(decimals, decimals, st.integers(-30, 30))
def test_bounds_equal_those_of_decimal_arithmetic(value, error, exponent):
    measurement = parse_quantity(f"({value} ± {error}) × 10^{exponent} pc", "kpc")
    expected = [float(n.scaleb(exponent - 3)) for n in (value, value - error, value + error)]
    assert [measurement.value, measurement.lo, measurement.hi] == expected


@given(decimals)
def test_celsius_survives_the_way_to_kelvin_and_back(degrees):
    kelvin = parse_quantity(f"{degrees} °C", "K").value
    assert parse_quantity(f"{kelvin} K", "°C").value == float(degrees)


@settings(max_examples=400)
@given(texts)
def test_any_text_gives_sound_measurements_or_our_error(text):
    found = find_quantities(text)
    with suppress(QuantityError):
        found_whole = parse_quantity(text)
        if found_whole:
            assert_sound(found_whole, text)
    for measurement in found:
        assert_sound(measurement, text)
    assert all(first.end <= second.start for first, second in pairwise(found))
    assert (printed_step(text) or 1) > 0


@settings(max_examples=200)
@given(texts, st.lists(texts, max_size=3))
def test_any_heading_and_cells_are_read_without_raising(heading, cells):
    for cell, measurement in zip(cells, parse_column(cells, parse_heading(heading)), strict=True):
        if measurement:
            assert_sound(measurement, cell)
    with suppress(UnitError):
        check_unit(heading)
        assert compatible(heading, heading)
