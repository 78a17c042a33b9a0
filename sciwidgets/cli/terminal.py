"""What the commands print, and the codes with which they end."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any, TextIO

# A paper's title could otherwise move the cursor, recolour the terminal or rewrite earlier lines.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_CELL_CHARACTERS = 60


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    PAPERS_FAILED = 3
    BUDGET = 4
    # As a shell reports them: 128 and the signal's number.
    INTERRUPTED = 130
    BROKEN_PIPE = 141
    TERMINATED = 143


def printable(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def say(text: str, stream: TextIO | None = None) -> None:
    print(printable(text), file=stream, flush=True)


def complain(text: str) -> None:
    say(f"sciwidgets: {text}", sys.stderr)


def aligned(rows: Sequence[Mapping[str, Any]]) -> str:
    lines = [list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines)


def _cell(value: Any) -> str:
    text = (
        "" if value is None else f"{value:.4g}" if isinstance(value, float) else " ".join(str(value).split())
    )
    return text if len(text) <= _CELL_CHARACTERS else f"{text[: _CELL_CHARACTERS - 3]}..."
