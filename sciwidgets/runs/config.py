"""A job's settings as strict models, read from YAML and, only when asked, a .env file."""

from __future__ import annotations

import difflib
import io
import os
import re
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, SecretStr, ValidationError

from sciwidgets.errors import ConfigError
from sciwidgets.llm.endpoint import Endpoint
from sciwidgets.papers.decoding import decode
from sciwidgets.runs.settings import with_paths
from sciwidgets.yamltext import parse_yaml, read_settings_text

_Count = Annotated[int, Field(ge=1)]
_Secret = Annotated[SecretStr, Field(strict=False)]
_Texts = str | list[str]
# What `extract` and the flags call these settings.
_SYNONYMS = {
    "to": "exporters",
    "save": "sinks",
    "from": "source",
    "sources": "source",
    "keywords": "relevance",
}
_OF_THE_MODEL = ("base_url", "api_key", "api_key_env", "budget", "price")


class _Strict(BaseModel):
    model_config = ConfigDict(
        strict=True, extra="forbid", frozen=True, hide_input_in_errors=True, serialize_by_alias=True
    )


class ModelConfig(_Strict):
    """The arguments of `AsyncChatClient`."""

    name: str
    # Some gateways take their key in the address.
    base_url: _Secret | None = None
    api_key: _Secret | None = None
    api_key_env: str | None = Field(None, repr=False)
    budget: str | int | None = None
    price: str | list[float] | None = None
    temperature: float | None = 0
    max_tokens: _Count | None = None
    timeout: float | None = None
    max_retries: int | None = None
    options: dict[str, Any] | None = None

    def arguments(self) -> dict[str, Any]:
        tuning = self.model_dump(exclude={"name", *_OF_THE_MODEL}, exclude_defaults=True)
        service = self.model_dump(include=set(_OF_THE_MODEL), exclude_none=True)
        return {"model": self.name, **service, **({"model_settings": tuning} if tuning else {})}


class Config(_Strict):
    """The arguments of `extract`. An unknown setting, or one of the wrong type, is an error."""

    name: str | None = None
    source: _Texts
    since: date | int | str | None = None
    until: date | int | str | None = None
    newest_first: bool = False
    limit: _Count | None = None
    sample: _Count | None = None
    shard: str | list[int] | None = None
    fields: _Texts | None = None
    # BaseModel has a method of that name.
    schema_class: str | None = Field(None, alias="schema")
    prompt: str | None = None
    model: ModelConfig | None = None
    passages: Literal["relevant", "all"] = "relevant"
    relevance: _Texts | None = None
    validator: dict[str, Any] | None = None
    concurrency: _Count = 8
    max_attempts: _Count = 3
    workspace: str = "sciwidgets.db"
    imports: _Texts | None = None
    exporters: _Texts | None = None
    processors: str | list[Any] | None = None
    sinks: str | dict[str, Any] | list[str | dict[str, Any]] | None = Field(None, repr=False)
    _folder: str | None = PrivateAttr(None)

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**_canonical(settings))
        except ValidationError as error:
            problems = " ".join({_place(each): _explain(each) for each in error.errors()[::-1]}.values())
        else:
            problems = (
                "" if self.fields or self.schema_class else "Add the columns: `fields: name, radius[kpc]`."
            )
        # Raised out here, so that the error does not carry pydantic's, which holds the values given.
        if problems:
            raise ConfigError(problems)

    def arguments(self) -> dict[str, Any]:
        """For `extract(**config.arguments())`."""
        arguments = self.model_dump(exclude={"model"}, exclude_none=True)
        if "exporters" in arguments:
            arguments["to"] = arguments.pop("exporters")
        if isinstance(self.processors, list) and self.processors:
            arguments["processors"] = {"processors": self.processors, "folder": self._folder}
        return arguments | (self.model.arguments() if self.model else {})


