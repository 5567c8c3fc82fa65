"""Passes up and down a `Dag`. Arrays run over all its nodes, items first."""

import numpy as np
from numpy.typing import NDArray

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import kernel
from dendrograph.engine.core.subtrees import Dag

Places = NDArray[np.uint32]  # Unsigned indices cannot wrap round, so kernels skip that check.


@kernel
def sum_up(dag: Dag, value: Ints) -> Ints:
    """Add each node's row of `value` into its parents', lowest first, in place and modulo 2^64."""
    for subtree in range(dag.start.size - 1):
        for link in range(dag.start[subtree], dag.start[subtree + 1]):
            for column in range(value.shape[1]):
                value[dag.items + subtree, column] += value[dag.child[link], column]
    return value


@kernel
def sum_down(dag: Dag, value: Floats) -> Floats:
    """Add each node's `value` into its children's, highest first, in place."""
    for subtree in range(dag.start.size - 2, -1, -1):
        for link in range(dag.start[subtree], dag.start[subtree + 1]):
            value[dag.child[link]] += value[dag.items + subtree]
    return value


@kernel
def least_up(dag: Dag, of_items: Ints) -> Ints:
    """Return the least value of an item under each node."""
    least = np.empty(dag.items + dag.start.size - 1, np.int64)
    for item in range(dag.items):
        least[item] = of_items[item]
    for subtree in range(dag.start.size - 1):
        value = least[dag.child[dag.start[subtree]]]
        for link in range(dag.start[subtree] + 1, dag.start[subtree + 1]):
            value = min(value, least[dag.child[link]])
        least[dag.items + subtree] = value
    return least


@kernel
def preorder(dag: Dag, root: int) -> tuple[Ints, Ints]:
    """Return the nodes under `root` in pre-order, and each one's parent's place in that order."""
    node = np.empty(2 * dag.items, np.int32)
    above = np.empty(2 * dag.items, np.int32)
    stack = np.empty((dag.items, 2), np.int32)
    stack[0, 0], stack[0, 1] = root, -1
    depth, seen = 1, 0
    while depth:
        depth -= 1
        node[seen], above[seen] = stack[depth, 0], stack[depth, 1]
        subtree = node[seen] - dag.items
        if subtree >= 0:
            for link in range(dag.start[subtree + 1] - 1, dag.start[subtree] - 1, -1):
                stack[depth, 0], stack[depth, 1] = dag.child[link], seen
                depth += 1
        seen += 1
    return node[:seen], above[:seen]


@kernel
def heights(above: Ints, lengths: Floats) -> Floats:
    """Return each node's height over the deepest, for a tree listed parents first.

    One unknown length makes them all unknown. Under an infinite branch they start from 0 again.
    """
    height = np.zeros(above.size)
    for place in range(above.size - 1, 0, -1):
        height[above[place]] = np.maximum(height[above[place]], height[place] + lengths[place])
    for place in range(1, above.size):
        if height[above[place]] != np.inf:
            height[place] = height[above[place]] - lengths[place]
    return height
