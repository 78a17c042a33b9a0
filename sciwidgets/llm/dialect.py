"""Writing a chat request with the features that this server accepts, and learning which those are."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Set
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from sciwidgets.llm.strict import strict_schema

_FORMAT_WORDS = r"response[_ ]format|json[_ ](?:schema|object|mode)|structured output|schema|grammar"
# The words by which a refusal names each feature.
_NAMED_BY = {
    "temperature": re.compile("temperature", re.IGNORECASE),
    "max_tokens": re.compile("max_completion_tokens", re.IGNORECASE),
    "json_schema": re.compile(_FORMAT_WORDS, re.IGNORECASE),
    "json_object": re.compile(_FORMAT_WORDS, re.IGNORECASE),
    "system": re.compile(r"\bsystem\b|developer instruction|roles must alternate", re.IGNORECASE),
}
FORMATS = frozenset({"json_schema", "json_object"})


class Prompt(NamedTuple):
    system: str
    user: str
    # The schema as JSON, or empty.
    schema: bytes = b""


class Dialect:
    def __init__(self, model: str, temperature: float | None, options: Mapping[str, Any]) -> None:
        self._model, self._temperature, self._options = model, temperature, options
        self.refused: set[str] = set()
        self.accepted: set[str] = set()

    def features(self, prompt: Prompt, max_tokens: int | None, without: Set[str]) -> set[str]:
        """The optional features to ask with: all that apply and are not known or suspected to fail."""
        wanted = {
            "temperature": self._temperature is not None,
            "max_tokens": max_tokens is not None,
            "json_schema": bool(prompt.schema),
            "json_object": True,
            "system": bool(prompt.system),
        }
        features = {name for name, applies in wanted.items() if applies} - self.refused - without
        return features - {"json_object"} if "json_schema" in features else features

    def body(self, prompt: Prompt, max_tokens: int | None, features: Set[str]) -> dict[str, Any]:
        body: dict[str, Any] = {"model": self._model}
        system = prompt.system
        if "json_schema" in features:
            body["response_format"] = _schema_format(prompt.schema)
        elif prompt.schema:
            system += f"\n\nReply with JSON only. It must match this JSON schema:\n{prompt.schema.decode()}"
        elif "JSON" not in system:
            # OpenAI refuses json_object unless the messages say "JSON".
            system += "\n\nReply with JSON only."
        if "json_object" in features:
            body["response_format"] = {"type": "json_object"}
        if "system" in features:
            body["messages"] = [
                {"role": "system", "content": system},
                {"role": "user", "content": prompt.user},
            ]
        else:
            body["messages"] = [{"role": "user", "content": f"{system}\n\n{prompt.user}".lstrip()}]
        if "temperature" in features:
            body["temperature"] = self._temperature
        if max_tokens is not None:
            # Ollama reads only the old name, and OpenAI's reasoning models only the new one.
            body["max_tokens" if "max_tokens" in features else "max_completion_tokens"] = max_tokens
        return {**body, **self._options}


def named_feature(wording: str, features: Set[str]) -> str | None:
    """The feature of a request that the server's refusal speaks of."""
    return next(
        (name for name, words in _NAMED_BY.items() if name in features and words.search(wording)), None
    )


@lru_cache(maxsize=64)
def _schema_format(encoded: bytes) -> msgspec.Raw:
    schema = json.loads(encoded)
    strict = strict_schema(schema)
    details = {"name": "reply", "schema": strict or schema, "strict": strict is not None}
    return msgspec.Raw(msgspec.json.encode({"type": "json_schema", "json_schema": details}))
