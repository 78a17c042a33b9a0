import os
import socket

import pytest

from sciwidgets.net import pace
from sciwidgets.papers import read_paper
from sciwidgets.sources.pool import ReaderPool
from tests.support.services import Services, Site


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """The resolver knows only the names in this dict, so no test can leave the machine."""
    known, resolve = {"127.0.0.1": "127.0.0.1"}, socket.getaddrinfo

    def getaddrinfo(host, *arguments, **more):
        address = known.get(host)
        if address is None:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return resolve(address() if callable(address) else address, *arguments, **more)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(pace, "_SHARED", {})
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SCIWIDGETS_"):
            monkeypatch.delenv(name)
    return known


@pytest.fixture(autouse=True)
def readers_in_process(monkeypatch, request):
    """Starting a worker takes longer than most of these tests. Those that take `workers` use real ones."""

    async def read(_, path):
        return read_paper(path)

    if "workers" not in request.fixturenames:
        monkeypatch.setattr(ReaderPool, "read", read)


@pytest.fixture
def workers():
    pass


@pytest.fixture
def services():
    with Services() as server:
        yield server


@pytest.fixture
def site():
    with Site() as server:
        yield server
