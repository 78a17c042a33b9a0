import asyncio
import enum
from typing import Any, Literal

import pytest
from pydantic import BaseModel, Field

from sciwidgets.errors import ReplyError
from sciwidgets.testing import failure, prompt_of

OK = {"items": []}
SCHEMA = {"type": "object", "properties": {"radius": {"type": "string"}}, "required": ["radius"]}


def format_of(request):
    return request.get("response_format", {}).get("type")


@pytest.mark.parametrize("wording", ["This response_format type is unavailable now", "Bad request"])
@pytest.mark.parametrize(
    ("accepted", "tried"),
    [("json_object", ["json_schema", "json_object"]), (None, ["json_schema", "json_object", None])],
)
async def test_the_format_falls_back_and_is_remembered(connect, wording, accepted, tried):
    client, server = connect(lambda request: OK if format_of(request) == accepted else failure(400, wording))
    for paper in "ab":
        assert await client.complete_json("s", paper, schema=SCHEMA) == OK
    assert [format_of(request) for request in server.requests] == [*tried, accepted]
    assert "JSON" in prompt_of(server.requests[-1])
    assert "radius" in prompt_of(server.requests[-1])


async def test_requests_in_flight_together_fall_back_only_one_step(connect):
    client, server = connect(
        lambda r: failure(400, "No json_schema") if format_of(r) == "json_schema" else OK
    )
    await asyncio.gather(*(client.complete_json("s", str(n), schema=SCHEMA) for n in range(8)))
    assert [format_of(request) for request in server.requests].count("json_object") == 8


async def test_one_refused_paper_does_not_cost_the_others_their_schema(connect):
    client, server = connect(
        lambda request: failure(400, "Bad schema") if "odd" in prompt_of(request) else OK
    )
    with pytest.raises(ReplyError):
        await client.complete_json("s", "odd", schema=SCHEMA)
    await client.complete_json("s", "plain", schema=SCHEMA)
    assert format_of(server.requests[-1]) == "json_schema"


async def test_a_reasoning_model_gets_the_settings_that_it_accepts(connect):
    def reply(request):
        if "max_tokens" in request:
            return failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        return failure(400, "Unsupported value", param="temperature") if "temperature" in request else OK

    client, server = connect(reply, max_tokens=99, options={"reasoning_effort": "low"})
    for paper in "ab":
        await client.complete_json("s", paper, schema=SCHEMA)
    assert len(server.requests) == 4
    last = server.requests[-1]
    assert (last["max_completion_tokens"], last["reasoning_effort"], format_of(last)) == (
        99,
        "low",
        "json_schema",
    )


class Phase(enum.Enum):
    GAS = "gas"


class Part(BaseModel):
    title: str = Field(min_length=2, description="As printed")
    default: float = Field(0, ge=0)
    phase: Phase = Field(Phase.GAS, description="State")
    kind: Literal["part"]
    span: tuple[int, str]
    tags: set[str]
    parts: list[Part] | None = None


async def sent_schema(connect, model):
    client, server = connect(OK)
    await client.complete_json("s", "u", schema=model.model_json_schema())
    return server.requests[0]["response_format"]["json_schema"]


async def test_a_pydantic_schema_is_made_strict(connect):
    sent = await sent_schema(connect, Part)
    null = {"type": "null"}
    properties = {
        "title": {"type": "string", "description": "As printed"},
        "default": {"anyOf": [{"type": "number"}, null]},
        "phase": {"anyOf": [{"$ref": "#/$defs/Phase"}, null]},
        "kind": {"type": "string", "enum": ["part"]},
        "span": {"type": "array", "items": {"anyOf": [{"type": "integer"}, {"type": "string"}]}},
        "tags": {"type": "array", "items": {"type": "string"}},
        "parts": {"anyOf": [{"type": "array", "items": {"$ref": "#/$defs/Part"}}, null]},
    }
    part = {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }
    assert sent["strict"]
    assert sent["schema"] == {**part, "$defs": {"Part": part, "Phase": {"type": "string", "enum": ["gas"]}}}


@pytest.mark.parametrize("kind", [dict[str, float], Any, list])
async def test_an_open_schema_is_sent_as_it_is(connect, kind):
    class Open(BaseModel):
        anything: kind

    sent = await sent_schema(connect, Open)
    assert (sent["strict"], sent["schema"]) == (False, Open.model_json_schema())
