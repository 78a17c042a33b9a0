"""The dates that bound a query."""

from __future__ import annotations

import calendar
import contextlib
import re
from datetime import date, datetime
from typing import NamedTuple

from sciwidgets.errors import ConfigError

DateLike = date | int | str | None
_WRITTEN = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?|(\d\d)(\d\d))?")


class Span(NamedTuple):
    """Both days are included. None leaves an end open."""

    since: date | None = None
    until: date | None = None

    @classmethod
    def of(cls, since: DateLike, until: DateLike) -> Span:
        span = cls(_day("since", since, last=False), _day("until", until, last=True))
        if span.since and span.until and span.since > span.until:
            raise ConfigError(f"since ({span.since}) is after until ({span.until}). Swap them.")
        return span

    @property
    def is_bounded(self) -> bool:
        return bool(self.since or self.until)

    def closed(self, first_year: int = 1600) -> tuple[date, date]:
        """For services that want both ends. Journals date some issues a year or two ahead."""
        until = self.until or date(max(date.today(), self.since or date.min).year + 2, 12, 31)
        return self.since or min(date(first_year, 1, 1), until), until


def _day(name: str, given: DateLike, *, last: bool) -> date | None:
    if given is None or isinstance(given, date):
        return given.date() if isinstance(given, datetime) else given
    if written := _WRITTEN.fullmatch(str(given).strip()):
        year, *rest = (int(part) for part in written.groups() if part)
        with contextlib.suppress(ValueError):
            month = rest[0] if rest else 12 if last else 1
            return date(
                year, month, rest[1] if rest[1:] else calendar.monthrange(year, month)[1] if last else 1
            )
    raise ConfigError(f"{name} must be a date such as 2020, 2020-05 or 2020-05-17, not {given!r}.")
