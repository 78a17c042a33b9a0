"""Token counts without a tokenizer."""

from __future__ import annotations

import math
import string

_WORDS = (string.ascii_letters + " ").encode()


def estimate_tokens(text: str) -> int:
    """About how many tokens a model reads. Digits, signs and other scripts take far more than English."""
    data = text.encode(errors="replace")
    dense = len(data.translate(None, _WORDS))
    return math.ceil((len(data) - dense) / 5 + dense * 0.8)
