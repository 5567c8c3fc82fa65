"""Gathering single dendrograms into a collection."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dendrograph.engine.core.collection import Collection, Instance
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.subtrees import SubtreeTable, intern_tree


def collect(
    trees: Sequence[Dendrogram],
    *,
    names: Sequence[str] | None = None,
    details: Sequence[Mapping[str, str | float]] | None = None,
    sample: bool = False,
) -> Collection:
    """Return the collection of `trees`, which share their labels. Repeats become weights.

    With `names`, each tree is also kept as an instance, with its `details`.
    """
    labels = trees[0].labels
    table = SubtreeTable.empty(len(labels))
    nodes = []
    for tree in trees:
        table = table.with_room(len(labels), tree.parent.size)
        nodes.append(intern_tree(table, tree.parent.astype(np.int32, copy=False)))
    roots, places, repeats = np.unique(
        [node[-1] for node in nodes], return_inverse=True, return_counts=True
    )
    every = np.concatenate(nodes)
    summed = np.bincount(every, np.concatenate([tree.height for tree in trees]))
    height = summed.astype(np.float64) / np.bincount(every)
    collection = Collection(labels, table.dag(), roots, repeats * 1.0, height, sample=sample)
    if names is None:
        return collection
    instances = []
    length = np.empty(height.size)
    for i, (tree, node, root) in enumerate(zip(trees, nodes, places.tolist(), strict=True)):
        length[node] = tree.height[tree.parent] - tree.height
        lengths = length[collection.preorder(root)[0]]
        instances.append(Instance(root, names[i], lengths, details[i] if details else {}))
    return replace(collection, instances=tuple(instances))
