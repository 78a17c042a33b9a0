"""The context of a merged row, whose values may come from different conditions."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sciwidgets.processors.cells import Indexes, Mask, is_empty, literal, replaced, spelling_codes
from sciwidgets.processors.columns import SEPARATOR
from sciwidgets.processors.groups import Groups


def merged_context(contexts: pa.Array, donors: dict[Any, Indexes], groups: Groups) -> tuple[pa.Array, Mask]:
    """The context of the values that were kept, and whether they come from different conditions.

    Where the values do not share one context, each field's is named: "capacity: 25 °C; voltage: 60 °C".
    `donors` holds, for each field, the row that each group took it from, or -1.
    """
    stated = ~is_empty(contexts)
    mixed, conflict = np.zeros((2, groups.count), dtype=np.bool_)
    if not stated.any():
        return contexts.take(groups.first), conflict
    codes = spelling_codes(contexts)
    shown, shown_stated = np.full((2, groups.count), -1)
    for rows in donors.values():
        given, given_stated = rows >= 0, (rows >= 0) & stated[rows]
        shown = np.where(shown < 0, rows, shown)
        shown_stated = np.where((shown_stated < 0) & given_stated, rows, shown_stated)
        mixed |= given & (codes[rows] != codes[shown])
        conflict |= given_stated & (codes[rows] != codes[shown_stated])
    merged = contexts.take(np.where(shown < 0, groups.first, shown))
    if mixed.any():
        owners = {name: np.flatnonzero(mixed & (rows >= 0) & stated[rows]) for name, rows in donors.items()}
        # Semicolons now part the fields.
        contexts = replaced(contexts, {SEPARATOR: ", "})
        parts = pa.concat_arrays(
            [
                pc.binary_join_element_wise(
                    literal(str(name)), contexts.take(donors[name][owner]), literal(": ")
                )
                for name, owner in owners.items()
            ]
        )
        by_field = groups.join(np.concatenate(list(owners.values())), np.arange(len(parts)), parts)
        merged = pc.if_else(mixed, by_field, merged)
    return merged, conflict
