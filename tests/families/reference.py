"""The procedure of Fustinoni et al. (2022) as they draw it, slow and in exact arithmetic."""

from fractions import Fraction
from itertools import combinations, permutations, product
from math import inf

import networkx
import numpy as np
import pandas as pd

from dendrograph.loaders.families.clustering import box_dendrogram


def holds(centre, other, size, weights):
    return all(
        abs(q - p) <= size * w * abs(p) for p, q, w in zip(centre, other, weights, strict=True)
    )


def geometric(points, weights):
    """Grow a box around every centre until one holds another. Return each cluster's height."""
    points = [[Fraction(x) for x in point] for point in points]
    weights = [Fraction(w) for w in weights]
    groups, heights, largest = [frozenset([i]) for i in range(len(points))], {}, 0
    while len(groups) > 1:
        centres = {
            group: [
                sum(column) / len(group) for column in zip(*(points[i] for i in group), strict=True)
            ]
            for group in groups
        }
        # What a box holds changes only when one of its faces passes a centre.
        sizes = {0} | {
            abs(q - p) / (w * abs(p))
            for one, other in permutations(centres.values(), 2)
            for p, q, w in zip(one, other, weights, strict=True)
            if p
        }
        for size in [*sorted(sizes), inf]:
            touching = networkx.Graph(
                (a, b)
                for a, b in permutations(groups, 2)
                if size == inf or holds(centres[a], centres[b], size, weights)
            )
            if touching:
                break
        largest = max(largest, size)
        for component in networkx.connected_components(touching):
            merged = frozenset().union(*component)
            groups = [group for group in groups if group not in component] + [merged]
            heights[merged] = float(largest)
    return heights


def clustered(points, weights=None):
    points = np.array(points, float).reshape(len(points), -1)
    weights = np.ones(points.shape[1]) if weights is None else np.array(weights, float)
    return box_dendrogram(tuple(f"{i:05}" for i in range(len(points))), points, weights)


def heights_of(tree):
    items = len(tree.labels)
    below = [{node} if node < items else set() for node in range(tree.parent.size)]
    for node, parent in enumerate(tree.parent[:-1]):
        below[parent] |= below[node]
    return {frozenset(below[node]): tree.height[node] for node in range(items, len(below))}


def proximity(p, q, weights):
    def reach(centre, other):
        gaps = zip(centre, other, weights, strict=True)
        return max(0 if a == b else abs(b - a) / (w * abs(a)) if a else inf for a, b, w in gaps)

    return min(reach(p, q), reach(q, p))


def summed(reductions):
    return sum(r.weight * np.equal.outer(r.clique, r.clique) for r in reductions)


def components(matrix, least):
    pairs = [pair for pair in combinations(range(len(matrix)), 2) if matrix[pair] >= least]
    return sorted(tuple(sorted(c)) for c in networkx.connected_components(networkx.Graph(pairs)))


def factorial(levels, effect, seed, conditions=3, noise=0.02):
    """Return a full factorial design whose outcomes x and y are `effect(row)` times noise."""
    rng = np.random.default_rng(seed)
    settings = product(*map(range, levels.values()), range(conditions))
    table = pd.DataFrame(settings, columns=[*levels, "run"])
    for outcome, unit in (("x", 10), ("y", 300)):
        scatter = np.exp(noise * rng.standard_normal(len(table)))
        table[outcome] = unit * (1 + table.run) * effect(table) * scatter
    return table
