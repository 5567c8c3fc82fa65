"""The dynamic clustering of Fustinoni et al. (2022): d∞* between centroids, at n² cost.

A merge can bring a cluster closer to a third, so nearest-neighbour chains do not apply. Instead
each pair belongs to its younger cluster, which remembers its nearest elder. That distance stays a
lower bound when the elder merges away, and is measured again only when it becomes the least.
"""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bools, Floats, Ints
from dendrograph.engine.compiled import hot_step, index, step, workspace_kernel
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.families.proximity import NOISE, box_distance, mean_of
from dendrograph.engine.tolerance import TOLERANCE
from dendrograph.loaders.families.boxes import Boxes, measure, put
from dendrograph.loaders.families.sieve import Sieve, holds, likely_nearest, put_log, remove, sift

WORK_AT_ONCE = 300_000_000
"""Coordinates compared in one call of the kernel."""

_SPARE = 600  # Coordinates of merged clusters that are not worth clearing away.
_SIFTED_OUTCOMES = 12  # With more, most elders would pass the sieve.
_CROWD = 16  # If more than one elder in this many passes the sieve, all are measured at once.
_NODES, _SLOTS, _ALIVE, _MEASURED, _TOUCHED, _WORK = range(6)


class _State(NamedTuple):
    """A clustering under way. Arrays run over nodes, but for `node_in`.

    Attributes
    ----------
    tally
        Nodes made, slots used, clusters alive, items measured, clusters touched, and work done.
    slot_of, node_in
        Clusters sit in the slots of the boxes by age.
    nearest, alone
        The nearest elder, and whether no other elder ties with it.
    bound
        A tournament: entry `len(bound) // 2 + node` is the distance to the nearest elder, and
        entry `k` is the lesser of entries `2k` and `2k + 1`.
    leader, touched
        The union-find forest of the clusters that merge at this level, and a list of them.
    """

    tally: Ints
    parent: Ints
    height: Floats
    size: Floats
    total: Floats
    magnitude: Floats
    slot_of: Ints
    node_in: Ints
    nearest: Ints
    alone: Bools
    bound: Floats
    leader: Ints
    touched: Ints


