"""`simweights`: event weights through the simweights library.

A weight is the flux over the density with which the whole sample was generated, its "surface".
One envelope cannot tell that, so either `nfiles` gives it or the whole stream is added up first.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from sciwidgets.errors import ColumnError, ConfigError
from sciwidgets.processors.staged.envelope import Envelope
from sciwidgets.processors.staged.fluxes import library, make_flux, named
from sciwidgets.processors.staged.processor import Processor
from sciwidgets.processors.staged.rows import describe, find_rows, require_unique
from sciwidgets.processors.staged.settings import Name, Names, Settings

_Files = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class _Generator(NamedTuple):
    weighter: str
    event_tables: tuple[str, ...]
    # Tables in which a file says how much was generated. Without one, the files must be counted.
    info_tables: tuple[str, ...]


_GENERATORS = {
    "nugen": _Generator("NuGenWeighter", ("I3MCWeightDict",), ()),
    "corsika": _Generator(
        "CorsikaWeighter",
        ("I3CorsikaWeight", "PolyplopiaPrimary"),
        ("I3PrimaryInjectorInfo", "I3CorsikaInfo"),
    ),
    "genie": _Generator("GenieWeighter", ("I3GenieResult", "I3GENIEResultDict"), ("I3GenieInfo",)),
    "icetop": _Generator("IceTopWeighter", ("MCPrimary",), ("I3TopInjectorInfo",)),
}
_EVENT_IDS = {"run", "run_id", "event", "event_id", "subevent", "subeventstream"}
_COUNT_FILES = (
    "Give `nfiles`, the number of simulation files in the whole sample, "
    "or `files_per_envelope` if each envelope holds whole files."
)


class SimWeightsConfig(Settings):
    flux: Any
    weighter: Any
    out: Name = "weight"
    nfiles: _Files | None = None
    files_per_envelope: _Files | None = None
    by: Names | None = None


class SimWeights(Processor[SimWeightsConfig]):
    """Adds each event's weight, in Hz, to the active frame."""

    name = "simweights"

    @classmethod
    def validate_config(cls, config: dict[str, Any]) -> SimWeightsConfig:
        if "weighter" in config:
            weighter = config["weighter"]
            name, kwargs = named(getattr(weighter, "__name__", weighter), list(_GENERATORS), "weighter")
            config.update(kwargs, weighter=name)
        return SimWeightsConfig(**config)

    def build(self) -> None:
        config = self.config
        self._generator = _GENERATORS[config.weighter]
        self._make = getattr(library(), self._generator.weighter)
        try:
            self._flux = make_flux(config.flux)
        except (ValueError, TypeError) as error:
            raise ConfigError(f"flux: {error}") from None
        if config.nfiles and config.files_per_envelope:
            raise ConfigError("Give `nfiles` or `files_per_envelope`, not both.")
        if not (config.nfiles or config.files_per_envelope or self._generator.info_tables):
            raise ConfigError(_COUNT_FILES)
        if hasattr(self._flux, "pdgids") and config.weighter in ("nugen", "genie"):
            raise ConfigError("A cosmic-ray flux would give every neutrino the weight 0. Use a power law.")
        self._whole_surface: Any = None
        self._seen: dict[int, Any] | None = None

    def for_stream(self, preview: Callable[[], Iterator[Envelope]]) -> SimWeights:
        bound = copy.copy(self)
        if self.config.nfiles:
            bound._seen = {}
        else:
            # Files count even if a step drops their events, so this goes by the frames as they arrive.
            weighters = (self._weighter(self._tables(envelope)[0]) for envelope in preview())
            bound._whole_surface = sum(weighter.surface for weighter in weighters)
        return bound

    def _process(self, envelope: Envelope) -> Envelope:
        tables, name = self._tables(envelope)
        if envelope.active is None:
            envelope.select(name)
        events, weights = envelope.get(name), np.empty(0)
        if len(events):
            weighter = self._weighter(tables)
            self._require_one_dataset(weighter.surface)
            weighter.surface = self._whole_surface or weighter.surface
            weights = weighter.get_weights(self._flux)
        if envelope.active != name:
            weights = weights[self._event_rows(envelope, events, name)]
        envelope.frame[self.config.out] = weights
        return envelope

    def _tables(self, envelope: Envelope) -> tuple[dict[str, pd.DataFrame], str]:
        """The frames by the names that simweights knows, and the envelope's name for the one of events."""
        tables = {name: envelope.get(name) for name in envelope.names}
        event_tables = self._generator.event_tables
        if name := next((name for name in event_tables if name in tables), None):
            return tables, name
        # NuGen has one table, which may go by any name.
        found = [name for name, table in tables.items() if "PrimaryNeutrinoEnergy" in table.columns]
        if self.config.weighter != "nugen" or not found:
            raise ColumnError(
                f"The {self.config.weighter} weighter needs the frame {' or '.join(event_tables)}."
            )
        name = envelope.active if envelope.active in found else found[0]
        return {event_tables[0]: tables[name]}, name

    def _weighter(self, tables: Mapping[str, pd.DataFrame]) -> Any:
        counted = self.config.nfiles or self.config.files_per_envelope
        described = not tables.keys().isdisjoint(self._generator.info_tables)
        if not (described or counted):
            raise ColumnError(f"There is no frame {' or '.join(self._generator.info_tables)}. {_COUNT_FILES}")
        try:
            weighter = self._make(tables) if described else self._make(tables, nfiles=counted)
        except KeyError as error:
            raise ColumnError(
                f"The {self.config.weighter} weighter needs the frame or column {error}."
            ) from None
        except AssertionError:
            raise ColumnError(
                "simweights refuses these generation settings. They must be the same in every row of "
                "an envelope, so give each dataset envelopes of its own."
            ) from None
        if described and self.config.nfiles:
            weighter.surface *= self.config.nfiles
        return weighter

    def _require_one_dataset(self, surface: Any) -> None:
        for particle, spectra in surface.spectra.items():
            if self._seen is not None and self._seen.setdefault(particle, spectra) != spectra:
                raise ColumnError(
                    "These envelopes were generated with different settings, so one `nfiles` cannot describe "
                    "them. Put whole files in each envelope, and give `files_per_envelope` instead."
                )

    def _event_rows(self, envelope: Envelope, events: pd.DataFrame, name: str) -> Any:
        """For each row of the active frame, its event's row in the weighter's table."""
        shared = [
            column for column in events if str(column).casefold() in _EVENT_IDS and column in envelope.frame
        ]
        by = envelope.columns(self.config.by or shared)
        if not by or not set(by) <= set(events.columns):
            raise ColumnError(f"Select {name!r} first, or give `by`, the id columns that both frames have.")
        require_unique(events, by, f"Give `by`, all the id columns of {name!r}.")
        rows = find_rows(envelope.frame[by], events[by])
        if (rows < 0).any():
            raise ColumnError(f"{name!r} has no event {describe(envelope.frame.loc[rows < 0, by])}.")
        return rows
