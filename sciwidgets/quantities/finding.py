"""Every measurement in running text."""

from __future__ import annotations

import re
from itertools import pairwise

from sciwidgets.quantities.changes import is_difference
from sciwidgets.quantities.expressions import QUALIFIER, read_measurement, share_power, take_interval
from sciwidgets.quantities.measurement import Measurement
from sciwidgets.quantities.mentions import is_mention, is_numbered, label_end
from sciwidgets.quantities.notation import PlainText, skip
from sciwidgets.quantities.numerals import ARTICLE, NUMBER_WORDS, Unreadable, has_decimal_comma
from sciwidgets.quantities.units import as_difference
from sciwidgets.quantities.values import CITATION, Reading
from sciwidgets.quantities.vocabulary import TEMPERATURES

# Each alternative begins with a literal character, which lets the regex engine skip ahead.
_ENDINGS = {
    initial: "|".join(word[1:] for word in NUMBER_WORDS if word[0] == initial.lower())
    for initial in sorted({initial for word in NUMBER_WORDS for initial in (word[0], word[0].upper())})
}
_WORDS = "|".join(rf"{initial}(?<!\w.)(?:{endings})(?:\b|(?=fold))" for initial, endings in _ENDINGS.items())
_CITATIONS = r"\[\d{1,3}(?: ?[,;–−-] ?\d{1,3}){0,50}\]"
# "For an hour" is a duration, while "twice a day" is none.
_DURATION = "a(?:(?<=for a)|(?<=within a)|(?<=about a)|(?<=than a))" + ARTICLE.pattern[1:]
_CANDIDATE = re.compile("|".join((*"0123456789½¼¾", _CITATIONS, _WORDS, _DURATION)))
_QUALIFIER_BEFORE = re.compile(rf"(?=[^\s\d.,])(?:(?<!\w)|(?!\w)){QUALIFIER}\Z", re.VERBOSE | re.IGNORECASE)
_CONTEXT = 40
_REST_OF_TOKEN = re.compile(r"\w*(?:(?:[.,:/]|[-−–+](?=\d))\w+)*")
_LIST_JOINT = re.compile(rf"(?:{CITATION})?-?(?:,? (?P<last>and|or|vs\.?|versus) |, )")
_PRODUCT = re.compile(r"(?: ?[×x] ?\d[\d.]{0,12}){1,3}")
_CHAINED = re.compile(r" ?[<≤≲] ?[^\s<≤≲,;]{1,15}(?: [^\W\d]{1,3})? ?(?=[<≤≲])")
# What stands before these has no unit to share: "at pH 7 and 25 °C".
_UNITLESS = re.compile(
    r"(?:\b(?:pH|[nNzpP]|[Dd]ay|ratio|factor)(?: of| ?=)?|\b[Ii]n(?= (?:19|20)\d\d\b)) ?(?=\d)"
)
# The number in "log M = 8.5 M_⊙" is no mass.
_LOG_OF = re.compile(
    r"log(?:_?\{?10\}?)?(?: |(?=[(A-Z]))[^\s=,]{1,20}(?: ?[(\[][^=]{1,12})? ?(?:= ?.|[<>≤≥≈~])\Z"
)


def find_quantities(text: str) -> list[Measurement]:
    """All measurements in a passage, in order, each with its offsets and its unit as written."""
    source = PlainText(text)
    line = source.text
    found: list[Reading] = []
    position = mention_end = 0
    while candidate := _CANDIDATE.search(line, position):
        if candidate[0][0] == "[":
            position = candidate.end()
            continue
        reading, position = _read_at(line, candidate.start(), found[-1].end if found else 0, mention_end)
        if reading:
            found.append(reading)
        else:
            mention_end = position
    _share_units(line, found)
    return [_measurement(source, reading) for reading in found]


