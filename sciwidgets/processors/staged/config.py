"""From a YAML file or a list to the steps of a chain."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sciwidgets.errors import ConfigError
from sciwidgets.papers.decoding import decode
from sciwidgets.processors.staged.factory import ProcessorFactory
from sciwidgets.processors.staged.spelling import advice
from sciwidgets.yamltext import parse_yaml, read_settings_text

ChainConfig = str | os.PathLike[str] | Sequence[Any] | Mapping[str, Any]

_EXAMPLE = "{name: select, kwargs: {key: pulses}}"


def build_steps(config: ChainConfig, folder: Path | None) -> list[Any]:
    """Every step, checked and ready. One error lists the mistakes of them all."""
    if isinstance(config, str) and (
        "\n" in config or config.lstrip().startswith(("[", "{", "- ", "processors:"))
    ):
        config = parse_yaml(config, "The config")
    elif isinstance(config, str | os.PathLike):
        path = Path(config).expanduser()
        config, folder = parse_yaml(read_settings_text(path, decode), path.name), path.absolute().parent
    steps, mistakes = [], []
    for position, entry in enumerate(_entries(config), 1):
        label = f"Step {position}"
        try:
            if hasattr(entry, "process"):
                steps.append(entry)
                continue
            name, kwargs = _name_and_kwargs(entry)
            processor = ProcessorFactory.get(name)
            label += f" ({name})"
            located = {key: _beside(folder, kwargs[key]) for key in processor.path_kwargs if key in kwargs}
            steps.append(processor(kwargs | located))
        # A user's build() may fail in any way.
        except Exception as error:
            mistakes.append((f"{label}: {error}", None if isinstance(error, ConfigError) else error))
    if mistakes:
        raise ConfigError(" ".join(text for text, _ in mistakes[:10])) from mistakes[0][1]
    return steps


def _entries(config: Any) -> Sequence[Any]:
    if isinstance(config, Mapping):
        if "processors" in config:
            config = config["processors"]
        elif "name" in config:
            config = [config]
        else:
            raise ConfigError(f"Put the steps under `processors:`, each like `- {_EXAMPLE}`.")
    if not isinstance(config, list | tuple):
        raise ConfigError(f"The processors must be a list, each like `- {_EXAMPLE}`.")
    return config


def _name_and_kwargs(entry: Any) -> tuple[str, dict[str, Any]]:
    if isinstance(entry, str):
        entry = {"name": entry}
    elif isinstance(entry, Mapping) and len(entry) == 1 and not {"name", "kwargs"} & set(entry):
        ((name, kwargs),) = entry.items()
        if name in ProcessorFactory.names() or not isinstance(kwargs, str):
            entry = {"name": name, "kwargs": kwargs}
    if not isinstance(entry, Mapping):
        raise ConfigError(f"Write each step like {_EXAMPLE}.")
    for key in entry:
        if key not in ("name", "kwargs"):
            hint = advice(key, ["name", "kwargs"], "keys of a step")
            raise ConfigError(f"{key!r} does not belong here. {hint} Write each step like {_EXAMPLE}.")
    name, kwargs = entry.get("name"), entry.get("kwargs")
    if not isinstance(name, str):
        raise ConfigError(f"It needs a name, as in {_EXAMPLE}.")
    if not isinstance(kwargs, Mapping | None):
        raise ConfigError(f"The kwargs of {name} must be names with values, as in {_EXAMPLE}.")
    return name, {str(key): value for key, value in (kwargs or {}).items()}


def _beside(folder: Path | None, value: Any) -> Any:
    is_path = isinstance(value, str) and Path(value).suffix and "://" not in value
    return str(folder / os.path.expanduser(value)) if folder and is_path else value
