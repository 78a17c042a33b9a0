"""Text with a separator between its cells."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from sciwidgets.errors import TableError
from sciwidgets.tables.formulas import unescaped
from sciwidgets.tables.grid import SAMPLE_ROWS, Row, is_number

# In a tie the earlier wins: commas are also decimal marks.
_SEPARATORS = "\t;|,"
_NO_SEPARATOR = "\x1f"
_DECLARED = re.compile(r'"?sep=(.)"?[^\w\r\n]*(?:\r\n?|\n)', re.IGNORECASE)
# As copied from a chat or a Markdown page.
_FENCED = re.compile(r"```\w*(\r?\n.*\n)```\s*", re.DOTALL)
_SAMPLE_CHARACTERS = 1_000_000


def delimited_rows(text: str, separator: str | None) -> tuple[Iterator[Row], str]:
    """The rows and their separator."""
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    if fenced := text.startswith("```") and _FENCED.fullmatch(text):
        text = fenced[1]
    if declared := _DECLARED.match(text):
        text, separator = "\n" + text[declared.end() :], separator or declared[1]
    separator = separator or _likely_separator(text[:_SAMPLE_CHARACTERS])
    rows = _rows(text, separator)
    return (map(unescaped, rows) if re.search(r"'[=+\-@\t\r]", text) else rows), separator


def _reader(text: str, separator: str) -> Iterator[Row]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _rows(text: str, separator: str) -> Iterator[Row]:
    # A quote that is never closed would swallow the rows below it, and this last one with them.
    previous: Row | None = None
    for row in _reader(f"{text}\n{_NO_SEPARATOR}\x1e", separator):
        if previous is not None:
            yield previous
        previous = row
    if previous and "\n" in previous[-1]:
        raise TableError(f"The quote before {previous[-1][:40]!r} is never closed. Close it or remove it.")


def _likely_separator(sample: str) -> str:
    """The one that gives the most rows of one length. csv.Sniffer is misled by titles and decimal commas."""
    scores = {_NO_SEPARATOR: 0}
    for separator in _SEPARATORS:
        rows = islice(_reader(sample, separator), SAMPLE_ROWS)
        filled = [row for row in rows if "".join(row).strip()]
        widths = Counter(len(row) for row in filled if len(row) > 1)
        if not widths:
            continue
        width, count = widths.most_common(1)[0]
        first = next(row for row in filled if len(row) == width)
        one_column = len(filled[0]) == 1 and (all(map(is_number, first)) or widths.total() * 3 < len(filled))
        if not one_column or (separator != "," and count > 1):
            scores[separator] = count
    return max(scores, key=scores.__getitem__)
