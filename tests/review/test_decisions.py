import sqlite3
from contextlib import closing

import pandas as pd
import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

import sciwidgets as sw
from sciwidgets.processors import NumericRangeValidator
from sciwidgets.review.readings import written_numbers


def row(run, name, paper="census.md"):
    table = run.result()
    (found,) = table[(table["name"] == name) & (table["record_id"] == paper)].to_dict("records")
    return found


def test_the_table_is_as_extracted_until_something_is_decided(run):
    before = run.result()
    assert "reviewed" not in before
    run.accept("Lark 2", "radius")
    assert list(run.result()["reviewed"]) == ["", "radius: accepted", "", ""]
    pd.testing.assert_frame_equal(run.result().drop(columns="reviewed"), before)
    assert run.undo() == 1
    pd.testing.assert_frame_equal(run.result(), before)
    assert run.undo() == 0


def test_a_correction_is_converted_and_the_extracted_value_stays_available(run):
    run.correct("lark-2", "Radius", "545 ± 20 pc", note="See the erratum.")
    found = row(run, "Lark 2")
    assert [found[f"radius{part}"] for part in ("", "_lo", "_hi")] == pytest.approx([0.545, 0.525, 0.565])
    assert (found["radius_text"], found["reviewed"]) == ("545 ± 20 pc", "radius: corrected")
    assert run.partial(reviewed=False)["radius"][1] == 0.455
    (decision,) = run.decisions().to_dict("records")
    assert (decision["extracted"], decision["value"]) == ("0.455 kpc", "0.545 ± 0.02 kpc")
    assert decision["note"] == "See the erratum."
    assert list(run.claims().query("extractor == 'review'")["value"]) == [0.545]


def test_a_limit_leaves_no_part_of_the_old_value(run):
    run.correct("Lark 1", "radius", "< 2", paper="census")
    found = row(run, "Lark 1")
    assert (pd.isna(found["radius"]), pd.isna(found["radius_lo"]), found["radius_hi"]) == (True, True, 2)


def test_rejecting_empties_the_cell_and_drops_a_row_with_nothing_left(run):
    run.reject("Lark 2", "radius")
    run.reject("Lark 3", "radius", note="A background galaxy.")
    table, claims = run.result(), run.claims()
    assert list(table["name"]) == ["Lark 1", "Lark 2", "Lark-1"]
    assert table.loc[1, ["radius", "radius_text"]].isna().all()
    assert list(table["name"][claims["entity"]]) == list(claims["label"])
    assert list(run.rejections()["reason"]) == ["Rejected in review.", "A background galaxy."]
    assert list(run.papers()["rows"]) == [2, 1]
    run.accept(run.rejections())
    assert list(run.result()["radius"][:3]) == [0.612, 0.455, 0.338]


def test_a_whole_row_is_rejected_or_renamed(run):
    run.reject("Lark 1", paper="A fictional letter")
    run.correct("Lark 2", "name", "Lark 22")
    run.accept("Lark 22", "distance")
    assert list(run.result()["name"]) == ["Lark 1", "Lark 22", "Lark 3"]
    assert row(run, "Lark 22")["reviewed"] == "name: corrected; distance: accepted"
    assert [run.undo(), run.undo(), run.undo()] == [1, 1, 2]


def test_a_missed_value_joins_its_row_with_its_evidence(run):
    run.add("Lark 3", "distance", "14.2 Mpc")
    assert (row(run, "Lark 3")["distance"], row(run, "Lark 3")["reviewed"]) == (14.2, "distance: added")
    assert run.claims().query("value == 14.2")["evidence"].item().startswith("Lark 3 seems")
    run.correct("Lark 3", "distance", 14.3)
    assert row(run, "Lark 3")["distance"] == 14.3
    run.reject("Lark 3", "distance")
    assert pd.isna(row(run, "Lark 3")["distance"])


def test_a_missed_object_gets_one_row(run):
    run.add("Lark 9", "radius", 1.5, paper="letter.md")
    run.add("Lark 9", "distance", "2-4", paper="letter.md")
    found = row(run, "Lark 9", "letter.md")
    assert (found["radius"], found["distance_hi"]) == (1.5, 4)
    run.add("Lark 2", "radius", 0.7, context="r band")
    assert list(run.result().query("name == 'Lark 2'")["context"]) == ["", "r band"]
    run.correct("Lark 2", "name", "Lark 2b", context="r band")
    assert row(run, "Lark 2b")["radius"] == 0.7


