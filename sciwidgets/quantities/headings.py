"""A column heading taken apart: what is measured, in which unit, on which scale."""

from __future__ import annotations

import math
import re
from functools import lru_cache

from msgspec import Struct

from sciwidgets.quantities.conversion import compatible
from sciwidgets.quantities.notation import DASH, plain
from sciwidgets.quantities.terms import is_letter
from sciwidgets.quantities.units import as_difference, parse_unit, scan_unit
from sciwidgets.quantities.values import CITATION
from sciwidgets.quantities.vocabulary import COUNTS, SHARE, TIMES

_MAX_LENGTH = 400
_ScaledUnit = tuple[str | None, float]


class Heading(Struct, frozen=True):
    """A cell `x` stands for `x` × `scale` in `unit`, or for 10^`x` × `scale` if `log` is set.

    `scale` is NaN where the heading leaves open whether to multiply or divide, as `σ × 10^3` does.
    """

    name: str
    unit: str | None = None
    scale: float = 1.0
    log: bool = False


_POWER = rf"(?:10 ?\^\{{?|1[eE]|10(?=−)|(?<=[×x])10(?=[-–2-9]))(?P<exponent>(?:{DASH}|\+)?\d\d?)(?![\d.])\}}?"
_FACTOR = re.compile(
    rf"(?:1? ?[×x*] ?)?(?:{_POWER}|(?P<word>thousand|million|billion)s?(?: of)?|(?P<zeros>1,?000|100)s?\b)"
    r"(?: ?[·×]? ?)"
)
_TIMES_FACTOR = re.compile(rf"(?:[×*·]|\bx) ?(?:{_POWER}|(?:1,?000|10+)\b)|/ ?(?:1,?000|100)$")
_LEADING_FACTOR = re.compile(rf"{_POWER} ?[×·]? ?(?=[^\W\d])")
_SYMBOL = re.compile(r"[^\W\d]{1,2}(?:_\S+|\d)?")
_WORD_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
_MARKS = re.compile(
    rf"(?:\^(?:[a-z]|\{{[^\d{{}}]{{0,9}}\}})|(?<![_MRL])\^?[*†‡§]|(?<=[)\]])(?:{CITATION}| ?[a-f])){{1,4}}$"
)
_BRACKETS = re.compile(r"\((?:[^()]|\([^()]*\))*\)(?!\^?[-−–])|\[[^\[\]]*\]")
_LOG = r"(?:[Ll]og|LOG|lg)(?:_?\{?10\}?)?"
_LOG_OF = re.compile(rf"(?<![\w−–-]){_LOG}(?: |(?=[(\[A-Z]))(?!rank|likelihood|odds|reduction)")
_LOG_NOTE = re.compile(rf" ?[(\[]{_LOG}(?: scale| units)?[)\]]")
_OTHER_LOG = re.compile(r"\bln\b|[Ll]og_?\{?[2e]\b|[−–Δδ-] ?log")
_OF_A_CHANGE = re.compile(
    r"^[Δ∆]|\b(?<!hase )(?i:rise|(?:in|de)crease|difference|change|anomaly)(?: in | ?$)"
)
_DEX = re.compile(r" ?[(\[]dex[)\]]")
_STATISTIC = re.compile(
    r"(?:[,;]? ?(?:mean|median|average|\bM)? ?± ?(?:S\.?D\.?|S\.?E\.?M?\.?|σ)"
    r"|[,;] ?(?:mean|median|n ?= ?\d+))[,;]? ?",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"[,;:] (?i:mean|median) ?(?:[(\[][^()\[\]]{2,20}[)\]](?<=[DEMRIex3].)|± ?S[DE]M?)$")
_REMARK = re.compile(r" (?:(?:vs\.?|versus|at|of|after) .*|(?!per )[A-Za-z.]{3,}(?: (?!per )[A-Za-z]+)*)")
_SEPARATOR = re.compile(r", ?| in | ?/ ?| |(?=%)")
_ENDS_IN_NUMBER = re.compile(r"(?<![\w±.])(?<!± )\d[\d.]*$")
_CONDITION = re.compile(r"100(?![\d,])|1000 ?(?:pp[mb]|\w+/|°|[KM]\b)")
_COUNT_AND_SHARE = re.compile(r"(?:^|[ ,(])(?:[nN]|[Nn]o\.?|[Nn]umber) ?[(\[] ?% ?[)\]]")
# A plural and a symbol: "Value(s)", "Number (N)".
_NOT_A_UNIT = re.compile(r"(?<=[a-z]{3})(?<![Tt]ime)(?<!tion)(?<!riod)\(s\)|(?<=umber )\(N\)")
_FIRST_OF_TWO_UNITS = re.compile(
    r"(?:, (?P<listed>[^,()\[\]]{1,20})|[(\[](?P<bracketed>[^()\[\]]{1,20})[)\]])$"
)
_SYMBOL_THEN_UNIT = re.compile(r"(.*\([A-Za-z]\))(?:, | in | ?/ ?)(.+)")
# "m/s" and "S/cm" are units, while "T/K", "m/g" and "d/nm" are symbols with their units.
_UNIT_NOT_SYMBOL = re.compile(
    rf"m/(?:s|min|h|d|y)|[gSWJKUΩ]/(?![NP]\b)|A/(?:g|c?m)|F/g|t/ha|L/(?:min|h|d|kg)|[NV]/c?m\b|.*{DASH}\d"
)


