"""`Shard`: one of n parts of a corpus, the same on every machine."""

from __future__ import annotations

import os
import re
from typing import Any, NamedTuple

from sciwidgets.errors import ConfigError
from sciwidgets.records import Record, fingerprint

DEFAULT_WORKSPACE = "sciwidgets.db"
# A file's suffixes and an arXiv version.
_FORM = re.compile(r"(?:(?<=\d)v\d+)?(?:\.[a-z]+)*\Z", re.IGNORECASE)


class Shard(NamedTuple):
    number: int
    total: int

    @classmethod
    def of(cls, given: Any) -> Shard:
        """From (2, 8) or "2/8"."""
        parts = given
        if isinstance(given, str) and (written := re.fullmatch(r" *(\d{1,9}) *[/,] *(\d{1,9}) *", given)):
            parts = [int(part) for part in written.groups()]
        match parts:
            case [number, total] if all(map(_is_whole, parts)) and 0 <= number < total:
                return cls(int(number), int(total))
        raise ConfigError(f"shard must be (i, n) or i/n, with i counted from 0 to n - 1, not {given!r}.")

    def holds(self, record: Record) -> bool:
        """The forms of a paper (a.pdf and a.xml, v1 and v2) share a shard, so that only one is paid for."""
        paper = _FORM.sub("", record.record_id)
        return int(fingerprint(paper), 16) % self.total == self.number

    def own_path(self, path: Any) -> Any:
        """`{shard}` in a path becomes the shard's number. The default workspace gets it unasked."""
        if path == DEFAULT_WORKSPACE:
            return f"sciwidgets-{self.number}-of-{self.total}.db"
        if isinstance(path, str | os.PathLike):
            return os.fspath(path).replace("{shard}", str(self.number))
        return path


def _is_whole(number: Any) -> bool:
    return hasattr(number, "__index__") and not isinstance(number, bool)
