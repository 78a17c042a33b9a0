"""Weighted means of many small groups of measurements at once, as the Particle Data Group forms them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from sciwidgets.processors.cells import Floats, Indexes, Mask

_CHANCE = 0.05
_OUTLIER_SIGMAS = 3
# From the median deviation of a normal distribution to its standard deviation.
_MAD_TO_SIGMA = 1.4826
_ROUNDS = 200


class Means(NamedTuple):
    value: Floats
    minus: Floats
    plus: Floats
    # By how much the scatter widened the errors, and whether it is more than chance would give.
    scale: Floats
    scattered: Mask


def weighted_means(owners: Indexes, count: int, values: Floats, minus: Floats, plus: Floats) -> Means:
    """The mean of each of `count` groups. Values with NaN errors count alike, for a standard error."""
    plain = np.isnan(minus)
    minus, plus = np.where(plain, 1, minus), np.where(plain, 1, plus)

    def total(terms: Floats) -> Floats:
        return np.asarray(np.bincount(owners, terms, count), dtype=np.float64)

    with np.errstate(all="ignore"):
        errors = _errors_towards_mean(owners, count, values, minus, plus)
        mean = total(values / errors**2) / total(errors**-2.0)
        chi_squared = total(((values - mean[owners]) / errors) ** 2)
        freedom = np.maximum(np.bincount(owners, minlength=count) - 1, 0)
        scatter, is_plain = np.sqrt(chi_squared / freedom), total(plain.astype(float)) > 0
        scale = np.where(is_plain, scatter, np.maximum(scatter, 1))
        limits = chdtri(np.arange(freedom.max(initial=0) + 1), _CHANCE)[freedom]
        lower, upper = (scale / np.sqrt(total(side**-2.0)) for side in (minus, plus))
    return Means(mean, lower, upper, np.where(is_plain, np.nan, scale), ~is_plain & (chi_squared > limits))


def _errors_towards_mean(owners: Indexes, count: int, values: Floats, minus: Floats, plus: Floats) -> Floats:
    """A value's lower error if the mean lies below its interval, its upper if above, and else a blend."""
    errors = (minus + plus) / 2
    moving = np.abs(plus - minus) > errors * 1e-6
    rows = np.arange(len(owners))
    for _ in range(_ROUNDS):
        rows = rows[(np.bincount(owners[rows], moving, count) > 0)[owners[rows]]]
        if not len(rows):
            break
        own, value, below, above, error = owners[rows], values[rows], minus[rows], plus[rows], errors[rows]
        mean = np.bincount(own, value / error**2, count)[own] / np.bincount(own, error**-2.0, count)[own]
        wanted = below + (above - below) * np.clip((mean - value + below) / (below + above), 0, 1)
        moving = np.abs(wanted - error) > error * 1e-6
        errors[rows] = wanted
    return errors


def outliers(owners: Indexes, count: int, values: Floats, minus: Floats, plus: Floats) -> Mask:
    """Values far from their group's median, by their errors and the others' scatter. Of two, neither is."""
    middles = _middles(owners, count, values)
    offsets = values - values[middles].mean(axis=0)
    errors = np.hypot(np.where(offsets > 0, minus, plus), ((minus + plus) / 2)[middles].mean(axis=0))
    sigmas = np.abs(offsets) / np.maximum(errors, np.finfo(float).tiny ** 0.5)
    usual = np.maximum(_MAD_TO_SIGMA * sigmas[_middles(owners, count, sigmas)].mean(axis=0), 1)
    return np.asarray((sigmas > _OUTLIER_SIGMAS * usual) & (np.bincount(owners, minlength=count) > 2)[owners])


def _middles(owners: Indexes, count: int, values: Floats) -> Indexes:
    """For each value, the two rows whose mean is the median of its group."""
    order, sizes = np.lexsort((values, owners)), np.bincount(owners, minlength=count)
    starts, sizes = (sizes.cumsum() - sizes)[owners], sizes[owners]
    return np.asarray(order[np.array([starts + (sizes - 1) // 2, starts + sizes // 2])])
