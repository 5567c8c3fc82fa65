"""Building a collection from a stream of trees as they were written."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import hot_step, kernel, step
from dendrograph.engine.core.collection import Collection, Instance, distinct_roots
from dendrograph.engine.core.folds import Places
from dendrograph.engine.core.subtrees import SubtreeTable, intern

FORK, PRUNED, UNKNOWN = -1, -2, -3
_RECENT_BITS = 13
_NONE = np.uint32(2**32 - 1)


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
        self._heights, self._built = np.zeros(0), Batch.with_room(0, 0)
        self._recent = np.zeros((1 << _RECENT_BITS, 2), np.int64)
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
        if self._keep_lengths:
            self._heights = self.table.padded(self._heights)
        root = -1 if self._root_item is None else self.labels.index(self._root_item)
        if self._built.leaf.size < nodes or self._built.start.size <= trees:
            self._built = Batch.with_room(2 * trees, 2 * nodes)
        built = self._built._replace(start=self._built.start[: trees + 1])
        wrong = _assemble(
            batch, items, weights, root, self.table, self._recent, self._heights, built
        )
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
        nodes, weights = np.concatenate(self._roots), np.concatenate(self._weights)
        roots, weights, places = distinct_roots(nodes, weights)
        dag, height = self.table.dag(), np.full(self.table.nodes, np.nan)
        self.table = SubtreeTable.empty(0)  # Free its memory before the instances take theirs.
        rooted = self._root_item is None
        collection = Collection(
            self.labels, dag, roots, weights, height, rooted=rooted, root_item=self._root_item
        )
        if not self._keep_lengths:
            return collection
        height[:] = self._heights[: height.size] / collection.count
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
    recent: Ints,
    heights: Floats,
    built: Batch,
) -> int:
    """Intern each tree and add to any `heights`. Return the first wrong tree, or -1.

    `built` gets the trees again, laid out as `Dendrogram.parent`, with their nodes in `table` as
    `leaf`. Leaves and forks take separate loops, since a branch between them cannot be predicted.

    Here `u` is a node as written, and `own` a node as built. What has been built under `u` is a
    linked list: its `last_child`, and each one's `sibling`.
    """
    most = 0
    for tree in range(weights.size):
        most = max(most, batch.start[tree + 1] - batch.start[tree] + 2)
    leaves, forks = np.empty(most, np.uint32), np.empty(most, np.uint32)
    up, length = np.empty(most, np.uint32), np.empty(most)
    last_child, sibling = np.empty(most, np.uint32), np.empty(most, np.uint32)
    children, seen = np.empty(most, np.int32), np.full(table.items, -1)
    for tree in range(weights.size):
        first, out = batch.start[tree], built.start[tree]
        size, built.start[tree + 1] = batch.start[tree + 1] - first, out
        if weights[tree] <= 0:
            continue
        leaf, above, given = batch.leaf[first:], batch.above[first:], batch.length[first:]
        node, parent, branch = built.leaf[out:], built.above[out:], built.length[out:]
        leaf_count = fork_count = 0
        for u in range(size):
            up[u], length[u], last_child[u] = above[u], given[u], _NONE
            leaves[np.uint64(leaf_count)] = forks[np.uint64(fork_count)] = u
            leaf_count += leaf[u] != FORK
            fork_count += leaf[u] == FORK
        # Node `size` is for a new root, and the one after it stands above the root.
        up[0], up[size], length[size], last_child[size] = size + 1, size + 1, np.nan, _NONE
        found = 0
        for u in leaves[:leaf_count]:
            item = items[np.uint32(leaf[u])]
            if item == PRUNED:
                continue
            if item == UNKNOWN or seen[item] == tree:
                return tree
            own = np.uint32(item)
            seen[own], node[own], branch[own] = tree, item, length[u]
            found += 1
            if item == root_item:
                fork_count = _turn_over(u, size, up, length, forks, fork_count)
            sibling[own], last_child[up[u]] = last_child[up[u]], own
        if found < table.items:
            return tree
        for place in range(fork_count - 1, -1, -1):
            u = forks[np.uint64(place)]
            own = last_child[u]
            if own == _NONE:
                continue
            if sibling[own] == _NONE:  # A fork with one child only lengthens its branch.
                branch[own] += length[u]
            else:
                width = 0
                while own != _NONE:
                    children[np.uint64(width)], parent[own] = node[own], found
                    own = sibling[own]
                    width += 1
                own = np.uint32(found)
                found += 1
                node[own], branch[own] = _fork(table, recent, children, width), length[u]
            sibling[own], last_child[up[u]] = last_child[up[u]], own
        built.start[tree + 1] = out + found
        if heights.size:
            _add_heights(node, parent, branch, found, weights[tree], length, heights)
    return -1


@hot_step
def _fork(table: SubtreeTable, recent: Ints, children: Ints, width: int) -> int:
    """Intern a subtree. Most pairs were met a tree or two ago, and `recent` stays in the cache."""
    pair = min(children[0], children[1]) << 32 | max(children[0], children[1]) if width == 2 else 0
    place = np.uint64(pair * 0x2545F4914F6CDD1D) >> np.uint64(64 - _RECENT_BITS)
    if not pair or recent[place, 0] != pair:
        recent[place, 0], recent[place, 1] = pair, intern(table, children, 0, width)
    return int(recent[place, 1])


@step
def _turn_over(leaf: int, root: int, up: Places, length: Floats, forks: Places, count: int) -> int:
    """Put the new `root` on the branch above `leaf`, and keep `forks` listed parents first."""
    node, below = up[leaf], np.uint32(root)
    branch = 0 * length[leaf]  # Unknown, if the leaf's is.
    up[leaf] = root
    free = count
    for place in range(count - 1, -1, -1):
        if forks[place] == node:  # On the path to the old root, a fork hangs from its old child.
            above = up[node]
            up[node] = below
            branch, length[node] = length[node], branch
            below, node = node, above
        else:
            forks[free] = forks[place]
            free -= 1
    for place in range(free, -1, -1):  # The path that was turned over comes first.
        forks[place] = below
        below = up[below]
    return count + 1


@step
def _add_heights(
    node: Ints, parent: Ints, branch: Floats, size: int, weight: float, depth: Floats, sums: Floats
) -> None:
    """Add a built tree's weighted heights to `sums`. One unknown length makes them all unknown."""
    depth[size - 1] = deepest = unknown = 0.0
    for step_down in range(2, size + 1):
        u = np.uint64(size - step_down)
        depth[u] = below = depth[np.uint32(parent[u])] + branch[u]
        deepest, unknown = max(deepest, below), unknown + 0 * below
    for place in range(size):
        sums[np.uint32(node[place])] += weight * (deepest + unknown - depth[place])
