"""Statistics that can be merged: those of two parts give those of the whole."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from sciwidgets.errors import ColumnError
from sciwidgets.processors.staged.arrays import Array
from sciwidgets.processors.staged.envelope import Envelope

Summary = dict[str, Any]

_TALLIES: dict[str, Callable[[Array], Array]] = {
    "finite_count": np.isfinite,
    "total_count": lambda values: np.ones(values.shape, dtype=np.bool_),
    "nan_count": np.isnan,
    "inf_count": np.isinf,
    "zero_count": lambda values: values == 0,
    "positive_count": lambda values: values > 0,
    "negative_count": lambda values: values < 0,
}
_EXTREMES = {"min": np.fmin, "max": np.fmax}
DEFAULT_STATS = ["count", "mean", "m2", "std", "min", "max"]
STATS = [*DEFAULT_STATS, "var", "sum", *_TALLIES]


def summarize(values: Array, wanted: Iterable[str]) -> Summary:
    """Of the finite values along the first axis. Count, mean and m2 are always there: merging needs them."""
    # NumPy sums in pairs, and so exactly enough, only along contiguous memory.
    values = np.ascontiguousarray(np.moveaxis(values, 0, -1), dtype=np.float64)
    finite = np.isfinite(values)
    count, zeroed = finite.sum(axis=-1), np.where(finite, values, 0)
    total = zeroed.sum(axis=-1)
    mean = _ratio(total, count)
    deviations = np.where(finite, zeroed - mean[..., None], 0)
    summary: Summary = {"count": count, "mean": mean, "m2": np.square(deviations).sum(axis=-1)}
    for name in wanted:
        if name in _TALLIES:
            summary[name] = _TALLIES[name](values).sum(axis=-1)
        elif name in _EXTREMES:
            summary[name] = _EXTREMES[name].reduce(np.where(finite, values, np.nan), axis=-1, initial=np.nan)
        else:
            summary.setdefault(name, total if name == "sum" else None)
    return _finished(summary)


def merge_stats(parts: Iterable[Envelope | Mapping[str, Any]]) -> dict[Any, Summary]:
    """The statistics of a whole stream, from its envelopes or from their `attrs["stats"]`."""
    merged: dict[Any, Summary] = {}
    for part in parts:
        attrs = getattr(part, "attrs", {"stats": part})
        if "stats" not in attrs:
            raise ColumnError("An envelope has no statistics. Put a stats step in the chain.")
        for column, summary in attrs["stats"].items():
            merged[column] = _merged(merged[column], summary, column) if column in merged else dict(summary)
    return merged


def _merged(first: Summary, second: Summary, column: Any) -> Summary:
    a, b = ({name: np.asarray(value) for name, value in summary.items()} for summary in (first, second))
    # An empty column of arrays has no width, so its numbers are single and spread over any other.
    if a["count"].shape != b["count"].shape and a["count"].any() and b["count"].any():
        raise ColumnError(f"The arrays in {column!r} have another width from one envelope to the next.")
    count = a["count"] + b["count"]
    gap, share = np.nan_to_num(b["mean"] - a["mean"]), np.nan_to_num(_ratio(b["count"], count))
    summary = {name: _EXTREMES.get(name, np.add)(a[name], b[name]) for name in a if name in b}
    summary["mean"] = np.where(a["count"] > 0, a["mean"] + gap * share, b["mean"])
    summary["m2"] = summary["m2"] + gap**2 * a["count"] * share
    return _finished(summary)


def _finished(summary: Summary) -> Summary:
    variance = _ratio(summary["m2"], summary["count"] - 1)
    derived = {"var": variance, "std": np.sqrt(variance)}
    return {name: np.asarray(derived.get(name, value)).tolist() for name, value in summary.items()}


def _ratio(total: Array, count: Array) -> Array:
    return np.asarray(total / np.where(count > 0, count, np.nan))
