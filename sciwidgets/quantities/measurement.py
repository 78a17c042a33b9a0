"""`Measurement`: a number as a paper reports it."""

from __future__ import annotations

from msgspec import Struct


class Measurement(Struct, frozen=True, kw_only=True):
    """A value with its error bounds, a range (no value) or a limit (one bound). Absent parts are None."""

    value: float | None = None
    lo: float | None = None
    hi: float | None = None
    unit: str | None = None
    text: str = ""
    start: int = 0
    end: int = 0
