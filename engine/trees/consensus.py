"""One tree that stands for a run: a consensus, or the most representative dendrogram."""

from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from dendrograph.engine.arrays import Bits, Floats, Ints
from dendrograph.engine.compiled import kernel, lowest_bit
from dendrograph.engine.core.cluster_table import MAJORITY
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.folds import sum_up
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note
from dendrograph.engine.trees.conversions import from_parents, heights_from_lengths

Rule = Literal["strict", "majority", "greedy"]


def consensus(run: Run, rule: Rule = "majority") -> Dendrogram:
    """Return the tree of the certain clusters, of those above one half, or of as many as fit.

    The greedy rule takes clusters in the order of `ClusterTable.ranked`.
    """
    if rule not in get_args(Rule):
        raise InputError(f"There is no consensus {rule!r}. Choose strict, majority or greedy.")
    table, items = run.clusters, len(run.labels)
    wanted = {
        # A sample proves few clusters certain; its strict consensus has those in every draw.
        "strict": table.certain | (table.frequency == 1) & (table.high >= 0),
        "majority": table.frequency > MAJORITY,
        "greedy": table.frequency > 0,
    }[rule]
    if table.floor > {"strict": 1, "majority": 0.5, "greedy": 0}[rule]:
        note(f"Clusters below {table.floor:.3g} are not all known, so this tree may lack some.")
    rows = table.ranking[wanted[table.ranking]]
    parent, taken = _fit(table.bits[rows], items)
    chosen = table.take(rows[taken])
    collection = run.collection
    # A cluster that the sample of dendrograms lacks takes the middle of its range of heights.
    found = collection.clusters.find_all(chosen.bits)
    root = np.argmax(collection.clusters.size)
    # By node of the tree: its place among the items and then the collection's clusters.
    place = np.r_[np.arange(items), items + root, np.where(found < 0, -1, items + found)]
    height = _means(collection, collection.height * collection.count)[place]
    height[items + 1 :][found < 0] = ((chosen.min_height + chosen.max_height) / 2)[found < 0]
    if not collection.has_clock:
        # Where items do not line up, heights mean little, and mean branch lengths are the custom.
        height = heights_from_lengths(parent, _means(collection, _lengths(collection))[place])
    return replace(from_parents(run.labels, parent, height), rooted=collection.rooted)


def representative(run: Run) -> Dendrogram:
    """Return the dendrogram of `run.collection` with the least mean Robinson-Foulds distance."""
    collection = run.collection
    rows = run.clusters.find_all(collection.clusters.bits)
    frequency = np.where(rows < 0, 0, run.clusters.frequency[rows])[collection.cluster]
    # Holding a cluster costs 1 − f and lacking it costs f. Integers add up alike in any order.
    gain = np.r_[np.zeros(collection.dag.items), (2 * frequency - 1) * 2**40].astype(np.int64)
    best = int(np.argmax(sum_up(collection.dag, gain[:, None].copy())[collection.roots, 0]))
    return collection.dendrogram(best)


def _means(collection: Collection, weighted: Floats) -> Floats:
    """Turn weighted sums by node into means by item, then by cluster."""
    group = np.r_[np.arange(collection.dag.items), collection.dag.items + collection.cluster]
    means = np.bincount(group, weighted) / np.bincount(group, collection.count)
    return np.asarray(means, np.float64)


def _lengths(collection: Collection) -> Floats:
    """By node: the weighted sum of the branch above it, over the instances."""
    summed = np.zeros(collection.count.size)
    for instance in collection.instances:
        summed[collection.preorder(instance.root)[0]] += instance.weight * instance.lengths
    return summed


@kernel
def _fit(bits: Bits, items: int) -> tuple[Ints, Ints]:
    """Start from a star, and add each cluster that fits. Return the parents and the rows taken.

    Node `items` is the root. A cluster fits when its members make up whole children of one node.
    """
    parent, size = np.full(2 * items, items), np.ones(2 * items, np.int64)
    parent[items], size[items] = -1, items
    hits, whole = np.zeros(2 * items, np.int64), np.empty(2 * items, np.int64)
    taken, added = np.empty(items, np.int64), 0
    for row in range(len(bits)):
        if added == items - 2:
            break
        # Climb from each member while nodes are `whole`, and count those left `partial`.
        found = partial = members = 0
        for word in range(bits.shape[1]):
            rest = bits[row, word]
            while rest:
                node = 64 * word + lowest_bit(rest)
                members += 1
                rest &= rest - np.uint64(1)
                while node != items:
                    whole[found] = node
                    found += 1
                    above = parent[node]
                    partial += hits[above] == 0
                    hits[above] += size[node]
                    if hits[above] < size[above]:
                        break
                    partial -= 1
                    node = above
        fits, fork = False, items + 1 + added
        for node in whole[:found]:
            above = parent[node]
            if partial == 1 and size[node] < members and hits[above] < size[above]:
                fits = True
                parent[fork], size[fork] = above, members
                parent[node] = fork
        for node in whole[:found]:
            hits[parent[node]] = 0
        if fits:
            hits[parent[fork]] = 0
            taken[added] = row
            added += 1
    return parent[: items + 1 + added], taken[:added]