@lru_cache(maxsize=4096)
def parse_heading(text: str) -> Heading:
    """Read "M_* (10^8 M_⊙)", "log M_*", "T/K", "Area %", "Yield, %" or a units-row cell such as "(kpc)"."""
    if len(text) > _MAX_LENGTH:
        return Heading(text.strip())
    line = _MARKS.sub("", " ".join(plain(text).split())).strip()
    if _COUNT_AND_SHARE.search(line):
        return Heading(line)
    summary = _SUMMARY.search(line)
    head, line, log = _remove_log(line[: summary.start()] if summary else line)
    name, unit, scale = _split(line)
    name = head + name + (summary[0] if summary else "")
    if factor := _TIMES_FACTOR.search(name):
        name, scale = name[: factor.start()] + name[factor.end() :], math.nan
    elif factor := _LEADING_FACTOR.match(name):
        # IUPAC's "10^3 k / s^-1" heads numbers that are multiplied already, but "10^6 cells" counts millions.
        name = name[factor.end() :]
        scale = scale / _size(factor) if _SYMBOL.fullmatch(name.strip()) else math.nan
    if unit in ("C", "F") and re.search(r"\b[Tt]emp", name):
        unit = f"°{unit}"
    if unit and (other := _OTHER_LOG.search(name)):
        # The cells under "ln P (days)" are not days.
        unit = f"{other[0]} {unit}"
    elif unit and _OF_A_CHANGE.search(name):
        unit = as_difference(unit)
    return Heading(" ".join(name.split()).replace(" ,", ",").strip(" ,;:"), unit, scale, log)


def _remove_log(line: str) -> tuple[str, str, bool]:
    """What stands before and after a "log". One that is part of a unit, as in "(log CFU/g)", stays there."""
    if note := _LOG_NOTE.search(line):
        return "", line[: note.start()] + line[note.end() :], True
    log = _LOG_OF.search(line)
    if not log or _OTHER_LOG.search(line):
        return "", line, False
    head, rest = line[: log.start()], line[log.end() :]
    if _read_unit(rest.rstrip(")]"), bare=True):
        return "", line, False
    if head.endswith(("(", "[")):
        head, rest = head[:-1], re.sub(r"[)\]]$", "", rest)
    if brackets := _BRACKETS.match(rest):
        rest = rest[1 : brackets.end() - 1] + rest[brackets.end() :]
    return head, _DEX.sub("", rest), True


def _split(line: str) -> tuple[str, str | None, float]:
    if whole := _read_unit(line, bare=True):
        return "", *whole
    # In "Distance (d) in kpc" the brackets hold a symbol, not days.
    if (parts := _SYMBOL_THEN_UNIT.fullmatch(line)) and (after := _read_unit(parts[2])) and after[0]:
        return parts[1], *after
    unit, scale = None, 1.0
    for brackets in reversed(list(_BRACKETS.finditer(line))):
        is_unit = not _NOT_A_UNIT.match(line, brackets.start())
        found = _read_bracketed(brackets[0][1:-1].strip()) if is_unit else None
        if found and not (found[0] and unit):
            unit, scale = unit or found[0], scale * found[1]
            line = f"{line[: brackets.start()]} {line[brackets.end() :]}".strip()
    if unit:
        first = _FIRST_OF_TWO_UNITS.search(line)
        primary = _primary_unit(first["listed"] or first["bracketed"], unit) if first else None
        return (line[: first.start()], primary, scale) if first and primary else (line, unit, scale)
    if (leading := scan_unit(line, 0)) and leading[0].base == SHARE:
        return line[leading[1] :].strip().removeprefix("of "), line[: leading[1]], scale
    for separator in _SEPARATOR.finditer(line):
        name, rest = line[: separator.start()], line[separator.end() :]
        if not name or name.count("(") != name.count(")"):
            continue
        found = _read_unit("%" if rest.startswith("% of ") else rest)
        if found and found[1] == 1 and "," not in separator[0] and _ENDS_IN_NUMBER.search(name):
            break  # "at 100 mg/mL" is a condition.
        if found and _is_unit_after(name, separator[0], rest, found[0]):
            return name, found[0], scale * found[1]
    return line, None, scale


