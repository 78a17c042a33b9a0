"""`python -m sciwidgets.demo`: the main job on the sample papers, with no key and no network."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sciwidgets as sw
from sciwidgets.samples import SAMPLE_FIELDS

if TYPE_CHECKING:
    from sciwidgets.extraction.fields import Field

PLOT = Path("demo-output", "galaxies.html")


def main() -> None:
    print(f"Reading the fictional sample papers for: {SAMPLE_FIELDS}\n")
    with tempfile.TemporaryDirectory() as scratch:
        run = sw.extract(sw.sample_papers(), SAMPLE_FIELDS, workspace=Path(scratch, "demo.db"))
        galaxies = run.result().sci.dedupe().flag()
        print(run.summary())
    print(f"\nMerged into {len(galaxies)} galaxies:\n")
    print(_table(galaxies, run.fields))
    galaxies.plot3d(path=PLOT, title="Fictional dwarf galaxies")
    print(f"\nOpen {PLOT} in a browser for the 3D plot.")


def _table(galaxies: sw.SciFrame, fields: tuple[Field, ...]) -> str:
    quantities = [field for field in fields if not field.is_text]
    lines = [["name", *(f"{field.name} [{field.unit}]" for field in quantities), "quality", "conflicts"]]
    for row in galaxies.astype(object).where(galaxies.notna(), None).to_dict("records"):
        values = (_brief(field, row) for field in quantities)
        lines.append([row["name"], *values, row["quality_flag"], row["conflicts"]])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines)


def _brief(field: Field, row: dict[Any, Any]) -> str:
    value, lo, hi, _text = (row[column] for column in field.columns)
    return sw.Measurement(value=value, lo=lo, hi=hi).brief


if __name__ == "__main__":
    main()
