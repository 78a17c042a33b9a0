"""Keeping keys out of text that is shown or stored."""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

MASK = "***"
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]{1,2000}@")
# Local servers are given stand-ins such as "x" or "ollama", which are also parts of ordinary text.
_SHORTEST_REAL_KEY = 12


class Secrets:
    """Masks the given values, plain or percent-encoded, wherever a server or library repeats them."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        forms = {form for value in values if value for form in (value, unquote(value), quote(value, safe=""))}
        self._forms = sorted(forms, key=len, reverse=True)

    def scrub(self, message: str) -> str:
        """For messages: no secret is left, nor any URL's user and password."""
        message = self.scrub_data(_URL_CREDENTIALS.sub("", message))
        for form in self._forms:
            if len(form) < _SHORTEST_REAL_KEY:
                message = re.sub(rf"(?<![\w.]){re.escape(form)}(?!\w)", MASK, message)
        return message

    def scrub_data(self, text: str) -> str:
        """For replies and addresses, which masking a short stand-in key would damage."""
        for form in self._forms:
            if len(form) >= _SHORTEST_REAL_KEY:
                text = text.replace(form, MASK)
        return text
