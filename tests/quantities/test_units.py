import subprocess
import sys

import pytest

from sciwidgets import Measurement, UnitError, parse_quantity
from sciwidgets.quantities import check_unit, compatible, convert, find_quantities, parse_heading
from sciwidgets.quantities.vocabulary import SYMBOLS


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("850 pc", "kpc", 0.85),
        ("1.2 mS cm−1", "S/m", 0.12),
        ("1.2 mS/cm", "S/m", 0.12),
        ("1.2 mS·cm⁻¹", "S/m", 0.12),
        ("1.2 mS per centimetre", "S/m", 0.12),
        (r"3 × 10^7 M_\odot", "Msun", 3e7),
        ("3 × 10^7 M☉", "Msun", 3e7),
        ("3 × 10^7 solar masses", "1e7 Msun", 3),
        (r"5\,\mathrm{km\,s^{-1}}", "m/s", 5000),
        ("5 ms−1", "km/h", 18),
        ("5 mas/yr", "arcsec/yr", 0.005),
        ("90″", "arcmin", 1.5),
        ("1 Jy", "W m^-2 Hz^-1", 1e-26),
        ("5 Ma", "yr", 5e6),
        ("5 mm a^-1", "m/yr", 0.005),
        ("5 G", "mT", 0.5),
        ("5 M", "mol/L", 5),
        ("1.5 h", "min", 90),
        ("160 mA h g−1", "Ah/kg", 160),
        ("2 mWcm−2", "W/m2", 20),
        ("0.1 Ω cm2", "mΩ·cm²", 100),
        ("500 HV0.5", "HV", 500),
        ("5 MPa√m", "MPa m^1/2", 5),
        ("5 W/mK", "W/(m K)", 5),
        ("8.3 J/mol K", "J mol-1 K-1", 8.3),
        ("5 g (kg DM)^-1", "mg/g", 5),
        ("5 mg/100 g", "mg/kg", 50),
        ("8 mV/1000 h", "μV/h", 8),
        ("5 mg GAE/g", "mg GAE/100 g", 500),
        ("5 wt.%", "mg/g", 50),
        ("5 wt%", "%", 5),
        ("5 ppm", "mg/kg", 5),
        ("1 % w/v", "mg/mL", 10),
        ("5 ug/ml", "µg/mL", 5),
        ("5 mg/kg bw/day", "μg kg^-1 d^-1", 5000),
        ("5 IU/L", "mIU/mL", 5),
        ("5 log CFU/g", "CFU/g", 1e5),
        ("1e5 CFU/mL", "log10 CFU/L", 8),
        ("5 × 10^9 cells/L", "1/μL", 5000),
        ("60 beats/min", "bpm", 60),
        ("3000 rpm", "Hz", 50),
        ("90 mL/min/1.73 m2", "L/min/1.73 m^2", 0.09),
        ("10 [μL]", "mL", 0.01),
        ("100 cycles", "", 100),
        ("32 °F", "°C", 0),
        ("298.15 K", "℃", 25),
        ("6 °C/min", "K/s", 0.1),
    ],
)
def test_converts_without_float_dust(text, unit, value):
    assert parse_quantity(text, unit).value == value


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        (r"1\,R_{\rm Jup}", "R_⊕", 11.209),
        ("1 M_J", "M_Earth", 317.83),
        ("1 M_⊙", "kg", 1.9884e30),
        ("1 MJ", "kWh", 0.27778),
        ("760 mm Hg", "kPa", 101.325),
        ("180°", "rad", 3.14159),
        ("1 kOe", "A/m", 79577),
    ],
)
def test_converts_by_the_standard_constants(text, unit, value):
    assert parse_quantity(text, unit).value == pytest.approx(value, rel=2e-5)


