"""Adding, searching, filtering and forgetting."""

import datetime
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import sciwidgets as sw
from sciwidgets.search import MemoryTextStore, MemoryVectorStore
from sciwidgets.workspace import Store
from tests.search.conftest import add, ids


def test_a_result_has_titles_scores_and_marked_snippets(ws):
    found = ws.search("dark matter")
    assert list(found.columns) == ["record_id", "title", "score", "snippet"]
    assert ids(found) == ["df2", "df4"]
    assert found["title"][0] == "A galaxy lacking dark matter"
    assert found["score"].is_monotonic_decreasing
    assert found["snippet"][1] == "NGC 1052-DF4 has little **dark matter** and a large radius."
    assert ws.search("nothing").dtypes.equals(found.dtypes)
    assert len(ws.search()) == len(ws.search(" ", limit=None)) == 6


def test_an_empty_workspace_finds_nothing():
    ws = sw.Workspace()
    assert ws.search("a", filters={"year": 2020}).empty
    assert ws.facets().empty
    assert ws.forget("a") == 0


def test_add_reports_each_paper_and_lists_a_copy_once(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    for name in ("a.md", "copy.md"):
        (folder / name).write_text("# Quasars\n\nA quasar is bright.")
    (folder / "broken.pdf").write_bytes(b"")
    ws = sw.Workspace()
    for _ in range(2):
        assert list(ws.add(folder)["status"]) == ["done", "failed", "duplicate"]
        assert ids(ws.search("quasar")) == ["a.md"]
    ws.forget("a.md")
    assert ids(ws.search("quasar")) == ["copy.md"]


def test_a_run_s_papers_are_found_and_a_result_is_a_source():
    sw.extract(sw.sample_papers(), "name, radius[kpc]", workspace="all.db").result()
    with closing(sqlite3.connect("all.db")) as file:
        assert not file.execute("SELECT name FROM sqlite_master WHERE name GLOB 'index_*'").fetchall()
    found = sw.Workspace("all.db").search("title:wren OR title:sorrel")
    table = sw.extract(found, sw.SAMPLE_FIELDS).result()
    assert set(table["record_id"]) == set(ids(found)) != set()


def test_abstract_and_references_are_fields_of_their_own():
    text = "## Abstract\n\nQuasars.\n\n## Results\n\nPulsars.\n\n## References\n\n[1] Ames, Blazars."
    rows = {"record_id": ["marked", "given", "only"], "text": [text, "On pulsars, too.", ""]}
    ws = sw.Workspace()
    ws.add(
        pd.DataFrame(rows | {"title": rows["record_id"], "abstract": ["", "Quasars again.", "Just quasars."]})
    )
    assert set(ids(ws.search("abstract:quasars"))) == {"marked", "given", "only"}
    assert ids(ws.search("abstract:pulsars OR body:blazars")) == []
    assert ids(ws.search("references:blazars")) == ["marked"]


@pytest.mark.parametrize("mode", ["text", "substring", "hybrid", "vector"])
def test_every_index_follows_changes_made_elsewhere(ws, embedder, mode):
    def found(query="oil"):
        return set(ids(ws.search(f'"{query}"', filters={"text": "full"}, mode=mode)))

    ws.embed(embedder)
    assert found() == {"pine", "fir"}
    Store(ws.path).forget("pine")
    add(sw.Workspace(), fir="Now about resin.")
    add(other := sw.Workspace("other.db"), rose="Rose oil.")
    other.search("oil")
    ws.merge(other)
    assert found() == {"rose"}
    assert found("resin") == {"fir"}


def test_forget_leaves_nothing_of_a_paper_in_any_index(ws, embedder):
    ws.embed(embedder)
    ws.search("oil", filters={"year": 2016}, mode="substring")
    assert ws.forget(iter(["pine", "unknown"])) == 1
    with closing(sqlite3.connect(ws.path)) as file:
        for table, word in (("index_words", "caryophyllene"), ("index_trigrams", "caryo")):
            assert not file.execute(f"SELECT rowid FROM {table}(?)", (word,)).fetchall()
        dump = "\n".join(line for line in file.iterdump() if "X'" not in line or "index_vectors" in line)
    assert "Fir oil" in dump
    assert not any(trace in dump for trace in ("Pine oil", '"pine"', "2016"))


@pytest.mark.parametrize("table", ["words", "documents", "document_ids", "facts", "vectors", "vector_state"])
def test_a_missing_index_is_rebuilt(ws, embedder, table):
    ws.embed(embedder)
    before = ws.search("oil", filters={"year": (2000, None)})
    ws.database.execute(f"DROP TABLE index_{table}")
    pd.testing.assert_frame_equal(ws.search("oil", filters={"year": (2000, None)}), before)


def test_an_index_made_by_other_rules_is_rebuilt(ws, monkeypatch):
    ws.search("oil")
    ws.database.execute("UPDATE index_documents SET title = 'stale'")
    monkeypatch.setattr("sciwidgets.search.words.VERSION", "newer")
    assert list(sw.Workspace().search("pine")["title"]) == ["Pine oil"]


def test_other_stores_can_hold_the_indexes(ws, embedder):
    other = sw.Workspace(text_store=MemoryTextStore(), vector_store=(vectors := MemoryVectorStore()))
    other.embed(embedder)
    ws.embed(embedder)
    pd.testing.assert_frame_equal(other.search("galaxy distance"), ws.search("galaxy distance"))
    assert len(vectors.versions()) == 6


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"year": 2019}, "df4"),
        ({"Year": "2019"}, "df4"),
        ({"year": np.array([2016, 2019])}, "pine df4"),
        ({"year": []}, ""),
        *(
            ({"year": span}, "df2 df4")
            for span in [(2018, 2019), "2018..2019", "2018-2019", range(2018, 2020), slice(2018, 2019)]
        ),
        ({"year": {"min": 2018, "lt": 2020}}, "df2 df4"),
        ({"year": (2020, None)}, "fir sim"),
        ({"year": ">2020"}, "sim"),
        ({"year": (-np.inf, 2017)}, "pine"),
        ({"authors": "dunn", "year": ">=2017"}, "fir"),
        ({"journal": ("Ions", "Code")}, "llzo sim"),
        ({"record_id": ["fir", "sim"], "venue": "Oils"}, "fir"),
        ({"retracted": "true"}, ""),
    ],
)
def test_filters(ws, filters, expected):
    assert set(ids(ws.search(filters=filters))) == set(expected.split())


