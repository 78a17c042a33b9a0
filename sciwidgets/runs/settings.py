"""A run's arguments as plain data, in the form of a job file. They hold no key."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path
from typing import Any

from msgspec import Struct

from sciwidgets.errors import ConfigError, ExportError
from sciwidgets.extraction.fields import Field
from sciwidgets.files import replacing
from sciwidgets.llm import AsyncChatClient, Budget, Price
from sciwidgets.sources import is_remote

DEFAULTS = {"name": "run", "concurrency": 8, "max_attempts": 3, "passages": "relevant", "newest_first": False}

# In the order of a job file.
_NAMES = (
    *("name", "source", "since", "until", "newest_first", "limit", "sample", "shard"),
    *("fields", "schema", "prompt", "model", "passages", "relevance", "validator"),
    *("concurrency", "max_attempts", "workspace", "imports", "exporters", "processors", "sinks"),
)
_LISTS = ("imports", "exporters", "sinks")
_URL_SECRET = re.compile(
    r"(?<=://)[^/\s]+@|(?<=[?&])[\w-]*(?:key|token|secret|sig|pass|pwd|auth|credential)[\w-]*=[^&#\s]*&?",
    re.IGNORECASE,
)


class Settings(Struct, frozen=True):
    values: dict[str, Any] = {}
    # The arguments that were Python objects, which no file can hold.
    unwritable: tuple[str, ...] = ()

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Settings:
        """`arguments` are those of `extract`, already checked."""
        values, unwritable = {}, []
        for name in _NAMES:
            value = arguments.get("to" if name == "exporters" else name)
            if value is None or (name in DEFAULTS and value == DEFAULTS[name]):
                continue
            try:
                value = _plain(_model(arguments) if name == "model" else _WRITERS.get(name, _plain)(value))
                values[name] = [value] if name in _LISTS and not isinstance(value, list) else value
            except TypeError:
                unwritable.append(name)
        return cls(with_paths(values, os.path.abspath), tuple(unwritable))

    def text_for(self, folder: Path) -> str:
        """The YAML of a job file in `folder`."""
        import yaml

        if self.unwritable or not self.values:
            raise ConfigError(
                f"A job file cannot hold this run's {' and '.join(self.unwritable) or 'parts'}, given as a "
                "Python object. docs/config.md shows what each setting can be."
            )
        values = with_paths(self.values, lambda each: _relative(each, Path(os.path.abspath(folder))))
        return yaml.safe_dump(values, sort_keys=False, allow_unicode=True, width=110)

    def to_yaml(self, path: str | os.PathLike[str] | None) -> str:
        target = Path(path or "job.yaml").expanduser()
        text = self.text_for(target.parent)
        if path is not None:
            try:
                with replacing(target) as scratch:
                    scratch.write_text(text, encoding="utf-8")
            except OSError as error:
                raise ExportError(f"Cannot write {target}: {error.strerror}.") from error
        return text


def with_paths(settings: Mapping[str, Any], convert: Callable[[str], str]) -> dict[str, Any]:
    """A job's settings with each path converted. Addresses, queries and module names stay as they are."""

    def located(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(located, value))
        if isinstance(value, dict):
            return value | {key: located(value[key]) for key in ("path", "url") if key in value}
        if not isinstance(value, str) or not value:
            return value
        if database := re.fullmatch(r"(sqlite[+\w]*:///)([^:].*)", value):
            return database[1] + convert(database[2])
        return value if "://" in value or is_remote(value) else convert(os.path.expanduser(value))

    def code(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(code, value))
        return located(value) if re.search(r"\.py(:[\w.]+)?$", value or "") else value

    changed = {name: located(settings.get(name)) for name in ("source", "workspace", "exporters", "sinks")}
    changed |= {name: code(settings.get(name)) for name in ("schema", "imports")}
    if is_file_name(settings.get("processors")):
        changed["processors"] = located(settings["processors"])
    return {**settings, **{name: value for name, value in changed.items() if value is not None}}


def is_file_name(processors: object) -> bool:
    """Whether `processors` names a YAML file, as opposed to steps such as "dedupe, flag"."""
    return isinstance(processors, str) and processors.lower().endswith((".yaml", ".yml"))


def without_secrets(text: str) -> str:
    """An address loses its user, its password and any parameter that is named like a key."""
    return _URL_SECRET.sub("", text)


def _relative(path: str, folder: Path) -> str:
    """A project's folder can then be moved as a whole."""
    return Path(path).relative_to(folder).as_posix() if Path(path).is_relative_to(folder) else path


def _plain(value: Any) -> Any:
    if isinstance(value, str | os.PathLike):
        text = str(os.fspath(value))
        # Prose, such as a prompt, must stay the same to the letter, or the job would be another.
        return without_secrets(text) if re.match(r"[\w+]+://", text) else text
    if value is None or type(value) in (bool, int, float):
        return value
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, Mapping):
        return {_plain(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return list(map(_plain, value if isinstance(value, list | tuple) else sorted(value, key=str)))
    if getattr(value, "ndim", None) == 0:
        return _plain(value.item())
    raise TypeError


def _fields(fields: Any) -> Any:
    def written(field: Field) -> str:
        return "|".join(field.words) + ("" if field.is_text else f"[{field.unit}]")

    if isinstance(fields, str):
        return fields
    return [written(each) if isinstance(each, Field) else each for each in fields]


def _schema(schema: Any) -> str:
    if isinstance(schema, str):
        return schema
    if schema.__module__ == "__main__" or "<locals>" in schema.__qualname__:
        raise TypeError
    return f"{schema.__module__}:{schema.__qualname__}"


def _model(arguments: Mapping[str, Any]) -> dict[str, Any]:
    client = arguments["model"]
    tuning = arguments.get("model_settings") or {}
    if type(client) is not AsyncChatClient:
        raise TypeError
    # A client that was built by hand may have settings that change its replies.
    if client.identity != AsyncChatClient(client.model, base_url=client.base_url, **tuning).identity:
        raise TypeError
    described = {
        "name": client.model,
        "base_url": client.base_url,
        "api_key_env": arguments.get("api_key_env"),
        "budget": _budget(client.budget),
        "price": [client.price.prompt, client.price.completion] if isinstance(client.price, Price) else None,
    }
    return {name: value for name, value in described.items() if value is not None} | dict(tuning)


def _budget(budget: Budget | None) -> int | str | None:
    if budget is None or budget.cost is None:
        return None if budget is None else budget.tokens
    if budget.tokens is not None:
        raise TypeError
    return f"${budget.cost:.9f}".rstrip("0").rstrip(".")


def _validator(validator: Any) -> Any:
    from sciwidgets.runs.rules import written_rules

    return written_rules(validator)


_WRITERS: dict[str, Callable[[Any], Any]] = {
    "fields": _fields,
    "schema": _schema,
    "validator": _validator,
    "workspace": lambda workspace: getattr(workspace, "path", workspace),
    "processors": lambda steps: steps.get("processors", steps) if isinstance(steps, Mapping) else steps,
    "shard": lambda shard: f"{shard.number}/{shard.total}",
}
