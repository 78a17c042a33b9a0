"""Adding the key that rows are merged by."""

from __future__ import annotations

import pandas as pd
import pyarrow as pa

from sciwidgets.errors import ColumnError, ConfigError
from sciwidgets.processors.cells import TEXT, distinct, keys_of, text_column, texts
from sciwidgets.processors.columns import NORM_KEY, add_hints, hints, name_column, require, text_fields
from sciwidgets.processors.names import DefaultKeyNormalizer, KeyNormalizer


def has_keys(frame: pd.DataFrame, key_column: str | None) -> bool:
    """Whether an earlier step has made the keys for this column."""
    if key_column == NORM_KEY:
        return True
    # Rows added since the keys were made have none.
    complete = NORM_KEY in frame.columns and bool(frame[NORM_KEY].notna().to_numpy().all())
    return complete and key_column in (None, hints(frame).get("key"))


class NormalizationStep:
    """Adds `_norm_key`: the name in `key_column`, spelt so that its variants are equal."""

    def __init__(self, key_column: str | None = None, normalizer: KeyNormalizer | None = None) -> None:
        if isinstance(normalizer, type) or not hasattr(normalizer or KeyNormalizer, "normalize"):
            raise ConfigError(f"{normalizer!r} is not a normalizer. Pass an object with normalize(name).")
        self.key_column = key_column
        self.normalizer = normalizer or DefaultKeyNormalizer()

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        column = name_column(frame) if self.key_column is None else self.key_column
        if column is None and not len(frame):
            return frame.assign(**{NORM_KEY: text_column(pa.array([], TEXT))})
        if column is None:
            choices = text_fields(frame)
            raise ColumnError(
                f"Which column names the objects? Pass one of {choices}, as in dedupe({choices[0]!r})."
                if choices
                else 'No text column names the objects. Pass the column that does, as in dedupe("id").'
            )
        require(frame, [column])
        codes, names = distinct(texts(frame[column]))
        keys = self._keys(names).take(codes)
        kind = "default" if type(self.normalizer) is DefaultKeyNormalizer else "custom"
        return add_hints(frame.assign(**{NORM_KEY: text_column(keys)}), key=column, keys=kind)

    def _keys(self, names: pa.Array) -> pa.Array:
        keys = keys_of(names)
        if type(self.normalizer) is DefaultKeyNormalizer:
            return keys
        # A blank name stays blank whatever the normalizer, so that it merges with nothing.
        pairs = zip(names.to_pylist(), keys.to_pylist(), strict=True)
        return pa.array([key and self.normalizer.normalize(name) for name, key in pairs], TEXT)