def box_dendrogram(labels: tuple[str, ...], points: Floats, weights: Floats) -> Dendrogram:
    """Cluster the rows of `points`, which are finite, under the aspect ratios `weights`.

    Pairs tied at the minimum merge at once, by connected component. Heights are the running
    maximum, and the root's is infinite if zeros keep its children out of each other's boxes.
    """
    items, outcomes = points.shape
    nodes = 2 * items - 1
    total = np.zeros((nodes, outcomes))
    total[:items] = points
    state = _State(
        tally=np.array([items, 0, items, 0, 0, 0], np.int64),
        parent=np.full(nodes, -1, np.int64),
        height=np.zeros(nodes),
        size=(np.arange(nodes) < items) * 1.0,
        total=total,
        magnitude=np.abs(total),
        slot_of=np.zeros(nodes, np.int64),
        node_in=np.zeros(nodes, np.int64),
        nearest=np.zeros(nodes, np.int64),
        alone=np.zeros(nodes, np.bool_),
        bound=np.full(2 << nodes.bit_length(), np.inf),
        leader=np.full(nodes, -1, np.int64),
        touched=np.zeros(items, np.int64),
    )
    boxes = Boxes.empty(nodes, weights)
    sieve = Sieve.empty(nodes, boxes.weights)
    while state.tally[_ALIVE] > 1:
        _advance(state, boxes, sieve, items, WORK_AT_ONCE // outcomes)
    made = state.tally[_NODES]
    return Dendrogram(labels, state.parent[:made].astype(np.int32), state.height[:made])


@workspace_kernel
def _advance(state: _State, boxes: Boxes, sieve: Sieve, items: int, work: int) -> None:
    tally = state.tally
    tally[_WORK] = 0
    while tally[_ALIVE] > 1 and tally[_WORK] < work:
        if tally[_MEASURED] < items:
            _enter(state, boxes, sieve, tally[_MEASURED])
            tally[_MEASURED] += 1
            continue
        level, node = state.bound[1], _least(state.bound)
        if level < np.inf and state.parent[state.nearest[node]] >= 0:
            _find_nearest(state, boxes, sieve, node)
            continue
        _connect(state, boxes, sieve, level)
        _merge(state, boxes, sieve, level)
        if tally[_SLOTS] > 9 * tally[_ALIVE] // 8 + _SPARE // boxes.weights.size:
            _close_gaps(state, boxes, sieve)


@hot_step
def _least(bound: Floats) -> int:
    entry, half = 1, bound.size // 2
    while entry < half:
        entry = 2 * entry + (bound[index(2 * entry)] > bound[1])
    return entry - half


@hot_step
def _set_bound(bound: Floats, node: int, value: float) -> None:
    entry = bound.size // 2 + node
    if bound[entry] == value:
        return
    bound[entry] = value
    while entry > 1:
        value, entry = min(value, bound[index(entry ^ 1)]), entry >> 1
        bound[index(entry)] = value


@hot_step
def _enter(state: _State, boxes: Boxes, sieve: Sieve, node: int) -> None:
    slot = state.tally[_SLOTS]
    state.tally[_SLOTS] += 1
    state.slot_of[node], state.node_in[slot] = slot, node
    for i in range(state.total.shape[1]):
        centre = mean_of(state.total[node, i], state.magnitude[node, i], state.size[node])
        put(boxes, slot, i, centre)
        put_log(sieve, slot, i, centre)
    _find_nearest(state, boxes, sieve, node)


@hot_step
def _tie_limit(distance: float) -> float:
    return distance * (1 + TOLERANCE) + NOISE


@hot_step
def _measure_near(boxes: Boxes, sieve: Sieve, slot: int) -> int:
    """Measure the elders that may tie with the nearest, and return how many `sieve` lists."""
    points, count, limit = boxes.centre.T[:, : boxes.weights.size], 0, np.inf
    likely = likely_nearest(sieve, slot) if boxes.weights.size <= _SIFTED_OUTCOMES else -1
    if likely >= 0:
        boxes.distance[likely] = box_distance(points, slot, likely, boxes.weights)
        limit = _tie_limit(boxes.distance[likely])
        count = sift(sieve, slot, limit, 4 + slot // _CROWD)
    if count > 1:
        for other in sieve.passed[:count]:
            boxes.distance[other] = box_distance(points, slot, other, boxes.weights)
    elif not count:
        measure(boxes, slot)
        for other in range(slot):
            if boxes.distance[other] <= limit and holds(sieve, other):
                sieve.passed[count], count = other, count + 1
                limit = min(limit, _tie_limit(boxes.distance[other]))
    return count


@step
def _find_nearest(state: _State, boxes: Boxes, sieve: Sieve, node: int) -> None:
    slot, least, second, found = state.slot_of[node], np.inf, np.inf, 0
    state.tally[_WORK] += slot
    for other in sieve.passed[: _measure_near(boxes, sieve, slot)]:
        distance = boxes.distance[other]
        if distance < second:
            found = other if distance < least else found
            least, second = min(least, distance), max(least, distance)
    state.nearest[node], state.alone[node] = state.node_in[found], second > _tie_limit(least)
    _set_bound(state.bound, node, least)


@hot_step
def _connect(state: _State, boxes: Boxes, sieve: Sieve, level: float) -> None:
    """Join the pairs that tie at `level` in `leader`."""
    state.tally[_TOUCHED] = 0
    if level == np.inf:
        for node in range(state.tally[_NODES]):
            if state.parent[node] < 0:
                _join(state, node, state.tally[_NODES] - 1)
        return
    limit = _tie_limit(level)
    while state.bound[1] <= limit:
        node = _least(state.bound)
        if state.parent[state.nearest[node]] >= 0:
            _find_nearest(state, boxes, sieve, node)
            continue
        _set_bound(state.bound, node, np.inf)
        if state.alone[node]:
            _join(state, node, state.nearest[node])
            continue
        for other in sieve.passed[: _measure_near(boxes, sieve, state.slot_of[node])]:
            if boxes.distance[other] <= limit:
                _join(state, node, state.node_in[other])


@hot_step
def _join(state: _State, first: int, second: int) -> None:
    for node in (first, second):
        if state.leader[node] < 0:
            state.leader[node] = state.touched[state.tally[_TOUCHED]] = node
            state.tally[_TOUCHED] += 1
    state.leader[_leader(state.leader, first)] = _leader(state.leader, second)


@hot_step
def _leader(leader: Ints, node: int) -> int:
    while leader[node] != node:
        leader[node] = leader[leader[node]]
        node = leader[node]
    return node


@hot_step
def _merge(state: _State, boxes: Boxes, sieve: Sieve, level: float) -> None:
    tally = state.tally
    born, touched = tally[_NODES], tally[_TOUCHED]
    height = max(level, state.height[born - 1])
    for i in range(touched):
        node = state.touched[i]
        leader = _leader(state.leader, node)
        if state.parent[leader] < 0:
            state.parent[leader] = tally[_NODES]
            tally[_NODES] += 1
        parent = state.parent[node] = state.parent[leader]
        state.height[parent] = height
        state.size[parent] += state.size[node]
        for outcome in range(state.total.shape[1]):
            state.total[parent, outcome] += state.total[node, outcome]
            state.magnitude[parent, outcome] += state.magnitude[node, outcome]
        remove(sieve, state.slot_of[node])
        _set_bound(state.bound, node, np.inf)
    tally[_ALIVE] += tally[_NODES] - born - touched
    for node in range(born, tally[_NODES]):
        _enter(state, boxes, sieve, node)


@hot_step
def _close_gaps(state: _State, boxes: Boxes, sieve: Sieve) -> None:
    kept = 0
    for slot in range(state.tally[_SLOTS]):
        node = state.node_in[slot]
        if state.parent[node] < 0:
            state.slot_of[node], state.node_in[kept] = kept, node
            for outcome in range(state.total.shape[1]):
                boxes.centre[outcome, kept] = boxes.centre[outcome, slot]
                boxes.rate[outcome, kept] = boxes.rate[outcome, slot]
                sieve.logs[outcome, kept] = sieve.logs[outcome, slot]
            kept += 1
    state.tally[_SLOTS] = kept
