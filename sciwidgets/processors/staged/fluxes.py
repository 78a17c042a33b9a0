"""The fluxes that a config can name."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from sciwidgets.errors import ConfigError
from sciwidgets.processors.staged.processor import refuse_unknown
from sciwidgets.processors.staged.spelling import advice

_POWER_LAW_SPELLINGS = {"gamma": "index", "phi0": "norm", "e0": "pivot"}


@dataclass(frozen=True)
class PowerLaw:
    norm: float
    index: float
    pivot: float = 1.0

    # simweights passes the columns that the parameters are named after.
    def __call__(self, energy: Any) -> Any:
        # Papers give the index of a falling spectrum with either sign.
        return self.norm * (energy / self.pivot) ** -abs(self.index)


def library() -> ModuleType:
    try:
        import simweights
    except ImportError:
        raise ConfigError(
            'Event weights need simweights. In a clone, run: pip install ".[weights]"'
        ) from None
    module: ModuleType = simweights
    return module


def named(choice: Any, known: list[str], kind: str) -> tuple[str, dict[str, Any]]:
    """The name and kwargs in `name`, `{name: …, key: value}` or `{name: …, kwargs: {…}}`."""

    def plain(name: Any) -> str:
        return re.sub(r"[\W_]|weighter$", "", str(name).casefold())

    kwargs = dict(choice) if isinstance(choice, Mapping) else {"name": choice}
    given = kwargs.pop("name", None)
    name = next((name for name in known if plain(name) == plain(given)), None)
    if name is None:
        raise ConfigError(f"there is no {kind} named {given!r}. {advice(given, known, 'names')}")
    return name, (kwargs.pop("kwargs", None) or {}) | kwargs


def make_flux(choice: Any) -> Any:
    """What `Weighter.get_weights` takes: a function, a model or one number for all events."""
    if not isinstance(choice, str | Mapping):
        if callable(choice) or hasattr(choice, "getFlux") or type(choice) in (int, float):
            return choice() if isinstance(choice, type) else choice
        raise ConfigError("give the name of a model, a power law, a function or a number.")
    models = {
        name: model
        for name, model in vars(library()).items()
        if isinstance(model, type) and hasattr(model, "pdgids")
    }
    name, kwargs = named(choice, ["powerlaw", *models], "flux")
    if name != "powerlaw":
        return models[name](**kwargs)
    kwargs = {_POWER_LAW_SPELLINGS.get(key.lower(), key): value for key, value in kwargs.items()}
    refuse_unknown(kwargs, ["norm", "index", "pivot"])
    if not {"norm", "index"} <= set(kwargs):
        raise ConfigError("write a power law as {name: powerlaw, norm: 1e-18, index: 2.5, pivot: 1e5}.")
    flux = PowerLaw(**{key: float(value) for key, value in kwargs.items()})
    if not (flux.norm > 0 and flux.pivot > 0):
        raise ConfigError("a power law's norm and pivot must be above 0.")
    return flux
