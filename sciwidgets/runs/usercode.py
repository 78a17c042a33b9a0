"""The user's own Python, as a job file or the command line names it."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from sciwidgets.errors import ConfigError
from sciwidgets.records import fingerprint


def load_module(name: str) -> ModuleType:
    """A .py file, or a module that is installed."""
    try:
        return _load_file(Path(name).expanduser()) if name.endswith(".py") else importlib.import_module(name)
    except Exception as error:
        raise ConfigError(f"Cannot import {name}: {type(error).__name__}: {error}") from error


def load_class(target: str) -> Any:
    module, _, name = target.rpartition(":")
    if not module or not name:
        raise ConfigError(f"Name the schema as FILE.py:Class or module:Class, not {target!r}.")
    try:
        return attrgetter(name)(load_module(module))
    except AttributeError:
        raise ConfigError(f"{module} defines no {name}.") from None


def _load_file(path: Path) -> ModuleType:
    # Named after its place, so that a file called json.py hides no library.
    name = f"sciwidgets_user_{fingerprint(str(path.resolve()))}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
