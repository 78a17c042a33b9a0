"""Reading the YAML that people write, safely. No error quotes a line, since a line may hold a key."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from sciwidgets.errors import ConfigError, PaperError

MAX_BYTES = 1 << 20
MAX_VALUES = 1_000_000
MAX_DEPTH = 50

_TAG = "tag:yaml.org,2002:"
# YAML 1.1 reads 010 as 8, 1:30 as 90 and 1e-18 as text.
_NUMBERS = {
    f"{_TAG}int": re.compile(r"[-+]?(0|[1-9][0-9_]*|0x[0-9a-fA-F]+)$"),
    f"{_TAG}float": re.compile(
        r"[-+]?((\d+\.\d*|\.\d+)([eE][-+]?\d+)?|\d+[eE][-+]?\d+|\.(inf|Inf|INF))$|\.(nan|NaN|NAN)$"
    ),
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, _NUMBERS.get(tag, pattern)) for tag, pattern in resolvers]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = 0
        self._sizes: dict[yaml.Node, int] = {}

    def compose_node(self, parent: Any, index: Any) -> Any:
        line, is_alias = self.peek_event().start_mark.line + 1, self.check_event(yaml.AliasEvent)
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise ConfigError(f"Line {line} is nested more than {MAX_DEPTH} levels deep.")
        node: Any = super().compose_node(parent, index)
        self._depth -= 1
        if not is_alias:
            self._sizes[node] = 1 + sum(self._sizes[child] for child in _children(node))
        elif node not in self._sizes:
            raise ConfigError(f"The alias on line {line} stands inside its own anchor.")
        # Aliases of aliases can blow a few lines up into gigabytes.
        if self._sizes[node] > MAX_VALUES:
            raise ConfigError(f"The aliases from line {line} on stand for over {MAX_VALUES:,} values.")
        return node

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                continue
            # As a name, NO is nitric oxide and `on` is a word.
            if key.tag == f"{_TAG}bool" and key.value.lower() not in ("true", "false"):
                key.tag = f"{_TAG}str"
            # PyYAML lets the last of two equal keys win in silence.
            if (key.tag, key.value) in seen:
                raise ConfigError(f"The setting on line {key.start_mark.line + 1} is given twice. Keep one.")
            seen.add((key.tag, key.value))
        return node


def _children(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        return [child for pair in node.value for child in pair]
    return node.value if isinstance(node, yaml.SequenceNode) else []


def parse_yaml(text: str, name: str) -> Any:
    """The plain values that `text` holds. `name` is what an error calls it."""
    if len(text) > MAX_BYTES:
        raise _too_large(name)
    try:
        return yaml.load(text, _Loader)
    except ConfigError:
        raise
    # A tag such as !!bool or !!timestamp on the wrong text fails inside PyYAML's own constructors.
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        mark = getattr(error, "problem_mark", None)
    # Raised out here, so that it does not carry PyYAML's error, which quotes the line.
    place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
    raise ConfigError(
        f"{name} is not valid YAML{place}. "
        "Indent with spaces, and quote a value that holds a colon or starts with *."
    )


def read_settings_text(path: Path, decode: Callable[[bytes], str]) -> str:
    """The text of a small file of settings."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise _too_large(path.name)
        return decode(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from None
    except PaperError:
        raise ConfigError(f"{path.name} is not a text file.") from None


def _too_large(name: str) -> ConfigError:
    return ConfigError(f"{name} is over {MAX_BYTES >> 20} MiB, so it is no settings file.")
