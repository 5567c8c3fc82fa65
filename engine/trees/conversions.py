"""Dendrograms to and from lists of parents, SciPy linkage matrices and networkx graphs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.folds import heights
from dendrograph.engine.errors import InputError
from dendrograph.engine.identity import canonical


def from_parents(labels: Sequence[str], parent: Ints, height: Floats) -> Dendrogram:
    """Lay out a tree whose first nodes are `labels`, and whose forks follow in any order."""
    labels = [canonical(label) for label in labels]
    if repeated := [label for label, times in Counter(labels).items() if times > 1]:
        raise InputError(f"The tree holds {repeated[0]!r} twice. Give each item its own label.")
    items = sorted(range(len(labels)), key=labels.__getitem__)
    order = np.array(items + [u for u in reversed(_top_down(parent)) if u >= len(items)])
    place = np.r_[np.argsort(order), -1].astype(np.int32)
    return Dendrogram(tuple(sorted(labels)), place[parent[order]], height[order])


def heights_from_lengths(parent: Ints, lengths: Floats) -> Floats:
    """Return each node's height above the deepest, given the branch above each."""
    order = np.array(_top_down(parent))
    place = np.argsort(order).astype(np.int32)
    return heights(place[parent[order]], lengths[order])[place]


def to_linkage(tree: Dendrogram) -> Floats:
    """Return SciPy's matrix, in which observation `i` is `tree.labels[i]`.

    A node with more than two children becomes several merges at one height. If heights are
    unknown, a merge's height is its number of items less one.
    """
    items = len(tree.labels)
    size = (np.arange(tree.parent.size) < items).astype(np.float64)
    height = np.maximum(tree.height, 0)
    reach = np.where(size, 0, height)
    for node, above in enumerate(tree.parent[:-1].tolist()):
        size[above] += size[node]
        reach[above] = max(reach[above], reach[node])
    if np.isnan(height[items:]).any():
        height = reach = size - 1
    # Sorting by the greatest height at or under a node keeps inversions, and children first.
    forks = items + np.argsort(reach[items:], kind="stable")
    children, number = _children(tree.parent), list(range(tree.parent.size))
    rows: list[tuple[Any, ...]] = []
    for fork in forks.tolist():
        first, *others = children[fork]
        merged, members = number[first], size[first]
        for child in others:
            members += size[child]
            rows.append((*sorted((merged, number[child])), height[fork], members))
            merged = items + len(rows) - 1
        number[fork] = merged
    return np.array(rows, np.float64)


def from_linkage(matrix: Any, labels: Iterable[object] | None = None) -> Dendrogram:
    """Read SciPy's matrix. Without `labels`, items are named by their numbers there, from 0."""
    try:
        matrix = np.asarray(matrix, np.float64)
    except (TypeError, ValueError):
        matrix = np.zeros(0)
    if matrix.ndim != 2 or matrix.shape[1] != 4 or not matrix.size:
        raise InputError("A linkage matrix has four columns of numbers, and a row for each merge.")
    items = len(matrix) + 1
    names = [str(label) for label in (range(items) if labels is None else labels)]
    if len(names) != items:
        raise InputError(
            f"The linkage matrix joins {items:,} items, but there are {len(names):,} labels. "
            "Give one for each observation, in their order."
        )
    parent = np.full(2 * items - 1, -1)
    for fork, (*pair, height, _) in enumerate(matrix.tolist(), items):
        for child in pair:
            if not (0 <= child < fork and child.is_integer() and parent[int(child)] < 0):
                raise InputError(
                    f"Row {fork - items + 1} of the linkage matrix joins {child:g}, which is not a "
                    "free cluster there. Give the matrix as SciPy made it, numbered from 0."
                )
            parent[int(child)] = fork
        if not 0 <= height < np.inf:
            raise InputError(
                f"Row {fork - items + 1} of the linkage matrix has the height {height:g}. "
                "Heights must be finite and not negative."
            )
    return from_parents(names, parent, np.r_[np.zeros(items), matrix[:, 2]])


def to_networkx(tree: Dendrogram) -> Any:
    """Return a `DiGraph` from parents to children. Items are their labels; forks are numbers."""
    import networkx as nx

    graph = nx.DiGraph()
    nodes = [*tree.labels, *range(len(tree.labels), tree.parent.size)]
    for node, height in zip(nodes, tree.height.tolist(), strict=True):
        graph.add_node(node, **({"height": height} if height == height else {}))
    graph.add_edges_from(zip((nodes[u] for u in tree.parent[:-1]), nodes, strict=False))
    return graph


def from_networkx(graph: Any) -> Dendrogram:
    """Read a directed tree from parents to children, whose nodes may have a `height`."""
    import networkx as nx

    if not (len(graph) and graph.is_directed() and nx.is_arborescence(graph)):
        raise InputError("The graph is not a rooted tree. Give a DiGraph from parents to children.")
    items = [node for node, children in graph.out_degree if not children]
    if len(items) < 2:
        raise InputError("The graph has one leaf. A dendrogram needs two or more items.")
    nodes = items + [node for node, children in graph.out_degree if children > 1]
    number = {node: place for place, node in enumerate(nodes)}
    fork_above: dict[Any, int] = {}
    for above in nx.topological_sort(graph):
        fork_above |= dict.fromkeys(graph[above], number.get(above, fork_above.get(above, -1)))
    parent = np.array([fork_above.get(node, -1) for node in nodes])
    height = np.array([graph.nodes[node].get("height", np.nan) for node in nodes], np.float64)
    return from_parents([str(item) for item in items], parent, height)


def _children(parent: Ints) -> list[list[int]]:
    """Return each node's children, and last the root."""
    children: list[list[int]] = [[] for _ in range(parent.size + 1)]
    for node, above in enumerate(parent.tolist()):
        children[above].append(node)
    return children


def _top_down(parent: Ints) -> list[int]:
    children = _children(parent)
    order = children[-1]
    for node in order:
        order += children[node]
    return order
