"""Numbers in prose that measure nothing: labels, names, references, dates and the pronoun "one"."""

from __future__ import annotations

import re

from sciwidgets.quantities.values import Reading

_LABEL = re.compile(
    r"""(?:\b(?i:fig(?:ure)?s?|tab(?:le)?s?|eq(?:uation|n)?s?|ref(?:erence)?s?|sect?(?:ion)?s?|chapters?
              | schemes?|appendix|panels?|pages?|pp|versions?|claims?|examples?|lanes?|entry|entries)\.?
         | \b(?:v|ver)\. | \bDOI:?
         | \b(?:[Nn]os?|[Vv]ol)\. | [§\#]
         | \b(?:NGC|IC|UGC|ESO|PGC|HD|HIP|HR|GJ|Gliese|TOI|KOI|KIC|TIC|EPIC|Abell|Messier|ATCC|DSM|NCTC|MTCC
              | ISO|ASTM|AISI|DIN)
        )\ ?\(?\Z""",
    re.VERBOSE,
)
_LABELS = re.compile(
    r"\d[\w.]{0,12}(?:(?:\([a-h])?\)?(?:,? and |,? or |, ?| ?[-–] ?| to )\(?\d{1,2}(?:\.\d|[A-Za-z])?"
    r"(?=[,;)–-]|\.?$|\([a-h]\)|\. | (?:and|or|to|of|in|for|are|were|show|hav(?:e|ing))\b)){0,20}"
)
_MONTH = (
    "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t(?:ember)?)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
# The rest of a date, clock time, ratio, fraction, name, chemical locant or isotope.
_GOES_ON = re.compile(
    rf"[.:/,+–-]\d|\w|/[A-Za-z]|,?['′]?-[(\[A-Za-z]|\ ?[:/]\ \d|\ {_MONTH}|\ ?(?:[A-Z][a-z]?[ -])?NMR|\ \d"
    r"|\ th\b"
)
_ISOTOPE = re.compile(r"(?:1[134]C|15N|3[24]S|19F|\d{2,3}[A-Z][a-z]?/\d+[A-Z]|[12][68]S r)")
# "H 2 S", where subscripts were set apart, holds no two siemens.
_LONE_CAPITAL = re.compile(r"(?<!\w)[A-Z] \Z")
_SUBSCRIPT_AND_CAPITAL = re.compile(r"\d [A-Z]")
# A DOI, a decade, a locant, a confidence level, or two numbers side by side ("on day 14 250 mg").
_LOOKALIKE = re.compile(r"10\.\d{4,5}/|(?:19|20)\d0s\b|\d,\d-[a-z]|[1-3][ -]?σ|\d\d? \d(?!00)\d\d(?!\d)")
_DESCRIBES = re.compile(r"[ -](?:dimensional|sided?|way|tailed)\b")
# The 1 of "a(1 − e)", and the −0.5 of "(a/1 mm) −0.5" where superscripts were lost.
_IN_FORMULA = re.compile(r" ?[−+] ?[^\W\d]")
_LOST_EXPONENT = re.compile(r"/[^()]{1,12}\) ?\Z")
_CONFIDENCE = re.compile(r" ?(?:CI|CrI|confidence|credible)\b")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_INTEGERS = re.compile(r"\d+(?:[-–]\d+)?")
_WORD_BEFORE = re.compile(r"(?:(?<![\w'’])(?P<word>[^\W\d_]+)[.,]?|(?P<sign>[^\w\s]))\s{0,2}\Z")
_WORD_AFTER = re.compile(r"[ -]([^\W\d_]+)")
_FUNCTION_WORD = re.compile(
    r"an?|the|and|or|but|of|in|on|at|to|for|from|by|with|as|is|are|was|were|be|been|has|have|had|than|that|"
    r"which|who|when|where|while|if|can|could|may|might|must|should|would|will|we|its?|this|these|those|"
    r"each|per|versus|vs|into|after|before|during|between|only|also|all",
    re.IGNORECASE,
)
_LEADS_TO_A_VALUE = re.compile(
    r"[a-z]+(?:ed|ing|ly)|reach(?:es)?|uses?|measures?|found|saw|took|made|became|remains?|near|equals?|gave|gives?|yields?|contains?|hosts?|shows?|just|some|another|"
    r"mean|median|average|total|top|first|last|age|day|pH|score|index|ratio|number|value|range|SD|BMI"
)
_NUMBERED = re.compile(
    r"(?:line|listing|phase|stage|step|sample|specimen|compound|simulation|model|case|type|class|group|site|"
    r"experiment|run|formula|algorithm|patient|subject|numbered)s?",
    re.IGNORECASE,
)
_UNSPACED_LIST = re.compile(r"([1-9]\d{0,2}),(\d{1,3}),? (?:and|or) (\d{1,4})(?![.,]?\d)")
_OUT_OF = re.compile(r" (?:out )?of (?:the )?\d")
_DATING = re.compile(r"in|since|until|from|by|during|between|before|after|year|epoch|the|of|was|is", re.I)


def label_end(text: str, digit: int, before: str) -> int | None:
    """Where "Figures 3 and 4b" or "NGC 1052" ends, if that is what the digit belongs to."""
    labels = _LABELS.match(text, digit) if _LABEL.search(before) else None
    return labels.end() if labels else None


def is_mention(text: str, digit: int, before: str, reading: Reading, listed: bool) -> bool:
    """Whether a number only names or points to something. If `listed`, it continues a list of values."""
    if _LOOKALIKE.match(text, digit) or _is_unspaced_list(text, digit):
        return True
    if reading.unit:
        in_formula = _LONE_CAPITAL.search(before) and _SUBSCRIPT_AND_CAPITAL.fullmatch(
            text, digit, reading.end
        )
        return bool(in_formula or _CONFIDENCE.match(text, reading.end) or _ISOTOPE.match(text, digit))
    written = text[digit : reading.end]
    if written[0].isalpha():
        if is_numbered(before) and not _names_a_plural(text, reading.end):
            return not listed
        if before.endswith("-") or written == "One" or _DESCRIBES.match(text, reading.end):
            return True
        if written.lower() == "half":
            return not text.startswith((" of", " the", " as"), reading.end)
        return written.lower() == "one" and not (listed or _counts_something(text, before, reading.end))
    whole = _INTEGERS.fullmatch(written)
    if (rest := _GOES_ON.match(text, reading.end)) and (whole or not rest[0].startswith(" ")):
        return True
    if _IN_FORMULA.match(text, reading.end) and (before.endswith("(") or written == "1"):
        return True
    if not whole:
        return _LOST_EXPONENT.search(before) is not None
    previous = _WORD_BEFORE.search(before)
    word, sign = previous.groups("") if previous else ("", "")
    if _YEAR.match(written) and len(written) in (4, 9):
        if before.endswith(("al. (", "al. ", "al., ")):
            return True
        return not (
            listed or _DATING.fullmatch(word) or sign in ("=", "|") or _names_a_plural(text, reading.end)
        )
    if text.startswith(") ", reading.end) and len(written) == 1 and "(" not in before and sign != "=":
        return True
    if sign:
        # "(11)" is a reference or an item, and ", 405" a page.
        enclosed = sign in "([" and text[reading.end : reading.end + 1] in (")", "]", ",", "′")
        return (
            enclosed
            or before.endswith(")")
            or _LOST_EXPONENT.search(before) is not None
            or (sign == "," and not listed and not _names_a_plural(text, reading.end))
        )
    if _NUMBERED.fullmatch(word):
        return True
    if _OUT_OF.match(text, reading.end):
        return False
    if not word or _FUNCTION_WORD.fullmatch(word) or _LEADS_TO_A_VALUE.fullmatch(word):
        return False
    return (word[0].isupper() and len(word) < 3) or not _names_a_plural(text, reading.end)


def is_numbered(before: str) -> bool:
    """Whether the text ends in a noun that takes a serial number, such as "sample"."""
    return _NUMBERED.fullmatch(before.rstrip().rpartition(" ")[2]) is not None


def _is_unspaced_list(text: str, digit: int) -> bool:
    """The comma in "10,20 and 30" is not decimal."""
    items = _UNSPACED_LIST.match(text, digit)
    return items is not None and int(items[1]) < int(items[2]) < int(items[3])


def _counts_something(text: str, before: str, end: int) -> bool:
    """ "One patient" counts; "one of", "if one ignores" and "the closest one" do not."""
    after = _WORD_AFTER.match(text, end)
    if (
        not after
        or _FUNCTION_WORD.fullmatch(after[1])
        or after[1].endswith("s")
        or after[1] in ("hand", "another")
    ):
        return False
    return not before.lower().endswith(("if ", "the ", "any ", "this ", "no "))


def _names_a_plural(text: str, end: int) -> bool:
    """Whether one of the next two words is what the number counts."""
    for _ in range(2):
        after = _WORD_AFTER.match(text, end)
        if not after or _FUNCTION_WORD.fullmatch(after[1]):
            return False
        if after[1].endswith(("s", "men", "children", "people", "mice")) and len(after[1]) > 2:
            return True
        end = after.end()
    return False
