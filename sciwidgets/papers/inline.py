"""Running text on its way to the inline convention.

How a raised or lowered piece is written depends on its neighbours, so readers first mark such
pieces with control characters, and `finish` writes them out once the whole line is known.
"""

from __future__ import annotations

import re
import unicodedata
from itertools import pairwise

from sciwidgets.papers.scripts import citation, subscript, superscript

_SUP, _SUB, _NOTE, _CITE, _END = "\x01", "\x02", "\x03", "\x04", "\x05"
BREAK = "\x06"
# Keeps the thin space of "1 200" while other white space is collapsed.
_GROUPING = "\x07"
# A space only where letters or digits would otherwise touch.
GAP = "\x08"
# Stands for a picture within text, so that the numbers on its two sides do not read as neighbours.
IMAGE = "[image]"
THIN_SPACE = "\u2009"

_RAISED_LETTERS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵃᵇᶜᵈᵉᶠᵍ"
_LOWERED_LETTERS = "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₐₑₒₓₕₖₗₘₙₚₛₜ"
_SPACES = "\xa0\u2000-\u200a\u202f\u205f"
_INVISIBLE = "\xad\u200b-\u200f\u2060-\u2064\ufeff"
_COMPATIBLE = "\ufb00-\ufb06\U0001d400-\U0001d7ff℃℉\u2126\u212a\u212b\u3380-\u33df\uff01-\uff5e"
_UNUSUAL = f"[{_RAISED_LETTERS}{_LOWERED_LETTERS}{_SPACES}{_INVISIBLE}{_COMPATIBLE}]"
# Opens with one character class, which lets the search skip ordinary text quickly.
_UNUSUAL_RUN = re.compile(
    f"{_UNUSUAL}(?:(?<=[{_RAISED_LETTERS}])(?P<raised>[{_RAISED_LETTERS}]*"
    "(?:(?<=[⁰¹²³⁴-⁹])[.·˙][⁰¹²³⁴-⁹]+(?![A-Z]))?)"
    f"|(?<=[{_LOWERED_LETTERS}])(?P<lowered>[{_LOWERED_LETTERS}]*(?:\\.[₀-₉]+)?)"
    f"|(?<=\\d{THIN_SPACE})(?P<times>(?=10\x01[-−]?\\d))"
    f"|(?<=\\d[{_SPACES}])(?P<grouping>(?=\\d{{3}}(?!\\d)))"
    f"|(?<=[{_INVISIBLE}])(?P<invisible>))?"
)
_CONTROLS = [chr(code) for code in (*range(9), *range(14, 28))]
_NEEDED_GAP = re.compile(r"(?<=[\w\x05])\x08+(?=[\w\x01])")
_MARKED = re.compile("[\x01-\x06]")
_PIECE = re.compile("([\x01-\x04])([^\x01-\x05]*)\x05")
_ONE_CITE = "\x04[^\x01-\x05]*\x05"
_BETWEEN_CITES = r"(?:[ ,;–−\-\[\]]{0,5}|\x01[ ,;–−-]{1,3}\x05)"
_CITES = re.compile(rf"(?=[\[(\x04])([\[(] ?)?({_ONE_CITE}(?:{_BETWEEN_CITES}{_ONE_CITE})*)( ?[\])])?")
_SUP_RUN = re.compile("\x01[^\x01-\x05]*+\x05(?:\x01[^\x01-\x05]*+\x05)+")
_SUB_RUN = re.compile("\x02[^\x01-\x05]*+\x05(?: ?\x02[^\x01-\x05]*+\x05)+")
# 10³ and the mark a after it are two pieces; 10⁻ and ³ are one.
_SCRIPT_SEAM = re.compile(r"(?<=\D)\x05\x01|\x05\x01(?=[\d.,+−–/-])|\x05 ?\x02")
_LOWER_ERROR_FIRST = re.compile("(\x02[-−–][^\x01-\x05]*\x05) ?(\x01\\+[^\x01-\x05]*\x05)")
# Indented markup leaves a space before scripts. One that opens a word, as in ¹³C, keeps it.
_DETACHED = re.compile(
    r" (?:(?<=(?<![\d.])10 )(?=\x01[-−–+]?\d+\x05(?![A-Z]))|(?<=[^\W\d] )(?=\x02|\x01[-−–]\d))"
)
# Astronomers set the unit above the decimal point: 2.″5.
_UNIT_AT_POINT = re.compile(r"\.(?<=\d\.)(\^\{[dhms]\}|[″′°])(\d+)")
_REFERENCE_NUMBERS = re.compile(r"[\[(]?[1-9]\d{0,2}[a-z]?(?: ?[,;–−-] ?\d{1,3}[a-z]?)*[\])]?")
_CLAUSE_END = re.compile(r"(?:[^\d\s][.,;:]|[”\"])$")
_LONG_WORD_END = re.compile(r"[a-z]{7}$")
_TEMPERATURE_SCALE = re.compile(r" ?[CF](?![A-Za-z])")
_STARTS_NUMBER = re.compile(r"[<>≤≥~≈]? ?[-−–+]?\.?\d")
_NO_VALUE = re.compile(r"[-−–—]+|n\.?[ad]\.?|tr?", re.I)
_DIGIT = re.compile(r"\d")
_OPEN_ENDED = (*"±×=<>≤≥~(/,;:–-", " to", " and")


