"""New collections from old: some of the dendrograms, some of the items, another root."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from dendrograph.engine.arrays import Bools, Floats, Ints, starts
from dendrograph.engine.compiled import kernel
from dendrograph.engine.core.collection import Collection, distinct_roots
from dendrograph.engine.core.folds import sum_down, sum_up
from dendrograph.engine.core.subtrees import Dag, SubtreeTable, intern
from dendrograph.engine.errors import InputError

_ROOTS_AT_ONCE = 1024


def subset(collection: Collection, places: Ints, weights: Floats) -> Collection:
    """Return the dendrograms at `places` in `roots`, with new weights and no instances."""
    return _gathered(
        collection, collection.dag, collection.roots[places], weights, collection.height
    )


def sample_of(collection: Collection, draws: int, seed: int) -> Collection:
    """Draw dendrograms by weight. From a sample, keep at most `draws` of its own draws."""
    rng = np.random.default_rng(seed)
    if collection.sample:
        earlier = collection.weights.astype(np.int64)
        drawn = rng.multivariate_hypergeometric(earlier, min(draws, int(earlier.sum())))
    else:
        drawn = rng.multinomial(draws, collection.weights / collection.total)
    places = np.flatnonzero(drawn)
    return replace(subset(collection, places, drawn[places].astype(np.float64)), sample=True)


def restricted(collection: Collection, labels: Iterable[str]) -> Collection:
    """Prune each dendrogram to `labels`. Those that become equal add their weights."""
    return relabelled(collection, {label: label for label in labels}, prune=True)


def relabelled(
    collection: Collection, names: Mapping[str, str], *, prune: bool = False
) -> Collection:
    """Give items new `names`. The other items keep theirs, or with `prune` are left out."""
    renamed = [names.get(label, None if prune else label) for label in collection.labels]
    kept = sorted(label for label in renamed if label is not None)
    number = {label: place for place, label in enumerate(kept)}
    if len(number) < max(len(kept), 2):
        raise InputError("A dendrogram needs two or more items, each with its own label.")
    if tuple(renamed) == collection.labels:
        return collection
    items = np.array([-1 if label is None else number[label] for label in renamed], np.int32)
    dag = collection.dag
    table = SubtreeTable.empty(len(kept)).with_room(collection.subtrees, dag.child.size)
    node, branches = _pruned(dag, items, table)
    weight = collection.count[branches]
    summed = np.bincount(node[branches], weight * collection.height[branches])
    height = np.asarray(summed / np.bincount(node[branches], weight), np.float64)
    root_item = dict(zip(collection.labels, renamed, strict=True)).get(collection.root_item or "")
    like = replace(collection, labels=tuple(kept), root_item=root_item)
    pruned = _gathered(like, table.dag(), node[collection.roots], collection.weights, height)
    if collection.rooted or (collection.outgroup and root_item is not None):
        return pruned
    return unrooted(pruned)


def unrooted(collection: Collection, root_item: str | None = None) -> Collection:
    """Forget the roots, and hold each dendrogram rooted at `root_item`, or the smallest label.

    Its clusters are then the splits, each as the side without that item. Heights are dropped.
    """
    root_item = collection.labels[0] if root_item is None else root_item
    if not collection.rooted and collection.root_item == root_item:
        return collection
    dag = collection.dag
    holds = np.zeros((collection.count.size, 1), np.int64)
    holds[collection.labels.index(root_item)] = 1
    on_path = sum_up(dag, holds)[:, 0] > 0
    table, roots = SubtreeTable.of(dag), np.array(collection.roots, np.int64)
    for begin in range(0, roots.size, _ROOTS_AT_ONCE):
        some = roots[begin : begin + _ROOTS_AT_ONCE]
        table = table.with_room(some.size * dag.items, 2 * some.size * dag.items)
        _reroot(dag, on_path, table, some)
    like = replace(collection, rooted=False, root_item=root_item, outgroup=False)
    unknown = np.full(table.nodes, np.nan)
    return _gathered(like, table.dag(), roots, collection.weights, unknown)


def _gathered(
    like: Collection, dag: Dag, roots: Ints, weights: Floats, height: Floats
) -> Collection:
    """Merge equal `roots`, and drop the subtrees that lie under none.

    The instances go, and with them any heights that make no sense without their branch lengths.
    """
    roots, weights, _ = distinct_roots(roots, weights)
    held = np.zeros(height.size)
    held[roots] = held[: dag.items] = 1
    used = sum_down(dag, held) > 0
    number = np.cumsum(used, dtype=np.int32) - 1
    width, kept = np.diff(dag.start), used[dag.items :]
    start, child = starts(width[kept]), number[dag.child[np.repeat(kept, width)]]
    return replace(
        like,
        dag=Dag(dag.items, start, child),
        roots=number[roots],
        weights=weights,
        height=height[used] if like.has_clock else np.full(number[-1] + 1, np.nan),
        instances=(),
    )


@kernel
def _pruned(dag: Dag, items: Ints, table: SubtreeTable) -> tuple[Ints, Bools]:
    """Return each node's image in `table`, or -1, and whether it is still an item or a fork."""
    node = np.empty(dag.items + dag.start.size - 1, np.int32)
    branches = np.empty(node.size, np.bool_)
    children = np.empty(dag.items, np.int32)
    for item in range(dag.items):
        node[item], branches[item] = items[item], items[item] >= 0
    for subtree in range(dag.start.size - 1):
        children[0], left = -1, 0
        for link in range(dag.start[subtree], dag.start[subtree + 1]):
            if node[dag.child[link]] >= 0:
                children[left] = node[dag.child[link]]
                left += 1
        branches[dag.items + subtree] = left > 1
        node[dag.items + subtree] = intern(table, children, 0, left) if left > 1 else children[0]
    return node, branches


@kernel
def _reroot(dag: Dag, on_path: Bools, table: SubtreeTable, roots: Ints) -> None:
    """Walk down from each root to the root item, turning the path over. `roots` is replaced."""
    children = np.empty(dag.items, np.int32)
    for place in range(roots.size):
        # The first of the `children` is all that the walk has left behind, as one subtree.
        node, behind = roots[place], 0
        while node >= dag.items:
            for link in range(dag.start[node - dag.items], dag.start[node - dag.items + 1]):
                if on_path[dag.child[link]]:
                    node = dag.child[link]
                else:
                    children[behind] = dag.child[link]
                    behind += 1
            if behind > 1:
                children[0] = intern(table, children, 0, behind)
            behind = 1
        children[1] = node
        roots[place] = intern(table, children, 0, 2)
