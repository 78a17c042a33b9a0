"""What counts as a word, in papers and in queries alike.

`fold` rewrites text so that SQLite's quickest tokenizer, which splits at ASCII punctuation and nowhere
else, finds the right words. Plain ASCII passes through untouched.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache

# An index must be rebuilt when the same text may fold differently.
VERSION = f"2/{unicodedata.unidata_version}"

WORD = re.compile(r"[^\x00-/:-@\[-`{-\x7f]+")

# One leading character class, because the regex engine skips to those at its best speed.
_SPECIAL = re.compile(
    r"""[+#^_\x80-\U0010ffff](?:
        (?<=[^\x00-\x7f]) [^\x00-\x7f]*
      | (?<=[A-Za-z]\+) \+                                      # C++
      | (?<=[A-Za-z]\#) (?!\w)                                  # C#
      | (?<=[A-Za-z0-9]\+) (?![\w+])                            # Na+
      | (?<=\^) (?:\{\d?\+\}|\d?\+(?!\d))                       # Ca^{2+}
      | (?:(?<=[A-Z]_)|(?<=[A-Z][a-z]_)) (?:\d|\{[\d.]+\})      # Li_7La_3
    )""",
    re.VERBOSE,
)
# Stand-ins that the tokenizer keeps. As symbols, they are folded out of any other text.
_PLUS, _SHARP = "⊕", "♯"
_POWER = re.compile("[⁰¹²³⁴-⁹]++(?!⁺)")
_ACCENT = re.compile("[\u0300-\u036f]")
_LONE_GREEK = re.compile("(?<![α-ω])[α-ω](?![α-ω])")
# Scripts that run words or their endings together. Each character is a word, and a longer one a phrase.
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")


def fold(text: str) -> str:
    return text and _SPECIAL.sub(lambda match: _folded(match[0]), text)


def words(text: str) -> tuple[str, ...]:
    return tuple(WORD.findall(fold(text).lower()))


def unfolder(text: str) -> Callable[[int, int], tuple[int, int]]:
    """A function from a span of `fold(text)` to the span of `text` that it came from."""
    starts, edits, shift = [0], [(0, 0, 0)], 0
    for match in _SPECIAL.finditer(text):
        # Character by character where that gives the same, or a line of Chinese would be one piece.
        pieces = [*match[0]] if "".join(map(_folded, match[0])) == _folded(match[0]) else [match[0]]
        at = match.start()
        for piece in pieces:
            starts.append(at + shift)
            shift += len(_folded(piece)) - len(piece)
            edits.append((at, at + len(piece), at + len(piece) + shift))
            at += len(piece)

    def character(offset: int) -> tuple[int, int]:
        start, end, folded_end = edits[bisect_right(starts, offset) - 1]
        past = offset - folded_end
        return (start, end) if past < 0 else (end + past, end + past + 1)

    return lambda start, end: (character(start)[0], character(end - 1)[1])


@lru_cache(maxsize=4096)
def _folded(piece: str) -> str:
    if piece.isascii():
        signs = {"++": f"{_PLUS}{_PLUS} ", "#": _SHARP}
        return signs.get(piece) or piece.strip("^_{}").replace("+", f" {_PLUS} ")
    plain = unicodedata.normalize("NFKD", _POWER.sub(r"^\g<0>", piece)).casefold().lower()
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", plain))
    return "".join(map(_character, _LONE_GREEK.sub(_letter_name, plain))).replace("+", f" {_PLUS} ")


def _letter_name(letter: re.Match[str]) -> str:
    return f" {unicodedata.name(letter[0]).split()[-1].lower().replace('lamda', 'lambda')} "


@lru_cache(maxsize=16384)
def _character(character: str) -> str:
    kind = unicodedata.category(character)
    if character.isascii():
        return character
    if kind[0] in "LNM":
        return f" {character} " if unicodedata.name(character, "").startswith(_UNSPACED) else character
    if kind == "Pd" or character == "−":
        return "-"
    # Soft hyphens and joiners stand inside words.
    return "" if kind == "Cf" and character != "\u200b" else " "
