"""Rows that are one object by an alias or by their place on the sky."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sciwidgets.errors import ColumnError
from sciwidgets.processors.cells import TEXT, Indexes, Mask, distinct, literal, matches, text_column
from sciwidgets.processors.columns import (
    MATCH_ID,
    MATCHED_BY,
    MATCHED_NAME,
    NORM_KEY,
    add_hints,
    listed,
    require,
)
from sciwidgets.processors.groups import Groups
from sciwidgets.processors.labels import some_of
from sciwidgets.processors.matching.aliases import Aliases, names_in, read_aliases
from sciwidgets.processors.matching.rows import NamedRows, readable_sky
from sciwidgets.processors.names import LOCAL_LABEL, default_keys
from sciwidgets.processors.neighbours import close_pairs, components
from sciwidgets.processors.sky import FAR_APART, SAME_PLACE, Sky, arcseconds, chord

logger = logging.getLogger(__name__)


class CrossmatchStep:
    """Adds `match_id`, `matched_name` and `matched_by`, and the keys that a later step merges by.

    `aliases` is a dict, table, file, or a column that lists each row's other names. Positions match within
    `radius` arcseconds, unless one paper lists both objects or one is named as a part of the other.
    """

    def __init__(
        self,
        aliases: Any = None,
        *,
        key_column: str | None = None,
        ra: str | None = None,
        dec: str | None = None,
        radius: float | str = SAME_PLACE,
        position: bool = True,
        source_column: str | None = None,
        merge_labels: bool = False,
        max_separation: float | str = FAR_APART,
    ) -> None:
        self.aliases, self.key_column, self.source_column = aliases, key_column, source_column
        self.ra, self.dec, self.position, self.merge_labels = ra, dec, position, merge_labels
        self.radius = arcseconds(radius, "radius")
        self.max_separation = max(arcseconds(max_separation, "max_separation"), self.radius)

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        sky = readable_sky(frame, self.ra, self.dec) if self.position else None
        if sky is None and self.aliases is None and len(frame):
            raise ColumnError(
                'There is nothing to match by. Pass aliases, as in crossmatch({"Dragonfly 44": "DF44"}), '
                'or name the position columns, as in crossmatch(ra="alpha", dec="delta").'
            )
        rows = NamedRows(frame, self.key_column, self.source_column, sky, self.merge_labels)
        named = Groups(rows.objects.labels)
        aliased, preferred = _by_alias(rows, named, *self._aliases(frame))
        placed = groups = sky.split(aliased, self.max_separation, rows.names) if sky else aliased
        if sky:
            groups = _by_position(rows, placed, sky, self.radius)
        everyone = np.ones(len(frame), dtype=np.bool_)
        # The alias table's name, or else the first that means the same in every paper.
        ranks = np.where(preferred.is_valid(), 0, 1 + rows.objects.local + 2 * rows.objects.blank)
        leaders = groups.first_where(everyone, ranks)
        ways = {
            "name": groups.any(
                _joins(np.arange(len(frame)), Groups(placed.of_row * len(frame) + named.of_row))
            ),
            "alias": groups.any(_joins(named.of_row, placed)),
            "position": groups.differ(placed.of_row, everyone),
        }
        made = {
            NORM_KEY: _keys(rows, leaders),
            MATCHED_NAME: pc.coalesce(preferred, rows.texts).take(leaders),
            MATCHED_BY: groups.named(ways),
        }
        columns = {name: text_column(cells.take(groups.of_row)) for name, cells in made.items()}
        return add_hints(frame.assign(**{MATCH_ID: groups.of_row}, **columns), key=rows.name, keys="matched")

    def _aliases(self, frame: pd.DataFrame) -> tuple[Aliases, list[tuple[int, str]]]:
        """The pairs of an alias table, and the other names that the frame's own rows list."""
        given = self.aliases
        is_name = isinstance(given, str) and (given in frame.columns or not Path(given).suffix)
        if is_name or (isinstance(given, list | tuple) and all(isinstance(each, str) for each in given)):
            require(frame, listed(given))
            return read_aliases({}), [pair for column in listed(given) for pair in names_in(frame[column])]
        return read_aliases({} if given is None else given), []


def _joins(codes: Indexes, groups: Groups) -> Mask:
    """The rows whose code is not that of their group's first."""
    return np.asarray(codes != codes[groups.first][groups.of_row])


