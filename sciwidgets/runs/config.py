"""A job's settings as strict models, read from YAML and, only when asked, a .env file."""

from __future__ import annotations

import difflib
import io
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from dotenv import dotenv_values
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError

from sciwidgets.errors import ConfigError, PaperError
from sciwidgets.llm import AsyncChatClient
from sciwidgets.llm.endpoint import Endpoint
from sciwidgets.papers.decoding import decode

MAX_CONFIG_BYTES = 1 << 20
_Count = Annotated[int, Field(ge=1)]
_Secret = Annotated[SecretStr, Field(strict=False)]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, hide_input_in_errors=True)


class ModelConfig(_Strict):
    """The arguments of `AsyncChatClient`."""

    name: str
    # Some gateways take their key in the address.
    base_url: _Secret | None = None
    api_key: _Secret | None = None
    budget: str | int | None = None
    price: str | list[float] | None = None
    temperature: float | None = 0
    max_tokens: _Count | None = None
    timeout: float | None = None
    max_retries: int | None = None

    @property
    def address(self) -> str | None:
        return self.base_url.get_secret_value() if self.base_url else None

    def client(self, **more: Any) -> AsyncChatClient:
        settings = self.model_dump(exclude={"name", "base_url", "temperature"}, exclude_none=True)
        return AsyncChatClient(
            self.name, base_url=self.address, temperature=self.temperature, **settings | more
        )


class Config(_Strict):
    """The arguments of `extract`. An unknown setting, or one of the wrong type, is an error."""

    source: str | list[str]
    fields: str | list[str]
    prompt: str | None = None
    model: ModelConfig | None = None
    workspace: str = "sciwidgets.db"
    limit: _Count | None = None
    sample: _Count | None = None
    concurrency: _Count = 8
    max_attempts: _Count = 3
    passages: Literal["relevant", "all"] = "relevant"
    relevance: str | list[str] | None = None
    to: str | list[str] | None = None

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**settings)
            return
        except ValidationError as error:
            problems = " ".join(dict.fromkeys(map(_explain, error.errors(include_input=False))))
        # Raised out here, so that the error does not carry pydantic's, which holds the values given.
        raise ConfigError(problems)

    def arguments(self) -> dict[str, Any]:
        """For `extract(**config.arguments())`."""
        client = self.model and self.model.client(max_concurrency=self.concurrency)
        return self.model_dump(exclude={"model"}) | {"model": client}

    def _beside(self, folder: Path) -> Self:
        def located(paths: Any) -> Any:
            if isinstance(paths, list):
                return list(map(located, paths))
            return paths and str(folder / os.path.expanduser(paths))

        return self.model_copy(
            update={name: located(getattr(self, name)) for name in ("source", "workspace", "to")}
        )


def load_config(path: str | os.PathLike[str], *, env_file: str | os.PathLike[str] | None = None) -> Config:
    """Read a YAML file, whose paths count from its own folder. `env_file` may hold the model's key."""
    path = Path(path).expanduser()
    settings = _read_yaml(path)
    if not isinstance(settings, dict):
        raise ConfigError(f"{path.name} must hold settings, one a line, such as `source: papers`.")
    config = Config(**{str(name): value for name, value in settings.items()})._beside(path.absolute().parent)
    if env_file is None:
        return config
    variables = _read_env(Path(env_file).expanduser())
    if config.model is None or config.model.api_key:
        return config
    key = next(filter(None, map(variables.get, Endpoint(config.model.address).key_variables)), None)
    model = config.model.model_copy(update={"api_key": SecretStr(key) if key else None})
    return config.model_copy(update={"model": model})


class _Loader(yaml.SafeLoader):
    """PyYAML lets the last of two equal keys win in silence."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise ConfigError(f"The setting on line {key.start_mark.line + 1} is given twice. Keep one.")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def compose_node(self, parent: Any, index: Any) -> Any:
        # Nested aliases can blow a few lines up into gigabytes, and no setting needs them.
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(problem_mark=self.peek_event().start_mark)
        return super().compose_node(parent, index)


def _read_yaml(path: Path) -> Any:
    try:
        return yaml.load(_read(path), _Loader)
    except ConfigError:
        raise
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
    # PyYAML's own message quotes the line, and the line may hold a key.
    place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
    raise ConfigError(
        f"{path.name} is not valid YAML{place}. "
        "Indent with spaces, and quote a value that holds a colon or starts with *."
    )


def _read_env(path: Path) -> dict[str, str]:
    variables = dotenv_values(stream=io.StringIO(_read(path), newline=None), interpolate=False)
    return {name: value for name, value in variables.items() if value}


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_CONFIG_BYTES:
            raise ConfigError(f"{path.name} is over {MAX_CONFIG_BYTES >> 20} MiB, so it is no settings file.")
        return decode(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from None
    except PaperError:
        raise ConfigError(f"{path.name} is not a text file.") from None


def _explain(problem: Any) -> str:
    nested = problem["loc"][0] == "model" and len(problem["loc"]) > 1
    known = (ModelConfig if nested else Config).model_fields
    name, prefix = str(problem["loc"][nested]), "model." if nested else ""
    if problem["type"] == "extra_forbidden":
        # A key pasted without its name and colon would be the name here, so only near misses are shown.
        if close := difflib.get_close_matches(name.lower(), known, n=1):
            return f"There is no setting {prefix}{name}; did you mean {prefix}{close[0]}?"
        shown = f" {prefix}{name}" if re.fullmatch(r"[A-Za-z_ ]{1,20}", name) else ""
        return f"Unknown setting{shown}. The settings here are: {', '.join(known)}."
    if problem["type"] == "model_type":
        return "model: give it settings of its own, such as `model: {name: gpt-4o-mini}`."
    return f"{prefix}{name}: {problem['msg']}."
