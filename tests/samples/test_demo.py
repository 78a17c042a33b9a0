import re
import subprocess
import sys


def test_the_demo_prints_the_table_and_leaves_only_the_plot(tmp_path):
    demo = subprocess.run([sys.executable, "-m", "sciwidgets.demo"], capture_output=True, text=True)
    assert (demo.returncode, demo.stderr) == (0, "")
    assert re.search(r"Alder I +0\.612 +1\.84 +8\.318e\+06 +Confirmed", demo.stdout)
    assert re.search(r"Kestrel 10 +0\.29 +11\.5 +< 2e\+06", demo.stdout)
    assert re.search(r"Sorrel 31 +1\.1 +22 to 29", demo.stdout)
    [plot] = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert plot == tmp_path / "demo-output" / "galaxies.html"
    assert "Juniper 1" in plot.read_text(encoding="utf-8")
