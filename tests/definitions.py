"""The definitions of Leal et al. (2016), written plainly, for fast code to be held to.

A tree here is a label, or a frozenset of trees.
"""

from fractions import Fraction

import numpy as np

from dendrograph.engine.core.collecting import collect
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.query import parse_cluster, quoted


def tree(text):
    query = parse_cluster(text)
    nodes = list(query.labels)
    for children in query.parts:
        nodes.append(frozenset(nodes[child] for child in children))
    return nodes[-1]


def newick(g):
    return quoted(g) if isinstance(g, str) else f"({','.join(sorted(map(newick, g)))})"


def parts(g):
    return set() if isinstance(g, str) else {g}.union(*map(parts, g))


def leaves(g):
    return frozenset([g]) if isinstance(g, str) else frozenset().union(*map(leaves, g))


def jaccard(a, b):
    return Fraction(len(a & b), len(a | b))


def contrasts(c, d):
    """Return the graph, relaxed graph, set and relaxed set contrasts of subtree c with d."""
    return (
        int(c in parts(d)),
        max(jaccard(parts(c), parts(g)) for g in parts(d)),
        int(leaves(c) in map(leaves, parts(d))),
        max(jaccard(leaves(c), leaves(g)) for g in parts(d)),
    )


def frequencies(c, dendrograms):
    columns = zip(*(contrasts(c, d) for d in dendrograms), strict=True)
    return tuple(float(Fraction(sum(column), len(dendrograms))) for column in columns)


def random_tree(labels, rng, widest=2):
    nodes = list(labels)
    while len(nodes) > 1:
        width = rng.randint(2, min(widest, len(nodes)))
        nodes.append(frozenset(nodes.pop(rng.randrange(len(nodes))) for _ in range(width)))
    return nodes[0]


def as_dendrogram(g):
    """A subtree's height is its number of items less one."""
    labels = sorted(leaves(g))
    nodes = labels + sorted(parts(g), key=lambda part: (len(leaves(part)), newick(part)))
    above = {child: nodes.index(part) for part in parts(g) for child in part}
    parent = np.array([above.get(node, -1) for node in nodes], np.int32)
    return Dendrogram(tuple(labels), parent, np.array([len(leaves(u)) - 1.0 for u in nodes]))


def as_collection(trees, **options):
    return collect([as_dendrogram(g) for g in trees], **options)


def trees_of(collection):
    """Return each distinct dendrogram of a collection with its weight."""
    nodes = list(collection.labels)
    start, child = collection.dag.start, collection.dag.child
    for subtree in range(collection.subtrees):
        nodes.append(frozenset(nodes[u] for u in child[start[subtree] : start[subtree + 1]]))
    return {nodes[r]: w for r, w in zip(collection.roots, collection.weights, strict=True)}
