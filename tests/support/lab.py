"""JupyterLab in headless Chromium, for the widgets' tests and the screenshots."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
needs_browser = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")

_BROWSER_FLAGS = ["--disable-background-networking", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
_LAB_FLAGS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    "--Application.log_level=ERROR",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
_FOLDERS = ("IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
_TIMEOUT_MS = 120_000


class Lab:
    """An open notebook. `outside` lists what the page asked of other hosts; those requests are not sent."""

    def __init__(self, page, path):
        self.page, self.path, self.outside = page, path, []
        page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", self._refuse)

    def command(self, name, **arguments):
        self.page.evaluate("call => { jupyterapp.commands.execute(...call) }", [name, arguments])

    def wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )

    def output(self, index):
        return self.page.locator(".jp-CodeCell").nth(index).locator(".jp-OutputArea")

    def run_cell(self, index):
        self.page.evaluate("at => { jupyterapp.shell.currentWidget.content.activeCellIndex = at }", index)
        self.command("notebook:run-cell")
        return self.output(index)

    def execute(self, code):
        """Run code in the kernel, outside any cell, and wait for it."""
        kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        self.page.evaluate(f"code => {kernel}.requestExecute({{code}}).done.then(() => null)", code)

    def save(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        return nbformat.read(self.path, as_version=4)

    def use_theme(self, shade):
        """`shade` is Light or Dark."""
        self.command("apputils:change-theme", theme=f"JupyterLab {shade}")
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {shade}")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def _refuse(self, route):
        self.outside.append(route.request.url)
        route.abort()


@contextmanager
def open_lab(cells, folder=".", *, name="test.ipynb", width=1200, height=1000):
    """A new notebook of these code cells in `folder`, with its kernel ready."""
    path = Path(folder, name).resolve()
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)
    expect.set_options(timeout=_TIMEOUT_MS)
    with _server(path) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_BROWSER_FLAGS)
        lab = Lab(browser.new_page(viewport={"width": width, "height": height}), path)
        lab.page.set_default_timeout(_TIMEOUT_MS)
        lab.page.goto(url)
        lab.wait_for_kernel()
        yield lab
        browser.close()


@contextmanager
def _server(notebook):
    """Yields the notebook's address. The user's own Jupyter settings are neither read nor written."""
    token = secrets.token_hex()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        private = Path(scratch)
        settings = private / "@jupyterlab" / "apputils-extension" / "notification.jupyterlab-settings"
        settings.parent.mkdir(parents=True)
        settings.write_text(json.dumps({"fetchNews": "false", "checkForUpdates": False}))
        folders = dict.fromkeys((*_FOLDERS, "JUPYTERLAB_SETTINGS_DIR"), scratch)
        environment = {**os.environ, **folders, "JUPYTER_TOKEN": token}
        command = [sys.executable, "-m", "jupyterlab", *_LAB_FLAGS]
        with subprocess.Popen(command, cwd=notebook.parent, env=environment) as server:
            try:
                # Written after the file that holds the address.
                while not list(private.glob("jpserver-*-open.html")):
                    assert server.poll() is None, "JupyterLab did not start"
                    time.sleep(0.05)
                address = json.loads(next(private.glob("jpserver-*.json")).read_text())["url"]
                yield f"{address}lab/tree/{notebook.name}?token={token}"
            finally:
                server.terminate()
