"""`python -m scripts.take_screenshot`: does the main job in JupyterLab and saves the README's picture."""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

import sciwidgets as sw
from tests.support.lab import open_lab

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "notebook.png"
CELLS = [
    "%load_ext sciwidgets\nfrom sciwidgets import sample_papers  # ten fictional papers",
    f'%%sci_extract galaxies --from {{sample_papers()}}\n--fields "{sw.SAMPLE_FIELDS}"',
    "clean = galaxies.result().sci.dedupe().flag()\n"
    'shown = ["name", "radius", "distance", "mass", "conflicts", "quality_flag", "sources"]\n'
    'clean.loc[clean["sources"].str.contains(";"), shown].head(3)',
    "clean.plot3d()",
]


def main():
    with tempfile.TemporaryDirectory() as folder, open_lab(CELLS, folder, width=1120, height=1400) as lab:
        lab.command("application:toggle-left-area")
        lab.command("notebook:run-all-cells")
        expect(lab.output(1)).to_contain_text("Finished")
        expect(lab.output(3).locator("canvas").first).to_be_visible()
        lab.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 0")
        # WebGL gives no sign that it has drawn.
        lab.page.wait_for_timeout(3000)
        first, last = (lab.page.locator(".jp-CodeCell").nth(index).bounding_box() for index in (0, -1))
        cells = first | {"height": last["y"] + last["height"] - first["y"]}
        picture = Image.open(io.BytesIO(lab.page.screenshot(clip=cells)))
    picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)
    print(f"Saved {PICTURE.name}: {PICTURE.stat().st_size // 1024} KiB")


if __name__ == "__main__":
    main()
