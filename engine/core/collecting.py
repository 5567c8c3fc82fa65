"""Gathering single dendrograms into a collection."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import index, workspace_kernel
from dendrograph.engine.core.collection import Collection, Instance, distinct_roots
from dendrograph.engine.core.dendrogram import Dendrogram, Stack
from dendrograph.engine.core.proximities import Setting
from dendrograph.engine.core.run import Kind, Run
from dendrograph.engine.core.subtrees import SubtreeTable, intern_trees
from dendrograph.engine.trees.intervals import share_interval


def collect(
    trees: Sequence[Dendrogram] | Stack,
    *,
    names: Sequence[str] | None = None,
    details: Sequence[Mapping[str, str | float]] | None = None,
    sample: bool = False,
) -> Collection:
    """Return the collection of `trees`, which share their labels. Repeats become weights.

    With `names`, each tree is also kept as an instance, with its `details`.
    """
    stack = trees if isinstance(trees, Stack) else Stack.of(trees)
    labels, links = stack.labels, stack.parent.size
    table = SubtreeTable.empty(len(labels)).with_room(links // 2, links)
    nodes = np.empty(stack.parent.shape, np.int32)
    intern_trees(table, stack.parent, nodes)
    height, tops = np.zeros(table.nodes), np.empty(len(stack), np.int32)
    _average_heights(stack.parent, stack.height, nodes, np.zeros(height.size), height, tops)
    roots, weights, places = distinct_roots(tops)
    collection = Collection(labels, table.dag(), roots, weights, height, sample=sample)
    if names is None:
        return collection
    instances = []
    length = np.empty(height.size)
    for i, root in enumerate(places.tolist()):
        tree = stack[i]
        length[nodes[i, : tree.parent.size]] = tree.lengths
        lengths = length[collection.preorder(root)[0]]
        instances.append(Instance(root, names[i], lengths, details[i] if details else {}))
    return replace(collection, instances=tuple(instances))


@workspace_kernel
def _average_heights(
    parents: Ints, heights: Floats, nodes: Ints, count: Floats, mean: Floats, tops: Ints
) -> None:
    """Give each node the `mean` of its heights in the trees, and note each tree's top node."""
    for tree in range(len(parents)):
        for u in range(parents.shape[1]):
            node = index(nodes[tree, u])
            mean[node] += heights[tree, u]
            count[node] += 1
            if parents[tree, u] < 0:
                tops[tree] = node
                break
    for node in range(mean.size):
        mean[node] /= count[node]


def listed_run(
    kind: Kind,
    name: str,
    method: Mapping[str, Setting],
    collection: Collection,
    notes: Sequence[str] = (),
) -> Run:
    """Return the run that consists of `collection`. A sample's frequencies get intervals."""
    table = collection.clusters
    if collection.sample:
        certain = table.size >= len(table.labels) - (not collection.rooted)
        low, high = np.where(certain, np.nan, share_interval(table.frequency, collection.total))
        table = replace(table, low=low, high=high, certain=certain)
    count = collection.roots.size
    return Run(kind, name, method, table, count, listed=collection, notes=tuple(notes))