def _primary_unit(written: str, second: str) -> str | None:
    """Under "Strength, ksi (MPa)" a cell starts in ksi. In "Gallium (Ga) (ppm)" there is one unit only."""
    written = "inch" if written in ("in", "in.") else written
    unit = parse_unit(written)
    is_unit = unit and not unit.unknown and (compatible(written, second) or re.match(r"[a-zμ]+/", written))
    return written if is_unit else None


def _read_bracketed(inside: str) -> _ScaledUnit | None:
    inside = _STATISTIC.sub("", inside).removeprefix("in ")
    if _CONDITION.match(inside):
        return None
    parts = (part for part in re.split(r"[,;] ", inside) if part in "Kgmshd" or not is_letter(part))
    return next(filter(None, map(_read_unit, (inside, *parts))), None) or _read_leading_unit(inside)


def _read_leading_unit(inside: str) -> _ScaledUnit | None:
    """The unit of "(% of control)" or "(V vs. Li)". One that goes on unreadably is kept whole, as unknown."""
    factor = _FACTOR.match(inside)
    written, scale = (inside[factor.end() :], _size(factor)) if factor else (inside, 1.0)
    found = scan_unit(written, 0)
    if not found or found[0].base in COUNTS:
        return (written, scale) if factor and not factor["zeros"] else None
    unit, rest = written[: found[1]], written[found[1] :]
    if (is_letter(unit) and not rest.startswith((" v", " a"))) or (found[0].unknown and unit[0].isupper()):
        return None
    return (unit if _REMARK.fullmatch(rest) else written), scale


def _read_unit(text: str, bare: bool = False) -> _ScaledUnit | None:
    """The unit and scale that the text spells. `bare` text has no brackets to show that it is a unit."""
    factor = _FACTOR.match(text)
    written, scale = (text[factor.end() :], _size(factor)) if factor else (text, 1.0)
    if factor and factor["zeros"] and (bare or _CONDITION.match(text)):
        return None
    if not written:
        return (None, scale) if factor and not (bare and factor[0][0] == "1") else None
    unit = parse_unit(written)
    if unit is None or not unit.terms or (bare and not factor and _could_be_a_name(written, unit.base)):
        return None
    partly_known = written[0].islower() and not all(base.startswith("#") for base, _ in unit.terms)
    return None if unit.unknown and (bare or not partly_known) else (written, scale)


def _could_be_a_name(written: str, base: str | None) -> bool:
    if re.fullmatch(r"[A-Z]+[-–]\d", written):
        return True
    if is_letter(written[0]) and written[1:2] in ("", "/", " "):
        return not _UNIT_NOT_SYMBOL.match(written)
    spelled = written.isalpha() and len(written) > 3 and (written.istitle() or written in TIMES)
    return spelled or base in COUNTS or written in ("Ga", "Ma", "Pa")


def _is_unit_after(name: str, separator: str, rest: str, unit: str | None) -> bool:
    """Whether the end of a heading is its unit, given that no brackets say so."""
    if unit is None:
        return "/" in separator or "," in separator
    if unit != rest:
        return True
    parsed = parse_unit(unit)
    if parsed is None or parsed.base in COUNTS or unit.startswith(("/", "per ")):
        return False
    if parsed.unknown:
        return "," in separator
    if separator == "/" and is_letter(rest) and rest.isupper():
        # "T/K" and "E/V", but not the ratios "Na/K", "C/N" and "M/L".
        return re.search({"K": r"(?:^|\s)[TθΘΔ]", "V": "^[EUVη]"}.get(rest, r"[a-z]{4}"), name) is not None
    if separator == " " and rest.isascii() and rest.isalpha() and len(rest) not in (2, 3):
        # "Vitamin C", "Planet d" and "Publication year" end in no unit.
        return parsed.base in TIMES and len(rest) > 3 and rest.endswith("s")
    return True


def _size(factor: re.Match[str]) -> float:
    """NaN for "(×100)" and "(1000 m)", which may mean the opposite or name a condition."""
    if factor["exponent"]:
        return float(f"1e{re.sub(DASH, '-', factor['exponent'])}")
    if factor["zeros"]:
        return 1e3 if re.match(r"[×x] ?1,?000|1,?000s", factor[0]) else math.nan
    return _WORD_SCALES[factor["word"]]
