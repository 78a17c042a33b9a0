"""Likely duplicates, listed for a person to judge."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.spatial import KDTree

from sciwidgets.errors import ConfigError
from sciwidgets.processors.cells import TEXT, Indexes, distinct, text_column, texts
from sciwidgets.processors.columns import NORM_KEY, hints
from sciwidgets.processors.groups import Groups
from sciwidgets.processors.matching.rows import NamedRows, readable_sky
from sciwidgets.processors.matching.spellings import alike, contained
from sciwidgets.processors.normalize import has_keys
from sciwidgets.processors.sky import FAR_APART, Sky, arcseconds, chord

_REASONS = ("similar spelling", "abbreviation", "part of the name", "same label", "close on the sky")
_NEAREST = 3


class SuggestionStep:
    """Lists pairs that may be one object but would not be merged. Merges nothing.

    Names are alike from `similarity` percent, and only if their numbers are equal. Positions are close within
    `radius` arcseconds. Pairs that lie far apart on the sky are left out.
    """

    def __init__(
        self,
        key_column: str | None = None,
        *,
        similarity: float = 85,
        radius: float | str = 15,
        ra: str | None = None,
        dec: str | None = None,
        source_column: str | None = None,
    ) -> None:
        if not isinstance(similarity, int | float) or not 0 < similarity <= 100:
            raise ConfigError(f"similarity is a percentage, such as 85, not {similarity!r}.")
        self.key_column, self.source_column, self.ra, self.dec = key_column, source_column, ra, dec
        self.similarity = similarity * 100 if similarity <= 1 else similarity
        self.radius = arcseconds(radius, "radius")

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        sky = readable_sky(frame, self.ra, self.dec)
        rows = NamedRows(frame, self.key_column, self.source_column, sky, merge_labels=False)
        matched = has_keys(frame, rows.name) and hints(frame).get("keys") == "matched"
        objects = Groups(distinct(texts(frame[NORM_KEY]))[0] if matched else rows.objects.labels)
        found = self._by_name(rows, objects)
        places = objects.first_where(sky.known) if sky else np.full(objects.count, -1)
        if sky:
            found.append((*_nearest(sky, places[places >= 0], self.radius), np.nan, 4))
        columns = zip(*(np.broadcast_arrays(*each) for each in found), strict=True)
        first, second, scores, reasons = map(np.concatenate, columns)
        first, second = np.minimum(first, second), np.maximum(first, second)
        one, other = objects.of_row[first], objects.of_row[second]
        separations = np.full(len(first), np.nan)
        if sky:
            both = (places[one] >= 0) & (places[other] >= 0)
            separations[both] = sky.separation(places[one[both]], places[other[both]])
        repeated = pd.Index(np.minimum(one, other) * objects.count + np.maximum(one, other)).duplicated()
        kept = np.flatnonzero((one != other) & ~repeated & ~(separations > max(FAR_APART, self.radius)))
        kept = kept[np.lexsort((first[kept], -scores[kept], separations[kept]))]
        return pd.DataFrame(
            {
                "name_a": text_column(rows.texts.take(first[kept])),
                "name_b": text_column(rows.texts.take(second[kept])),
                "reason": text_column(pa.array(_REASONS, TEXT).take(reasons[kept])),
                "similarity": scores[kept].round(1),
                "separation_arcsec": separations[kept].round(2),
                "row_a": frame.index[first[kept]].to_numpy(),
                "row_b": frame.index[second[kept]].to_numpy(),
            }
        )

    def _by_name(self, rows: NamedRows, objects: Groups) -> list[tuple[Any, ...]]:
        """Sets of pairs: their rows, their scores and their places in `_REASONS`."""
        codes, stated = rows.objects.codes, ~rows.objects.blank
        spelt = Groups(codes)
        firsts = spelt.first[stated[spelt.first]]
        names, keys = rows.texts.take(firsts), rows.objects.keys.take(codes[firsts])
        left, right, scores, abbreviated = alike(names, keys, self.similarity)
        wholes, parts = contained(names, keys)
        again = np.flatnonzero(stated & (objects.of_row != objects.of_row[spelt.first][spelt.of_row]))
        return [
            (firsts[wholes], firsts[parts], np.nan, 2),
            (firsts[left], firsts[right], scores, abbreviated),
            (spelt.first[spelt.of_row[again]], again, 100.0, 3),
        ]


def _nearest(sky: Sky, rows: Indexes, radius: float) -> tuple[Indexes, Indexes]:
    """Each row with its few nearest neighbours within the radius."""
    points = sky.points[rows]
    tree = KDTree(points, balanced_tree=False, compact_nodes=False)
    # In the tree's own order, each search finds most of its nodes in the cache.
    _, found = tree.query(points[tree.indices], _NEAREST + 1, distance_upper_bound=chord(radius))
    asking, _ = pairs = np.nonzero((found < len(rows)) & (found != tree.indices[:, None]))
    return rows[tree.indices[asking]], rows[found[pairs]]
