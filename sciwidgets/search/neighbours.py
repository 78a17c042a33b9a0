"""The approximate index: a usearch graph, in a file beside the workspace.

The file is mapped, not loaded, so a first query is quick and memory holds only what was touched.
"""

from __future__ import annotations

import contextlib
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from filelock import BaseFileLock, FileLock

from sciwidgets.errors import ConfigError, WorkspaceError
from sciwidgets.files import replacing
from sciwidgets.search.vectors import Keys, Vectors

_LINKS, _BUILD_EFFORT, _SEARCH_EFFORT = 16, 64, 192


class GraphFiles:
    """A graph is known by a random number and its size in bytes, so no other file is taken for it."""

    def __init__(self, workspace: Path) -> None:
        self._folder = workspace.with_name(f".{workspace.name}.vectors")

    def lock(self) -> BaseFileLock:
        return FileLock(self._folder / "lock")

    def is_whole(self, number: int, size: int) -> bool:
        path = self._path(number)
        return path.is_file() and path.stat().st_size == size

    def view(self, number: int, width: int) -> Any:
        graph = _new_graph(width, enable_key_lookups=False)
        graph.view(str(self._path(number)))
        return graph

    def write(
        self, base: int | None, width: int, keep: Keys, batches: Iterable[tuple[Keys, Vectors]]
    ) -> tuple[int, int]:
        """A new graph, with what `base` holds of `keep`, and `batches`. Returns its number and size."""
        graph = _new_graph(width)
        if base is not None:
            graph.load(str(self._path(base)))
            graph.remove(np.setdiff1d(np.asarray(graph.keys, dtype=np.int64), keep))
        for keys, vectors in batches:
            graph.add(keys, _bytes(vectors))
        number = secrets.randbits(62)
        try:
            with replacing(self._path(number)) as scratch:
                graph.save(str(scratch))
        except (OSError, RuntimeError) as error:
            raise WorkspaceError(f"Cannot write in {self._folder}: {error}. Free some disk space.") from error
        return number, self._path(number).stat().st_size

    def tidy(self, current: int | None) -> None:
        for path in self._folder.glob("*.usearch"):
            # Windows keeps a file that another process has mapped; a later tidy gets it.
            with contextlib.suppress(PermissionError):
                if current is None or path != self._path(current):
                    path.unlink(missing_ok=True)

    def _path(self, number: int) -> Path:
        return self._folder / f"{number:x}.usearch"


def neighbours(graph: Any, vector: Vectors, count: int) -> Keys:
    return np.asarray(graph.search(_bytes(vector[None])[0], count, threads=1).keys, dtype=np.int64)


def _new_graph(width: int, **options: Any) -> Any:
    try:
        from usearch.index import Index
    except ImportError:
        raise ConfigError(
            'Searching this many vectors needs usearch: run pip install ".[embeddings]" in a clone of '
            "sciwidgets. The vectors are stored."
        ) from None
    options |= {"connectivity": _LINKS, "expansion_add": _BUILD_EFFORT, "expansion_search": _SEARCH_EFFORT}
    return Index(ndim=width, metric="cos", dtype="i8", **options)


def _bytes(vectors: Vectors) -> Any:
    # Cosine ignores scale, so each vector can use all 8 bits; usearch's own scale would use about 4.
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    return np.rint(vectors * (127 / np.where(largest, largest, 1))).astype(np.int8)
