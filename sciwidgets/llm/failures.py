"""What a server's error means. Providers agree on neither statuses nor codes, so the wording counts too."""

from __future__ import annotations

import json
import re
from typing import Any

from sciwidgets.errors import AccessError, ReplyError, ServiceError, TooLongError
from sciwidgets.llm.endpoint import Endpoint
from sciwidgets.net import PassingFailure, Response, Throttled


def _any_of(*wordings: str) -> re.Pattern[str]:
    return re.compile("|".join(wordings), re.IGNORECASE)


_TOO_LONG = _any_of(
    r"context[ _](?:length|window|size|limit)",
    r"maximum (?:context|model|prompt) length",
    r"(?:prompt|input|request|message|string)\b(?:(?!took|tak|wait).){0,40}\btoo (?:long|large)",
    r"input token count.{0,40}exceeds",
    r"reduce the length",
    r"tokens per request",
)
# Under a 429 the same words speak of a rate.
_TOO_MANY_TOKENS = _any_of("too many tokens", "token limit")
_NO_CREDIT = _any_of(
    r"insufficient[ _](?:quota|balance|credit|funds)", r"credit[ _]balance", "billing_hard_limit", "no credit"
)
_BAD_KEY = _any_of(
    r"(?:invalid|incorrect|missing|expired)[ _-](?:x-)?api[ _-]?key",
    r"api[ _]key[ _](?:not valid|invalid|expired)",
    "pass a valid api key",
    "authentication_error",
)
_UNKNOWN_MODEL = _any_of(
    r"model_(?:not_found|decommissioned)",
    r"model\b.{0,120}\b(?:not found|not exist)",
    r"(?:unknown|invalid|not a valid|no such) model",
    r"supported (?:api )?model names",
    r"not a chat model",
)
_ABOUT_CONTENT = _any_of("moderation", "flagged", r"content[ _](?:filter|policy|management)")
_RATE = _any_of(r"rate[ _-]?limit", "resource_exhausted", "too many requests")
_PASSING = _any_of(
    "overload", "server_error", "unavailable", "timed? ?out", "try again", "temporar", "upstream"
)
_FORMAT = _any_of("response_format", "json_schema", "json_object")
_WAIT = re.compile(r"(?:retry|try again) (?:in|after) (\d{1,6}(?:\.\d+)?) ?(ms|s)", re.IGNORECASE)
_QUOTED_CHARACTERS = 400


class RequestRefused(ReplyError):
    """The server did not accept this request. `wording` is all that it said, for finding out which part."""

    def __init__(self, message: str, wording: str = "") -> None:
        super().__init__(message)
        self.wording = wording


def read_reply(response: Response, endpoint: Endpoint) -> dict[str, Any]:
    """The body of a successful reply. Anything else raises the error that it amounts to."""
    text = response.body.decode("utf-8-sig", errors="replace")
    body = _load(text)
    error = _error_in(body)
    if 200 <= response.status < 300 and error is None:
        if isinstance(body, dict):
            return body
        raise PassingFailure(
            f"{endpoint.base_url} did not answer in JSON ({_quote(text, endpoint)}). "
            "Check that base_url is an OpenAI-compatible API; most end in /v1."
        )
    raise _classify(response, error or body or text, endpoint)


def _load(text: str) -> Any:
    # OpenRouter may report an error as one event of a stream.
    if not text.lstrip().startswith(("{", "[")):
        text = next(
            (line[5:] for line in text.splitlines() if line.startswith("data:") and '"error"' in line), ""
        )
    try:
        body = json.loads(text)
    except ValueError, RecursionError:
        return None
    # Gemini wraps its errors in a list.
    return body[0] if isinstance(body, list) and body else body


def _error_in(body: Any) -> Any:
    if not isinstance(body, dict):
        return None
    if body.get("object") == "error":
        return body
    choices = body.get("choices")
    first = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
    return body.get("error") or first.get("error") or None


def _classify(response: Response, error: Any, endpoint: Endpoint) -> ServiceError:
    details = error if isinstance(error, dict) else {"message": error}
    wording = endpoint.secrets.scrub_data(_own_words(details))[:4000]
    status = response.status
    if status < 300 and re.fullmatch(r"[45]\d\d", str(details.get("code"))):
        status = int(details["code"])
    said = f"{endpoint.base_url} answered {status}: {_quote(_message(details), endpoint)}."

    if 300 <= status < 400:
        target = _quote(response.headers.get("location", ""), endpoint)
        return AccessError(
            f"{endpoint.base_url} redirects to {target}. Redirects are not followed: "
            "if you trust that address, give it as base_url."
        )
    if status == 402 or _NO_CREDIT.search(wording):
        return AccessError(f"{said} The account has no credit left.")
    if status in (200, 400, 403) and _ABOUT_CONTENT.search(wording):
        return ReplyError(said)
    if status in (401, 403) or _BAD_KEY.search(wording):
        return AccessError(f"{said} {endpoint.key_advice()}")
    if status == 413 or _TOO_LONG.search(wording) or (status != 429 and _TOO_MANY_TOKENS.search(wording)):
        return TooLongError(said)
    if status == 429 or (status < 300 and _RATE.search(wording)):
        return Throttled(said, response.retry_after or _wait_in(wording))
    if _FORMAT.search(wording):
        return RequestRefused(said, wording)
    if status in (404, 405, 407, 410, 501) or _UNKNOWN_MODEL.search(wording):
        return AccessError(f"{said} Check the model's name, and base_url (most end in /v1).")
    if status in (408, 409, 425) or status >= 500 or (status < 300 and _PASSING.search(wording)):
        return PassingFailure(said, response.retry_after)
    return ReplyError(said) if status < 300 else RequestRefused(said, wording)


def _own_words(value: Any, depth: int = 0) -> str:
    """An error's text without the request that some servers repeat in it: a paper can say anything."""
    if depth > 6:
        return ""
    if isinstance(value, dict):
        value = [part for key, part in value.items() if key not in ("input", "body", "failed_generation")]
    return " ".join(_own_words(part, depth + 1) for part in value) if isinstance(value, list) else str(value)


def _message(details: dict[str, Any]) -> str:
    # OpenRouter keeps the provider's own words under metadata.raw.
    metadata = details.get("metadata")
    raw = metadata.get("raw") if isinstance(metadata, dict) else None
    message = _own_words(details.get("message") or details.get("detail") or details)
    return f"{message}: {raw}" if raw else message


def _quote(text: str, endpoint: Endpoint) -> str:
    text = " ".join(endpoint.secrets.scrub(text).split()).rstrip(".") or "no message"
    text = text.encode(errors="replace").decode()
    return text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "…"


def _wait_in(wording: str) -> float | None:
    match = _WAIT.search(wording)
    return float(match[1]) / (1000 if match[2].lower() == "ms" else 1) if match else None
