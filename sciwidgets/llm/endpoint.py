"""Where a model server is, and which key may go to it."""

from __future__ import annotations

import os
import re
from base64 import b64encode
from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, unquote, urlsplit

from sciwidgets.errors import ConfigError
from sciwidgets.net import Secrets

if TYPE_CHECKING:
    from pydantic import SecretStr

OPENAI_URL = "https://api.openai.com/v1"
GENERAL_KEY = "SCIWIDGETS_API_KEY"
PROVIDER_KEYS = {
    "api.openai.com": "OPENAI_API_KEY",
    "api.anthropic.com": "ANTHROPIC_API_KEY",
    "api.deepseek.com": "DEEPSEEK_API_KEY",
    "api.groq.com": "GROQ_API_KEY",
    "api.mistral.ai": "MISTRAL_API_KEY",
    "generativelanguage.googleapis.com": "GEMINI_API_KEY",
    "openrouter.ai": "OPENROUTER_API_KEY",
}
_SECRET_PARAMETER = re.compile(r"key|token|secret|sig|pass|auth|code", re.IGNORECASE)
_OPERATION = re.compile(r"/(?:chat/completions|embeddings)$")


class Endpoint:
    """`base_url` is the address without its secrets: fit to show, and to key a cache by."""

    def __init__(self, base_url: str | None = None, api_key: str | SecretStr | None = None) -> None:
        parts = _split(base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL)
        own_address = parts.scheme == "https" and parts.port in (None, 443)
        self._provider_key = PROVIDER_KEYS.get(parts.hostname or "") if own_address else None
        # The variables whose key may go to this address, in order.
        self.key_variables = tuple(filter(None, (self._provider_key, GENERAL_KEY)))
        self._root = f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"
        self._root += _OPERATION.sub("", parts.path.rstrip("/"))
        self._query = f"?{parts.query}" if parts.query else ""

        scheme, credential, self._key_source = self._choose_credential(parts, api_key)
        self._authorization = _hidden(f"{scheme} {credential}") if credential else None
        parameters = [pair.partition("=") for pair in parts.query.split("&") if pair]
        in_url = [value for name, _, value in parameters if _SECRET_PARAMETER.search(name)]
        self.secrets = Secrets([credential, parts.password or parts.username or "", *in_url])
        shown = "&".join("".join(pair) for pair in parameters if not _SECRET_PARAMETER.search(pair[0]))
        self.base_url = self.secrets.scrub_data(self._root + (f"?{shown}" if shown else ""))
        self.lacks_key = bool(self._provider_key) and not credential and not in_url

    def url(self, operation: str) -> str:
        return f"{self._root}/{operation}{self._query}"

    def headers(self) -> dict[str, str]:
        headers = {"Content-Type": "application/json", "Accept": "application/json"}
        if self._authorization is not None:
            headers["Authorization"] = self._authorization()
        return headers

    def key_advice(self) -> str:
        if self._authorization is not None:
            return f"Check the key in {self._key_source}."
        advice = f"No key was given: set {self._provider_key or GENERAL_KEY}, or pass api_key."
        if not self._provider_key and os.environ.get("OPENAI_API_KEY"):
            advice += " OPENAI_API_KEY goes only to api.openai.com."
        return advice

    def _choose_credential(self, parts: SplitResult, api_key: str | SecretStr | None) -> tuple[str, str, str]:
        """The Authorization scheme, the credential and where it came from."""
        if api_key is not None:
            key = api_key.get_secret_value() if hasattr(api_key, "get_secret_value") else api_key
            return "Bearer", _checked(key, "api_key"), "api_key"
        if parts.username or parts.password:
            login = unquote(f"{parts.username or ''}:{parts.password or ''}")
            return "Basic", b64encode(login.encode()).decode(), "base_url"
        for variable in self.key_variables:
            if key := _checked(os.environ.get(variable, ""), variable):
                return "Bearer", key, variable
        return "", "", ""


def _split(url: object) -> SplitResult:
    # The address is never quoted: it may hold a key, or be one that was passed in the wrong place.
    parts = None
    try:
        candidate = urlsplit(str(url).strip())
        if candidate.scheme in ("http", "https") and candidate.hostname and candidate.port != 0:
            candidate.hostname.encode("idna")
            parts = candidate
    except ValueError:
        pass
    if parts is None or re.search(r"[\s\\]", parts.netloc):
        raise ConfigError(
            "base_url (or OPENAI_BASE_URL) must be an http:// or https:// address, "
            "such as http://localhost:11434/v1."
        )
    return parts


def _checked(key: object, source: str) -> str:
    if not isinstance(key, str) or not re.fullmatch(r"[ -~]*", key.strip()):
        raise ConfigError(f"{source} must be one line of plain ASCII text. Copy the key again.")
    return key.strip()


def _hidden(text: str) -> Callable[[], str]:
    """No repr or pickle shows a closure's value. SecretStr would cost 0.1 s of imports."""
    return lambda: text
