from pathlib import Path

import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

import sciwidgets as sw

TRUTH = Path(__file__).parents[1] / "samples" / "true_values.csv"


def misses(evaluation):
    return [tuple(row) for row in evaluation.misses[["label", "field", "kind"]].to_numpy()]


def test_the_sample_papers_score_full_marks_against_their_true_values(extract):
    evaluation = extract(sw.SAMPLE_FIELDS, sw.sample_papers()).evaluate(TRUTH)
    assert (evaluation.precision, evaluation.recall, len(evaluation.misses)) == (1, 1, 0)
    assert evaluation.scores.loc["radius", "labelled"] == 41


def test_wrong_missed_and_extra_values_are_counted_by_field(run):
    labels = {
        "paper": ["census"] * 3,
        "Name": ["lark-1", "Lark 3", "Lark 4"],
        "radius": [0.61, 0.4, 0.2],
        "distance": [11.8, 14.2, None],
        "remarks": ["", "", ""],
    }
    evaluation = run.evaluate(pd.DataFrame(labels))
    scores = evaluation.scores[["precision", "recall"]].round(2).T.to_dict("list")
    assert scores == {"name": [0.67, 0.67], "radius": [0.33, 0.33], "distance": [0.5, 0.5], "all": [0.4, 0.4]}
    assert sorted(misses(evaluation)) == [
        *(("Lark 2", field, "extra") for field in ("distance", "name", "radius")),
        ("Lark 3", "distance", "missed"),
        ("Lark 3", "radius", "wrong"),
        *(("Lark 4", field, "missed") for field in ("name", "radius")),
    ]
    assert "Precision 40.0%, recall 40.0%: 1 wrong, 3 missed, 3 extra." in repr(evaluation)
    assert "match no field: remarks" in evaluation._repr_html_()
    assert run.evaluate(labels, only_labelled=True).precision == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("column", "cell", "right"),
    [
        ("radius", "0.455", True),
        ("radius", "0.5", True),
        ("radius", "0.50", False),
        ("radius", "0.456", False),
        ("radius", "455", False),
        ("radius", "455 ± 9 pc", True),
        ("radius", "0,455", True),
        ("radius", "< 0.455", False),
        ("Radius (pc)", "455", True),
        ("radius[pc]", "455", True),
        ("radius_pc", "455", True),
        ("log radius (pc)", "2.66", True),
        ("log radius (pc)", "2.67", False),
    ],
)
def test_units_and_printed_precision_decide_what_is_right(run, column, cell, right):
    Path("labels.csv").write_text(f"\ufeffname;{column}\nLark 2;{cell}\n", encoding="utf-8")
    assert run.evaluate("labels.csv", only_labelled=True).recall == right


def test_one_label_vouches_for_one_value_of_its_paper_and_context(extract, papers):
    rows = "| Name | Radius at 20 K (kpc) | Radius at 120 K (kpc) |\n|---|---|---|\n| Lark 1 | 3.2 | 3.2 |\n"
    (papers / "census.md").write_text(f"# Twice\n\n{rows}")
    run = extract()
    label = {"record_id": "census.md", "name": "Lark 1", "radius": 3.2}
    assert run.evaluate([label]).precision == 0.5
    assert "120 K" in run.evaluate([label | {"context": "20 K"}]).misses["context"].item()


def test_without_papers_every_value_of_an_object_is_held_against_its_label(run):
    evaluation = run.evaluate(pd.DataFrame({"distance": [19.6]}, index=pd.Index(["Lark 1"], name="object")))
    assert evaluation.recall == 1
    assert evaluation.misses.query("kind == 'wrong'")["extracted"].item() == "11.8 ± 0.7 Mpc"


def test_decisions_count_unless_the_extractor_alone_is_scored(run):
    labels = [{"name": "Lark 2", "radius": 0.545, "paper": "census.md"}, {"name": "X", "paper": "gone.pdf"}]
    run.correct("Lark 2", "radius", 0.545)
    assert (run.evaluate(labels).recall, run.evaluate(labels, reviewed=False).recall) == (1, 0)
    assert "decisions applied: 1" in repr(run.evaluate(labels))
    assert "not in the run: gone.pdf" in repr(run.evaluate(labels))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (3, "DataFrame or a file"),
        ([], "no rows"),
        ([{"galaxy": "a", "radius": 1}], "need a column 'name'"),
        ([{"name": "a", "size": 1}], "named like a field"),
        ([{"name": "a", "radius": 1, "radius (pc)": 1}], "radius twice"),
        ([{"name": "a", "radius": "big"}], "row 1 of the labels, under 'radius': 'big'"),
        ([{"name": "a", "radius (kg)": 1}], "Cannot convert 'kg'"),
        ([{"name": "a", "radius": 1, "paper": "x"}], "none of the run's"),
        (pd.DataFrame([[1, 2]], columns=["name", "name"]), "two columns"),
    ],
)
def test_labels_that_cannot_be_used_say_why(run, labels, message):
    with pytest.raises(sw.SciwidgetsError, match=message):
        run.evaluate(labels)


