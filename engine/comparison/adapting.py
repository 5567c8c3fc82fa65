"""A run as it is on fewer items, under other labels, or without its roots."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from dendrograph.engine.arrays import Bits, Ints
from dendrograph.engine.core.cluster_table import bit_items, item_bits, sides_without
from dendrograph.engine.core.collecting import listed_run
from dendrograph.engine.core.run import Run
from dendrograph.engine.trees.selection import relabelled, unrooted


def adapted(
    run: Run, names: Mapping[str, str], root_item: str | None = None, outgroup: bool = False
) -> Run:
    """Prune each dendrogram to the items in `names` and rename them; unroot it at `root_item`.

    The dendrograms are pruned and not the table, in which two clusters of one dendrogram may
    become the same. So a run that holds only a sample of them now has estimates.
    """
    before = run.collection
    collection = relabelled(before, names, prune=True)
    if root_item is not None:
        collection = unrooted(collection, root_item)
        if collection.outgroup != outgroup:
            collection = replace(collection, outgroup=outgroup)
    if collection is before:
        return run
    place = {label: number for number, label in enumerate(collection.labels)}
    moved = np.array([place[names[label]] if label in names else -1 for label in run.labels])
    if collection.rooted and len(place) == len(run.labels):
        bits = _moved(run.clusters.bits, moved, len(place))
        table = replace(run.clusters, labels=collection.labels, bits=bits)
        return replace(run, clusters=table, listed=collection, forest=None, same_as={}, ties=())
    result = listed_run(run.kind, run.name, run.method, collection)
    if not collection.sample:
        return result
    # What is left of a certain cluster is certain, which no sample could show.
    bits = _moved(run.clusters.bits[run.clusters.certain], moved, len(place))
    if collection.root_item is not None:
        bits = sides_without(bits, place[collection.root_item], len(place))
    table = result.clusters
    certain = table.certain | np.isin(np.arange(len(table)), table.find_all(bits))
    low, high = np.where(certain, np.nan, [table.low, table.high])
    return replace(result, clusters=replace(table, certain=certain, low=low, high=high))


def _moved(bits: Bits, moved: Ints, width: int) -> Bits:
    """Renumber the items of each row. Those that move to -1 are left out."""
    rows = (moved[bit_items(row)] for row in bits)
    return np.array([item_bits(items[items >= 0], width) for items in rows])
