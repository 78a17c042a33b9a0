"""A column heading taken apart: what is measured, in which unit, on which scale."""

from __future__ import annotations

import math
import re
from functools import lru_cache

from msgspec import Struct

from sciwidgets.quantities.notation import DASH, plain
from sciwidgets.quantities.units import parse_unit, scan_unit
from sciwidgets.quantities.values import CITATION
from sciwidgets.quantities.vocabulary import COUNTS, TIMES

_MAX_LENGTH = 400


class Heading(Struct, frozen=True):
    """A cell `x` stands for `x` × `scale` in `unit`, or for 10^`x` × `scale` if `log` is set.

    `scale` is NaN where the heading leaves open whether to multiply or divide, as `σ × 10^3` does.
    """

    name: str
    unit: str | None = None
    scale: float = 1.0
    log: bool = False


_POWER = rf"(?:10\^\{{?|1[eE]|10(?=−))(?P<exponent>(?:{DASH}|\+)?\d\d?(?:\.\d)?)(?!\d)\}}?"
_FACTOR = re.compile(
    rf"(?:[×x*] ?)?(?:{_POWER}|(?P<word>thousand|million|billion)s?(?: of)?|(?P<zeros>1,?000|100)\b) ?[·×]? ?"
)
_TIMES_FACTOR = re.compile(rf"(?:[×*·]| x|\bx) ?(?:{_POWER}|(?P<zeros>1,?000|10+)\b)")
_LEADING_FACTOR = re.compile(rf"{_POWER} ?[×·]? ?(?=[^\W\d])")
_SYMBOL = re.compile(r"[^\W\d]{1,2}(?:_\S+|\d)?")
_WORD_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
_MARKS = re.compile(
    rf"(?:\^(?:[a-z]|\{{[a-z,*†‡]+\}})|(?<![_MRL])\^?[*†‡§]+|(?<=[)\]])(?:{CITATION}| ?[a-f]))$"
)
_BRACKETS = re.compile(r"\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]")
_LOG = re.compile(r"(?:[Ll]og|LOG|lg)(?:_?\{?10\}?)?(?:\s+|(?=[(\[A-Z]))(?!rank|likelihood|odds|reduction)")
_DEX = re.compile(r" ?[(\[]dex[)\]]")
_STATISTIC = re.compile(
    r"(?:[,;]? ?(?:mean|median|average)? ?± ?(?:S\.?D\.?|S\.?E\.?M?\.?|σ)|[,;] ?(?:mean|median|n ?= ?\d+))"
    r"[,;]? ?",
    re.IGNORECASE,
)
_REMARK = re.compile(r" (?:(?:vs\.?|versus|at|of|after) .*|[A-Za-z. ]{3,})")
_SEPARATOR = re.compile(r", ?| in | ?/ ?| |(?=%)")
_COUNT_AND_SHARE = re.compile(r"(?:^|[ ,(])(?:[nN]|[Nn]o\.?|[Nn]umber) ?[(\[] ?% ?[)\]]")
# "m/s" and "S/cm" are units, while "T/K", "m/g" and "d/nm" are symbols with their units.
_UNIT_NOT_SYMBOL = re.compile(
    r"m/(?:s|min|h|d|y)|[gSWJKUΩ]/[^N]|A/(?:g|c?m)|F/g|t/ha|L/(?:min|h|d|kg)|N/m|V/c?m\b"
)


@lru_cache(maxsize=4096)
def parse_heading(text: str) -> Heading:
    """Read "M_* (10^8 M_⊙)", "log M_*", "T/K", "Area %", "Yield, %" or a units-row cell such as "(kpc)"."""
    if len(text) > _MAX_LENGTH:
        return Heading(text.strip())
    line = _MARKS.sub("", " ".join(plain(text).split())).strip()
    if _COUNT_AND_SHARE.search(line):
        return Heading(line)
    log = _LOG.match(line)
    if log and (whole := _read_unit(line)) and _read_unit(line[log.end() :], bare=True):
        return Heading("", *whole)
    if log:
        line = _DEX.sub("", _unwrap(line[log.end() :]))
    name, unit, scale = _split(line)
    if factor := _TIMES_FACTOR.search(name):
        name, scale = name[: factor.start()] + name[factor.end() :], math.nan
    elif factor := _LEADING_FACTOR.match(name):
        # IUPAC's "10^3 k / s^-1" heads numbers that are multiplied already, but "10^6 cells" counts millions.
        name = name[factor.end() :]
        scale = scale / _size(factor) if _SYMBOL.fullmatch(name.strip()) else math.nan
    name = " ".join(name.split()).strip(" ,;:")
    return Heading(name, unit, scale, bool(log))