def raised(text: str) -> str:
    if _CITE in text:
        rest = _CITES.sub("", text).strip(" ,;[]()")
        return raised(rest) + "".join(match[2] for match in _CITES.finditer(text))
    if _NOTE in text:
        before, _, marks = text.partition(_NOTE)
        return raised(before.strip(" ,(")) + note_mark(marks.rstrip(")"))
    return _mark(_SUP, text)


def lowered(text: str) -> str:
    return _mark(_SUB, text)


def note_mark(text: str) -> str:
    """The mark that points to a footnote."""
    return _mark(_NOTE, _MARKED.sub("", text))


def cited(text: str) -> str:
    """A link to the bibliography: numbers are put in brackets, an author and year stay as printed."""
    bare = " ".join(_MARKED.sub("", text).split())
    return _CITE + bare.strip("[]()") + _END if _REFERENCE_NUMBERS.fullmatch(bare) else text


def without_controls(source: str) -> str:
    """Source text that cannot be mistaken for marks."""
    for control in _CONTROLS:
        if control in source:
            source = source.replace(control, "")
    return source


def finish(text: str) -> str:
    """Marked text as one line in the inline convention."""
    if BREAK in text:
        return join_lines(finish_lines(text))
    if not text.isascii():
        text = _UNUSUAL_RUN.sub(_usual, text)
    if "  " in text or not text.isprintable():
        if GAP in text:
            text = _NEEDED_GAP.sub(" ", text).replace(GAP, "")
        text = " ".join(text.split())
        if _END in text:
            text = _write_pieces(text)
        text = text.replace(_GROUPING, THIN_SPACE)
    if "(" in text:
        text = text.replace("( ", "(").replace(" )", ")")
    return text.strip()


def finish_lines(text: str) -> list[str]:
    return [line for line in map(finish, text.split(BREAK)) if line]


def join_lines(lines: list[str]) -> str:
    """Lines of one cell or paragraph. Stacked values are parted by "; ", or 1 over 200 would be 1 200."""
    parts = lines[:1]
    for above, line in pairwise(lines):
        parts += ("; " if are_stacked_values(above, line) else " ", line)
    return "".join(parts)


def are_stacked_values(above: str, below: str) -> bool:
    # A dash for "no value" must not become the next value's sign, or make a range of two others.
    if _NO_VALUE.fullmatch(above) or _NO_VALUE.fullmatch(below):
        return True
    return bool(_STARTS_NUMBER.match(below) and _DIGIT.search(above)) and not above.endswith(_OPEN_ENDED)


