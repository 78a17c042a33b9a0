"""The apostrophe that keeps a spreadsheet from running a CSV cell as a formula."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

# Apostrophes of the text's own are escaped too, so that reloading removes only ours.
_FORMULA = re.compile(r"(?![+-](?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?\Z)'*[=+\-@\t\r]", re.ASCII)
FIRST_CHARACTERS = frozenset("'=+-@\t\r")


def escaped(cells: Iterable[Any]) -> list[Any]:
    return [
        f"'{cell}" if type(cell) is str and cell[:1] in FIRST_CHARACTERS and _FORMULA.match(cell) else cell
        for cell in cells
    ]


def unescaped(cells: list[str]) -> list[str]:
    return [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell for cell in cells]
