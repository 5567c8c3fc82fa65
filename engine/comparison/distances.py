"""How far apart collections are. Each distance is a value, a low bound and a high bound."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from dendrograph.engine.arrays import Bools, Floats, Ints
from dendrograph.engine.comparison.table import Column, Joined, join
from dendrograph.engine.trees.intervals import mean_interval

if TYPE_CHECKING:
    from dendrograph.engine.core.collection import Collection

LEAST_FREQUENCY = 0.1 - 1e-12  # MrBayes's default, for the spread.
_UNIT = 2.0**32


def robinson_foulds(
    table: Joined, columns: Sequence[Column], listed: Mapping[int, Collection]
) -> Floats:
    """Return the mean number of clusters in only one of two independently drawn dendrograms.

    `listed` has the dendrograms of each column that is estimated or has a floor. They stand in
    for it, since a floor hides part of the sum, and only they show how the sum varies.
    """
    if listed:
        columns = list(columns)
        for number, collection in listed.items():
            own = collection.clusters
            columns[number] = Column(own.bits, own.frequency, own.low, own.high)
        table = join(table.labels, table.rooted, columns)
    f = table.frequency
    only = f.T @ (1 - f)
    value = np.maximum(only + only.T, 0)
    most = 2 * (len(table.labels) - 2 - (not table.rooted))
    errors = np.zeros((2, *value.shape))
    sampled = np.zeros(len(columns), np.bool_)
    for number, collection in listed.items():
        if collection.sample:
            sampled[number] = True
            errors[:, number] = _errors(collection, table.rows[number], f, most)
    # Two samples err independently. A sample against itself errs twice, in step.
    below, above = np.hypot(errors, errors.transpose(0, 2, 1)) * (
        1 + (2**0.5 - 1) * np.eye(len(value))
    )
    bounds = np.clip([value - below, value + above], 0, most)
    return np.stack([value, *np.where(sampled | sampled[:, None], bounds, np.nan)], axis=-1)


def _errors(sample: Collection, rows: Ints, f: Floats, most: int) -> Floats:
    """How far below and above its mean distance to each column a sample's interval reaches."""
    from dendrograph.engine.core.folds import sum_up

    items, errors = sample.dag.items, np.empty((2, f.shape[1]))
    share = sample.weights / sample.total
    for column in range(f.shape[1]):
        # Holding a cluster costs 1 − f, and lacking it costs f.
        cost = np.r_[np.zeros(items), np.r_[1 - 2 * f[:, column], 0][rows[sample.cluster]]]
        summed = sum_up(sample.dag, (cost[:, None] * _UNIT).astype(np.int64))[sample.roots, 0]
        distance = np.clip((summed / _UNIT + f[:, column].sum()) / most, 0, 1)
        mean = float(share @ distance)
        low, high = mean_interval(mean, float(share @ distance**2), sample.total)
        errors[:, column] = most * (mean - low), most * (high - mean)
    return errors


def spreads(table: Joined) -> Floats:
    """Return the `spread` of each pair of collections."""
    cells = _cells(table)
    count = cells.shape[2]
    found = np.full((count, count, 3), [0, np.nan, np.nan])
    common = cells >= LEAST_FREQUENCY
    inexact = (cells[2] > cells[1]).any(axis=0)
    for a in range(count - 1):
        rest = slice(a + 1, count)
        counted = common[:, :, a, None] | common[:, :, rest]
        gap = np.abs(cells[0, :, rest] - cells[0, :, a, None])
        found[a, rest, 0] = (gap * counted[0]).sum(axis=0) / np.maximum(counted[0].sum(axis=0), 1)
        if inexact[a:].any():
            (low, high), (lows, highs) = cells[1:, :, a, None], cells[1:, :, rest]
            least = np.maximum(np.maximum(lows - high, low - highs), 0)
            most = np.maximum(highs - low, high - lows)
            found[a, rest, 1:] = _mean_bounds(least, most, counted[1], counted[2]).T
        found[rest, a] = found[a, rest]
    found[~(inexact | inexact[:, None]), 1:] = np.nan
    return np.asarray(found / 2**0.5)


def spread(table: Joined) -> Floats:
    """Return the mean standard deviation of a cluster's frequencies, as MrBayes defines it.

    Its bounds are those that the intervals and floors of the frequencies allow.
    """
    value, low, high = cells = _cells(table)
    counted, sure, possible = np.asarray((cells >= LEAST_FREQUENCY).any(axis=2))
    deviation = value.std(axis=1, ddof=1)
    mean = deviation[counted].sum() / max(counted.sum(), 1)
    if (low == high).all():
        return np.array([mean, np.nan, np.nan])
    # A standard deviation moves by no more than the length of the change in its values.
    change = np.linalg.norm(np.maximum(value - low, high - value), axis=1)
    reach = change / (value.shape[1] - 1) ** 0.5
    bounds = _mean_bounds(np.maximum(deviation - reach, 0), deviation + reach, sure, possible)
    return np.array([mean, *bounds])


def _mean_bounds(low: Floats, high: Floats, sure: Bools, possible: Bools) -> Floats:
    """Bound the mean of each column over its `sure` rows and any choice of its `possible` ones."""

    def least(values: Floats) -> Floats:
        ordered = np.sort(np.where(possible & ~sure, values, np.inf), axis=0)
        sums = np.cumsum(np.concatenate([[(values * sure).sum(axis=0)], ordered]), axis=0)
        counts = np.add.outer(np.arange(len(sums)), sure.sum(axis=0))
        return np.asarray((sums / np.maximum(counts, 1)).min(axis=0))

    return np.array([least(low), np.abs(least(-high))])


def _cells(table: Joined) -> Floats:
    """The value and bounds of the clusters that may be common somewhere. Below a floor it is 0."""
    rows = (table.bounds[1] >= LEAST_FREQUENCY).any(axis=1)
    return np.stack([np.nan_to_num(table.frequency[rows]), *(side[rows] for side in table.bounds)])
