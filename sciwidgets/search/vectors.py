"""Arithmetic on vectors."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sciwidgets.errors import ConfigError

Vectors = NDArray[np.float32]
Keys = NDArray[np.int64]

STORED = np.dtype("<f4")


def unit_vectors(vectors: Any, count: int) -> Vectors:
    """`count` rows of length 1. A row of zeros stays as it is, and is close to nothing."""
    try:
        rows = np.asarray(vectors, dtype=STORED)
    except TypeError, ValueError:
        rows = np.empty(0, STORED)
    if rows.ndim != 2 or len(rows) != count or not rows.size or not np.isfinite(rows).all():
        raise ConfigError(f"Expected {count} vectors of one length, with finite numbers only.")
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths, lengths, 1), dtype=STORED)


def from_blobs(blobs: list[bytes], width: int) -> Vectors:
    return np.frombuffer(b"".join(blobs), STORED).reshape(len(blobs), width)


def best(scores: Vectors, limit: int) -> NDArray[np.intp]:
    """The positions of the highest scores, best first."""
    top = np.sort(np.argpartition(-scores, limit)[:limit]) if limit < len(scores) else np.arange(len(scores))
    return top[np.argsort(-scores[top], kind="stable")]
