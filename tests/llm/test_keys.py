"""Providers' addresses appear here only to see which headers they would get. Nothing is sent to them."""

import logging
import traceback
from urllib.parse import quote

import pytest
from pydantic import SecretStr

from sciwidgets.errors import AccessError, ConfigError, ServiceError
from sciwidgets.llm import AsyncChatClient
from sciwidgets.llm.endpoint import Endpoint
from sciwidgets.net.proxies import proxy_for
from sciwidgets.testing import DROP, ModelServer, Raw, completion, failure

KEY = "sk-made/up+0123456789"
OK = {"items": []}


@pytest.mark.parametrize(
    ("base_url", "sent"),
    [
        (None, "Bearer for-openai"),
        ("https://API.openai.com:443/v1/", "Bearer for-openai"),
        ("https://api.deepseek.com", "Bearer for-deepseek"),
        ("http://api.openai.com/v1", None),
        ("https://api.openai.com:8443/v1", None),
        ("https://api.openai.com.invalid/v1", None),
        ("https://other.invalid/api.openai.com", None),
        ("https://other.invalid#@api.openai.com", None),
        ("https://openrouter.ai/api/v1", None),
    ],
)
def test_a_providers_key_is_for_its_own_host(monkeypatch, base_url, sent):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai\n")
    monkeypatch.setenv("DEEPSEEK_API_KEY", "for-deepseek")
    assert Endpoint(base_url).headers().get("Authorization") == sent


async def test_openai_base_url_moves_the_address_but_not_the_key(monkeypatch):
    with ModelServer(lambda request: failure(401, "No key")) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        async with AsyncChatClient("m") as client:
            assert client.base_url == server.url
            with pytest.raises(AccessError, match=r"set SCIWIDGETS_API_KEY.*goes only to"):
                await client.complete_json("s", "u")
    assert "authorization" not in server.headers[0]


@pytest.mark.parametrize(
    ("given", "sent"), [(None, "Bearer general"), (SecretStr("own"), "Bearer own"), ("", None)]
)
async def test_an_explicit_key_goes_to_any_server(connect, monkeypatch, given, sent):
    monkeypatch.setenv("SCIWIDGETS_API_KEY", "general")
    client, server = connect(OK, api_key=given)
    await client.complete_json("s", "u")
    assert server.headers[0].get("authorization") == sent


def test_a_missing_key_is_known_without_asking():
    with pytest.raises(AccessError, match="set OPENAI_API_KEY"):
        AsyncChatClient("m").require_key()


@pytest.mark.parametrize("status", [301, 307, 308])
async def test_nothing_follows_a_redirect(connect, status):
    _, elsewhere = connect(OK)
    client, _ = connect(Raw(status, b"", {"Location": f"{elsewhere.url}/chat/completions"}), api_key=KEY)
    with pytest.raises(AccessError, match=f"redirects to {elsewhere.url}"):
        await client.complete_json("s", "u")
    assert not elsewhere.requests


@pytest.mark.parametrize(
    "reply",
    [
        failure(401, f"Incorrect key: {KEY}"),
        failure(500, "x" * 385 + KEY),
        failure(400, f"No temperature for {quote(KEY, safe='')}"),
        Raw(200, f"<p>{KEY}</p>"),
        Raw(302, b"", {"Location": f"/login?next={KEY}"}),
        Raw(200, b"", {"Content-Length": KEY}),
        completion(f"Your key is {KEY}"),
        completion(None, refusal=KEY),
        DROP,
    ],
)
@pytest.mark.parametrize("place", ["argument", "query", "password"])
async def test_a_key_is_in_no_error_log_or_repr(caplog, reply, place):
    caplog.set_level(logging.DEBUG)
    with ModelServer(lambda request: reply) as server:
        settings = {
            "argument": {"base_url": server.url, "api_key": KEY},
            "query": {"base_url": f"{server.url}?api-key={quote(KEY, safe='')}"},
            "password": {"base_url": server.url.replace("//", f"//me:{quote(KEY, safe='')}@")},
        }
        async with AsyncChatClient("m", **settings[place], backoff=0, max_retries=1) as client:
            with pytest.raises(ServiceError) as raised:
                await client.complete_json("s", "u")
    shown = [caplog.text, repr(client), repr(vars(client)), *traceback.format_exception(raised.value)]
    error = raised.value
    while error:
        shown.append(repr((error, vars(error))))
        error = error.__cause__ or error.__context__
    assert "sk-made" not in "".join(shown)


async def test_what_the_address_holds_still_reaches_the_server():
    with ModelServer(lambda request: OK) as server:
        address = server.url.replace("//", "//me:pw@") + "/chat/completions?api-version=1&key=abc"
        async with AsyncChatClient("m", base_url=address) as client:
            await client.complete_json("s", "u")
    assert client.base_url == f"{server.url}?api-version=1"
    assert server.paths == ["/v1/chat/completions?api-version=1&key=abc"]
    assert server.headers[0]["authorization"] == "Basic bWU6cHc="


async def test_a_stand_in_key_does_not_damage_a_reply(connect):
    client, _ = connect({"radius": "1234"}, api_key="1234")
    assert await client.complete_json("s", "u") == {"radius": "1234"}


@pytest.mark.parametrize(
    "settings", [{"api_key": f"{KEY}\nX: 1"}, {"api_key": f"“{KEY}”"}, {"base_url": KEY}]
)
def test_a_malformed_key_is_refused_without_being_shown(settings):
    with pytest.raises(ConfigError) as raised:
        AsyncChatClient("m", **settings)
    assert KEY not in str(raised.value)


def test_proxy_variables_are_followed(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "127.0.0.1:3128")
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:1080")
    monkeypatch.setenv("NO_PROXY", ".lab.invalid")
    assert proxy_for("https://models.invalid/v1") == "http://127.0.0.1:3128"
    assert proxy_for("https://gpu.lab.invalid:8000/v1") is None
    assert proxy_for("http://localhost:11434/v1") is proxy_for("http://[::1]/v1") is None
    with pytest.raises(ConfigError, match="HTTP_PROXY"):
        proxy_for("http://models.invalid/v1")


async def test_a_request_goes_through_the_proxy(connect, monkeypatch):
    _, proxy = connect(OK)
    monkeypatch.setattr("sciwidgets.net.client.proxy_for", lambda url: f"http://127.0.0.1:{proxy.port}")
    client, server = connect(DROP)
    assert await client.complete_json("s", "u") == OK
    assert proxy.paths == [f"{server.url}/chat/completions"]
