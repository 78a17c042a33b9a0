"""Groups of rows that lie close together in their features."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from sciwidgets.errors import ColumnError, ConfigError
from sciwidgets.processors.cells import Floats, filled, numbers
from sciwidgets.processors.columns import CLUSTER_ID, listed, quantity_fields, require

logger = logging.getLogger(__name__)


class FeatureExtractor:
    """Says what rows are clustered by. Subclasses write `extract`."""

    def extract(self, frame: pd.DataFrame) -> Any:
        """A row of numbers for each of the frame's rows, or (numbers, index) for some of them."""
        raise NotImplementedError


class ClusteringStep:
    """Adds `cluster_id` by DBSCAN: 0, 1, ..., and -1 for a row that is in no cluster or lacks a feature.

    Takes a `FeatureExtractor` or column names, and `eps` in their units. With neither, it takes all the
    quantities, and `eps` in standard deviations; `standardize` decides that for any features.
    """

    def __init__(
        self,
        feature_extractor: FeatureExtractor | Iterable[str] | None = None,
        *,
        eps: float = 1.0,
        min_samples: int = 2,
        standardize: bool | None = None,
        output_column: str = CLUSTER_ID,
    ) -> None:
        if not (isinstance(eps, int | float | np.number) and 0 < eps < np.inf):
            raise ConfigError(f"eps is a distance above 0, not {eps!r}.")
        if not isinstance(min_samples, int | np.integer) or min_samples < 1:
            raise ConfigError(f"min_samples is a whole number from 1, not {min_samples!r}.")
        if isinstance(feature_extractor, type):
            raise ConfigError(f"Pass an instance of {feature_extractor.__name__}, not the class.")
        self.feature_extractor, self.eps, self.min_samples = feature_extractor, float(eps), int(min_samples)
        self.standardize = feature_extractor is None if standardize is None else standardize
        self.output_column = output_column

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        labels = np.full(len(frame), -1)
        if len(frame):
            features = self._features(frame)
            complete = np.isfinite(features).all(axis=1)
            if not complete.all():
                logger.warning("%s rows lack a feature, and are in no cluster.", f"{(~complete).sum():,}")
            if complete.any():
                labels[complete] = self._labels(features[complete])
        return frame.assign(**{self.output_column: labels})

    def _features(self, frame: pd.DataFrame) -> Floats:
        extract = getattr(self.feature_extractor, "extract", None)
        if extract is None:
            names = (
                quantity_fields(frame) if self.feature_extractor is None else listed(self.feature_extractor)
            )
            require(frame, names)
            return _matrix(frame[names])
        # Labels that repeat could not say which rows the features belong to.
        frame = frame if frame.index.is_unique else frame.reset_index(drop=True)
        try:
            found = extract(frame)
        except KeyError as error:
            raise ColumnError(
                f"The feature extractor wants a column that the table lacks: {error}."
            ) from error
        found, index = found if isinstance(found, tuple) else (found, getattr(found, "index", None))
        rows = np.arange(len(frame)) if index is None or callable(index) else frame.index.get_indexer(index)
        if len(rows) != len(found) or (rows < 0).any():
            raise ColumnError(
                "The feature extractor must give a row of numbers for each row, or (numbers, index)."
            )
        some = _matrix(pd.DataFrame(found)) if len(rows) else np.empty((0, 1))
        features = np.full((len(frame), some.shape[1]), np.nan)
        features[rows] = some
        return features

    def _labels(self, features: Floats) -> Any:
        from sciwidgets.processors.neighbours import dbscan

        if self.standardize:
            spread = features.std(axis=0)
            features = features / np.where(spread > 0, spread, 1)
        return dbscan(features, self.eps, self.min_samples)


def _matrix(features: pd.DataFrame) -> Floats:
    if not len(features.columns):
        raise ColumnError(
            'There is no number to cluster by. Name columns, as in cluster(["radius", "mass"]).'
        )
    columns = [numbers(column) for _, column in features.items()]
    for (name, column), values in zip(features.items(), columns, strict=True):
        if np.isnan(values).all() and filled(column).any():
            raise ColumnError(f"The feature {name!r} holds text. Make it numbers with parse({name!r}).")
    return np.column_stack(columns)
