import os
from contextlib import AsyncExitStack

import pytest

from sciwidgets.llm import AsyncChatClient, MemoryReplyCache
from sciwidgets.testing import ModelServer, in_turn


@pytest.fixture(autouse=True)
def no_keys_or_proxies(monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith(("_API_KEY", "_PROXY")):
            monkeypatch.delenv(name)


@pytest.fixture
async def connect():
    """Start a server with a reply function, or with replies to give in turn; return a client and it."""
    async with AsyncExitStack() as stack:

        def start(*replies, kind=AsyncChatClient, **options):
            server = stack.enter_context(
                ModelServer(replies[0] if callable(replies[0]) else in_turn(*replies))
            )
            client = kind("m", base_url=server.url, **{"backoff": 0, "cache": MemoryReplyCache(), **options})
            stack.push_async_callback(client.aclose)
            return client, server

        yield start
