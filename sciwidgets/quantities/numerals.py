"""One number: digits with their separators and power of ten, or words."""

from __future__ import annotations

import re
from typing import NamedTuple

from sciwidgets.quantities.notation import DASH


class Numeral(NamedTuple):
    """`mantissa` × 10^`exponent`. `decimals` counts the digits printed after the decimal mark."""

    mantissa: float
    exponent: float | None
    decimals: int
    end: int
    bare_power: bool = False


class Unreadable(Exception):
    """The text begins like a measurement, but no number can be taken from it safely."""

    def __init__(self, reason: str, end: int) -> None:
        super().__init__(reason)
        self.end = end


_SIGN = rf"(?:{DASH}|\+)"
_EXPONENT = rf"{_SIGN}?\ ?\d{{1,3}}(?:\.\d+)?"
_RAISED = rf"\ ?(?:\^|\*\*)\ ?(?:[{{(]\ ?(?P<braced>{_EXPONENT})\ ?[}})]|(?P<raised>{_EXPONENT})(?!\d))"
# Text that lost its superscripts has "× 10−4" and "× 108".
_POWER = re.compile(
    rf"""\ ?[×xX*·]\ ?10(?:{_RAISED}|\ ?(?P<negative>{DASH}\ ?\d\d?)(?!\.?\d)
                          |(?P<flat>[1-9]|[1-3]\d|\ [1-9]\d?)(?![.,]?\d))
      | (?:[eE]|\ [eE](?={_SIGN}))(?P<e>{_SIGN}?\d{{1,3}})(?!\.?\d|[A-Za-z]\d)
      | \ 10(?=\^){_RAISED.replace("braced", "spaced_braced").replace("raised", "spaced")}
      | [ -](?P<word>hundred|thousand|million|billion|trillion)\b""",
    re.VERBOSE,
)
_BARE_POWER = re.compile(rf"10(?:{_RAISED}|(?P<negative>\ ?−\ ?[1-9])(?![.,]?\d))", re.VERBOSE)
_SPACED_POWER = re.compile(r"10 \d\d?(?![.,]?\d)")
_DIGITS = re.compile(
    r"""(?P<grouped>[1-9]\d{0,2}(?:(?:,\d{3})+|(?:\ \d{3})+|(?:['’]\d{3})+)(?:\.\d+)?(?!,?\d))
      | (?P<european>[1-9]\d{0,2}(?:(?:[. ']\d{3})+,\d+|(?:\.\d{3}){2,})(?![.,]?\d))
      | (?P<comma>\d+,\d+(?![.,]?\d))
      | \d+(?:(?:\.|·(?!10\^|10[-−–]\d))\d+)? | \.\d+""",
    re.VERBOSE,
)
_REFERENCES = re.compile(r"\[[\d,–-]+\]|\^\{?\d[\d,–-]*")
_SIGNED = re.compile(rf"(?P<minus>{DASH}\ ?)|\+\ ?|")
_VULGAR = {"½": 0.5, "¼": 0.25, "¾": 0.75}
_MAX_DIGITS = 40

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_CARDINALS = {
    **{word: number for number, word in enumerate(_SMALL.split())},
    **{word: 10 * number for number, word in enumerate(_TENS.split(), 2)},
}
_DECADES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}
_LONE = {"half": 0.5, "twice": 2.0}
NUMBER_WORDS = (*_CARDINALS, *_LONE)
ARTICLE = re.compile(r"an?(?= (?:hour|minute|day|week|month|year|decade)\b(?! and a half))")
_ONES = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_ONES}))?|{_SMALL.replace(' ', '|')})"
_BELOW_1000 = rf"(?:(?:{_BELOW_100}|a)[ -]hundred(?:(?: and)? {_BELOW_100}\b)?|{_BELOW_100})(?:\b|(?=fold))"
_WORDS = re.compile(
    rf"""(?P<whole>(?:{_BELOW_1000}|a)[ -]thousand(?:(?: and)? {_BELOW_1000})?|{_BELOW_1000})"""
    rf"(?:[ -](?P<part>{'|'.join(_PARTS)})s?\b(?!-)|(?P<and_a_half> and a half))?"
    rf"|(?P<lone>{'|'.join(_LONE)})\b(?:(?<=half) an?\b)?",
    re.IGNORECASE,
)


