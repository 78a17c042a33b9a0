"""Keeping keys out of text that is shown or stored."""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import unquote

MASK = "***"
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]{1,2000}@")
# Local servers are given stand-ins such as "x" or "ollama", which are also parts of ordinary text.
_SHORTEST_REAL_KEY = 12


class Secrets:
    """Masks the given values, plain or percent-encoded, wherever a server or library repeats them."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        forms = {form for value in values if value for form in (value, unquote(value))}
        longest_first = sorted(forms, key=len, reverse=True)
        self._keys = [_pattern(form) for form in longest_first if len(form) >= _SHORTEST_REAL_KEY]
        self._stand_ins = [_pattern(form) for form in longest_first if len(form) < _SHORTEST_REAL_KEY]

    def scrub(self, message: str) -> str:
        """For messages: no secret is left, nor any URL's user and password."""
        message = self.scrub_data(_URL_CREDENTIALS.sub("", message))
        for pattern in self._stand_ins:
            message = re.sub(rf"(?<![\w.]){pattern}(?!\w)", MASK, message)
        return message

    def scrub_data(self, text: str) -> str:
        """For replies and addresses, which masking a short stand-in key would damage."""
        for pattern in self._keys:
            text = re.sub(pattern, MASK, text)
        return text


def _pattern(secret: str) -> str:
    """Each library encodes its own choice of signs."""
    return "".join(
        sign if sign.isalnum() else rf"(?:\\?{re.escape(sign)}|(?i:%{ord(sign):02x}))" for sign in secret
    )
