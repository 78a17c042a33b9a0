import pandas as pd
import pytest

import sciwidgets as sw
from sciwidgets.processors.labels import object_codes
from tests.cleaning.tables import table, value

MARKS = ["cited", "retracted", "unlinked radius", "unlinked name"]


def merged(*rows, **columns):
    frame = table([(f"p{i}", "DF44", row) for i, row in enumerate(rows)], radius="kpc", mass="Msun")
    return frame.assign(**columns).sci.dedupe().flag()


def both(radius, context=""):
    return {"radius": value(radius, 1), "mass": value(5, 1), "context": context}


@pytest.mark.parametrize("mark", MARKS)
def test_a_value_in_doubt_gives_way_to_a_papers_own(mark):
    row = merged(both(3, f"g band; {mark}"), both(4, "g band")).iloc[0]
    assert list(row[["radius", "context", "quality_flag"]]) == [4, "g band", "Confirmed"]


@pytest.mark.parametrize("mark", MARKS)
def test_a_value_in_doubt_is_never_confirmed(mark):
    assert list(merged(both(3, mark)).iloc[0][["context", "quality_flag"]]) == [mark, "Needs Review"]
    filled = merged(
        {"mass": value(5), "context": "g band"}, {"radius": value(3), "context": f"g band; {mark}"}
    )
    for result in (filled, filled.dedupe().flag(), pd.concat([filled, filled]).consolidate().flag()):
        assert result["context"][0] == f"g band; {mark.split()[0]} radius"
        assert result["quality_flag"][0] == "Needs Review"


def test_a_disagreement_with_a_cited_value_stays_visible():
    row = merged(both(30, "cited"), both(4)).iloc[0]
    assert list(row[["record_id", "radius", "conflicts"]]) == ["p1", 4, "radius"]


def test_a_condition_is_no_mark():
    assert merged(both(3, "excited state; retracted by 5 mm"))["quality_flag"][0] == "Confirmed"


def test_a_reviewed_value_wins_and_a_decision_stays_with_its_value():
    reviewed = ["mass: rejected", "radius: corrected", "radius: accepted; mass: accepted"]
    row = merged({"radius": value(3, 1)}, both(3.5), both(4), reviewed=reviewed).iloc[0]
    assert list(row[["radius", "reviewed", "conflicts"]]) == [3.5, "radius: corrected; mass: accepted", ""]


@pytest.mark.parametrize(
    ("names", "objects"),
    [
        (["LFP-1", "LFP-1"], 2),
        (["LFP-1", "LFP-2", "LFP-2", "LFP 2"], 3),
        (["ZIF-8", "ZIF-8"], 1),
        (["DF1", "DF-1"], 1),
        (["Kepler-1", "Kepler-1"], 1),
        (["Object A", "object a"], 1),
        ([f"NGC-{number}" for number in range(1, 41)] * 2, 40),
    ],
)
def test_a_series_that_papers_count_from_one_is_their_own(names, objects):
    papers = ["a" if row < len(names) / 2 else "b" for row in range(len(names))]
    frame = pd.DataFrame({"record_id": papers, "name": names})
    assert len(frame.sci.dedupe()) == len(set(object_codes(frame["name"], frame["record_id"]))) == objects


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    texts = {
        "a": "Dragonfly 44 has a radius of 4.6 ± 0.2 kpc. DF17 has a radius of 3.0 kpc.",
        "b": "DF44 has a radius of 9.0 ± 0.1 kpc.",
    }
    papers = pd.DataFrame({"record_id": list(texts), "title": ["A", "B"], "text": list(texts.values())})
    started = sw.extract(
        papers, fields="name, radius[kpc]", workspace=tmp_path_factory.mktemp("run") / "w.db"
    )
    started.result()
    return started


def test_a_cell_leads_back_to_its_claims_and_papers(run):
    cleaned = run.result().sci.crossmatch({"Dragonfly 44": "DF44"}).dedupe().flag()
    for row in ("df-44", "Dragonfly 44", 0):
        claims = cleaned.trace(run, row, "radius_lo")
        assert claims[["title", "value", "shown"]].to_numpy().tolist() == [["A", 4.6, True], ["B", 9, False]]
    assert "radius of 9.0" in claims["evidence"][1]
    assert list(run.result().sci.trace(run, "DF17")["field"]) == ["name", "radius"]


def test_a_trace_that_finds_nothing_says_why(run, caplog):
    cleaned = run.result().sci.dedupe()
    with pytest.raises(sw.ColumnError, match="Did you mean 'DF17'"):
        cleaned.trace(run, "DF177")
    with pytest.raises(sw.ConfigError, match="Pass the run"):
        cleaned.trace("DF17", "radius")
    assert cleaned.replace({"DF17": "X"}).trace(run, "X").empty
    assert "no row of this name in a" in caplog.text
