"""From the options as typed to the arguments of `extract`, with the notebook's variables filled in."""

from __future__ import annotations

import os
import re
from argparse import Namespace
from typing import Any

from IPython.core.error import UsageError

_WHOLE_VALUE = re.compile(r"\$?\{(?P<expression>[^{}]+)\}|\$(?P<name>[^\W\d]\w*)")
_WITHIN_PATH = re.compile(r"\$?\{(?P<braced>[^\W\d]\w*)\}|\$(?P<bare>[^\W\d]\w*)")

Variables = dict[str, Any]


def extract_arguments(options: Namespace, prompt: str, variables: Variables) -> dict[str, Any]:
    """The keyword arguments for `extract` or `estimate`. An option left out keeps its default there."""
    readers = {
        **dict.fromkeys(("fields", "model", "base_url", "passages", "keywords", "budget", "price"), _value),
        **dict.fromkeys(("limit", "sample", "concurrency"), _whole_number),
        **dict.fromkeys(("workspace", "to"), _path),
        "schema": _schema,
    }
    arguments = {
        "relevance" if name == "keywords" else name: read(f"--{name.replace('_', '-')}", text, variables)
        for name, read in readers.items()
        if (text := getattr(options, name)) is not None
    }
    arguments["source"] = _source([_path("--from", text, variables) for text in options.sources])
    _refuse_to_overwrite_input(options)
    if prompt:
        arguments["prompt"] = prompt
    if options.api_key_env is not None:
        arguments["api_key"] = _key(options.api_key_env)
    return arguments


def _value(option: str, text: str, variables: Variables) -> Any:
    """Only a whole value stands for a variable, so `R_{e}` and `$2` stay as they are."""
    match = _WHOLE_VALUE.fullmatch(text)
    return _evaluate(option, match["expression"] or match["name"], variables) if match else text


def _evaluate(option: str, expression: str, variables: Variables) -> Any:
    try:
        return eval(expression, variables)
    except Exception as error:
        raise UsageError(f"{option} cannot use {{{expression}}}: {error}.") from None


def _whole_number(option: str, text: str, variables: Variables) -> Any:
    value = _value(option, text, variables)
    try:
        return int(value) if isinstance(value, str) else value
    except ValueError:
        raise UsageError(f"{option} takes a whole number, not {value!r}.") from None


def _path(option: str, text: str, variables: Variables) -> Any:
    """A variable may also be part of a path, unless a file really has that name."""
    if os.path.exists(text):
        return text
    if _WHOLE_VALUE.fullmatch(text):
        return _value(option, text, variables)
    return _WITHIN_PATH.sub(lambda use: str(_evaluate(option, use["braced"] or use["bare"], variables)), text)


def _schema(option: str, text: str, variables: Variables) -> Any:
    return _evaluate(option, text.strip("${}"), variables)


def _source(sources: list[Any]) -> Any:
    if len(sources) == 1:
        return sources[0]
    return [item for source in sources for item in (source if isinstance(source, list | tuple) else [source])]


def _refuse_to_overwrite_input(options: Namespace) -> None:
    texts = [*options.sources, options.fields or "", options.workspace or "", options.to or ""]
    used = {use["braced"] or use["bare"] for text in texts if (use := _WITHIN_PATH.match(text))}
    if options.name in {*used, options.schema}:
        raise UsageError(f"The run would replace {options.name}, which it reads. Give the run another name.")


def _key(name: str) -> str:
    key = os.environ.get(name)
    if not key:
        # What was typed is not repeated, in case it is the key itself.
        raise UsageError(
            "--api-key-env takes the name of an environment variable that holds the key, and that variable "
            "is not set. Set it before starting Jupyter, or with os.environ[NAME] = getpass.getpass()."
        )
    return key
