"""A table's rows as the matchers see them: a name, a paper and a position each."""

from __future__ import annotations

from typing import Any

import pandas as pd
from pandas.api.types import is_integer_dtype

from sciwidgets.errors import ColumnError
from sciwidgets.processors.cells import texts
from sciwidgets.processors.columns import NORM_KEY, hints, name_column, require, source_of, text_fields
from sciwidgets.processors.labels import NamedObjects
from sciwidgets.processors.normalize import NormalizationStep, has_keys
from sciwidgets.processors.sky import Sky, find_sky


class NamedRows:
    def __init__(
        self,
        frame: pd.DataFrame,
        key_column: str | None,
        source_column: str | None,
        sky: Sky | None,
        merge_labels: bool,
    ) -> None:
        self.name = name_column(frame) if key_column is None else key_column
        if self.name is None and len(frame) and (not sky or set(text_fields(frame)) - set(sky.columns)):
            raise ColumnError(
                f'Which column names the objects? Pass it as key="...", one of {list(frame.columns)}.'
            )
        source = source_of(frame, source_column)
        require(frame, [column for column in (self.name, source) if column is not None])
        self.names = pd.Series("", frame.index) if self.name is None else frame[self.name]
        self.texts = texts(self.names)
        self.papers = None if source is None else texts(frame[source])
        if has_keys(frame, self.name) and hints(frame).get("keys") == "custom":
            keys = frame[NORM_KEY]
        else:
            keys = NormalizationStep("name").process(self.names.to_frame("name"))[NORM_KEY]
        by_paper = not (merge_labels or is_integer_dtype(self.names.dtype))
        self.objects = NamedObjects(texts(keys), self.papers if by_paper else None, self.names)


def readable_sky(frame: pd.DataFrame, ra: Any, dec: Any) -> Sky | None:
    """The table's positions, refused if any is neither blank nor a position."""
    sky = find_sky(frame, ra, dec)
    if sky and len(sky.unreadable):
        row = sky.unreadable[0]
        cells = ", ".join(f"{name} = {frame[name].iloc[row]!s:.40}" for name in sky.columns)
        raise ColumnError(
            f"{len(sky.unreadable):,} positions cannot be read, the first in row {frame.index[int(row)]}: "
            f"{cells}. "
            "Give degrees, or text such as 13:00:58.0 and +26:58:35, and empty the cells that are neither."
        )
    return sky