def test_running_the_same_cell_again_changes_nothing(run):
    def cell():
        run.correct("Lark 2", "name", "Lark 22")
        run.reject("Lark 2", "radius")
        run.add("Lark 2", "radius", 0.5)
        run.add("Lark 3", "distance", 14.2)
        run.add("Lark 3", "radius", "338 pc")
        run.add("Lark 9", "radius", 1, paper="letter")
        return run.result()

    pd.testing.assert_frame_equal(cell(), cell())


def test_rows_of_the_queue_and_the_claims_can_be_decided(run):
    queue = run.queue()
    assert list(queue["doubt"]) == ["conflict", "conflict"]
    assert queue["reason"][0] == "Disagrees with 19.6 ± 0.9 Mpc in letter.md."
    run.correct(queue.iloc[1], "11.9 ± 0.9")
    assert run.queue().empty
    run.accept(run.claims().query("field == 'radius'"))
    assert run.undo() == 3
    run.reject(next(queue.itertuples()))
    assert pd.isna(row(run, "Lark 1")["distance"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda run: run.accept("Lark 1", "distance"), "2 rows: 11.8 ± 0.7 Mpc in census.md; 19.6"),
        (lambda run: run.accept("Lark 22", "radius"), "Did you mean 'Lark 2'"),
        (lambda run: run.accept("Lark 2", "size"), "It has name, radius, distance"),
        (lambda run: run.accept("Lark 2", paper="censsu.md"), "Did you mean 'census.md'"),
        (lambda run: run.accept("Lark 3", "distance"), "Lark 3 has no distance"),
        (lambda run: run.accept(3), "Pass an object's name"),
        (lambda run: run.accept({"record_id": "a", "label": "b", "field": "c"}), "no such c of b in a"),
        (lambda run: run.accept("Lark 2", note=3), "note must be text"),
        (lambda run: run.correct("Lark 2", "radius"), "Give the field and its right value"),
        (lambda run: run.correct("Lark 2", "radius", "3 kg"), "Cannot convert 'kg' to 'kpc'"),
        (lambda run: run.correct("Lark 2", "radius", "n.d."), "reject it"),
        (lambda run: run.correct("Lark 2", "radius", [1]), "as text or a number"),
        (lambda run: run.add("Lark 2", "radius", 9), "already has the radius 0.455 kpc"),
        (lambda run: run.add("Lark 9", "radius", 9), "with paper="),
        (lambda run: run.add("Lark 9", "name", "x"), "names the object"),
        (lambda run: run.add(" ", "radius", 1), "Name the object"),
        (lambda run: run.restore("Lark 2", "radius"), "no rejected radius"),
    ],
)
def test_a_mistake_is_explained_and_decides_nothing(run, call, message):
    with pytest.raises(sw.SciwidgetsError, match=message):
        call(run)
    assert run.decisions().empty


def test_a_rejection_is_restored_only_with_a_unit(ask):
    run = ask(
        {"name": "Lark 2", "radius": "999", "distance": "12.6"},
        {"name": "Lark 3", "radius": "338", "distance": "14.9 Mpc"},
        {"name": "Crow 7", "radius": "338"},
    )
    assert list(run.queue()["doubt"]) == ["rejection"] * 3
    with pytest.raises(sw.ConfigError, match="'999' has no unit"):
        run.restore("Lark 2", "radius")
    with pytest.raises(sw.ConfigError, match="holds no value"):
        run.restore("Crow 7")
    run.restore("Lark 2", "radius", "455 pc")
    run.restore(run.rejections().query("label == 'Lark 3'"))
    run.reject(run.queue())
    table = run.result()
    assert (list(table["radius"]), list(table["distance"])) == ([0.455, 0.338], [12.6, 14.9])
    assert list(table["reviewed"]) == ["radius: restored", "distance: restored"]
    assert list(run.rejections()["label"]) == ["Crow 7"]
    assert run.queue().empty


def test_a_row_that_a_validator_dropped_comes_back_whole(extract):
    run = extract(validator=NumericRangeValidator({"radius": (0, 0.5)}))
    run.restore("Lark 1", "radius")
    assert (row(run, "Lark 1")["radius"], row(run, "Lark 1")["distance"]) == (0.612, 11.8)
    run.reject("Lark 1", "distance", paper="census")
    assert (row(run, "Lark 1")["radius"], pd.isna(row(run, "Lark 1")["distance"])) == (0.612, True)
    # Once the extractor gives the row itself, it is not there twice.
    assert row(extract(), "Lark 1")["reviewed"] == "radius: accepted"


