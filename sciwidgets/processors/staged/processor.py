"""The base of every processor, and how its settings are checked."""

from __future__ import annotations

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, ClassVar, get_args

from pydantic import BaseModel, ValidationError

from sciwidgets.errors import ConfigError
from sciwidgets.processors.staged.envelope import Envelope
from sciwidgets.processors.staged.spelling import advice


class Processor[ConfigT](ABC):
    """One step on an `Envelope`. Declare `name` and `version`, and write `_process`."""

    name: ClassVar[str]
    version: ClassVar[int | str] = 1
    # In a YAML file, these kwargs count from the file's own folder.
    path_kwargs: ClassVar[tuple[str, ...]] = ()

    def __init__(self, config: Mapping[str, Any] | ConfigT | None = None, /, **kwargs: Any) -> None:
        given: Any = config or {}
        self.config: ConfigT = self._checked({**given, **kwargs}) if isinstance(given, Mapping) else given
        self.build()

    @classmethod
    def validate_config(cls, config: dict[str, Any]) -> ConfigT:
        """Check the kwargs. What this returns becomes `self.config`."""
        checked: ConfigT = cls._config_type()(**config)
        return checked

    def build(self) -> None:  # noqa: B027 (optional in a subclass)
        """Get ready, once, before any data: load a table, say."""

    @abstractmethod
    def _process(self, envelope: Envelope) -> Envelope | None:
        """Change the envelope and return it, or return None to drop it."""

    def process(self, envelope: Envelope) -> Envelope | None:
        """The processed envelope, or None if it was dropped. The one given stays as it is."""
        if not isinstance(envelope, Envelope):
            raise ConfigError(
                "A processor takes an Envelope. For one frame, use df.sci.pipeline([processor])."
            )
        return self.process_in_place(envelope.copy())

    def process_in_place(self, envelope: Envelope) -> Envelope | None:
        result = self._process(envelope)
        if result is not None and not isinstance(result, Envelope):
            raise ConfigError(f"_process must return the envelope or None, not a {type(result).__name__}.")
        return result

    def for_stream(self, preview: Callable[[], Iterator[Envelope]]) -> Processor[ConfigT]:
        """The processor to use for one stream. `preview()` goes through all its envelopes beforehand."""
        return self

    @classmethod
    def _config_type(cls) -> Any:
        """The `Config` of `Processor[Config]`."""
        arguments = (part for base in getattr(cls, "__orig_bases__", ()) for part in get_args(base))
        return next((part for part in arguments if isinstance(part, type) and part is not Any), dict)

    def _checked(self, kwargs: dict[str, Any]) -> Any:
        try:
            config = self.validate_config(kwargs)
        except (ValueError, TypeError, KeyError, AssertionError) as error:
            refuse_unknown(kwargs, _field_names(self._config_type()))
            raise ConfigError(_explain(error)) from None
        # A model that ignores unknown keys would let a misspelt kwarg fall back to its default.
        refuse_unknown(kwargs, _field_names(type(config)))
        return kwargs if config is None else config


def refuse_unknown(kwargs: Iterable[str], known: list[str] | None) -> None:
    for name in kwargs:
        if known is not None and name not in known:
            raise ConfigError(f"There is no kwarg {name!r}. {advice(name, known, 'kwargs')}") from None


def _field_names(config_type: type) -> list[str] | None:
    """None if the type takes any name, or does not say."""
    if dataclasses.is_dataclass(config_type):
        return [field.name for field in dataclasses.fields(config_type)]
    if not issubclass(config_type, BaseModel) or config_type.model_config.get("extra") == "allow":
        return None
    names = []
    for name, field in config_type.model_fields.items():
        aliases = getattr(field.validation_alias, "choices", [field.validation_alias])
        names += [name, *(alias for alias in aliases if isinstance(alias, str))]
    return list(dict.fromkeys(names))


def _explain(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"It needs the kwarg {error}."
    if not isinstance(error, ValidationError):
        return str(error) or "Its kwargs are not valid."
    problems: dict[str, str] = {}
    for problem in error.errors():
        name = str(problem["loc"][0]) if problem["loc"] else ""
        text = problem["msg"].removeprefix("Value error, ").rstrip(".")
        missing = problem["type"] == "missing" and len(problem["loc"]) == 1
        problems.setdefault(name, f"It needs the kwarg {name!r}." if missing else f"{name}: {text}.")
    return " ".join(problem.removeprefix(": ").replace("?.", "?") for problem in problems.values())
