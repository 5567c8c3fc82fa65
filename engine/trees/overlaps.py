"""The one computation behind all four contrasts.

A cluster marks some nodes of a collection: its items for the set contrasts, its subtrees for the
graph contrasts. Its overlap with a subtree is the Jaccard index of the marked nodes and the nodes
of that kind under the subtree. The relaxed contrast with a dendrogram is the best overlap in it,
and the strict contrast tells whether that is 1.
"""

import numpy as np
from numpy.typing import NDArray

from dendrograph.engine.arrays import Bits, Bools, Floats, Ints
from dendrograph.engine.compiled import kernel
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.subtrees import Dag
from dendrograph.engine.progress import Advance

_LANES = 64  # Clusters scored in one pass: one for each bit of a mark.
_SCRATCH_CELLS = 2**23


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
    lanes = min(max(_SCRATCH_CELLS // regions.rows, 8), _LANES, nodes.size)
    hits, best = np.empty((regions.rows, lanes), np.float32), np.empty((regions.rows, lanes))
    touched = np.empty(regions.rows, np.bool_)
    marks = np.zeros(collection.count.size, np.uint64)
    measure = collection.size if as_sets else collection.nodes
    homes = regions.homes(asked, matched[: asked.items])[nodes]
    order = np.argsort(homes, kind="stable")
    means = np.empty((3, nodes.size))
    for begin in range(0, nodes.size, max(lanes, 1)):
        batch = order[begin : begin + lanes]
        # Nothing above a certain superset can raise an overlap.
        region = regions.under(homes[batch])
        marked = _toggle_marks(asked, nodes[batch], matched, as_sets, marks)
        weighed = (measure, collection.size, collection.count)
        means[:, batch] = _sweep(
            collection.dag, region, regions.row, *weighed, marks, marked, hits, best, touched
        )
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


@kernel
def _sweep(
    dag: Dag,
    region: Ints,
    row: Ints,
    measure: Ints,
    size: Ints,
    count: Floats,
    marks: Bits,
    marked: Floats,
    hits: NDArray[np.float32],
    best: Floats,
    touched: Bools,
) -> Floats:
    """Carry hits and best overlaps up `region`, and average over the subtrees that span it.

    A subtree with no mark under it is left untouched, and stands for rows of zeros.
    """
    lanes, one = marked.size, np.uint64(1)
    sums = np.zeros((3, lanes))
    whole, total = size[region[region.size - 1]], 0.0
    for node in region:
        here, begin, end = row[node], dag.start[node - dag.items], dag.start[node - dag.items + 1]
        spans = size[node] == whole
        total += count[node] if spans else 0.0
        reached = marks[node] != 0
        for link in range(begin, end):
            child = dag.child[link]
            reached |= marks[child] != 0 if child < dag.items else touched[row[child]]
        touched[here] = reached
        if not reached:
            continue
        mark = marks[node]
        for lane in range(lanes):
            hits[here, lane] = np.int32((mark >> np.uint64(lane)) & one)
            best[here, lane] = 0
        for link in range(begin, end):
            child = dag.child[link]
            below, mark = row[child], marks[child]
            if child >= dag.items and touched[below]:
                for lane in range(lanes):
                    hits[here, lane] += hits[below, lane]
                    best[here, lane] = max(best[here, lane], best[below, lane])
            elif child < dag.items and mark:
                for lane in range(lanes):
                    hits[here, lane] += np.float32(np.int32((mark >> np.uint64(lane)) & one))
        own = float(measure[node])
        for lane in range(lanes):
            overlap = np.divide(hits[here, lane], marked[lane] + own - hits[here, lane])
            best[here, lane] = max(best[here, lane], overlap)
        if spans:
            weight = count[node]
            for lane in range(lanes):
                sums[0, lane] += weight if best[here, lane] == 1 else 0.0
                sums[1, lane] += weight * best[here, lane]
                sums[2, lane] += weight * best[here, lane] * best[here, lane]
    for lane in range(lanes):
        for moment in range(3):
            sums[moment, lane] /= total
    return sums
