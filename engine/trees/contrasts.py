"""The four frequencies of Leal et al. (2016) over the dendrograms of a collection."""

from itertools import chain

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.core.cluster_table import item_numbers
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.subtrees import Dag, find_all
from dendrograph.engine.progress import task
from dendrograph.engine.query import Estimate, Frequencies, Query
from dendrograph.engine.trees.intervals import (
    HIGH,
    LOW,
    RG,
    RS,
    VALUE,
    G,
    S,
    Scores,
    as_frequencies,
    mean_interval,
    reconcile,
    share_interval,
)
from dendrograph.engine.trees.overlaps import mean_overlaps


def frequencies(collection: Collection, query: Query) -> Frequencies:
    """Return the frequencies of a cluster whose labels are all items of `collection`.

    In an unrooted collection a set matches either side of a split. The other three contrasts
    need an outgroup, and a cluster that leaves it out.
    """
    side = held_side(collection, query)
    if len(side.labels) < 2:
        return Frequencies(None, None, Estimate(1.0), None)
    parts = side.parts or (tuple(range(len(side.labels))),)
    start = np.cumsum([0, *map(len, parts)])
    asked = Dag(len(side.labels), start, np.fromiter(chain.from_iterable(parts), np.int32))
    items = item_numbers(side.labels, collection.labels)
    # A set needs no index of the subtrees, which takes long to make.
    matched = find_all(collection.table, asked, items) if side.parts else np.append(items, -1)
    matched = matched.astype(np.int32)
    top = np.array([matched.size - 1])
    as_set = mean_overlaps(collection, asked, top, matched, True)
    as_graph = mean_overlaps(collection, asked, top, matched, False) if side.parts else None
    scores = _scores(collection, as_graph, as_set, np.array([items.size]))
    found = as_frequencies(scores[0])
    return found if side is query else Frequencies(None, None, found.f_s, None)


def held_side(collection: Collection, query: Query) -> Query:
    """Return `query`, or the other side of its split if that is how the collection holds it."""
    if collection.rooted or collection.root_item not in query.labels:
        return query
    return Query(tuple(sorted(set(collection.labels).difference(query.labels))))


def subtree_scores(
    collection: Collection, nodes: Ints | None = None, of: Collection | None = None
) -> Scores:
    """Return the frequencies of many subtrees: `nodes` of `of`, which has the same items.

    By default they are all the collection's own. In an unrooted collection, a subtree that holds
    the root item gets `f_s` alone.
    """
    of = of or collection
    items = of.dag.items
    matched = np.arange(items + of.subtrees, dtype=np.int32)
    nodes = np.asarray(matched[items:] if nodes is None else nodes, np.int64)
    if of is not collection:
        matched = find_all(collection.table, of.dag, matched[:items])
    rows = of.cluster[nodes - items]
    # The set contrasts are the same for all the subtrees of one cluster.
    _, first, alike = np.unique(rows, return_index=True, return_inverse=True)
    with task("Scoring subtrees", first.size + nodes.size) as advance:
        as_set = mean_overlaps(collection, of.dag, nodes[first], matched, True, advance)[:, alike]
        as_graph = None
        if collection.rooted or collection.outgroup:
            as_graph = mean_overlaps(collection, of.dag, nodes, matched, False, advance)
    scores = _scores(collection, as_graph, as_set, of.size[nodes])
    if collection.root_item is not None and not collection.rooted:
        word, bit = divmod(collection.labels.index(collection.root_item), 64)
        for place in np.flatnonzero(of.clusters.bits[rows, word] & np.uint64(1 << bit)):
            members = Query(tuple(of.clusters.members(rows[place])))
            scores[place] = np.nan
            scores[place, S] = frequencies(collection, members).f_s
    return scores


def _scores(collection: Collection, as_graph: Floats | None, as_set: Floats, size: Ints) -> Scores:
    """Lay out the results of `mean_overlaps`, with intervals if the collection is a sample."""
    scores = np.full((size.size, 4, 3), np.nan)
    for strict, relaxed, means in ((G, RG, as_graph), (S, RS, as_set)):
        if means is not None:
            scores[:, (strict, relaxed), VALUE] = means[:2].T
            if collection.sample:
                draws = collection.total
                scores[:, strict, LOW], scores[:, strict, HIGH] = share_interval(means[0], draws)
                scores[:, relaxed, LOW], scores[:, relaxed, HIGH] = mean_interval(
                    means[1], means[2], draws
                )
    # Every dendrogram holds the set of all the items, so that is exact even in a sample.
    scores[size >= len(collection.labels) - (not collection.rooted), S:, LOW:] = np.nan
    if not (collection.rooted or collection.outgroup):
        scores[:, (G, RG, RS)] = np.nan
    return reconcile(scores, size == 2)
