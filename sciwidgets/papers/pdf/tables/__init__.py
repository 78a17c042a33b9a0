"""Reads the tables of a document, and joins those that run over several pages."""

from __future__ import annotations

import re

from msgspec import Struct
from msgspec.structs import replace

from sciwidgets.papers.model import Table
from sciwidgets.papers.pdf.geometry import Line, Sheet
from sciwidgets.papers.pdf.inline import Unwrapper
from sciwidgets.papers.pdf.lines import merged
from sciwidgets.papers.pdf.tables.body import body_rows
from sciwidgets.papers.pdf.tables.captions import CONTINUED, table_label
from sciwidgets.papers.pdf.tables.columns import Column, find_columns, overlapped
from sciwidgets.papers.pdf.tables.header import header_height, header_rows, preamble_height
from sciwidgets.papers.pdf.tables.regions import Region, bare_regions, captioned_regions
from sciwidgets.papers.pdf.tables.rows import is_value


class PlacedTable(Struct, eq=False):
    """A table, the region where it starts, and the region and columns of its latest part."""

    table: Table
    start: Region
    end: Region
    columns: list[Column]


def take_tables(
    sheets: list[Sheet], body_size: float, unwrapper: Unwrapper
) -> tuple[list[PlacedTable], list[str]]:
    """Take the tables off the sheets. Also gives a note for each caption with no readable table."""
    tables: list[PlacedTable] = []
    unread: list[Region] = []
    for sheet in sheets:
        regions, stranded = captioned_regions(sheet, body_size)
        unfinished = tables[-1].end if tables and _reaches(tables[-1].end, sheet) else None
        waiting = unread[-1] if unread and _ends_page_before(unread[-1], sheet) else None
        regions += bare_regions(sheet, body_size, unfinished, from_top=bool(unfinished or waiting))
        unread += stranded
        for region in _in_reading_order(regions):
            if waiting and not region.caption and _opens_column(region):
                region.caption = waiting.caption
                waiting.take()
                waiting = None
            if tables and _continue(tables[-1], region, unwrapper):
                region.take()
            elif (placed := _read(region, unwrapper)) and (region.caption or _is_table(placed)):
                region.take()
                tables.append(placed)
            elif region.caption:
                sheet.lines += region.lines
                unread.append(region)
    read = {placed.table.label for placed in tables}
    pages = {region.label: region.sheet.page for region in unread if region.label not in read}
    return tables, [f"{label} on page {page} could not be read as a table." for label, page in pages.items()]


def _in_reading_order(regions: list[Region]) -> list[Region]:
    """Down the left column and then the right, between the tables that span both."""
    left = min((region.left for region in regions), default=0)
    right = max((region.right for region in regions), default=0)
    wide = [region.rows[0].y for region in regions if region.right - region.left > 0.7 * (right - left)]

    def position(region: Region) -> tuple[int, bool, float]:
        top = region.rows[0].y
        return sum(y <= top for y in wide), region.left > (left + right) / 2, top

    return sorted(regions, key=position)


def _ends_page_before(caption: Region, sheet: Sheet) -> bool:
    last = caption.caption[-1][0]
    under = sum(line.y > last.y + 2 for line in caption.sheet.lines)
    return not caption.rows and caption.sheet.page + 1 == sheet.page and under < 2


def _read(region: Region, unwrapper: Unwrapper, columns: list[Column] | None = None) -> PlacedTable | None:
    """Given `columns`, the region has no header."""
    horizontals, verticals = region.horizontals, region.sheet.verticals
    start = 0 if columns else preamble_height(region.rows, horizontals)
    height = 0 if columns else start + header_height(region.rows[start:], horizontals)
    header, body = region.rows[start:height], region.rows[height:]
    columns = columns or (find_columns(body, header, verticals) if body else [])
    if len(columns) < 2:
        return None
    label, caption = table_label(
        _unwrapped(region.caption + [row.lines for row in region.rows[:start]], unwrapper)
    )
    notes = (_unwrapped(note, unwrapper) for note in region.notes)
    table = Table(
        rows=tuple(body_rows(body, columns, horizontals, unwrapper)),
        header=tuple(header_rows(header, columns, horizontals, verticals, unwrapper)),
        label=label,
        caption=caption,
        footnotes=tuple(note for note in notes if not CONTINUED.search(note[:30]) or len(note) > 45),
        page=region.sheet.page,
    )
    return PlacedTable(table, region, region, columns)


def _unwrapped(rows: list[list[Line]], unwrapper: Unwrapper) -> str:
    return unwrapper.join(merged(row).text for row in rows)