def test_an_accepted_value_is_no_longer_unlinked(ask):
    run = ask({"name": "Lark 3", "radius": "338", "distance": "12.6"})
    assert (run.result()["context"][0], list(run.queue()["doubt"])) == ("unlinked distance", ["unlinked"])
    run.accept("Lark 3", "radius")
    assert run.result().sci.flag()["quality_flag"][0] == "Needs Review"
    run.accept("Lark 3", "distance")
    assert run.result().sci.flag()["quality_flag"][0] == "Confirmed"
    assert run.claims()["linked"].all()


def test_a_schema_s_lists_and_choices_can_be_decided(ask):
    class Galaxy(pydantic.BaseModel):
        name: str
        sizes: list[float]
        dwarf: bool

    run = ask({"name": "Lark 2", "sizes": ["455", "12.6"], "dwarf": True}, fields=None, schema=Galaxy)
    run.correct(run.claims().query("value == 455"), "0.5 kpc")
    run.correct("Lark 2", "dwarf", False)
    assert (row(run, "Lark 2")["sizes"], str(row(run, "Lark 2")["dwarf"])) == ([500, 12.6], "False")


def test_decisions_survive_a_restart_a_new_field_and_a_new_unit(run, extract):
    run.correct("Lark 2", "radius", 0.5)
    run.reject("Lark 3")
    run.add("Lark 1", "radius", 0.9, paper="letter")
    again = extract("name, radius[pc], mass[Msun]")
    assert list(again.result()["radius"]) == [612, 500, 900]
    assert again.undo() == 1
    assert pd.isna(row(run, "Lark-1", "letter.md")["radius"])


def test_decisions_follow_their_values_when_the_paper_is_read_differently(run, extract, papers):
    run.reject("Lark 2", "radius")
    run.add("Lark 3", "distance", 14.2)
    text = (papers / "census.md").read_text(encoding="utf-8")
    text = text.replace("Table 1.", "A new opening.\n\nTable 2.").replace("Distance", "distance")
    (papers / "census.md").write_text(text.replace("| Lark 1", "| Lark 0 | 455 | 9 |\n| Lark 1"), "utf-8")
    assert list(extract().result()["reviewed"]) == ["", "", "radius: rejected", "distance: added", ""]


def test_a_decision_never_passes_to_another_value(run, extract, papers, caplog):
    run.accept("Lark 3", "radius")
    run.correct("Lark 2", "radius", 0.5)
    census = papers / "census.md"
    census.write_text(census.read_text(encoding="utf-8").replace("(pc)", "(kpc)"), encoding="utf-8")
    again = extract()
    assert list(again.result()["radius"][:3]) == [612, 455, 338]
    assert "reviewed" not in again.result()
    assert "changed since they were reviewed: 2" in caplog.text
    assert not again.decisions()["applies"].any()
    assert list(again.queue()["doubt"][:2]) == ["changed", "changed"]
    assert "You corrected 0.455 kpc (Lark 2) to 0.5 kpc" in again.queue()["reason"][1]


def test_an_added_value_does_not_pass_to_another_file_of_the_same_name(run, extract, papers):
    run.add("Lark 9", "radius", 1, paper="letter")
    (papers / "letter.md").write_text("# Something else\n\nCrow 1 has a radius of 3 kpc.\n")
    assert "Lark 9" not in set(extract().result()["name"])


def test_equal_values_of_one_object_are_kept_apart(extract, papers):
    def table(*bands):
        rows = "".join(f"| Lark 1 | {band} | 3.2 |\n" for band in bands)
        (papers / "census.md").write_text(f"# Bands\n\n| Name | Band | Radius (kpc) |\n|---|---|---|\n{rows}")
        return extract("name, band, radius[kpc]", papers / "census.md")

    run = table("red", "blue")
    run.reject(run.claims().query("field == 'radius'").iloc[1])
    assert list(table("blue", "red").result()["reviewed"]) == ["radius: rejected", ""]
    assert "reviewed" not in table("red").result()


def test_a_new_prompt_keeps_the_decisions_on_what_it_finds_again(ask):
    ask({"name": "Lark 2", "radius": "455", "distance": "11.8"}).reject("Lark 2", "distance")
    assert pd.isna(row(ask({"name": "Lark 2", "radius": "455", "distance": "11.8"}), "Lark 2")["distance"])
    assert row(ask({"name": "Lark 2", "radius": "455", "distance": "12.6"}), "Lark 2")["distance"] == 12.6


