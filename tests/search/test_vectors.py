"""Chunks, embedders, vector stores and hybrid search."""

import _thread
import asyncio
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import sciwidgets as sw
from sciwidgets.papers import read_text
from sciwidgets.search import (
    Document,
    EmbeddedPaper,
    LocalEmbedder,
    MemoryTextStore,
    MemoryVectorStore,
    ParagraphChunker,
    SqliteVectorStore,
    backfill,
)
from sciwidgets.testing import ModelServer, failure
from tests.search.conftest import WordEmbedder, add, ids, vector_of


def serve(request):
    return list(map(vector_of, request["input"]))


def test_chunks_keep_all_prose_within_their_size_and_skip_references():
    prose = "A sentence of some length. " * 20 + "x" * 250
    table = "| a | b |\n|---|---|\n" + "| 1 | 2 |\n" * 99
    paper = read_text(f"# Title\n\n## Results\n\n{prose}\n\n{table}\n## References\n\n[1] Ames, 2001.")
    chunks = ParagraphChunker(100).chunk(paper)
    assert max(map(len, chunks)) <= 100
    assert chunks[0] == "Title\nResults\n" + " ".join(["A sentence of some length."] * 3)
    joined = "".join("".join(chunks).split())
    assert "".join(prose.split()) in joined
    assert "|a|b|" in joined
    assert "Ames" not in joined
    assert ParagraphChunker().chunk(sw.Paper("Only a title", ())) == ["Only a title"]


def test_search_is_by_text_until_embed_and_hybrid_after(ws, embedder):
    assert ws.search("aroma").empty
    assert ws.embed(embedder) == 6
    assert set(ids(ws.search("aroma", limit=2))) == {"pine", "fir"}
    assert ids(ws.search("Li7La3Zr2O12"))[0] == "llzo"
    assert ws.search("aroma", mode="text").empty
    assert ws.search("remote", 1, mode="vector")["snippet"][0].endswith("is disputed.")


@pytest.mark.parametrize("mode", ["vector", "hybrid"])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("aroma NOT title:pine", "df2 df4 sim fir llzo"),
        ('remote "dark matter"', "df2 df4"),
        ("galaxy AND radius", "df4"),
        ("garnet OR halo", "llzo sim"),
        ("NOT (oil OR galaxy)", "llzo"),
    ],
)
def test_query_syntax_binds_a_search_by_meaning_too(ws, embedder, mode, query, expected):
    ws.embed(embedder)
    assert set(ids(ws.search(query, mode=mode))) == set(expected.split())


@pytest.mark.parametrize("mode", ["vector", "hybrid"])
def test_the_limit_counts_papers_though_one_has_all_the_best_chunks(embedder, mode):
    ws = sw.Workspace()
    add(ws, long="The oil is an oil.\n\n" * 900, **{f"p{n}": f"Note {n} names oil once." for n in range(30)})
    ws.embed(embedder, chunker=ParagraphChunker(20))
    assert len(set(ids(ws.search("aroma", limit=20, mode=mode)))) == 20


def test_a_server_is_remembered_and_its_key_is_not(ws):
    with ModelServer(serve) as server:
        ws.embed("words", base_url=server.url, api_key="sk-very-secret")
        ws.close()
        assert b"sk-very-secret" not in ws.path.read_bytes()
        reopened = sw.Workspace()
        assert reopened.embed() == 0
        add(reopened, rose="Rose oil oil oil.")
        assert ids(reopened.search("aroma", 1)) == ["rose"]


def test_a_file_cannot_name_a_server_elsewhere_by_itself(ws, embedder, caplog, monkeypatch):
    ws.embed(embedder)
    monkeypatch.setenv("SCIWIDGETS_API_KEY", "sk-mine")
    monkeypatch.setattr(sw.AsyncEmbeddingClient, "embed", lambda *_: pytest.fail("A request was made."))
    for place, advice in (("https://models.invalid/v1", "base_url="), ("", "Pass that embedder")):
        ws.database.execute("UPDATE index_embedder SET place = ?", (place,))
        assert ids(sw.Workspace().search("garnet")) == ["llzo"]
        assert advice in caplog.messages[-1]
        assert "text only" in caplog.messages[-1]
        with pytest.raises(sw.ConfigError, match=advice):
            sw.Workspace().search("garnet", mode="hybrid")


def test_embedding_shows_progress_and_resumes_without_paying_twice():
    ws, paid, steps = sw.Workspace(), [], []
    add(ws, **{f"p{number}": f"Paper {number}." for number in range(450)})

    def reply(request):
        if not steps and any("Paper 150." in text for text in request["input"]):
            return failure(401, "No credit.")
        paid.extend(request["input"])
        return serve(request)

    with ModelServer(reply) as server:
        with pytest.raises(sw.AccessError):
            ws.embed("words", base_url=server.url)
        steps.append(None)
        left = sw.Workspace().embed(progress=lambda done, total: steps.append((done, total)))
    assert 100 <= left < 450
    assert steps[-1] == (left, left)
    assert len(paid) == len(set(paid)) == 450


def test_ctrl_c_stops_embedding_and_keeps_what_is_done():
    class Stalling(WordEmbedder):
        async def embed(self, texts):
            if self.texts:
                _thread.interrupt_main()
                await asyncio.Event().wait()
            return await super().embed(texts)

    ws = sw.Workspace()
    add(ws, **{f"p{number}": f"Paper {number}." for number in range(150)})
    with pytest.raises(KeyboardInterrupt):
        ws.embed(Stalling())
    assert ws.embed(WordEmbedder()) == 50


