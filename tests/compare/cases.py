"""Random collections to store, and what is true of them, worked out from each tree."""

import random
from itertools import combinations

from dendrograph import import_trees
from tests.definitions import leaves, newick, parts, random_tree


def pruned(g, kept):
    if isinstance(g, str):
        return g if g in kept else None
    children = [child for child in (pruned(child, kept) for child in g) if child]
    return frozenset(children) if len(children) > 1 else next(iter(children), None)


def clusters(g, rooted=True):
    """The clusters of a tree, or both sides of its splits, less those that every tree has."""
    everything = leaves(g)
    found = {leaves(part) for part in parts(g)} - {everything}
    if rooted:
        return found
    sides = found | {everything - cluster for cluster in found}
    return {side for side in sides if 1 < len(side) < len(everything) - 1}


def named(side, everything, rooted):
    """A split goes by its smaller side, or by the one without the first item."""
    if rooted:
        return frozenset(side)
    return min(
        frozenset(side), everything - set(side), key=lambda s: (len(s), min(everything) in s)
    )


def named_clusters(g, rooted):
    return {named(side, leaves(g), rooted) for side in clusters(g, rooted)}


def share(trees, holds):
    return sum(map(holds, trees)) / len(trees)


def holds(g, cluster, rooted):
    trivial = len(cluster) >= len(leaves(g)) - (not rooted)
    return trivial or frozenset(cluster) in clusters(g, rooted)


def clash(a, b, everything=None):
    return bool(a & b and a - b and b - a and (everything is None or everything - a - b))


def some_trees(seed, labels="abcdefg", count=9, widest=3):
    """Trees with repeats, one of which is the majority."""
    rng = random.Random(seed)
    distinct = [random_tree(labels, rng, rng.choice([2, widest])) for _ in range(4)]
    trees = distinct[:1] * (2 * count // 3) + rng.choices(distinct[1:], k=count - 2 * count // 3)
    return rng.sample(trees, count)


def store(graph, name, trees, study="default", **options):
    text = trees if isinstance(trees, str) else "".join(f"{newick(g)};" for g in trees)
    return graph.add(import_trees(text, **{"rooted": True} | options), name, study)


def subsets(labels, sizes):
    return [frozenset(chosen) for size in sizes for chosen in combinations(labels, size)]
