"""What a person may call a paper: its id, its file's name with or without suffix, its DOI or title."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath

from sciwidgets.workspace import Outcome

_SCHEME = re.compile(r"^(?:https?://(?:dx\.)?doi\.org/|(?:doi|arxiv|pmid|pubmed):\s*)")


class PaperNames:
    def __init__(self, outcomes: Iterable[Outcome]) -> None:
        self._ids: dict[str, list[str]] = defaultdict(list)
        outcomes = list(outcomes)
        read = {outcome.title: outcome.record_id for outcome in outcomes if outcome.status == "done"}
        for outcome in outcomes:
            record_id, path = outcome.record_id, PurePath(outcome.record_id)
            names = [record_id, path.name, path.stem, outcome.title]
            names += outcome.identity.ids.values() if outcome.identity else ()
            if outcome.status == "duplicate" and outcome.title:
                record_id = read.get(outcome.title, record_id)
            for name in {_plain(name) for name in names if name}:
                self._ids[name].append(record_id)

    def find(self, name: object) -> list[str]:
        """The record ids that the name could mean."""
        found = list(dict.fromkeys(self._ids.get(_plain(str(name)), ())))
        return [str(name)] if name in found else found


def _plain(name: str) -> str:
    return _SCHEME.sub("", name.strip().casefold())
