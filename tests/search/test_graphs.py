"""Graphs of papers and of evidence. Every paper and value here is fictional."""

import pandas as pd
import pytest
from lxml import etree

import sciwidgets as sw
from tests.search.conftest import add

HOSTILE = '<img src=x onerror="alert(1)">'


def links(graph):
    return {tuple(row) for row in graph.edges[["source", "target", "kind", "weight"]].values}


@pytest.fixture
def cited():
    references = {
        "a": ["doi:10.1000/B", "doi:10.9000/x", "pmid:77"],
        "b": [],
        "c": ["doi:10.9000/x", "pmid:77"],
        "d": ["doi:10.1000/a", "https://doi.org/10.1000/e"],
        "e": ["doi:10.1000/f"],
        "f": [],
    }
    ws = sw.Workspace()
    rows = [
        (name, f"{HOSTILE} {name}", f"Word{name}.", f"10.1000/{name}", cites)
        for name, cites in references.items()
    ]
    ws.add(pd.DataFrame(rows, columns=["id", "title", "text", "doi", "references"]))
    return ws


def test_citation_co_citation_and_coupling(cited):
    graph = cited.graph("a", kinds="citation, co_citation, bibliographic coupling")
    assert links(graph) == {
        ("a", "b", "citation", 1),
        ("d", "a", "citation", 1),
        ("a", "e", "co-citation", 1),
        ("a", "c", "coupling", 1),
    }
    assert list(graph.nodes["record_id"]) == list("abdce")
    assert repr(graph) == "<Graph of 5 nodes; edges: 2 citation, 1 coupling, 1 co-citation>"


def test_limit_depth_and_forget(cited):
    assert len(cited.graph("a", limit=1).nodes) == 2
    deep = cited.graph("a", kinds=["citation"], depth=3)
    assert dict(deep.nodes[["id", "steps"]].values) == {"a": 0, "b": 1, "d": 1, "e": 2, "f": 3}
    assert len(deep.edges) == 4
    cited.forget("d")
    assert links(cited.graph("a", kinds=["citation", "co-citation"])) == {("a", "b", "citation", 1)}


def test_a_reference_with_no_id_is_matched_by_its_whole_title():
    title = "Sizes of dwarf galaxies in voids"
    listing = "Some text.\n\n## References\n\n[1] Ames, A. (2001). {}. Sky 1, 2."
    texts = {"a": "Text.", "b": listing.format(title.upper()), "c": listing.format(f"{title} and walls")}
    ws = sw.Workspace()
    ws.add(pd.DataFrame({"id": list(texts), "title": [title, "B", "C"], "text": texts.values()}))
    assert [links(ws.graph(name, kinds="citation")) for name in "abc"] == [
        *[{("b", "a", "citation", 1)}] * 2,
        set(),
    ]


def test_papers_that_cite_a_stored_one_by_its_title_are_coupled():
    title = "Sizes of dwarf galaxies in voids"
    listing = "Some text.\n\n## References\n\n{} " + title + ". Sky 1, 2."
    texts = {"a": "Text.", "b": listing.format("Ames A 2001"), "c": listing.format("[7]")}
    ws = sw.Workspace()
    ws.add(pd.DataFrame({"id": list(texts), "title": [title, "B", "C"], "text": texts.values()}))
    assert links(ws.graph("b", kinds="citation, coupling")) == {
        ("b", "a", "citation", 1),
        ("b", "c", "coupling", 1),
    }


def test_shared_metadata(ws):
    graph = ws.graph("pine", kinds="metadata")
    assert graph.edges[["target", "detail"]].values.tolist() == [["fir", "author: Dunn; venue: Oils"]]


def test_similarity_by_words_and_then_by_meaning_with_no_call(ws, embedder):
    def similar():
        return [
            (row.target, row.detail.split()[1])
            for row in ws.graph("pine", kinds="similarity").edges.itertuples()
        ]

    assert similar() == [("fir", "words")]
    ws.embed(embedder)
    embedder.texts.clear()
    assert similar() == [("fir", "meaning")]
    add(ws, bare="It is so.")
    assert similar() == [("fir", "words")]
    assert "No other paper" in ws.graph("bare").svg()
    assert not embedder.texts


def test_mistakes(ws):
    with pytest.raises(sw.ConfigError, match="Did you mean 'pine'"):
        ws.graph("pines")
    with pytest.raises(sw.ConfigError, match="The kinds are"):
        ws.graph("pine", kinds="friends")
    with pytest.raises(sw.ConfigError, match="Extract some first"):
        ws.evidence_graph("Wren 1")
    assert "No values" in ws.evidence_graph().svg()


