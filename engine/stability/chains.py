"""A quick agglomeration for the many small replicates that have no ties.

It follows chains of nearest neighbours (Murtagh 1983) in a square matrix, whose rows vectorise.
That doubles the memory, so it is for few items only.
"""

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import kernel, step
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.ties.linkage import Rule, height_of, level_top, merged_distance
from dendrograph.engine.ties.stepwise.matrix import NEVER, as_bits, from_bits

MAX_ITEMS = 1_500


def untied(labels: tuple[str, ...], distances: Floats, rule: Rule) -> Dendrogram | None:
    """Return the only dendrogram, or None if there may be others. Nodes are not in merge order."""
    items = len(labels)
    if items > MAX_ITEMS or not rule.reducible:
        return None
    parent, height = np.empty(2 * items - 1, np.int32), np.zeros(2 * items - 1)
    found = _agglomerate(distances, rule, np.empty((items, items)), parent, height)
    return Dendrogram(labels, parent, height) if found else None


@kernel
def _agglomerate(
    distances: Floats, rule: Rule, square: Floats, parent: Ints, height: Floats
) -> bool:
    """Rows `:live` are the clusters. After a merge, the last one moves into the freed row."""
    items = len(square)
    _fill(distances, rule.squared, square)
    size, node, chain = np.ones(items), np.arange(items), np.zeros(items + 1, np.int64)
    depth = 0
    for live in range(items, 1, -1):
        depth = max(depth, 1)
        while True:
            a = chain[depth - 1]
            b = _nearest(square[a], live)
            if depth == items or (depth > 1 and square[a, chain[depth - 2]] <= square[a, b]):
                break
            chain[depth], depth = b, depth + 1
        a, b, depth = min(a, chain[depth - 2]), max(a, chain[depth - 2]), depth - 2
        between = square[a, b]
        # Only a pair that is nearer to each other than to anything else is in every dendrogram.
        if _merge_rows(rule.linkage, square[a], square[b], a, b, size, live) <= level_top(
            rule, between
        ):
            return False
        new, last = 2 * items - live, live - 1
        parent[node[a]] = parent[node[b]] = new
        height[new], size[a], node[a] = height_of(rule, between), size[a] + size[b], new
        size[b], node[b], square[a, b] = size[last], node[last], square[a, last]
        for row in range(last):
            square[b, row] = square[last, row]
        square[b, a] = square[a, b]
        square[a, a] = square[b, b] = np.inf
        for row in range(last):
            square[row, a], square[row, b] = square[a, row], square[b, row]
        for place in range(max(depth, 1)):  # An empty chain starts again from any live row.
            chain[place] = b if chain[place] == last and b < last else min(chain[place], last - 1)
    parent[2 * items - 2] = -1
    return True


@step
def _fill(distances: Floats, squared: bool, square: Floats) -> None:
    start = 0
    for i in range(len(square)):
        later, row = distances[start:], square[i, i + 1 :]
        for j in range(row.size):
            row[j] = later[j] * later[j] if squared else later[j]
        for j in range(i):
            square[i, j] = square[j, i]
        square[i, i], start = np.inf, start + row.size


@step
def _nearest(row: Floats, live: int) -> int:
    least = place = NEVER
    for j in range(live):
        least = min(least, as_bits(row[j]) & NEVER)
    for j in range(live):
        place = min(place, j if as_bits(row[j]) & NEVER == least else NEVER)
    return place


@step
def _merge_rows(
    linkage: int, kept: Floats, gone: Floats, a: int, b: int, size: Floats, live: int
) -> float:
    """Make `kept` the row of the union, and return the parts' least distance to a third cluster."""
    between, least, size_a, size_b = kept[b], NEVER, size[a], size[b]
    kept[b] = gone[a] = np.inf
    for j in range(live):
        least = min(least, as_bits(kept[j]) & NEVER, as_bits(gone[j]) & NEVER)
    for j in range(live):
        kept[j] = merged_distance(linkage, kept[j], gone[j], between, size_a, size_b, size[j])
    return from_bits(least)