def test_any_column_of_a_frame_is_a_filter_and_a_facet():
    ws = sw.Workspace()
    columns = {
        "Dose": [0.5, 2, "unknown"],
        "tags": [["x", "y"], ["y"], []],
        "doi": ["10.1000/A", "10.1000/b", ""],
    }
    dates = ["2020-01-31", "2020-03-01T09:00", "2021-01-01"]
    ws.add(pd.DataFrame({"id": list("abc"), "text": ["One.", "Two.", "Three."], "day": dates, **columns}))
    assert ids(ws.search(filters={"dose": (1, None)})) == ["b"]
    assert ids(ws.search(filters={"day": ("2020-02-01", datetime.date(2020, 3, 1))})) == ["b"]
    assert ids(ws.search(filters={"doi": "https://doi.org/10.1000/a"})) == ["a"]
    assert ws.facets(names="tags").values.tolist() == [["tags", "y", 2], ["tags", "x", 1]]
    assert "tags" in set(ws.facets()["facet"])


@pytest.mark.parametrize("mode", ["text", "vector", "hybrid"])
def test_filters_apply_before_the_cut(embedder, mode):
    texts = [f"Oil oil {number}." for number in range(300)] + ["Much else, and last of all some oil."]
    ws = sw.Workspace()
    ws.add(pd.DataFrame({"text": texts, "year": [2000] * 300 + [2020]}))
    ws.embed(embedder)
    assert ids(ws.search("oil", limit=1, filters={"year": 2020}, mode=mode)) == ["300"]


def test_facets_count_every_match(ws):
    counts = ws.facets("galaxy", {"year": (None, 2020)}, names=["author", "journal"])
    assert counts.values.tolist() == [["author", "Ames", 2], ["author", "Bell", 1], ["venue", "Sky", 2]]
    assert ws.facets(limit=1).query("facet == 'venue'").values.tolist() == [["venue", "Oils", 2]]


def test_a_filter_that_no_paper_has_a_value_for_says_so(ws, caplog):
    assert ws.search("oil", filters={"license": "CC0"}).empty
    assert "No paper in the workspace has a known licence" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"query": 5}, "must be text"),
        ({"limit": 0}, "limit"),
        ({"mode": "fuzzy"}, "text, substring, vector, hybrid"),
        ({"mode": "semantic"}, "embed"),
        ({"filters": "year"}, "dict"),
        ({"filters": {"yaer": 1}}, "Did you mean 'year'"),
        ({"filters": {"year": None}}, "Give a value"),
        ({"filters": {"year": (2020, 2010)}}, "low to high"),
        ({"filters": {"year": {"after": 1}}}, "min and max"),
        ({"filters": {"year": {"min": "soon"}}}, "numbers or dates"),
        ({"filters": {"year": [">2000", "<2020"]}}, "one range"),
    ],
)
def test_a_wrong_argument_is_explained(ws, arguments, words):
    with pytest.raises(sw.ConfigError, match=words):
        ws.search(**{"query": "oil"} | arguments)


def test_odd_ids_survive(embedder):
    odd = ["NA", "2401.00010", 'a"b\0', "\ud800"]
    ws = sw.Workspace()
    ws.add(pd.DataFrame({"id": odd, "text": [f"Oil {n}." for n in range(4)], "year": 2020}, dtype=object))
    ws.embed(embedder)
    assert sorted(ids(ws.search("oil", filters={"year": 2020}))) == sorted(odd)


def test_forget_takes_a_search_result(ws):
    with pytest.raises(sw.ConfigError, match="no record_id"):
        ws.forget(ws.search("oil")[["title"]])
    assert ws.forget(ws.search("oil")) == 2
    assert ws.search("oil").empty


@pytest.mark.parametrize("mode", ["text", "substring"])
def test_a_korean_word_is_found_before_its_ending(ws, mode):
    add(ws, korean="은하의 크기를 측정했다.")
    assert ws.search("은하", mode=mode)["snippet"].tolist() == ["**은하**의 크기를 측정했다."]
