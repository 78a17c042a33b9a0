"""Keys under which two spellings of one name meet, and two different names do not."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_BLANK_WORDS = (
    r"n/a|n\.[ad]\.?|n/d|nan|<na>|none|null|unknown|unnamed|unidentified|unspecified|missing|"
    r"[+-]?inf(?:inity)?|not (?:available|applicable|reported|specified|stated|given|named|determined)"
)
# Read by both `re` and Arrow. Na and Nd are elements, so NA and ND count in one case only.
BLANK = rf"[ \t\r]*(?:(?i:{_BLANK_WORDS})|NA|na|ND|nd|[-–—−?.…]+)?[ \t\r]*"

_GENERIC_NOUNS = """
    sample specimen compound cpd compd complex ligand entry run trial experiment exp test case patient subject
    participant donor animal mouse rat group cohort batch lot site station plot field core zone region area
    location layer fraction extract oil eo peak isolate strain clone mutant line treatment condition
    formulation mixture mix blend alloy steel glass polymer catalyst cat film membrane electrode electrolyte
    cell device material product composite model scenario source candidate target galaxy dwarf udg lsb lsbg
    star planet cluster gc clump knot component control unknown unidentified unknowncompound id no
"""
_ROLES = """
    control blank sample specimen reference standard baseline untreated pristine wildtype wt placebo
    negativecontrol positivecontrol thiswork thisstudy presentwork presentstudy total mean average others?
