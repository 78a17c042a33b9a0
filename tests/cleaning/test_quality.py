import pandas as pd
import pytest

import sciwidgets as sw
from sciwidgets.processors import (
    CompletenessStep,
    CompositeValidator,
    DeduplicationStep,
    DefaultKeyNormalizer,
    KeywordExclusionValidator,
    NormalizationStep,
    NumericRangeValidator,
    ProcessorChain,
    QualityFlagStep,
    RecordValidator,
)
from tests.cleaning.tables import galaxies, without_attrs


def broken(validator, **entity):
    result = validator.validate(entity)
    assert result.is_valid == validator.is_valid(entity) == (not result.violations)
    return [(violation.field, violation.rule) for violation in result.violations]


def test_the_chain_of_classes():
    chain = ProcessorChain(
        [
            NormalizationStep("name", DefaultKeyNormalizer()),
            DeduplicationStep("_norm_key", source_column="record_id"),
            CompletenessStep(["radius", "distance", "mass"]),
            QualityFlagStep(review_threshold=50),
        ]
    )
    assert chain.process(galaxies())[
        ["_norm_key", "completeness_pct", "quality_flag"]
    ].to_numpy().tolist() == [
        ["df44", 100, "Confirmed"],
        ["df2", 100, "Needs Review"],
        ["vcc1287", 100, "Confirmed"],
        ["dgsati", 0, "Low Confidence"],
    ]


@pytest.mark.parametrize("frame", [galaxies(), without_attrs(galaxies())])
def test_completeness_counts_the_runs_fields(frame):
    assert list(frame.sci.completeness()["completeness_pct"]) == [100, 50, 100, 50, 100, 25]


def test_blanks_and_infinity_are_not_filled():
    cells = ["", " ", "n/a", "N/A", None, float("inf"), 0, False, "Na"]
    frame = pd.DataFrame({"a": pd.Series(cells, dtype=object), "b": [float("-inf")] * 8 + [0]})
    assert list(frame.sci.completeness(["a", "b"])["completeness_pct"]) == [0] * 6 + [50, 50, 100]


def test_the_threshold_is_included():
    frame = pd.DataFrame({"completeness_pct": [100, 99.9, 75, 74.9, None]})
    assert list(frame.sci.flag(75)["quality_flag"]) == [
        "Confirmed",
        *["Needs Review"] * 2,
        *["Low Confidence"] * 2,
    ]


def test_a_misspelt_column_gets_a_suggestion():
    with pytest.raises(sw.ColumnError, match="Did you mean 'radius'"):
        galaxies().sci.completeness(["raduis"])
    with pytest.raises(sw.ColumnError, match="Did you mean 'radius'"):
        galaxies().sci.validate(NumericRangeValidator({"raduis": (0, 1)}))


@pytest.mark.parametrize(
    ("entity", "rule"),
    [
        ({"r": 0}, None),
        ({"r": 10.0}, None),
        ({}, None),
        ({"r": float("nan")}, None),
        ({"r": "n.d."}, None),
        ({"r": "3.2 ± 0.4"}, None),
        ({"r": None, "r_hi": 50}, None),
        ({"r": 9, "r_lo": 7, "r_hi": 11}, None),
        ({"r": 11, "r_lo": 9, "r_hi": 13}, "range"),
        ({"r": "-1"}, "range"),
        ({"r": None, "r_lo": 20}, "range"),
        ({"r": "large"}, "number"),
        ({"r": float("inf")}, "number"),
    ],
)
def test_a_range(entity, rule):
    assert broken(NumericRangeValidator({"r": (0, 10)}), **entity) == ([("r", rule)] if rule else [])


@pytest.mark.parametrize(
    ("name", "passes"), [("Mock_12", False), ("a TOY-model", False), ("hammock", True), (None, True)]
)
def test_keywords_match_whole_words(name, passes):
    validator = KeywordExclusionValidator("name", ["mock", "toy model"])
    assert broken(validator, name=name) == ([] if passes else [("name", "keyword")])


class HasRadius(RecordValidator):
    def is_valid(self, entity):
        return entity["radius"] is not None


def test_a_composite_reports_every_violation_including_a_users_own():
    validator = CompositeValidator([HasRadius(), KeywordExclusionValidator("name", "mock")])
    assert broken(validator, name="mock", radius=None) == [("", "HasRadius"), ("name", "keyword")]


def test_a_validator_needs_no_base_class():
    class Never:
        def is_valid(self, entity):
            return False

    assert set(galaxies().sci.validate(Never())["violations"]) == {"Never refused the entity"}


def test_a_row_that_breaks_a_rule_is_kept_but_not_confirmed():
    flagged = galaxies().sci.flag()
    checked = flagged.validate(NumericRangeValidator({"distance": (None, 50)})).validate(HasRadius())
    result = checked.dedupe().flag()
    assert flagged["quality_flag"][0] == "Confirmed" and "quality_flag" not in checked
    assert result["quality_flag"][0] == "Needs Review"
    assert list(result["violations"][:3]) == [
        "distance is 100, outside -inf to 50",
        "HasRadius refused the entity",
        "",
    ]


@pytest.mark.parametrize(
    "build",
    [
        lambda: NumericRangeValidator({"r": (5, 1)}),
        lambda: NumericRangeValidator({"r": 5}),
        lambda: KeywordExclusionValidator("name", [""]),
        lambda: CompositeValidator([HasRadius]),
        lambda: RecordValidator().validate({}),
        lambda: QualityFlagStep(150),
        lambda: ProcessorChain([QualityFlagStep]),
        lambda: NormalizationStep("name", str.lower),
    ],
)
def test_a_wrong_setting_is_refused(build):
    with pytest.raises(sw.ConfigError):
        build()
