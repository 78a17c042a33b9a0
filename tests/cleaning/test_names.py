import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sciwidgets.processors import DefaultKeyNormalizer, NormalizationStep

key = DefaultKeyNormalizer().normalize


def test_a_key_is_the_plain_spelling():
    assert key("Object A") == "objecta"


@pytest.mark.parametrize(
    "names",
    [
        ["DF44", "DF 44", "DF-44", "df 044", " DF\u00a044 ", "DF~44", "DF_44", "DF44 [12]", "DF44^{a,b}"],
        ["α-Pinene", "alpha-pinene", r"$\alpha$-pinene", "α‐pinene", "Alpha Pinene", "𝛼-pinene"],
        ["β-Caryophyllene", "ß-caryophyllene", r"$\upbeta$-caryophyllene"],
        ["NGC 1052−DF2", "NGC1052-DF2", "NGC1052_DF2", "NGC 1052–DF 2"],
        ["LiFePO₄", "LiFePO4", r"LiFePO$_4$", r"$\mathrm{LiFePO_{4}}$", "lifepo4"],
        ["WASP-4b", "WASP-4 b", "wasp 4b"],
        ["Kepler-16B", "Kepler-16 B"],
        ["1,8-Cineole", "1, 8-cineole", "1,8 cineole"],
        ["Fe³⁺", "Fe^{3+}", "Fe3+"],
        ["Cl⁻", "Cl-", "Cl^{-}"],
        ["SO₄²⁻", "SO4^{2-}"],
        ["Boötes I", "Bootes I"],
        ["ESO 410-005", "ESO 410-5"],
        ["(E)-β-Ocimene", "E-beta-ocimene"],
        ["Barnard’s Star", "Barnards star"],
        ["In vitro", "in vitro"],
        ["No", "no"],
        ["Li<sub>2</sub>O", "Li2O"],
        ["Object B", "object b"],
        ["Vitamin D", "vitamin d"],
        ["Ti–6Al–4V", "Ti6Al4V", "Ti-6Al-4V"],
    ],
    ids=lambda names: names[0],
)
def test_spellings_of_one_name_share_a_key(names):
    assert key(names[0])
    assert {name: key(name) for name in names} == dict.fromkeys(names, key(names[0]))


@pytest.mark.parametrize(
    "names",
    [
        ["Cu(I)", "CuI"],
        ["GQ Lup b", "GQ Lup B"],
        ["KK 1-23", "KK 12-3", "KK 123"],
        ["α-pinene", "β-pinene", "pinene"],
        ["Co", "CO"],
        ["Co/TiO2", "CO/TiO2"],
        ["BaS", "BAs"],
        ["SnO2", "SNO2"],
        ["Cl", "Cl-", "Cl+"],
        ["Sgr A", "Sgr A*"],
        ["La1.85Sr0.15CuO4", "La18.5Sr0.15CuO4", "La185Sr015CuO4"],
        ["Ni0.05Fe", "Ni0.5Fe"],
        ["Kepler-16b", "Kepler-16B"],
        ["Kepler-16Ab", "Kepler-16AB"],
        ["55 Cnc b", "55 Cnc B"],
        ["α Cen b", "α Cen B"],
        ["J1234-56", "J1234+56", "J123456"],
        ["J0123-0456", "J0123-456"],
        ["(+)-limonene", "(−)-limonene", "(±)-limonene", "limonene"],
        ["Ca(OH)2", "CaOH2"],
        ["Si(010)", "Si(10)"],
        ["2'-hydroxychalcone", "2-hydroxychalcone"],
        ["1,8-cineole", "18-cineole"],
        ["dauca-4(11),8-diene", "dauca-4(1),18-diene"],
        ["C18:1", "C181"],
        ["aged at -20 °C", "aged at 20 °C"],
        ["DF100", "DF10"],
        ["北京", "南京"],
        ["कला", "कली"],
    ],
    ids=lambda names: names[0],
)
def test_different_objects_have_different_keys(names):
    assert len({key(name) for name in names}) == len(names)


@pytest.mark.parametrize(
    "name", [None, float("nan"), pd.NA, "", " ", "unknown", "N/A", "NA", "n.d.", "—", "?"]
)
def test_a_blank_has_no_key(name):
    assert key(name) == ""


def test_sodium_and_neodymium_are_not_blank():
    assert (key("Na"), key("Nd")) == ("na", "nd")


@given(st.lists(st.text() | st.text("CoBj01 -+.,^[]\n\\$'\x08"), max_size=8))
def test_a_key_does_not_depend_on_the_other_names(names):
    frame = pd.DataFrame({"name": pd.Series(names, dtype=object)})
    assert list(NormalizationStep("name").process(frame)["_norm_key"]) == [key(name) for name in names]


def test_names_and_validators_load_no_table_library():
    code = (
        "import sys; from sciwidgets.processors import DefaultKeyNormalizer, NumericRangeValidator;"
        "print({'pandas', 'numpy', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
