"""What a row says of its own trustworthiness: marks in its `context`, and decisions in `reviewed`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sciwidgets.processors.cells import TEXT, Indexes, Mask, distinct, is_empty, literal, matches, texts
from sciwidgets.processors.columns import CONTEXT, REVIEWED, SEPARATOR
from sciwidgets.processors.groups import Groups

# From the mildest doubt to the gravest.
KINDS = ("cited", "unlinked", "retracted")
_MARK = re.compile(rf"({'|'.join(KINDS)})(?: (.+))?")
_ANY_MARK = rf"(?:^|; )(?:{'|'.join(KINDS)})\b"


class Marks:
    """A mark such as "unlinked radius" is about one of `fields`; any other is about the whole row."""

    def __init__(self, frame: pd.DataFrame, fields: Collection[Any] = ()) -> None:
        self._rows = len(frame)
        self._reviewed = texts(frame[REVIEWED]) if REVIEWED in frame.columns else None
        self._words: dict[tuple[str, str | None], list[int]] = defaultdict(list)
        self.contexts = self.conditions = texts(frame[CONTEXT]) if CONTEXT in frame.columns else None
        if self.contexts is None:
            return
        self._codes, words = distinct(self.contexts)
        names, columns = set(map(str, fields)), set(map(str, frame.columns))
        marked = pc.match_substring_regex(words, _ANY_MARK)
        conditions = []
        for code, context in zip(
            pc.indices_nonzero(marked).to_pylist(), words.filter(marked).to_pylist(), strict=True
        ):
            kept = []
            for item in context.split(SEPARATOR):
                mark = _MARK.fullmatch(item)
                if mark and (mark[1] == "unlinked" or mark[2] in columns or " " not in (mark[2] or "")):
                    self._words[mark[1], mark[2] if mark[2] in names else None].append(code)
                else:
                    kept.append(item)
            conditions.append(SEPARATOR.join(kept))
        if self._words:
            self.conditions = pc.replace_with_mask(words, marked, pa.array(conditions, TEXT)).take(
                self._codes
            )

    def has(self, kind: str, field: Any = None) -> Mask:
        codes = [*self._words.get((kind, None), ()), *self._words.get((kind, str(field)), ())]
        return np.isin(self._codes, codes) if codes else np.zeros(self._rows, dtype=np.bool_)

    def doubt(self, field: Any = None) -> Indexes | None:
        """For each row, 0 if its value has no mark, and more the graver its marks. None if no row has any."""
        if not self._words:
            return None
        return np.asarray(sum(self.has(kind, field) * 2**level for level, kind in enumerate(KINDS)))

    def preference(self, field: Any) -> Indexes | None:
        """Least for the row to take the field from: the least doubt, then a value that was reviewed."""
        doubt = self.doubt(field)
        if self._reviewed is None:
            return doubt
        decided = rf"(?s:.*; )?{re.escape(str(field))}: (?:accepted|corrected|added|restored)(?s:;.*)?"
        return np.asarray(2 * (0 if doubt is None else doubt) + ~matches(self._reviewed, decided))

    def added_to(self, conditions: pa.Array, donors: dict[Any, Indexes], groups: Groups) -> pa.Array:
        """The merged conditions, followed by the marks of the values that were kept."""
        if not self._words:
            return conditions
        found: dict[str, Mask] = {}
        for kind in KINDS:
            marked = {name: (rows >= 0) & self.has(kind, name)[rows] for name, rows in donors.items()}
            whole = self.has(kind)[groups.first]
            for name, rows in donors.items():
                whole &= marked[name] | (rows < 0)
            found |= {kind: whole} | {f"{kind} {name}": mask & ~whole for name, mask in marked.items()}
        marks = groups.named(found)
        between = pc.if_else(is_empty(conditions) | is_empty(marks), literal(""), literal(SEPARATOR))
        merged = pc.binary_join_element_wise(conditions, marks, between)
        assert self.contexts is not None
        return pc.if_else(groups.sizes == 1, self.contexts.take(groups.first), merged)


def merged_reviews(
    column: pd.Series[Any], donors: dict[Any, Indexes], averaged: dict[Any, Mask], groups: Groups
) -> pa.Array:
    """The decisions, such as "radius: accepted", that are about the values that were kept."""
    rows, codes, words = groups.items(texts(column))
    owners = groups.of_row[rows]
    subjects = np.array([word.rpartition(": ")[0] for word in words.to_pylist()], dtype=object)
    kept = rows == groups.first[owners]
    for name, donor in donors.items():
        own = (donor[owners] == rows) | (donor[owners] < 0)
        own &= ~averaged[name][owners] if name in averaged else True
        kept = np.where((subjects == str(name))[codes], own, kept)
    return groups.join(owners[kept], codes[kept], words)