async def test_only_the_changed_chunks_of_a_paper_are_embedded_again_even_inside_a_loop(embedder):
    ws = sw.Workspace()
    add(ws, a="The first paragraph.\n\nThe second paragraph.")
    ws.embed(embedder, chunker=ParagraphChunker(25))
    add(ws, a="The first paragraph.\n\nA changed paragraph.")
    sw.Workspace().embed(other := WordEmbedder())
    assert other.texts == ["A changed paragraph."]


def test_another_model_is_refused_until_a_rebuild_that_works(ws, embedder):
    ws.embed(embedder)
    with pytest.raises(sw.ConfigError, match=r"words.*other.*rebuild=True"):
        ws.embed(WordEmbedder("other"))
    with ModelServer(lambda _: failure(401, "Bad key.")) as server, pytest.raises(sw.AccessError):
        ws.embed("other", base_url=server.url, rebuild=True)
    assert ws.embed() == 0
    assert ws.embed(WordEmbedder("other"), rebuild=True) == 6


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"model": 5}, "name"),
        ({"base_url": "http://127.0.0.1"}, "Name the server's"),
        ({"chunker": 5}, "chunk"),
    ],
)
def test_a_wrong_argument_leaves_the_search_as_it_was(ws, arguments, words, caplog):
    with pytest.raises(sw.ConfigError, match=words):
        ws.embed(**arguments)
    assert ids(ws.search("garnet")) == ["llzo"]
    assert not caplog.text


@pytest.mark.online
def test_the_local_model_finds_by_meaning(ws):
    try:
        asyncio.run(LocalEmbedder().embed(["test"]))
    except (sw.AccessError, sw.ConfigError) as error:
        pytest.skip(f"the local model cannot be had: {error}")
    ws.embed()
    assert set(ids(sw.Workspace().search("fragrant extracts of conifers", 2))) == {"pine", "fir"}


def test_a_missing_extra_names_its_install_command(ws, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastembed", None)
    monkeypatch.setitem(sys.modules, "usearch.index", None)
    with pytest.raises(sw.ConfigError, match=r'pip install "\.\[embeddings\]"'):
        ws.embed("someone/model")
    with pytest.raises(sw.ConfigError, match=r'pip install "\.\[embeddings\]"'):
        filled(SqliteVectorStore("v.db", exact_up_to=10)).prepare()


VECTORS = np.random.default_rng(0).normal(size=(1200, 16))
VECTORS /= np.linalg.norm(VECTORS, axis=1, keepdims=True)


def filled(store, numbers=range(1000)):
    store.add("m", (EmbeddedPaper(str(n), [f"chunk {n}"], VECTORS[n : n + 1] * 3) for n in numbers))
    return store


def nearest(store, number, among=None):
    return [int(hit.record_id) for hit in store.nearest("m", VECTORS[number], 10, among)]


def truly_nearest(number, numbers):
    return sorted(numbers, key=lambda other: -VECTORS[other] @ VECTORS[number])[:10]


@pytest.fixture(params=["memory", "exact", "approximate"])
def store(request):
    if request.param == "memory":
        return filled(MemoryVectorStore())
    return filled(SqliteVectorStore("v.db", exact_up_to=500 if request.param == "approximate" else 5000))


def test_stores_find_the_nearest_through_every_change(store):
    held = set(range(1000))
    assert store.nearest("m", VECTORS[7], 1)[0].score == pytest.approx(1, abs=1e-5)
    for added, removed in (
        ((), ()),
        (range(1000, 1020), ()),
        (range(1020, 1200), range(300)),
        (range(9), [1199]),
    ):
        filled(store, added).remove(map(str, removed))
        held = (held | set(added)) - set(removed)
        for number in (0, 500, 1010, 1199):
            assert nearest(store, number) == truly_nearest(number, held)
    assert set(store.versions()) == set(map(str, held))
    assert len(store.nearest("m", VECTORS[0], 10**12)) == len(held)


def test_stores_filter_before_the_cut(store):
    far_side = [number for number in range(1000) if VECTORS[number] @ VECTORS[0] < 0]
    for numbers in ([], [5, 6], range(0, 1000, 2), far_side):
        assert nearest(store, 0, set(map(str, numbers))) == truly_nearest(0, numbers)


def test_stores_refuse_foreign_and_broken_vectors_whole(store):
    good = EmbeddedPaper("new", ["a"], [VECTORS[0]])
    for model, vectors in (("other", [VECTORS[0]]), ("m", [[1, 2]]), ("m", [[np.nan] * 16]), ("m", [["x"]])):
        with pytest.raises(sw.ConfigError):
            store.add(model, [good, EmbeddedPaper("0", ["a"], vectors)])
    with pytest.raises(sw.ConfigError, match="vectors of m"):
        store.nearest("other", VECTORS[0])
    assert store.get("new") is None
    assert store.get("0").texts == ["chunk 0"]
    store.clear()
    assert (store.model, store.nearest("other", [1.0])) == (None, [])


@pytest.mark.parametrize(
    "damage", [shutil.rmtree, lambda folder: next(folder.glob("*.usearch")).write_bytes(b"x")]
)
def test_a_lost_or_cut_graph_file_is_rebuilt(damage):
    filled(SqliteVectorStore("v.db", exact_up_to=500)).prepare()
    damage(folder := Path(".v.db.vectors"))
    assert nearest(SqliteVectorStore("v.db"), 3) == truly_nearest(3, range(1000))
    assert len(list(folder.glob("*.usearch"))) == 1


def test_a_text_index_is_backfilled_from_the_vectors(ws, embedder):
    ws.embed(embedder)
    text = MemoryTextStore()
    text.add([Document("fir", "Kept as it is")])
    assert backfill(text, SqliteVectorStore(ws)) == 5
    assert [hit.record_id for hit in text.search("pinene")] == ["pine"]
    assert backfill(text, SqliteVectorStore(ws)) == 0
