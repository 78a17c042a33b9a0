"""A run's summary and tables on standard output."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from sciwidgets import processors
from sciwidgets.cli.terminal import say

if TYPE_CHECKING:
    import pandas as pd

    from sciwidgets.runs.product import Product


def summary(run: Product) -> str:
    return run.summary().replace(" .papers()", " `sciwidgets export --what papers`")


def print_csv(table: pd.DataFrame) -> None:
    """The same text as in a saved file, with formulas escaped, so that `> table.csv` is as safe."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        processors.TableSink(path).write(table)
        if sys.stdout.isatty():
            say(path.read_text(encoding="utf-8-sig").rstrip("\n"))
        else:
            sys.stdout.buffer.write(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
