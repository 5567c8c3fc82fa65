"""Forced merges along chains of nearest neighbours (Murtagh 1983), without the whole matrix.

Only merged clusters and the last few items of the chain hold a row of distances. The caller gives
an item's distances when `follow` asks for them. The linkage must be reducible.
"""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bools, Floats, Ints
from dendrograph.engine.compiled import hot_step, index, prefetch, step, wide, workspace_kernel
from dendrograph.engine.ties.linkage import Rule, height_of, level_top, merged_distance
from dendrograph.engine.ties.stepwise.growth import Growth, record
from dendrograph.engine.ties.stepwise.matrix import NEVER, Matrix, as_bits, cell, from_bits

_PLACE = 2**15 - 1  # The last bits of a distance make way for its place; no input has more items.
LIVE, HELD, _DEPTH = range(3)
DONE, TIED = -1, -2
_KEPT = 8  # An item further back in the chain gives up its row.
_AHEAD = 32


class Chains(NamedTuple):
    """The clusters stand in the first LIVE places. After a merge, the last moves into the gap.

    Attributes
    ----------
    zero
        A pair that is no further apart than this counts as tied.
    item, size, aside, row
        By place: its first item, its number of items, whether a tie holds it up, and its row or -1.
    carried
        What else the caller keeps by place, in any number of rows.
    place, start
        By row, of which the first HELD are in use: its cluster, and where it starts in `distance`.
    """

    zero: float
    used: Ints
    chain: Ints
    item: Ints
    size: Floats
    aside: Bools
    row: Ints
    carried: Floats
    place: Ints
    start: Ints
    distance: Floats

    @classmethod
    def holding(cls, carried: Floats, zero: float = -1.0) -> "Chains":
        """Make room for an item a column of `carried`. Memory is taken only as rows are used."""
        items = carried.shape[1]
        rows = items // 2 + _KEPT + 1
        width = 8 * (items // 8 | 1) + 16  # An odd number of cache lines spreads a column out.
        chain, item, row, place = np.empty((4, items), np.int64)
        size, aside, start = np.empty(items), np.empty(items, np.bool_), np.arange(rows) * width
        used, distance = np.empty(3, np.int64), np.empty(rows * width)
        return cls(zero, used, chain, item, size, aside, row, carried, place, start, distance)


@workspace_kernel
def open_places(chains: Chains) -> None:
    """Start from the items."""
    items = chains.item.size
    chains.used[LIVE], chains.used[HELD], chains.used[_DEPTH] = items, 0, 1
    for place in range(items):
        chains.item[place] = chains.chain[place] = place
        chains.size[place], chains.aside[place], chains.row[place] = 1.0, False, -1


@hot_step
def follow(chains: Chains, rule: Rule, growth: Growth) -> int:
    """Merge until DONE or TIED, or else return the place of an item that needs its row.

    Write its distances to the items, by place, from `free_row` on, and then call `admit`.
    """
    used, chain, distance = chains.used, chains.chain, chains.distance
    while used[LIVE] > 1:
        depth = used[_DEPTH]
        a, b = chain[index(depth - 1)], chain[index(max(depth - 2, 0))]
        if chains.row[index(a)] < 0:
            return int(a)
        own = distance[chains.start[index(chains.row[index(a)])] :]
        nearest = _nearest(own, used[LIVE])
        if depth == 1 or own[index(nearest)] < own[index(b)]:
            if chains.aside[index(nearest)] or depth == chain.size:
                return TIED
            chain[index(depth)], used[_DEPTH] = nearest, depth + 1
            if depth >= _KEPT:
                _drop_item(chains, chain[depth - _KEPT])
        elif chains.row[index(b)] < 0:
            return int(b)
        elif not _merge(chains, rule, growth, min(a, b), max(a, b)):
            return TIED
    return DONE


@hot_step
def free_row(chains: Chains) -> int:
    return int(chains.start[index(chains.used[HELD])])


@hot_step
def admit(chains: Chains, rule: Rule, item: int) -> None:
    """Give the free row to the item in this place, and add its distances to merged clusters."""
    held, distance, start = chains.used[HELD], chains.distance, chains.start
    own = distance[free_row(chains) :]
    for place in range(chains.used[LIVE] if rule.squared else 0):
        own[place] *= own[place]
    for row in range(held):
        if row + _AHEAD < held:
            prefetch(distance, start[index(row + _AHEAD)] + item)
        own[index(chains.place[row])] = distance[index(start[row] + item)]
    own[index(item)], chains.row[index(item)], chains.place[index(held)] = np.inf, held, item
    chains.used[HELD] = held + 1


@step
def set_aside(chains: Chains) -> bool:
    """Give up the chain that is TIED, and start another if any cluster is still free."""
    for place in chains.chain[: chains.used[_DEPTH]]:
        chains.aside[place] = True
        _drop_item(chains, place)
    for place in range(chains.used[LIVE]):
        if not chains.aside[place]:
            chains.chain[0], chains.used[_DEPTH] = place, 1
            return True
    return False


@workspace_kernel
def hand_over(chains: Chains, places: Ints, matrix: Matrix) -> None:
    """Write the rows that are held into a matrix whose rows are these `places`."""
    for a, place in enumerate(places):
        if chains.row[place] >= 0:
            own = chains.distance[chains.start[chains.row[place]] :]
            for b in range(places.size):
                if b != a:
                    matrix.distance[cell(matrix, a, b)] = own[places[b]]


@hot_step
def _nearest(row: Floats, live: int) -> int:
    """Return the nearest place, or one so little further that the test for ties will stop it."""
    least = NEVER
    for place in range(live):
        least = min(least, as_bits(row[place]) & ~_PLACE | place)
    return least & _PLACE


@hot_step
def _drop_item(chains: Chains, place: int) -> None:
    if chains.size[index(place)] == 1 and chains.row[index(place)] >= 0:
        _drop_row(chains, place)


@hot_step
def _drop_row(chains: Chains, place: int) -> None:
    chains.used[HELD] -= 1
    row, last, start = index(chains.row[index(place)]), index(chains.used[HELD]), chains.start
    start[row], start[last], chains.place[row] = start[last], start[row], chains.place[last]
    chains.row[index(chains.place[row])], chains.row[index(place)] = row, -1


@hot_step
def _merge(chains: Chains, rule: Rule, growth: Growth, a: int, b: int) -> bool:
    """Merge place `b` into `a`, if they are nearer to each other than to anything else."""
    live, size, distance = chains.used[LIVE], chains.size, chains.distance
    kept, gone = distance[chains.start[chains.row[a]] :], distance[chains.start[chains.row[b]] :]
    between, third, size_a, size_b = kept[b], NEVER, size[a], size[b]
    kept[b] = gone[a] = np.inf
    for j in range(live):
        third = min(third, as_bits(kept[j]), as_bits(gone[j]))
    if from_bits(third) <= level_top(rule, between) or between <= chains.zero:
        kept[b] = gone[a] = between
        return False
    for j in range(live):
        kept[j] = merged_distance(rule.linkage, kept[j], gone[j], between, size_a, size_b, size[j])
    record(growth, a, b, height_of(rule, between))
    size[a], chains.item[a] = size_a + size_b, min(chains.item[a], chains.item[b])
    _drop_row(chains, b)
    held, last = chains.used[HELD], live - 1
    for row in range(held):
        start = chains.start[row]
        if row + _AHEAD < held:
            prefetch(distance, chains.start[index(row + _AHEAD)] + a)
            prefetch(distance, chains.start[index(row + _AHEAD)] + b)
        distance[index(start + a)] = kept[index(chains.place[row])]
        distance[index(start + b)] = distance[index(start + last)]
    _fill_gap(chains, growth, b, wide(last))
    depth = chains.used[_DEPTH] - 2
    if not depth:
        chains.chain[0] = a
    chains.used[LIVE], chains.used[_DEPTH] = last, max(depth, 1)
    return True


@hot_step
def _fill_gap(chains: Chains, growth: Growth, gap: int, last: int) -> None:
    chain, to, of = chains.chain, index(gap), index(last)
    chains.item[to], chains.size[to] = chains.item[of], chains.size[of]
    chains.aside[to], chains.row[to] = chains.aside[of], chains.row[of]
    growth.node[to] = growth.node[of]
    if chains.row[to] >= 0:
        chains.place[index(chains.row[to])] = gap
    for column in range(len(chains.carried)):
        chains.carried[column, to] = chains.carried[column, of]
    for link in range(chains.used[_DEPTH]):
        chain[link] = min(gap if chain[link] == last else chain[link], last - 1)