def load_config(path: str | os.PathLike[str], *, env_file: str | os.PathLike[str] | None = None) -> Config:
    """Read a YAML file, whose paths count from its own folder. `env_file` may hold the model's key."""
    path = Path(path).expanduser().absolute()
    written = parse_yaml(read_settings_text(path, decode), path.name)
    if not isinstance(written, dict):
        raise ConfigError(f"{path.name} must hold settings, one a line, such as `source: papers`.")
    settings = Config(**{str(name): value for name, value in written.items()}).model_dump()
    settings = with_paths(settings, lambda place: str(path.parent / place))
    settings["name"] = settings["name"] or (f"job {path.stem}" if path.stem.isdigit() else path.stem)
    if env_file is not None:
        _add_key(settings["model"], read_env_file(env_file))
    config = Config(**settings)
    config._folder = str(path.parent)
    return config


def read_env_file(path: str | os.PathLike[str]) -> dict[str, str]:
    from dotenv.parser import parse_stream

    path = Path(path).expanduser()
    variables = {}
    for line in parse_stream(io.StringIO(read_settings_text(path, decode), newline=None)):
        if line.error or (line.key and line.value is None):
            before = line.original.string[: -len(line.original.string.lstrip())].count("\n")
            raise ConfigError(f"Line {line.original.line + before} of {path.name} must read NAME=value.")
        if line.key and line.value:
            variables[line.key] = line.value
    return variables


def _add_key(model: dict[str, Any] | None, variables: dict[str, str]) -> None:
    if model and not model["api_key"]:
        address = model["base_url"] and model["base_url"].get_secret_value()
        names = [model["api_key_env"]] if model["api_key_env"] else Endpoint(address).key_variables
        model["api_key"] = next(filter(None, map(variables.get, names)), None)


def _canonical(settings: dict[str, Any]) -> dict[str, Any]:
    """Settings may also be spelled as the arguments of `extract` or as flags."""
    canonical: dict[str, Any] = {}
    for written, value in settings.items():
        name = written.replace("-", "_")
        name = _SYNONYMS.get(name, name) if name in (*_SYNONYMS, *_OF_THE_MODEL, *_known(Config)) else written
        if name in canonical:
            raise ConfigError(f"{name} is given twice, once as {written}. Keep one.")
        canonical[name] = value
    if isinstance(canonical.get("model"), str):
        canonical["model"] = {"name": canonical["model"]}
    for name in _OF_THE_MODEL:
        if name in canonical:
            model = canonical.get("model")
            if not isinstance(model, dict) or name in model:
                raise ConfigError(f"{name} belongs to the model. Name one, and give it {name} once.")
            canonical["model"] = model | {name: canonical.pop(name)}
    return canonical


def _known(settings: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in settings.model_fields.items()]


def _place(problem: Any) -> tuple[str, ...]:
    """A union gives one problem for each of its types."""
    return tuple(map(str, problem["loc"][: 2 if problem["loc"][0] == "model" else 1]))


def _explain(problem: Any) -> str:
    *outer, name = _place(problem)
    known, prefix = (_known(ModelConfig), "model.") if outer else (_known(Config), "")
    if problem["type"] in ("extra_forbidden", "invalid_key"):
        # A key pasted without its name and colon would be the name here, so only near misses are shown.
        if close := difflib.get_close_matches(name.lower(), known, n=1):
            return f"There is no setting {prefix}{name}; did you mean {prefix}{close[0]}?"
        shown = f" {prefix}{name}" if re.fullmatch(r"[A-Za-z_ ]{1,20}", name) else ""
        return f"Unknown setting{shown}. The settings here are: {', '.join(known)}."
    if problem["type"] == "model_type":
        return "model: give a name, or settings such as `model: {name: gpt-4o-mini}`."
    if problem["type"] == "string_type" and name in ("source", "fields", "exporters", "relevance", "imports"):
        return f"{name}: give text or a list of texts, and quote one that is a number or holds a colon."
    return f"{prefix}{name}: {problem['msg']}."
