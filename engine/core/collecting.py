"""Gathering single dendrograms into a collection."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dendrograph.engine.core.collection import Collection, Instance
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.proximities import Setting
from dendrograph.engine.core.run import Kind, Run
from dendrograph.engine.core.subtrees import SubtreeTable, intern_tree
from dendrograph.engine.trees.intervals import share_interval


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
    height = np.asarray(summed / np.bincount(every), np.float64)
    weights = repeats.astype(np.float64)
    collection = Collection(labels, table.dag(), roots, weights, height, sample=sample)
    if names is None:
        return collection
    instances = []
    length = np.empty(height.size)
    for i, (tree, node, root) in enumerate(zip(trees, nodes, places.tolist(), strict=True)):
        length[node] = tree.lengths
        lengths = length[collection.preorder(root)[0]]
        instances.append(Instance(root, names[i], lengths, details[i] if details else {}))
    return replace(collection, instances=tuple(instances))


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
