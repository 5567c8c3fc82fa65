"""The agglomeration of many replicates that may have ties, which are broken fairly."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import workspace_kernel
from dendrograph.engine.core.dendrogram import Stack
from dendrograph.engine.ties.linkage import Rule
from dendrograph.engine.ties.random_breaks import merge_at_random
from dendrograph.engine.ties.stepwise.growth import Growth, begin, merge_identical, replant
from dendrograph.engine.ties.stepwise.matrix import Matrix, open_rows

_ROOM = 16  # Tied pairs for each item that can be listed at first.


class _Batch(NamedTuple):
    """The `rows` to cluster, of the distances and of the trees. Each has a row of `streams`."""

    rows: Ints
    streams: Ints
    distances: Floats
    parent: Ints
    height: Floats


def fill_tied(trees: Stack, distances: Floats, rule: Rule, rows: Ints, seeds: Ints) -> None:
    """Fill in some `rows` of `trees`, each with the dendrogram that its random seed picks.

    Nodes are in merge order. All work is done in the first of those rows of `distances`.
    """
    matrix, growth, first = begin(distances[rows[0]], len(trees.labels), rule)
    batch = _Batch(rows, np.array(seeds, np.int64)[:, None], distances, trees.parent, trees.height)
    done, room, log = 0, _ROOM * first.size, np.zeros((1, 3), np.int64)
    while done < rows.size:
        pairs, begun = np.empty((room, 3), np.int32), done
        done = _grow_each(batch, done, matrix, rule, growth, first, pairs, log)
        room = 4 * (room if done == begun else _ROOM * first.size)


@workspace_kernel
def _grow_each(
    batch: _Batch,
    done: int,
    matrix: Matrix,
    rule: Rule,
    growth: Growth,
    first: Ints,
    pairs: Ints,
    log: Ints,
) -> int:
    """Go on from the tree that is begun. Return how many are done when `pairs` is too short."""
    while True:
        while matrix.used[0] > 1:
            if not merge_at_random(matrix, rule, growth, pairs, batch.streams[done], log):
                return done
        row, done = batch.rows[done], done + 1
        for node in range(growth.parent.size):
            batch.parent[row, node] = growth.parent[node]
            batch.height[row, node] = growth.height[node]
        if done == batch.rows.size:
            return done
        given = batch.distances[batch.rows[done]]
        for pair in range(given.size):
            matrix.distance[pair] = given[pair] ** 2 if rule.squared else given[pair]
        for item in range(first.size):
            matrix.size[item], matrix.height[item] = 1.0, 0.0
        open_rows(matrix)
        replant(growth)
        merge_identical(matrix, rule, growth, first)
        pairs = pairs[: _ROOM * first.size]  # The room affects the draw, so all start alike.