def test_a_picture_keeps_titles_as_text(cited):
    picture = etree.fromstring(cited.graph("a")._repr_html_())
    assert {node.get("data-paper") for node in picture.iterfind(".//*[@data-paper]")} >= set("abcde")
    assert f"{HOSTILE} b" in picture.itertext()
    assert picture.find(".//{*}img") is None


def table(*rows):
    return "| Name | Radius (kpc) | Type |\n|---|---|---|\n" + "".join(f"| {row} |\n" for row in rows)


@pytest.fixture
def measured():
    texts = {
        "a": table("Wren 1 | 3.2 ± 0.4 | dwarf", "Sample 1 | 1.0 | dwarf", "Tern 2 | < 5 | disc"),
        "b": table("Wren-1 | 3.4 ± 0.3 | dwarf", "Sample 1 | 9.0 | disc", "Tern 2 | 2–4 | dwarf"),
        "c": table("wren 1 | 5.0 ± 0.1 | dwarf"),
        "d": "Ames et al. (2019) reported that Wren 1 has a radius of 5.0 kpc.",
    }
    papers = pd.DataFrame(
        {"id": list(texts), "title": [f"Paper {name}" for name in texts], "text": texts.values()}
    )
    for fields in ("name, radius[kpc], type", "name, radius[kpc]"):
        sw.extract(papers, fields).result()
    return sw.Workspace()


def verdicts(graph):
    nodes = graph.nodes.set_index("id")
    compared = graph.edges[graph.edges["kind"].isin(["agrees", "conflicts"])]
    return {
        (nodes.object[one], nodes.field[one], nodes.record_id[one] + nodes.record_id[other]): kind
        for one, other, kind in compared[["source", "target", "kind"]].values
    }


def test_the_evidence_graph_shows_where_papers_agree_and_conflict(measured):
    graph = measured.evidence_graph()
    assert verdicts(graph) == {
        ("Wren 1", "radius", "ab"): "agrees",
        ("Wren 1", "radius", "ac"): "conflicts",
        ("Wren 1", "radius", "bc"): "conflicts",
        **{("Wren 1", "type", papers): "agrees" for papers in ("ab", "ac", "bc")},
        ("Tern 2", "radius", "ab"): "agrees",
        ("Tern 2", "type", "ab"): "conflicts",
    }
    objects = graph.nodes.query("kind == 'object'")
    assert sorted(objects["label"]) == ["Sample 1", "Sample 1", "Tern 2", "Wren 1"]
    assert {"radius < 5 kpc", "radius 2–4 kpc", "Paper a"} <= set(etree.fromstring(graph.svg()).itertext())


def test_one_object_field_or_paper(measured):
    values = measured.evidence_graph("WREN-1", field="radius").nodes.query("kind == 'value'")
    assert values[["label", "status"]].values.tolist() == [
        ["radius 3.2 ± 0.4 kpc", "conflicts"],
        ["radius 3.4 ± 0.3 kpc", "conflicts"],
        ["radius 5 ± 0.1 kpc", "conflicts"],
        ["radius 5 kpc", "cited"],
    ]
    assert set(measured.evidence_graph(record_id="c").nodes["object"].dropna()) == {"Wren 1"}
    with pytest.raises(sw.ConfigError, match="There are values for radius, type"):
        measured.evidence_graph(field="mass")


def test_a_value_overruled_in_review_is_not_compared(measured):
    run = sw.extract(measured.search(), "name, radius[kpc]")
    run.wait()
    run.reject(run.claims().query("record_id == 'c' and field == 'radius'"))
    graph = measured.evidence_graph("Wren 1", field="radius")
    assert list(graph.nodes["status"].dropna()) == ["agrees", "agrees", "rejected", "cited"]


def test_a_retracted_value_agrees_with_nothing():
    texts = [f"Wren 1 has a mass of (3.{digit} ± 0.8) × 10^7 Msun." for digit in (8, 9)]
    sw.extract(pd.DataFrame({"text": texts, "retracted": [False, True]}), "name, mass[Msun]").result()
    ws = sw.Workspace()
    values = ws.evidence_graph().nodes.query("kind == 'value'")
    assert values[["label", "status"]].values.tolist() == [
        ["mass 3.8e7 ± 8e6 Msun", "alone"],
        ["mass 3.9e7 ± 8e6 Msun", "retracted"],
    ]
    assert [hit["retracted"] for hit in ws.explore().get_state()["_answer"]["hits"]] == [False, True]