def _read_at(text: str, digit: int, last_end: int, mention_end: int) -> tuple[Reading | None, int]:
    """The measurement that a digit begins, if any, and where to search on."""
    token_end = skip(_REST_OF_TOKEN, text, digit + 1)
    start = _number_start(text, digit, last_end)
    if start is None:
        return None, token_end
    before = text[max(0, start - _CONTEXT // 2) : start]
    if end := label_end(text, digit, before):
        return None, max(end, token_end)
    try:
        bracketed = start > last_end and text[start - 1] == "("
        reading = _read_qualified(text, start - 1, last_end) if bracketed else None
        reading = reading or _read_qualified(text, start, last_end)
        if reading is None:
            return None, token_end
        take_interval(text, reading)
        _take_upper_bound(text, reading)
    except Unreadable as error:
        return None, max(error.end, token_end)
    if _touches_lost_glyph(text, start, reading.end):
        return None, max(reading.end, token_end)
    if not reading.unit:
        # No factor of "5 × 5 cm2" or "3 × 100 mL" is the measurement.
        if product := _PRODUCT.match(text, reading.end):
            return None, product.end()
        if mention_end and reading.lo is None and _continues_mentions(text, mention_end, start, reading):
            return None, token_end
    listed = last_end > 0 and _LIST_JOINT.fullmatch(text, last_end, start) is not None
    mention = reading.start == start and is_mention(text, digit, before, reading, listed)
    if mention and (is_numbered(before) or not _begins_list_with_unit(text, reading)):
        return None, max(reading.end, token_end)
    return reading, reading.end


def _number_start(text: str, digit: int, floor: int) -> int | None:
    """The start of the number with its sign, or None if the digit is inside a name, script or address."""
    start = digit
    if digit > floor and text[digit - 1] == ".":
        # ".05" is a number, but in "shown.12" a raised reference has been flattened.
        if text[max(digit - 2, 0) : digit - 1].strip(" (=<>"):
            return None
        start -= 1
    previous = text[max(start - 1, 0) : start]
    if previous.isalnum() or previous in ("^", "_", "{", "/", "@"):
        return None
    if previous in ("-", "−", "–", "+") and text[digit].isdecimal():
        earlier = text[max(start - 2, 0) : start - 1]
        joined = earlier.isalnum() or earlier in ("^", "_", "{", ")", "/") or 0 < floor >= start - 1
        return None if joined else start - 1
    return start - 2 if start - 2 >= floor and text.startswith("− ", start - 2) else start


def _read_qualified(text: str, start: int, floor: int) -> Reading | None:
    qualifier = _QUALIFIER_BEFORE.search(text, max(floor, start - _CONTEXT), start)
    first = qualifier.start() if qualifier else start
    reading = read_measurement(text, first)
    if reading and has_decimal_comma(text[start : reading.end]):
        reading = read_measurement(text, first, decimal_comma=True)
    if reading:
        idle = qualifier and qualifier.lastgroup in ("origin", "between") and reading.value is not None
        reading.start = start if idle else first
    return reading


def _take_upper_bound(text: str, reading: Reading) -> None:
    """`0.4 ≤ x ≤ 0.6` is one range."""
    if reading.value is None or not (chain := _CHAINED.match(text, reading.end)):
        return
    upper = read_measurement(text, chain.end())
    if upper and upper.hi is not None and upper.hi >= reading.value and reading.unit in (None, upper.unit):
        reading.value, reading.lo, reading.hi, reading.end = None, reading.value, upper.hi, upper.end
        reading.unit, reading.unit_span = upper.unit, upper.unit_span


def _touches_lost_glyph(text: str, start: int, end: int) -> bool:
    """A character that a PDF's font does not name may be a minus, a μ or a ±."""
    return text.endswith(("\ufffd", "\ufffd "), 0, start) or text.startswith(("\ufffd", " \ufffd"), end)


def _continues_mentions(text: str, mention_end: int, start: int, reading: Reading) -> bool:
    """The 5 and 7 of "phases 3, 5 and 7"."""
    return (
        text[start : reading.end].isdecimal() and _LIST_JOINT.fullmatch(text, mention_end, start) is not None
    )


def _begins_list_with_unit(text: str, reading: Reading) -> bool:
    """The 6 of "loads 6 and 13 kg" measures something, unlike that of "loads 6 and 13"."""
    joint = _LIST_JOINT.match(text, reading.end) if text[reading.start : reading.end].isdecimal() else None
    try:
        following = read_measurement(text, joint.end()) if joint and joint["last"] else None
    except Unreadable:
        return False
    return following is not None and following.unit is not None


def _share_units(text: str, found: list[Reading]) -> None:
    """In "1, 2 and 3 × 10^8 kg" the last unit and power belong to all."""
    closed = False
    for later, earlier in pairwise(reversed(found)):
        joint = _LIST_JOINT.fullmatch(text, earlier.end, later.start)
        closed = joint is not None and (closed or joint["last"] is not None)
        if not closed or earlier.unit:
            continue
        marks = _UNITLESS.finditer(text, max(0, earlier.start - _CONTEXT // 2), earlier.end)
        if all(mark.end() != earlier.start for mark in marks):
            share_power(earlier, later)
            earlier.unit, earlier.unit_span = later.unit, later.unit_span


def _measurement(source: PlainText, reading: Reading) -> Measurement:
    start, end = source.span(reading.start, reading.end)
    unit = source.as_written(*reading.unit_span) if reading.unit else None
    if unit and _LOG_OF.search(source.text, max(0, reading.start - _CONTEXT), reading.start + 1):
        unit = unit if unit.startswith(("dex", "log")) else f"log {unit}"
    elif unit and reading.unit and reading.unit.base in TEMPERATURES and is_difference(source.text, reading):
        unit = as_difference(unit)
    return Measurement(
        value=reading.value,
        lo=reading.lo,
        hi=reading.hi,
        unit=unit,
        text=source.original[start:end],
        start=start,
        end=end,
    )