"""
# These two are matched against keys. Small molecules and Messier objects only look like labels.
SHARED_NAME = r"[hino]2|o3|c[67]0|m\d\d"
LOCAL_LABEL = (
    rf"(?:{'|'.join(_GENERIC_NOUNS.split())})(?:no)?(?:[a-z]?\d{{1,3}}(?:[-.]\d{{1,2}})?[a-z]?|[a-z]|[ivx]+)"
    rf"|{'|'.join(_ROLES.split())}"
    r"|\d{1,2}[a-z]?|[a-z]\d{1,2}"
)

_ELEMENTS = frozenset(
    re.findall(
        "[A-Z][a-z]?",
        "HHeLiBeBCNOFNeNaMgAlSiPSClArKCaScTiVCrMnFeCoNiCuZnGaGeAsSeBrKrRbSrYZrNbMoTcRuRhPdAgCdInSnSbTeIXeCsBa"
        "LaCePrNdPmSmEuGdTbDyHoErTmYbLuHfTaWReOsIrPtAuHgTlPbBiPoAtRnFrRaAcThPaUNpPuAmCmBkCfEsFmMdNoLr",
    )
)
_GREEK = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}
_PLAIN_CHARACTERS = str.maketrans(
    {
        **_GREEK,
        **{letter.upper(): name for letter, name in _GREEK.items()},
        **dict.fromkeys("−–—‐‑‒―", "-"),
        **dict.fromkeys("′’‘ʹ", "'"),
        **dict.fromkeys("∗⋆", "*"),
        **dict.fromkeys("·⋅•", "·"),
        # Accents, soft hyphens, zero-width characters and marks that are no part of a name.
        **dict.fromkeys([*map(chr, range(0x300, 0x370)), *"\u00ad\u200b\u200c\u200d\u2060\ufeff†‡§“”"]),
        "∆": "delta",
        "ɑ": "alpha",
    }
)
_RAISED_DIGITS = re.compile(r"[⁰¹²³⁴-⁹]+")

# Each pattern runs once over all the names, one a line. Starting with a literal keeps that scan quick.
_LATEX_STYLE = re.compile(r"\\(?:math[a-z]+|text(?:rm|it|bf|sc|sub\w+)?|emph|rm|it|bf|ce|var|up|[,;!])")
_HTML_STYLE = re.compile(r"</?(?:sub|sup|i|b|em)>")
_BLANK_LINE = re.compile(rf"\n{BLANK}(?=\n)")
_CITATION = re.compile(r" \[\d[\d,\- ]{0,40}\](?=\n)")
_FOOTNOTE = re.compile(r"\^[a-z](?:, ?[a-z]){0,9}(?=\n)")
_SPACES = re.compile(r"  +")
_FORMULA_START = "|".join(sorted(symbol for symbol in _ELEMENTS if symbol[1:] and symbol[0] in _ELEMENTS))
_TWO_LETTER_SYMBOL = re.compile(rf"(?:{_FORMULA_START})(?![a-wz])(?<!No)(?!(?<=In)[ -][a-z])(?=([A-Z]?))")
_STAR_LETTER = re.compile(r"[B-I](?=\n)(?:(?<=[\d -].)|(?<=[\d ][A-D].))")
_DESIGNATION = re.compile(rf"\d|^(?:{'|'.join(_GREEK.values())}) [A-Z]|\S [A-Z][A-Za-z]{{2}} $")
_KEPT = [
    (re.compile(pattern), mark)
    for pattern, mark in (
        # Between two numbers: KK 1-23 is not KK 12-3.
        (r"[- _](?<=\d.)[- _]{0,2}(?=\d)", "\x01"),
        # A charge or a sign: Cl-, (-)-limonene, -20.
        (r"-(?:(?= ?[\n),/])|(?<=[\n (=]-)(?=\d))", "\x01"),
        (r"\.(?=\d)(?<![a-z]\.)", "\x02"),
        (r",(?<=[\d'],) ?(?=\d)", "\x03"),
        (r"/(?:(?<=\d/)|(?<=\d /)) ?(?=\d)", "\x04"),
        (r":(?:(?<=\d:)|(?<=\d :)) ?(?=\d)", "\x05"),
        # An oxidation state: Cu(I) is not CuI.
        (r"\((?<=[a-z]\()(?=[iv]\))", "\x06"),
        # Ca(OH)2 is not CaOH2, and C2(110) is not C2110.
        (r"[ ()\[\]^,;.:/](?<=\d.)[- ()\[\]^,;.:/]{0,4}(?=\d)|[)\]](?=\d)", "\x06"),
        (r"'(?:(?<![a-z]')|(?![a-z]))", "\x07"),
    )
]
# DF 044 is DF44, but the zeros of a sky position (J0123-0456) count.
_PADDING = re.compile(r"0(?:(?<=[a-z\x01]0)|(?<=[a-z][- _]0))(?<![ \n][jb]0)(?<!\d{4}\x010)0*(?=\d)")
_PUNCTUATION = bytes.maketrans(b"\x01\x02\x03\x04\x05\x06\x07", b"-.,/:|'"), b" -_.,;:/()[]^'\"`#"
_CAPITAL = re.compile("\x08(.)")
_CONTROLS = bytes.maketrans(bytes([*range(10), *range(11, 32), ord("~")]), b" " * 32), b"${}\\"


class KeyNormalizer:
    """Turns a name into a key. Subclasses write `normalize`; an empty key never merges."""

    def normalize(self, name: object) -> str:
        raise NotImplementedError


class DefaultKeyNormalizer(KeyNormalizer):
    """Ignores case, spacing, accents and markup, except where they tell two objects apart."""

    def normalize(self, name: object) -> str:
        return _key("" if name is None else str(name))


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return default_keys([name])[0]


def default_keys(names: Iterable[str]) -> list[str]:
    """The key of each name."""
    lines = [name if name.isascii() and "\n" not in name else _plain(name) for name in names]
    text = _HTML_STYLE.sub("", _LATEX_STYLE.sub("", "\n".join(["", *lines, ""])))
    text = _SPACES.sub(" ", _translate(text, _CONTROLS)).replace(" \n", "\n").replace("\n ", "\n")
    text = _BLANK_LINE.sub("\n", _FOOTNOTE.sub("", _CITATION.sub("", text)))
    text = _STAR_LETTER.sub(_mark_star, _TWO_LETTER_SYMBOL.sub(_mark_element, text)).casefold()
    for pattern, mark in _KEPT:
        text = pattern.sub(mark, text)
    text = _translate(_PADDING.sub("", text), _PUNCTUATION)
    return _CAPITAL.sub(lambda match: match[1].upper(), text).split("\n")[1:-1]


def _plain(name: str) -> str:
    # The German sharp s stands in for beta in many older papers.
    name = _RAISED_DIGITS.sub(r"^\g<0>", name.replace("\n", " ").replace("ß-", "β-"))
    return unicodedata.normalize("NFKD", name.replace("™", "").replace("®", "")).translate(_PLAIN_CHARACTERS)


def _translate(text: str, table: tuple[bytes, bytes]) -> str:
    return text.encode(errors="backslashreplace").translate(*table).decode()


def _mark_element(match: re.Match[str]) -> str:
    """Keep the capital of a symbol whose letters also spell other elements: Co and CO, BaS and BAs."""
    second = match[0][1].upper()
    ambiguous = second in _ELEMENTS or second + match[1].lower() in _ELEMENTS
    return "\x08" + match[0] if ambiguous else match[0]


def _mark_star(match: re.Match[str]) -> str:
    """Keep the capital that ends a designation: Kepler-16B is a star, Kepler-16b a planet."""
    name = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()]
    return "\x08" + match[0] if _DESIGNATION.search(name) else match[0]