def read_numeral(text: str, start: int, decimal_comma: bool | None = False) -> Numeral | None:
    """The number at `start`. `decimal_comma` settles "1,234"; None means that nothing settles it."""
    sign = _SIGNED.match(text, start)
    assert sign
    position, factor = sign.end(), -1 if sign["minus"] else 1
    digits = _DIGITS.match(text, position)
    if not digits:
        return _read_words(text, start)
    if digits[0] == "10" and (power := _BARE_POWER.match(text, position)):
        return Numeral(factor, _exponent(power), 0, power.end(), bare_power=True)
    if flattened := _SPACED_POWER.match(text, position):
        raise Unreadable("it may be a power of ten or two numbers", flattened.end())
    if len(digits[0]) > _MAX_DIGITS:
        raise Unreadable("it has too many digits", digits.end())
    number = _with_decimal_point(digits, decimal_comma)
    mantissa, end = float(number), digits.end()
    if text[end : end + 1] in _VULGAR:
        mantissa, end = mantissa + _VULGAR[text[end]], end + 1
    exponent, end = read_power(text, end)
    return Numeral(factor * mantissa + 0.0, exponent, len(number.partition(".")[2]), end)


def read_power(text: str, start: int) -> tuple[float | None, int]:
    """The exponent of a `× 10^8`, `e8` or `million` at `start`, if there is one, and its end."""
    power = _POWER.match(text, start)
    return (_exponent(power), power.end()) if power else (None, start)


def has_decimal_comma(text: str) -> bool:
    """Whether some comma in the text cannot be a thousands separator."""
    numbers = _DIGITS.finditer(_REFERENCES.sub(" ", text)) if "," in text else ()
    return any(digits.lastgroup in ("comma", "european") for digits in numbers)


def _with_decimal_point(digits: re.Match[str], decimal_comma: bool | None) -> str:
    written, kind = digits[0], digits.lastgroup
    if kind == "grouped":
        if written[3:4] == " " and not written.endswith("000"):
            raise Unreadable("it may be one number or two", digits.end())
        if decimal_comma is False or written.count(",") != 1 or "." in written:
            return re.sub("[, '’]", "", written)
        if decimal_comma is None:
            raise Unreadable("its comma may be decimal or separate thousands", digits.end())
    elif kind is None:
        if decimal_comma and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", written):
            raise Unreadable("its point may be decimal or separate thousands", digits.end())
        return written.replace("·", ".")
    return re.sub("[. ']", "", written).replace(",", ".")


def _exponent(power: re.Match[str]) -> float:
    written = power[power.lastgroup or 0]
    exponent = _DECADES.get(written) or float(re.sub(DASH, "-", written).replace(" ", ""))
    if abs(exponent) > 250:
        raise Unreadable("its power of ten is out of range", power.end())
    return exponent


def _read_words(text: str, start: int) -> Numeral | None:
    if (character := text[start : start + 1]) in _VULGAR:
        return Numeral(_VULGAR[character], None, 0, start + 1)
    if article := ARTICLE.match(text, start):
        return Numeral(1.0, None, 0, article.end())
    match = _WORDS.match(text, start)
    if not match or not match[0].isascii():
        return None
    if match["lone"]:
        return Numeral(_LONE[match["lone"].lower()], None, 0, match.end())
    total, group = 0.0, 0
    for word in re.split("[ -]", match["whole"].lower()):
        if word == "thousand":
            total, group = 1000.0 * (group or 1), 0
        elif word == "hundred":
            group = 100 * (group or 1)
        else:
            group += _CARDINALS.get(word, 0)
    total += group + (0.5 if match["and_a_half"] else 0)
    exponent, end = read_power(text, match.end())
    return Numeral(total / _PARTS[match["part"].lower()] if match["part"] else total, exponent, 0, end)
