import pytest

from sciwidgets import QuantityError, UnitError, parse_quantity
from sciwidgets.quantities import is_blank, printed_step

READINGS = {
    (3.2, 2.8, 3.6): ["3.2 ± 0.4", "3.2 +/- 0.4", r"$3.2\pm0.4$", "3.2(4)", "3.2 (±0.4)", "3.2 (SD 0.4)"],
    (1.5, 1.3, 1.8): [
        "$1.5^{+0.3}_{-0.2}$",
        "$1.5_{-0.2}^{+0.3}$",
        "${1.5}_{-0.2}^{+0.3}$",
        "1.5^{+0.3}_{−0.2}^a",
        "1.5⁺⁰·³₋₀.₂",
        "1.5 +0.3/-0.2",
        "1.5 +0.3 -0.2",
        "1.5 (+0.3, −0.2)",
    ],
    (2.1e8, 1.8e8, 2.4e8): [
        "(2.1 ± 0.3) × 10^8",
        "(2.1 ± 0.3) × 10⁸",
        r"$(2.1\pm0.3)\times10^{8}$",
        "2.1 ± 0.3 × 10^8",
        "2.1e8 ± 0.3e8",
        "2.1(3)e8",
        "2.1^{+0.3}_{-0.3} × 10^8",
    ],
    (10, 9.5, 10.5): [
        "10 ± 0.3 (stat) ± 0.4 (syst)",
        "10 ± 0.3_stat ± 0.4_sys",
        "10 mg ± 5%",
        "10 m ± 50 cm",
    ],
    (1.2e-4, 9e-5, 1.5e-4): ["1.2 ± 0.3 × 10^-4", "1.2e-4 ± 3e-5"],
    (8.324876, 8.324861, 8.324891): ["8.324876 ± 1.5 × 10^-5", "8.324876(15)"],
    (2458574.272527, 2458574.271934, 2458574.27312): ["2458574.272527 ± 0.000593"],
    (-5.361, None, None): ["−5.361", "–5.361", "-5.361", "− 5.361"],
    (1200, None, None): ["1,200", "1\u2009200", "1 200", r"1\,200", "1{,}200", "1'200", "1,200 [1,2]"],
    (1234.5, None, None): ["1,234.5", "1.234,5", "1 234,5"],
    (0.2, None, None): ["0,2", ".2", "0,200", "0·2", "~0.2", "about 0.2"],
    (8.15, 7.85, 8.45): ["8,15±0,30 a", "8.15 ± 0.30^{a,b}", "8.15a ± 0.3", "8.15 ± 0.3 Aa", "8.15 ± 0.3**"],
    (1.234, 1.184, 1.284): ["1,234 ± 0,05"],
    (1e8, None, None): ["1e8", "1E+08", "10^8", "10⁸", "1 x 10**8", "1.0 × 108", "100 million"],
    (1e-4, None, None): ["10^{-4}", "10^-4", "10⁻⁴", "10−4", "1 × 10-4", "1·10^-4"],
    (None, None, 5): ["< 5", "≤5", "up to 5", r"$\lesssim 5$", "no more than 5", "5 or less"],
    (None, 5, None): ["> 5", "≥5", "at least five", "not less than 5", "5 or more"],
    (None, 2, 4): ["2–4", "2-4", "2 to 4", "between 2 and 4", "from 4 to 2", "2--4", "2%–4%", "2 mm-4 mm"],
    (None, -5, -2): ["-5--2", "−5 to −2", "−5–−2", "−2 to −5"],
    (None, -5, 2): ["-5-2", "−5 to +2"],
    (None, 2e8, 4e8): ["2–4 × 10^8", "(2–4) × 10^8", "2e8–4e8"],
    (None, 500, 2e4): ["500–2 × 10^4"],
    (None, 0.5, 2): ["500 nm–2 μm"],
    (5.1, 4.2, 6): ["5.1 (4.2–6.0)", "5.1 (95% CI 4.2 to 6.0)", "5.1 [4.2, 6.0]"],
    (3, None, None): ["3 [1-5]", "three", "3 participants"],
    (125, None, None): ["one hundred and twenty-five"],
    (0.5, None, None): ["half an hour", "½", "0.″5"],
}


@pytest.mark.parametrize(("text", "numbers"), [(t, n) for n, texts in READINGS.items() for t in texts])
def test_reads_value_and_bounds_exactly(text, numbers):
    measurement = parse_quantity(text)
    assert (measurement.value, measurement.lo, measurement.hi) == numbers


@pytest.mark.parametrize(
    "text", ["300 [12] K", "300^12 K", "300¹² K", "300 K^12", "300 K¹²", "300 K^2", "300 K [3, 4]", "300^a K"]
)
def test_a_citation_joins_neither_number_nor_unit(text):
    measurement = parse_quantity(text)
    assert (measurement.value, measurement.unit) == (300, "K")


@pytest.mark.parametrize("text", ["", " ", "n.d.", "ND", "—", "–", "tr", "N/A", r"\nodata", "<LOD", "nd^a"])
def test_a_blank_is_no_measurement(text):
    assert is_blank(text)
    assert parse_quantity(text, "mg") is None


@pytest.mark.parametrize("text", ["0", "-1", "no growth at 5", "Na2O"])
def test_other_text_is_not_blank(text):
    assert not is_blank(text)


@pytest.mark.parametrize(
    "text",
    [
        *("12 (34%)", "45.2 (3.1)", "12(34)", "45.2 (3)", "5.1 (6.2–7.0)", "95% CI"),
        *("12/30", "1:2", "120/80 mmHg", "2/3 h", "3 × 100 mL", "1 and 2", "100 200", "10 5 km"),
        *("12:30:45", "12h30m45s", "−45°30′12″", "12 30 45.6", "2 h 30 min"),
        *("2019-03-04", "04/03/2019", "1.2.3", "12-3", "2-Pentanol", "1,8-Cineole"),
        *("10−12 M", "10-4", "2^10", "3.2e8 ± 0.4", "3.2 ± 4e-4", "1.5^{+0.3}", "5 ±", "30 min-2 h"),
        *("1e999", "10^999", "5 m^999999999", "9" * 100, "1" + " " * 1000 + "2", "inf", "many"),
    ],
)
def test_refuses_what_is_not_surely_one_measurement(text):
    with pytest.raises(QuantityError):
        parse_quantity(text)


@pytest.mark.parametrize("text", ["5 furlongs", "5 mg/widget", "5 k", "5 in"])
def test_an_unknown_unit_is_never_dropped(text):
    for unit in (None, "mg", ""):
        with pytest.raises(UnitError):
            parse_quantity(text, unit)


def test_a_bare_number_is_in_the_unit_asked_for():
    measurement = parse_quantity("  3.2 ± 0.4 ", "kpc")
    assert (measurement.value, measurement.unit) == (3.2, "kpc")
    assert (measurement.text, measurement.start, measurement.end) == ("3.2 ± 0.4", 2, 11)


def test_only_text_is_read():
    with pytest.raises(QuantityError, match="float"):
        parse_quantity(3.2)


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("3.2", 0.1 / 3.2),
        ("−3.20 ± 0.4", 0.01 / 3.2),
        ("< 1,200", 1 / 1200),
        ("2.5 × 10^8", 0.04),
        ("0,5", 0.2),
    ],
)
def test_printed_step_is_relative_to_the_value(text, step):
    assert printed_step(text) == pytest.approx(step)


@pytest.mark.parametrize("text", ["0.0", "n.d.", "1e999"])
def test_printed_step_needs_a_number_that_is_not_zero(text):
    assert printed_step(text) is None
