import re
import sys
import threading

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from sciwidgets.testing import ModelServer, prompt_of


@pytest.fixture(scope="package", autouse=True)
def private_jupyter_folders(tmp_path_factory):
    """The user's own Jupyter and IPython settings are neither read nor written."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp(name.lower())))
        yield


@pytest.fixture
def shell(monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_line_magic("load_ext", "sciwidgets")
    yield shell
    for thread in threading.enumerate():
        if thread.name.startswith("show "):
            thread.join()
    InteractiveShell.clear_instance()


@pytest.fixture
def papers(tmp_path):
    """Six papers, where paper N gives the radius of Wren N as N.5 kpc."""
    folder = tmp_path / "papers"
    folder.mkdir()
    for number in range(1, 7):
        text = f"# Study {number} of the void\n\nWren {number} has a radius of {number}.5 kpc.\n"
        (folder / f"wren-{number}.md").write_text(text)
    return folder


class HeldModel:
    """Reads the papers correctly, but answers only as many requests as the test lets through."""

    def __init__(self):
        self.server = ModelServer(self._reply)
        self.options = f'--fields "name, radius[kpc]" --model held --base-url {self.server.url}'
        self._permits = threading.Semaphore(0)

    def let_through(self, requests=1000):
        self._permits.release(requests)

    def _reply(self, request):
        self._permits.acquire(timeout=60)
        facts = re.findall(r"^(.+?) has a radius of (\S+ kpc)", prompt_of(request), re.MULTILINE)
        return {"items": [{"name": name, "radius": radius} for name, radius in facts]}


@pytest.fixture
def model():
    held = HeldModel()
    with held.server:
        yield held
        held.let_through()
