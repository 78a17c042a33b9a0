"""The part of a paper that shows a value: a few rows of its table, or its paragraph."""

from __future__ import annotations

import re
from typing import Any

from msgspec.structs import replace

from sciwidgets.extraction.places import cell_place, prose_place, row_evidence, sentence_spans
from sciwidgets.papers.model import Paper, Table
from sciwidgets.records import Claim

_ROWS_AROUND = 2
_COLUMNS_AROUND = 8
_CHARACTERS_AROUND = 260
_MOST_HITS = 200
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_START, _END = re.compile(r"(?<![\w.])"), re.compile(r"(?!\.?\d)")


def placed(paper: Paper | None, claim: Claim) -> Claim:
    """A typed value with its evidence, if one row or paragraph of the paper holds it beside its object."""
    number = None if isinstance(claim.value, str) else _NUMBER.search(claim.text)
    found = _beside(paper, number[0] if number else claim.text, claim) if paper else []
    return found[0] if len(found) == 1 else claim


def sighting(paper: Paper | None, claim: Claim) -> tuple[Claim | None, str]:
    """Where to look for a value that has no place, and what is highlighted there."""
    number = _NUMBER.search(claim.text)
    if paper is None:
        return None, ""
    if found := _beside(paper, claim.text, claim) or (number and _beside(paper, number[0], claim)):
        return replace(found[0], text=paper.text[found[0].place.start : found[0].place.end]), ""
    if found := _beside(paper, claim.label, claim):
        # A table is the likeliest place of a value.
        first = min(found, key=lambda each: each.place.row is None)
        return replace(first, text=claim.label), f"This is where the paper names {claim.label}."
    return None, ""


def occurrences(text: str, passage: str) -> list[int]:
    """Where `text` starts in a passage, other than as a part of a longer word or number."""
    starts, at = [], passage.find(text) if text else -1
    while at >= 0:
        if _START.match(passage, at) and _END.match(passage, at + len(text)):
            starts.append(at)
        at = passage.find(text, at + 1)
    return starts


def stands(paper: Paper | None, claim: Claim) -> bool:
    """Whether the claim's offsets hold in this reading of the paper."""
    there = paper.text[claim.place.start : claim.place.end].replace("\\|", "|") if paper else ""
    return bool(there) and (claim.text in there or there in claim.text)


def excerpt(paper: Paper | None, claim: Claim) -> dict[str, Any]:
    """Either `table`, or `parts`: text before the sentence, in it, the value, in it, and after it."""
    place = claim.place
    if paper is None or not stands(paper, claim) or (index := paper.block_at(place.start)) < 0:
        evidence, starts = claim.evidence, occurrences(claim.text, claim.evidence)
        if len(starts) != 1:
            return {"parts": ["", evidence, "", "", ""]}
        return {"parts": ["", evidence[: starts[0]], claim.text, evidence[starts[0] + len(claim.text) :], ""]}
    block = paper.blocks[index]
    if isinstance(block, Table) and place.row is not None and place.column is not None:
        return {"table": _table(block, place.row, place.column)}
    start, end = place.start - paper.offsets[index], place.end - paper.offsets[index]
    text = block.markdown
    if isinstance(block, Table):
        line = text.rfind("\n", 0, start) + 1
        text, start, end = text[line:].partition("\n")[0], start - line, end - line
    spans = [span for span in sentence_spans(text) if span[0] < end and start < span[1]] or [(start, end)]
    first = max(min(spans[0][0], start), start - 4 * _CHARACTERS_AROUND)
    last = min(max(spans[-1][1], end), end + 4 * _CHARACTERS_AROUND)
    before, after = text[:first], text[last:]
    if len(before) > _CHARACTERS_AROUND:
        before = "… " + before[-_CHARACTERS_AROUND:].partition(" ")[2]
    if len(after) > _CHARACTERS_AROUND:
        after = after[:_CHARACTERS_AROUND].rpartition(" ")[0] + " …"
    return {"parts": [before, text[first:start], text[start:end], text[end:last], after]}


def _table(table: Table, row: int, column: int) -> dict[str, Any]:
    width = len(table.columns)
    near = range(max(0, column - _COLUMNS_AROUND), min(width, column + _COLUMNS_AROUND + 1))
    columns = [*range(min(2, near.start)), *near]
    rows = range(max(0, row - _ROWS_AROUND), min(len(table.rows), row + _ROWS_AROUND + 1))
    return {
        "caption": ". ".join(filter(None, (table.label, table.caption))),
        "head": [table.columns[at] for at in columns],
        "rows": [[table.rows[each][at] for at in columns] for each in rows],
        "row": rows.index(row),
        "column": columns.index(column),
        "notes": list(table.footnotes),
    }


def _beside(paper: Paper, text: str, claim: Claim) -> list[Claim]:
    """The claim at each place where `text` shares a paragraph, row or column with its object's name."""
    if not text.strip():
        return []
    name = re.compile(rf"(?<!\w){re.escape(claim.label)}(?!\w)" if claim.label else "", re.IGNORECASE)
    found = []
    for index, block in enumerate(paper.blocks):
        if isinstance(block, Table):
            for row, cells in enumerate(block.rows if text in block.markdown else ()):
                for column in (at for at, cell in enumerate(cells) if occurrences(text, cell)):
                    if name.search(" | ".join([*cells, block.columns[column]])):
                        place = cell_place(paper, index, row, column)
                        found.append(replace(claim, place=place, evidence=row_evidence(block, row, column)))
        elif text in block.text and block.kind != "reference" and name.search(block.text):
            spans = sentence_spans(block.text)
            for start in occurrences(text, block.text):
                hit = start, start + len(text)
                first, last = next((span for span in spans if start < span[1]), hit)
                place = prose_place(paper, index, *hit)
                found.append(replace(claim, place=place, evidence=block.text[first:last]))
        if len(found) > _MOST_HITS:
            break
    return found
