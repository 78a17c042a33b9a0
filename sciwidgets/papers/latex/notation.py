"""The notations of siunitx and mhchem, rewritten as ordinary LaTeX."""

from __future__ import annotations

import re

from sciwidgets.papers.latex.tokens import Stream, Tokens, source_of

_PREFIXES = dict(
    pair.split(":")
    for pair in [
        "yocto:y",
        "zepto:z",
        "atto:a",
        "femto:f",
        "pico:p",
        "nano:n",
        "micro:μ",
        "milli:m",
        "centi:c",
        "deci:d",
        "deca:da",
        "deka:da",
        "hecto:h",
        "kilo:k",
        "mega:M",
        "giga:G",
        "tera:T",
        "peta:P",
        "exa:E",
        "zetta:Z",
        "yotta:Y",
    ]
)
_NAMED_UNITS = dict(
    pair.split(":")
    for pair in [
        "ampere:A",
        "candela:cd",
        "kelvin:K",
        "kilogram:kg",
        "gram:g",
        "metre:m",
        "meter:m",
        "mole:mol",
        "second:s",
        "becquerel:Bq",
        "degreeCelsius:°C",
        "celsius:°C",
        "coulomb:C",
        "farad:F",
        "gray:Gy",
        "hertz:Hz",
        "henry:H",
        "joule:J",
        "katal:kat",
        "lumen:lm",
        "lux:lx",
        "newton:N",
        "ohm:Ω",
        "pascal:Pa",
        "radian:rad",
        "siemens:S",
        "sievert:Sv",
        "steradian:sr",
        "tesla:T",
        "volt:V",
        "watt:W",
        "weber:Wb",
        "astronomicalunit:au",
        "bel:B",
        "dalton:Da",
        "day:d",
        "decibel:dB",
        "degree:°",
        "electronvolt:eV",
        "hectare:ha",
        "hour:h",
        "litre:L",
        "liter:L",
        "arcminute:′",
        "minute:min",
        "arcsecond:″",
        "neper:Np",
        "tonne:t",
        "percent:\\%",
        "angstrom:Å",
        "bar:bar",
        "barn:b",
        "atomicmassunit:u",
        "mmHg:mmHg",
        "knot:kn",
        "molar:M",
        "Molar:M",
        "parsec:pc",
        "year:yr",
        "byte:B",
        "bit:bit",
        "gauss:G",
        "kWh:kWh",
    ]
)
_ABBREVIATION = re.compile(r"[fpnumcdkMGT]?(?:g|m|s|mol|A|[lL]|Hz|N|Pa|ohm|V|W|J|eV|F|K|C|H|T|B)")
_POWERS_BEFORE = {"square": 2, "cubic": 3}
_POWERS_AFTER = {"squared": 2, "cubed": 3}
_EXPONENT = re.compile(r"([^eEdD]*)[eEdD]([-+]?)0*(\d+)")
_PLAIN_NUMBER = re.compile(r"(?:[-+\d.,()eEdD<>±\s]|\\pm)+")


def number(source: str) -> str:
    """`1.2+-0.3e4` as `(1.2 ± 0.3) × 10^{4}`."""
    if not _PLAIN_NUMBER.fullmatch(source):
        return re.sub(r"(?<=\d) ?x ?(?=\d)", r"\\times ", source)
    text = "".join(source.split()).replace("\\pm", "±").replace("+-", "±")
    power = _EXPONENT.fullmatch(text)
    mantissa = (power[1] if power else text).replace("±", " ± ")
    if not power:
        return mantissa
    scale = f"10^{{{power[2].strip('+')}{power[3]}}}"
    if mantissa in ("", "-", "+"):
        return mantissa + scale
    return f"({mantissa}) × {scale}" if "±" in mantissa else f"{mantissa} × {scale}"


def unit(tokens: Tokens) -> str:
    r"""`\milli\gram\per\litre` as `mg L^{-1}`."""
    stream = Stream(tokens)
    parts: list[str] = []
    prefix, sign, power = "", "", "1"
    while stream.stack:
        token = stream.stack.pop()
        name = token[1:] if token[0] == "\\" else ""
        if name in _PREFIXES:
            prefix = _PREFIXES[name]
        elif name == "per":
            sign = "-"
        elif name in _POWERS_BEFORE or name == "raiseto":
            power = str(_POWERS_BEFORE.get(name) or stream.name())
        elif parts and (name in _POWERS_AFTER or name == "tothe"):
            base, _, old = parts[-1].partition("^{")
            parts[-1] = f"{base}^{{{'-' * old.startswith('-')}{_POWERS_AFTER.get(name) or stream.name()}}}"
        elif name == "of" or token in ("^", "_"):
            parts.append(f"{token if token == '^' else '_'}{{{stream.name()}}}")
        elif not token.isspace():
            symbol, is_unit = _symbol(token, name, stream)
            exponent = "" if sign + power == "1" else f"^{{{sign}{power}}}"
            parts.append(
                "~" * (is_unit and bool(parts) and parts[-1][-1] != "/") + prefix + symbol + exponent
            )
            prefix, sign, power = "", "", "1"
    return "".join(parts) + prefix


def _symbol(token: str, name: str, stream: Stream) -> tuple[str, bool]:
    if name in _NAMED_UNITS:
        return _NAMED_UNITS[name], True
    if _ABBREVIATION.fullmatch(name):
        return re.sub("^u", "μ", name).replace("ohm", "Ω"), True
    if token == "{":
        return f"{{{source_of(stream.until('}', '{'))}}}", True
    return (f"{token}{{}}", name.isalpha()) if name else (token.replace(".", "~"), False)


def quantity(command: str, stream: Stream) -> str:
    stream.optional()
    if command in ("\\si", "\\unit"):
        return unit(stream.argument())
    if command == "\\ang":
        parts = zip(stream.name().split(";"), "°′″", strict=False)
        return "".join(f"{number(part)}{sign}" for part, sign in parts if part.strip())
    if command.endswith("range"):
        value = f"{number(stream.name())} to {number(stream.name())}"
    else:
        *others, last = map(number, stream.name().split(";"))
        value = f"{', '.join(others)} and {last}" if others else last
    if command.startswith("\\num"):
        return value
    before = unit(stream.optional() or [])
    return f"{before}{value}~{unit(stream.argument())}" if stream.peek() == "{" else value


def chemistry(source: str) -> str:
    r"""The argument of `\ce`. Counts already stand as the inline convention has them."""
    source = source.replace("<=>", "⇌").replace("<->", "↔").replace("->", "→").replace("*", "·")
    source = re.sub(r"\^(\d*[+-]|\d+)", r"^{\1}", source)
    return re.sub(r"(?<=[\w)\]])([+-])(?=[\s/),]|$)", r"^{\1}", source)


def physical_unit(source: str) -> str:
    r"""The argument of `\pu`: `1.2e3 kJ mol-1`."""
    value, _, units = source.partition(" ")
    if not value[:1].isdigit() and value[:1] not in "-+.":
        value, units = "", source
    units = re.sub(r"(?<=[A-Za-z])\^?(-?\d+)", r"^{\1}", units.replace("//", "/"))
    return f"{number(value)}~{units.replace('.', '~')}"
