from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import sciwidgets as sw
from tests.cleaning.tables import table, value

ARCSEC = 1 / 3600


def dragonflies():
    names = ["Dragonfly 44", "DF-44", "DF17", "unknown", "unknown"]
    return table([(paper, name, {"radius": value(4.6)}) for paper, name in zip("abcde", names, strict=True)])


def sky(*rows):
    return pd.DataFrame(rows, columns=["record_id", "name", "ra", "dec"])


@pytest.mark.parametrize(
    "aliases",
    [
        {"Dragonfly 44": "DF44", "unknown": "DF44"},
        {"DF44": ["dragonfly-44"]},
        {"Dragonfly 44": "GMP 1", "GMP 1": "DF44"},
        pd.DataFrame({"Alias": ["GMP 1, Dragonfly 44"], "Name": ["DF44"], "note": ["x"]}),
        "aliases.csv",
    ],
    ids=str,
)
def test_an_alias_joins_rows_under_the_preferred_name(aliases, tmp_path):
    (tmp_path / "aliases.csv").write_text("name;aliases\nDF44;Dragonfly 44|GMP 1\n")
    matched = dragonflies().sci.crossmatch(aliases)
    assert list(matched["match_id"]) == [0, 0, 1, 2, 3]
    row = matched.dedupe().flag().iloc[0]
    assert list(row[["name", "merged_names", "matched_by", "sources", "quality_flag"]]) == [
        *("DF44", "Dragonfly 44; DF-44", "alias", "a; b", "Confirmed")
    ]


def test_pairs_a_headerless_file_suggestions_and_a_column_all_serve_as_aliases(tmp_path):
    (tmp_path / "pairs.csv").write_text("Dragonfly 44,DF44\nX 100,Y 100\n")
    frame = dragonflies().assign(other=["DF44", None, "Sample 1", "Sample 1", ""])
    for aliases in ([("DF44", "Dragonfly 44")], "pairs.csv", frame.sci.suggest(), "other"):
        assert list(frame.sci.crossmatch(aliases)["match_id"]) == [0, 0, 1, 2, 3]


def test_an_alias_of_two_objects_is_not_used(caplog):
    aliases = {"DF44": ["Dragonfly 44"], "DF17": ["Dragonfly 44"]}
    assert dragonflies().sci.crossmatch(aliases)["match_id"].is_unique
    assert "alias of several objects" in caplog.text


@pytest.mark.parametrize(
    ("ra", "dec"),
    [
        ("187.5", "-0.5"),
        ("12:30:00.1", "-00:30:00"),
        ("12 30 00", "−00 30 01"),
        ("12h30m00.s1", "-0°30′00″"),
        ("187d30m00s", "-0d30m"),
        ("12.5h", "-0,5°"),
    ],
)
def test_positions_match_in_any_notation(ra, dec):
    frame = sky(
        ("a", "A 100", 187.5, -0.5),
        ("b", "B 200", ra, dec),
        ("c", "C 300", 187.5, 0.5),
        ("d", "D", "n/a", None),
    )
    assert list(frame.sci.crossmatch()["match_id"]) == [0, 0, 1, 2]


def test_positions_match_across_zero_and_at_the_pole_but_not_at_the_placeholder():
    places = [(359.9999, 5), (0.0001, 5), (10, 89.9999), (190, 89.9999), (0, 0), (0, 0)]
    frame = pd.DataFrame(places, columns=["RAJ2000", "DEJ2000"])
    assert list(frame.sci.crossmatch()["match_id"]) == [0, 0, 1, 1, 2, 3]
    assert len(frame.sci.crossmatch(radius="0.1 arcsec").dedupe()) == 6


def test_labels_of_two_papers_merge_where_the_position_agrees():
    frame = sky(
        ("a", "UDG4", 10, 5), ("b", "UDG4", 10, 5 + ARCSEC), ("c", "UDG4", 80, 5), ("d", "DF44", 10, 5)
    )
    result = frame.sci.crossmatch().dedupe()
    assert result[["name", "sources", "conflicts"]].to_numpy().tolist() == [
        ["DF44", "a; b; d", ""],
        ["UDG4", "c", ""],
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [("a", "WASP-4b", 10, 5), ("b", "WASP-4c", 10, 5)],
        [("a", "Sgr A", 10, 5), ("b", "Sgr A*", 10, 5)],
        [("a", "NGC 1052", 10, 5), ("b", "NGC 1052-GC1", 10, 5)],
        [("a", "X 100", 10, 5), ("a", "Y 200", 10, 5), ("b", "Z 300", 10, 5)],
        [(paper, f"{paper} 100", 10, 5 + 2.5 * ARCSEC * step) for step, paper in enumerate("abcd")],
    ],
)
def test_different_objects_at_one_place_stay_apart(rows, caplog):
    assert sky(*rows).sci.crossmatch()["match_id"].is_unique
    assert "several objects" in caplog.text
    assert len(sky(*rows).sci.suggest())


