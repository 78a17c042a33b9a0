"""The widget in JupyterLab, in a real browser."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
BROWSER_FLAGS = ["--disable-background-networking", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
LAB_FLAGS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
HOSTILE = "<img src=x onerror=window.ran=1>"
TIMEOUT_MS = 30_000

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")


@pytest.fixture
def lab_url(tmp_path, tmp_path_factory):
    """The address, with its token, of a JupyterLab that serves this test's folder."""
    token = secrets.token_hex()
    runtime = tmp_path_factory.mktemp("runtime")
    settings = runtime / "@jupyterlab" / "apputils-extension" / "notification.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text(json.dumps({"fetchNews": "false", "checkForUpdates": False}))
    folders = dict.fromkeys(("JUPYTER_RUNTIME_DIR", "JUPYTERLAB_SETTINGS_DIR"), str(runtime))
    environment = {**os.environ, **folders, "JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", *LAB_FLAGS]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as lab:
        try:
            # Written after the file that holds the address.
            while not list(runtime.glob("jpserver-*-open.html")):
                assert lab.poll() is None, "JupyterLab did not start"
                time.sleep(0.05)
            address = json.loads(next(runtime.glob("jpserver-*.json")).read_text())["url"]
            yield f"{address}lab/tree/test.ipynb?token={token}"
        finally:
            lab.terminate()


@pytest.fixture
def page():
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=BROWSER_FLAGS)
        page = browser.new_page(viewport={"width": 1200, "height": 1000})
        page.set_default_timeout(TIMEOUT_MS)
        yield page
        browser.close()


def command(page, name):
    page.evaluate("name => { jupyterapp.commands.execute(name) }", name)


def wait_for_kernel(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )


def run_cell(page, index):
    page.evaluate("index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index }", index)
    command(page, "notebook:run-cell")
    return page.locator(".jp-CodeCell").nth(index).locator(".jp-OutputArea")


def test_progress_cancel_and_summary(lab_url, page, papers, model):
    (papers / "a.md").write_text(f"# Odd names\n\nLark {HOSTILE} has a radius of 7.5 kpc.\n")
    (papers / f"a {HOSTILE} $x$.pdf").write_bytes(b"")
    magic = f"--from papers {model.options} --concurrency 1"
    cells = [
        "%load_ext sciwidgets",
        f"%sci_extract g {magic}",
        "6 * 7",
        f"%sci_extract h {magic} --workspace h.db",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, "test.ipynb")
    page.goto(lab_url)
    wait_for_kernel(page)
    run_cell(page, 0)

    output = run_cell(page, 1)
    model.let_through(2)
    expect(output).to_contain_text("3 of 8 papers")
    expect(output.get_by_role("progressbar", name="Papers done")).to_have_attribute("value", "3")
    expect(output).to_contain_text("1 failure")
    expect(output.get_by_role("cell", name=f"Lark {HOSTILE}")).to_be_visible()
    expect(run_cell(page, 2)).to_contain_text("42")

    output.get_by_role("button", name="Cancel").click()
    expect(output.get_by_role("status")).to_contain_text("Stopping")
    page.evaluate(
        "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        ".requestExecute({code: 'while g.metrics.outcome == \"running\": pass'}).done"
    )
    model.let_through(1)
    expect(output).to_contain_text("ancelled")
    expect(output.get_by_role("progressbar")).to_have_count(0)
    assert page.evaluate("window.ran") is None

    expect(run_cell(page, 3).get_by_role("progressbar")).to_be_visible()
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    saved = nbformat.reads(Path("test.ipynb").read_text(encoding="utf-8"), as_version=4)
    assert set(saved.cells[1].outputs[0].data) == {"text/plain", "text/html"}

    page.reload()
    expect(output).to_contain_text("ancelled")
    expect(output).to_contain_text(f"a {HOSTILE} $x$.pdf")
    expect(output.locator("img")).to_have_count(0)

    # The second run went on through the reload.
    unfinished = page.locator(".jp-CodeCell").nth(3).locator(".jp-OutputArea")
    expect(unfinished.get_by_role("progressbar")).to_be_visible()
    model.let_through()
    expect(unfinished.get_by_role("status")).to_contain_text("7 rows")
    expect(page.get_by_text("model not found")).to_have_count(0)
    assert page.evaluate("window.ran") is None