def test_errors_move_with_an_offset_unit():
    measurement = parse_quantity("25 ± 2 °C", "K")
    assert (measurement.value, measurement.lo, measurement.hi) == (298.15, 296.15, 300.15)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("arcsec", "kpc"),
        ("arcsec", "%"),
        ("rpm", "rad/s"),
        ("mM", "mm"),
        ("C", "K"),
        ("mol%", "wt%"),
        ("mg/kg", "%"),
        ("mg/kg", "mL/L"),
        ("mg/kg/day", "1/d"),
        ("ppm", "mg/L"),
        ("mg GAE/g", "mg"),
        ("mg GAE/g", "mg/g"),
        ("mS per gram", "mS"),
        ("mg/g DW", "mg/g FW"),
        ("cells/mL", "CFU/mL"),
        ("mag arcsec^-2", "mag arcmin^-2"),
        ("h^-1 Mpc", "Mpc"),
        ("HV", "GPa"),
        ("Gy", "Sv"),
    ],
)
def test_different_things_do_not_convert(source, target):
    check_unit(source)
    assert not compatible(source, target)
    assert not compatible(target, source)
    with pytest.raises(UnitError) as error:
        parse_quantity(f"12 {source}", target)
    assert repr(source) in str(error.value)
    assert repr(target) in str(error.value)


@pytest.mark.parametrize("unit", ["%", "ppm", "deg", "mg/kg", "dex", "mag"])
def test_is_no_plain_number(unit):
    assert not compatible(unit, "")


def test_convert_keeps_the_place_and_needs_a_unit():
    limit = Measurement(hi=850, unit="pc", text="< 850 pc", start=4, end=12)
    assert convert(limit, "kpc") == Measurement(hi=0.85, unit="kpc", text="< 850 pc", start=4, end=12)
    assert convert(Measurement(value=2), "").value == 2
    with pytest.raises(UnitError, match="no unit"):
        convert(Measurement(value=2), "kpc")


@pytest.mark.parametrize(("text", "unit"), [("400 log CFU/g", "CFU/g"), ("0 CFU/g", "log CFU/g")])
def test_a_number_that_leaves_the_range_of_floats_is_refused(text, unit):
    with pytest.raises(UnitError, match="out of range"):
        parse_quantity(text, unit)


@pytest.mark.parametrize(("unit", "suggestion"), [("kcp", "kpc"), ("mpc", "Mpc"), ("km/secnd", "km/second")])
def test_a_misspelt_unit_gets_a_suggestion(unit, suggestion):
    with pytest.raises(UnitError, match=f"Did you mean '{suggestion}'"):
        check_unit(unit)


@pytest.mark.parametrize(
    "unit", ["m^999999999", "m**9**9**9", "(" * 5000, "m/" * 5000, "fm^4 " * 8, "__import__('os')", "\ud800"]
)
def test_an_absurd_unit_is_refused(unit):
    assert not compatible(unit, "m")
    with pytest.raises(UnitError):
        check_unit(unit)


def test_pint_knows_every_base_in_the_vocabulary():
    spellings = {symbol.base: word for word, symbol in SYMBOLS.items() if word.isalpha()}
    lengths = {base for base, word in spellings.items() if compatible(f"{word}/s", "m/h")}
    assert {"meter", "parsec", "earth_radius"} <= lengths
    assert "gram" not in lengths


def test_pint_loads_only_for_a_real_conversion_and_threads_may_race_to_it():
    script = """
import sys
from concurrent.futures import ThreadPoolExecutor
from sciwidgets.quantities import check_unit, find_quantities, parse_quantity
check_unit("mAh g^-1")
find_quantities("from 500 nm to 2 μm at 25 °C")
assert parse_quantity("850 pc", "kpc").value == 0.85
assert "pint" not in sys.modules
texts = ["60 min", "3600 s", "3.6e6 ms", "1 hour"] * 4
assert {m.value for m in ThreadPoolExecutor(8).map(lambda t: parse_quantity(t, "h"), texts)} == {1}
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("text", "kelvin", "celsius"),
    [
        ("It rose by 5 °C.", 5, 5),
        ("It was 5 K warmer.", 5, 5),
        ("An increase of 9 °F was seen.", 5, 5),
        ("We used ΔT = 5 °C.", 5, 5),
        ("It rose to 5 °C.", 278.15, 5),
        ("Melting was complete by 5 °C.", 278.15, 5),
    ],
)
def test_a_difference_of_temperature_converts_with_no_offset(text, kelvin, celsius):
    (found,) = find_quantities(text)
    assert (convert(found, "K").value, convert(found, "°C").value) == pytest.approx((kelvin, celsius))


def test_a_heading_says_whether_its_temperatures_are_differences():
    headings = ("Temperature rise (°C)", "Phase change temperature (°C)")
    assert [parse_heading(heading).unit for heading in headings] == ["Δ°C", "°C"]
