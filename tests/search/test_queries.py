"""The query language, on both text stores."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sciwidgets.search import Document, MemoryTextStore, QueryError, SqliteTextStore

BODIES = {
    "df2": "The galaxy NGC 1052−DF2 lacks dark matter.",
    "df4": "The galaxy NGC 1052-DF4 has a dark and massive halo of matter.",
    "cpp": "Written in C++17, then C#.",
    "c": "Written in C, at 5 °C.",
    "alpha": "α-Pinene, (E)-caryophyllene and TNFα in 5 µm Müller flasks.",
    "beta": "β-pinene with Ca(OH)2, Ca^{2+} and a Nd:YAG laser. Na was not found.",
    "garnet": "Li₇La₃Zr₂O₁₂ conducts Na⁺ at 10⁸ Hz in a \ufb01ne pow\u00adder.",
    "tex": "Li_7La_3Zr_2O_{12} and 108 others.\0\ud800",
    "cjk": "超扩散星系的半径很大。 Диффузная галактика.",
}


@pytest.fixture(params=["memory", "sqlite"])
def store(request):
    store = MemoryTextStore() if request.param == "memory" else SqliteTextStore("text.db")
    store.add(Document(name, body=body) for name, body in BODIES.items())
    store.add([Document("head", "Dark galaxies", "A survey.", author="Ames", year="2019", id="10.1/x.y")])
    return store


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("NGC 1052-DF2", "df2"),
        ('"ngc 1052–df2"', "df2"),
        ("C++", "cpp"),
        ("c#", "cpp"),
        ("C", "c"),
        ("α-pinene", "alpha"),
        ("alpha-pinene", "alpha"),
        ("pinene", "alpha beta"),
        ("(E)-caryophyllene TNF-α μm muller", "alpha"),
        ("Ca(OH)2 Ca²⁺ Ca2+ Nd:YAG", "beta"),
        ("Li7La3Zr2O12", "garnet tex"),
        ("Na+", "garnet"),
        ("Na", "beta garnet"),
        ("10^8 fine powder", "garnet"),
        ("108", "tex"),
        ("星系 ДИФФУЗНАЯ", "cjk"),
        ("系星", ""),
        ("dark matter", "df2 df4"),
        ("“dark matter”", "df2"),
        ("galax*", "df2 df4 head"),
        ('"dark mat"*', "df2"),
        ("galaxy NOT halo", "df2"),
        ("galaxy AND NOT halo", "df2"),
        ("galaxy -halo", "df2"),
        ("halo | laser", "df4 beta"),
        ("lacks OR galaxy AND halo", "df2 df4"),
        ("(lacks OR galaxy)AND(halo)", "df4"),
        ("NOT (dark OR pinene OR written OR Li7*)", "cjk"),
        ("NOT NOT halo", "df4"),
        ("dark NEAR/3 matter", "df2"),
        ("matter NEAR/4 dark", "df2 df4"),
        ("dark NEAR matter", "df2 df4"),
        ('NEAR(galaxy "dark matter", 4)', "df2"),
        ("NEAR(dark matter,0) OR laser", "df2 beta"),
        ("NEAR(dark matter)", "df2 df4"),
        ("title:dark", "head"),
        ("Title: (dark OR halo)", "head"),
        ("text:dark", "df2 df4"),
        ("abstract:survey authors:ames doi:10.1/x.y", "head"),
        ("year:2018..2020 year:2019.. year:2019", "head"),
        ("year:..2018", ""),
        ('"NOT" found', "beta"),
        ("Galaxy: lacks ± matter", "df2"),
        ("'; DROP TABLE papers; --", ""),
    ],
)
def test_matches(store, query, expected):
    assert {hit.record_id for hit in store.search(query)} == set(expected.split())


@pytest.mark.parametrize(
    ("query", "position", "words"),
    [
        ('dark "matter', 5, "never closed"),
        ("a (b OR c", 2, "never closed"),
        ("a b)", 3, "closes nothing"),
        ("dark AND", 8, "missing"),
        ("OR dark", 0, "missing"),
        ("a ()", 3, "missing"),
        ("title:", 6, "missing"),
        ("a titel:dark", 2, "Did you mean title"),
        ("colour:red", 0, "The fields are"),
        ("*pinene", 0, "substring"),
        ("gal*xy", 3, "prefix"),
        ("*", 0, "prefix"),
        ("a NEAR/x b", 2, "distance"),
        ("a NEAR/3 (b OR c)", 9, "word or phrase"),
        ("NEAR/3 b", 0, "before"),
        ("a NEAR b NEAR c", 9, "chained"),
        ("NEAR(a, 3)", 6, "two terms"),
        ("NEAR(a b", 5, "two terms"),
        ("year:soon", 5, "no year"),
        ("± %", 0, "no word"),
        ('a ""', 2, "no word"),
        pytest.param("(" * 999, 13, "deeply", id="deep"),
        pytest.param("a " * 2001, 4000, "too many", id="many"),
        pytest.param("a" * 10**6, 50_000, "too long", id="long"),
    ],
)
def test_a_malformed_query_gets_its_position_and_a_hint(query, position, words):
    with pytest.raises(QueryError, match=words) as raised:
        MemoryTextStore().search(query)
    error = pickle.loads(pickle.dumps(raised.value))
    assert error.position == position
    assert f"position {position}" in str(error)
    assert error.hint in str(error)


@pytest.mark.parametrize(
    "level", ["(a OR b c NOT ", "(a OR NOT b NOT c ", "NOT ", "(a OR b c ", "(a OR NOT b NOT "]
)
def test_sqlite_takes_the_deepest_query_that_the_parser_does(store, level):
    with pytest.raises(QueryError, match="deeply"):
        for depth in range(99):
            store.search(level * depth + "NEAR(x y)" + ")" * depth * level.count("("))


def test_substrings(store):
    def found(query):
        return {hit.record_id: hit for hit in store.search(query, substrings=True)}

    assert set(found("inen NOT laser")) == {"alpha"}
    assert set(found("La3Zr OR 星系")) == {"garnet", "tex", "cjk"}
    (hit,) = found("052-df2").values()
    assert [hit.text[start:end] for start, end in hit.marks] == ["052−DF2"]
    store.add([Document("alpha", body="Limonene."), Document("new", body="Terpinene.")])
    store.remove(["beta"])
    assert set(found("inen")) == {"new"}
    for query, words in (("ab", "too short"), ("dark NEAR matter", "whole words")):
        with pytest.raises(QueryError, match=words):
            found(query)


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("NGC 1052-DF2", ["NGC 1052−DF2"]),
        ("alpha-pinene muller", ["α-Pinene", "Müller"]),
        ("Na+ powd*", ["Na⁺", "pow\u00adder"]),
        ("C++", ["C++"]),
        ("星系", ["星系"]),
        ("halo NOT lacks", ["halo"]),
        ("title:galaxies", ["galaxies"]),
    ],
)
def test_a_snippet_marks_the_paper_s_own_spelling(store, query, marked):
    (hit,) = store.search(query)
    assert [hit.text[start:end] for start, end in hit.marks] == marked


def test_a_snippet_is_the_stretch_with_the_most_terms():
    store, filler = MemoryTextStore(), "ø and so on " * 60
    store.add([Document("a", body=f"Mass first.\n{filler} mass {filler} the mass and radius {filler}")])
    (hit,) = store.search("mass radius")
    assert [hit.text[start:end] for start, end in hit.marks] == ["mass", "radius"]
    assert hit.text[0] == hit.text[-1] == "…"
    assert len(hit.text) < 240


def test_a_title_counts_for_more_than_a_body_and_a_reference_for_less():
    store = MemoryTextStore()
    store.add(Document(field, **{field: "quasar survey"}) for field in ("references", "body", "title"))
    assert [hit.record_id for hit in store.search("quasar")] == ["title", "body", "references"]
    assert [hit.record_id for hit in store.search("quasar", 1, among={"references"})] == ["references"]


WORDS = st.sampled_from(["a", "b", "ab", "c"])


def near(one, other, distance):
    def holds(body):
        places = [[at for at, word in enumerate(body) if word == wanted] for wanted in (one, other)]
        return any(abs(first - second) - 1 <= distance for first in places[0] for second in places[1])

    return f"{one} NEAR/{distance} {other}", holds


# Each is a query, and a test of a list of words that says the same in Python.
QUERIES = st.recursive(
    st.one_of(
        st.builds(lambda word: (word, lambda body: word in body), WORDS),
        st.builds(lambda word: (f"{word}*", lambda body: any(each.startswith(word) for each in body)), WORDS),
        st.builds(
            lambda a, b: (f'"{a} {b}"', lambda body: f" {a} {b} " in f" {' '.join(body)} "), WORDS, WORDS
        ),
        st.builds(near, WORDS, WORDS, st.integers(0, 2)),
    ),
    lambda inner: st.one_of(
        st.builds(lambda a: (f"NOT {a[0]}", lambda body: not a[1](body)), inner),
        st.builds(lambda a, b: (f"({a[0]} OR {b[0]})", lambda body: a[1](body) or b[1](body)), inner, inner),
        st.builds(lambda a, b: (f"({a[0]} {b[0]})", lambda body: a[1](body) and b[1](body)), inner, inner),
    ),
    max_leaves=5,
)


@given(
    st.lists(st.lists(WORDS, max_size=6), min_size=4, max_size=12), st.lists(QUERIES, min_size=3, max_size=5)
)
def test_matches_are_those_of_reading_every_paper(bodies, queries):
    store = MemoryTextStore()
    store.add(Document(str(number), body=" ".join(body)) for number, body in enumerate(bodies))
    for query, holds in queries:
        expected = {str(number) for number, body in enumerate(bodies) if holds(body)}
        assert {hit.record_id for hit in store.search(query, None)} == expected, query


SYNTAX = [
    *'()"*:-,+#^_{}\\\0\n\ud800',
    " ",
    " ",
    "AND",
    "OR",
    "NOT",
    "NEAR",
    "/2",
    "title:",
    "year:",
    "α",
    "星",
    "ab",
]


@given(st.lists(st.sampled_from(SYNTAX) | st.text(max_size=3), max_size=12).map("".join), st.booleans())
def test_any_text_is_found_as_a_phrase_and_is_a_query_or_a_query_error(text, substrings):
    store = MemoryTextStore()
    store.add([Document("a", body=text)])
    phrase = '"{}"'.format(text.translate(dict.fromkeys(map(ord, '"“”„*'), " ")))
    for query in (text, phrase):
        try:
            hits = store.search(query, substrings=substrings)
        except QueryError as error:
            assert 0 <= error.position <= len(query)
        else:
            assert hits or query == text or substrings
            assert all(0 <= start < end <= len(hit.text) for hit in hits for start, end in hit.marks)
