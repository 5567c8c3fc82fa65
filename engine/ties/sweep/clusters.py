"""The clusters that are alive in some world, and the distances between them."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import prefetch, step
from dendrograph.engine.ties.linkage import AVERAGE, WEIGHTED, merged_distance
from dendrograph.engine.ties.workspace import OutOfRoomError

ROW, KEY, SET, PATCH, HELD = range(5)
_AHEAD = 16
_ROUNDING = 1e-14


class Clusters(NamedTuple):
    """Slots `live[:used[0]]`, in ascending order, hold clusters.

    Attributes
    ----------
    distance
        A lower triangle. It is infinite between clusters that overlap.
    bound
        By slot: at most its distance to any lower slot that shares a world with it.
    fact
        ROW: the first of the starting clusters that it holds, or -1 in a free slot. KEY: what
        makes it the same cluster in two worlds. SET: the key of its items. PATCH: the tied
        clusters that it belongs with at this level, or -1. HELD: whether any world has it.
    """

    used: Ints
    live: Ints
    distance: Floats
    bound: Floats
    size: Floats
    fact: Ints

    @classmethod
    def starting(cls, triangle: Floats, size: Floats, keys: Ints, slots: int) -> "Clusters":
        rows = size.size
        distance = np.empty(slots * (slots - 1) // 2)
        distance[: triangle.size] = triangle
        fact = np.full((5, slots), -1)
        fact[ROW, :rows], fact[KEY, :rows], fact[SET, :rows] = np.arange(rows), keys, keys
        sizes = np.concatenate([size, np.zeros(slots - rows)])
        return cls(np.array([rows]), np.arange(slots), distance, np.zeros(slots), sizes, fact)


@step
def cell(a: int, b: int) -> int:
    """Return the place of two different rows in a lower triangle."""
    high = max(a, b)
    return (high * (high - 1) >> 1) + min(a, b)


@step
def between(clusters: Clusters, a: int, b: int) -> float:
    return np.inf if a == b else float(clusters.distance[cell(a, b)])


@step
def slot_of(
    clusters: Clusters, linkage: int, key: int, members: Ints, shares: Floats, level: float
) -> int:
    """Return the slot of the cluster that `members` form at `level`, adding it if it is new.

    `shares` are the members' weights in its distances to the rest.
    """
    count, live, fact = clusters.used[0], clusters.live, clusters.fact
    for slot in live[:count]:
        if fact[KEY, slot] == key:
            return int(slot)
    if count == live.size:
        raise OutOfRoomError
    new = count  # The lowest free slot, which is also its place in `live`.
    while new and live[new - 1] >= new:
        live[new] = live[new - 1]
        new -= 1
    live[new] = new
    clusters.used[0] += 1
    formula = AVERAGE if linkage == WEIGHTED else linkage
    for place in range(count + 1):
        other, ahead = live[place], live[min(place + _AHEAD, count)]
        prefetch(clusters.distance, cell(ahead, new))
        distance, weight = 0.0, 0.0
        for i in range(members.size):
            prefetch(clusters.distance, cell(ahead, members[i]))
            own = between(clusters, members[i], other)
            if i:
                size = clusters.size[other]
                own = merged_distance(formula, distance, own, level, weight, shares[i], size)
            distance, weight = own, weight + shares[i]
        if other != new:
            clusters.distance[cell(new, other)] = distance
    fact[KEY, new] = key
    fact[PATCH, new] = -1
    fact[ROW, new] = live.size
    fact[SET, new] = clusters.size[new] = 0
    for member in members:
        fact[ROW, new] = min(fact[ROW, new], fact[ROW, member])
        fact[SET, new] += fact[SET, member]
        clusters.size[new] += clusters.size[member]
    return _earlier_twin(clusters, new) if linkage == WEIGHTED else int(new)


@step
def _earlier_twin(clusters: Clusters, new: int) -> int:
    """Trade a new slot for one whose other tree on the same items gives the same distances."""
    live = clusters.live[: clusters.used[0]]
    for twin in live:
        if twin != new and clusters.fact[SET, twin] == clusters.fact[SET, new]:
            for other in live:
                own, theirs = between(clusters, new, other), between(clusters, twin, other)
                if min(own, theirs) < max(own, theirs) * (1 - _ROUNDING):
                    break
            else:
                for place in range(new, live.size - 1):
                    live[place] = live[place + 1]
                clusters.fact[ROW, new], clusters.used[0] = -1, live.size - 1
                return int(twin)
    return int(new)
