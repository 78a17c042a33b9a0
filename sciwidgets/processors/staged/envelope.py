"""What travels through a chain: related frames, and what has been worked out from them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from sciwidgets.errors import ColumnError, ConfigError
from sciwidgets.processors.columns import hints, require
from sciwidgets.processors.staged.spelling import advice
from sciwidgets.tables.versions import copied

_ONLY_FRAME = "table"


class RawFrames(Mapping[str, pd.DataFrame]):
    """Hands out copies. From pandas 3 on, they cost nothing until they are written to."""

    def __init__(self, frames: Mapping[str, pd.DataFrame]) -> None:
        if not isinstance(frames, Mapping):
            raise ConfigError('Give each frame a name, as in Envelope(raw={"pulses": frame}).')
        for name, frame in frames.items():
            if not isinstance(frame, pd.DataFrame):
                raise ConfigError(f"The frame {name!r} is a {type(frame).__name__}, not a DataFrame.")
        self._frames: dict[str, pd.DataFrame] = _copies(dict(frames))

    def __getitem__(self, name: str) -> pd.DataFrame:
        return copied(self._frames[name])

    def __contains__(self, name: object) -> bool:
        return name in self._frames

    def __iter__(self) -> Iterator[str]:
        return iter(self._frames)

    def __len__(self) -> int:
        return len(self._frames)


class Envelope:
    """The untouched `raw` frames, the `working` ones, the committed `output` and `attrs`.

    `active` names the working frame that processors act on, and `frame` is that frame.
    """

    def __init__(
        self, raw: Mapping[str, pd.DataFrame] | None = None, *, attrs: Mapping[str, Any] | None = None
    ) -> None:
        self.raw = RawFrames({} if raw is None else raw)
        self.working: dict[str, pd.DataFrame] = {}
        self.active: str | None = None
        self.output = pd.DataFrame()
        self.attrs = dict(attrs or {})
        self.aliases: dict[str, list[Any]] = {}

    @classmethod
    def around(cls, frame: pd.DataFrame) -> Envelope:
        """An envelope of one frame, which `unwrap` gives back."""
        envelope = cls({_ONLY_FRAME: frame})
        envelope.attrs = _copies(frame.attrs)
        envelope.attrs.pop("sciwidgets", None)
        envelope.aliases = dict(hints(frame).get("aliases", {}))
        return envelope

    def unwrap(self) -> pd.DataFrame:
        """The output, or the active frame if nothing was committed, carrying the attrs and aliases."""
        frame = copied(self.output if len(self.output.columns) else self.frame)
        frame.attrs.update(self.attrs)
        if self.aliases:
            frame.attrs["sciwidgets"] = hints(frame) | {"aliases": self.aliases}
        return frame

    @property
    def names(self) -> list[str]:
        """Of all the frames, raw or working."""
        return list(dict.fromkeys([*self.raw, *self.working]))

    def get(self, name: str) -> pd.DataFrame:
        """The working frame of that name, or else the raw one."""
        if name not in self.names:
            raise ColumnError(f"There is no frame {name!r}. {advice(name, self.names, 'frames')}")
        return self.working[name] if name in self.working else self.raw[name]

    def select(self, name: str) -> None:
        self.working[name] = self.get(name)
        self.active = name

    @property
    def frame(self) -> pd.DataFrame:
        return self.working[self._active_name()]

    @frame.setter
    def frame(self, frame: pd.DataFrame) -> None:
        self.working[self._active_name()] = frame

    def _active_name(self) -> str:
        if self.active is None and len(self.names) != 1:
            raise ColumnError(f"No frame is active. Put a select step first, with a key from {self.names}.")
        name = self.names[0] if self.active is None else self.active
        self.select(name)
        return name

    def expand(self, names: Iterable[Any], columns: Iterable[Any] = ()) -> list[Any]:
        """`names` with each alias replaced by its group, unless it is itself one of `columns`."""
        groups = ([name] if name in columns else self.aliases.get(name, [name]) for name in names)
        return [column for group in groups for column in group]

    def columns(self, names: Any) -> list[Any]:
        """The active frame's columns that a name, an alias or a list of them stands for."""
        frame = self.frame
        names = names if isinstance(names, list | tuple) else [names]
        columns = self.expand(names, frame.columns)
        for column in columns:
            if column not in frame.columns and self.aliases and column in names:
                hint = advice(column, [*frame.columns, *self.aliases], "columns and aliases")
                raise ColumnError(f"There is no column or alias {column!r}. {hint}")
        require(frame, columns)
        return list(dict.fromkeys(columns))

    def column(self, name: Any) -> Any:
        """The one column of the active frame that a name or alias stands for."""
        columns = self.columns(name)
        if len(columns) != 1:
            raise ColumnError(f"One column is needed here, and {name!r} stands for {columns}.")
        return columns[0]

    def copy(self) -> Envelope:
        """One that can be changed while this one stays as it is."""
        other = object.__new__(type(self))
        vars(other).update(_copies(vars(self)))
        return other

    def __repr__(self) -> str:
        def size(frame: pd.DataFrame) -> str:
            return f"{len(frame):,} × {len(frame.columns)}"

        frames = ", ".join(
            f"{name}: {size(self.get(name))}{' (active)' if name == self.active else ''}"
            for name in self.names
        )
        return f"Envelope({frames}; output: {size(self.output)}; attrs: {list(self.attrs)})"


def _copies(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return copied(value)
    if type(value) is dict:
        return {key: _copies(item) for key, item in value.items()}
    return value.copy() if type(value) in (list, set) else value