def test_rows_far_apart_are_not_one_object_whatever_their_names(caplog):
    frame = sky(
        ("a", "DF2", 40.4, -8.4), ("b", "DF2", 195, 27), ("c", "DF 2", 40.4, -8.4), ("d", "DF2", None, None)
    )
    for result in (frame.sci.dedupe(), frame.sci.consolidate(), frame.sci.crossmatch({"X": "DF2"}).dedupe()):
        assert list(result["sources"]) == ["a; c", "b", "d"]
    assert "more than 120 arcseconds apart: DF2" in caplog.text
    assert len(frame.sci.dedupe(max_separation="180 deg")) == 1


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("Dragonfly 44", "DF44", "abbreviation"),
        ("Escherichia coli", "E. coli", "abbreviation"),
        ("caryophyllene", "caryophylene", "similar spelling"),
        ("Andromeda XIX", "Andromeda 19", "similar spelling"),
        ("NGC 1052-DF2", "DF2", "part of the name"),
        ("DF2 (RCP 29)", "RCP29", "part of the name"),
        ("Sample 1", "Sample 1", "same label"),
        ("NGC 1052", "NGC 1053", None),
        ("Leo I", "Leo II", None),
        ("α-pinene", "β-pinene", None),
        ("Kepler-16b", "Kepler-16c", None),
        ("Co", "CO", None),
        ("DF44", "DF 44", None),
        ("unknown", "unknown", None),
    ],
)
def test_suggestions(first, second, reason):
    found = table([("a", first, {}), ("c", "limonene", {}), ("b", second, {})]).sci.suggest()
    expected = [[first, second, reason, 0, 2]] if reason else []
    assert found[["name_a", "name_b", "reason", "row_a", "row_b"]].to_numpy().tolist() == expected


def test_suggestions_heed_the_sky():
    frame = sky(("a", "DF44", 10, 5), ("b", "Dragonfly 44", 80, 5), ("c", "X 100", 10, 5 + 9 * ARCSEC))
    assert frame.sci.suggest()[["name_b", "separation_arcsec"]].to_numpy().tolist() == [["X 100", 9]]
    assert frame.sci.crossmatch(radius=10).suggest().empty


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dragonflies().sci.crossmatch(), "nothing to match by"),
        (lambda: dragonflies().sci.crossmatch(5), "Give aliases as"),
        (lambda: dragonflies().sci.crossmatch("nmae"), "Did you mean 'name'"),
        (lambda: dragonflies().sci.crossmatch(pd.DataFrame({"x": [1]})), "has the columns"),
        (lambda: dragonflies().sci.crossmatch(ra="radius"), "both position columns"),
        (lambda: dragonflies().sci.suggest(similarity=200), "percentage"),
        (lambda: sky(("a", "X", 10, 95)).sci.crossmatch(), "row 0: ra = 10, dec = 95"),
        (lambda: sky(("a", "X", 10, 5)).sci.crossmatch(radius=-1), "arcseconds"),
        (lambda: pd.DataFrame({"a": ["x"], "b": ["y"]}).sci.suggest(), "Which column"),
    ],
)
def test_bad_arguments_say_what_to_change(call, message):
    with pytest.raises(sw.SciwidgetsError, match=message):
        call()


def test_a_real_catalogues_second_names_are_found(shared):
    catalogue = sw.read_table(shared / "corpus/tables/openngc.csv")
    matched = catalogue.drop(columns=["true_id", "type"]).sci.crossmatch()
    found, true = (
        {
            pair
            for rows in catalogue.groupby(np.asarray(ids)).indices.values()
            for pair in combinations(rows, 2)
        }
        for ids in (matched["match_id"], catalogue["true_id"])
    )
    assert len(found & true) >= 0.98 * max(len(found), len(true))


def test_a_real_extracted_table_needs_no_arguments(shared):
    rows = sw.read_table(shared / "corpus/tables/udg_raw_excerpt.csv").sci.crossmatch()
    assert "NGC 1052-DF2; DF2 (RCP 29); DF2" in list(rows.dedupe()["merged_names"])
    assert ["Yagi358", "Y358"] in rows.suggest()[["name_a", "name_b"]].to_numpy().tolist()
