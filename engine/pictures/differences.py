"""What sets two dendrograms apart."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bools
from dendrograph.engine.core.collecting import collect
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.folds import sum_up
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError
from dendrograph.engine.pictures.support import node_bits
from dendrograph.engine.trees.selection import restricted, unrooted


class Differences(NamedTuple):
    """Two trees on their common items.

    Attributes
    ----------
    private
        For each tree, by node: whether the other lacks its cluster.
    moved
        By item: whether the first cluster that it joins differs.
    """

    trees: tuple[Dendrogram, Dendrogram]
    private: tuple[Bools, Bools]
    moved: Bools


def differences(first: Dendrogram, second: Dendrogram, rooted: bool = True) -> Differences:
    """Compare two trees' clusters; if not `rooted`, their splits."""
    common = set(first.labels) & set(second.labels)
    if len(common) < 2:
        raise InputError("The two dendrograms have fewer than two items in common.")
    one, other = (_cut_down(tree, common, rooted) for tree in (first, second))
    items = len(common)
    twin = collect([one]).clusters.find_all(node_bits(other))
    back = collect([other]).clusters.find_all(node_bits(one))
    shared = np.zeros(items, np.bool_)
    moved = back[one.parent[:items] - items] != other.parent[:items] - items
    return Differences((one, other), (np.r_[shared, back < 0], np.r_[shared, twin < 0]), moved)


def farthest(run: Run, tree: Dendrogram) -> Dendrogram:
    """Return the dendrogram of `run.collection` at the greatest Robinson-Foulds distance."""
    collection = run.collection
    held = collect([tree]).clusters.find_all(collection.clusters.bits) >= 0
    cost = np.r_[np.zeros(collection.dag.items, np.int64), 1 - 2 * held[collection.cluster]]
    place = int(np.argmax(sum_up(collection.dag, cost[:, None].copy())[collection.roots, 0]))
    return collection.dendrogram(place)


def _cut_down(tree: Dendrogram, labels: set[str], rooted: bool) -> Dendrogram:
    if len(labels) < len(tree.labels):
        tree = restricted(collect([tree]), labels).dendrogram(0)
    return tree if rooted else unrooted(collect([tree])).dendrogram(0)
