"""The model's message in a chat reply."""

from __future__ import annotations

from typing import Any, NamedTuple

from sciwidgets.errors import ReplyError, TooLongError
from sciwidgets.llm.reply_json import parse_reply
from sciwidgets.llm.service import sendable
from sciwidgets.net import Secrets

_LENGTH = ("length", "max_tokens", "model_length")
_FILTERED = ("content_filter", "refusal", "safety", "recitation")
_BROKEN = ("error", "abort", "insufficient_system_resource")


class Message(NamedTuple):
    """Reasoning fields are never read: a value that the model only considered is not its answer."""

    content: str
    finish_reason: str
    refusal: str

    @classmethod
    def of(cls, reply: dict[str, Any], secrets: Secrets) -> Message:
        choices = reply.get("choices")
        choice = _as_dict(choices[0] if isinstance(choices, list) and choices else None)
        message = _as_dict(choice.get("message"))
        content = message.get("content")
        if isinstance(content, list):
            parts = [_as_dict(part) for part in content]
            content = "".join(str(part.get("text", "")) for part in parts if part.get("type") == "text")
        return cls(
            secrets.scrub_data(sendable(content)) if isinstance(content, str) else "",
            str(choice.get("finish_reason") or "").lower(),
            secrets.scrub(sendable(str(message["refusal"]))) if message.get("refusal") else "",
        )

    @property
    def is_blank(self) -> bool:
        """No answer, and no reason that would hold for a second try."""
        explained = self.refusal or self.finish_reason.startswith(_LENGTH + _FILTERED)
        return not explained and (not self.content.strip() or self.finish_reason in _BROKEN)

    def json(self) -> Any:
        if self.refusal or self.finish_reason.startswith(_FILTERED):
            raise ReplyError(
                f"The model refused: {self.refusal[:300] or 'its content filter stopped the reply'}"
            )
        if self.finish_reason in _LENGTH:
            raise TooLongError("The reply stopped at the model's length limit.")
        if self.is_blank:
            raise ReplyError(f"The reply has no content (finish reason: {self.finish_reason or 'none'}).")
        value = parse_reply(self.content)
        if isinstance(value, dict) and [key for key in value if value[key]] == ["error"]:
            raise ReplyError(f"The model answered with an error: {str(value['error'])[:300]}")
        return value


def _as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
