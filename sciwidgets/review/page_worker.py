"""A process that draws the PDF page on which a value stands, and finds the value on it.

It is run as a script, so that it starts without importing the package.
"""

from __future__ import annotations

import io
import pickle
import re
import sys
import unicodedata
from typing import Any

import pypdfium2
from rapidfuzz.fuzz import ratio

_PIXELS_A_POINT = 2.5
_MOST_PIXELS = 2400
_AROUND = (12, 50)
# Of 100: how like the paper's text the surroundings must be, and how far ahead of any other occurrence's.
_LIKENESS, _LEAD = 55, 6


def draw(pdf: bytes, number: int, before: str, text: str, after: str) -> dict[str, Any]:
    """The image, with the value's `boxes` as shares of its size. None are given unless the place is sure."""
    document = pypdfium2.PdfDocument(pdf)
    # A paragraph has the number of the page on which it starts.
    pages = {at: document[at - 1] for at in (number, number + 1) if at <= len(document)}
    hits = [(*hit, at) for at, page in pages.items() for hit in _hits(page, before, text, after)]
    hits.sort(key=lambda hit: -hit[0])
    sure = hits and hits[0][0] >= _LIKENESS and (len(hits) == 1 or hits[0][0] - hits[1][0] >= _LEAD)
    _, characters, number = hits[0] if sure else (0, [], number)
    page = pages[number]
    bitmap = page.render(scale=min(_PIXELS_A_POINT, _MOST_PIXELS / max(page.get_size())), grayscale=False)
    to_pixels, letters, boxes = bitmap.get_posconv(page).to_bitmap, page.get_textpage(), []
    for left, bottom, right, top in _lines([letters.get_charbox(index) for index in characters]):
        (x0, x1), (y0, y1) = map(sorted, zip(to_pixels(left, top), to_pixels(right, bottom), strict=True))
        boxes.append(
            [x0 / bitmap.width, y0 / bitmap.height, (x1 - x0) / bitmap.width, (y1 - y0) / bitmap.height]
        )
    image = io.BytesIO()
    bitmap.to_pil().save(image, "JPEG", quality=85)
    shape = {"width": page.get_width(), "height": page.get_height()}
    return {"image": image.getvalue(), "page": number, "boxes": boxes, **shape}


def _hits(page: pypdfium2.PdfPage, before: str, text: str, after: str) -> list[tuple[float, list[int]]]:
    """Each occurrence's likeness and characters. Only letters and digits are compared: markup differs."""
    letters = page.get_textpage()
    printed = [chr(pypdfium2.raw.FPDFText_GetUnicode(letters, at)) for at in range(letters.count_chars())]
    indexes = [at for at, character in enumerate(printed) for _ in _bare(character)]
    page_text = "".join(map(_bare, printed))
    before, whole, after = _bare(before), _bare(text), _bare(after)
    first = re.search(r"\d+(?:[.,]\d+)*", text)
    needle = _bare(first[0]) if first else whole
    lead = whole.find(needle)
    hits = []
    for found in re.finditer(f"(?={re.escape(needle)})", page_text) if needle else ():
        start, end = found.start(), found.start() + len(needle)
        own = "".join(printed[indexes[start] : indexes[end - 1] + 1])
        if first and (
            re.search(r"\s", own) or "".join(printed[indexes[start] - 1 : indexes[start]]).isdigit()
        ):
            continue
        behind, ahead = before + whole[:lead], whole[lead + len(needle) :] + after
        likeness = sum(
            ratio(page_text[max(0, start - reach) : start], behind[-reach:])
            + ratio(page_text[end : end + reach], ahead[:reach])
            for reach in _AROUND
        )
        # A raised and a lowered error may come in either order.
        if start >= lead and sorted(page_text[start - lead :][: len(whole)]) == sorted(whole):
            start, end = start - lead, start - lead + len(whole)
        hits.append((likeness / (2 * len(_AROUND)), indexes[start:end]))
    return hits


def _bare(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", text) if each.isascii() and each.isalnum())


def _lines(boxes: list[Any]) -> list[list[float]]:
    """One box around each run of characters that stand together."""
    lines: list[list[float]] = []
    for left, bottom, right, top in boxes:
        size, last = max(top - bottom, right - left), lines[-1] if lines else None
        if (
            last
            and max(left - last[2], last[0] - right) < 4 * size
            and max(bottom - last[3], last[1] - top) < size
        ):
            last[:] = min(last[0], left), min(last[1], bottom), max(last[2], right), max(last[3], top)
        else:
            lines.append([left, bottom, right, top])
    return lines


if __name__ == "__main__":
    pickle.dump(draw(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
