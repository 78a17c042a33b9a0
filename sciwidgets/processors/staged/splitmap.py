"""`splitmap`: train, validation and test labels that depend on nothing but the id and the seed."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from numbers import Real
from typing import Annotated, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import Field, field_validator

from sciwidgets.processors.staged.envelope import Envelope
from sciwidgets.processors.staged.processor import Processor
from sciwidgets.processors.staged.rows import require_ids, require_new, taken
from sciwidgets.processors.staged.settings import Name, Names, Settings, Whole, also

Bits = NDArray[np.uint64]

_LABELS = {2: ["train", "test"], 3: ["train", "validation", "test"]}
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,19}")


class SplitMapConfig(Settings):
    by: Names = also("by", "ids")
    seed: Whole = 0
    weights: dict[Name, Annotated[float, Field(ge=0, allow_inf_nan=False)]] = Field(
        default={"train": 0.8, "validation": 0.1, "test": 0.1}
    )
    out: Name = "split"

    @field_validator("weights", mode="before")
    @classmethod
    def _labelled(cls, weights: Any) -> Any:
        if isinstance(weights, Mapping):
            return weights
        if np.ndim(weights) != 1 or len(weights) not in _LABELS:
            raise ValueError("give [train, validation, test], [train, test], or labels as in {a: 1, b: 1}")
        return dict(zip(_LABELS[len(weights)], weights, strict=True))

    @field_validator("weights")
    @classmethod
    def _some(cls, weights: dict[Any, float]) -> dict[Any, float]:
        if not sum(weights.values()):
            raise ValueError("at least one must be above 0")
        return weights


class SplitMap(Processor[SplitMapConfig]):
    """Labels each row from a hash of its id. Any change to the hash would move users' test events."""

    name = "splitmap"

    def _process(self, envelope: Envelope) -> Envelope:
        frame, by = envelope.frame, envelope.columns(self.config.by)
        require_ids(frame, by)
        require_new(frame[by], [self.config.out])
        state = _mixed(np.array([self.config.seed % 2**64], dtype=np.uint64))
        for name in by:
            state = _mixed(state ^ _bits(frame[name]))
        shares = np.cumsum(list(self.config.weights.values()))
        chosen = np.searchsorted(shares / shares[-1], (state >> 11) / 2**53, side="right")
        frame[self.config.out] = taken(pd.Series(list(self.config.weights)), chosen, frame.index)
        return envelope


def _mixed(state: Bits) -> Bits:
    """One round of SplitMix64."""
    state = state + np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> 27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(state ^ (state >> 31), dtype=np.uint64)


def _bits(column: pd.Series[Any]) -> Bits:
    if column.dtype.kind == "f":
        values = column.to_numpy(dtype=np.float64)
        if (np.abs(values) < 2**63).all() and (values % 1 == 0).all():
            column = column.astype(np.int64)
    if column.dtype.kind in "iub":
        return column.to_numpy().astype(np.uint64)
    codes, distinct = pd.factorize(column)
    return np.fromiter(map(_bits_of_one, distinct.tolist()), np.uint64, len(distinct))[codes]


def _bits_of_one(value: Any) -> int:
    """7, 7.0 and "7" are one id, since files and joins turn each into the others."""
    is_whole = isinstance(value, Real) and value % 1 == 0
    text = str(int(value) if is_whole else value)
    if _WHOLE_NUMBER.fullmatch(text) and -(2**63) <= int(text) < 2**64:
        return int(text) % 2**64
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest())
