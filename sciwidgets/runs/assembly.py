"""From plain arguments to the parts of a pipeline."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sciwidgets import exporters
from sciwidgets.errors import ConfigError, FieldError
from sciwidgets.llm import AsyncChatClient
from sciwidgets.net.checks import check_count
from sciwidgets.runs.delivery import as_list
from sciwidgets.runs.settings import DEFAULTS, Settings
from sciwidgets.runs.shards import DEFAULT_WORKSPACE, Shard
from sciwidgets.runs.usercode import load_class, load_module
from sciwidgets.sources import open_source

_SERVICE = ("base_url", "api_key", "api_key_env", "budget", "price", "model_settings")
_FOR_THE_PIPELINE = ("name", "concurrency", "max_attempts", "on_event", "processors", "shard", "cluster")
_OPTIONAL = (
    *("schema", "prompt", "model", "limit", "sample", "since", "until", "relevance", "validator"),
    *("imports", "to", "sinks", "processors", "shard", "cluster", "on_event", *_SERVICE),
)
_ARGUMENTS = dict.fromkeys(_OPTIONAL) | DEFAULTS | {"workspace": DEFAULT_WORKSPACE}
_UNUSED_PROMPT = "The prompt was not used: the built-in extractor takes none. Name a model to apply it."


def assemble(source: Any, fields: Any = None, **arguments: Any) -> dict[str, Any]:
    """The keyword arguments of `AsyncETLPipeline` for those of `extract`. Nothing is read or written yet."""
    given: dict[str, Any] = {**_ARGUMENTS, **arguments, "source": source, "fields": fields}
    # They are read twice: to be used and to be recorded.
    given |= {name: list(value) for name, value in given.items() if isinstance(value, Iterator)}
    _check(given)
    for module in as_list(given["imports"]):
        load_module(os.fspath(module))
    if given["validator"] is not None:
        from sciwidgets.runs.rules import build_validator

        given["validator"] = build_validator(given["validator"])
    given["model"] = _client(given)
    extractor = _extractor(given)
    workspace, to, sinks = given["workspace"], as_list(given["to"]), as_list(given["sinks"])
    if given["shard"] is not None:
        shard = given["shard"] = Shard.of(given["shard"])
        workspace = _shard_workspace(shard, workspace)
        to, sinks = ([_shard_output(shard, each) for each in outputs] for outputs in (to, sinks))
    _refuse_shared_files([workspace, *to, *sinks])
    unused_prompt = given["model"] is None and (given["prompt"] or "").strip()
    return {
        "source": open_source(
            given["source"], since=given["since"], until=given["until"], newest_first=given["newest_first"]
        ),
        "extractor": extractor,
        "relevance": _relevance(given["relevance"]),
        "exporters": [_exporter(each, extractor.columns) for each in to],
        "sinks": sinks,
        "workspace": workspace,
        "total_limit": min(filter(None, (given["limit"], given["sample"])), default=None),
        "notes": [_UNUSED_PROMPT] if unused_prompt else [],
        "settings": Settings.of(given),
        **{name: given[name] for name in _FOR_THE_PIPELINE},
        **{name: value for name, value in arguments.items() if name not in _ARGUMENTS},
    }


def require_key(parts: Mapping[str, Any]) -> None:
    """Refuse at once a job whose server is known to need a key that is not there."""
    if check := getattr(getattr(parts["extractor"], "client", None), "require_key", None):
        check()


def _check(given: Mapping[str, Any]) -> None:
    if (given["fields"] is None) == (given["schema"] is None):
        raise FieldError('Give either fields, such as fields="name, radius[kpc]", or a Pydantic schema.')
    for name in ("limit", "sample", "concurrency", "max_attempts"):
        if given[name] is not None:
            check_count(name, given[name])
    if given["passages"] not in ("relevant", "all"):
        raise ConfigError(f"passages must be 'relevant' or 'all', not {given['passages']!r}.")
    if not isinstance(given["prompt"], str | None):
        raise ConfigError(f"The prompt must be text, not {type(given['prompt']).__name__}.")
    name = given["name"]
    if not isinstance(name, str) or not name.isprintable() or not name.strip() or name.isdigit():
        raise ConfigError(f"A run's name must be one line of text, and not a number, unlike {name!r}.")


def _client(given: Mapping[str, Any]) -> Any:
    if given["model"] is None:
        _refuse_given(given, ("schema", "base_url"), "needs a model. Name one, or leave it out.")
        return None
    if not isinstance(given["model"], str):
        _refuse_given(given, _SERVICE, "cannot be applied to a client that is already built. Pass it there.")
        return given["model"]
    address = given["base_url"]
    return AsyncChatClient(
        given["model"],
        base_url=address.get_secret_value() if hasattr(address, "get_secret_value") else address,
        api_key=_named_key(given["api_key_env"]) if given["api_key"] is None else given["api_key"],
        budget=given["budget"],
        price=given["price"],
        **{"max_concurrency": given["concurrency"], **(given["model_settings"] or {})},
    )


def _named_key(variable: str | None) -> str | None:
    if variable is not None and not os.environ.get(variable):
        # What was given is not repeated, in case it is the key itself.
        raise ConfigError(
            "api_key_env takes the name of an environment variable that holds the key, and that variable is "
            "not set. Set it in the shell, or in Python with os.environ[NAME] = getpass.getpass()."
        )
    return variable and os.environ[variable]


def _refuse_given(given: Mapping[str, Any], names: Sequence[str], why: str) -> None:
    for name in names:
        if given[name] is not None:
            raise ConfigError(f"{name} {why}")


def _extractor(given: Mapping[str, Any]) -> Any:
    fields, schema, validator = given["fields"], given["schema"], given["validator"]
    extractor: Any
    if given["model"] is None:
        from sciwidgets.extraction.builtin import BuiltinExtractor

        extractor = BuiltinExtractor(fields)
    else:
        from sciwidgets.extraction.model import AsyncLLMEntityExtractor

        extractor = AsyncLLMEntityExtractor(
            given["model"],
            given["prompt"],
            fields=fields,
            schema=load_class(schema) if isinstance(schema, str) else schema,
            validator=validator,
            passages=given["passages"],
        )
    if validator is None:
        return extractor
    from sciwidgets.runs.rules import ValidatedExtractor, check_field_names

    check_field_names(validator, extractor.columns)
    return ValidatedExtractor(extractor, validator) if given["model"] is None else extractor


def _relevance(given: Any) -> Any:
    if not isinstance(given, str | list | tuple):
        return given
    from sciwidgets.extraction.filters import KeywordFilter

    return KeywordFilter(given)


def _exporter(given: Any, columns: Sequence[str]) -> exporters.Exporter:
    if hasattr(given, "write"):
        return given  # type: ignore[no-any-return]
    path = Path(given if isinstance(given, os.PathLike) else str(given))
    if path.suffix.lower() == ".csv":
        return exporters.AsyncCsvExporter(path, columns)
    if path.suffix.lower() == ".jsonl":
        return exporters.AsyncJsonlExporter(path)
    raise ConfigError(
        f"Cannot write {path.name!r} during a run. Name a file that ends in .csv or .jsonl, "
        "or write other kinds at the end with sinks."
    )


def _shard_workspace(shard: Shard, workspace: Any) -> Any:
    # A job file's default workspace is the one beside it.
    if (
        isinstance(workspace, str)
        and Path(workspace).name == DEFAULT_WORKSPACE
        and "{shard}" not in workspace
    ):
        return Path(workspace).with_name(shard.own_path(DEFAULT_WORKSPACE))
    return shard.own_path(workspace)


def _shard_output(shard: Shard, output: Any) -> Any:
    if isinstance(output, Mapping):
        return {name: shard.own_path(value) for name, value in output.items()}
    return shard.own_path(output)


def _refuse_shared_files(outputs: Sequence[Any]) -> None:
    """A sink would replace the file that an exporter reads back, or the workspace itself."""
    places = (each.get("path") if isinstance(each, Mapping) else each for each in outputs)
    paths = [os.path.abspath(place) for place in places if isinstance(place, str | os.PathLike)]
    for path in paths:
        if paths.count(path) > 1:
            raise ConfigError(
                f"{Path(path).name} would be written twice. Give each output a file of its own."
            )
