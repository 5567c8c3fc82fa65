"""The ties that a run meets, which are why its clusters are uncertain."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from dendrograph.engine.arrays import Bits, Floats, Ints
from dendrograph.engine.core.cluster_table import bit_items
from dendrograph.engine.core.collecting import collect
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.run import Tie
from dendrograph.engine.ties.forest import TieForest
from dendrograph.engine.ties.workspace import Lists

MAX_TIES = 5_000
MAX_TIED = 100_000  # Clusters in all the ties together.


def swept_ties(forest: TieForest, met: Lists) -> tuple[Tie, ...]:
    """Return the ties that a sweep met in the worlds that it kept."""
    start = met.start[: met.used[0] + 1].tolist()
    clusters = forest.members.find(met.entry[: start[-1]]).tolist()
    tied = [clusters[a:b] for a, b in pairwise(start)]
    return _ties(met.value, tied, len(forest.labels), forest.members.bits)


def logged_ties(tree: Dendrogram, log: Ints) -> tuple[Tie, ...]:
    """Return the ties among the pairs that `finish_at_random` logged on its way to `tree`."""
    if not log.size:
        return ()
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    nodes, items = tree.parent.size, len(tree.labels)
    # A node may be tied at several levels, so a vertex is a level's first merge and a node.
    vertices, edges = np.unique(log[:, 2:] * nodes + log[:, :2], return_inverse=True)
    graph = coo_array((np.ones(len(log)), edges.reshape(-1, 2).T), shape=(vertices.size,) * 2)
    tie = connected_components(graph, directed=False)[1]
    tied = np.split(vertices[np.argsort(tie, kind="stable")], np.cumsum(np.bincount(tie))[:-1])
    tied = [members for members in tied if members.size > 2][:MAX_TIES]
    alone = collect([tree])
    heights = tree.height[[members[0] // nodes for members in tied]]
    clusters = [(members % nodes).tolist() for members in tied]
    return _ties(heights, clusters, items, lambda u: alone.clusters.bits[alone.cluster[u - items]])


def _ties(
    heights: Floats, tied: list[list[int]], items: int, bits_of: Callable[[Ints], Bits]
) -> tuple[Tie, ...]:
    """Spell out each tie's clusters, which are numbered from the items up; -1 voids a tie."""
    merged = list({cluster for tie in tied for cluster in tie if cluster >= items})
    rows = zip(merged, bits_of(np.array(merged, np.int64)), strict=True)
    members = {cluster: tuple(bit_items(row).tolist()) for cluster, row in rows}
    ties = {
        Tie(height, tuple(sorted([members.get(cluster, (cluster,)) for cluster in tie])))
        for height, tie in zip(heights[: len(tied)].tolist(), tied, strict=True)
        if -1 not in tie
    }
    return tuple(sorted(ties))