def _by_alias(
    rows: NamedRows, named: Groups, table: Aliases, own: list[tuple[int, str]]
) -> tuple[Groups, pa.Array]:
    """The groups that aliases join, and for each row the name that the table prefers, or null."""
    objects = rows.objects
    if not (table.names or own):
        return named, pa.nulls(len(named.of_row), TEXT)
    other_keys = default_keys([*table.names, *table.others, *(name for _, name in own)])
    codes, keys = distinct(pa.concat_arrays([objects.keys, pa.array(other_keys, TEXT)]))
    names, others, listed_codes = np.split(
        codes[len(objects.keys) :], [len(table.names), 2 * len(table.names)]
    )
    stated = pc.binary_length(keys).to_numpy() > 0
    pairs = np.flatnonzero(stated[names] & stated[others])
    # A paper's own label stands for one object everywhere only if the user's table says so.
    shared = np.flatnonzero(
        ~objects.blank & (~objects.local | np.isin(objects.codes, [names[pairs], others[pairs]]))
    )
    usable = (stated & ~matches(keys, LOCAL_LABEL))[listed_codes]
    listing = np.array([row for row, _ in own], dtype=np.intp)[usable]
    # The nodes are the keys, then the groups.
    nodes = len(keys) + named.of_row
    labels = components(
        len(keys) + named.count,
        np.concatenate([names[pairs], objects.codes[shared], listed_codes[usable]]),
        np.concatenate([others[pairs], nodes[shared], nodes[listing]]),
    )
    # Of A → B and B → C, the name to prefer is C.
    final = (
        pairs[~np.isin(names[pairs], others[pairs][names[pairs] != others[pairs]])]
        if table.directed
        else pairs[:0]
    )
    choice = np.full(len(labels), len(table.names))
    np.minimum.at(choice, labels[names[final]], final)
    return Groups(labels[nodes]), pa.array([*table.names, None], TEXT).take(choice[labels[nodes]])


def _by_position(rows: NamedRows, objects: Groups, sky: Sky, radius: float) -> Groups:
    placed = np.flatnonzero(sky.known)
    # Rows at the very same place are one point, or their pairs would grow with the square of their number.
    points = Groups(pd.util.hash_pandas_object(pd.DataFrame(sky.points[placed]), index=False).to_numpy())
    near = close_pairs(sky.points[placed[points.first]], chord(radius), "radius")
    spot_of_row = -1 - np.arange(len(sky.known))
    spot_of_row[placed] = components(points.count, *near)[points.of_row]
    spots = Groups(spot_of_row)
    anchors = objects.of_row[spots.first][spots.of_row]
    joined = Groups(components(objects.count, objects.of_row, anchors)[objects.of_row])
    # In a crowded field, neighbours of neighbours are no longer one place.
    doubtful = joined.any((sky.spread(spots) > 2 * radius)[spots.of_row]) | _told_apart(rows, objects, joined)
    doubtful &= joined.differ(objects.of_row, np.ones(len(anchors), dtype=np.bool_))
    if doubtful.any():
        logger.warning(
            "Not matched by position, since there may be several objects at the place of %s. "
            "suggest() lists them.",
            some_of(rows.texts.take(joined.first[doubtful])),
        )
    return Groups(np.where(doubtful[joined.of_row], -1 - objects.of_row, joined.of_row))


def _told_apart(rows: NamedRows, objects: Groups, joined: Groups) -> Mask:
    """Where one paper lists two of the objects, or their names make them parts of one system."""
    named = np.flatnonzero(
        joined.differ(objects.of_row, ~rows.objects.blank)[joined.of_row] & ~rows.objects.blank
    )
    keys, owners = rows.objects.keys.take(rows.objects.codes[named]), joined.of_row[named]
    everyone = np.ones(len(named), dtype=np.bool_)
    # WASP-4, WASP-4b and WASP-4c; Sgr A and Sgr A*.
    systems = pc.replace_substring_regex(keys, r"(\d)[A-Za-z]$|\*$", r"\1")
    # NGC 1052 and NGC 1052-DF2. A name in brackets is an alias, and no part.
    hosts = pc.replace_substring_regex(keys, r"(\d)[A-Za-z]+\d+$", r"\1")
    hosts = pc.if_else(pc.ends_with(rows.texts.take(named), ")"), keys, hosts)
    spellings, own = distinct(keys)[0], objects.of_row[named]
    # What two rows share, how they differ, and what one of them must be.
    tests = [(systems, spellings, everyone), (hosts, spellings, np.asarray(pc.equal(hosts, keys)))]
    if rows.papers is not None and len(pc.unique(rows.papers)) > 1:
        tests.append((rows.papers.take(named), own, everyone))
    found = np.zeros(joined.count, dtype=np.bool_)
    for shared, differing, telling in tests:
        alike = Groups(owners * len(named) + distinct(shared)[0])
        apart = alike.differ(differing, everyone) & alike.differ(own, everyone) & alike.any(telling)
        found[owners[alike.first[apart]]] = True
    return found


def _keys(rows: NamedRows, leaders: Indexes) -> pa.Array:
    """The key of each group's name, numbered where that alone would not tell the group from all others."""
    objects = rows.objects
    codes = objects.codes[leaders]
    unclear = (np.bincount(codes)[codes] > 1) | objects.local[leaders] | objects.blank[leaders]
    keys, numbers = objects.keys.take(codes), pa.array(np.arange(len(leaders))).cast(TEXT)
    return pc.if_else(unclear, pc.binary_join_element_wise(keys, numbers, literal("#")), keys)
