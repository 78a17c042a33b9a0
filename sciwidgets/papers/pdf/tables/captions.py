"""Tells a caption from a sentence that starts with "Table 2", and finds its lines."""

from __future__ import annotations

import re

from sciwidgets.papers.pdf.geometry import Line, Sheet, same_size
from sciwidgets.papers.sections import split_figure_label, split_table_label

TABLE_LABEL = re.compile(r"(?:supplementa\w+ |extended data |appendix )?t ?a ?b ?(?:l|e|\.)", re.I)
CONTINUED = re.compile(r"[\W_]*(?:cont(?:inued|inuation|d|’d|'d)?|concluded)\b[^.)]{0,30}[\W_]*", re.I)
_SPACED_LABEL = re.compile(r"^T ?A ?B ?L ?E\s*|^T ?a ?b ?l ?e\s*(?=\d)")


def table_label(text: str) -> tuple[str, str]:
    """The label that a line starts with, or "", and the rest of the line."""
    if not TABLE_LABEL.match(text):
        return "", text
    label, rest = split_table_label(_SPACED_LABEL.sub("Table ", text))
    if not label and (mark := re.search(r"\bcontinued\W*$", text)):
        return split_table_label(text[: mark.start()])[0], "continued"
    return ("", text) if re.match(r"\[\d", rest) else (label, rest)


def starts_caption(line: Line) -> bool:
    return bool(table_label(line.text)[0] or (line.text[0] in "FfSCE" and split_figure_label(line.text)[0]))


def table_captions(sheet: Sheet) -> list[Line]:
    """The first line of each table's caption."""
    labelled = (line for line in sheet.lines if line.text[0] in "TSEA" and table_label(line.text)[0])
    return [line for line in labelled if not _continues_paragraph(line, sheet)]


def _continues_paragraph(line: Line, sheet: Sheet) -> bool:
    return any(
        0.5 * line.size < line.y - above.y < 1.45 * line.size
        and abs(above.x0 - line.x0) < 2.5 * line.size
        and len(above.text) > 30
        and above.text[-1] not in ".)"
        and same_size(above.size, line.size)
        and above.font == line.runs[0].font
        for above in sheet.lines
    )
