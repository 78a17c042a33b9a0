"""The one registry of processors and cleaning steps, by name."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, ClassVar

from sciwidgets.errors import ConfigError
from sciwidgets.processors.staged.cleaning import CLEANING_STEPS
from sciwidgets.processors.staged.processor import Processor
from sciwidgets.processors.staged.spelling import advice

# Each is imported when a chain first names it.
_STAGED = {
    "select": "staging:Select",
    "commit": "staging:Commit",
    "copy": "staging:Copy",
    "alias": "staging:Alias",
    "rename": "editing:Rename",
    "map": "editing:Map",
    "fill": "editing:Fill",
    "unique": "summaries:Unique",
    "stats": "summaries:Stats",
    "domproc": "domproc:DomProc",
    "knn": "knn:Knn",
    "compress": "reshaping:Compress",
    "pivot": "reshaping:Pivot",
    "simweights": "weights:SimWeights",
    "splitmap": "splitmap:SplitMap",
    "inspect": "preview:Inspect",
}
_VERB_NAMES = {"relabel": "rename", "remap": "map", "widen": "pivot", "split": "splitmap"}


def built_in(name: str) -> type[Processor[Any]]:
    found: type[Processor[Any]] = resolve_name(f"{__package__}.{_STAGED[name]}")
    return found


class ProcessorFactory:
    """Makes processors from the names that a config gives them."""

    _registered: ClassVar[dict[str, type[Processor[Any]]]] = {}

    @classmethod
    def register[ProcessorClass: type[Processor[Any]]](cls, processor: ProcessorClass) -> ProcessorClass:
        """Make a class available under its `name`, in place of any earlier one. Works as a decorator."""
        if not (isinstance(processor, type) and issubclass(processor, Processor)):
            raise ConfigError(f"{processor!r} is not a processor. Register a subclass of Processor.")
        name = getattr(processor, "name", None)
        if not isinstance(name, str) or not name.strip():
            raise ConfigError(f'{processor.__name__} needs a name, as in name = "my_step".')
        if inspect.isabstract(processor):
            missing = " and ".join(sorted(processor.__abstractmethods__))
            raise ConfigError(f"{processor.__name__} needs the method {missing}.")
        if name in _STAGED or name in CLEANING_STEPS:
            warnings.warn(f"{processor.__name__} replaces the built-in {name!r} in configs.", stacklevel=2)
        cls._registered[name] = processor
        return processor

    @classmethod
    def unregister(cls, name: str) -> None:
        """Forget a registered class. A built-in one that it replaced comes back."""
        cls._registered.pop(name, None)

    @classmethod
    def names(cls) -> list[str]:
        return sorted({*_STAGED, *CLEANING_STEPS, *cls._registered})

    @classmethod
    def get(cls, name: str) -> type[Processor[Any]]:
        if name in cls._registered:
            return cls._registered[name]
        if name in CLEANING_STEPS:
            return CLEANING_STEPS[name]
        if name in _STAGED or name in _VERB_NAMES:
            return built_in(_VERB_NAMES.get(name, name))
        raise ConfigError(f"There is no processor {name!r}. {advice(name, cls.names(), 'processors')}")

    @classmethod
    def create(cls, name: str, config: Mapping[str, Any] | None = None, /, **kwargs: Any) -> Processor[Any]:
        return cls.get(name)({**(config or {}), **kwargs})
