"""The part of a run that ties can touch: what is left once every forced merge is made."""

from dataclasses import dataclass

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import workspace_kernel
from dendrograph.engine.core.subtrees import Dag
from dendrograph.engine.ties.hashing import set_keys
from dendrograph.engine.ties.linkage import Rule
from dendrograph.engine.ties.stepwise.growth import Growth
from dendrograph.engine.ties.stepwise.matrix import Matrix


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
    items, nodes, rows = matrix.live.size, growth.nodes[0], matrix.rows
    key = np.zeros(nodes, np.int64)
    key[:items] = set_keys(items)
    _add_up(growth.parent[:nodes], key)
    triangle = np.empty(rows.size * (rows.size - 1) // 2)
    _copy_triangle(matrix, triangle)
    return Core(
        rule,
        growth.dag(),
        growth.height[:nodes],
        key,
        growth.node[rows],
        matrix.size[rows],
        triangle,
    )


@workspace_kernel
def _add_up(parent: Ints, key: Ints) -> None:
    for node in range(parent.size):
        if parent[node] >= 0:
            key[parent[node]] += key[node]


@workspace_kernel
def _copy_triangle(matrix: Matrix, triangle: Floats) -> None:
    live = matrix.live[: matrix.used[0]]
    for band in range(0, live.size, 16):  # A transpose, in bands that fit the cache.
        for high in range(band + 1, live.size):
            for low in range(band, min(band + 16, high)):
                distance = matrix.distance[matrix.offset[live[low]] + live[high]]
                triangle[(high * (high - 1) >> 1) + low] = distance
