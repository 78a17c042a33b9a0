"""The widget in JupyterLab, in a real browser."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.lab import needs_browser, open_lab

HOSTILE = "<img src=x onerror=window.ran=1>"


@needs_browser
def test_progress_cancel_and_summary(papers, model):
    (papers / "a.md").write_text(f"# Odd names\n\nLark {HOSTILE} has a radius of 7.5 kpc.\n")
    (papers / f"a {HOSTILE} $x$.pdf").write_bytes(b"")
    magic = f"--from papers {model.options} --concurrency 1"
    cells = [
        "%load_ext sciwidgets",
        f"%sci_extract g {magic}",
        "import os, time\nprint('busy')\nwhile not os.path.exists('go on'): time.sleep(0.01)\n6 * 7",
        f"%sci_extract h {magic} --workspace h.db",
    ]
    with open_lab(cells) as lab:
        lab.run_cell(0)
        cancel_one_run(lab, model)
        reload_during_another(lab, model)
        assert lab.page.evaluate("window.ran") is None
        assert lab.outside == []


def cancel_one_run(lab, model):
    output = lab.run_cell(1)
    model.let_through(2)
    expect(output).to_contain_text("3 of 8 papers")
    expect(output.get_by_role("progressbar", name="Papers done")).to_have_attribute("value", "3")
    expect(output).to_contain_text("1 failure")
    expect(output.get_by_role("cell", name=f"Lark {HOSTILE}")).to_be_visible()

    busy = lab.run_cell(2)
    expect(busy).to_contain_text("busy")
    model.let_through(1)
    expect(output).to_contain_text("4 of 8 papers")
    Path("go on").touch()
    expect(busy).to_contain_text("42")

    output.get_by_role("button", name="Cancel").click()
    expect(output.get_by_role("status")).to_contain_text("Stopping")
    lab.execute("while g.going: pass")
    model.let_through(1)
    expect(output).to_contain_text("ancelled")
    expect(output.get_by_role("progressbar")).to_have_count(0)


def reload_during_another(lab, model):
    page, output = lab.page, lab.output(1)
    expect(lab.run_cell(3).get_by_role("progressbar")).to_be_visible()
    saved = lab.save()
    assert set(saved.cells[1].outputs[0].data) == {"text/plain", "text/html"}

    page.reload()
    expect(output).to_contain_text("ancelled")
    expect(output).to_contain_text(f"a {HOSTILE} $x$.pdf")
    expect(output.locator("img")).to_have_count(0)

    # The second run went on through the reload.
    unfinished = lab.output(3)
    expect(unfinished.get_by_role("progressbar")).to_be_visible()
    model.let_through()
    expect(unfinished.get_by_role("status")).to_contain_text("7 rows")
    expect(page.get_by_text("model not found")).to_have_count(0)