def _mark(kind: str, text: str) -> str:
    core = text.strip()
    if not core:
        return text
    if not core.isascii():
        core = _UNUSUAL_RUN.sub(_usual, core)
    if _MARKED.search(core):
        whole = _PIECE.fullmatch(core)
        core = whole[2] if whole and whole[1] == kind else finish(core)
    return kind + core + _END + (" " if text[-1].isspace() else "")


def _usual(match: re.Match[str]) -> str:
    plain = unicodedata.normalize("NFKC", match[0])
    match match.lastgroup:
        case "raised":
            return _SUP + re.sub("·| \u0307", ".", plain) + _END
        case "lowered":
            return _SUB + plain + _END
        case "times":
            return " × "
        case "grouping":
            return _GROUPING
        case "invisible":
            return ""
    return plain


def _write_pieces(text: str) -> str:
    if _CITE in text:
        text = _CITES.sub(_write_citation, text)
    if "\x05\x01" in text:
        text = _SUP_RUN.sub(_join_scripts, text)
    if _SUB in text:
        text = _LOWER_ERROR_FIRST.sub(r"\2\1", _SUB_RUN.sub(_join_scripts, text))
    if " \x01" in text or " \x02" in text:
        text = _DETACHED.sub("", text)
    text = _PIECE.sub(_write_piece, text)
    if "  " in text or not text.isprintable():
        text = " ".join(_MARKED.sub("", text).split())
    return _UNIT_AT_POINT.sub(lambda found: f".{found[2]}{_unit_after(found[1])}", text)


def _join_scripts(run: re.Match[str]) -> str:
    return _SCRIPT_SEAM.sub("", run[0])


def _unit_after(sign: str) -> str:
    return {"^{d}": " d", "^{h}": " h", "^{m}": "^m", "^{s}": " s"}.get(sign, sign)


def _write_citation(match: re.Match[str]) -> str:
    opening, closing = match[1] or "", match[3] or ""
    numbers = re.sub(r"[\x01\x04\x05\[\]]", "", re.sub(r"(?<=\w)\x05\]? ?\[?\x04", ",", match[2]))
    if opening and closing:
        return citation(numbers)
    # Within a longer bracket, such as "[12, p. 3]", the numbers are already set apart.
    if "[" in opening or "]" in closing:
        return opening + numbers + closing
    return f"{opening.strip()}{citation(numbers).lstrip(' ' if opening else '')}{closing}"


def _write_piece(match: re.Match[str]) -> str:
    kind, body = match[1], match[2].replace("∗", "*").replace("′′", "″")
    before = match.string[max(0, match.start() - 8) : match.start()]
    after = match.string[match.end() : match.end() + 3]
    if kind == _SUB:
        written = subscript(body, before)
        return written + " " * (after[:1].isdigit() or (after[:1].isalpha() and body in "⊙⊕☉*⋆"))
    if body.isdigit() and kind == _NOTE and (before[-1:].isalpha() or before.endswith(("10", _END))):
        return citation(body)
    if body in ("o", "0", "º") and _TEMPERATURE_SCALE.match(after):
        return "°"
    if body in ("st", "nd", "rd", "th") and before[-1:].isdigit():
        return body
    if kind == _SUP and _is_reference(body, before, after):
        return citation(body)
    return superscript(body, after)


def _is_reference(body: str, before: str, after: str) -> bool:
    """Whether raised numbers with no link are a citation, and neither a power nor an isotope."""
    if not _REFERENCE_NUMBERS.fullmatch(body) or after[:1].isalpha() or not before.strip():
        return False
    listed = not body.isalnum() and "a" <= before[-1] <= "z"
    after_word = body not in ("2", "3") and _LONG_WORD_END.search(before)
    return listed or body[0] == "[" or bool(after_word or _CLAUSE_END.search(before))
