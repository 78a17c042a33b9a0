"""Steps run one after another."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Protocol, Self, overload

import pandas as pd

from sciwidgets.errors import ColumnError, ConfigError, SciwidgetsError
from sciwidgets.processors.staged.config import ChainConfig, build_steps
from sciwidgets.processors.staged.envelope import Envelope
from sciwidgets.processors.staged.processor import Processor
from sciwidgets.processors.staged.replay import Replay

_MAX_COLUMNS_NAMED = 60


class Step(Protocol):
    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Return a new frame, and leave `frame` as it is."""


class ProcessorChain:
    """Runs processors on an `Envelope`, and cleaning steps on its active frame."""

    def __init__(self, steps: Iterable[Step | Processor[Any]]) -> None:
        self.steps: list[Any] = []
        for step in steps:
            if isinstance(step, type) or not hasattr(step, "process"):
                raise ConfigError(f"{step!r} is not a step. Pass an instance with a process(frame) method.")
            self.steps += step.steps if isinstance(step, ProcessorChain) else [step]

    @classmethod
    def from_config(cls, config: ChainConfig, *, folder: str | os.PathLike[str] | None = None) -> Self:
        """Build a chain from a YAML file, YAML text or a list, checking all of it and touching no data.

        Paths in a file count from its own folder, and otherwise from `folder`.
        """
        return cls(build_steps(config, None if folder is None else Path(folder)))

    @overload
    def process(self, data: pd.DataFrame) -> pd.DataFrame: ...
    @overload
    def process(self, data: Envelope | Mapping[str, pd.DataFrame]) -> Envelope | None: ...
    def process(self, data: Any) -> Any:
        """A new envelope, or None if a step dropped it. A frame gives a frame, with no rows if dropped."""
        results = list(self.stream([data]))
        if results:
            return results[0]
        return data.iloc[:0] if isinstance(data, pd.DataFrame) else None

    def stream(self, envelopes: Iterable[Any] | Envelope) -> Iterator[Any]:
        """Process envelopes (or frames) one at a time, as they are asked for. Dropped ones are left out."""
        if isinstance(envelopes, Envelope | pd.DataFrame | Mapping):
            envelopes = [envelopes]
        with ExitStack() as stack:
            source = Replay(envelopes, stack)
            steps = []
            for position, step in enumerate(self.steps, 1):
                with _blaming(position, step):
                    staged = isinstance(step, Processor)
                    steps.append(step.for_stream(lambda: map(_wrap, source.preview())) if staged else step)
            for data in source:
                if (envelope := _run(steps, _wrap(data))) is not None:
                    yield envelope.unwrap() if isinstance(data, pd.DataFrame) else envelope

    def __repr__(self) -> str:
        return f"ProcessorChain({' → '.join(map(_name, self.steps))})"


def _wrap(data: Any) -> Envelope:
    if isinstance(data, Envelope):
        return data.copy()
    if isinstance(data, pd.DataFrame):
        return Envelope.around(data)
    if isinstance(data, Mapping):
        return Envelope(data)
    raise ConfigError(f"A chain takes an Envelope, a DataFrame or a dict of them, not {type(data).__name__}.")


def _run(steps: list[Any], envelope: Envelope) -> Envelope | None:
    if envelope.active is None and len(envelope.names) == 1:
        envelope.select(envelope.names[0])
    for position, step in enumerate(steps, 1):
        with _blaming(position, step, envelope):
            if not isinstance(step, Processor):
                frame = step.process(envelope.frame)
                if not isinstance(frame, pd.DataFrame):
                    raise ConfigError(f"process must return a DataFrame, not {type(frame).__name__}.")
                envelope.frame = frame
            elif (result := step.process_in_place(envelope)) is None:
                return None
            else:
                envelope = result
    return envelope


def _name(step: Any) -> str:
    return str(getattr(step, "name", type(step).__name__))


@contextmanager
def _blaming(position: int, step: Any, envelope: Envelope | None = None) -> Iterator[None]:
    """Put the step and the columns there are into any error."""
    try:
        yield
    except Exception as error:
        ours = isinstance(error, SciwidgetsError)
        cause = str(error) if ours else f"{type(error).__name__}: {str(error).rstrip('.')}."
        message = f"Step {position} ({_name(step)}): {cause}{_columns_there(envelope)}"
        if not ours:
            raise ColumnError(message) from error
        error.args = (message,)
        raise


def _columns_there(envelope: Envelope | None) -> str:
    if envelope is None:
        return ""
    told = ""
    for name in [envelope.active] if envelope.active in envelope.names else envelope.names:
        columns = list(map(str, envelope.get(str(name)).columns))
        more = f" and {len(columns) - _MAX_COLUMNS_NAMED} more" if len(columns) > _MAX_COLUMNS_NAMED else ""
        told += f" The columns of {name!r} are: {', '.join(columns[:_MAX_COLUMNS_NAMED])}{more}."
    return told
