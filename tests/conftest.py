import os
import socket
from pathlib import Path

import pytest
from hypothesis import settings

from sciwidgets.llm.endpoint import PROVIDER_KEYS

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real papers and recorded replies, which is not part of the repository."""
    if not SHARED.is_dir():
        pytest.skip("../shared, with real papers and recorded replies, is absent")
    return SHARED


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the user's keys or writes into the checkout."""
    monkeypatch.chdir(tmp_path)
    keys = ("SCIWIDGETS_API_KEY", "NCBI_API_KEY", "OPENALEX_API_KEY", "S2_API_KEY", *PROVIDER_KEYS.values())
    for name in (*keys, "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def offline(request, monkeypatch):
    """A query or address in a test must not reach a real service."""
    if request.node.get_closest_marker("online"):
        return
    resolve = socket.getaddrinfo

    def loopback_only(host, *arguments, **more):
        if host not in (None, "localhost", "127.0.0.1", "::1"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return resolve(host, *arguments, **more)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
