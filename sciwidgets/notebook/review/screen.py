"""What the widget shows, as the plain data that review.js draws."""

from __future__ import annotations

from collections import Counter
from typing import Any

from msgspec.structs import replace

from sciwidgets.notebook.review.desk import PAGE_ROWS, Desk
from sciwidgets.records import Claim
from sciwidgets.review.evidence import excerpt, sighting
from sciwidgets.review.page_image import has_page
from sciwidgets.review.readings import NOWHERE, bare_claim, written
from sciwidgets.review.rows import Row, Value

_RIVALS_SHOWN = 3

# The paper and claim behind each page image that a screen may ask for.
Pages = dict[str, tuple[str, Claim]]


def screen(desk: Desk, pages: Pages) -> dict[str, Any]:
    review = desk.review
    return {
        "view": desk.view,
        "search": desk.search,
        "audit": repr(desk.audit) if desk.audit else "",
        "left": desk.left(),
        "decided": sum(verdicts(desk).values()),
        "undoable": any(sheet.log for sheet in desk.sheets.values()),
        "fields": [
            {"name": field.name, "unit": field.unit or "", "label": field.name == review.label_field}
            for field in review.fields
        ],
        "first": desk.line // PAGE_ROWS * PAGE_ROWS,
        "pageRows": PAGE_ROWS,
        "total": len(desk.lines),
        "rows": [_row(desk, row) for row in desk.page()],
        "cursor": desk.cursor,
        "focus": _focus(desk, desk.row, pages) if desk.row else None,
    }


def verdicts(desk: Desk) -> Counter[str]:
    return Counter(decision.verdict for sheet in desk.sheets.values() for decision in sheet.applied)


def _row(desk: Desk, row: Row) -> dict[str, Any]:
    cells = [[_cell(desk, value) for value in row.of(field)] for field in desk.fields]
    if row.rejection and not any(cells):
        cells[0] = [_cell(desk, row.values[0])]
    return {
        "line": (row.record_id, row.position),
        "label": row.label,
        "context": row.marked_context,
        "out": not row.in_table,
        "dropped": bool(row.rejection),
        "cells": cells,
    }


def _cell(desk: Desk, value: Value) -> dict[str, Any]:
    claim = value.shown
    return {
        "spot": value.spot,
        "text": written(claim if claim.value is None else replace(claim, lo=None, hi=None)),
        "verdict": value.verdict,
        "wanted": desk.is_wanted(value),
        "doubt": _doubt(desk, value),
    }


def _doubt(desk: Desk, value: Value) -> str:
    return desk.doubts.kinds.get(desk.judged(value), "") if value.is_open else ""


def _focus(desk: Desk, row: Row, pages: Pages) -> dict[str, Any]:
    assert desk.cursor
    value, field = desk.value, desk.cursor[2]
    about = {"label": row.label, "field": field, "context": row.marked_context}
    if value is None:
        near = next((each.claim for each in row.values if not each.is_name and each.claim.evidence), None)
        card = _card(desk, row, near or bare_claim(field, "", row.label), pages, pointed=False)
        return about | {"kind": "empty", "cards": [card], "draft": "", "doubt": "", "reason": "", "more": 0}
    rivals = [desk.current(rival) for rival in desk.doubts.rivals(desk.judged(value))]
    doubt = _doubt(desk, value)
    # In the table's order, so that a card stays put when its neighbour is selected.
    shown = sorted([value, *rivals[:_RIVALS_SHOWN]], key=lambda each: each.spot if len(rivals) < 2 else ())
    return about | {
        "kind": "dropped" if row.rejection else "name" if value.is_name else "value",
        "doubt": doubt,
        "reason": desk.doubts.reason(desk.judged(value)) if doubt or row.rejection else "",
        "draft": written(value.shown, unit=True),
        "cards": [_card(desk, each.row, each.shown, pages) | _heading(each) for each in shown],
        "more": max(0, len(rivals) - _RIVALS_SHOWN),
    }


def _heading(value: Value) -> dict[str, Any]:
    return {
        "spot": value.spot,
        "value": written(value.shown, unit=True),
        "was": written(value.claim, unit=True) if value.correction else "",
        "verdict": "rejected" if value.row.rejected else value.verdict,
        "note": value.decision.note if value.decision else "",
        "cited": value.claim.cited,
    }


def _card(desk: Desk, row: Row, claim: Claim, pages: Pages, *, pointed: bool = True) -> dict[str, Any]:
    paper, remark = desk.review.paper(row.record_id), ""
    # A correction keeps the place of what it replaced.
    seen: Claim | None = next((each.claim for each in row.values if each.correction is claim), claim)
    if claim.place == NOWHERE:
        seen, remark = sighting(paper, claim)
        if pointed and (remark or not seen):
            remark = f"Not found beside its object in the paper's text. {remark}"
    outcome = desk.sheets[row.record_id].outcome
    card: dict[str, Any] = {
        "paper": row.record_id,
        "title": outcome.title,
        "context": row.context,
        "remark": remark,
    }
    if seen is None:
        return card
    card |= {"place": str(seen.place)}
    page = f"{row.record_id}:{seen.place.start}:{seen.place.end}" if has_page(paper, seen) else ""
    if page:
        pages[page] = row.record_id, seen
    return card | excerpt(paper, seen) | {"page": page, "pointed": pointed and not remark}
