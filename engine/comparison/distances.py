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

LEAST_FREQUENCY = 0.1  # MrBayes's default, for the spread.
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
    cells = _common_cells(table)
    count = cells.shape[2]
    found = np.full((count, count, 3), [0, np.nan, np.nan])
    common = _common(cells[0])
    inexact = (cells[2] > cells[1]).any(axis=0)
    for a in range(count - 1):
        rest = slice(a + 1, count)
        counted = common[:, a, None] | common[:, rest]
        divisor = 2**0.5 * np.maximum(counted.sum(axis=0), 1)
        gaps = [np.abs(cells[0, :, rest] - cells[0, :, a, None])]
        if inexact.any():
            (low, high), (lows, highs) = cells[1:, :, a, None], cells[1:, :, rest]
            gaps.append(np.maximum(np.maximum(lows - high, low - highs), 0))
            gaps.append(np.maximum(highs - low, high - lows))
        for part, gap in enumerate(gaps):
            found[a, rest, part] = found[rest, a, part] = (gap * counted).sum(axis=0) / divisor
    found[~(inexact | inexact[:, None]), 1:] = np.nan
    return found


def spread(table: Joined) -> Floats:
    """Return the mean standard deviation of a cluster's frequencies, as MrBayes defines it.

    Its bounds are those that the intervals and floors of the frequencies allow.
    """
    value, low, high = _common_cells(table)
    if not value.size:
        return np.array([0, np.nan, np.nan])
    deviation = value.std(axis=1, ddof=1)
    # A standard deviation moves by no more than the length of the change in its values.
    reach = (
        np.linalg.norm(np.maximum(value - low, high - value), axis=1) / (value.shape[1] - 1) ** 0.5
    )
    bounds = np.maximum(deviation - reach, 0).mean(), (deviation + reach).mean()
    return np.array([deviation.mean(), *(bounds if reach.any() else (np.nan, np.nan))])


def _common(frequency: Floats) -> Bools:
    return frequency >= LEAST_FREQUENCY - 1e-12


def _common_cells(table: Joined) -> Floats:
    """The value and bounds of the clusters that are common somewhere. Below a floor it is 0."""
    rows = _common(table.frequency).any(axis=1)
    return np.stack([np.nan_to_num(table.frequency[rows]), *(side[rows] for side in table.bounds)])