def _unwrap(line: str) -> str:
    """`(M/M_⊙) [dex]` after a "log" loses its first brackets."""
    brackets = _BRACKETS.match(line)
    return line[1 : brackets.end() - 1] + line[brackets.end() :] if brackets else line


def _split(line: str) -> tuple[str, str | None, float]:
    if (whole := _read_unit(line, bare=True)) and whole[0]:
        return "", *whole
    unit, scale = None, 1.0
    for brackets in reversed(list(_BRACKETS.finditer(line))):
        found = _read_bracketed(brackets[0][1:-1].strip())
        if found and not (found[0] and unit):
            unit, scale = unit or found[0], scale * found[1]
            line = f"{line[: brackets.start()]} {line[brackets.end() :]}".strip()
    if unit:
        return line, unit, scale
    if line.startswith("%"):
        return line[1:].strip().removeprefix("of "), "%", scale
    for separator in _SEPARATOR.finditer(line):
        name, rest = line[: separator.start()], line[separator.end() :]
        found = _read_unit(rest) if name and name.count("(") == name.count(")") else None
        if found and _is_unit_after(name, separator[0], rest, found[0]):
            return name, found[0], scale * found[1]
    return line, None, scale


def _read_bracketed(inside: str) -> tuple[str | None, float] | None:
    inside = _STATISTIC.sub("", inside).removeprefix("in ")
    parts = (inside, *re.split(r"[,;] ", inside))
    return next(filter(None, map(_read_unit, parts)), None) or _read_leading_unit(inside)


def _read_leading_unit(inside: str) -> tuple[str, float] | None:
    """The unit of "(% of control)" or "(V vs. Li)". One that goes on unreadably is kept whole, as unknown."""
    factor = _FACTOR.match(inside)
    written, scale = (inside[factor.end() :], _size(factor)) if factor else (inside, 1.0)
    found = scan_unit(written, 0)
    if not found or found[0].base in COUNTS:
        return None if not factor or factor[0].strip().isdecimal() else (written, scale)
    unit, rest = written[: found[1]], written[found[1] :]
    if len(unit) == 1 and unit.isalpha() and not (unit == "V" and rest.startswith(" v")):
        return None
    if found[0].unknown and unit[0].isupper():
        return None
    return (unit if _REMARK.fullmatch(rest) and " per " not in rest else written), scale


def _read_unit(text: str, bare: bool = False) -> tuple[str | None, float] | None:
    """The unit and scale that the text spells. `bare` text has no brackets to show that it is a unit."""
    factor = _FACTOR.match(text)
    written = text[factor.end() :] if factor else text
    scale = _size(factor) if factor else 1.0
    if not written:
        return (None, scale) if factor and not factor[0].isdecimal() else None
    unit = parse_unit(written)
    if unit is None or not unit.terms or (unit.unknown and (bare or not re.match(r"[a-zμ%]", written))):
        return None
    if unit.unknown and all(base.startswith("#") for base, _ in unit.terms):
        return None
    if bare and not factor and _could_be_a_name(written, unit.base):
        return None
    return written, scale


def _could_be_a_name(written: str, base: str | None) -> bool:
    if written[0].isalpha() and written[1:2] in ("", "/", " "):
        return not (_UNIT_NOT_SYMBOL.match(written) or re.search(rf"{DASH}\d", written) or written in "ÅΩ")
    if written[0] == "%":
        return False
    return (
        base in COUNTS
        or written in ("Ga", "Ma", "Pa", "M_J", "M_E", "R_E")
        or (written.istitle() and len(written) > 3)
    )


def _is_unit_after(name: str, separator: str, rest: str, unit: str | None) -> bool:
    """Whether the end of a heading is its unit, given that no brackets say so."""
    if unit is None:
        return "/" in separator or "," in separator
    parsed = parse_unit(unit)
    if parsed is None or parsed.unknown or parsed.base in COUNTS:
        return False
    if unit == rest and unit.startswith(("/", "per ")):
        return False
    if separator == "/" and len(rest) == 1 and rest.isupper():
        # "T/K" and "E/V", but not the ratios "Na/K", "C/N" and "M/L".
        return re.match({"K": "[TθΘΔ]", "V": "[EUVη]"}.get(rest, r"[A-Za-z][a-z]{3}"), name) is not None
    if separator == " " and unit == rest:
        # "Vitamin C", "Planet d" and "Publication year" end in no unit.
        spelled = rest.isascii() and rest.isalpha() and (len(rest) == 1 or len(rest) > 3)
        return not spelled or (parsed.base in TIMES and len(rest) > 3 and rest.endswith("s"))
    return True


def _size(factor: re.Match[str]) -> float:
    parts = factor.groupdict()
    if parts["exponent"]:
        return float(10.0 ** float(re.sub(DASH, "-", parts["exponent"])))
    return _WORD_SCALES.get(parts.get("word") or "") or float(parts["zeros"].replace(",", ""))
