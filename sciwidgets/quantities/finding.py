"""Every measurement in running text, and none of the numbers that only name or point to something."""

from __future__ import annotations

import re

from sciwidgets.quantities.expressions import QUALIFIER, read_measurement, take_interval
from sciwidgets.quantities.measurement import Measurement
from sciwidgets.quantities.notation import PlainText
from sciwidgets.quantities.numerals import NUMBER_WORDS, Unreadable
from sciwidgets.quantities.values import Reading

_FIRST_LETTERS = "".join(sorted({word[0] + word[0].upper() for word in NUMBER_WORDS}))
_CANDIDATE = re.compile(
    rf"(?=[\d\[½¼¾{_FIRST_LETTERS}])(?:(?P<citation>\[\d{{1,3}}(?: ?[,;–−-] ?\d{{1,3}}){{0,50}}\])|\d|(?<!\w)"
    rf"(?:[½¼¾]|(?P<word>(?i:{'|'.join(NUMBER_WORDS)})(?:\b|(?=fold)))))"
)
_QUALIFIER_BEFORE = re.compile(rf"(?<![A-Za-z]){QUALIFIER}\Z", re.VERBOSE | re.IGNORECASE)
_QUALIFIER_REACH = 45
_REST_OF_TOKEN = re.compile(r"\w*(?:(?:[.,:/]|[-−–+](?=\d))\w+)*")
_NUMBER_GOES_ON = re.compile(r"[.:/,]\d|[-–]\d|\w|-[A-Za-z]")
_LIST_JOINT = re.compile(r"-?(?:,? (?:and|or) |, | ?[×x] ?)")
_LABEL = re.compile(
    r"""(?:\b(?i:fig(?:ure)?s?|tab(?:le)?s?|eq(?:uation|n)?s?|ref(?:erence)?s?|sect?(?:ion)?s?|chapters?|schemes?
        |appendix|panels?|pages?|pp|vol|nos?|versions?|claims?|examples?|lanes?|entry|entries)\.?|[§\#])\ ?\(?\Z""",
    re.VERBOSE,
)
_MORE_LABELS = re.compile(
    r"(?:[\w.]*\)?(?:,? and |,? or |, ?| ?[-–] ?| to )\(?\d{1,2}(?![\d%]|\.\d+ ?[^\W\d]))*[\w.]*"
)
_NAME = re.compile(r"(?<![\w.])[A-Z][A-Za-z]*\.?,? \(?\Z")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_CONFIDENCE = re.compile(r" ?(?:CI|CrI|confidence|credible)\b")


def find_quantities(text: str) -> list[Measurement]:
    """All measurements in a passage, in order, each with its unit as written and its offsets."""
    source = PlainText(text)
    line = source.text
    found: list[tuple[int, Reading]] = []
    position = 0
    while candidate := _CANDIDATE.search(line, position):
        if candidate["citation"]:
            position = candidate.end()
            continue
        floor = found[-1][1].end if found else 0
        start, reading, position = _read_at(line, candidate.start(), floor)
        if reading:
            found.append((start, reading))
    _share_units(line, found)
    return [_measurement(source, start, reading) for start, reading in found]


def _read_at(text: str, digit: int, floor: int) -> tuple[int, Reading | None, int]:
    """Where the measurement around a number starts, its reading, and where to search on."""
    token = _REST_OF_TOKEN.match(text, digit + 1)
    assert token
    start = _number_start(text, digit, floor)
    if start is None:
        return digit, None, token.end()
    before = text[max(0, start - 20) : start]
    if _LABEL.search(before):
        labels = _MORE_LABELS.match(text, digit)
        assert labels
        return digit, None, max(labels.end(), token.end())
    try:
        reading = None
        if start > floor and text[start - 1] == "(":
            start, reading = _read_qualified(text, start - 1, floor) or (start, None)
        if reading is None:
            start, reading = _read_qualified(text, start, floor) or (start, None)
        if reading is None:
            return digit, None, token.end()
        take_interval(text, reading)
    except Unreadable as error:
        return digit, None, max(error.end, token.end())
    if _is_no_measurement(text, digit, before, reading):
        return digit, None, max(reading.end, token.end())
    return start, reading, reading.end


def _number_start(text: str, digit: int, floor: int) -> int | None:
    """The start of the number with its sign, or None if the digit is inside a name, script or address."""
    start = digit - (
        digit > floor and text[digit - 1] == "." and not text[max(digit - 2, 0) : digit - 1].isalnum()
    )
    previous = text[max(start - 1, 0) : start]
    if previous.isalnum() or previous in ("^", "_", "{", "/", "@"):
        return None
    if previous in ("-", "−", "–", "+"):
        earlier = text[max(start - 2, 0) : start - 1]
        return None if earlier.isalnum() or earlier in ("^", "{", ")") else start - 1
    return start - 2 if start - 2 >= floor and text.startswith("− ", start - 2) else start


def _read_qualified(text: str, start: int, floor: int) -> tuple[int, Reading] | None:
    qualifier = _QUALIFIER_BEFORE.search(text, max(floor, start - _QUALIFIER_REACH), start)
    first = qualifier.start() if qualifier else start
    reading = read_measurement(text, first)
    if reading and qualifier and qualifier.lastgroup in ("origin", "between") and reading.value is not None:
        first = start
    return (first, reading) if reading else None


def _is_no_measurement(text: str, digit: int, before: str, reading: Reading) -> bool:
    if reading.unit:
        return _CONFIDENCE.match(text, reading.end) is not None
    written = text[digit : reading.end]
    if _NUMBER_GOES_ON.match(text, reading.end):
        return True
    if _YEAR.fullmatch(written):
        return True
    return written.isdecimal() and _NAME.search(before) is not None


def _share_units(text: str, found: list[tuple[int, Reading]]) -> None:
    """In "1, 2 and 3 kpc" the last unit belongs to all."""
    for index in range(len(found) - 1, 0, -1):
        (_, earlier), (start, later) = found[index - 1], found[index]
        if later.unit and not earlier.unit and _LIST_JOINT.fullmatch(text, earlier.end, start):
            earlier.unit, earlier.unit_span = later.unit, later.unit_span


def _measurement(source: PlainText, start: int, reading: Reading) -> Measurement:
    start, end = source.span(start, reading.end)
    return Measurement(
        value=reading.value,
        lo=reading.lo,
        hi=reading.hi,
        unit=source.as_written(*reading.unit_span) if reading.unit else None,
        text=source.original[start:end],
        start=start,
        end=end,
    )
