"""The chat client: a prompt in, the JSON of the reply out."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Unpack

import msgspec

from sciwidgets.errors import ConfigError, TooLongError
from sciwidgets.llm.budget import Budget, Price
from sciwidgets.llm.cache import ReplyCache, cache_key
from sciwidgets.llm.cuts import CutDetector
from sciwidgets.llm.dialect import FORMATS, Dialect, Prompt, named_feature
from sciwidgets.llm.failures import RequestRefused
from sciwidgets.llm.message import Message
from sciwidgets.llm.meter import Reported
from sciwidgets.llm.once import Once
from sciwidgets.llm.reply_json import parse_reply
from sciwidgets.llm.service import HttpOptions, ModelService, sendable
from sciwidgets.llm.tokens import estimate_tokens
from sciwidgets.net import Throttled
from sciwidgets.net.checks import check_amount, check_count
from sciwidgets.records import Usage

if TYPE_CHECKING:
    from pydantic import SecretStr

logger = logging.getLogger(__name__)

# Marks a cache entry that is a verdict and not a reply.
_TOO_LONG = "\x1ftoo long: "
# A shorter passage will not be split further. Its paper fails, and must be asked about again once the
# server has been given a larger window.
_SHORTEST_REMEMBERED = 1000
_SAMPLE_REPLY_TOKENS = 16


class LLMClient(Protocol):
    """What extractors and filters need of a model."""

    model: str
    usage: Usage

    async def complete_json(self, system: str, user: str, *, schema: dict[str, Any] | None = None) -> Any:
        """The reply's JSON.

        Raises TooLongError (split the passage and ask again), ReplyError (this paper fails),
        ServiceUnavailable, AccessError or BudgetExceeded.
        """

    async def aclose(self) -> None: ...


class _Exchange(NamedTuple):
    sent: str
    message: Message
    reported: Reported


class AsyncChatClient(ModelService):
    """A model behind any OpenAI-compatible server. `options` are added to each request's body."""

    _first_completion = 100

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | SecretStr | None = None,
        cache: ReplyCache | None = None,
        budget: Budget | str | int | None = None,
        price: Price | str | Sequence[float] | None = None,
        temperature: float | None = 0,
        max_tokens: int | None = None,
        options: Mapping[str, Any] | None = None,
        **http: Unpack[HttpOptions],
    ) -> None:
        super().__init__(model, base_url, api_key, cache, budget, price, **http)
        if temperature is not None:
            check_amount("temperature", temperature, zero=True)
            temperature = float(temperature)
        if max_tokens is not None:
            check_count("max_tokens", max_tokens)
        try:
            options = dict(options or {})
            settings = [self.base_url, self.model, temperature, max_tokens, options]
            # Whatever shapes a reply besides its prompt.
            self.identity = cache_key(msgspec.json.encode(settings, order="sorted"))
        except (TypeError, ValueError) as error:
            raise ConfigError(f"options must be a dict of JSON values: {error}") from None
        if reserved := {"model", "messages", "stream"} & options.keys():
            raise ConfigError(f"options cannot set {', '.join(sorted(reserved))}.")
        self._max_tokens = max_tokens
        self._dialect = Dialect(self.model, temperature, options)
        self._cuts = CutDetector()
        self._once = Once()
        self._longest_answered = 0

    def is_cached(self, system: str, user: str, schema: dict[str, Any] | None = None) -> bool:
        return self.cache is not None and bool(self.cache.get(self._key(_prompt(system, user, schema))))

    def forget(self, system: str, user: str, schema: dict[str, Any] | None = None) -> None:
        """Blank a cached reply that was sound JSON but of no use, so that the model is asked again."""
        if self.cache is not None:
            self.cache.put(self._key(_prompt(system, user, schema)), "")

    async def complete_json(self, system: str, user: str, *, schema: dict[str, Any] | None = None) -> Any:
        """The reply's JSON, from the cache if it is there. See `LLMClient` for the errors."""
        prompt = _prompt(system, user, schema)
        key = self._key(prompt)
        content = None if self.cache is None else self.cache.get(key)
        if not content:
            (content, value), own = await self._once.run(key, lambda: self._ask_and_keep(key, prompt))
            if own:
                return value
        self.usage.cached_calls += 1
        if content.startswith(_TOO_LONG):
            raise TooLongError(content.removeprefix(_TOO_LONG))
        return parse_reply(content)

    def _key(self, prompt: Prompt) -> str:
        return cache_key(self.identity, *prompt)

    async def _ask_and_keep(self, key: str, prompt: Prompt) -> tuple[str, Any]:
        exchange = await self._ask(prompt)
        if exchange.message.is_blank:
            # Providers document that this happens now and then for no reason.
            exchange = await self._ask(prompt)
        try:
            await self._check_not_cut(prompt, exchange)
            value = exchange.message.json()
        except TooLongError as error:
            if self.cache is not None and len(prompt.user) >= _SHORTEST_REMEMBERED:
                self.cache.put(key, f"{_TOO_LONG}{error}")
            raise
        if self.cache is not None:
            self.cache.put(key, exchange.message.content)
        return exchange.message.content, value

    async def _ask(self, prompt: Prompt) -> _Exchange:
        estimate = _estimate(prompt)
        answered_before = self._http.answered
        async with self._meter.reserving(estimate):
            try:
                exchange = await self._exchange(prompt, estimate, self._max_tokens)
            except Throttled as error:
                # Azure reports a prompt larger than a minute's quota as a rate limit, for ever.
                if self._http.answered > answered_before and estimate > self._longest_answered:
                    raise TooLongError(f"{error} Shorter prompts were answered meanwhile.") from None
                raise
            self._meter.learn(exchange.reported, estimate, exchange.message.content)
        self._longest_answered = max(self._longest_answered, estimate)
        return exchange

    async def _exchange(self, prompt: Prompt, estimate: int, max_tokens: int | None) -> _Exchange:
        """One paid reply, asking with fewer features for as long as the server refuses one."""
        suspects: set[str] = set()
        while True:
            features = self._dialect.features(prompt, max_tokens, without=suspects)
            body = self._dialect.body(prompt, max_tokens, features)
            try:
                reply = await self._post("chat/completions", body)
                break
            except RequestRefused as refusal:
                if feature := named_feature(refusal.wording, features):
                    suspects.add(feature)
                elif untried := (features & FORMATS) - self._dialect.accepted:
                    suspects |= untried
                else:
                    raise
                logger.info("%s Asking without %s.", refusal, ", ".join(sorted(suspects)))
        # Only success shows that the features were at fault, and not this one paper.
        self._dialect.refused |= suspects
        self._dialect.accepted |= features
        message, reported = Message.of(reply, self._endpoint.secrets), Reported.of(reply)
        self._meter.charge(reported, estimate, message.content)
        return _Exchange("\n".join(part["content"] for part in body["messages"]), message, reported)

    async def _check_not_cut(self, prompt: Prompt, exchange: _Exchange) -> None:
        sent, _, reported = exchange
        if not self._cuts.calibrated and self._cuts.looks_cut(sent, reported):
            await self._once.run("calibration", lambda: self._calibrate(prompt, reported))
        if self._cuts.looks_cut(sent, reported):
            self._cuts.remember(reported)
            raise TooLongError(
                f"{self.base_url} read only {reported.prompt:,} of the prompt's {estimate_tokens(sent):,} "
                "or so tokens. Give it a larger context window (for Ollama, OLLAMA_CONTEXT_LENGTH)."
            )

    async def _calibrate(self, prompt: Prompt, suspect: Reported) -> None:
        # As many characters as the server counted tokens, which is sure to fit.
        share = suspect.prompt // 2
        sample = Prompt(prompt.system[:share], prompt.user[:share])
        exchange = await self._exchange(sample, _estimate(sample), _SAMPLE_REPLY_TOKENS)
        self._cuts.calibrate(exchange.sent, exchange.reported, suspect)


def _prompt(system: str, user: str, schema: dict[str, Any] | None) -> Prompt:
    return Prompt(sendable(system), sendable(user), msgspec.json.encode(schema) if schema else b"")


def _estimate(prompt: Prompt) -> int:
    return estimate_tokens(prompt.system) + estimate_tokens(prompt.user)