def test_an_audit_gives_a_rate_only_once_its_sample_is_checked(extract, papers):
    rows = "".join(f"| Crow {at} | {1 + at / 100:.2f} |\n" for at in range(60))
    (papers / "crows.md").write_text(f"# Crows\n\n| Name | Radius (kpc) |\n|---|---|\n{rows}")
    run = extract(source=papers / "crows.md")
    audit = run.audit(20)
    sample = audit.sample
    run.reject(sample.iloc[0])
    run.correct(sample.iloc[1], 9)
    run.correct(sample.iloc[2], sample["value"][2])
    run.correct(sample["label"][3], "name", "Raven")
    assert (audit.checked, audit.error_rate, audit.interval) == (3, None, None)
    assert "3 checked so far" in repr(audit)
    run.accept(sample[3:])
    again = extract(source=papers / "crows.md").audit(20)
    assert (again.errors, again.error_rate) == (3, 0.15)
    assert again.interval == pytest.approx(proportion_confint(3, 20, method="beta"))
    assert "15.0% (95% confidence interval 3.2% to 37.9%)" in run.report().read_text(encoding="utf-8")
    assert list(run.audit(30).sample["text"][4:20]) == list(sample["text"][4:])
    assert set(run.audit(20, seed=1).sample["text"]) != set(sample["text"])


def test_an_audit_of_every_value_has_no_uncertainty(run):
    audit = run.audit(1000)
    run.accept(audit.sample)
    assert (audit.size, audit.interval) == (6, (0, 0))
    assert "all 6 values" in repr(audit)
    for wrong in ({"n": 0}, {"confidence": 95}):
        with pytest.raises(sw.ConfigError):
            run.audit(**wrong)


def test_two_runs_are_compared_value_by_value_whatever_their_units(ask, extract):
    model = ask(
        {"name": "Lark 1", "radius": "612 ± 30", "distance": "12.6"},
        {"name": "Lark 3", "radius": "338", "distance": "14.2 million parsecs"},
        {"name": "Lark 2", "radius": "455"},
    )
    comparison = model.compare(extract("name, radius[pc], distance[Mpc], mass[Msun]"))
    assert comparison.same == 3
    changes = comparison.changes[["label", "change", "this", "other"]].to_numpy().tolist()
    assert ["Lark 1", "value", "12.6 Mpc", "11.8 ± 0.7 Mpc"] in changes
    assert ["Lark 2", "only other", "", "12.6 Mpc"] in changes
    assert "only one run read them: 1" in repr(comparison)
    assert "only one run has them: mass" in comparison._repr_html_()


def test_only_runs_with_something_in_common_are_compared(run, extract):
    with pytest.raises(sw.ConfigError, match="no field in common"):
        run.compare(extract("name, mass[Msun]"))
    with pytest.raises(sw.ConfigError, match="evaluate"):
        run.compare(run.result())


@pytest.mark.parametrize("column", ["radius_unit", "Radius units", "unit"])
def test_a_column_of_units_applies_to_its_field(run, column):
    labels = {"name": ["Lark 2", "Lark 3"], "radius": [455, 0.338], column: ["pc", "kpc"]}
    assert run.evaluate(labels).recall == 1


def test_a_run_s_own_table_serves_as_labels_whatever_its_marks(ask):
    run = ask({"name": "Lark 2", "distance": "14.2"})
    assert "unlinked" in run.result()["context"].item()
    run.result().to_csv("checked.csv")
    assert run.evaluate("checked.csv").misses.empty


def test_labels_that_are_no_table_are_refused(run):
    with pytest.raises(sw.ColumnError, match="list of rows"):
        run.evaluate({"name": "Lark 2", "radius": 1})


def test_a_run_that_is_still_going_is_scored_once_it_has_ended(papers):
    def started():
        return sw.extract(papers, "name, radius[kpc]")

    assert started().evaluate([{"name": "Lark 2", "radius": 0.455}]).recall == 1
    assert started().compare(started()).same == started().audit().size == 3
