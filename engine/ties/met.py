"""The ties that a run meets, which are why its clusters are uncertain."""

from itertools import pairwise

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.core.cluster_table import bit_items
from dendrograph.engine.core.collecting import collect
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.run import Tie
from dendrograph.engine.ties.forest import TieForest
from dendrograph.engine.ties.sweep.tape import Lists

MAX_TIES = 5_000
MAX_TIED = 100_000  # Clusters in all the ties together.


def swept_ties(forest: TieForest, met: Lists) -> tuple[Tie, ...]:
    """Return the ties that a sweep met in the worlds that it kept."""
    start = met.start[: met.used[0] + 1].tolist()
    clusters = forest.members.find(met.entry[: start[-1]])
    distinct = np.unique(clusters[clusters >= 0])
    items = dict(zip(distinct.tolist(), map(bit_items, forest.members.bits(distinct)), strict=True))
    return _ties(met.value, [clusters[a:b] for a, b in pairwise(start)], items)


def logged_ties(tree: Dendrogram, log: Ints) -> tuple[Tie, ...]:
    """Return the ties among the pairs that `finish_at_random` logged on its way to `tree`."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    nodes, count = tree.parent.size, len(tree.labels)
    ends, place = np.unique(log[:, 2:] * nodes + log[:, :2], return_inverse=True)
    pairs = coo_array((np.ones(len(log)), place.reshape(-1, 2).T), shape=(ends.size, ends.size))
    tie = connected_components(pairs, directed=False)[1]
    tied = np.split(ends[np.argsort(tie, kind="stable")], np.cumsum(np.bincount(tie))[:-1])
    tied = [members for members in tied if members.size > 2][:MAX_TIES]
    alone = collect([tree])
    items = {
        u: np.array([u]) if u < count else bit_items(alone.clusters.bits[alone.cluster[u - count]])
        for members in tied
        for u in (members % nodes).tolist()
    }
    heights = tree.height[[members[0] // nodes for members in tied]]
    return _ties(heights, [members % nodes for members in tied], items)


def _ties(heights: Floats, tied: list[Ints], items: dict[int, Ints]) -> tuple[Tie, ...]:
    as_tuple = {cluster: tuple(members.tolist()) for cluster, members in items.items()}
    ties = {
        Tie(float(height), tuple(sorted(as_tuple[cluster] for cluster in clusters.tolist())))
        for height, clusters in zip(heights, tied, strict=False)
        if clusters.min() >= 0
    }
    return tuple(sorted(ties))
