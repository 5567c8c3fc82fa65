"""Building a collection from a stream of trees as they were written."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import kernel, step
from dendrograph.engine.core.collection import Collection, Instance
from dendrograph.engine.core.subtrees import SubtreeTable, intern

FORK, PRUNED, UNKNOWN = -1, -2, -3


class Batch(NamedTuple):
    """Trees in pre-order. Tree `t` has the nodes from `start[t]` to `start[t + 1]`.

    By node, `above` is its parent's place within the tree, or -1; `leaf` is `FORK` or a number
    that stands for a label; `length` is its branch, or NaN. A fork may have one child.
    """

    start: Ints
    above: Ints
    leaf: Ints
    length: Floats

    @classmethod
    def with_room(cls, trees: int, nodes: int) -> "Batch":
        above, leaf = np.empty(nodes, np.int32), np.empty(nodes, np.int32)
        return cls(np.zeros(trees + 1, np.int64), above, leaf, np.empty(nodes))


class Assembly:
    """A collection under construction. With a `root_item`, trees are unrooted and held at it."""

    def __init__(self, labels: tuple[str, ...], root_item: str | None, keep_lengths: bool) -> None:
        self.labels, self._root_item, self._keep_lengths = labels, root_item, keep_lengths
        self.table = SubtreeTable.empty(len(labels))
        self._heights = np.zeros(0)
        self._roots: list[Ints] = []
        self._weights: list[Floats] = []
        self._kept: list[tuple[Ints, Floats]] = []

    def add(self, batch: Batch, items: Ints, weights: Floats) -> int | None:
        """Add the trees of positive weight, or return one that has not each item exactly once.

        `items` gives each number in `batch.leaf` its item, `PRUNED` or `UNKNOWN`.
        """
        trees, size = weights.size, len(self.labels)
        nodes = int(batch.start[trees]) + 2 * trees
        self.table = self.table.with_room(min(trees * size, nodes), nodes)
        if self._heights.size < size + self.table.start.size:
            more = size + self.table.start.size - self._heights.size
            self._heights = np.concatenate([self._heights, np.zeros(more)])
        root = -1 if self._root_item is None else self.labels.index(self._root_item)
        built = Batch.with_room(trees, nodes)
        wrong = _assemble(batch, items, weights, root, self.table, self._heights, built)
        if wrong >= 0:
            return wrong
        begins, ends = built.start[:-1][weights > 0], built.start[1:][weights > 0]
        self._roots.append(built.leaf[ends - 1])
        self._weights.append(weights[weights > 0])
        if self._keep_lengths:
            spans = zip(begins.tolist(), ends.tolist(), strict=True)
            self._kept += [(built.leaf[a:b].copy(), built.length[a:b].copy()) for a, b in spans]
        return None

    def collection(self, named: Sequence[tuple[str, Mapping[str, str | float]]]) -> Collection:
        """Finish. If lengths were kept, `named` has each instance's name and details."""
        roots, places = np.unique(np.concatenate(self._roots), return_inverse=True)
        weights = np.asarray(np.bincount(places, np.concatenate(self._weights)), np.float64)
        dag = self.table.dag()
        height = self._heights[: dag.items + dag.start.size - 1].copy()
        self.table, self._heights = SubtreeTable.empty(0), np.zeros(0)
        rooted = self._root_item is None
        collection = Collection(
            self.labels, dag, roots, weights, height, rooted=rooted, root_item=self._root_item
        )
        height /= collection.count
        if not self._keep_lengths:
            return collection
        instances, by_node = [], np.empty(height.size)
        for (name, details), root, (node, lengths) in zip(
            named, places.tolist(), self._kept, strict=True
        ):
            by_node[node] = lengths
            lengths[:] = by_node[collection.preorder(root)[0]]
            instances.append(Instance(root, name, lengths, details))
        return replace(collection, instances=tuple(instances))


@kernel
def _assemble(
    batch: Batch,
    items: Ints,
    weights: Floats,
    root_item: int,
    table: SubtreeTable,
    heights: Floats,
    built: Batch,
) -> int:
    """Intern each tree and add its weighted heights. Return the first wrong tree, or -1.

    `built` gets the trees again, children before parents, with their nodes in `table` as `leaf`.
    """
    most = 0
    for tree in range(weights.size):
        most = max(most, batch.start[tree + 1] - batch.start[tree] + 1)
    up, order, length = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most)
    last_child, sibling = np.empty(most, np.int32), np.empty(most, np.int32)
    children, seen = np.empty(most, np.int32), np.full(table.items, -1)
    for tree in range(weights.size):
        first, out = batch.start[tree], built.start[tree]
        size, built.start[tree + 1] = batch.start[tree + 1] - first, out
        if weights[tree] <= 0:
            continue
        found, root_leaf = 0, -1
        for u in range(size):
            up[u], length[u] = batch.above[first + u], batch.length[first + u]
            order[size - 1 - u], last_child[u] = u, -1
            item = items[batch.leaf[first + u]] if batch.leaf[first + u] != FORK else FORK
            if item == UNKNOWN or (item >= 0 and seen[item] == tree):
                return tree
            if item >= 0:
                seen[item], found = tree, found + 1
                root_leaf = u if item == root_item else root_leaf
        if found < table.items:
            return tree
        if root_leaf >= 0:
            _turn_over(root_leaf, size, up, length, order)
            last_child[size] = -1
        made = 0
        for u in order[: size + (root_leaf >= 0)]:
            own = last_child[u]
            if own >= 0 and sibling[own] < 0:  # A fork with one child only lengthens its branch.
                built.length[out + own] += length[u]
            else:
                width = 0
                while own >= 0:
                    children[width], built.above[out + own] = built.leaf[out + own], made
                    own, width = sibling[own], width + 1
                if width:
                    node = intern(table, children, 0, width)
                elif batch.leaf[first + u] != FORK and items[batch.leaf[first + u]] >= 0:
                    node = items[batch.leaf[first + u]]
                else:
                    continue
                own, made = made, made + 1
                built.leaf[out + own], built.length[out + own] = node, length[u]
            if up[u] >= 0:
                sibling[own], last_child[up[u]] = last_child[up[u]], own
        built.start[tree + 1] = out + made
        _add_heights(built, out, made, weights[tree], length, heights)
    return -1


@step
def _turn_over(leaf: int, size: int, up: Ints, length: Floats, order: Ints) -> None:
    """Put a new root, node `size`, on the branch above `leaf`, and mend `order` to match."""
    node, below, branch, turned = up[leaf], size, 0.0, 0
    up[leaf], up[size], length[size], order[size] = size, -1, np.nan, size
    branch *= length[leaf]
    for u in range(size - 1, -1, -1):
        if u != node:
            order[size - 1 - u - turned] = u
            continue
        turned += 1
        order[size - turned] = u
        node, up[u], below = up[u], below, u
        branch, length[u] = length[u], branch


@step
def _add_heights(
    built: Batch, first: int, size: int, weight: float, depth: Floats, heights: Floats
) -> None:
    depth[size - 1] = deepest = unknown = 0.0
    for u in range(size - 2, -1, -1):
        depth[u] = depth[built.above[first + u]] + built.length[first + u]
        deepest, unknown = max(deepest, depth[u]), unknown + 0 * depth[u]
    for u in range(size):
        heights[built.leaf[first + u]] += weight * (deepest + unknown - depth[u])
