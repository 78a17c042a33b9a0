import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sciwidgets import ConfigError
from sciwidgets.yamltext import parse_yaml


def test_anchors_and_merges_work():
    text = "a: &ids {by: [run, event], k: 3}\nb: {<<: *ids, k: 5}\nc: *ids"
    assert parse_yaml(text, "job") == {
        "a": {"by": ["run", "event"], "k": 3},
        "b": {"by": ["run", "event"], "k": 5},
        "c": {"by": ["run", "event"], "k": 3},
    }


def test_numbers_and_names_mean_what_they_look_like():
    text = "{norm: 1e-18, e: 1.0E5, id: 010, time: 1:30, NO: no, on: -.inf, true: 1_000}"
    assert parse_yaml(text, "job") == {
        "norm": 1e-18,
        "e": 1e5,
        "id": "010",
        "time": "1:30",
        "NO": False,
        "on": float("-inf"),
        True: 1000,
    }


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: sk-secret", "line 3 is given twice"),
        ("a: 1\napi_key: sk-secret: x", "not valid YAML at line 2"),
        ("a: !!bool sk-secret", "not valid YAML"),
        ("a: !!python/name:os.getcwd", "not valid YAML"),
        ("? [a]\n: 1", "not valid YAML"),
        ("a: &a [*a]", "inside its own anchor"),
        pytest.param(BOMB, "over 1,000,000 values", id="aliases"),
        pytest.param("[" * 200 + "]" * 200, "more than 50 levels", id="deep"),
        pytest.param("#" * 2_000_000, "over 1 MiB", id="large"),
    ],
)
def test_a_mistake_is_placed_and_never_quoted(text, message):
    with pytest.raises(ConfigError, match=message) as caught:
        parse_yaml(text, "job")
    assert "secret" not in str(caught.value)
    assert caught.value.__context__ is None


@given(st.text("ab1e.:-&*![]{},'\"<?| \n", max_size=30))
def test_any_text_is_read_or_refused(text):
    try:
        parse_yaml(text, "job")
    except ConfigError as error:
        assert "line" in str(error) or "not valid YAML" in str(error)


@given(
    st.dictionaries(st.text("abc", min_size=1), st.integers() | st.floats(allow_nan=False) | st.booleans())
)
def test_what_pyyaml_writes_comes_back(settings):
    assert parse_yaml(yaml.safe_dump(settings), "job") == settings
