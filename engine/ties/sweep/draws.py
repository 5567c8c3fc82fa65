"""Random endings of a tie that is too large to list, weighted so that their sum is unbiased.

Two tied groups of a and b clusters merge at the rate a + b − 1. A forest of J merges has
J! / Π(a + b − 1) orders, so its weight is the product of the total rates divided by J!. No draw
meets a dead end, and on a clique all draws weigh the same.
"""

import math
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import step
from dendrograph.engine.ties.linkage import Rule, merged_distance
from dendrograph.engine.ties.streams import uniform
from dendrograph.engine.ties.sweep.clusters import Clusters, between, cell
from dendrograph.engine.ties.sweep.groups import SIZE, Groups, add_split, record_group
from dendrograph.engine.ties.sweep.tape import Tape


class Draws(NamedTuple):
    """Scratch space. By row of the triangle `distance`: its group, items and total rate."""

    distance: Floats
    group: Ints
    size: Floats
    rate: Ints

    @classmethod
    def holding(cls, rows: int) -> "Draws":
        triangle = np.empty(rows * (rows - 1) // 2)
        return cls(triangle, np.empty(rows, np.int64), np.empty(rows), np.empty(rows, np.int64))


@step
def draw_ending(
    draws: Draws,
    groups: Groups,
    clusters: Clusters,
    rule: Rule,
    tape: Tape,
    top: float,
    stream: Ints,
) -> tuple[int, float]:
    """Merge the started tie at random. Count the `draws.group` left, and give the log weight."""
    left, rate = groups.used[0], draws.rate
    for a in range(left):
        draws.group[a], draws.size[a], rate[a] = a, clusters.size[groups.tie[a]], 0
        for b in range(a):
            distance = draws.distance[cell(a, b)] = between(clusters, groups.tie[a], groups.tie[b])
            rate[a] += distance <= top
            rate[b] += distance <= top
    weight, merges = 0.0, 0
    while True:
        total = 0
        for a in range(left):
            total += rate[a]
        if not total:
            return left, weight
        merges += 1
        weight += math.log(total / (2 * merges))  # The total counts each pair from both ends.
        point = int(uniform(stream) * total)
        a, b = 0, -1
        while point >= rate[a]:
            point -= rate[a]
            a += 1
        while point >= 0:
            b += 1
            point -= _rate(draws, groups, top, a, b)
        a, b = min(a, b), max(a, b)
        new, level = groups.used[0], draws.distance[cell(a, b)]
        add_split(groups, rule.linkage, draws.group[a], draws.group[b], new)
        record_group(groups, clusters, rule, tape, level, new)
        _merge(draws, groups, rule, top, a, b, left)
        left -= 1


@step
def shortfall(weights: Floats, total: float) -> float:
    """Return how far the log `total` of some log `weights` is below that of their log-normal law.

    Once their variance passes the logarithm of their number, the draws that carry the mean are
    too rare to be met. Every repeat then falls short alike, so their spread does not show it.
    """
    mean = variance = 0.0
    for weight in weights:
        mean += weight / weights.size
    for weight in weights:
        variance += (weight - mean) ** 2 / weights.size
    draws = math.log(weights.size)
    return max(0.0, mean + variance / 2 + draws - total) if variance > draws else 0.0


@step
def _rate(draws: Draws, groups: Groups, top: float, a: int, b: int) -> int:
    if a == b or draws.distance[cell(a, b)] > top:
        return 0
    return int(groups.fact[SIZE, draws.group[a]] + groups.fact[SIZE, draws.group[b]] - 1)


@step
def _merge(draws: Draws, groups: Groups, rule: Rule, top: float, a: int, b: int, left: int) -> None:
    """Put the newest group in row `a`, and move the last row to row `b`."""
    distance, size, rate, last = draws.distance, draws.size, draws.rate, left - 1
    new, level = groups.used[0] - 1, distance[cell(a, b)]
    rate[a] = 0
    for x in range(left):
        if x != a and x != b:
            rate[x] -= _rate(draws, groups, top, a, x) + _rate(draws, groups, top, b, x)
            ax, bx = distance[cell(a, x)], distance[cell(b, x)]
            ax = merged_distance(rule.linkage, ax, bx, level, size[a], size[b], size[x])
            distance[cell(a, x)] = ax
            if ax <= top:
                gained = groups.fact[SIZE, new] + groups.fact[SIZE, draws.group[x]] - 1
                rate[x] += gained
                rate[a] += gained
    draws.group[a], size[a] = new, size[a] + size[b]
    for x in range(last):
        if x != b:
            distance[cell(b, x)] = distance[cell(last, x)]
    draws.group[b], size[b], rate[b] = draws.group[last], size[last], rate[last]
