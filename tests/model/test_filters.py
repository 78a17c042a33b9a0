"""Filters ask the cheap question first, and keep a paper in doubt."""

import asyncio

import pytest

import sciwidgets as sw


def record(abstract, title="A study"):
    return sw.Record("id", title, abstract)


class Embedder:
    """Places a text by how often it says "galaxy" and "cheese"."""

    model = "counts"

    def __init__(self):
        self.texts = []

    async def embed(self, texts):
        self.texts += texts
        await asyncio.sleep(0)
        return [[text.count("galaxy"), text.count("cheese")] for text in texts]


@pytest.mark.parametrize(
    ("keywords", "abstract", "expected"),
    [
        ("ultra-diffuse galaxy", "Two Ultra diffuse galaxies.", True),
        ("galaxies", "One galaxy.", True),
        ("star, oil", "We start to boil.", False),
        ("gas, mass", "Two masses.", True),
        ("electro*", "An electrolyte.", True),
        (["C++", "IC50"], "The IC50 was low.", True),
        ("C++", "Vitamin C.", False),
        ("galaxy", "", True),
    ],
)
async def test_keywords(keywords, abstract, expected):
    assert await sw.KeywordFilter(keywords).is_relevant(record(abstract)) is expected


async def test_an_excluded_word_rejects():
    assert not await sw.KeywordFilter("galaxy", exclude="simulated").is_relevant(
        record("A simulated galaxy.")
    )


async def test_embeddings_ask_for_the_query_once():
    client = Embedder()
    relevance = sw.EmbeddingFilter(client, "galaxy")
    answers = await asyncio.gather(
        *(relevance.is_relevant(record(text)) for text in ("galaxy", "cheese", "?"))
    )
    assert answers == [True, False, True]
    assert client.texts.count("galaxy") == 1


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ({"relevant": False}, False),
        ({"relevant": "No"}, False),
        ({"relevant": None}, True),
        ({"items": []}, True),
    ],
)
async def test_only_a_clear_no_from_the_model_rejects(scripted, reply, expected):
    assert await sw.ModelFilter(scripted(reply), "Galaxies").is_relevant(record("Text.")) is expected


async def test_a_refusal_keeps_the_paper_and_an_outage_is_raised(scripted):
    errors = iter([sw.ReplyError("refused"), sw.ServiceUnavailable("down")])

    def fail(system, user):
        raise next(errors)

    relevance = sw.ModelFilter(scripted(fail), "Galaxies")
    assert await relevance.is_relevant(record("Text."))
    with pytest.raises(sw.ServiceUnavailable):
        await relevance.is_relevant(record("Text."))


async def test_a_cascade_asks_the_cheap_stage_first(scripted):
    chat, embedder = scripted({"relevant": False}), Embedder()
    cascade = sw.CascadeFilter(
        sw.ModelFilter(chat, "Galaxies"),
        sw.EmbeddingFilter(embedder, "galaxy", threshold=0.2, accept=0.9),
        sw.KeywordFilter("sky", accept="UDG"),
    )
    assert cascade.clients == [chat, embedder]
    assert [await cascade.is_relevant(each) for each in (record("soup"), record("UDG"), record("", ""))] == [
        False,
        True,
        True,
    ]
    assert embedder.texts == []
    assert [await cascade.is_relevant(record(text)) for text in ("sky cheese", "sky galaxy")] == [False, True]
    assert chat.requests == []
    assert not await cascade.is_relevant(record("sky galaxy cheese"))


def test_fingerprints_follow_the_settings(scripted):
    filters = [sw.KeywordFilter("a"), sw.KeywordFilter(exclude="a"), sw.ModelFilter(scripted([]), "a")]
    filters += [sw.CascadeFilter(filters), sw.CascadeFilter(filters[:2]), sw.KeywordFilter("a")]
    assert len({each.fingerprint for each in filters}) == 5


@pytest.mark.parametrize(
    "make",
    [
        lambda: sw.KeywordFilter(" , "),
        lambda: sw.CascadeFilter("galaxy"),
        lambda: sw.ModelFilter("gpt-4o-mini", "Galaxies"),
        lambda: sw.EmbeddingFilter(Embedder(), "galaxy", threshold=50),
    ],
)
def test_bad_arguments(make):
    with pytest.raises(sw.ConfigError):
        make()
