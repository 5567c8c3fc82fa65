"""The one computation behind all four contrasts.

A cluster marks some nodes of a collection: its items for the set contrasts, its subtrees for the
graph contrasts. Its overlap with a subtree is the Jaccard index of the marked nodes and the nodes
of that kind under the subtree. The relaxed contrast with a dendrogram is the best overlap in it,
and the strict contrast tells whether that is 1.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dendrograph.engine.arrays import Bits, Bools, Floats, Ints
from dendrograph.engine.compiled import hot_step, kernel, step
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.folds import Places, least_up, preorder
from dendrograph.engine.core.subtrees import Dag
from dendrograph.engine.progress import Advance

_LANES = 64  # Clusters scored in one pass: one for each bit of a mark.
_SCRATCH_CELLS = 2**23


class _ByNode(NamedTuple):
    row: Places
    measure: Ints  # How many nodes of the marked kind it has.
    size: Ints
    weight: Floats
    marks: Bits


class _Scratch(NamedTuple):
    """By row and lane: the marks under a node, and the best overlap at or under it.

    A node with no mark under it is not `touched`, and reads the last row, which is all 0.
    """

    hits: NDArray[np.float32]
    best: Floats
    touched: Bools


def mean_overlaps(
    collection: Collection,
    asked: Dag,
    nodes: Ints,
    matched: Ints,
    as_sets: bool,
    advance: Advance = lambda _: None,
) -> Floats:
    """Return the means of the strict contrast, the relaxed one and its square, a row for each.

    The clusters are `nodes` of `asked`, and `matched` gives each node of `asked` its number in
    the collection, or -1.
    """
    regions = collection.regions
    lanes = min(max(_SCRATCH_CELLS // regions.rows, 16), _LANES, max(nodes.size, 1))
    shape = (regions.rows + 1, lanes)
    marks = np.zeros(collection.count.size, np.uint64)
    measure = collection.size if as_sets else collection.nodes
    by_node = _ByNode(regions.row, measure, collection.size, collection.count, marks)
    scratch = _Scratch(np.zeros(shape, np.float32), np.zeros(shape), np.empty(shape[0], np.bool_))
    homes = regions.homes(asked, matched[: asked.items])[nodes]
    order = np.arange(nodes.size)
    if nodes.size > lanes:  # Neighbours in one dendrogram touch much the same subtrees in others.
        place = np.argsort(preorder(collection.dag, int(collection.roots[0]))[0])
        order = np.lexsort((least_up(asked, place[matched[: asked.items]])[nodes], homes))
    means = np.empty((3, nodes.size))
    for begin in range(0, nodes.size, lanes):
        batch = order[begin : begin + lanes]
        # Nothing above a certain superset can raise an overlap.
        region = regions.under(homes[batch])
        marked = _toggle_marks(asked, nodes[batch], matched, as_sets, marks)
        sums = np.zeros((3, batch.size))
        total = _sweep(collection.dag, region, by_node, marked, scratch, sums)
        means[:, batch] = sums / total
        _toggle_marks(asked, nodes[batch], matched, as_sets, marks)
        advance(batch.size)
    return means


@kernel
def _toggle_marks(asked: Dag, nodes: Ints, matched: Ints, as_sets: bool, marks: Bits) -> Floats:
    """Flip bit `i` of the marks of cluster `nodes[i]`, and count its items or its subtrees."""
    marked = np.zeros(nodes.size)
    stack = np.empty(asked.items, np.int64)
    for lane in range(nodes.size):
        stack[0], depth = nodes[lane], 1
        while depth:
            depth -= 1
            node = stack[depth]
            if (node < asked.items) == as_sets:
                marked[lane] += 1
                if matched[node] >= 0:
                    marks[matched[node]] ^= np.uint64(1) << np.uint64(lane)
            if node >= asked.items:
                subtree = node - asked.items
                for link in range(asked.start[subtree], asked.start[subtree + 1]):
                    stack[depth] = asked.child[link]
                    depth += 1
    return marked


@step
def _bit(mark: np.uint64, lane: int) -> np.float32:
    return np.float32(1 if mark & (np.uint64(1) << np.uint64(lane)) else 0)


@kernel
def _sweep(
    dag: Dag, region: Ints, by_node: _ByNode, marked: Floats, scratch: _Scratch, sums: Floats
) -> float:
    """Carry overlaps up `region`. Add those of the subtrees that span it; return their weight."""
    if marked.size == 1:  # Compiled apart, a single lane needs no loops.
        return _sweep_lanes(dag, region, by_node, marked, scratch, sums, 1)
    return _sweep_lanes(dag, region, by_node, marked, scratch, sums, marked.size)


@hot_step
def _sweep_lanes(
    dag: Dag,
    region: Ints,
    by_node: _ByNode,
    marked: Floats,
    scratch: _Scratch,
    sums: Floats,
    lanes: int,
) -> float:
    row, measure, size, count, marks = by_node
    hits, best, touched = scratch
    for item in range(dag.items):
        touched[item] = marks[item] != 0
        for lane in range(lanes):
            hits[item, lane] = _bit(marks[item], lane)
    whole = size[region[region.size - 1]]
    total, zeros = 0.0, np.uint32(len(hits) - 1)
    for place in range(region.size):
        node = np.uint32(region[place])
        subtree, here, mark = np.uint32(node - dag.items), row[node], marks[node]
        own, link = float(measure[node]), dag.start[subtree]
        left = row[np.uint32(dag.child[link])]
        reached = touched[left] | (mark != 0)
        left = left if touched[left] else zeros
        # Children are added one by one. An overlap with part of the hits cannot beat the last.
        while link + 1 < dag.start[subtree + 1]:
            link += 1
            right = row[np.uint32(dag.child[link])]
            reached |= touched[right]
            right = right if touched[right] else zeros
            if reached:
                for lane in range(lanes):
                    found = hits[left, lane] + hits[right, lane] + _bit(mark, lane)
                    overlap = np.divide(found, marked[lane] + own - found)
                    hits[here, lane] = found
                    best[here, lane] = max(best[left, lane], best[right, lane], overlap)
                left, mark = here, np.uint64(0)
        touched[here] = reached
        if size[node] == whole:
            weight = count[node]
            total += weight
            for lane in range(lanes):
                sums[0, lane] += weight if best[left, lane] == 1 else 0.0
                sums[1, lane] += weight * best[left, lane]
                sums[2, lane] += weight * best[left, lane] * best[left, lane]
    return total
