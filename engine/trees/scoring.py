"""The frequencies of clusters in a run, from the best of what the run holds."""

import numpy as np

from dendrograph.engine.arrays import Bits, Bools, Ints
from dendrograph.engine.core.cluster_table import item_bits, item_numbers, sides_without
from dendrograph.engine.core.collecting import collect
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.run import Run
from dendrograph.engine.query import Frequencies, Query
from dendrograph.engine.trees.contrasts import frequencies, subtree_scores
from dendrograph.engine.trees.intervals import LOW, S, Scores, as_frequencies, as_scores, reconcile


def score(run: Run, query: Query) -> Frequencies:
    """Return the frequencies of a cluster whose labels are all items of `run`."""
    if run.forest is not None:
        from dendrograph.engine.ties.scoring import forest_frequencies

        return forest_frequencies(run, query)
    bits = item_bits(item_numbers(query.labels, run.labels), len(run.labels))
    pair = np.array([len(query.labels) == 2])
    scores = as_scores(frequencies(run.collection, query))
    return as_frequencies(_refined(run, scores[None], bits[None], pair)[0])


def score_subtrees(run: Run, nodes: Ints | None = None, of: Collection | None = None) -> Scores:
    """Return the frequencies of `nodes` of `of`; by default, of all the run's own subtrees."""
    scores = subtree_scores(run.collection, nodes, of)
    of = of or run.collection
    rows = of.cluster if nodes is None else of.cluster[nodes - of.dag.items]
    return _refined(run, scores, of.clusters.bits[rows], of.clusters.size[rows] == 2)


def score_tree(run: Run, tree: Dendrogram) -> Scores:
    """Return the frequencies of each node of a tree over the run's items; NaN for the items."""
    of_items = np.full((len(tree.labels), 4, 3), np.nan)
    # One tree's subtrees are all distinct, so collecting it keeps the numbers of its nodes.
    return np.concatenate([of_items, score_subtrees(run, of=collect([tree]))])


def _refined(run: Run, scores: Scores, bits: Bits, pair: Bools) -> Scores:
    """Replace a sample's `f_s` by that of the run's table, which covers every dendrogram."""
    collection, table = run.collection, run.clusters
    if not collection.sample:
        return scores
    if collection.root_item is not None and not collection.rooted:
        bits = sides_without(bits, run.labels.index(collection.root_item), len(run.labels))
    rows = table.find_all(bits)
    found = rows >= 0
    scores[found, S] = np.c_[table.frequency, table.low, table.high][rows[found]]
    if run.exact:  # A cluster that an exact table lacks is no commoner than its floor.
        unlisted = ~found & ~np.isnan(scores[:, S]).any(axis=1)
        scores[unlisted, S] = np.minimum(scores[unlisted, S], table.floor)
        scores[unlisted & (scores[:, S, LOW] > 0), S, LOW] = 0  # It may lie far below the floor.
        scores[unlisted & (table.floor == 0), S, LOW:] = np.nan
    return reconcile(scores, pair)