def _is_table(placed: PlacedTable) -> bool:
    """With no caption to vouch for it, a grid must not be a chart's labels or a set of equations."""
    table = placed.table
    cells = [cell for row in table.rows for cell in row]
    headings = [heading for heading in table.columns if re.search(r"[^\W\d_]", heading)]
    if len(headings) < max(2, len(table.columns) - 1) or any(
        "=" in heading.split("(")[0] for heading in headings
    ):
        return False
    region = placed.start
    width = region.right - region.left
    if sum(rule.end - rule.start > 0.9 * width for rule in region.horizontals) > 1:
        return sum(map(bool, cells)) >= 0.4 * len(cells) and max(map(len, headings)) < 120
    return (
        len(table.rows) >= 3
        and sum(map(bool, cells)) >= 0.7 * len(cells)
        and any(sum(map(is_value, column)) >= 0.7 * len(column) for column in zip(*table.rows, strict=True))
        and max(map(len, headings)) < (80 if len(headings) > 2 else 40)
    )


def _reaches(region: Region, sheet: Sheet) -> bool:
    """Whether a table ends its column, on this sheet's page or the one before."""
    last, left, right = region.rows[-1], region.left, region.right
    under = [line for line in region.sheet.lines if line.y > last.y and line.x0 < right and line.x1 > left]
    return (
        sheet.page - region.sheet.page in (0, 1)
        and sheet.quarter_turns == region.sheet.quarter_turns
        and len(under) < 3
    )


def _continue(placed: PlacedTable, region: Region, unwrapper: Unwrapper) -> bool:
    """Add a region's rows to the table before it, if they are more of the same."""
    table = placed.table
    label = region.label
    # A caption under a long table comes only with its last part.
    closes = bool(label) and not table.label and region.caption[0][0].y > region.rows[0].y
    if not (_follows(region, placed.end) if closes or not label else label.lower() == table.label.lower()):
        return False
    part = _read(region, unwrapper)
    if not part or not _repeats_header(part.table, table):
        # Words over numbers are a header of its own, and so other columns.
        opening = next(row for row in region.rows if row.tabular)
        headed = any(map(is_value, table.rows[-1])) and not any(is_value(cell.text) for cell in opening.cells)
        columns = None if headed else _fitting_columns(placed, region)
        part = _read(region, unwrapper, columns) if columns else None
    if not part:
        return False
    pages = table.row_pages or (placed.start.sheet.page,) * len(table.rows)
    placed.table = replace(
        table,
        label=table.label or part.table.label,
        caption=part.table.caption if closes else table.caption,
        rows=table.rows + part.table.rows,
        footnotes=tuple(dict.fromkeys(table.footnotes + part.table.footnotes)),
        row_pages=pages + (region.sheet.page,) * len(part.table.rows),
    )
    placed.end, placed.columns = region, part.columns
    return True


def _follows(region: Region, earlier: Region) -> bool:
    """Whether a region opens the page or column after the one that an earlier region closes."""
    moved = region.sheet is not earlier.sheet or region.left > earlier.right
    alike = abs(region.rows[-1].size - earlier.rows[-1].size) < 0.6
    return moved and alike and _opens_column(region) and _reaches(earlier, region.sheet)


def _opens_column(region: Region) -> bool:
    top, left, right = region.rows[0].y - 2, region.left, region.right
    return sum(line.y < top and line.x0 < right and line.x1 > left for line in region.sheet.lines) < 2


def _repeats_header(part: Table, table: Table) -> bool:
    """Whether a part has the table's headings, or at least the lowest of them."""
    own, first = (["".join(filter(str.isalnum, heading)) for heading in one.columns] for one in (part, table))
    return (
        len(own) == len(first)
        and any(own)
        and any(first)
        and all(a.endswith(b) or b.endswith(a) for a, b in zip(first, own, strict=True))
    )


def _fitting_columns(placed: PlacedTable, region: Region) -> list[Column] | None:
    """Columns for a part with no header: its own if as many, else the earlier ones if it fits them."""
    own = find_columns(region.rows, [], region.sheet.verticals)
    if len(own) == len(placed.columns):
        return own
    for shift in (0, region.left - placed.end.left):
        columns = [replace(column, x0=column.x0 + shift, x1=column.x1 + shift) for column in placed.columns]
        touched = [overlapped(columns, column.x0, column.x1) for column in own]
        if all(len(span) == 1 for span in touched) and len(set(touched)) == len(own) > 1:
            return columns
    return None
