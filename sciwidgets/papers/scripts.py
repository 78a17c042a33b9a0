"""The one spelling of raised and lowered text, so that no reader turns 10⁸ into 108."""

from __future__ import annotations

import re

_BARE_SUPERSCRIPT = re.compile(r"-?\d+|[A-Za-z*†‡§]|\*+")
_COUNT = re.compile(r"\d+(?:\.\d+)?")
_MINUS = str.maketrans("−–‐‑", "----")


def superscript(text: str, after: str = "") -> str:
    """`^8`, `^-1`, `^a`, `^{+0.3}`, `^{a,b}`. `after` is the text that follows, if known."""
    text = text.strip().translate(_MINUS)
    if not text or text in "®™°′″":
        return text
    if text in "○◦∘":
        return "°"
    bare = _BARE_SUPERSCRIPT.fullmatch(text) and not after[:1].isalnum()
    return f"^{text}" if bare else f"^{{{text}}}"


def subscript(text: str, before: str = "") -> str:
    """A count joins its formula (`LiFePO4`, `IC50`); the rest is `_p`, `_eff` or `_{-0.2}`."""
    text = text.strip().translate(_MINUS)
    if not text:
        return ""
    if _COUNT.fullmatch(text) and (before[-1:].isalpha() or before[-1:] in (")", "]")):
        return text
    return f"_{text}" if text.isalnum() or len(text) == 1 else f"_{{{text}}}"


def citation(text: str) -> str:
    """A raised reference number, kept apart from the number or unit before it: ` [12]`."""
    return f" [{text.strip().strip('[]()')}]"