def test_a_decision_is_on_disk_when_the_call_returns_and_outlasts_forget(run, extract):
    run.accept("Lark 2", "radius")
    with closing(sqlite3.connect("sciwidgets.db")) as other:
        assert other.execute("SELECT count(*) FROM reviews").fetchone() == (1,)
    run.workspace.forget("census.md")
    assert row(extract(), "Lark 2")["reviewed"] == "radius: accepted"


def test_the_queue_starts_with_unit_slips_and_ends_with_outliers(extract, papers):
    sizes = [1.1, 1.3, 0.9, 1.6, 1.2, 0.8, 1.4, 1.0, 1250, 40]
    rows = "".join(f"| Crow {at} | {size} |\n" for at, size in enumerate(sizes))
    (papers / "crows.md").write_text(f"# Crows\n\n| Name | Radius (kpc) |\n|---|---|\n{rows}")
    (papers / "slip.md").write_text("# A slip\n\nLark 2 has a radius of 460 kpc.\n")
    queue = extract().queue()
    assert list(zip(queue["label"], queue["doubt"], strict=True)) == [
        *[("Lark 2", "unit slip")] * 2,
        ("Crow 8", "unit slip"),
        ("Lark 1", "conflict"),
        ("Lark-1", "conflict"),
        ("Crow 9", "outlier"),
    ]
    assert queue["reason"][0].startswith("1,000 times smaller than 460 kpc in slip.md")
    assert queue["reason"][5].startswith("Far from the other values of radius")


@given(st.integers(-(10**7), 10**7), st.integers(-12, 12), st.integers(1, 99), st.integers(1, 99))
def test_a_value_is_shown_with_every_printed_digit_and_can_be_typed_back(digits, exponent, down, up):
    value, lo, hi = (float(f"{number}e{exponent}") for number in (digits, digits - down, digits + up))
    read = sw.parse_quantity(written_numbers(value, lo, hi))
    assert (read.value, read.lo, read.hi) == pytest.approx(
        (value, lo, hi), rel=1e-9, abs=10.0**exponent / 1e6
    )


@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        ("3.5247485912 ± 0.0000000038 kpc", "3.5247485912 ± 0.0000000038 kpc"),
        ("2458765.12345 kpc", "2.45876512345 × 10^6 kpc"),
        ("1.20 ± 0.23 kpc", "1.20 ± 0.23 kpc"),
        ("1234.567 ± 0.002 ly", "0.37851996 ± 0.00000061 kpc"),
        ("1200 ly", "0.3679 kpc"),
    ],
)
def test_a_value_is_shown_as_precisely_as_it_was_printed(run, printed, shown):
    run.correct("Lark 2", "radius", printed)
    assert run.decisions()["value"].item() == shown


def test_what_was_rejected_in_review_can_be_restored_by_name(run):
    before = run.result()
    run.reject("Lark 2", "radius")
    run.reject("Lark 3")
    run.restore("Lark 2", "radius")
    run.restore("Lark 3")
    assert run.result().drop(columns="reviewed").equals(before)
    assert run.rejections().empty


def test_the_items_of_a_list_are_no_rivals_and_are_corrected_and_scored_one_by_one(ask, papers):
    class Galaxy(BaseModel):
        name: str
        bands: list[str]
        seen: bool

    (papers / "census.md").write_text("# Bands\n\nLark 1 was seen in the V and R bands.\n")
    run = ask({"name": "Lark 1", "bands": ["V", "R"], "seen": False}, fields=None, schema=Galaxy)
    assert run.queue().empty
    with pytest.raises(sw.ConfigError, match="several values"):
        run.correct("Lark 1", "bands", "I")
    run.correct(run.claims().query("value == 'R'"), "I")
    assert run.evaluate([{"name": "Lark 1", "bands": "I; V"}]).misses.empty
    assert run.evaluate(run.result(), reviewed=False).scores.loc["bands", "precision"] == 0.5
    run.correct("Lark 1", "seen", "yes")
    assert run.result().loc[0, ["bands", "seen"]].tolist() == [["V", "I"], True]


def test_decisions_follow_a_renamed_file(run, extract, papers):
    run.correct("Lark 2", "radius", "545 pc")
    run.add("Lark 3", "distance", 14.2)
    (papers / "census.md").rename(papers / "b.md")
    again = extract()
    again.correct("Lark 2", "radius", "554 pc")
    assert list(again.decisions()["record_id"]) == ["b.md", "b.md"]
    assert again.undo() == 1
    assert list(again.result()["reviewed"]) == ["", "radius: corrected", "distance: added", ""]
    assert again.result()["radius"][1] == 0.545
