"""How often each two items share a group when every dendrogram of a run is cut."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError
from dendrograph.engine.families.adjacency import Adjacency
from dendrograph.engine.families.reduction import cut, merge_levels
from dendrograph.engine.families.sources import sources, tree_at
from dendrograph.engine.pictures.layout import summed_up
from dendrograph.engine.pictures.support import has_root, support_of

MOST_TREES = 2_500
DRAWS = 1_000
MOST_CELLS = 1_000
"""Along one side of a heat map. A page shows no more."""


class Cooccurrence(NamedTuple):
    """The `shares` for each two of `items`. `draws` is 0 unless they come from a sample."""

    items: Ints
    shares: Floats
    draws: float


def cooccurrence(run: Run, groups: int, height: float | None = None) -> Cooccurrence:
    """Cut each dendrogram at `height`, or else as low as leaves at most `groups` groups.

    Merges at one height are kept or cut together. Without heights, larger clusters are higher.
    """
    if not has_root(run):
        raise InputError(f"{run.name} is unrooted, so it has no groups. Import it with --outgroup.")
    if height is None and not 1 <= groups <= len(run.labels):
        raise InputError(f"Ask for 1 to {len(run.labels):,} groups, not {groups}.")
    collection = run.collection
    weights = np.array([source.weight for source in sources(collection)])
    places, draws = np.arange(weights.size), collection.total * collection.sample
    if weights.size > MOST_TREES:
        drawn = np.random.default_rng(0).choice(places, DRAWS, p=weights / weights.sum())
        places, weights = np.unique(drawn, return_counts=True)
        draws = 1 / (1 / DRAWS + 1 / draws) if draws else DRAWS
    items = thinned(np.arange(len(run.labels)))
    cliques = [_groups(tree_at(collection, at), groups, height)[items] for at in places.tolist()]
    together = Adjacency(np.array(cliques, np.int32), weights.astype(np.float64))
    return Cooccurrence(items, together.matrix() / together.total, draws)


def telling_groups(run: Run) -> int:
    """Return a number of groups at which the dendrograms are likely to disagree.

    It cuts the most representative one just above its median uncertain merge, where a merge counts
    by its doubt and by the pairs that it joins. Without any, it is the root of the number of items.
    """
    found, items = support_of(run, "f_s"), len(run.labels)
    tree = _with_heights(found.tree)
    squares = summed_up(tree, np.ones(items)) ** 2
    pairs = squares - np.bincount(tree.parent[:-1], squares[:-1], squares.size)
    stake = np.nan_to_num(pairs * (1 - found.value)) * ~found.certain
    if not stake.any():
        return max(2, round(items**0.5))
    level = merge_levels(tree)
    order = np.argsort(level)
    median = level[order[np.searchsorted(np.cumsum(stake[order]), stake.sum() / 2)]]
    return max(2, int(cut(tree, [median]).max()) + 1)


def thinned(order: Ints) -> Ints:
    """Return items at even steps along `order`, as many as a heat map can show."""
    return order[:: -(-order.size // MOST_CELLS)]


def block_order(shares: Floats) -> Ints:
    """Order a matrix of shares by average linkage, so that its groups show as blocks."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    apart = squareform(1 - np.nan_to_num(shares), checks=False)
    return np.asarray(leaves_list(linkage(apart, "average")), np.int64)


def _with_heights(tree: Dendrogram) -> Dendrogram:
    items = len(tree.labels)
    known = not np.isnan(tree.height[items:]).any()
    return tree if known else replace(tree, height=summed_up(tree, np.ones(items)))


def _groups(tree: Dendrogram, groups: int, height: float | None) -> Ints:
    items = len(tree.labels)
    if height is not None and np.isnan(tree.height[items:]).any():
        raise InputError("These trees have no heights. Ask for a number of groups.")
    tree = _with_heights(tree)
    if height is None:
        # A node with k children stands for k − 1 merges, each of which leaves one group less.
        merges = merge_levels(tree)[items:].repeat(np.bincount(tree.parent[:-1])[items:] - 1)
        height = float(np.r_[-1, np.sort(merges)][items - groups])
    clique: Ints = cut(tree, [height])[0]
    return clique
