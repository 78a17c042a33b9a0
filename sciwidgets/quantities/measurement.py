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

    @property
    def brief(self) -> str:
        """The value, range or limit to four digits, for display: `3.2`, `2 to 4`, `< 5`."""
        if self.value is not None:
            return f"{self.value:.4g}"
        if self.lo is None:
            return "" if self.hi is None else f"< {self.hi:.4g}"
        return f"> {self.lo:.4g}" if self.hi is None else f"{self.lo:.4g} to {self.hi:.4g}"
