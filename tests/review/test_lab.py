"""The review widget in JupyterLab, in a real browser."""

import shutil

from playwright.sync_api import expect

import sciwidgets as sw
from tests.support.lab import needs_browser, open_lab

MARKUP = "<img src=x onerror=window.ran=1>"
CELLS = [
    "%load_ext sciwidgets\nimport sciwidgets as sw\n"
    "run = sw.extract('papers', 'name|galaxy, radius|R_e[kpc]')\nrun.wait();",
    "%sci_review run",
    "print(*run.result().query('reviewed != \"\"')[['radius', 'reviewed']].to_numpy().ravel())",
]


@needs_browser
def test_decisions_by_key_and_mouse_reach_the_frame_and_outlast_the_kernel(tmp_path):
    (tmp_path / "papers").mkdir()
    for name in ("kestrel-census.pdf", "kestrel-4-distance.xml"):
        shutil.copy(sw.sample_papers() / name, "papers")
    table = f"| Name | Radius (kpc) |\n|---|---|\n| Lark {MARKUP} | 1.1 |\n| Lark $2$ | 1.2 |\n"
    (tmp_path / "papers" / "odd.md").write_text(f"# Odd names\n\n{table}")
    with open_lab(CELLS) as lab:
        keyboard = lab.page.keyboard
        lab.run_cell(0)
        widget = lab.run_cell(1).get_by_role("region", name="Review")
        said = widget.locator("footer")
        expect(widget.locator("mark")).to_have_text(["2.9 ± 0.2 kpc", "1.85 ± 0.16"])
        expect(widget.get_by_role("img", name="Page 1 of the paper")).to_be_visible()
        expect(widget.locator(".sciw-box")).to_be_in_viewport()

        widget.get_by_role("heading", level=3).click()
        keyboard.press("a")
        expect(said).to_contain_text("Accepted the radius of Kestrel-4.")
        keyboard.press("c")
        keyboard.type("2900 pc")
        expect(widget).to_contain_text("Saves as 2.9 kpc")
        keyboard.press("Enter")
        expect(said).to_contain_text("No doubtful value is left.")
        keyboard.press("r")
        expect(said).to_contain_text("Rejected")
        widget.get_by_role("button", name="Undo").click()
        expect(said).to_contain_text("Undone: rejected")
        # A and R are also JupyterLab's keys.
        expect(lab.page.locator(".jp-CodeCell")).to_have_count(3)

        widget.get_by_role("searchbox").fill("odd")
        widget.get_by_role("button", name="1.1", exact=True).click()
        expect(widget.get_by_role("heading", level=3)).to_contain_text(MARKUP)
        widget.get_by_role("button", name="Add", exact=True).click()
        keyboard.type("Lark 3")
        widget.get_by_role("textbox", name="Value").fill("0.7")
        widget.get_by_role("button", name="Save").click()
        expect(said).to_contain_text("Added the radius of Lark 3.")
        expect(lab.run_cell(2)).to_have_text("2.9 radius: accepted 2.9 radius: corrected 0.7 radius: added")
        assert lab.page.evaluate("window.ran") is None

        widget.get_by_role("button", name="Done").click()
        expect(widget).to_have_count(0)
        saved = lab.save().cells[1].outputs
        assert "1 accepted, 1 added, 1 corrected" in saved[-1].data["text/html"]
        assert "widget-view" not in str(saved)
        assert lab.path.stat().st_size < 10_000

        lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel().then(() => null)")
        lab.execute("%load_ext sciwidgets")
        lab.execute("import sciwidgets.runs.history as history; run = history.open_run()")
        expect(lab.run_cell(1).get_by_role("button", name="Decided 3")).to_be_visible()
        assert lab.outside == []
