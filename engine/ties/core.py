"""The part of a run that ties can touch: what is left once every forced merge is made."""

from dataclasses import dataclass

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import workspace_kernel
from dendrograph.engine.core.folds import sum_up
from dendrograph.engine.core.subtrees import Dag
from dendrograph.engine.ties.hashing import set_keys
from dendrograph.engine.ties.linkage import Rule
from dendrograph.engine.ties.stepwise.growth import Growth
from dendrograph.engine.ties.stepwise.matrix import Matrix
from dendrograph.engine.ties.sweep.clusters import cell


@dataclass(frozen=True, eq=False)
class Core:
    """A forest that every dendrogram holds, and the distances between its roots.

    Attributes
    ----------
    forced, height, key
        The forest; and by node, its height and set key.
    roots, size
        The nodes without a parent, and their numbers of items.
    triangle
        The distances between the roots, as kernels hold them, row by row below the diagonal.
    """

    rule: Rule
    forced: Dag
    height: Floats
    key: Ints
    roots: Ints
    size: Floats
    triangle: Floats


def find_core(matrix: Matrix, growth: Growth, rule: Rule) -> Core:
    """Return the core of an agglomeration whose forced merges are made."""
    forced, rows = growth.dag(), matrix.rows
    triangle = np.empty(rows.size * (rows.size - 1) // 2)
    _copy_triangle(matrix, triangle)
    return Core(
        rule=rule,
        forced=forced,
        height=growth.height[: growth.nodes[0]],
        key=node_keys(forced),
        roots=growth.node[rows],
        size=matrix.size[rows],
        triangle=triangle,
    )


def node_keys(dag: Dag) -> Ints:
    """Return the set key of each node."""
    key = np.zeros((dag.items + dag.start.size - 1, 1), np.int64)
    key[: dag.items, 0] = set_keys(dag.items)
    return sum_up(dag, key).ravel()


@workspace_kernel
def _copy_triangle(matrix: Matrix, triangle: Floats) -> None:
    live = matrix.live[: matrix.used[0]]
    for band in range(0, live.size, 16):  # A transpose, in bands that fit the cache.
        for high in range(band + 1, live.size):
            for low in range(band, min(band + 16, high)):
                distance = matrix.distance[matrix.offset[live[low]] + live[high]]
                triangle[cell(high, low)] = distance
