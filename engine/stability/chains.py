"""A quick agglomeration for the many small replicates that have no ties.

It follows chains of nearest neighbours (Murtagh 1983) in a square matrix, whose rows vectorise.
That doubles the memory, so it is for few items only.
"""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bools, Floats, Ints
from dendrograph.engine.compiled import hot_step, index, step, wide, workspace_kernel
from dendrograph.engine.core.dendrogram import Stack
from dendrograph.engine.ties.linkage import Rule, height_of, level_top, merged_distance
from dendrograph.engine.ties.stepwise.matrix import NEVER, as_bits, from_bits

MAX_ITEMS = 1_500
_PLACE = 2**11 - 1  # The last bits of a distance, which make way for the number of its row.


class _Clusters(NamedTuple):
    """The live clusters are the first rows. After a merge, the last moves into the freed row."""

    square: Floats
    size: Floats
    node: Ints
    chain: Ints


def fill_untied(trees: Stack, distances: Floats, rule: Rule) -> Bools:
    """Fill in each tree that is the only one of its row of `distances`, and tell which those are.

    Their nodes are not in merge order.
    """
    items, untied = len(trees.labels), np.zeros(len(trees), np.bool_)
    if items <= MAX_ITEMS and rule.reducible:
        node, chain = np.empty(items, np.int64), np.empty(items, np.int64)
        clusters = _Clusters(np.empty((items, items)), np.empty(items), node, chain)
        _agglomerate_each(distances, rule, clusters, trees.parent, trees.height, untied)
    return untied


@workspace_kernel
def _agglomerate_each(
    distances: Floats, rule: Rule, clusters: _Clusters, parent: Ints, height: Floats, untied: Bools
) -> None:
    for tree in range(untied.size):
        _start(distances[tree], rule.squared, clusters)
        untied[tree] = _agglomerate(rule, clusters, parent[tree], height[tree])


@step
def _start(distances: Floats, squared: bool, clusters: _Clusters) -> None:
    square, start = clusters.square, 0
    for i in range(len(square)):
        later, row = distances[start:], square[i, i + 1 :]
        for j in range(row.size):
            row[j] = later[j] * later[j] if squared else later[j]
        for j in range(i):
            square[i, j] = square[j, i]
        square[i, i], start = np.inf, start + row.size
        clusters.size[i], clusters.node[i], clusters.chain[i] = 1, i, 0


@step
def _agglomerate(rule: Rule, clusters: _Clusters, parent: Ints, height: Floats) -> bool:
    square, size, node, chain = clusters
    items, depth = len(square), 1
    for live in range(items, 1, -1):
        a, b = index(chain[depth - 1]), index(chain[max(depth - 2, 0)])
        while depth < items:
            nearest = index(_nearest(square[a], live))
            if depth > 1 and square[a, b] <= square[a, nearest]:
                break
            chain[depth], depth, a, b = nearest, depth + 1, nearest, a
        a, b, depth = min(a, b), max(a, b), max(depth - 2, 1)
        between = square[a, b]
        third = _merge_rows(rule.linkage, square[a], square[b], a, b, size, live)
        # Only a pair that is nearer to each other than to anything else is in every dendrogram.
        if third <= level_top(rule, between):
            return False
        new, last = 2 * items - live, index(live - 1)
        parent[node[a]] = parent[node[b]] = new
        height[new], size[a], node[a] = height_of(rule, between), size[a] + size[b], new
        size[b], node[b] = size[last], node[last]
        for row in range(live - 1):
            square[b, row] = square[row, b] = square[last, row]
            square[row, a] = square[a, row]
        square[b, a] = square[a, b] = square[a, last]
        square[a, a] = square[b, b] = np.inf
        for place in range(depth):  # An empty chain starts again from any live row.
            moved = chain[place] == live - 1
            chain[place] = min(wide(b) if moved else chain[place], live - 2)
    return True


@hot_step
def _nearest(row: Floats, live: int) -> int:
    """Return the nearest row, or one so little further that the test for ties will stop it."""
    least = NEVER
    for j in range(live):
        least = min(least, as_bits(row[j]) & ~_PLACE | j)
    return least & _PLACE


@hot_step
def _merge_rows(
    linkage: int, kept: Floats, gone: Floats, a: int, b: int, size: Floats, live: int
) -> float:
    """Make `kept` the row of the union, and return the parts' least distance to a third cluster."""
    between, least, size_a, size_b = kept[b], NEVER, size[a], size[b]
    kept[b] = gone[a] = np.inf
    for j in range(live):
        least = min(least, as_bits(kept[j]), as_bits(gone[j]))
    for j in range(live):
        kept[j] = merged_distance(linkage, kept[j], gone[j], between, size_a, size_b, size[j])
    return from_bits(least)
