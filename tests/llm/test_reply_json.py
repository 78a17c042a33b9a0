import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sciwidgets.errors import ReplyError, TooLongError
from sciwidgets.llm.reply_json import parse_reply

ANSWER = {"items": [{"name": "DF44", "radius": "4.7 kpc"}]}
TEXT = json.dumps(ANSWER)


@pytest.mark.parametrize(
    "content",
    [
        f"```json\n{TEXT}\n```",
        f"```\n{TEXT}",
        f"Sure! As in [12], with 10^{{8}} stars and ^{{}}: {TEXT} That's all [3].",
        f'<think>Perhaps {{"items": [{{"name": "wrong"}}]}}, or {{"</think>\n{TEXT}',
        f'Perhaps {{"items": [{{"name": "wrong"}}]}}</think>{TEXT}',
        f'The form is {{"items": [{{"name": "..."}}]}}.\n```json\n{TEXT}\n```',
        f'The form is {{"items": [...]}}, so: {TEXT}',
        f'With none I would say {{"items": []}}. {TEXT}',
        f"{TEXT}\n{TEXT}",
        f"\ufeff{TEXT}",
        '{"items": [{"name": "DF44", "radius": "4.7 kpc",},]}',
    ],
)
def test_json_is_found_in_what_surrounds_it(content):
    assert parse_reply(content) == ANSWER


@pytest.mark.parametrize(
    ("content", "value"),
    [
        ('Found: [{"a": 1}]', [{"a": 1}]),
        ("None found: []", []),
        ('{"a": 1}\n{"a": 2}', [{"a": 1}, {"a": 2}]),
        ('{"a": "</think> ``` ,]"}', {"a": "</think> ``` ,]"}),
        ('{"a": NaN, "b": "two\nlines"}', {"a": None, "b": "two\nlines"}),
    ],
)
def test_other_shapes_are_read(content, value):
    assert parse_reply(content) == value


@pytest.mark.parametrize(
    "latex",
    [
        *[
            r"\beta",
            r"\times",
            r"\nu",
            r"\rm",
            r"\frac{1}{2}",
            r"\mu",
            r"\rho",
            r"\theta",
            r"\tau",
            r"\nabla",
            r"\bar{x}",
            r"\bf",
            r"\upsilon",
            r"\AA",
            r"\%",
        ],
        r"$(2.1 \pm 0.3)\times10^{8}\,M_\odot$",
        r"T_{\rm eff} \text{K} \textit{E. coli} \rearth \nodata 1 \to 2, a \ne b \r{A}",
    ],
)
def test_unescaped_latex_is_kept_as_written(latex):
    assert parse_reply(f'{{"v": "{latex}"}}') == {"v": latex}
    assert parse_reply(json.dumps({"v": latex})) == {"v": latex}


@pytest.mark.parametrize(
    "text",
    ["a\tb", "one\ntwo", "a\r\nb", "the\nuclear", "x\ne.g. y", "a\tof", "a\textra", 'é "q" \\ / 😀', "1\t2"],
)
def test_real_escapes_still_work(text):
    assert parse_reply(json.dumps({"v": text})) == {"v": text}


def test_numbers_keep_their_printed_digits():
    numbers = parse_reply("[3.20, 1e8, 0.5, 12, -1.0E-3]")
    assert numbers == [3.2, 1e8, 0.5, 12, -0.001]
    assert [f"{number}" for number in numbers] == ["3.20", "1e8", "0.5", "12", "-1.0E-3"]


@pytest.mark.parametrize("end", range(3, len(TEXT)))
def test_a_reply_that_breaks_off_is_never_read_in_part(end):
    with pytest.raises(TooLongError):
        parse_reply(TEXT[:end])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("I found nothing, see [12].", "no JSON"),
        ("null", "no JSON"),
        ('{"items": [{"a": 1}, {"a": 2 kpc}]}', "malformed"),
        ('{"items": []} or {"items": [{"a": 2 kpc}]}', "malformed"),
        ('{"items": [{"a": 1}]} No, rather {"items": [{"a": 2}]}', "several"),
        ('<think>{"a": 1}', "thinking"),
        pytest.param('{"a":' + "[" * 200_000 + "]" * 200_000 + "}", "malformed", id="deep"),
        pytest.param('{"a": ' + "9" * 50_000 + "}", "malformed", id="huge number"),
    ],
)
def test_what_cannot_be_read_says_why(content, cause):
    with pytest.raises(ReplyError, match=cause):
        parse_reply(content)


plain = st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="<>[`"))
values = st.recursive(
    st.none() | st.integers() | plain, lambda inner: st.lists(inner) | st.dictionaries(plain, inner)
)


@given(
    values, st.booleans(), st.sampled_from(["{}", "```json\n{}\n```", "Here: {} Done.", "<think>[</think>{}"])
)
def test_sound_json_comes_back_unchanged(value, ascii_only, wrapper):
    assert parse_reply(wrapper.format(json.dumps({"v": value}, ensure_ascii=ascii_only))) == {"v": value}
