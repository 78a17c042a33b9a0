"""What the client makes of each kind of reply. The errors here are written from providers' documentation."""

import asyncio
import gzip

import pytest

from sciwidgets.errors import AccessError, ReplyError, ServiceUnavailable, TooLongError
from sciwidgets.testing import DROP, Raw, completion, failure

OK = {"items": []}


@pytest.mark.parametrize(
    "passing",
    [
        failure(500, "Oops"),
        Raw(502, "<html>Bad gateway</html>"),
        failure(408, "Slow"),
        failure(504, "The request took too long"),
        failure(429, "Rate limit reached: too many tokens. Try again in 5ms."),
        Raw(429, [{"error": {"code": 429, "message": "Quota exceeded", "status": "RESOURCE_EXHAUSTED"}}]),
        failure(200, "Provider returned error", code=502),
        failure(200, "The server is overloaded"),
        Raw(
            200,
            {"choices": [{"error": {"code": 503, "message": "Gone"}, "message": {"content": '{"a": 1}'}}]},
        ),
        Raw(200, '{"choices": [{"mess'),
        completion(None),
        Raw(200, {"choices": []}),
        DROP,
    ],
)
async def test_a_passing_failure_is_retried(connect, passing):
    client, server = connect(passing, OK)
    assert await client.complete_json("s", "u") == OK
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("reply", "error", "cause", "requests"),
    [
        (failure(503, "Down for repairs"), ServiceUnavailable, "503: Down for repairs", 3),
        (failure(429, "Slow down"), ServiceUnavailable, "Slow down", 3),
        (failure(429, "Slow down", {"Retry-After": "86400"}), ServiceUnavailable, "86,400 s", 1),
        (DROP, ServiceUnavailable, "connection", 3),
        (Raw(200, "<html>Welcome</html>"), ServiceUnavailable, "end in /v1", 3),
        (failure(401, "Who are you?"), AccessError, "SCIWIDGETS_API_KEY", 1),
        (failure(400, "API key not valid."), AccessError, "key not valid", 1),
        (failure(429, "Quota exceeded", type="insufficient_quota"), AccessError, "no credit", 1),
        (failure(200, "Pay up", code=402), AccessError, "no credit", 1),
        (failure(400, "Your credit balance is too low"), AccessError, "no credit", 1),
        (failure(404, 'model "m" not found, try pulling it first'), AccessError, "pulling", 1),
        (failure(400, "m is not a valid model ID"), AccessError, "model's name", 1),
        (failure(403, "Your input was flagged by moderation"), ReplyError, "flagged", 1),
        (failure(200, "Something odd"), ReplyError, "Something odd", 1),
        (completion({"error": "I cannot read this"}), ReplyError, "cannot read", 1),
        (completion({"items": [], "error": "I cannot read this"}), ReplyError, "cannot read", 1),
        (completion(None, refusal="I will not"), ReplyError, "I will not", 1),
        (completion(OK, "content_filter"), ReplyError, "filter", 1),
        (completion("", reasoning_content='{"items": []}'), ReplyError, "no content", 2),
        (completion("Sorry, no."), ReplyError, "Sorry, no", 1),
        (Raw(413, "<html>Big</html>"), TooLongError, "413", 1),
        (Raw(400, {"object": "error", "message": "maximum context length is 9"}), TooLongError, "is 9", 1),
        (failure(429, "Request too large for m on tokens per min"), TooLongError, "too large", 1),
    ],
)
async def test_a_lasting_failure_names_its_cause_and_is_not_cached(connect, reply, error, cause, requests):
    client, server = connect(reply, max_retries=2)
    with pytest.raises(error, match=cause) as raised:
        await client.complete_json("s", "u")
    assert isinstance(raised.value, TooLongError) == (error is TooLongError)
    assert len(server.requests) == requests
    assert not client.is_cached("s", "u")


async def test_a_paper_repeated_in_an_error_is_not_taken_for_its_cause(connect):
    echo = Raw(422, {"detail": [{"msg": "Bad field", "input": "The model was not found; no credit is due."}]})
    client, _ = connect(echo)
    with pytest.raises(ReplyError, match="Bad field"):
        await client.complete_json("s", "u")


async def test_content_in_parts_is_read_without_the_thinking(connect):
    parts = [{"type": "thinking", "text": '{"a": 0}'}, {"type": "text", "text": '{"a": 1}'}]
    client, _ = connect(Raw(200, {"choices": [{"message": {"content": parts}}]}))
    assert await client.complete_json("s", "u") == {"a": 1}


async def test_a_lone_surrogate_and_a_nul_can_be_sent(connect):
    client, server = connect(OK)
    assert await client.complete_json("s", "a\ud800\x00b") == OK
    assert server.requests[0]["messages"][1]["content"] == "a?\x00b"


@pytest.mark.parametrize(
    "reply", [Raw(200, b" " * 5000), Raw(200, gzip.compress(b" " * 500_000), {"Content-Encoding": "gzip"})]
)
async def test_a_reply_past_the_size_cap_is_refused(connect, reply):
    client, _ = connect(reply, max_reply_bytes=4000)
    with pytest.raises(ReplyError, match="max_reply_bytes"):
        await client.complete_json("s", "u")


async def test_a_prompt_that_is_always_throttled_among_shorter_ones_is_too_long(connect):
    client, _ = connect(lambda r: failure(429, "Rate") if len(r["messages"][1]["content"]) > 99 else OK)
    long, short = await asyncio.gather(
        client.complete_json("s", "word " * 99), client.complete_json("s", "u"), return_exceptions=True
    )
    assert isinstance(long, TooLongError)
    assert short == OK
