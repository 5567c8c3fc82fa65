"""Groups that hold under ties, and one item to stand for each (Leal et al. 2016)."""

import numpy as np

from dendrograph.engine.arrays import Floats, Ints, starts
from dendrograph.engine.compiled import workspace_kernel
from dendrograph.engine.core.cluster_table import ClusterTable, bit_items
from dendrograph.engine.errors import InputError
from dendrograph.engine.tolerance import TOLERANCE


def reliable(table: ClusterTable, least: float) -> ClusterTable:
    """Return the clusters whose `f_s` is at least `least`, largest first.

    Above one half, any two of them share a dendrogram, so they are nested or disjoint.
    """
    kept = table.take(table.certain | ((table.frequency >= least) & (least < 1)))
    return kept.take(np.argsort(-kept.size, kind="stable"))


def groups_below(nested: ClusterTable, height: float) -> Ints:
    """Return, for each item, the row of its largest cluster that is never above `height`, or -1."""
    group = np.full(len(nested.labels), -1)
    for row in np.flatnonzero(nested.max_height <= height * (1 + TOLERANCE)).tolist():
        items = bit_items(nested.bits[row])
        if group[items[0]] < 0:
            group[items] = row
    return group


def height_for(nested: ClusterTable, groups: int) -> float:
    """Return a height at which there are this many groups; -1 leaves every item alone."""
    items = len(nested.labels)
    smallest = np.full(items, -1)
    # By cluster: the height from which its items are in one group, and how many groups that saves.
    formed, joins = nested.max_height.copy(), nested.size - 1
    for row, bits in enumerate(nested.bits):
        members = bit_items(bits)
        if (above := smallest[members[0]]) >= 0:
            formed[row] = min(formed[row], formed[above])
            joins[above] -= members.size - 1
        smallest[members] = row
    order = np.argsort(formed)
    heights = np.r_[-1.0, formed[order]]
    counts = items - starts(joins[order])
    # Heights that tie are passed together.
    counts = counts[np.searchsorted(heights, heights + abs(heights) * TOLERANCE, "right") - 1]
    if groups not in counts:
        nearest = [*counts[counts < groups][:1].tolist(), *counts[counts > groups][-1:].tolist()]
        raise InputError(
            f"No height gives {groups} groups at this --min-frequency. The nearest that can be had "
            f"{'are' if len(nearest) > 1 else 'is'} {' and '.join(map(str, nearest))}."
        )
    return float(heights[counts == groups][0])


def medoids(distances: Floats, count: int, items: Ints) -> Ints:
    """Return those of the ascending `items` whose summed distance to the others is least."""
    sums = np.zeros(items.size)
    _sum_distances(distances, count, items, sums)
    return _least(items, sums)


def nearest_to_centroid(points: Floats, items: Ints) -> Ints:
    """Return those of the `items` that are nearest to their mean, by Euclidean distance."""
    own = points[items] - points[items[0]]
    return _least(items, np.linalg.norm(own - own.mean(axis=0), axis=1))


def _least(items: Ints, values: Floats) -> Ints:
    least: Ints = items[values <= values.min() * (1 + TOLERANCE)]
    return least


@workspace_kernel
def _sum_distances(distances: Floats, count: int, items: Ints, sums: Floats) -> None:
    for i in range(items.size):
        offset = items[i] * (2 * count - items[i] - 3) // 2 - 1
        for j in range(i + 1, items.size):
            sums[i] += distances[offset + items[j]]
            sums[j] += distances[offset + items[j]]
