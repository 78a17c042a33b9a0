"""Real providers' replies, replayed."""

import json

import pytest

from sciwidgets.errors import AccessError, ReplyError, ServiceUnavailable, TooLongError
from sciwidgets.llm import AsyncEmbeddingClient
from sciwidgets.testing import Raw


@pytest.fixture
def recorded(shared):
    return lambda name, status=200: Raw(status, (shared / "recorded" / name).read_bytes())


@pytest.mark.parametrize(
    ("name", "key", "value", "tokens"),
    [
        ("openai/chat-json-schema.json", "city", "Mexico City", 107),
        ("openai/chat-json-object.json", "country", "Mexico", 141),
        ("ollama/chat-json-schema.json", "city", "Paris", 151),
        ("ollama/chat-json-object.json", "result", 8, 250),
        ("llamacpp/chat-json-schema.json", "population_millions", 2.14, 57),
        ("llamacpp/chat-json-object-fenced.json", "city", "Paris", 41),
        ("deepseek/chat-json-object.json", "result", 8, 53),
        ("openrouter/chat-json-schema.json", "age", 30, 193),
    ],
)
async def test_answers_are_read_and_counted(connect, recorded, name, key, value, tokens):
    client, server = connect(recorded(name))
    assert (await client.complete_json("s", "A long paper. " * 1000))[key] == value
    assert (client.usage.tokens, len(server.requests)) == (tokens, 1)
    assert client.usage.cost == (0.000241 if name.startswith("openrouter") else None)


@pytest.mark.parametrize(
    ("name", "status", "error"),
    [
        ("openai/chat-refusal.json", 200, ReplyError),
        ("gemini/chat-no-content-key.json", 200, ReplyError),
        ("gemini/chat-text.json", 200, ReplyError),
        ("deepseek/chat-reasoning.json", 200, ReplyError),
        ("llamacpp/chat-reasoning.json", 200, ReplyError),
        ("other-llm/groq-think-tags.json", 200, ReplyError),
        ("vllm/chat-2024.json", 200, ReplyError),
        ("openai/chat-length-empty-content.json", 200, TooLongError),
        ("openrouter/stream-error-with-200.sse", 200, TooLongError),
        ("openai/error-400-context-length.json", 400, TooLongError),
        ("ollama/cloud-error-400-context.json", 400, TooLongError),
        ("llamacpp/error-400-context.json", 400, TooLongError),
        ("llamacpp/error-500-embedding-too-long.json", 500, TooLongError),
        ("deepseek/error-400-context.json", 400, TooLongError),
        ("openrouter/error-400-context.json", 400, TooLongError),
        ("openai/error-401-bad-key.json", 401, AccessError),
        ("openai/error-404-model.json", 404, AccessError),
        ("deepseek/error-400-unknown-model.json", 400, AccessError),
        ("openrouter/error-429-upstream.json", 429, ServiceUnavailable),
        ("other-llm/azure-error-429-rate.json", 429, ServiceUnavailable),
    ],
)
async def test_failures_are_told_apart(connect, recorded, name, status, error):
    client, _ = connect(recorded(name, status))
    with pytest.raises(error) as raised:
        await client.complete_json("s", "u")
    assert isinstance(raised.value, TooLongError) == (error is TooLongError)


async def test_reasoning_that_is_only_in_the_total_is_counted(connect, recorded):
    client, _ = connect(recorded("gemini/chat-text.json"))
    with pytest.raises(ReplyError):
        await client.complete_json("s", "u")
    assert (client.usage.prompt_tokens, client.usage.completion_tokens) == (66, 34)


async def test_a_refused_system_role_is_dropped(connect, recorded):
    client, server = connect(recorded("openai/error-400-unsupported-role.json", 400), {"a": 1})
    assert await client.complete_json("In JSON.", "u") == {"a": 1}
    assert server.requests[1]["messages"] == [{"role": "user", "content": "In JSON.\n\nu"}]


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("openai/embeddings-base64.json", 1536),
        ("openai/embeddings-float-3-inputs.json", 768),
        ("ollama/embeddings-2-inputs.json", 384),
    ],
)
async def test_embeddings_are_unit_vectors(connect, recorded, name, size):
    count = len(json.loads(recorded(name).body)["data"])
    client, _ = connect(recorded(name), kind=AsyncEmbeddingClient)
    vectors = await client.embed(list("abc"[:count]))
    assert [len(vector) for vector in vectors] == [size] * count
    assert [sum(x * x for x in vector) for vector in vectors] == pytest.approx([1] * count, abs=0.01)
